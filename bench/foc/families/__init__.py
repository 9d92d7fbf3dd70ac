"""The synthetic families. Every instance is satisfiable by construction, except those of `colouring-hard`."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from bench.foc.families.configuration import config
from bench.foc.families.placement import colouring, colouring_hard, queens
from bench.foc.families.recursion import closure, game, hamilton
from bench.foc.families.time import mail, planning
from bench.foc.instance import Dice, Instance

FAMILIES: Mapping[str, Callable[[int, Dice], Instance]] = {
    "colouring": colouring,
    "colouring-hard": colouring_hard,
    "hamilton": hamilton,
    "closure": closure,
    "game": game,
    "queens": queens,
    "planning": planning,
    "mail": mail,
    "config": config,
}
SMALLEST_SIZE = 4


def instance(family: str, size: int, seed: int = 1) -> Instance:
    if family not in FAMILIES:
        raise ValueError(f"unknown family {family!r}; the families are {', '.join(FAMILIES)}")
    if size < SMALLEST_SIZE:
        raise ValueError(f"the size must be at least {SMALLEST_SIZE}")
    return FAMILIES[family](size, Dice(seed))
