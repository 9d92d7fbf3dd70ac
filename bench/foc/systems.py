"""How each system is asked for models, and how they are read back."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from bench.foc.instance import Element, Instance
from bench.foc.render import render
from bench.foc.verify import verify
from bench.harness import PROPTER, Contender, Peer, WrongAnswer

CLINGO, IDP = Peer("clingo"), Peer("idp")
Model = dict[str, Any]
# Of a long enumeration, all the models are counted and compared, and this many, evenly spread, are verified.
MOST_VERIFIED = 200


def _row(text: str) -> list[Element]:
    return [int(word) if word.isdigit() else word for word in re.findall(r"\w+", text)]


def _propter_models(output: str, _problem: Instance) -> list[Model]:
    answer = json.loads(output)
    if answer["result"] == "unknown":
        raise WrongAnswer("no verdict")
    return list(answer["models"])


def _clingo_models(output: str, problem: Instance) -> Iterator[Model]:
    for line in output.splitlines()[:-1]:
        model: Model = {name: [] for name in problem.sought}
        for atom in line.split():
            name, _, arguments = atom.partition("(")
            model[name].append(_row(arguments))
        yield model


def idp_models(output: str) -> Iterator[Model]:
    """Reads the tuples of each symbol, with a function's value last."""
    for text in re.split(r"^Model \d+$", output, flags=re.MULTILINE)[1:]:
        tables = re.findall(r"^(\w+) := \{(.*)\}", text, flags=re.MULTILINE)
        entry = r"(?:\([^)]*\)|\w+)(?: -> \w+)?"
        yield {name: [_row(row) for row in re.findall(entry, rows)] for name, rows in tables}


def _counter(problem: Instance, models_in: Callable[[str, Instance], Any]) -> Callable[[str], int]:
    def count(output: str) -> int:
        models = list(models_in(output, problem))
        if not all(verify(problem, model) for model in models[:: len(models) // MOST_VERIFIED + 1]):
            raise WrongAnswer("what it gives is not a model")
        if len(models) > 1 and len({str([sorted(m[name]) for name in problem.sought]) for m in models}) < len(models):
            raise WrongAnswer("it gives a model twice")
        return len(models)

    return count


def propter(problem: Instance, folder: Path, models: int) -> Contender:
    (folder / "problem.foc").write_text(render(problem, "foc"))
    options = ["-n", str(models), "--json", "--show", ",".join(problem.sought)]
    return Contender("Propter", [PROPTER, "expand", "problem.foc", *options], _counter(problem, _propter_models))


def clingo(problem: Instance, folder: Path, models: int) -> list[Contender]:
    text = render(problem, "asp")
    (folder / "problem.lp").write_text(text)
    variants = {"clingo": [], "clingo, frumpy": ["--configuration=frumpy"]}
    if "#const pin" in text:
        variants["clingo, pinned"] = ["-c", "pin=1"]
    command: list[str | Path] = [CLINGO.program(), "-m", "clingo", "-V0", "problem.lp", str(models)]
    read = _counter(problem, _clingo_models)
    return [
        Contender(name, [*command, *options], read, CLINGO, (0, 10, 20, 30), rival="pin=1" not in options)
        for name, options in variants.items()
    ]


def idp(problem: Instance, folder: Path) -> Contender:
    (folder / "problem.idp").write_text(render(problem, "idp"))
    read = _counter(problem, lambda output, _: idp_models(output))
    return Contender("IDP-Z3", [IDP.program("idp-engine"), "problem.idp"], read, IDP)
