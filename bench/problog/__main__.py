"""Exact inference beside the peers that do best on each family.

python3 -m bench.problog                        the largest sizes that some peer finishes, on three seeds
python3 -m bench.problog grid:10 hmm --seed 7   chosen families and sizes
python3 -m bench.problog --every-peer grid:8    every peer and back end
python3 -m bench.problog --suite wide           programs that are unkind to tables
python3 -m bench.problog --suite datalog        grounding beside SWI-Prolog's tabling
python3 -m bench.problog --networks FOLDER      the Bayesian networks of a folder beside pyAgrum
python3 -m bench.problog --suite beyond         sizes that no peer finishes, checked with the clauses in another order
python3 -m bench.problog --suite sampled        estimates to 0.01, far beyond exact inference
python3 -m bench.problog --suite foc            three families beside their translations to FO(C)
python3 -m bench.problog --suite twin           the single-world split beside `--method twin`
python3 -m bench.problog grid:4 --print         the text of a program
"""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path

from bench.harness import Case, Contender, argument_parser, run_suite
from bench.problog import others, systems, theories
from bench.problog.families import COUNTERFACTUAL, PLAIN, generate

SIZES = {
    "peers": {
        **{"smokers": 28, "grid": 12, "network": 35, "hmm": 100, "bayes": 30, "pedigree": 400, "addition": 3},
        **{"whatif-graph": 60, "whatif-epidemic": 7},
    },
    "datalog": {"datalog": 3000},
    "wide": {"cnf": 60, "threshold": 200, "grammar": 25},
    "beyond": {
        **{"smokers": 42, "grid": 18, "network": 200, "hmm": 100_000, "bayes": 5000, "pedigree": 2000, "addition": 5},
        **{"datalog": 8000, "whatif-graph": 300, "whatif-epidemic": 10},
    },
    "twin": {"whatif-graph": 100, "whatif-epidemic": 8},
    "sampled": {"grid": 100, "whatif-epidemic": 14, "smokers": 500},
    "foc": {"smokers": 28, "grid": 12, "whatif-epidemic": 7},
}
ASPMC = ["aspmc sharpsat-td", "aspmc d4"]
EVERY_PEER = [*ASPMC, "ProbLog sdd", "ProbLog ddnnf", "WhatIf pysdd", "WhatIf sharpsat-td", "WhatIf d4"]
BEST_PEERS = {
    **dict.fromkeys(["smokers", "grid", "network", "hmm", "pedigree"], ASPMC[:1]),
    **dict.fromkeys(["bayes", "addition"], ASPMC[1:]),
    **dict.fromkeys(COUNTERFACTUAL, ["WhatIf pysdd"]),
}


def _contenders(suite: str, peers: list[str], family: str, size: int, seed: int, folder: Path) -> list[Contender]:
    text, twin = generate(family, size, seed), generate(family, size, seed, twin=True)
    contenders = [systems.propter(text, folder)]
    if suite == "sampled":
        return [systems.sampled(systems.DIRECTIVE.sub("", text) if family == "smokers" else text, folder)]
    if suite == "foc":
        return [*contenders, theories.translated(family, text, folder)]
    if suite == "beyond":
        return [*contenders, systems.propter("".join(reversed(text.splitlines(True))), folder, "Propter reversed")]
    if family == "datalog":
        return [*contenders, others.tabled_prolog(text, folder)]
    if suite == "twin":
        return [*contenders, systems.propter(text, folder, "Propter twin", ("--method", "twin"))]
    for system, compiler in (peer.split() for peer in peers):
        if system != "WhatIf":
            contenders.append({"aspmc": systems.aspmc, "ProbLog": systems.problog}[system](twin, folder, compiler))
        elif family in COUNTERFACTUAL:
            contenders.append(systems.whatif(text, folder, compiler))
    return contenders


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("families", nargs="*", metavar="FAMILY[:SIZE]", help=", ".join(PLAIN | COUNTERFACTUAL))
    parser.add_argument("--suite", choices=list(SIZES), default="peers")
    parser.add_argument("--seed", type=int, action="append", help="may be repeated; 1, 2 and 3 by default")
    parser.add_argument("--every-peer", action="store_true")
    parser.add_argument("--networks", type=Path, metavar="FOLDER", help="with a NAME.pl for each NAME.bif")
    parser.add_argument("--print", action="store_true", help="print the first program and stop")
    options = parser.parse_args()

    if options.networks:
        files = sorted(options.networks.resolve().glob("*.bif"))
        networks = [Case(bif.stem, partial(others.network_contenders, bif), others.marginals_agree) for bif in files]
        return run_suite(networks, options)
    sizes = SIZES[options.suite]
    cases = []
    for asked in options.families or sizes:
        family, _, size = asked.partition(":")
        if family not in PLAIN | COUNTERFACTUAL or not (size.isdigit() if size else family in sizes):
            parser.error(f"{asked} is not a family with a size")
        peers = EVERY_PEER if options.every_peer else BEST_PEERS.get(family, [*ASPMC, "ProbLog sdd", "ProbLog ddnnf"])
        for seed in options.seed or [1, 2, 3]:
            key = (family, int(size or sizes[family]), seed)
            if options.print:
                sys.stdout.write(generate(*key))
                return 0
            prepare = partial(_contenders, options.suite, peers, *key)
            cases.append(Case("{} {}, seed {}".format(*key), prepare, systems.agree))
    return run_suite(cases, options)


if __name__ == "__main__":
    sys.exit(main())
