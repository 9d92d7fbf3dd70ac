"""Training through a program with PyTorch."""

from __future__ import annotations

import copy
import functools
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from typing import Any, Unpack

import numpy as np
import torch

import propter._native as native
from propter._autograd import Group, run_circuits
from propter._calls import Calls, Output, Terms, input_name, network_error
from propter._errors import InputError, UsageError
from propter._learnt import LearntClause
from propter._model import Model
from propter._networks import Binding
from propter._program import Program
from propter._question import Atoms, Options, as_list, make_question
from propter._settings import RowValues, encode_settings, row_count

__all__ = ["Layer", "evaluate"]


def evaluate(
    model: Model,
    table: torch.Tensor,
    *,
    evidence: RowValues | None = None,
    intervene: RowValues | None = None,
    log: bool = False,
) -> torch.Tensor:
    """`Model.evaluate` as a differentiable function: from [rows, choices] to [rows, queries]."""
    if table.ndim != 2 or table.shape[1] != len(model.choices):
        raise InputError(f"the table has the shape {list(table.shape)}, but the model has {len(model.choices)} choices")
    shape = len(table), len(model.queries)
    settings = encode_settings(model._native, len(table), evidence or {}, intervene or {})
    sources = np.arange(table.numel()).reshape(table.shape)
    group = Group(model._native, shape[1], np.arange(len(table)), sources, None, settings, slice(None))
    return run_circuits(table.to("cpu", torch.float64).flatten(), [group], shape, log).to(table.device, table.dtype)


class _Circuit:
    """A compiled question, and the blocks of columns that networks, parameters and the caller fill."""

    def __init__(self, model: Any, given: Sequence[str]) -> None:
        self.model = model
        self.queries: list[str] = model.queries()
        self.calls: dict[tuple[str, Terms], tuple[int, bool]] = {}
        blocks: list[tuple[Any, int, int]] = []
        for network, terms, first, count, is_fact in model.networks():
            if self.calls.setdefault((network, tuple(terms)), (count, is_fact)) != (count, is_fact):
                raise network_error(network, terms, "the program lists different numbers of outcomes for it")
            blocks.append(((network, tuple(terms)), first, count))
        for clause in model.learnt():
            blocks += [(("t", clause["clause"]), first, len(clause["heads"])) for first in clause["firsts"]]
        blocks += [(name, c, 1) for name, c in zip(given, model.find_choices(given), strict=True) if c is not None]
        self.keys = [key for key, _, _ in blocks]
        # A later block replaces an earlier one's columns.
        filled = {first + i: (block, i) for block, (_, first, count) in enumerate(blocks) for i in range(count)}
        self.columns = np.array(list(filled), np.uint32)
        self.block_of_column, self.offsets = np.array(list(filled.values()), np.intp).reshape(-1, 2).T


class _Probabilities:
    """All that one batch feeds its circuits, laid end to end."""

    def __init__(self) -> None:
        self.parts: list[torch.Tensor] = []
        self.size = 0
        self.places: dict[Any, tuple[int, int]] = {}  # where a block starts, and how far apart its rows are

    def add(self, values: torch.Tensor) -> int:
        self.parts.append(values.to("cpu", torch.float64).flatten())
        self.size += values.numel()
        return self.size - values.numel()

    def sources(self, circuit: _Circuit, rows: Any) -> Any:
        places = np.array([self.places[key] for key in circuit.keys], np.intp).reshape(-1, 2)[circuit.block_of_column]
        return rows[:, None] * places[:, 1] + (places[:, 0] + circuit.offsets)


class Layer(torch.nn.Module):
    """A program as a module. Its parameters are those of the networks bound to the program, and its `t(p)`.

    `queries` (by default the program's own) are asked of rows that bring no query. The `options` hold for every row.
    Each distinct question is compiled once; the `cache_size` most recent are kept.
    """

    def __init__(
        self,
        program: Program,
        queries: Atoms | None = None,
        *,
        networks: Mapping[str, Any] | None = None,
        log: bool = False,
        cache_size: int = 4096,
        **options: Unpack[Options],
    ) -> None:
        super().__init__()
        self._program = copy.copy(program)
        for name, network in (networks or {}).items():
            self._program.bind(name, network)
        self.networks = torch.nn.ModuleDict()
        for name, binding in self._program._bindings.items():
            if isinstance(binding.network, torch.nn.Module):
                self.networks[_module_key(name)] = binding.network
        self.log = log
        self._options = options
        self._cache_size = cache_size
        self._cache: OrderedDict[Any, _Circuit] = OrderedDict()
        self._own_queries = None if queries is None else tuple(as_list(queries))
        own = self._circuit(self._own_queries, (), (), ())
        self.queries = own.queries
        self._clause_names = [clause["clause"] for clause in own.model.learnt()]
        self.clauses = torch.nn.ModuleList(LearntClause(clause["heads"]) for clause in own.model.learnt())

    def forward(
        self,
        inputs: Mapping[str, Any] | None = None,
        query: str | Sequence[str] | None = None,
        *,
        evidence: RowValues | None = None,
        intervene: RowValues | None = None,
        probabilities: Mapping[str, torch.Tensor] | None = None,
    ) -> torch.Tensor:
        """The answers [rows, queries] or, with a ground `query` for all rows or for each, [rows].

        `inputs` maps a term to a batch: in each row, the term stands for that row's entry. `evidence` and `intervene`
        map an atom or a variable to a value per row, or None. `probabilities` replace those of the named choices.
        """
        inputs = {input_name(term): batch for term, batch in (inputs or {}).items()}
        evidence, intervene, probabilities = evidence or {}, intervene or {}, probabilities or {}
        count = _common_rows({**inputs, **evidence, **probabilities}, intervene, {"query": query})
        shape = tuple(evidence), tuple(intervene), tuple(probabilities)
        members: dict[str | None, list[int]] = {}
        for row, text in enumerate([query] * count if query is None or isinstance(query, str) else query):
            members.setdefault(text, []).append(row)
        circuits = [self._circuit(self._own_queries if text is None else (text,), *shape) for text in members]

        fed = _Probabilities()
        like = self._run_networks(circuits, inputs, count, fed)
        for name, clause in zip(self._clause_names, self.clauses, strict=True):
            fed.places["t", name] = fed.add(clause()), 0
        for name, values in probabilities.items():
            if circuits and all(name not in circuit.keys for circuit in circuits):
                raise InputError(f"the queries reach no choice {name}")
            like = torch.as_tensor(values)
            fed.places[name] = fed.add(like.expand(count)), 1

        groups = [
            self._group(circuit, text, np.array(rows), fed, count, evidence, intervene)
            for circuit, (text, rows) in zip(circuits, members.items(), strict=True)
        ]
        width = len(self.queries) if query is None else 1
        answers = run_circuits(
            torch.cat([torch.empty(0, dtype=torch.float64), *fed.parts]), groups, (count, width), self.log
        )
        dtype = torch.promote_types(like.dtype, torch.float32)
        return (answers if query is None else answers[:, 0]).to(like.device, dtype)

    def learnt(self) -> list[dict[str, float]]:
        """For each clause with `t(p)`, the present probability of each head."""
        clauses: Any = self.clauses
        return [dict(zip(clause.atoms, clause().tolist(), strict=True)) for clause in clauses]

    def learnt_program(self) -> str:
        """The program's text with the present probabilities in place of `t(p)`, to parse or to save."""
        question, limits = make_question(self._own_queries, self._options)
        heads = [clause().tolist() for clause in self.clauses]
        return "".join(f"{line}\n" for line in native.with_learnt(self._program._native, question, heads, limits))

    def _circuit(self, queries: Terms | None, observable: Terms, forcible: Terms, given: Terms) -> _Circuit:
        key = queries, observable, forcible, given
        if key not in self._cache:
            question, limits = make_question(queries, self._options)
            model = native.compile(self._program._native, question, list(observable), list(forcible), True, limits)
            self._cache[key] = _Circuit(model, list(given))
        circuit = self._cache[key]
        self._cache.move_to_end(key)
        if len(self._cache) > self._cache_size:
            self._cache.popitem(last=False)
        return circuit

    def _run_networks(
        self, circuits: list[_Circuit], inputs: Mapping[str, Any], count: int, fed: _Probabilities
    ) -> torch.Tensor:
        """Returns a tensor with the precision and the device that the answers should have."""
        wanted: dict[str, dict[Terms, tuple[int, bool]]] = {}
        for circuit in circuits:
            for (network, terms), form in circuit.calls.items():
                wanted.setdefault(network, {})[terms] = form
        bindings = self._program._bindings
        callables = {name: bound.network for name, bound in bindings.items() if callable(bound.network)}
        modules = {name: self.networks[_module_key(name)] for name in bindings if _module_key(name) in self.networks}
        calls = Calls({**callables, **modules}, self._program._inputs, inputs, count)
        like = torch.empty(0, dtype=torch.float64)
        for network, forms in wanted.items():
            starts: dict[tuple[int, bool], int] = {}
            for (terms, (width, is_fact)), output in zip(forms.items(), calls.run(network, forms), strict=True):
                like = _checked(output, network, terms, width)
                if (id(output.batch), is_fact) not in starts:
                    starts[id(output.batch), is_fact] = fed.add(_calibrated(like, is_fact, bindings[network]))
                start = starts[id(output.batch), is_fact] + output.first * width
                fed.places[network, terms] = start, width if output.per_row else 0
        return like

    def _group(
        self,
        circuit: _Circuit,
        query: str | None,
        rows: Any,
        fed: _Probabilities,
        count: int,
        evidence: RowValues,
        intervene: RowValues,
    ) -> Group:
        if query is not None and len(circuit.queries) != 1:
            raise InputError(f"row {rows[0]}: the query {query} has {len(circuit.queries)} instances, not one")
        if any(key not in fed.places for key in circuit.keys):
            problem = f"row {rows[0]} reaches a t(p) that the layer has no parameter for"
            raise UsageError(problem, "UsageError", help="make the layer with queries that reach it")
        asked: Any = slice(None)
        if query is None and circuit.queries != self.queries:
            # Forcing an atom can give a query with variables further instances.
            asked = np.array([circuit.queries.index(name) for name in self.queries], np.intp)
        own = [{name: _of_rows(values, rows, count) for name, values in part.items()} for part in (evidence, intervene)]
        settings = encode_settings(circuit.model, len(rows), own[0], own[1])
        return Group(
            circuit.model, len(circuit.queries), rows, fed.sources(circuit, rows), circuit.columns, settings, asked
        )


@functools.cache
def _module_key(network: str) -> str:
    """A ModuleDict refuses dots, and the names of its own attributes, such as `type`."""
    return network.replace(".", "_") + ("_" if hasattr(torch.nn.ModuleDict(), network) else "")


def _common_rows(*arguments: Mapping[str, Any]) -> int:
    counts = [
        (name, len(values)) for part in arguments for name, values in part.items() if row_count(values) is not None
    ]
    for name, count in counts:
        if count != counts[0][1]:
            raise InputError(f"{name} has {count} rows, but {counts[0][0]} has {counts[0][1]}")
    return counts[0][1] if counts else 1


def _of_rows(values: Any, rows: Any, count: int) -> Any:
    if row_count(values) is None or len(rows) == count:
        return values
    return getattr(values, "iloc", values)[rows] if hasattr(values, "shape") else [values[row] for row in rows]


def _checked(output: Output, network: str, terms: Terms, width: int) -> torch.Tensor:
    batch = torch.as_tensor(output.batch)
    if batch.shape[1:].numel() != width:
        raise network_error(
            network, terms, f"there are {batch.shape[1:].numel()} outputs, but the program takes {width}"
        )
    return batch


def _calibrated(batch: torch.Tensor, is_fact: bool, binding: Binding) -> torch.Tensor:
    if not binding.logits and binding.temperature == 1:
        return batch
    rows = batch.to("cpu", torch.float64).reshape(len(batch), -1)
    if binding.logits:
        return (rows / binding.temperature).sigmoid() if is_fact else (rows / binding.temperature).softmax(1)
    # A row keeps its sum, so that one which is no distribution is still refused.
    chances = torch.cat([rows, 1 - rows], 1) if is_fact else rows
    # A root is infinitely steep at 0, which a softmax reaches by underflow. Such an outcome gets no gradient.
    powers = chances.masked_fill(chances == 0, 1).pow(1 / binding.temperature).masked_fill(chances == 0, 0)
    shares = powers / powers.sum(1, keepdim=True)
    return shares[:, :1] if is_fact else shares * rows.sum(1, keepdim=True)
