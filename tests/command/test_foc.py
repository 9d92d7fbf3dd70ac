"""FO(C) from the command line: the language, its errors, and what the commands add to plain expansion."""

import json
import tempfile
import unittest
from math import comb
from pathlib import Path

from program import ROOT, propter

PEOPLE = "type P := {ann, bob, cyd}  type N := {0..9}  p, q: P -> Bool  a, b: () -> Bool"


def theory(sentences="", vocabulary=PEOPLE, structure=""):
    return f"vocabulary V {{ {vocabulary} }}\ntheory T:V {{\n{sentences}\n}}\nstructure S:V {{ {structure} }}\n"


def ask(command, text, *arguments):
    return json.loads(propter(command, "-", "--language", "foc", "--json", *arguments, text=text).stdout)


def example(name):
    return (ROOT / "examples" / f"{name}.foc").read_text()


class Language(unittest.TestCase):
    def test_closed_sentences(self):
        vocabulary = """type N := {0..9}  type R := {0.5, 1.5}  type B := {t, u}
            type C := constructed from {red, rgb(r: B, B)}  half: N -> Real  odd: Int -> Bool"""
        structure = "half := {1 -> 0.5, 2 -> 1/3} else 0. odd := {1, 3, 100000000000}."
        for sentence, expected in [
            ("0.1 + 0.2 = 0.3 & half(2) * 3 = 1 & 1e-3 * 1000 = 1", True),
            ("-7 / 2 = -4 & -7 % 2 = 1 & 7 / -2 = -3 & 2 ^ 10 = 1024 & abs(-3) = 3", True),
            ("1 / 0 = 1 / 0 | 1 / 0 ~= 1", False),
            ("min{x | x in N: x > 9} = 0 | min{x | x in N: x > 9} ~= 0", False),
            ("sum{{x | x in N: x % 2 = 1}} = 25 = sum(lambda x in N: if x > 4 then 5 else 0)", True),
            ("sum{{x | x in R}} = 2 & max{half(x) | x in N} = 0.5", True),
            ("(?=3 x in Int: odd(x)) & #{x in {1, 5, 7..9}} = 5", True),
            ("!x in Int: 1 =< x < 4 => x in N", True),
            ("!x in odd: x < 10", False),
            ("r(rgb(u, t)) = u & is_rgb(rgb(t, t)) & #{c in C} = 5", True),
            ("r(red) = t | r(red) ~= t", False),
            ("half(1) is enumerated and not half(3) is enumerated", True),
            ("∀x ∈ N: ∃y ∈ N: x ≠ y ∧ ¬(x ≥ 10) ∨ false", True),
            ("[it's a note] /* and a comment */ false <= true", False),
        ]:
            with self.subTest(sentence):
                answer = ask("check", theory(sentence + ".", vocabulary, structure))
                self.assertEqual(answer["result"], str(expected).lower(), answer)

    def test_integer_functions_may_be_defined(self):
        rules = "{ fib(0) = 0. fib(1) = 1. !n in N: fib(n) = fib(n - 1) + fib(n - 2) <- n > 1. }"
        [model] = ask("expand", theory(rules, "type N := {0..90}  fib: N -> Int"))["models"]
        self.assertEqual(model["fib"][90], [90, 2880067194370816120])

    def test_an_extreme_of_what_may_be_nothing_is_unbounded(self):
        rules = "{ a() <- ~b(). b() <- max{1 | x in P: ~a() | ~b()} < 0 | ~a(). a() <- ~(max{1 | x in P: ~a()} < 0). }"
        self.assertEqual(ask("expand", theory(rules, structure="p := {}. q := {}."))["result"], "unsat")

    def test_nested_unknown_functions_stay_small(self):
        text = theory("f(" * 40 + "0" + ")" * 40 + " = 2.", "type N := {0..2}  f: N -> N")
        self.assertEqual(len(ask("expand", text, "-n", "0")["models"]), 6)

    def test_errors_have_a_place_and_a_cause(self):
        for text, kind, words, line in [
            (theory("!x: pp(x)."), "UnknownSymbol", "`pp`", 3),
            (theory("p(anne)."), "UnknownSymbol", "`anne`", 3),
            (theory("p(3)."), "TypeError", "an element of P", 3),
            (theory("p(ann, bob)."), "TypeError", "1 argument", 3),
            (theory("a."), "TypeError", "brackets", 3),
            (theory("!x: a()."), "TypeError", "type of `x`", 3),
            (theory("a() b()."), "ParseError", "`b`", 3),
            (theory("causal { 0.5:: a() Or b(). }"), "ParseError", "every branch", 3),
            (theory("causal { 0.5:: a() Or 0.6:: b(). }"), "InvalidValue", "1.1", 3),
            (theory("causal { New n in N: a(). }"), "TypeError", "New", 3),
            (theory("{ (stable) a() <- b(). }"), "Unsupported", "stable", 3),
            (theory("?x in Int: x > 3."), "Unsupported", "unbounded Int", 3),
            (theory("2 ^ 70 > 0."), "ArithmeticError", "too large", 3),
            (theory("(" * 5000 + "a()" + ")" * 5000 + "."), "InputTooLarge", "nested", 3),
            (theory("~" * 5000 + "a()."), "InputTooLarge", "nested", 3),
            (theory(structure="p := {ann, dee}."), "TypeError", "`dee` is not in the type P", 5),
            (theory(structure="p := {ann}. p :> {bob -> true}."), "TypeError", "both", 5),
            (theory("", PEOPLE + " f: P -> N", "f := {ann -> 1}."), "TypeError", "f(bob)", 5),
            (theory("", "x: () -> Real"), "Unsupported", "Real", 1),
            (theory("", "x: () -> Date"), "Unsupported", "Date", 1),
            (theory("", "type T  p: T -> Bool"), "TypeError", "not listed", 1),
            (theory("", "type T := {1..100000}  p: T * T -> Bool"), "InputTooLarge", "`p`", 1),
        ]:
            with self.subTest(text[:200]):
                error = ask("expand", text)["error"]
                self.assertEqual((error["kind"], error["line"]), (kind, line), error)
                self.assertIn(words, error["message"])

    def test_the_nearest_name_is_offered(self):
        run = propter("expand", "-", text=example("gears").replace("<- pedal", "<- pedel"))
        self.assertIn("did you mean `pedal`?", run.stderr)

    def test_text_as_editors_save_it(self):
        clean = example("robot")
        saved = "\ufeff" + clean.replace("\n", "\r\n").replace("    ", "\u00a0\t")
        self.assertEqual(ask("expand", saved, "-n", "0"), ask("expand", clean, "-n", "0"))

    def test_long_statements_need_no_deep_stack(self):
        chain = " & ".join(f"(s({i}) => s({i + 1}))" for i in range(20000))
        text = theory(f"s(0). {chain}. {' + '.join(['1'] * 20000)} = 20000.", "type N := {0..20000}  s: N -> Bool")
        self.assertEqual(len(ask("expand", text, "-n", "0")["models"]), 1)


class Commands(unittest.TestCase):
    def test_a_printed_model_reads_back(self):
        odd = theory(
            "causal { New x in P: p(x). }", "type P := {'New York', é}  p: P -> Bool  f: P -> P  a: () -> Bool"
        )
        for text, arguments in [
            (example("robot"), ["--trace"]),
            (example("mail"), ["--new", "2"]),
            (odd, ["--new", "1"]),
        ]:
            model = propter("expand", "-", *arguments, text=text).stdout
            self.assertEqual(ask("check", text + model), {"result": "true"}, model)

    def test_check_says_why_not(self):
        vocabulary = "type P := {ann, bob}  p: P -> Bool"
        for laws, structure, words in [
            ("!x in P: p(x).", "{ann}", "false for x = bob"),
            ("causal { p(ann). }", "{ann, bob}", "p(bob) holds in the structure, but has no cause"),
            ("causal { p(ann). p(bob). }", "{ann}", "p(bob) is caused, but is missing"),
            ("causal { p(ann) <- ~p(ann). }", "{}", "p(ann) is neither true nor false"),
            ("causal { Select x in P: p(x). }", "{ann, bob}", "all of p(ann), p(bob)"),
        ]:
            self.assertIn(words, ask("check", theory(laws, vocabulary, f"p := {structure}."))["reason"])

    def test_explain_lists_a_minimal_conflict(self):
        text = theory("causal { All x [q(x)]: p(x). a() <- b(). }\np(bob).\na().", structure="q := {ann}. b := true.")
        conflict = {(item["kind"], item["text"]) for item in ask("expand", text, "--explain")["conflict"]}
        self.assertEqual(conflict, {("law", "All x [q(x)]: p(x)"), ("sentence", "p(bob)"), ("fact", "~q(bob)")})

    def test_trace_puts_causes_first(self):
        [trace] = ask("expand", example("gears") + "structure { pedal := true. }", "--trace")["traces"]
        steps = [(step["atom"], step["because"], step["line"]) for step in trace]
        self.assertEqual(steps, [("turns(big)", ["pedal()"], 9), ("turns(small)", ["turns(big)"], 11)])

    def test_propagate_agrees_with_all_models(self):
        models = ask("expand", example("robot"), "-n", "0")["models"]
        found = ask("propagate", example("robot"))["consequences"]
        for symbol in ["opens", "reaches"]:
            tables = [set(map(tuple, model[symbol])) for model in models]
            self.assertEqual(set(map(tuple, found["certain"][symbol])), set.intersection(*tables))
            self.assertEqual(set(map(tuple, found["possible"][symbol])), set.union(*tables) - set.intersection(*tables))
        partial = propter("propagate", "-", text=example("robot")).stdout
        self.assertCountEqual(ask("expand", example("robot") + partial, "-n", "0")["models"], models)

    def test_models_that_differ_elsewhere_count_once(self):
        self.assertCountEqual(ask("expand", theory(), "-n", "0", "--show", "a")["models"], [{"a": True}, {"a": False}])

    def test_query_proves_that_creation_stops(self):
        vocabulary = "type T := {root}  last: T -> Bool  a: () -> Bool"
        laws = "causal { All x in T [~last(x)]: New y in T: %s. a() <- #{x in T} > 2. }"
        self.assertEqual(ask("query", theory(laws % "last(y)", vocabulary), "-q", "a()")["result"], "false")
        self.assertEqual(ask("query", theory(laws % "0.5:: last(y)", vocabulary), "-q", "a()")["result"], "true")
        self.assertEqual(ask("query", theory(laws % "last(y) <- false", vocabulary), "-q", "a()")["result"], "unknown")

    def test_tables_from_csv(self):
        text = theory("{ !x: far(x) <- ?y: km(x, y) > 2.5. }", "type T  km: T * T -> Real  far, hub: T -> Bool")
        for rows in [
            "from,to,km\nGent,Gent,0\nGent,De Haan,3.5\nDe Haan,Gent,1\nDe Haan,De Haan,0\n",
            "\ufeffVan;Naar;Km\r\nGent;Gent;0\r\nGent;De Haan;3,5\r\n\r\nDe Haan;Gent;1\r\nDe Haan;De Haan;0\r\n",
            "Gent,Gent,0\nGent,De Haan,3.5\nDe Haan,Gent,1\nDe Haan,De Haan,0",
        ]:
            with tempfile.TemporaryDirectory() as folder, self.subTest(rows):
                Path(folder, "km.csv").write_text(rows, encoding="utf-8")
                Path(folder, "hub.csv").write_text("town,hub\nGent,no\nDe Haan,YES\n")
                data = ["--data", f"km={folder}/km.csv", "--data", f"hub={folder}/hub.csv"]
                [model] = ask("expand", text, *data)["models"]
                self.assertEqual((model["T"], model["far"]), (["Gent", "De Haan"], [["Gent"]]))
                self.assertEqual(model["hub"], [["De Haan"]])


class Columns(unittest.TestCase):
    def test_columns_by_header_and_names_with_quotes(self):
        text = theory("", "type Person  type Town  lives: Person * Town -> Bool")
        for name, rows in [
            ("lives", "town,age,person,note\nGent,4,O'Brien,new\n"),
            ("lives(who,where)", "where,who\nGent,O'Brien\n"),
        ]:
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "lives.csv").write_text(rows)
                data = ["--data", f"{name}={folder}/lives.csv"]
                self.assertEqual(ask("expand", text, *data)["models"][0]["lives"], [["O'Brien", "Gent"]])
                model = propter("expand", "-", *data, text=text).stdout
                self.assertEqual(ask("check", text + model), {"result": "true"}, model)


class Chances(unittest.TestCase):
    def test_what_has_no_probability_is_named(self):
        given = "q := {ann, bob}. b := true."
        for laws, structure, kind, words in [
            ("Select x [q(x)]: p(x). a() <- p(ann).", given, "UnweightedChoice", "Select"),
            ("a() Or p(ann). p(bob).", given, "UnweightedChoice", "Or"),
            ("a() <- b(). p(ann).", "q := {}.", "MissingValue", "b()"),
            ("a(). Select x [~p(x)] by 1: p(x).", given, "CyclicSelect", "x=ann"),
            ("a(). p(ann). Select x [p(x)] by 1: p(x).", given, "CyclicSelect", "x=ann"),
            ("a(). All x in P: New y in P: p(y).", given, "EndlessGrounding", "for ever"),
        ]:
            with self.subTest(laws):
                error = ask("prob", theory(f"causal {{ {laws} }}", structure=structure), "-q", "a()")["error"]
                self.assertEqual(error["kind"], kind)
                self.assertIn(words, error["message"])

    def test_an_unweighted_choice_that_does_not_matter(self):
        text = theory("causal { 0.3:: a(). b() Or p(ann). }", structure="q := {}.")
        self.assertAlmostEqual(ask("prob", text, "-q", "a()")["probabilities"]["a()"], 0.3)

    def test_mpe_never_ranks_the_steps_of_a_race(self):
        laws = "causal { q(ann). q(bob). %s q(cyd). Select x [q(x)] by if x = cyd then 1.5 else 1: p(x). }"
        certain, uncertain = (theory(laws % chance, structure="a := true. b := true.") for chance in ("", "0.99::"))
        self.assertEqual(ask("mpe", certain, "-q", "p(_)")["assignment"]["p(cyd)"], 1)
        self.assertEqual(ask("mpe", uncertain, "-q", "p(_)")["error"]["kind"], "Unsupported")
        self.assertEqual(ask("map", uncertain, "-q", "p(_)")["assignment"]["p(cyd)"], 1)

    def test_every_task_agrees_with_the_problog_program(self):
        laws = """causal { 0.5:: treated(). 0.4:: responds(). 0.2:: hardy().
            recovers() <- treated() & responds() | hardy(). }"""
        text = theory(laws, "treated, responds, hardy, recovers: () -> Bool")
        question = ["-e", "treated", "-e", "recovers", "-i", "treated=false", "-q", "recovers"]

        def answers(program, folder, suffix):
            rows, model = Path(folder, "rows.csv"), Path(folder, "model")
            rows.write_text(f"responds{suffix}\n0.9\n0.1\n")
            propter("compile", program, *question, "-o", model)
            commands = [
                ["why", program, "-q", "recovers"],
                ["sensitivity", program, *question],
                [model, "--batch", rows],
            ]
            runs = [propter(*command, check=True).stdout for command in commands]
            return [run.replace("()", "").split() for run in runs]

        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "treatment.foc").write_text(text)
            expected = answers("examples/treatment.pl", folder, "")
            self.assertEqual(answers(Path(folder, "treatment.foc"), folder, "()"), expected)

    def test_a_large_lottery(self):
        """A winner among k others keeps the prize with the chance (k + 1) / (k + 2) when one more plays."""
        people, plays = 200, 0.3
        laws = f"causal {{ All x in P [x > 1]: {plays}:: plays(x). Select x [plays(x)] by 1: wins(x). }}"
        text = theory(laws, f"type P := {{1..{people}}}  plays, wins: P -> Bool")
        others = [comb(people - 2, k) * plays**k * (1 - plays) ** (people - 2 - k) for k in range(people - 1)]
        expected = sum(p / (k + 2) for k, p in enumerate(others)) / sum(p / (k + 1) for k, p in enumerate(others))
        answer = ask("prob", text, "-e", "wins(7)", "-i", "plays(1)=true", "-q", "wins(7)")
        self.assertAlmostEqual(answer["probabilities"]["wins(7)"], expected)

    def test_a_rule_that_lets_many_more_play(self):
        laws = """causal { All x in P: 0.5:: keen(x). All x [keen(x) & (x > 50 | open())]: plays(x).
            Select x [plays(x)] by 1: wins(x). }"""
        text = theory(laws, "type P := {1..100}  keen, plays, wins: P -> Bool  open: () -> Bool", "open := false.")
        chance = {n: sum(comb(n - 1, k) / 2 ** (n - 1) / (k + 1) for k in range(n)) for n in (50, 100)}
        answer = ask("prob", text, "-e", "wins(51)", "-i", "open()", "-q", "wins(51)")
        self.assertAlmostEqual(answer["probabilities"]["wins(51)"], chance[100] / chance[50])

    def test_a_weight_may_be_a_network(self):
        vocabulary = "type I := {img}  type S := {cube, ball}  net: I * S -> Real  shape: I * S -> Bool"
        text = theory("causal { All i in I: Select s in S by net(i, s): shape(i, s). }", vocabulary)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "net.csv").write_text("input,ball,cube\nimg,0.75,0.25\n")
            answer = ask("prob", text, "--outputs", f"net={folder}/net.csv", "-q", "shape(img,_)")
        self.assertEqual(answer["probabilities"], {"shape(img,cube)": 0.25, "shape(img,ball)": 0.75})

    def test_forcing_a_function_or_a_many_valued_variable(self):
        laws = "causal { Select x by 1: p(x). 0.5:: a() <- p(f()). }"
        text = theory(laws, PEOPLE + " f: () -> P", "f := ann. q := {}. b := true.")
        answer = ask("prob", text, "-e", "p(bob)", "-i", "f()=bob", "-q", "a()", "-q", "a() & p(cyd)")
        self.assertEqual(answer["probabilities"], {"a()": 0.5, "a() & p(cyd)": 0})
        answers = ask("prob", text, "-i", "p(_)=*", "-q", "a()")["answers"]
        self.assertEqual([answer["probabilities"]["a()"] for answer in answers], [0.5, 0, 0])
