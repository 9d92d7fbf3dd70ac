"""Things that spread along uncertain edges."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from bench.problog.text import Dice, Lines, evidence, query


def smokers(size: int, dice: Dice) -> Lines:
    """SIZE people who befriend two others each, by preferential attachment; a third have a known diagnosis."""
    friendships = [(0, 1)]
    for person in range(2, size):
        ends = [end for friendship in friendships for end in friendship]
        first = dice.pick(ends)
        second = dice.pick([end for end in ends if end != first])
        friendships += [(first, person), (second, person)]
    yield "0.2::stress(X) :- person(X)."
    yield "0.3::influences(X,Y) :- friend(X,Y)."
    yield "smokes(X) :- stress(X)."
    yield "smokes(X) :- influences(Y,X), smokes(Y)."
    yield "0.4::asthma(X) :- smokes(X)."
    yield from (f"person(p{person})." for person in range(size))
    for one, other in friendships:
        yield f"friend(p{one},p{other})."
        yield f"friend(p{other},p{one})."
    # Every set of diagnoses is possible, so these need no simulation.
    diagnoses = {person: dice.chance(0.4) for person in dice.some(range(size), max(1, size // 3))}
    yield from (evidence(f"asthma(p{person})", ill) for person, ill in diagnoses.items())
    yield from (query(f"smokes(p{person})") for person in range(size) if not diagnoses.get(person))


def grid(size: int, dice: Dice) -> Lines:
    """SIZE by SIZE nodes with uncertain edges to the right and down; is the far corner reached?"""
    for row, column in itertools.product(range(size), repeat=2):
        for to_row, to_column in ((row, column + 1), (row + 1, column)):
            if to_row < size and to_column < size:
                yield f"{dice.between(50, 90) / 100}::edge(n{row}_{column},n{to_row}_{to_column})."
    yield "reach(n0_0)."
    yield "reach(Y) :- edge(X,Y), reach(X)."
    yield query(f"reach(n{size - 1}_{size - 1})")


def gabriel_graph(points: Sequence[tuple[float, float]]) -> Iterator[tuple[int, int]]:
    """The pairs with no third point in the circle that they span: planar, connected, mean degree below 4."""

    def gap(one: int, other: int) -> float:
        across, up = points[one][0] - points[other][0], points[one][1] - points[other][1]
        return across * across + up * up

    for one in range(len(points)):
        nearest = [other for _, other in sorted((gap(one, other), other) for other in range(len(points)))][1:]
        for rank, other in enumerate(nearest):
            closer = itertools.islice(nearest, rank)
            if one < other and all(gap(one, third) + gap(third, other) > gap(one, other) for third in closer):
                yield one, other


def network(size: int, dice: Dice) -> Lines:
    """SIZE random sites in a square with two-way links that may fail; are opposite corners connected?"""
    sites = sorted(((dice.uniform(), dice.uniform()) for _ in range(size)), key=lambda site: site[0] + site[1])
    for one, other in gabriel_graph(sites):
        yield f"{dice.between(60, 95) / 100}::link(n{one},n{other})."
    yield "connected(n0)."
    yield "connected(Y) :- link(X,Y), connected(X)."
    yield "connected(Y) :- link(Y,X), connected(X)."
    yield query(f"connected(n{size - 1})")
