"""ProbLog's, KLay's and DeepProbLog's side of each case."""

from __future__ import annotations

import functools
import itertools
import operator
import re
import sys
from collections.abc import Sequence
from typing import Any

from bench.neural import problems


def _problog_text(world: str, weights: Sequence[Any], shape: str, query: str) -> str:
    """ProbLog has no interventions, so it gets the intervened program or, with evidence, the twin."""
    if world == "single":
        facts = problems.disjunctions(weights, ["size", "colour"])
        return f"{facts}{problems.RULES}shape(img,{shape}).\nquery({query}(img)).\n"
    # Both worlds share every choice, so that of a probabilistic rule becomes a fact.
    shared, rules = [], []
    for line in filter(None, problems.RULES.splitlines()):
        noisy = re.fullmatch(r"([\d.]+)::(\w+)\(X\) :- (.*)\.", line)
        if noisy and noisy[3] != "picture(X)":
            shared.append(f"{noisy[1]}::noise_{noisy[2]}(X) :- picture(X).")
            rules.append(f"{noisy[2]}(X) :- {noisy[3]}, noise_{noisy[2]}(X).")
        else:
            (shared if noisy or ":-" not in line else rules).append(line)
    copied = "|".join({"shape", *(rule.partition("(")[0] for rule in rules)})
    twins = [re.sub(rf"\b({copied})\(", r"\1_after(", rule) for rule in rules]
    question = [f"shape_after(img,{shape}).", "evidence(falls(img)).", f"query({query}_after(img))."]
    return problems.disjunctions(weights) + "\n".join([*shared, *rules, *twins, *question])


def text(seed: int, world: str) -> None:
    from problog import get_evaluatable
    from problog.program import PrologString

    weights = problems.scene_outputs(seed, 1)[0].tolist()
    programs = [_problog_text(world, weights, shape, query) for shape, query in problems.QUESTIONS]

    def ask_all() -> list[float]:
        return [
            p for text in programs for p in get_evaluatable("sdd").create_from(PrologString(text)).evaluate().values()
        ]

    problems.report(ask_all, len(programs), ask_all())


def compiled(seed: int, world: str) -> None:
    from problog import get_evaluatable
    from problog.evaluator import SemiringProbability
    from problog.program import PrologString

    class FromRow(SemiringProbability):  # type: ignore[misc]
        row: Sequence[float] = ()

        def value(self, weight: Any) -> float:
            return self.row[weight.args[0].functor] if weight.functor == "w" else float(weight)

    symbols = [f"w({index})" for index in range(len(problems.HEADS))]
    program = PrologString(_problog_text(world, symbols, *problems.COMPILED_QUESTION))
    formula, semiring = get_evaluatable("sdd").create_from(program), FromRow()
    rows = problems.scene_outputs(seed, problems.CHECKED_ROWS).tolist()

    def ask_all() -> list[float]:
        answers: list[float] = []
        for semiring.row in rows:
            answers += formula.evaluate(semiring=semiring).values()
        return answers

    problems.report(ask_all, len(rows), ask_all())


def _addition_circuit() -> Any:
    """An SDD per sum, over a variable per picture and digit. Negative literals weigh 1, and are left out."""
    import klay
    from pysdd.sdd import SddManager, Vtree

    manager = SddManager.from_vtree(Vtree(40, vtree_type="balanced"))

    def shows(picture: int, digit: int) -> Any:
        literals = (manager.literal((picture * 10 + d + 1) * (1 if d == digit else -1)) for d in range(10))
        return functools.reduce(operator.and_, literals)

    numbers = [[shows(first, n // 10) & shows(first + 1, n % 10) for n in range(100)] for first in (0, 2)]
    sums = [manager.false()] * problems.SUMS
    for a, b in itertools.product(range(100), repeat=2):
        sums[a + b] |= numbers[0][a] & numbers[1][b]
    circuit = klay.Circuit()
    for root in sums:
        circuit.add_sdd(root, true_lits=range(-40, 0))
    circuit.remove_unused_nodes()
    return circuit


def klay(seed: int, semiring: str, mode: str) -> None:
    import torch

    module = _addition_circuit().to_torch_module(semiring, compile=False)
    if mode == "compiled":
        module = torch.compile(module, fullgraph=True)
    logits, sums = problems.addition_batch(seed, problems.CIRCUIT_ROWS)
    table = torch.tensor(logits, dtype=torch.float32).softmax(2).flatten(1).requires_grad_()
    wanted = torch.tensor(sums)[:, None]

    def step() -> Any:
        answers = module(table.log()).gather(1, wanted).exp() if semiring == "log" else module(table).gather(1, wanted)
        return answers.detach(), torch.autograd.grad(answers.sum(), table)[0]

    answers, gradient = step()
    problems.report(step, len(table), [*answers[: problems.CHECKED_ROWS, 0], *(gradient[0, :10] - gradient[0, 0])])


def step(seed: int) -> None:
    import torch
    from deepproblog.engines import ExactEngine
    from deepproblog.model import Model
    from deepproblog.network import Network
    from deepproblog.query import Query
    from deepproblog.train import TrainObject
    from problog.logic import Constant, Term

    values, sums = problems.addition_batch(seed, problems.STEP_ROWS)
    logits = torch.tensor(values, dtype=torch.float32, requires_grad=True)

    class Pictures:
        def __getitem__(self, index: Any) -> Any:
            return logits[divmod(int(index[0]), len(problems.PICTURES))]

    model = Model(problems.ADDITION, [Network(torch.nn.Softmax(1), "digit_net", batching=True)], load=False)
    model.set_engine(ExactEngine(model), cache=True)
    model.add_tensor_source("pictures", Pictures())

    def query(row: int, total: int) -> Any:
        items = (
            Term("tensor", Term("pictures", Constant(row * len(problems.PICTURES) + i))) for i in itertools.count()
        )
        return Query(
            Term.from_string(problems.addition_query(total)),
            dict(zip(map(Term, problems.PICTURES), items, strict=False)),
        )

    queries, trainer = [query(row, total) for row, total in enumerate(sums)], TrainObject(model)

    def train() -> Any:
        logits.grad = None
        return trainer.get_loss(queries, model.solver.semiring.cross_entropy), logits.grad

    loss, gradient = train()
    problems.report(train, len(sums), [loss, *gradient[0, 0]])


if __name__ == "__main__":
    jobs: dict[str, Any] = {job.__name__: job for job in (text, compiled, klay, step)}
    jobs[sys.argv[2]](int(sys.argv[1]), *sys.argv[3:])
