"""A question compiled once, and then answered for any probabilities, evidence and forced values."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

import propter._native as native
from propter._errors import InputError
from propter._networks import Bindable
from propter._question import Limits, Options, PathLike, collect_answers, make_question
from propter._settings import RowValues, encode_settings, row_count


class Model(Bindable):
    """Made by `Program.compile` and `load_model`. It can be pickled, without its networks, and shared by threads.

    A `table` is an array [rows, choices], or one row [choices], or a pandas frame or a dict of columns. Named columns
    are read as `--batch` reads them, and the choices that they leave out keep the model's own probabilities.
    `evidence` and `intervene` give the variables that were compiled as observable or forcible a value per row.
    A row whose evidence is impossible gets NaN.
    """

    def __init__(self, compiled: Any) -> None:
        super().__init__()
        self._native = compiled
        self._width = len(compiled.choices())
        self._query_count = len(compiled.queries())

    @cached_property
    def choices(self) -> list[str]:
        """The heads whose probabilities the circuit reads, in column order."""
        return self._native.choices()

    @cached_property
    def queries(self) -> list[str]:
        """The ground queries, in the order of the answers."""
        return self._native.queries()

    @property
    def observable(self) -> dict[str, list[str]]:
        """The variables that a row may observe, with their values."""
        return {name: values for name, observed, values in self._native.settings() if observed}

    @property
    def forcible(self) -> dict[str, list[str]]:
        """The variables that a row may force, with their values."""
        return {name: values for name, observed, values in self._native.settings() if not observed}

    @property
    def probabilities(self) -> NDArray[np.float64]:
        """The row that the program and the bound networks give. It has NaN where a network is not bound."""
        return np.array(self._with_networks([], {}).probabilities())

    def evaluate(
        self,
        table: Any = None,
        *,
        evidence: RowValues | None = None,
        intervene: RowValues | None = None,
        log: bool = False,
        **limits: Unpack[Limits],
    ) -> Any:
        """The answers [rows, queries], or their logarithms. A frame gives a frame, with `evidence_probability`."""
        model, rows, shape, _ = self._prepare(table, evidence, intervene, log, limits)
        answers = np.empty((*shape, self._query_count))
        if not is_frame(table):
            model.evaluate(rows, answers, None, limits)
            return answers
        log_evidence = np.empty(shape)
        model.evaluate(rows, answers, log_evidence, limits)
        frame = sys.modules["pandas"].DataFrame(answers, table.index, self.queries, copy=False)
        frame["log_evidence_probability" if log else "evidence_probability"] = (
            log_evidence if log else np.exp(log_evidence)
        )
        return frame

    def gradients(
        self,
        table: Any = None,
        *,
        evidence: RowValues | None = None,
        intervene: RowValues | None = None,
        log: bool = False,
        **limits: Unpack[Limits],
    ) -> NDArray[np.float64]:
        """The derivatives of `evaluate`: [rows, queries, choices], for the choices that the table has."""
        model, rows, shape, columns = self._prepare(table, evidence, intervene, log, limits)
        derivatives = np.empty((*shape, self._query_count, self._width if columns is None else len(columns)))
        model.gradients(rows, derivatives, limits)
        return derivatives

    def backward(
        self,
        table: Any,
        upstream: ArrayLike,
        *,
        evidence: RowValues | None = None,
        intervene: RowValues | None = None,
        log: bool = False,
        **limits: Unpack[Limits],
    ) -> Any:
        """The vector-Jacobian product, in one reverse pass: from `upstream` [rows, queries] to [rows, choices]."""
        model, rows, shape, columns = self._prepare(table, evidence, intervene, log, limits)
        weights: Any = upstream
        weights = np.ascontiguousarray(weights[self.queries] if is_frame(weights) else weights, np.float64)
        if weights.shape != (*shape, self._query_count):
            raise InputError(
                f"upstream has the shape {weights.shape}, and the answers have {(*shape, self._query_count)}"
            )
        derivatives = np.empty((*shape, self._width if columns is None else len(columns)))
        model.backward(rows, weights, derivatives, limits)
        if columns is None or not is_frame(table):
            return derivatives
        return sys.modules["pandas"].DataFrame(derivatives, table.index, [self.choices[c] for c in columns], copy=False)

    def prob(self, **options: Unpack[Options]) -> Any:
        """As `Program.prob`, under the model's own probabilities."""
        return collect_answers(native.model_prob(self._native, *make_question(None, options, self._networks())))

    def batch(self, source: PathLike, target: PathLike, **options: Unpack[Options]) -> dict[str, Any]:
        """As `Program.batch`."""
        question, limits = make_question(None, options, self._networks())
        return native.batch(self._native, question, os.fspath(source), os.fspath(target), limits)

    def save(self, path: PathLike) -> None:
        """Writes the file that `propter compile` writes."""
        self._native.save(os.fspath(path))

    def __reduce__(self) -> tuple[Callable[[bytes], Model], tuple[bytes]]:
        return _from_bytes, (self._native.to_bytes(),)

    def __repr__(self) -> str:
        return f"<propter.Model of {self._width} choices and {self._query_count} queries>"

    def _prepare(
        self, table: Any, evidence: RowValues | None, intervene: RowValues | None, log: bool, limits: Mapping[str, Any]
    ) -> tuple[Any, Any, tuple[int, ...], NDArray[np.uint32] | None]:
        """The engine's model and rows, the shape of the rows, and the choices that they give unless that is all."""
        model, columns = self._native, None
        if type(table) is not np.ndarray and (table is None or is_frame(table) or isinstance(table, Mapping)):
            evidence, intervene = dict(evidence or {}), dict(intervene or {})
            table, columns = self._read_named(table, evidence, intervene)
            model = self._with_networks(columns, limits)
        array = np.ascontiguousarray(table, np.float64)
        if columns is None and (array.ndim > 2 or array.shape[-1] != self._width):
            raise InputError(f"the table has the shape {array.shape}, but the model has {self._width} choices")
        shape, settings = array.shape[:-1], None
        if evidence or intervene:
            shape = shape or _rows_of([*(evidence or {}).values(), *(intervene or {}).values()])
            array = np.ascontiguousarray(np.broadcast_to(array, (*shape, array.shape[-1])))
            settings = encode_settings(model, shape[0] if shape else 1, evidence or {}, intervene or {})
        return model, native.Rows(array if shape else array[None], columns, settings, log, False), shape, columns

    def _read_named(self, table: Any, evidence: dict[str, Any], intervene: dict[str, Any]) -> tuple[Any, Any]:
        """The probabilities in named columns, and their choices. Columns of settings go to the two dicts."""
        named = [] if table is None else [(str(name), values) for name, values in table.items()]
        shape = (len(table),) if is_frame(table) else _rows_of([values for _, values in named])
        found = []
        for (name, values), choice in zip(named, self._native.find_choices([name for name, _ in named]), strict=True):
            role, _, variable = name.partition(":")
            settings = {"evidence": evidence, "intervene": intervene}.get(role.strip().lower())
            if choice is not None:
                found.append((choice, name, values))
            elif variable and settings is not None:
                if settings.setdefault(variable.strip(), values) is not values:
                    raise InputError(f"{name} is given twice")
            elif not is_frame(table):
                raise InputError(f"the model has no choice {name}", help="model.choices lists them")
            elif "(" in name.split(" ")[0][1:]:
                warnings.warn(f"the column {name} is ignored: the model has no such choice", stacklevel=4)
        array = np.empty((*shape, len(found)))
        for position, (_, name, values) in enumerate(found):
            try:
                array[..., position] = values
            except (TypeError, ValueError) as error:
                raise InputError(f"the column {name} does not hold a number per row: {error}") from None
        return array, np.array([choice for choice, _, _ in found], np.uint32)

    def _with_networks(self, given: Any, limits: Mapping[str, Any]) -> Any:
        """The engine's model, with the outputs of the bound networks that these columns do not replace."""
        columns = set(np.asarray(given).tolist())
        calls = self._native.networks()
        needed = {name for name, _, first, count, _ in calls if not columns.issuperset(range(first, first + count))}
        if needed.isdisjoint(self._bindings):
            return self._native
        return self._native.given(*make_question(None, limits, self._networks(needed)))


def load_model(path: PathLike) -> Model:
    """Reads a file of `propter compile` or `Model.save`."""
    return Model(native.load_model(os.fspath(path)))


def is_frame(value: Any) -> bool:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def _rows_of(columns: list[Any]) -> tuple[int, ...]:
    counts = [count for count in map(row_count, columns) if count is not None]
    return (max(counts),) if counts else ()


def _from_bytes(data: bytes) -> Model:
    return Model(native.model_from_bytes(data))
