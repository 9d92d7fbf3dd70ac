"""Propter's side of each case, through its Python package, on one thread."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

import propter
from bench.neural import problems


def _conditions(world: str, shape: str) -> Any:
    return {"intervene": {"shape(img,_)": shape}, "evidence": {"falls(img)": True} if world == "twin" else {}}


def text(seed: int, world: str) -> None:
    weights = problems.scene_outputs(seed, 1)[0].tolist()
    program = problems.disjunctions(weights) + problems.RULES

    def ask_all() -> list[float]:
        return [
            propter.parse(program).prob(f"{query}(img)", threads=1, **_conditions(world, shape))[f"{query}(img)"]
            for shape, query in problems.QUESTIONS
        ]

    problems.report(ask_all, len(problems.QUESTIONS), ask_all())


def _scene_table(seed: int, world: str, rows: int) -> tuple[propter.Model, Any]:
    shape, query = problems.COMPILED_QUESTION
    model = propter.parse(problems.SCENE).compile(f"{query}(img)", **_conditions(world, shape))
    table = np.tile(model.probabilities, (rows, 1))
    for head, column in zip(problems.HEADS, problems.scene_outputs(seed, rows).T, strict=True):
        if head in model.choices:
            table[:, model.choices.index(head)] = column
    return model, table


def row(seed: int, world: str) -> None:
    model, table = _scene_table(seed, world, problems.CHECKED_ROWS)
    rows = [table[index : index + 1] for index in range(len(table))]
    problems.report(lambda: [model.evaluate(r) for r in rows], len(rows), [model.evaluate(r)[0, 0] for r in rows])


def batch(seed: int, world: str) -> None:
    model, table = _scene_table(seed, world, 100_000)
    problems.report(
        lambda: model.evaluate(table, threads=1), len(table), model.evaluate(table)[: problems.CHECKED_ROWS, 0]
    )


def circuit(seed: int) -> None:
    import torch

    model = propter.parse(problems.ADDITION).compile(problems.addition_query("_"))
    logits, sums = problems.addition_batch(seed, problems.CIRCUIT_ROWS)
    heads = [f"digit({picture},{digit})" for picture in problems.PICTURES for digit in range(10)]
    order = [heads.index(choice) for choice in model.choices]
    table = torch.tensor(logits).softmax(2).flatten(1)[:, order].requires_grad_()
    queries = [query.replace(" ", "") for query in model.queries]
    wanted = torch.tensor([[queries.index(problems.addition_query(total))] for total in sums])

    def step() -> Any:
        answers = propter.torch.evaluate(model, table).gather(1, wanted)
        return answers.detach(), torch.autograd.grad(answers.sum(), table)[0]

    answers, gradient = step()
    first_digit = gradient[0, [order.index(digit) for digit in range(10)]]
    problems.report(step, len(table), [*answers[: problems.CHECKED_ROWS, 0], *(first_digit - first_digit[0])])


def step(seed: int) -> None:
    import torch

    layer = propter.torch.Layer(propter.parse(problems.ADDITION), networks={"digit_net": torch.nn.Softmax(1)}, log=True)
    values, sums = problems.addition_batch(seed, problems.STEP_ROWS)
    logits = torch.tensor(values, dtype=torch.float32, requires_grad=True)

    def train() -> Any:
        inputs = dict(zip(problems.PICTURES, logits.unbind(1), strict=True))
        loss = -layer(inputs, [problems.addition_query(total) for total in sums]).mean()
        return loss.detach(), torch.autograd.grad(loss, logits)[0]

    loss, gradient = train()
    problems.report(train, len(sums), [loss, *gradient[0, 0]])


if __name__ == "__main__":
    jobs: dict[str, Any] = {job.__name__: job for job in (text, row, batch, circuit, step)}
    jobs[sys.argv[2]](int(sys.argv[1]), *sys.argv[3:])
