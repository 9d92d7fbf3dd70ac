"""The normal forms of FO(C) read back, have the promised shape, and keep the models."""

import json
import os
import re
import unittest

from program import ROOT, propter
from random_theories import random_theory

SEEDS = int(os.environ.get("PROPTER_SEEDS", 120))
FORMS = ["nestnf", "deff", "foid"]
CLASSES = ["creation-free", "deterministic", "in NestNF", "in DefF"]

EVERY_CONSTRUCT = """
vocabulary V {
    type Level := {0..2}
    type Odd := {-1, 3}
    type Half := {0.5, 2}
    type Town := {x, 'New York'}
    type Shape := constructed from {dot, box(Level, height: Level)}
    f, size: Town -> Level
    g, twice: () -> Level
    cost: Town -> Half
    near: Town * Town -> Bool
    big, seen: Town -> Bool
    shape: () -> Shape
}
theory T:V {
    causal { Select t in Town [near(t, x)] by size(t) / 2: seen(t). }
    { twice() = 2 * g() <- g() < 2.  twice() = 0 <- ~(g() < 2). }
    !t in Town: ?t in Town: near(t, x) & f(t) - (1 - g()) >= -(-1) | (big(t) <=> ~big(x)).
    ?o in Odd: abs(o) ^ 2 % 4 = (if big(x) then 1 else 2 - 1).
    sum{{ cost(t) / 2 | t in Town: big(t) }} < 1.25 => min{ f(t) | t in Town } = max{ g() - f(t) | t in Town }.
    is_box(shape()) & height(shape()) = #{t in Town: big(t)} & shape() ~= box(1, g()).
    (big(x) => big(x)) => f(x) in {0, 2}.
}
structure S:V {
    cost := {x -> 0.5} else 2.
    size := {x -> 0} else 1.
    near :> {(x, x) -> true, (x, 'New York') -> false}.
}
"""


def run(*arguments, text):
    result = propter(*arguments, "-", "--language", "foc", text=text)
    if result.returncode != 0:
        raise AssertionError(f"{' '.join(arguments)} failed on\n{text}\n{result.stderr}")
    return result


def transformed(text, form, *options):
    return run("transform", "--to", form, *options, text=text).stdout


def symbols_of(text):
    return [name for names in re.findall(r"^\s*([\w, ]+): .*->", text, re.MULTILINE) for name in names.split(", ")]


def canonical(model, symbols):
    return str([sorted(model[name]) if isinstance(model[name], list) else model[name] for name in symbols])


def models_of(text, symbols):
    answer = json.loads(run("expand", "-n", "0", "--json", "--show", ",".join(symbols), text=text).stdout)
    return {canonical(model, symbols) for model in answer["models"]}


def classes_of(text):
    figures = run("transform", "--to", "nestnf", "--stats", text=text).stderr
    return {name for name in CLASSES if re.search(rf"{name}\W+1\b", figures)}


def theory_with(laws):
    return f"vocabulary {{ type T := {{t}}\n a, b: () -> Bool\n p: T -> Bool }}\ntheory {{ causal {{\n{laws}\n}} }}"


class Transform(unittest.TestCase):
    def assert_models_kept(self, text):
        symbols = symbols_of(text)
        expected = models_of(text, symbols)
        for form in FORMS:
            self.assertEqual(models_of(transformed(text, form), symbols), expected, f"{form} of\n{text}")
        return expected

    def test_random_theories_keep_their_models(self):
        satisfiable = 0
        for seed in range(SEEDS):
            text = random_theory(seed)
            expected = self.assert_models_kept(text)
            satisfiable += bool(expected)
            line = text.splitlines().index("causal {") + 1
            column = 1 + seed * 7 % (len(text.splitlines()[line]) - 1)
            one_step = transformed(text, "unnest", "--at", f"{line + 1}:{column}")
            self.assertEqual(models_of(one_step, symbols_of(text)), expected, f"unnest at {column} of\n{text}")
        self.assertGreater(satisfiable, SEEDS // 3)

    def test_choices_that_do_not_fire_and_named_elements(self):
        for name in ["irrelevant-or", "irrelevant-select", "existence-is-caused", "named-is-initial", "president-new"]:
            self.assert_models_kept((ROOT / "tests" / "cases" / "foc" / f"{name}.foc").read_text())

    def test_every_construct_is_printed(self):
        self.assertTrue(self.assert_models_kept(EVERY_CONSTRUCT))
        once = transformed(EVERY_CONSTRUCT, "nestnf")
        self.assertEqual(transformed(once, "nestnf"), once)

    def test_the_results_are_in_their_forms(self):
        for seed in range(SEEDS // 4):
            text = random_theory(seed)
            self.assertIn("in NestNF", classes_of(transformed(text, "nestnf")))
            self.assertEqual(classes_of(transformed(text, "deff")), set(CLASSES))
            self.assertNotIn("causal", transformed(text, "foid"))

    def test_classes(self):
        for laws, expected in [
            ("a() <- b(). All x in T [a()]: p(x).", CLASSES),
            ("All x in T: p(x) And a().", ["creation-free", "deterministic", "in NestNF"]),
            ("(a() Or b()) <- p(t).", ["creation-free", "in NestNF"]),
            ("a() Or (b() And p(t)).", ["creation-free"]),
            ("New x in T: p(x).", ["in NestNF"]),
        ]:
            self.assertEqual(classes_of(theory_with(laws)), set(expected), laws)

    def test_unnest_takes_the_effect_at_the_place(self):
        text = theory_with("All x in T: a() Or (p(x) And b()).")
        self.assertIn("All x in T [Nested1(x)]: p(x) And b().", transformed(text, "unnest", "--at", "5:20"))
        self.assertIn("All x in T: Nested1(x).", transformed(text, "unnest", "--at", "5:13"))

    def test_refusals(self):
        for options, laws, status, word in [
            (["--to", "unnest", "--at", "1:1"], "a().", 1, "no causal effect"),
            (["--to", "unnest"], "a().", 2, "--at"),
            (["--to", "unnest", "--at", "5"], "a().", 2, "LINE:COLUMN"),
            (["--to", "deff", "-q", "a()"], "a().", 2, "question"),
            (["--to", "deff"], "Select n in Int [n = 1]: a().", 1, "Int"),
        ]:
            result = propter("transform", "-", *options, text=theory_with(laws))
            self.assertEqual(result.returncode, status, options)
            self.assertIn(word, result.stderr)
