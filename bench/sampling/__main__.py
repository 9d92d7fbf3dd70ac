"""`sample --estimate` beside ProbLog, on a ladder of uncertain links.

python3 -m bench.sampling            a small and a large ladder
python3 -m bench.sampling 50:10000   a chosen size and number of samples
"""

from __future__ import annotations

import math
import re
import sys
from functools import partial
from pathlib import Path
from random import Random

from bench.harness import PROPTER, Case, Contender, Peer, argument_parser, run_suite
from bench.tasks.programs import ladder

PROBLOG = Peer("problog")


def _shares(output: str) -> dict[str, float]:
    return {atom: float(share) for atom, share in re.findall(r"^ *(\S+):\t(\S+)", output, re.MULTILINE)}


def _agree(samples: int, ours: dict[str, float], theirs: dict[str, float]) -> bool:
    """Within five standard errors of a difference, at the most. ProbLog leaves out what never holds."""
    return all(abs(ours.get(atom, 0) - theirs.get(atom, 0)) < 5 / math.sqrt(2 * samples) for atom in ours | theirs)


def _contenders(size: int, seed: int, samples: int, folder: Path) -> list[Contender]:
    (folder / "model.pl").write_text(ladder(size, Random(seed)) + "query(arrives).\n")
    arguments = ["sample", "model.pl", "--estimate", "-N", str(samples), "-s", str(seed)]
    return [
        Contender("Propter", [PROPTER, *arguments], _shares),
        Contender("ProbLog", [PROBLOG.program("problog"), *arguments], _shares, PROBLOG),
    ]


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("cases", nargs="*", metavar="SIZE:SAMPLES", default=["3:10000", "30:1000"])
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    cases = []
    for asked in options.cases:
        if not re.fullmatch(r"\d+:\d+", asked):
            parser.error(f"{asked} is not a size with a number of samples")
        size, samples = map(int, asked.split(":"))
        prepare = partial(_contenders, size, options.seed, samples)
        cases.append(Case(f"ladder {size}, {samples} samples", prepare, partial(_agree, samples)))
    return run_suite(cases, options)


if __name__ == "__main__":
    sys.exit(main())
