"""Constraints between numbers with many values, against brute force."""

import itertools
import random
import unittest

from program import propter
from test_foc import ask, theory

RELATIONS = {"<": int.__lt__, "=<": int.__le__, ">=": int.__ge__, "=": int.__eq__, "~=": int.__ne__}


def job_shop(jobs, horizon):
    steps = [(j, s, machine, time) for j, job in enumerate(jobs) for s, (machine, time) in enumerate(job)]
    return theory(
        """!j in Job, s in Step: s + 1 in Step => start(j, s) + time(j, s) =< start(j, s + 1).
        !j, k in Job, s, t in Step: j < k & machine(j, s) = machine(k, t) =>
            start(j, s) + time(j, s) =< start(k, t) | start(k, t) + time(k, t) =< start(j, s).
        !j in Job, s in Step: start(j, s) + time(j, s) =< end().""",
        f"""type Job := {{0..{len(jobs) - 1}}}  type Step := {{0..{len(jobs[0]) - 1}}}  type Time := {{0..{horizon}}}
        machine, time: Job * Step -> Int  start: Job * Step -> Time  end: () -> Time""",
        " ".join(
            f"{name} := {{{', '.join(f'({step[0]}, {step[1]}) -> {step[at]}' for step in steps)}}}."
            for name, at in [("machine", 2), ("time", 3)]
        ),
    )


def shortest_makespan(jobs):
    states = {((0,) * len(jobs), (0,) * len(jobs), (0,) * len(jobs[0]))}
    for _ in range(len(jobs) * len(jobs[0])):
        states, before = set(), states
        for (done, job_free, machine_free), j in itertools.product(before, range(len(jobs))):
            for machine, time in jobs[j][done[j] : done[j] + 1]:
                end = max(job_free[j], machine_free[machine]) + time
                changes = [(done, j, done[j] + 1), (job_free, j, end), (machine_free, machine, end)]
                states.add(tuple((*values[:at], new, *values[at + 1 :]) for values, at, new in changes))
    return min(max(job_free) for _, job_free, _ in states)


def random_jobs(dice, count, machines):
    return [[(m, dice.randint(1, 9)) for m in dice.sample(range(machines), machines)] for _ in range(count)]


class Scheduling(unittest.TestCase):
    def test_random_inequalities(self):
        for seed in range(150):
            dice = random.Random(seed)
            values = sorted(dice.sample(range(-5, 12), dice.randint(4, 9)))
            clauses = [
                [
                    (
                        [dice.choice([0, 0, 1, 1, -1, -1, 2, -3]) for _ in range(3)],
                        dice.choice(list(RELATIONS)),
                        dice.randint(-6, 9),
                    )
                    for _ in range(dice.randint(1, 2))
                ]
                for _ in range(dice.randint(1, 3))
            ]
            sentences = "".join(
                " | ".join(
                    " + ".join(["0", *(f"({k}) * x({i})" for i, k in enumerate(factors) if k)]) + f" {relation} {bound}"
                    for factors, relation, bound in clause
                )
                + ".\n"
                for clause in clauses
            )
            expected = [
                x
                for x in itertools.product(values, repeat=3)
                if all(any(RELATIONS[r](sum(map(int.__mul__, k, x)), b) for k, r, b in clause) for clause in clauses)
            ]
            vocabulary = f"type I := {{0..2}}  type N := {{{', '.join(map(str, values))}}}  x: I -> N"
            models = ask("expand", theory(sentences, vocabulary), "-n", "0")["models"]
            self.assertEqual(sorted(tuple(value for _, value in model["x"]) for model in models), expected, sentences)

    def test_job_shops(self):
        for seed in range(10):
            jobs = random_jobs(random.Random(seed), 3, 3)
            answer = ask("expand", job_shop(jobs, 80), "--minimize", "end()")
            self.assertEqual(answer["optimum"], shortest_makespan(jobs), jobs)

    def test_a_wide_horizon_takes_few_conflicts(self):
        text = job_shop(random_jobs(random.Random(1), 6, 6), 200)
        figures = propter("expand", "-", "--minimize", "end()", "--stats", text=text).stderr
        self.assertLess(int(figures.split("conflicts: ")[1].split()[0]), 20_000)

    def test_a_limit_tells_the_best_value_so_far(self):
        text = theory(
            "!x, y in P: x < y & placed(x) & placed(y) => hole(x) + x * y ~= hole(y) + x * y.",
            "type P := {1..40}  type H := {1..20}  placed: P -> Bool  hole: P -> H",
        )
        run = propter("expand", "-", "--maximize", "#{x in P: placed(x)}", "--timeout", "3", text=text)
        self.assertRegex(run.stderr, r"best model so far has the value \d+, and none is better than \d+")

    def test_a_limit_names_what_grows(self):
        text = theory("{ up(0). !x in N: up(x + 1) <- up(x). }", "type N := {0..2000000000}  up: N -> Bool")
        self.assertRegex(propter("expand", "-", "--timeout", "0.3", text=text).stderr, r"<stdin>:3:.*`up` has grown")
