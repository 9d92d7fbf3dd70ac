"""Each path that starts threads gives the same output on one and on four. scripts/sanitize runs this under TSan."""

import itertools
import random

from program import propter
from test_command import Scratch


class Threads(Scratch):
    def assert_same(self, *arguments):
        one, four = (propter(*arguments, "--threads", count) for count in "14")
        self.assertEqual((one.returncode, four.returncode), (0, 0), one.stderr + four.stderr)
        self.assertTrue(one.stdout and one.stdout == four.stdout)

    def test_large_joins_and_their_backward_pass(self):
        dice = random.Random(1)
        facts = [f"0.{dice.randint(1, 9)}::x{i}." for i in range(19)]
        pairs = [f"0.{dice.randint(1, 3)}::clash :- x{a}, x{b}." for a, b in itertools.combinations(range(19), 2)]
        program = self.file("dense.pl", "\n".join(facts + pairs))
        self.assert_same(program, "-e", "clash=false", "-q", "x0", "-q", "x7", "-q", "x18", "--json")

    def test_batches(self):
        dice = random.Random(2)
        rows = "".join(f"{dice.random()},{dice.choice(['true', 'false', ''])}\n" for _ in range(60_000))
        table = self.file("rows.csv", "responds,evidence:recovers\n" + rows)
        self.assert_same("examples/treatment.pl", "-q", "hardy", "--batch", table)

    def test_many_rows_of_one_circuit(self):
        text = "".join(f"0.2::lamp({lamp},1); 0.3::lamp({lamp},2); 0.5::lamp({lamp},3).\n" for lamp in range(9))
        program = self.file("lamps.pl", text + "0.3::lit :- lamp(_,N), between(1,N,_). query(lit).")
        self.assert_same(program, *(word for lamp in range(9) for word in ("-i", f"lamp({lamp},_)=*")))

    def test_sampling(self):
        self.assert_same("examples/treatment.pl", "-e", "recovers", "-q", "hardy", "--samples", "500000", "--seed", "3")

    def test_cross_fitting(self):
        dice = random.Random(4)
        rows = "".join(f"{dice.random()},{dice.randrange(2)},{dice.gauss(0, 1)}\n" for _ in range(20_000))
        table = self.file("trial.csv", "age,treated,score\n" + rows)
        self.assert_same("estimate", table, "--treatment", "treated", "--outcome", "score", "--covariates", "age")
