"""Each row's evidence and forced values, as the indices that the engine takes."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from propter._calls import is_tensor
from propter._errors import InputError
from propter._question import value_text

# For each variable, one value for all rows or a value per row. None, NaN and "" stand for none.
RowValues: TypeAlias = Mapping[str, Any]


def row_count(values: Any) -> int | None:
    """None for a single value."""
    is_single = isinstance(values, str) or not hasattr(values, "__len__") or getattr(values, "ndim", 1) == 0
    return None if is_single else len(values)


def encode_settings(model: Any, rows: int, evidence: RowValues, intervene: RowValues) -> NDArray[np.int32] | None:
    if not evidence and not intervene:
        return None
    codes = np.full((rows, len(model.settings())), -1, np.int32)
    for observed, variables in ((True, evidence), (False, intervene)):
        for name, values in variables.items():
            setting = model.require_setting(name, observed)
            if row_count(values) not in (None, rows):
                raise InputError(f"{name} has {len(values)} values, but there are {rows} rows")
            distinct, positions = _factorize([values] if row_count(values) is None else values)
            indices = [
                -1 if is_missing(value) else model.require_value(setting, value_text(name, value)) for value in distinct
            ]
            codes[:, setting] = np.array([*indices, -1])[positions]
    return codes


def _factorize(values: Any) -> tuple[Any, Any]:
    """The distinct values, and each row's position among them; -1 is for a missing one."""
    if hasattr(values, "factorize"):
        positions, distinct = values.factorize()
        return distinct, positions
    if is_tensor(values):
        values = values.cpu().numpy()
    if isinstance(values, np.ndarray) and values.dtype != object:
        return np.unique(values, return_inverse=True)
    seen: dict[Any, int] = {}
    positions = np.array([seen.setdefault(value, len(seen)) for value in values], np.intp)
    return list(seen), positions


def is_missing(value: Any) -> bool:
    if value is None or ("pandas" in sys.modules and value is sys.modules["pandas"].NA):
        return True
    return bool(value != value or (isinstance(value, str) and not value.strip()))
