"""Programs that are unkind to tables."""

from __future__ import annotations

from bench.problog.text import Dice, Lines, disjunction, evidence, query


def cnf(size: int, dice: Dice) -> Lines:
    """SIZE facts under three random three-literal constraints each; a planted world satisfies them all."""
    planted = [dice.chance(0.5) for _ in range(size)]
    yield from (f"{dice.between(20, 80) / 100}::x{fact}." for fact in range(size))
    written = 0
    while written < 3 * size:
        banned = {fact: dice.chance(0.5) for fact in dice.some(range(size), 3)}
        if any(planted[fact] != value for fact, value in banned.items()):
            written += 1
            yield (
                "broken :- " + ", ".join(("" if value else "\\+") + f"x{fact}" for fact, value in banned.items()) + "."
            )
    yield evidence("broken", False)
    yield from (query(f"x{fact}") for fact in range(min(size, 5)))


def threshold(size: int, dice: Dice) -> Lines:
    """SIZE uncertain votes, counted one by one; are at least half in favour?"""
    yield from (f"{dice.between(20, 80) / 100}::votes({voter})." for voter in range(1, size + 1))
    yield from (f"next({voter - 1},{voter})." for voter in range(1, size + 1))
    yield from (f"at_least({voter},0)." for voter in range(size + 1))
    yield "at_least(J,L) :- next(I,J), at_least(I,L)."
    yield "at_least(J,L) :- next(I,J), next(K,L), votes(J), at_least(I,K)."
    yield query(f"at_least({size},{size // 2})")


def grammar(size: int, dice: Dice) -> Lines:
    """The chance of a sentence of SIZE words under an ambiguous grammar: a symbol yields a word and 0 to 2 symbols."""
    symbols, words = range(4), range(3)
    for symbol in symbols:
        rules = [(word, [dice.pick(symbols) for _ in range(length)]) for word in words for length in range(3)]
        heads = [f"expands(s{symbol},I,r{index})" for index in range(len(rules))]
        yield disjunction(dice.distribution(len(rules)), heads, ["word(I,J,W)"])
        for head, (word, parts) in zip(heads, rules, strict=True):
            spans = "".join(f", spans(s{part},P{at},P{at + 1})" for at, part in enumerate(parts))
            yield f"spans(s{symbol},I,P{len(parts)}) :- word(I,P0,w{word}), {head}{spans}."
    yield from (f"word({at},{at + 1},w{dice.pick(words)})." for at in range(size))
    yield query(f"spans(s0,0,{size})")
