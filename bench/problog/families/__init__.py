"""Synthetic ProbLog programs. The same family, size and seed always give the same text."""

from __future__ import annotations

from collections.abc import Callable

from bench.problog.families import graphs, grounding, networks, whatif, wide
from bench.problog.text import Dice, Lines

PLAIN: dict[str, Callable[[int, Dice], Lines]] = {
    family.__name__: family
    for family in (
        *(graphs.smokers, graphs.grid, graphs.network, networks.hmm, networks.bayes, networks.pedigree),
        *(grounding.addition, grounding.datalog, wide.cnf, wide.threshold, wide.grammar),
    )
}
COUNTERFACTUAL: dict[str, Callable[[int, Dice, bool], Lines]] = {
    "whatif-graph": whatif.whatif_graph,
    "whatif-epidemic": whatif.whatif_epidemic,
}


def generate(family: str, size: int, seed: int, twin: bool = False) -> str:
    dice = Dice(seed)
    lines = PLAIN[family](size, dice) if family in PLAIN else COUNTERFACTUAL[family](size, dice, twin)
    return "".join(f"{line}\n" for line in lines)
