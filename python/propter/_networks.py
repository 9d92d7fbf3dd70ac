"""Binding networks and their inputs."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np

import propter._native as native
from propter._calls import Calls, as_doubles, input_name, is_module, item_of, network_error
from propter._errors import Error, UsageError
from propter._onnx import locate_runtime
from propter._question import PathLike


@dataclass(frozen=True)
class Binding:
    network: Any  # a callable, or a network that the engine loaded
    logits: bool
    temperature: float


class Bindable:
    """What programs and compiled models share: the networks and inputs that are bound to them."""

    def __init__(self) -> None:
        self._bindings: dict[str, Binding] = {}
        self._inputs: dict[str, Any] = {}

    def bind(
        self,
        name: str,
        network: Callable[..., Any] | PathLike,
        *,
        logits: bool = False,
        temperature: float = 1.0,
        scale: float | None = None,
        mean: float | Sequence[float] = (),
        deviation: float | Sequence[float] = (),
    ) -> Self:
        """Says what the network `name` is: a callable, an .onnx file, or a CSV file of its outputs.

        A callable gets a batch for each of the network's inputs, and returns a row of probabilities per entry.
        `logits` applies a softmax. An ONNX model sees (value * scale - mean) / deviation.
        """
        if not 0 < temperature < np.inf:
            raise UsageError(f"the temperature of {name} must be positive", "UsageError")
        path = None if callable(network) else os.fspath(network)
        is_onnx = path is not None and path.lower().endswith((".onnx", ".ort"))
        if not is_onnx and (scale is not None or np.size(mean) or np.size(deviation)):
            raise UsageError(
                "scale, mean and deviation are for ONNX files; a callable scales its own inputs", "UsageError"
            )
        loaded: Any = network
        try:
            if is_onnx:
                locate_runtime()
                loaded = native.onnx_network(path, scale, np.ravel(mean).tolist(), np.ravel(deviation).tolist())
            elif path is not None:
                loaded = native.table_network(path)
        except Error as error:
            error.add_note(f"while binding the network {name}")
            raise
        self._bindings[name] = Binding(loaded, logits, temperature)
        return self

    def bind_input(self, term: str, value: Any) -> Self:
        """Says what a term stands for: an array, a tensor, the path of a picture or .npy file, or any object.

        `tensor(term(7))` stands for item 7 of the value, or of the folder that it names.
        """
        is_file = isinstance(value, str) and (
            os.path.isdir(value) or value.lower().endswith((".png", ".jpg", ".jpeg", ".npy"))
        )
        self._inputs[input_name(term)] = Path(value) if is_file else value
        return self

    def _networks(self, only: Container[str] | None = None) -> Any:
        """The bindings as the engine takes them, for one question."""
        networks = native.Networks()
        callables = {name: bound.network for name, bound in self._bindings.items() if callable(bound.network)}
        calls = Calls(callables, self._inputs)
        for name, bound in self._bindings.items():
            if only is None or name in only or name not in callables:
                run = partial(_outputs, calls, list(callables.values()), name)
                loaded = native.function_network(run) if name in callables else bound.network
                networks.bind(name, loaded, bound.logits, bound.temperature)
        for term, value in self._inputs.items():
            if isinstance(value, os.PathLike):
                networks.bind_path(term, os.fspath(value))
            else:
                networks.bind_arrays(term, partial(_array, term, value))
        return networks


def _array(term: str, value: Any, index: int | None) -> Any:
    return as_doubles(value if index is None else item_of(value, term, index))


def _outputs(calls: Calls, networks: list[Any], name: str, batch: list[list[str]]) -> Any:
    with _inference(networks):
        outputs = calls.run(name, map(tuple, batch))
    rows = [as_doubles(output.batch[output.first]) for output in outputs]
    for terms, row in zip(batch, rows, strict=True):
        if row.shape != rows[0].shape:
            raise network_error(name, terms, "the number of outputs varies with the input")
    return np.stack(rows)


@contextlib.contextmanager
def _inference(networks: list[Any]) -> Iterator[None]:
    """Dropout would make an exact answer random, and batch statistics would make it depend on other inputs."""
    training = [part for network in networks if is_module(network) for part in network.modules() if part.training]
    for part in training:
        part.training = False
    try:
        with sys.modules["torch"].no_grad() if "torch" in sys.modules else contextlib.nullcontext():
            yield
    finally:
        for part in training:
            part.training = True
