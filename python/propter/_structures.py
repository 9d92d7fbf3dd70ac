"""The answers of FO(C)'s inferences."""

from __future__ import annotations

import json
from fractions import Fraction
from typing import Any

from propter._errors import LimitError


class Structure(dict[str, Any]):
    """Each type and symbol with its value, as in `--json`. `str()` gives the structure block that `check` reads."""

    def __init__(self, found: Any) -> None:
        super().__init__(json.loads(found.json()))
        self._native = found

    @property
    def trace(self) -> list[dict[str, Any]]:
        """With `trace=True`: each atom after its causes."""
        return self._native.trace()

    def __str__(self) -> str:
        return self._native.text()

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class Verdict(dict[str, Any]):
    """It is true if its `result` is "true" or "sat". "unknown" is neither true nor false."""

    def __bool__(self) -> bool:
        if self["result"] == "unknown":
            raise LimitError(
                "the answer is unknown within the limit on created elements", "Unknown", help="raise `new`"
            )
        return self["result"] in ("true", "sat")


def expansion_verdict(found: dict[str, Any]) -> Verdict:
    verdict = Verdict(
        result=found["result"], models=[Structure(m) for m in found["models"]], exhausted=found["exhausted"]
    )
    if found["optimum"] is not None:
        optimum = Fraction(found["optimum"])
        verdict["optimum"] = int(optimum) if optimum.denominator == 1 else optimum
    if found["conflict"]:
        verdict["conflict"] = found["conflict"]
    return verdict


def query_verdict(found: dict[str, Any]) -> Verdict:
    if found["result"] == "sat":
        return Verdict(result="true", models=[Structure(model) for model in found["models"]])
    return Verdict(result="false" if found["result"] == "unsat" else "unknown")
