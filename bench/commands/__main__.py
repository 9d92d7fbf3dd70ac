"""Every command through the command line, C++ and Python, on a small input, a usual one and one ten times larger.

python3 -m bench.commands                   all of them
python3 -m bench.commands why batch:500000  chosen jobs and sizes

C++ and Python are timed inside their process, from loading the input to having the result. No answer is checked here.
"""

from __future__ import annotations

import shlex
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from bench.commands import inputs
from bench.harness import PROPTER, Case, Contender, argument_parser, run_suite
from bench.harness.peers import ROOT


class Job(NamedTuple):
    """Its C++ is in driver.cpp, under the same name."""

    write: Callable[[int, Random], inputs.Files]
    small: int
    usual: int
    arguments: str
    python: str


PL, FOC = "load('input.pl')", "load('input.foc')"
JOBS = {
    "prob": Job(inputs.chain, 10, 1000, "input.pl", f"{PL}.prob()"),
    "facts": Job(inputs.facts, 100, 100_000, "input.pl", f"{PL}.prob()"),
    "lottery": Job(
        inputs.lottery,
        10,
        20,
        "input.foc -e wins(7) -e ~plays(1) -i plays(1) -q wins(7)",
        f"{FOC}.prob('wins(7)', evidence=['wins(7)', '~plays(1)'], intervene=['plays(1)'])",
    ),
    "samples": Job(inputs.road, 5, 300, "input.pl --samples 10000", f"{PL}.prob(samples=10000)"),
    "sensitivity": Job(inputs.road, 5, 300, "sensitivity input.pl", f"{PL}.sensitivity()"),
    "why": Job(inputs.services, 20, 200, "why input.pl", f"{PL}.why()"),
    "compile": Job(inputs.road, 5, 300, "compile input.pl -o out", f"{PL}.compile().save('out')"),
    "batch": Job(inputs.scenes, 100, 100_000, "input.pl --batch rows.csv -o out", f"{PL}.batch('rows.csv', 'out')"),
    "materialize": Job(
        inputs.outputs,
        10,
        10_000,
        "materialize input.pl --outputs net=rows.csv",
        f"{PL}.bind('net', 'rows.csv').materialize()",
    ),
    "mpe": Job(inputs.faults, 10, 1000, "mpe input.pl", f"{PL}.mpe()"),
    "map": Job(inputs.faults, 10, 100, "map input.pl", f"{PL}.map()"),
    "dt": Job(inputs.offers, 5, 500, "dt input.pl", f"{PL}.dt()"),
    "lfi": Job(inputs.examples, 100, 10_000, "lfi input.pl examples.pl", f"{PL}.lfi('examples.pl')"),
    "sample": Job(inputs.road, 5, 300, "sample input.pl -N 1000", f"{PL}.sample(samples=1000)"),
    "ground": Job(inputs.road, 5, 1000, "ground input.pl", f"{PL}.ground()"),
    "explain": Job(inputs.road, 3, 10, "explain input.pl", f"{PL}.explain()"),
    "calibration": Job(
        inputs.labelled, 100, 100_000, "calibration rows.csv --label label", "calibration('rows.csv', 'label')"
    ),
    "estimate": Job(
        inputs.trial,
        100,
        100_000,
        "estimate rows.csv --treatment treated --outcome outcome --covariates a,b,c,d,e",
        "estimate('rows.csv', 'treated', 'outcome', covariates=list('abcde'))",
    ),
    "check": Job(inputs.lit_tree, 100, 100_000, "check input.foc", f"{FOC}.check()"),
    "expand": Job(inputs.switches, 100, 10_000, "expand input.foc", f"{FOC}.expand()"),
    "propagate": Job(inputs.switches, 100, 10_000, "propagate input.foc", f"{FOC}.propagate()"),
    "query": Job(inputs.relays, 10, 1000, "query input.foc -q lit(5)", f"{FOC}.query('lit(5)')"),
    "transform": Job(inputs.switches, 100, 10_000, "transform input.foc --to foid", f"{FOC}.transform('foid')"),
}
TIMED = "from time import process_time as now; from propter import *; start = now(); {}; print(now() - start)"


def _contenders(name: str, size: int, seed: int, python: str, folder: Path) -> list[Contender]:
    job = JOBS[name]
    for file, text in job.write(size, Random(seed)).items():
        (folder / file).write_text(text)
    environment = {"PYTHONPATH": str(PROPTER.parent / "python"), "OMP_NUM_THREADS": "1"}
    return [
        Contender("command", [PROPTER, *shlex.split(job.arguments)], len),
        Contender("C++", [PROPTER.parent / "bench_driver", name], len, own_seconds=float),
        Contender("Python", [python, "-c", TIMED.format(job.python)], len, environment=environment, own_seconds=float),
    ]


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB[:SIZE]", help=", ".join(JOBS))
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    python = subprocess.check_output([ROOT / "scripts" / "python-env"], text=True).strip()
    cases = []
    for asked in options.jobs or JOBS:
        name, _, given = asked.partition(":")
        if name not in JOBS or (given and not given.isdigit()):
            parser.error(f"{asked} is not a job with a size")
        for size in [int(given)] if given else [JOBS[name].small, JOBS[name].usual, 10 * JOBS[name].usual]:
            cases.append(Case(f"{name} {size}", partial(_contenders, name, size, options.seed, python), agree=None))
    return run_suite(cases, options)


if __name__ == "__main__":
    sys.exit(main())
