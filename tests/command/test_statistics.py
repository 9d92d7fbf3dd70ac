"""calibration and estimate, from files."""

import csv
import json
import math
import random

from program import ROOT, propter
from test_command import Scratch

TRIAL = ["--treatment", "hov", "--outcome", "delayed", "--propensity", "0.5"]
ROAD = """
nn(traffic, [X], S, [free, busy]) :: state(X, S).
0.5::hov. 0.3::rain.
0.9::delayed :- state(road, busy), hov.
0.2::delayed :- rain.
0.6::horns :- delayed.
0.5::signs_lit :- hov.
"""


def answer(*arguments):
    run = propter(*arguments, "--json")
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


class Refusing(Scratch):
    def assert_refused(self, message, *arguments, status=1):
        run = propter(*arguments)
        self.assertEqual((run.returncode, run.stdout), (status, ""), run.stderr)
        self.assertIn(message, run.stderr)


class Calibration(Refusing):
    def test_labels_and_columns_may_be_spelt_in_several_ways(self):
        files = [
            "cube,cone,shape\n0.9,0.1,cube\n0.8,0.2,cone\n0.3,0.7,cone\n",
            "input,Cube,Cone,Shape\na,0.9,0.1,cube\nb,0.8,0.2,CONE\nc,0.3,0.7,cone\n",
            "number;shape(img,cube);shape(img,cone);shape\r\n1;0,9;0,1;cube\r\n2;0,8;0,2;cone\r\n3;0,3;0,7;cone\r\n",
            ",p0,p1,shape\n0,0.9,0.1,0\n1,0.8,0.2,1\n2,0.3,0.7,1\n",
            "1,2,shape\n0.9,0.1,1\n0.8,0.2,2\n0.3,0.7,2.0\n",
            "p,shape\n0.1,no\n0.2,yes\n0.7,TRUE\n",
        ]
        for text in files:
            with self.subTest(text):
                found = answer("calibration", self.file("outputs.csv", text), "--label", "shape")
                self.assertEqual((found["n"], len(found["bins"])), (3, 15))
                self.assertAlmostEqual(found["accuracy"], 2 / 3)
                self.assertAlmostEqual(found["ece"], (0.1 + 0.8 + 0.3) / 3)
                self.assertAlmostEqual(found["log_loss"], -math.log(0.9 * 0.2 * 0.7) / 3)

    def test_bad_rows_are_named(self):
        for row, message in [
            ("0.5,0.5,ball", "row 3, column shape: ball is not an outcome"),
            ("0.5,,cube", "row 3, column cone: the value is missing"),
            ("0.5,0.4,cube", "row 3: the outputs add up to 0.9"),
            ("2.5,-1.5,cube", "--logits"),
        ]:
            outputs = self.file("outputs.csv", f"cube,cone,shape\n0.9,0.1,cube\n{row}\n")
            self.assert_refused(message, "calibration", outputs, "--label", "shape")


class Estimate(Refusing):
    def trial(self, **more):
        """Sixty rows, with the predictions that ROAD makes. `more` adds columns, as functions of a row."""
        dice = random.Random(1)
        rows = []
        for _ in range(60):
            busy, rain = dice.random(), dice.random() < 0.3
            row = {"hov": dice.randrange(2), "delayed": dice.randrange(2), "evidence:rain": rain}
            row |= {"state(road,free)": 1 - busy, "state(road,busy)": busy}
            row |= {"m0": 0.2 * rain, "m1": 1 - (1 - 0.2 * rain) * (1 - 0.9 * busy)}
            rows.append(row | {name: column(row) for name, column in more.items()})
        with (self.folder / "trial.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        return self.folder / "trial.csv"

    def from_program(self):
        return ["--program", self.file("road.pl", ROAD), "-q", "delayed", "--force", "hov"]

    def test_the_circuit_gives_the_same_predictions_as_columns(self):
        expected = answer("estimate", self.trial(), *TRIAL, "--predictions", "m0,m1")
        found = answer("estimate", self.trial(), *TRIAL, *self.from_program())
        for method in ("aipw", "ipw", "plug_in"):
            for quantity in ("ate", "mean_treated", "mean_control"):
                self.assertAlmostEqual(found[method][quantity]["estimate"], expected[method][quantity]["estimate"])

    def test_evidence_from_after_the_treatment_is_refused(self):
        for atom in ("delayed", "horns", "signs_lit", "hov"):
            trial = self.trial(**{f"evidence:{atom}": lambda row: 1})
            self.assert_refused(f"the evidence {atom} is not settled", "estimate", trial, *TRIAL, *self.from_program())
        self.assert_refused("leak", "estimate", self.trial(), *TRIAL, *self.from_program(), "-e", "horns")
        disguised = self.trial(**{"evidence:rain": lambda row: row["delayed"]})
        self.assert_refused("column evidence:rain is a copy", "estimate", disguised, *TRIAL, *self.from_program())

    def test_categories_are_their_indicator_columns(self):
        def kind(row):
            return int(row["state(road,busy)"] * 3)

        trial = self.trial(
            kind=lambda row: "FMX"[kind(row)], m=lambda row: kind(row) == 1, x=lambda row: kind(row) == 2
        )
        named, spelt_out = (answer("estimate", trial, *TRIAL[:4], "--covariates", names) for names in ("kind", "m,x"))
        self.assertAlmostEqual(named["aipw"]["ate"]["estimate"], spelt_out["aipw"]["ate"]["estimate"])

    def test_a_misspelt_category_is_pointed_out(self):
        trial = self.file("typed.csv", "a,y,sky\n" + "0,1,dry\n1,0,Dry\n0,2,wet\n1,3,wet\n" * 5 + "1,1,dry.\n")
        run = propter("estimate", trial, "--treatment", "a", "--outcome", "y", "--covariates", "sky")
        self.assertIn("row 22, column sky: no other row is in this category", run.stderr)

    def test_bad_rows_are_named(self):
        for row, message in [
            ("1,,0.5", "row 3, column y: the value is missing"),
            ("2,1,0.5", 'row 3, column a: "2" is not a binary value'),
            ("1,1,0", "row 3, column p: the propensity is 0"),
        ]:
            trial = self.file("bad.csv", f"a,y,p\n0,1,0.5\n{row}\n")
            self.assert_refused(message, "estimate", trial, "--treatment", "a", "--outcome", "y", "--propensity", "p")

    def test_the_threads_change_nothing(self):
        header, *rows = (ROOT / "examples/data/trial.csv").read_text().splitlines(keepends=True)
        trial = self.file("long.csv", "".join([header, *rows * 200]))
        asked = ["estimate", trial, *TRIAL[:4], "--covariates", "flow,weather"]
        self.assertEqual(answer(*asked, "--threads", "1"), answer(*asked, "--threads", "3"))
