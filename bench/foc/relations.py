"""What the families need to test an answer without a solver."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from bench.foc.instance import Element, Relation, Row


def upto(n: int) -> range:
    return range(1, n + 1)


def as_function(rows: Relation, domain: Iterable[Element]) -> dict[Any, Any] | None:
    """The pairs as a dictionary, or None unless they are a function on exactly this domain."""
    table = {argument: value for argument, value in rows}
    return table if len(table) == len(rows) and table.keys() == set(domain) else None


def successor_lists(pairs: Iterable[Row]) -> defaultdict[Any, list[Any]]:
    table: defaultdict[Any, list[Any]] = defaultdict(list)
    for source, target in pairs:
        table[source].append(target)
    return table


def reachable(successors: defaultdict[Any, list[Any]], sources: Iterable[Any]) -> set[Any]:
    seen = set(sources)
    stack = list(seen)
    while stack:
        for target in successors[stack.pop()]:
            if target not in seen:
                seen.add(target)
                stack.append(target)
    return seen


def at_most(limit: int, keys: Iterable[Any]) -> bool:
    return all(count <= limit for count in Counter(keys).values())


def unary(elements: Iterable[Element]) -> Relation:
    return {(element,) for element in elements}
