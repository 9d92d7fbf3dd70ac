"""--samples and the sample command."""

import json
import unittest

from program import propter

WHAT_IF = ["examples/treatment.pl", "-e", "treated", "-e", "recovers", "-i", "treated=false", "-q", "recovers"]
COINS = "0.5::a. 0.5::b. c :- a, b. query(a). query(c)."


class Estimates(unittest.TestCase):
    def assert_estimates(self, expected, *arguments, text=""):
        run = propter(*arguments, "--samples", "20000", "--seed", "1", "--json", text=text)
        self.assertEqual(run.returncode, 0, run.stderr)
        found = json.loads(run.stdout)
        self.assertIs(found["exact"], False)
        for query, probability in expected.items():
            low, high = found["intervals"][query]
            self.assertLess(high - low, 0.02)
            self.assertLessEqual(abs(found["probabilities"][query] - probability), high - low)
        return found

    def test_counterfactuals(self):
        for method in ("auto", "twin"):
            self.assert_estimates({"recovers": 0.2 / 0.52}, *WHAT_IF, "--method", method)

    def test_rare_evidence(self):
        fact = "1e-9::quake. 0.3::falls :- quake. evidence(quake). query(falls)."
        found = self.assert_estimates({"falls": 0.3}, text=fact)
        self.assertAlmostEqual(found["evidence_probability"] / 1e-9, 1)
        head = "0.3::old. 3e-9::fails :- old. 1e-9::fails :- \\+old. evidence(fails). query(old)."
        self.assert_estimates({"old": 0.9 / 1.6}, text=head)

    def test_evidence_that_takes_two_coincidences_or_two_others(self):
        text = """1e-9::a. 1e-9::b. 3e-9::c. 1e-9::d.
            e :- a, b. e :- c, d. f :- a, b. f :- d, c. g :- a. g :- c.
            evidence(e). evidence(f). evidence(g). query(a)."""
        self.assert_estimates({"a": 0.25}, text=text)

    def test_an_infinite_grounding(self):
        text = "0.5::stop(_). from(N, N) :- stop(N). from(N, K) :- \\+stop(N), M is N + 1, from(M, K)."
        text += " even :- from(0, K), 0 is K mod 2. query(even)."
        self.assert_estimates({"even": 2 / 3}, text=text)

    def test_continuous_values(self):
        self.assert_estimates({"tall": 0.158655}, text="normal(180, 8)::h. tall :- value(h, X), X > 188. query(tall).")

    def test_fo_c(self):
        text = "vocabulary V { a, b: () -> Bool } theory T:V { causal { 0.3:: a(). (0.5:: b()) <- a(). } }"
        self.assert_estimates({"a()": 0.15 / 0.85}, "--language", "foc", "-q", "a()", "-e", "b()=false", text=text)

    def test_endless_creation(self):
        text = """vocabulary V { type Link  odd, even: Link -> Bool
                lit, three: () -> Bool  after: Link * Link -> Bool }
            theory T:V { causal {
                0.5:: lit().
                (New x in Link: odd(x)) <- lit().
                All x [odd(x)]: CHANCE:: (New y in Link: even(y) And after(x, y)).
                All x [even(x)]: CHANCE:: (New y in Link: odd(y) And after(x, y)).
                three() <- ?x, y in Link: even(x) & after(x, y).
            } }
            structure S:V { Link := {}. }"""
        asked = ["--language", "foc", "-q", "three()"]
        self.assert_estimates({"three()": 0.125}, *asked, text=text.replace("CHANCE", "0.5"))
        self.assert_estimates(
            {"three()": 0.25}, *asked, "-e", "lit()=false", "-i", "lit()", text=text.replace("CHANCE", "0.5")
        )

    def test_no_number_without_samples(self):
        run = propter("--samples", "100", "-e", "c", "-e", "a=false", text=COINS)
        self.assertEqual((run.returncode, run.stdout), (1, ""))
        far_tail = "normal(0, 1)::x. far :- value(x, X), X > 9. evidence(far). query(far)."
        run = propter("--samples", "100", text=far_tail)
        self.assertEqual((run.returncode, run.stdout), (3, ""))
        self.assertIn("too few samples", run.stderr)


class Samples(unittest.TestCase):
    def printed(self, *arguments, text=COINS):
        return propter("sample", "-s", "1", *arguments, text=text).stdout

    def test_layouts_are_problogs(self):
        self.assertEqual(self.printed("-N", "2", "-e", "c"), "a.\nc.\n----------------\na.\nc.\n")
        self.assertEqual(self.printed("-N", "2", "-e", "c", "--oneline"), "a. c.\na. c.\n")
        self.assertEqual(self.printed("-e", "a=false", "--as-evidence"), "evidence(\\+a).\nevidence(\\+c).\n")
        self.assertEqual(
            self.printed("-e", "c", "--with-facts", "--with-probability"), "a.\nc.\nb.\n% Probability: 0.25\n"
        )
        self.assertEqual(self.printed("--strip-tag", text="tag(f(x,y),z). query(tag(_,_))."), "f(x,y).\n")
        self.assertRegex(self.printed(text="normal(5, 0.01)::h. query(h)."), r"^h = [45]\.\d+\.\n$")
        self.assertRegex(self.printed("--estimate", "-N", "50"), r"^% .* 50 samples:\na:\t0\.\d+ *\nc:\t0\.\d+ *\n$")

    def test_counterfactual_worlds(self):
        worlds = json.loads(self.printed(*WHAT_IF, "-N", "20000", "--json"))["samples"]
        self.assertEqual(len(worlds), 20000)
        self.assertAlmostEqual(sum(world["queries"]["recovers"] for world in worlds) / 20000, 0.2 / 0.52, delta=0.015)

    def test_only_a_seed_repeats_a_run(self):
        self.assertEqual(self.printed("-N", "99", "--threads", "1"), self.printed("-N", "99", "--threads", "2"))
        self.assertNotEqual(*(propter("sample", "-N", "99", text=COINS).stdout for _ in range(2)))
