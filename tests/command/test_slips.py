"""Input that is easy to get slightly wrong gives the meant answer, or a message that names the slip."""

import json

from program import propter
from test_command import Scratch

FLU = "person(ann). person(bob). 0.2::jab(X) :- person(X). 0.8::ill(X) :- person(X), \\+jab(X)."
SIZE = "nn(net, [X], S, [small, very_large]) :: size(X, S)."
GRAPH = "vocabulary V { type Node  edge: Node * Node -> Bool } theory T:V { } structure S:V { }"


class Interventions(Scratch):
    def test_a_value_that_the_network_lacks(self):
        table = self.file("net.csv", "input,small,very_large\nimg,0.3,0.7\n")
        run = propter("-i", "size(img,_)=smal", "-q", "size(img,_)", "--outputs", f"net={table}", text=SIZE)
        self.assertEqual(run.returncode, 1)
        self.assertRegex(run.stderr, r"(?s)smal is no outcome of size\(img,_\).*small, very_large")

    def test_warnings(self):
        for forced, words in [
            ("jab(bobb)", "the name bobb"),
            ("jab(_)=true", "makes jab(true) true and jab(bob) false"),
        ]:
            self.assertIn(words, propter("-i", forced, "-q", "ill(bob)", text=FLU).stderr)
        for program, forced in [
            (FLU, "jab(bob)"),
            (FLU, "jab(ann)"),
            ("0.5::f(true); 0.5::f(false). ill(bob) :- f(false).", "f(_)=true"),
        ]:
            self.assertEqual(propter("-i", forced, "-q", "ill(bob)", text=program).stderr, "")

    def test_a_model_reads_negation_as_its_program_does(self):
        model = self.folder / "treatment.model"
        propter("compile", "examples/treatment.pl", "-q", "recovers", "--observable", "treated", "-o", model)
        self.assertEqual(propter(model, "-e", "not treated").stdout.split(), ["recovers:", "0.2"])


class Tables(Scratch):
    def batch(self, rows):
        return propter("examples/treatment.pl", "-q", "recovers", "--batch", self.file("rows.csv", rows))

    def test_outputs_are_matched_by_the_ends_of_their_headers(self):
        for header in ["p_very_large,p_small", "P(very_large),P(small)", '"size(img,very_large)","size(img,small)"']:
            table = self.file("net.csv", f"input,{header}\nimg,0.7,0.3\n")
            run = propter("-q", "size(img,small)", "--outputs", f"net={table}", text=SIZE)
            self.assertEqual(run.stdout.split()[1], "0.3", header)

    def test_columns_that_were_meant_for_the_model(self):
        for rows, words in [
            ("respnds,hardy\n0.9,0.2\n", "did you mean responds?"),
            ("evidence_treated,hardy\ntrue,0.2\n", "write evidence:ATOM"),
            ("My patients\nresponds\n0.9\n", "on line 1, names no choice"),
        ]:
            self.assertIn(words, self.batch(rows).stderr)
        run = self.batch("Patient,Evidence:Treated\nann,no\n")
        self.assertEqual((run.stdout.splitlines()[1], run.stderr), ("ann,0.2,0.5", ""))

    def test_a_title_as_wide_as_the_table(self):
        self.file("staff.csv", "Staff list, March\nname,age\nann,31\nbob,45\n")
        program = self.file(
            "staff.pl", ":- use_module(library(db)). :- csv_load('staff.csv', staff). query(staff(_,_))."
        )
        self.assertIn("line 2 of", propter(program).stderr)

    def graph(self, rows):
        return propter("expand", "-", "--json", "--data", f"edge={self.file('edge.csv', rows)}", text=GRAPH)

    def test_a_header_that_is_only_a_guess(self):
        self.assertIn("(ann) is taken as the header", self.graph("ann,bob\ncyd,dee\n").stderr)
        self.assertEqual(self.graph("from,to\ncyd,dee\n").stderr, "")

    def test_an_accent_as_one_character_or_two(self):
        one, two = "Jos\u00e9", "Jose\u0301"
        self.assertEqual(propter("-q", f"r('{one}')", text=f"0.3::r('{two}').").stdout.split()[1], "0.3")
        [model] = json.loads(self.graph(f"from,to\n{one},{two}\n").stdout)["models"]
        self.assertEqual(model["Node"], [one])
