"""Questions as Python writes them, and their answers."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

import propter._native as native
from propter._errors import UsageError

PathLike: TypeAlias = str | os.PathLike[str]
Atoms: TypeAlias = str | Iterable[str]
Conditions: TypeAlias = Mapping[str, Any] | Atoms | None


class Limits(TypedDict, total=False):
    """The keyword arguments that every question takes."""

    timeout: float | None  # seconds
    max_memory: int | None  # bytes, of the whole process
    threads: int | None
    stats: dict[str, float] | None  # receives sizes and times


class Options(Limits, total=False):
    """The keyword arguments of a probabilistic question. Conditions add to the program's own."""

    evidence: Conditions  # observed in the actual world
    intervene: Conditions
    after: Conditions  # observed in the world after the interventions
    method: Literal["auto", "twin"]


class Answer(dict[str, float]):
    """The probability of each query. It is empty if the conditions are impossible with these forced values."""

    evidence_probability: float
    log_evidence_probability: float
    exact: bool = True
    intervals: dict[str, tuple[float, float]] | None = None  # 95%, for an estimate


_BLANK = re.compile(r"(?<!\w)_(?!\w)")


def as_list(atoms: Atoms) -> list[str]:
    return [atoms] if isinstance(atoms, str) else [str(atom) for atom in atoms]


def value_text(variable: str, value: Any) -> str:
    """A value as the command line spells it. An atom's may be 1 or 0."""
    if hasattr(value, "item"):
        value = value.item()
    if isinstance(value, bool) or (value in (0, 1) and not _BLANK.search(variable)):
        return "true" if value else "false"
    return str(value)


def condition_texts(conditions: Conditions) -> list[str]:
    if conditions is None:
        return []
    if isinstance(conditions, Mapping):
        return [f"{name}={value_text(name, value)}" for name, value in conditions.items() if value is not None]
    return as_list(conditions)


def make_question(
    queries: Atoms | None, options: Mapping[str, Any], networks: Any = None
) -> tuple[Any, dict[str, Any]]:
    """The engine's question, and the options that are left over: the limits."""
    limits = dict(options)
    conditions = [condition_texts(limits.pop(name, None)) for name in ("evidence", "intervene", "after")]
    method = one_of("method", limits.pop("method", "auto"), ("auto", "twin"))
    asked = None if queries is None else as_list(queries)
    return native.Question(asked, conditions[0], conditions[1], conditions[2], method == "twin", networks), limits


def optional_path(path: PathLike | None) -> str | None:
    return None if path is None else os.fspath(path)


def one_of(name: str, value: str, allowed: Sequence[str]) -> str:
    if value not in allowed:
        raise UsageError(f"{name} must be one of {', '.join(allowed)}, not {value!r}", "UsageError")
    return value


def collect_answers(found: Iterable[Any], exact: bool = True) -> Any:
    """One `Answer` or, with interventions to "*", one for each value or tuple of values."""
    answers = {}
    for forced, probabilities, evidence, log_evidence, intervals in found:
        answer = Answer(probabilities)
        answer.evidence_probability, answer.log_evidence_probability = evidence, log_evidence
        if not exact:
            answer.exact, answer.intervals = False, dict(zip(answer, intervals, strict=True))
        values = tuple({"true": True, "false": False}.get(value, value) for _, value in forced)
        answers[values[0] if len(values) == 1 else values] = answer
    return answers.get((), answers)
