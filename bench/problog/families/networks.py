"""Bayesian networks, with a conditional table per variable."""

from __future__ import annotations

import itertools

from bench.problog.text import Dice, Lines, disjunction, evidence, query, shares


def hmm(size: int, dice: Dice) -> Lines:
    """SIZE steps, 3 hidden states, 4 symbols, a symbol seen at every step; all smoothed marginals."""
    states, symbols = range(3), range(4)
    start = dice.distribution(len(states))
    moves = [dice.distribution(len(states)) for _ in states]
    emissions = [dice.distribution(len(symbols)) for _ in states]
    yield disjunction(start, (f"state(0,s{state})" for state in states))
    for state in states:
        yield disjunction(moves[state], (f"state(U,s{to})" for to in states), ["step(T,U)", f"state(T,s{state})"])
        yield disjunction(emissions[state], (f"emits(T,o{symbol})" for symbol in symbols), [f"state(T,s{state})"])
    yield from (f"step({time - 1},{time})." for time in range(1, size))
    state = dice.outcome(start)
    for time in range(size):
        yield evidence(f"emits({time},o{dice.outcome(emissions[state])})")
        state = dice.outcome(moves[state])
    yield from (query(f"state({time},s{state})") for time in range(size) for state in states)


def bayes(size: int, dice: Dice) -> Lines:
    """SIZE variables of 2 to 4 values, each with 1 to 3 parents among the 8 before it; leaves are observed."""
    arities: list[int] = []
    world: list[int] = []
    inner: set[int] = set()
    for variable in range(size):
        arity = dice.between(2, 4)
        parents = dice.some(range(max(0, variable - 8), variable), dice.between(1, 3))
        rows = itertools.product(*(range(arities[parent]) for parent in parents))
        table = {row: dice.distribution(arity) for row in rows}
        for row, distribution in table.items():
            heads = (f"x{variable}(v{value})" for value in range(arity))
            yield disjunction(
                distribution, heads, (f"x{parent}(v{value})" for parent, value in zip(parents, row, strict=True))
            )
        arities.append(arity)
        world.append(dice.outcome(table[tuple(world[parent] for parent in parents)]))
        inner.update(parents)
    yield from (evidence(f"x{leaf}(v{world[leaf]})") for leaf in range(size) if leaf not in inner)
    yield from (query(f"x{variable}(v{value})") for variable in sorted(inner) for value in range(arities[variable]))


def pedigree(size: int, dice: Dice) -> Lines:
    """SIZE people with parents among the 16 before them, so the family has loops; the youngest's blood type."""
    alleles, frequencies = "abo", shares([3, 1, 6])
    blood_types = {"aa": "a", "ao": "a", "bb": "b", "bo": "b", "ab": "ab", "oo": "o"}
    yield disjunction(frequencies, (f"gene(P,C,{allele})" for allele in alleles), ["founder(P)", "copy(C)"])
    yield "0.5::inherits(P,C,maternal); 0.5::inherits(P,C,paternal) :- parent(P,C,Q)."
    yield "gene(P,C,A) :- parent(P,C,Q), inherits(P,C,D), gene(Q,D,A)."
    yield "bloodtype(P,B) :- shows(M,F,B), gene(P,maternal,M), gene(P,paternal,F)."
    yield "copy(maternal)."
    yield "copy(paternal)."
    for one, other in itertools.product(alleles, repeat=2):
        yield f"shows({one},{other},{blood_types[min(one, other) + max(one, other)]})."
    genes: list[list[str]] = []
    for person in range(size):
        if person < 2 or (person < size - 1 and dice.chance(0.3)):
            yield f"founder(p{person})."
            genes.append([alleles[dice.outcome(frequencies)] for _ in range(2)])
            continue
        recent = range(max(0, person - 16), person)
        mother, father = (dice.pick([other for other in recent if other % 2 == sex]) for sex in range(2))
        yield f"parent(p{person},maternal,p{mother})."
        yield f"parent(p{person},paternal,p{father})."
        genes.append([dice.pick(genes[mother]), dice.pick(genes[father])])
    # The youngest's own parents go untested, so that the answer rests on the wider family.
    for person in dice.some((other for other in range(size - 1) if other not in (mother, father)), size // 2):
        yield evidence(f"bloodtype(p{person},{blood_types[''.join(sorted(genes[person]))]})")
    yield from (query(f"bloodtype(p{size - 1},{kind})") for kind in ("a", "b", "ab", "o"))
