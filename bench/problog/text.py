"""Seeded draws, and the clauses that the families are written with."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
Lines = Iterator[str]

# Probabilities are whole multiples of 1/UNIT, so that a distribution sums to exactly 1 as written.
UNIT = 10_000


class Dice:
    """Random draws built on `random()` alone, the one method whose sequence Python keeps stable."""

    def __init__(self, seed: int) -> None:
        self.uniform = random.Random(seed).random

    def chance(self, probability: float) -> bool:
        return self.uniform() < probability

    def between(self, low: int, high: int) -> int:
        """An integer from `low` to `high`, both included."""
        return low + int(self.uniform() * (high - low + 1))

    def pick(self, items: Sequence[T]) -> T:
        return items[self.between(0, len(items) - 1)]

    def some(self, items: Iterable[T], count: int) -> list[T]:
        """`count` of the items, or all if there are fewer, in their original order."""
        pool = list(items)
        order = sorted(range(len(pool)), key=lambda _: self.uniform())
        return [pool[index] for index in sorted(order[:count])]

    def distribution(self, outcomes: int) -> list[int]:
        """Shares of UNIT, all positive and usually uneven."""
        return shares([0.05 + self.uniform() * self.uniform() for _ in range(outcomes)])

    def outcome(self, distribution: Sequence[int]) -> int:
        ticket = self.between(1, UNIT)
        return next(index for index, total in enumerate(itertools.accumulate(distribution)) if ticket <= total)


def shares(weights: Sequence[float]) -> list[int]:
    """Whole numbers in proportion to the weights that sum to UNIT."""
    total = math.fsum(weights)
    result = [int(weight * UNIT / total) for weight in weights]
    for index in range(UNIT - sum(result)):
        result[index] += 1
    return result


def disjunction(distribution: Sequence[int], heads: Iterable[str], body: Iterable[str] = ()) -> str:
    head = "; ".join(f"{share / UNIT}::{atom}" for share, atom in zip(distribution, heads, strict=True))
    condition = ", ".join(body)
    return f"{head} :- {condition}." if condition else f"{head}."


def evidence(atom: str, value: bool = True) -> str:
    return f"evidence({atom}, {str(value).lower()})."


def intervene(atom: str, value: bool) -> str:
    return f"intervene({atom}, {str(value).lower()})."


def query(atom: str) -> str:
    return f"query({atom})."
