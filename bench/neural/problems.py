"""The synthetic problems that Propter and its peers are both given, and the clock that times them."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

SCENE = (Path(__file__).resolve().parents[2] / "examples" / "scene.pl").read_text()
_NEURAL = re.compile(r"^nn\(\w+, \[X\], \w+, \[(.*)\]\) :: (\w+)\(X, \w+\)\.$", re.MULTILINE)
OUTCOMES = {predicate: outcomes.split(", ") for outcomes, predicate in _NEURAL.findall(SCENE)}
HEADS = [f"{predicate}(img,{outcome})" for predicate, outcomes in OUTCOMES.items() for outcome in outcomes]
RULES = re.sub(r"%.*\n", "", _NEURAL.sub("", SCENE))
QUESTIONS = [
    (shape, query) for shape in OUTCOMES["shape"] for query in ("rolls", "stable", "can_stack", "risky_on_shelf")
]
COMPILED_QUESTION = ("cylinder", "can_stack")
CHECKED_ROWS = 8

ADDITION = """
nn(digit_net, [X], Y, [0,1,2,3,4,5,6,7,8,9]) :: digit(X, Y).
number([], Result, Result).
number([H|T], Acc, Result) :- digit(H, D), Next is D + 10 * Acc, number(T, Next, Result).
addition(X, Y, Z) :- number(X, 0, A), number(Y, 0, B), Z is A + B.
"""
PICTURES = ("a1", "a0", "b1", "b0")
SUMS = 199
CIRCUIT_ROWS = 128
STEP_ROWS = 16


def scene_outputs(seed: int, rows: int) -> Any:
    """[rows, HEADS]. The first rows are the same for any number of rows."""
    randoms = [np.random.default_rng([seed, network]) for network in range(len(OUTCOMES))]
    return np.hstack([r.dirichlet(np.ones(len(o)), rows) for r, o in zip(randoms, OUTCOMES.values(), strict=True)])


def disjunctions(weights: Sequence[Any], predicates: Iterable[str] = OUTCOMES) -> str:
    """The networks' outputs as annotated disjunctions."""
    weighted = [(head.partition("(")[0], f"{weight}::{head}") for head, weight in zip(HEADS, weights, strict=True)]
    return "".join("; ".join(text for of, text in weighted if of == predicate) + ".\n" for predicate in predicates)


def addition_batch(seed: int, rows: int) -> tuple[Any, list[int]]:
    """Logits [rows, PICTURES, 10], and a sum for each row."""
    random = np.random.default_rng(seed)
    return random.normal(size=(rows, len(PICTURES), 10)), random.integers(100, size=(rows, 2)).sum(1).tolist()


def addition_query(total: int | str) -> str:
    return "addition([{},{}],[{},{}],{})".format(*PICTURES, total)


def report(step: Callable[[], Any], items: int, answer: Iterable[Any]) -> None:
    """Prints the answer, and the least CPU time per item over five rounds of at least 0.2 s each."""
    step()
    repeats = 1
    rounds: list[float] = []
    while len(rounds) < 5:
        start = time.process_time()
        for _ in range(repeats):
            step()
        seconds = time.process_time() - start
        if seconds < 0.2:
            repeats *= 2
        else:
            rounds.append(seconds / repeats / items)
    print(json.dumps({"seconds": min(rounds), "answer": [float(value) for value in answer]}))
