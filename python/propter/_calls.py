"""Runs Python callables as networks: from input terms to batches, and back."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

import propter._native as native
from propter._errors import Error, InputError

Terms: TypeAlias = tuple[str, ...]


@dataclass(frozen=True)
class Output:
    """Where the result of one call lies in the result of a batch."""

    batch: Any
    first: int
    per_row: bool  # it has an entry per row, and not one for all


def network_error(network: str, terms: Sequence[str], problem: str, help: str = "") -> InputError:
    return InputError(f"network {network} on input {','.join(terms)}: {problem}", "NetworkError", help=help)


def input_name(term: str) -> str:
    parts = native.read_input_term(term)
    return parts.name if parts.form == native.Form.NAME else term


def is_tensor(value: Any) -> bool:
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor)


def is_module(value: Any) -> bool:
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].nn.Module)


def as_doubles(value: Any) -> np.ndarray[Any, Any]:
    return np.array(value.detach().cpu().double().numpy() if is_tensor(value) else value, np.float64, order="C")


class Calls:
    """The calls of one question or one batch of rows. Each network runs once per distinct input."""

    def __init__(
        self,
        networks: Mapping[str, Callable[..., Any]],
        inputs: Mapping[str, Any],
        row_inputs: Mapping[str, Any] | None = None,
        rows: int = 1,
    ) -> None:
        self._networks = networks
        self._inputs = inputs
        self._row_inputs = row_inputs or {}
        self._rows = rows
        self._sources: dict[str, Any] = {}
        self._outputs: dict[tuple[str, Terms], Output] = {}

    def run(self, network: str, calls: Iterable[Terms]) -> list[Output]:
        calls = list(calls)
        fresh = [terms for terms in dict.fromkeys(calls) if (network, terms) not in self._outputs]
        if fresh and network not in self._networks:
            raise network_error(network, fresh[0], "the network is not bound to a callable", "use bind")
        parts = {term: native.read_input_term(term) for terms in fresh for term in terms}
        embeddings: dict[str, list[Terms]] = {}
        for part in parts.values():
            if part.form == native.Form.EMBEDDING:
                embeddings.setdefault(part.name, []).append(tuple(part.inputs))
        for name, inner in embeddings.items():
            self.run(name, inner)

        # Calls go in one batch if their arguments can be stacked.
        batches: dict[Any, list[tuple[Terms, list[Any], bool]]] = {}
        for terms in fresh:
            try:
                found = [self._argument(term, parts[term]) for term in terms]
            except Error as error:
                raise network_error(network, terms, error.message, error.help) from None
            per_row = any(varies for _, varies in found)
            arguments = [_joined([value] * self._rows) if per_row and not varies else value for value, varies in found]
            kinds = tuple((type(value), getattr(value, "shape", ())[1:]) for value in arguments)
            batches.setdefault(kinds, []).append((terms, arguments, per_row))
        for members in batches.values():
            self._run_batch(network, members)
        return [self._outputs[network, terms] for terms in calls]

    def _run_batch(self, network: str, members: list[tuple[Terms, list[Any], bool]]) -> None:
        function = self._networks[network]
        arguments = [_joined(column) for column in zip(*(arguments for _, arguments, _ in members), strict=True)]
        try:
            batch = function(
                *(_for_module(value, function) for value in arguments) if is_module(function) else arguments
            )
            if not is_tensor(batch):
                batch = sys.modules["torch"].stack(list(batch)) if is_tensor(batch[0]) else np.asarray(batch)
        except Exception as error:
            error.add_note(f"raised by the network {network} on the batch that starts with {','.join(members[0][0])}")
            raise
        first = 0
        for terms, _, per_row in members:
            self._outputs[network, terms] = Output(batch, first, per_row)
            first += self._rows if per_row else 1
        if batch.shape[:1] != (first,):
            problem = (
                f"the outputs for a batch of {first} have the shape {list(batch.shape)}, which is not a row per input"
            )
            raise network_error(network, members[0][0], problem)

    def _argument(self, term: str, part: Any) -> tuple[Any, bool]:
        """A batch of one value or of a value per row, and which of the two."""
        name = part.name if part.form == native.Form.NAME else term
        if name in self._row_inputs:
            return self._row_inputs[name], True
        if name in self._inputs:
            value = self._inputs[name]
            return _batch_of(native.read_input(os.fspath(value)) if isinstance(value, os.PathLike) else value), False
        if part.form == native.Form.EMBEDDING:
            output = self._outputs[part.name, tuple(part.inputs)]
            return output.batch[output.first : output.first + (self._rows if output.per_row else 1)], output.per_row
        if part.form == native.Form.ITEM:
            return _batch_of(self._item(part.name, part.index)), False
        if part.form == native.Form.NUMBERS:
            return part.numbers[None].astype(np.float64 if "." in term or "e" in term else np.int64), False
        return [term], False

    def _item(self, name: str, index: int) -> Any:
        if name not in self._inputs:
            raise InputError(f"nothing says what {name} stands for", help="use bind_input")
        source = self._inputs[name]
        if not isinstance(source, os.PathLike):
            return item_of(source, name, index)
        if name not in self._sources:
            path = os.fspath(source)
            self._sources[name] = native.list_inputs(path) if os.path.isdir(path) else np.load(path, mmap_mode="r")
        item = item_of(self._sources[name], name, index)
        return native.read_input(item) if isinstance(item, str) else np.array(item)


def item_of(source: Any, name: str, index: int) -> Any:
    try:
        return source[index]
    except LookupError:
        raise InputError(f"{name} has no item {index}") from None


def _batch_of(value: Any) -> Any:
    return value[None] if isinstance(value, np.ndarray | np.generic) or is_tensor(value) else [value]


def _joined(batches: Sequence[Any]) -> Any:
    if len(batches) == 1:
        return batches[0]
    if is_tensor(batches[0]):
        return sys.modules["torch"].cat(list(batches))
    if isinstance(batches[0], np.ndarray):
        return np.concatenate(batches)
    return [value for batch in batches for value in batch]


def _for_module(batch: Any, module: Any) -> Any:
    """An array becomes a tensor of the module's own precision, on its device."""
    if not isinstance(batch, np.ndarray) or batch.dtype.kind not in "biuf":
        return batch
    torch = sys.modules["torch"]
    like = next(module.parameters(), torch.empty(0))
    return torch.tensor(batch, dtype=like.dtype if batch.dtype.kind == "f" else None, device=like.device)
