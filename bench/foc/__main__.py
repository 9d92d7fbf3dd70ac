"""Model expansion beside clingo or IDP-Z3.

python3 -m bench.foc                           every family beside clingo, on three seeds
python3 -m bench.foc queens:100 mail --seed 7  chosen families and sizes
python3 -m bench.foc --suite idp               middle sizes beside IDP-Z3
python3 -m bench.foc --suite enumerate         up to 100,000 models of each beside clingo
python3 -m bench.foc queens:8 --print foc      the text of an instance
"""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path

from bench.foc import systems
from bench.foc.families import FAMILIES, instance
from bench.foc.render import render
from bench.harness import Case, Contender, argument_parser, run_suite

SIZES = {
    "clingo": {
        "colouring": 100_000,
        "colouring-hard": 400,
        "hamilton": 30_000,
        "closure": 2000,
        "game": 200_000,
        "queens": 500,
        "planning": 45,
        "mail": 600,
        "config": 15_000,
    },
    "idp": {
        "colouring": 500,
        "colouring-hard": 300,
        "hamilton": 100,
        "closure": 40,
        "game": 400,
        "queens": 50,
        "planning": 20,
        "mail": 30,
        "config": 100,
    },
    "enumerate": {"colouring": 20, "hamilton": 60, "queens": 12, "mail": 6},
}
ENUMERATED = 100_000


def _contenders(suite: str, family: str, size: int, seed: int, folder: Path) -> list[Contender]:
    problem = instance(family, size, seed)
    models = ENUMERATED if suite == "enumerate" else 1
    if suite == "idp":
        return [systems.propter(problem, folder, models), systems.idp(problem, folder)]
    peers = [peer for peer in systems.clingo(problem, folder, models) if peer.rival or models == 1]
    return [systems.propter(problem, folder, models), *peers]


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("families", nargs="*", metavar="FAMILY[:SIZE]", help=", ".join(FAMILIES))
    parser.add_argument("--suite", choices=list(SIZES), default="clingo")
    parser.add_argument("--seed", type=int, action="append", help="may be repeated; 1, 2 and 3 by default")
    parser.add_argument("--print", choices=["foc", "asp", "idp"], help="print the first instance and stop")
    options = parser.parse_args()

    sizes = SIZES[options.suite]
    instances = []
    for asked in options.families or sizes:
        family, _, size = asked.partition(":")
        if family not in FAMILIES or not (size.isdigit() if size else family in sizes):
            parser.error(f"{asked} is not a family with a size")
        seeds = [1] if family == "queens" else options.seed or [1, 2, 3]
        instances += [(family, int(size or sizes[family]), seed) for seed in seeds]
    if options.print:
        sys.stdout.write(render(instance(*instances[0]), options.print))
        return 0
    cases = [Case("{} {}, seed {}".format(*key), partial(_contenders, options.suite, *key)) for key in instances]
    return run_suite(cases, options)


if __name__ == "__main__":
    sys.exit(main())
