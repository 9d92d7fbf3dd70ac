"""mpe, map, dt, lfi, ground and explain beside ProbLog, and why beside one question per cause.

python3 -m bench.tasks                    every task, on a small and a large input
python3 -m bench.tasks dt:14 lfi --seed 7 chosen tasks and sizes
"""

from __future__ import annotations

import json
import math
import re
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from bench.harness import PROPTER, Case, Contender, Peer, argument_parser, run_suite
from bench.tasks import programs

PROBLOG = Peer("problog")
SIZES = {
    "mpe": [10, 100],
    "map": [6, 14],
    "dt": [5, 11],
    "lfi": [10, 10_000],
    "ground": [10, 200],
    "explain": [3, 6],
    "why": [1000],
}
LFI_ITERATIONS = 10


def _answer(folder: Path, *arguments: str, text: str = "") -> dict[str, dict[str, float]]:
    output = subprocess.check_output([PROPTER, *arguments, "--json"], cwd=folder, input=text, text=True)
    return dict(json.loads(output))


def _last_number(output: str) -> float:
    return float(output.split()[-1])


def _both(task: str, folder: Path, text: str, read: Callable[[str], float], *more: str) -> list[Contender]:
    (folder / "model.pl").write_text(text)
    return [
        Contender("Propter", [PROPTER, task, "model.pl", *more], read),
        Contender("ProbLog", [PROBLOG.program("problog"), task, "model.pl", *more], read, PROBLOG),
    ]


def _why(folder: Path, text: str) -> list[Contender]:
    """Both give the sum of the necessities. The separate questions leave out sufficiency."""
    (folder / "model.pl").write_text(text)
    causes = _answer(folder, "why", "model.pl", "-q", "down(0)")["causes"]
    (folder / "causes").write_text("".join(f"{cause}=false\n" for cause in causes))
    ask = ["xargs", "-a", "causes", "-n", "1", str(PROPTER), "model.pl", "-e", "down(0)", "-q", "\\+down(0)", "-i"]

    def ranked(output: str) -> float:
        return sum(cause["necessity"] for cause in json.loads(output)["causes"].values())

    return [
        Contender("Propter", [PROPTER, "why", "model.pl", "-q", "down(0)", "--json"], ranked),
        Contender(f"{len(causes)} questions", ask, lambda output: sum(map(_last_number, output.splitlines()))),
    ]


def _contenders(task: str, size: int, seed: int, folder: Path) -> list[Contender]:
    random = Random(seed)
    if task == "mpe":
        return _both(task, folder, programs.diagnosis(size, random), _last_number)
    if task == "map":
        # ProbLog maximises a sum of marginals, so the answers cannot be compared.
        return _both(task, folder, programs.diagnosis(size, random), len)
    if task == "dt":
        return _both(task, folder, programs.marketing(size, random), _last_number)
    if task == "lfi":
        # Neither has converged by then, and ProbLog prints another figure than the log-likelihood.
        model, examples = programs.network_with_examples(size, random)
        (folder / "examples.pl").write_text(examples)
        return _both(task, folder, model, len, "examples.pl", "-n", str(LFI_ITERATIONS))
    if task == "why":
        return _why(folder, programs.services(size, random))
    text = programs.ladder(size, random) + "query(arrives).\n"
    if task == "explain":
        return _both(task, folder, text, lambda output: sum(map(float, re.findall(r"% P=(\S+)", output))))
    return _both(task, folder, text, lambda output: _answer(folder, "-", text=output)["probabilities"]["arrives"])


def _agree(ours: float, theirs: float) -> bool:
    return math.isclose(ours, theirs, rel_tol=1e-5)


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("tasks", nargs="*", metavar="TASK[:SIZE]", help=", ".join(SIZES))
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    cases = []
    for asked in options.tasks or SIZES:
        task, _, given = asked.partition(":")
        if task not in SIZES or (given and not given.isdigit()):
            parser.error(f"{asked} is not a task with a size")
        for size in [int(given)] if given else SIZES[task]:
            cases.append(
                Case(
                    f"{task} {size}",
                    partial(_contenders, task, size, options.seed),
                    None if task in ("map", "lfi") else _agree,
                )
            )
    return run_suite(cases, options)


if __name__ == "__main__":
    sys.exit(main())
