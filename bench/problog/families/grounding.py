"""Programs whose cost is in grounding."""

from __future__ import annotations

from bench.problog.text import UNIT, Dice, Lines, disjunction, query, shares


def addition(size: int, dice: Dice) -> Lines:
    """Two numbers of SIZE uncertain digits, encoded as is usual in DeepProbLog; the chance of their true sum."""
    total = 0
    numbers = [[f"{name}{place}" for place in range(size)] for name in "ab"]
    for images in numbers:
        digits = [dice.between(0, 9) for _ in images]
        total += int("".join(map(str, digits)))
        for image, digit in zip(images, digits, strict=True):
            weights = [0.05 + dice.uniform() + (12 if value == digit else 0) for value in range(10)]
            yield disjunction(shares(weights), (f"digit({image},{value})" for value in range(10)))
    yield "number([],Result,Result)."
    yield "number([H|T],Acc,Result) :- digit(H,D), Next is D+10*Acc, number(T,Next,Result)."
    yield "addition(X,Y,Z) :- number(X,0,A), number(Y,0,B), Z is A+B."
    yield query(f"addition([{','.join(numbers[0])}],[{','.join(numbers[1])}],{total})")


def datalog(size: int, dice: Dice) -> Lines:
    """A certain call graph of SIZE functions, closed transitively; what is left after grounding is five noisy-ors."""
    modules = 5
    yield "reaches(F,G) :- calls(F,G)."
    yield "reaches(F,H) :- reaches(F,G), calls(G,H)."
    yield "risky(L) :- holds(F,L), reaches(F,G), awaits(G,L)."
    yield f"{max(1, min(UNIT // 2, 10 * UNIT // size)) / UNIT}::contended(L) :- owns(M,L)."
    yield "hangs(M) :- owns(M,L), risky(L), contended(L)."
    for function in range(size):
        callees = dice.some(range(function + 1, min(size, function + 30)), 2)
        if function > 0 and dice.chance(0.05):
            callees.append(dice.between(max(0, function - 30), function - 1))
        yield from (f"calls(f{function},f{callee})." for callee in callees)
    yield from (f"holds(f{function},l{function})." for function in range(size))
    yield from (f"awaits(f{function},l{dice.between(0, size - 1)})." for function in range(size))
    yield from (f"owns(m{lock % modules},l{lock})." for lock in range(size))
    yield from (query(f"hangs(m{module})") for module in range(modules))
