"""Tests a model directly, in time linear in the instance and the model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from bench.foc.instance import Element, Instance, Relation, Signature
from bench.foc.relations import unary


def _relation(value: Any, domains: Sequence[set[Element]]) -> Relation | None:
    """A JSON list of tuples as a set, or None if it is malformed, ill-typed or repeats a tuple."""
    if not isinstance(value, list):
        return None
    for row in value:
        if not isinstance(row, list) or len(row) != len(domains):
            return None
        if not all(type(x) in (int, str) and x in domain for x, domain in zip(row, domains, strict=False)):
            return None
    rows = {tuple(row) for row in value}
    return rows if len(rows) == len(value) else None


def verify(problem: Instance, model: Any) -> bool:
    """Is this, in the form of `expand --json`, a model of the instance?

    Every sought symbol must be there. Types and given symbols may be left out, as by `--show`, but
    must be right if they are there. Any other key is an error.
    """
    domains = {name: set(elements) for name, elements in problem.types.items()}
    if not isinstance(model, Mapping) or not model.keys() <= {*domains, *problem.given, *problem.sought}:
        return False

    def read(name: str, signature: Signature) -> Relation | None:
        return _relation(model.get(name), [domains[type_name] for type_name in signature])

    for name in domains.keys() & model.keys():
        listed = [[x] for x in model[name]] if isinstance(model[name], list) else None
        if _relation(listed, [domains[name]]) != unary(domains[name]):
            return False
    if any(name in model and read(name, sig) != rows for name, (sig, rows) in problem.given.items()):
        return False
    sought: dict[str, Relation] = {}
    for name, signature in problem.sought.items():
        relation = read(name, signature)
        if relation is None:
            return False
        sought[name] = relation
    return problem.accepts(sought)
