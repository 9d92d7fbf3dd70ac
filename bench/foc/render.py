"""Writes an instance for Propter, clingo or IDP-Z3. The three texts have the same models."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence

from bench.foc.instance import Element, Instance, Relation, Signature


def _block(header: str, lines: Iterable[str]) -> str:
    return header + " {\n" + "".join(f"    {line}\n" for line in lines) + "}\n"


def _lines(text: str) -> list[str]:
    return textwrap.dedent(text).strip().splitlines()


def _elements(elements: Sequence[Element], separator: str) -> str:
    if isinstance(elements, range):
        return f"{elements[0]}..{elements[-1]}"
    return separator.join(map(str, elements))


def _fodot(problem: Instance, theory: str, functions: tuple[str, ...]) -> str:
    def declaration(name: str, signature: Signature) -> str:
        *arguments, value = signature if name in functions else (*signature, "Bool")
        return f"{name}: {' * '.join(arguments)} -> {value}"

    def enumeration(rows: Relation) -> str:
        return ", ".join(str(row[0]) if len(row) == 1 else f"({','.join(map(str, row))})" for row in sorted(rows))

    vocabulary = [f"type {name} := {{{_elements(e, ', ')}}}" for name, e in problem.types.items()]
    vocabulary += [declaration(name, signature) for name, (signature, _) in problem.given.items()]
    vocabulary += [declaration(name, signature) for name, signature in problem.sought.items()]
    structure = [f"{name} := {{{enumeration(rows)}}}." for name, (_, rows) in problem.given.items()]
    return (
        _block("vocabulary V", vocabulary) + _block("theory T:V", _lines(theory)) + _block("structure S:V", structure)
    )


def _asp(problem: Instance) -> str:
    lines = _lines(problem.asp)
    lines += [f"#show {name}/{len(signature)}." for name, signature in problem.sought.items()]
    lines += [f"{name.lower()}({_elements(e, ';')})." for name, e in problem.types.items()]
    for name, (_, rows) in problem.given.items():
        lines += [f"{name}({','.join(map(str, row))})." for row in sorted(rows)]
    return "\n".join(lines) + "\n"


def render(problem: Instance, language: str) -> str:
    """The text of one instance in `foc`, `asp` or `idp`."""
    if language == "foc":
        return _fodot(problem, problem.foc, ())
    if language == "asp":
        return _asp(problem)
    if language == "idp":
        main = _block("procedure main()", ["pretty_print(model_expand(T, S, max=1, timeout_seconds=0))"])
        return _fodot(problem, problem.idp, problem.idp_functions) + main
    raise ValueError(f"unknown language {language!r}")
