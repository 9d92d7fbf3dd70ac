"""Circuits as a differentiable PyTorch function."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.autograd.function import once_differentiable

import propter._native as native
from propter._errors import InputError


@dataclass(frozen=True)
class Group:
    """The rows of a batch that share a circuit."""

    model: Any
    query_count: int
    rows: NDArray[np.intp]
    sources: NDArray[np.intp]  # [rows, columns]: positions in the vector of all probabilities
    columns: NDArray[np.uint32] | None
    settings: NDArray[np.int32] | None
    asked: NDArray[np.intp] | slice  # the queries that are wanted


class _Circuits(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, probabilities: torch.Tensor, groups: Sequence[Group], shape: tuple[int, int], log: bool
    ) -> torch.Tensor:
        values = probabilities.detach().numpy()
        result = np.empty(shape)
        ctx.groups, ctx.size, ctx.limits = [], len(values), {"threads": torch.get_num_threads()}
        for group in groups:
            rows = native.Rows(values[group.sources], group.columns, group.settings, log, True)
            answers = np.empty((len(group.rows), group.query_count))
            try:
                group.model.evaluate(rows, answers, None, ctx.limits)
            except InputError as error:
                raise _renumbered(error, group.rows) from None
            if answers.shape == shape and isinstance(group.asked, slice):
                result = answers
            else:
                result[group.rows] = answers[:, group.asked]
            ctx.groups.append((group, rows))
        # One NaN would spread to every parameter.
        if np.isnan(result[:, :1]).any():
            row = np.flatnonzero(np.isnan(result[:, 0]))[0]
            raise InputError(f"row {row}: the evidence is impossible", "InconsistentEvidenceError")
        return torch.from_numpy(result)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None, None, None]:
        of_answers = gradient.contiguous().numpy()
        sources, derivatives = [np.empty(0, np.intp)], [np.empty(0)]
        for group, rows in ctx.groups:
            upstream = of_answers if len(ctx.groups) == 1 else of_answers[group.rows]
            if not isinstance(group.asked, slice):
                asked, upstream = upstream, np.zeros((len(group.rows), group.query_count))
                upstream[:, group.asked] = asked
            sources.append(group.sources.ravel())
            derivatives.append(np.empty(group.sources.size))
            group.model.backward(rows, upstream, derivatives[-1], ctx.limits)
        total = np.bincount(np.concatenate(sources), np.concatenate(derivatives), ctx.size)
        return torch.from_numpy(total.astype(np.float64, copy=False)), None, None, None


def run_circuits(
    probabilities: torch.Tensor, groups: Sequence[Group], shape: tuple[int, int], log: bool
) -> torch.Tensor:
    """The answers [rows, queries] from a vector of doubles on the CPU."""
    function: Any = _Circuits
    return function.apply(probabilities, groups, shape, log)


def _renumbered(error: InputError, rows: NDArray[np.intp]) -> InputError:
    message = re.sub(r"^row (\d+)", lambda found: f"row {rows[int(found[1])]}", error.message)
    return InputError(message, error.kind, help=error.help)
