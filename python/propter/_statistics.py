"""How well calibrated a network is, and what effect a treatment has."""

from __future__ import annotations

import os
import warnings
from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np

import propter._native as native
from propter._calls import as_doubles, is_tensor
from propter._errors import InputError, UsageError
from propter._model import is_frame
from propter._program import Program
from propter._question import Atoms, Limits, PathLike, as_list, make_question, optional_path


def calibration(
    outputs: Any,
    labels: Any,
    *,
    outcomes: Sequence[str] = (),
    logits: bool = False,
    bins: int = 15,
    html: PathLike | None = None,
    **limits: Unpack[Limits],
) -> dict[str, Any]:
    """Accuracy, ECE, Brier score, log loss, reliability bins and the fitted temperature.

    `outputs` is an array [rows, outcomes], a frame or a CSV file. `labels` holds each row's true outcome, by name or
    index; for a frame or a file, it is the name of that column.
    """
    names = list(outcomes)
    if isinstance(outputs, str | os.PathLike):
        outputs = os.fspath(outputs)
    else:
        if is_frame(outputs):
            if isinstance(labels, str):
                outputs, labels = outputs.drop(columns=labels), outputs[labels]
            outputs = outputs[names] if names else outputs.select_dtypes("number")
            names = [str(name) for name in outputs.columns]
        outputs, labels = as_doubles(outputs), _label_indices(labels, names)
        if len(outputs) != len(labels):
            raise InputError(f"there are {len(outputs)} rows of outputs, but {len(labels)} labels")
    options = native.CalibrationOptions(bins, logits, names)
    return _warned(native.calibration(outputs, labels, options, optional_path(html), limits))


def estimate(
    data: Any,
    treatment: str,
    outcome: str,
    *,
    propensity: float | str | None = None,
    predictions: Sequence[str] = (),
    covariates: Atoms = (),
    program: Program | None = None,
    query: str | None = None,
    force: str | None = None,
    folds: int | str = 5,
    seed: int = 0,
    clip: float = 0.01,
    html: PathLike | None = None,
    **limits: Unpack[Limits],
) -> dict[str, Any]:
    """Both means and the average treatment effect, by plug-in, IPW and AIPW.

    `data` is a CSV file, a frame or a dict of columns. `predictions` are the columns with each row's predicted outcome
    untreated and treated. In their place, `program` answers `query` with `force` false and true, or they are
    cross-fitted from the `covariates`. `folds` is a number, or the column that assigns them.
    """
    if (program is None) != (force is None):
        raise UsageError("program and force go together", "UsageError")
    predictor = None
    if program is not None:
        predictor = native.Predictor(program._native, make_question(query, {}, program._networks())[0], force)
    count, fold_column = (5, folds) if isinstance(folds, str) else (folds, "")
    names = as_list(predictions), as_list(covariates)
    design = native.Design(treatment, outcome, propensity, names[0], names[1], count, fold_column, seed, clip)
    if isinstance(data, str | os.PathLike):
        source: Any = os.fspath(data)
    else:
        used = {treatment, outcome, propensity, fold_column, *names[0], *names[1]}
        source = _numeric_columns(data, used, program is not None)
    return _warned(native.estimate(source, design, predictor, optional_path(html), limits))


def _numeric_columns(data: Any, used: set[Any], for_program: bool) -> list[tuple[str, Any]]:
    """A column of text is left out, unless the design or the program would have read it."""
    columns = []
    for name, values in data.items():
        try:
            columns.append((str(name), np.ascontiguousarray(values, np.float64)))
        except (TypeError, ValueError) as error:
            if name in used or (for_program and ("(" in str(name) or ":" in str(name))):
                help = "turn it into numbers, or pass the data as a CSV file"
                raise InputError(f"the column {name} does not hold numbers: {error}", help=help) from None
    return columns


def _label_indices(labels: Any, names: list[str]) -> Any:
    labels = np.asarray(labels.cpu() if is_tensor(labels) else labels)
    if labels.dtype.kind == "f" and (labels == np.round(labels)).all():
        labels = labels.astype(np.int64)
    distinct, positions = np.unique(labels.astype(str) if labels.dtype == object else labels, return_inverse=True)
    if all(str(label) in names for label in distinct):
        return np.array([names.index(str(label)) for label in distinct], np.int64)[positions]
    if labels.dtype.kind not in "biu":
        unknown = next(label for label in distinct if str(label) not in names)
        raise InputError(f"the label {unknown} is neither the name of an outcome nor an index")
    return labels.astype(np.int64)


def _warned(result: dict[str, Any]) -> dict[str, Any]:
    for text in result["warnings"]:
        warnings.warn(text, stacklevel=3)
    return result
