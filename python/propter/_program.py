"""A program of either language, and the questions that it answers."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Unpack

import numpy as np
from numpy.typing import NDArray

import propter._native as native
from propter._errors import UsageError
from propter._model import Model, is_frame
from propter._networks import Bindable
from propter._question import (
    Atoms,
    Limits,
    Options,
    PathLike,
    as_list,
    collect_answers,
    make_question,
    one_of,
    optional_path,
    value_text,
)
from propter._settings import is_missing
from propter._structures import Structure, Verdict, expansion_verdict, query_verdict

Language = Literal["problog", "foc"]
_VOCABULARY = re.compile(r"^[ \t]*vocabulary\b[\w\s]*\{", re.MULTILINE)


class Program(Bindable):
    """Made by `load` and `parse`. Threads may ask it questions at the same time.

    Where a method takes `queries`, they replace the program's own. A result that is a dict has the keys of `--json`.
    """

    def __init__(self, loaded: Any) -> None:
        super().__init__()
        self._native = loaded

    def __copy__(self) -> Program:
        """The same program, whose bindings can change without changing these."""
        other = Program(self._native)
        other._bindings, other._inputs = dict(self._bindings), dict(self._inputs)
        return other

    @property
    def language(self) -> Language:
        return self._native.language.name

    def prob(
        self,
        queries: Atoms | None = None,
        *,
        samples: int | None = None,
        seed: int = 0,
        html: PathLike | None = None,
        **options: Unpack[Options],
    ) -> Any:
        """The `Answer`: each query's probability after the interventions, given the evidence.

        It is exact unless `samples` is given. Forcing the value "*" gives a dict from each value to its answer.
        """
        question, limits = self._question(queries, options)
        found = native.prob(self._native, question, samples, seed, optional_path(html), limits)
        return collect_answers(found, exact=samples is None)

    def compile(
        self, queries: Atoms | None = None, *, observable: Atoms = (), forcible: Atoms = (), **options: Unpack[Options]
    ) -> Model:
        """Compiles the question once. Each row may observe the `observable` variables, and force the `forcible`."""
        question, limits = make_question(queries, options)
        model = Model(native.compile(self._native, question, as_list(observable), as_list(forcible), False, limits))
        model._bindings, model._inputs = dict(self._bindings), dict(self._inputs)
        return model

    def batch(
        self, source: PathLike, target: PathLike, queries: Atoms | None = None, **options: Unpack[Options]
    ) -> dict[str, Any]:
        """As `--batch`, from one CSV file to another in constant memory. Returns counts of the rows."""
        question, limits = self._question(queries, options)
        return native.batch(self._native, question, os.fspath(source), os.fspath(target), limits)

    def sensitivity(
        self,
        queries: Atoms | None = None,
        *,
        errors: Mapping[str, float] | None = None,
        html: PathLike | None = None,
        **options: Unpack[Options],
    ) -> dict[str, Any]:
        """Each answer's `gradients`, largest first. `errors` of networks or choices give sound `intervals`."""
        question, limits = self._question(queries, options)
        return native.sensitivity(self._native, question, list((errors or {}).items()), optional_path(html), limits)

    def why(
        self,
        outcome: str | None = None,
        *,
        causes: Atoms = (),
        html: PathLike | None = None,
        **options: Unpack[Options],
    ) -> dict[str, dict[str, Any]]:
        """The causes of what happened, the most necessary first. `causes` keeps only those predicates."""
        question, limits = self._question(outcome, options)
        return native.why(self._native, question, as_list(causes), optional_path(html), limits)

    def mpe(self, queries: Atoms | None = None, **options: Unpack[Options]) -> dict[str, Any]:
        """The most probable world: its `assignment` and `probability`."""
        return native.mpe(self._native, *self._question(queries, options))

    def map(self, queries: Atoms | None = None, **options: Unpack[Options]) -> dict[str, Any]:
        """The most probable values of the queries together, with everything else summed out."""
        return native.map(self._native, *self._question(queries, options))

    def dt(self, *, search: Literal["exact", "local"] = "exact", **options: Unpack[Options]) -> dict[str, Any]:
        """The `decisions` with the highest expected utility, and that `score`."""
        question, limits = self._question(None, options)
        return native.dt(self._native, question, one_of("search", search, ("exact", "local")) == "local", limits)

    def explain(
        self, queries: Atoms | None = None, *, proofs: int = 1000, **options: Unpack[Options]
    ) -> dict[str, dict[str, Any]]:
        """For each query, its `probability` and the most probable of its mutually exclusive `proofs`."""
        question, limits = self._question(queries, options)
        return native.explain(self._native, question, proofs, limits)

    def sample(
        self,
        queries: Atoms | None = None,
        *,
        samples: int = 1,
        seed: int = 0,
        with_choices: bool = False,
        **options: Unpack[Options],
    ) -> dict[str, NDArray[Any]]:
        """Random worlds, as a column per atom: of truth values or, for a distribution, of numbers with NaN for none."""
        question, limits = self._question(queries, options)
        return {
            name: np.array([float(value or "nan") for value in values])
            if values
            else np.frombuffer(holds, np.bool_).copy()
            for name, holds, values in native.sample(self._native, question, samples, seed, with_choices, limits)
        }

    def lfi(
        self,
        examples: Any,
        *,
        iterations: int = 10_000,
        tolerance: float = 1e-10,
        seed: int = 0,
        leak: float | None = None,
        normalize: bool = True,
        **limits: Unpack[Limits],
    ) -> dict[str, Any]:
        """Learns the `t(p)` from examples: a file, a frame with a column per atom, or dicts of truth values."""
        paths, texts = (
            ([os.fspath(examples)], []) if isinstance(examples, str | os.PathLike) else ([], [_examples_text(examples)])
        )
        options = native.LearningOptions(iterations, tolerance, seed, leak, normalize, self._networks())
        result = native.lfi(self._native, paths, texts, options, limits)
        if result["skipped"]:
            warnings.warn(f"{len(result['skipped'])} examples are impossible, and were skipped", stacklevel=2)
        return result

    def ground(
        self,
        queries: Atoms | None = None,
        *,
        format: Literal["pl", "cnf", "dot"] = "pl",
        keep_all: bool = False,
        break_cycles: bool = False,
        **options: Unpack[Options],
    ) -> str:
        """The ground program that the question needs, after the interventions."""
        question, limits = self._question(queries, options)
        if one_of("format", format, ("pl", "cnf", "dot")) == "dot":
            return native.graph(self._native, question, limits)
        return native.ground(self._native, question, format == "cnf", keep_all, break_cycles, limits)

    def materialize(self, queries: Atoms | None = None, **options: Unpack[Options]) -> str:
        """The program in plain ProbLog, with the outputs of the networks that the question reaches."""
        return native.materialize(self._native, *self._question(queries, options))

    def transform(
        self,
        to: Literal["swip", "twin", "unnest", "nestnf", "deff", "foid"],
        queries: Atoms | None = None,
        *,
        at: tuple[int, int] | None = None,
        **options: Unpack[Options],
    ) -> str:
        """The program in another form. "swip" and "twin" take a question; "unnest" takes a line and column `at`."""
        if one_of("to", to, ("swip", "twin", "unnest", "nestnf", "deff", "foid")) in ("swip", "twin"):
            options["method"] = "twin" if to == "twin" else "auto"
            return self.ground(queries, **options)
        if queries is not None or (to == "unnest") != (at is not None):
            raise UsageError("a normal form takes no queries, and `at` goes with unnest", "UsageError")
        return (
            native.unnest(self._native, *at, options)
            if at
            else native.transform(self._native, native.NormalForm[to], options)
        )

    def check(self, **limits: Unpack[Limits]) -> Verdict:
        """Whether the structure is a model of the theory and, if not, the `reason`."""
        return Verdict(native.check(self._native, limits))

    def expand(
        self,
        limit: int | None = 1,
        *,
        new: int | None = None,
        show: Atoms = (),
        minimize: str | None = None,
        maximize: str | None = None,
        explain: bool = False,
        trace: bool = False,
        **limits: Unpack[Limits],
    ) -> Verdict:
        """Up to `limit` `models` that extend the structure; 0 or None is all. `new` elements may be created."""
        options = native.ExpandOptions(limit or 0, new, as_list(show), minimize, maximize, explain, trace)
        return expansion_verdict(native.expand(self._native, options, limits))

    def propagate(self, *, show: Atoms = (), **limits: Unpack[Limits]) -> Verdict:
        """What holds in every model: the `consequences`, which are `certain` or `possible`."""
        found = native.propagate(self._native, as_list(show), limits)
        return Verdict(result="unsat") if found is None else Verdict(result="sat", consequences=Structure(found))

    def query(self, formula: str, *, new: int | None = None, show: Atoms = (), **limits: Unpack[Limits]) -> Verdict:
        """Whether the formula can come true, however many elements are created, or at most `new`."""
        return query_verdict(native.query(self._native, formula, new, as_list(show), limits))

    def _question(self, queries: Atoms | None, options: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
        return make_question(queries, options, self._networks() if self._bindings else None)


def load(
    *paths: PathLike,
    language: Language | None = None,
    library_paths: Sequence[PathLike] = (),
    arguments: Sequence[str] = (),
    data: Mapping[str, PathLike] | None = None,
    **limits: Unpack[Limits],
) -> Program:
    """Reads the files as one program. Their names tell the language. `data` gives FO(C) symbols as CSV files."""
    names = [os.fspath(path) for path in paths]
    if not names:
        raise UsageError("load takes the files of a program", "UsageError")
    return Program(native.load(names, _load_options(language, library_paths, arguments, data), limits))


def parse(
    text: str,
    *,
    language: Language | None = None,
    name: str = "<text>",
    library_paths: Sequence[PathLike] = (),
    arguments: Sequence[str] = (),
    data: Mapping[str, PathLike] | None = None,
    **limits: Unpack[Limits],
) -> Program:
    """Reads a program from text. It is FO(C) if it has a vocabulary block, and otherwise ProbLog."""
    if language is None and _VOCABULARY.search(text):
        language = "foc"
    return Program(native.parse(text, name, _load_options(language, library_paths, arguments, data), limits))


def _load_options(
    language: Language | None,
    library_paths: Sequence[PathLike],
    arguments: Sequence[str],
    data: Mapping[str, PathLike] | None,
) -> Any:
    named = None if language is None else native.Language[one_of("language", language, ("problog", "foc"))]
    tables = [(symbol, os.fspath(path)) for symbol, path in (data or {}).items()]
    return native.load_options(named, [os.fspath(path) for path in library_paths], as_list(arguments), tables)


def _examples_text(examples: Any) -> str:
    rows: Iterable[Mapping[str, Any]] = examples.to_dict("records") if is_frame(examples) else examples
    return "\n---\n".join(
        "\n".join(
            f"evidence({atom},{value_text(atom, value)})." for atom, value in row.items() if not is_missing(value)
        )
        for row in rows
    )
