"""A model-expansion problem in three languages, and the dice that make it."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

Element = int | str
Row = tuple[Any, ...]
Relation = set[Row]
Signature = tuple[str, ...]
Relations = Mapping[str, Relation]
T = TypeVar("T")


@dataclass(frozen=True)
class Instance:
    """One problem: its data, its three theories and the direct test of an answer."""

    types: Mapping[str, Sequence[Element]]
    given: Mapping[str, tuple[Signature, Relation]]
    sought: Mapping[str, Signature]
    foc: str
    asp: str
    idp: str
    idp_functions: tuple[str, ...]  # the sought symbols that `idp` declares as functions
    accepts: Callable[[Relations], bool]  # gets the sought relations, already type-checked


class Dice:
    """Uses only `random.random`, whose sequence Python keeps the same in every version."""

    def __init__(self, seed: int) -> None:
        self._next = random.Random(seed).random

    def chance(self, probability: float) -> bool:
        return self._next() < probability

    def pick(self, items: Sequence[T]) -> T:
        return items[int(self._next() * len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        result = list(items)
        for i in range(len(result) - 1, 0, -1):
            j = self.pick(range(i + 1))
            result[i], result[j] = result[j], result[i]
        return result
