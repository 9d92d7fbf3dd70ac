"""Exact counterfactuals and causal models, for ProbLog and FO(C) programs.

>>> import propter
>>> program = propter.parse("0.5::treated. 0.4::responds. 0.2::hardy. well :- treated, responds. well :- hardy.")
>>> round(program.prob("well", evidence=["treated", "well"], intervene={"treated": False})["well"], 6)
0.384615
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from propter._errors import Error, InputError, LimitError, Place, UsageError

if TYPE_CHECKING:
    from propter import dask as dask
    from propter import torch as torch
    from propter._model import Model, load_model
    from propter._program import Program, load, parse
    from propter._question import Answer
    from propter._statistics import calibration, estimate
    from propter._structures import Structure, Verdict

    __version__: str

__all__ = [
    "Answer",
    "Error",
    "InputError",
    "LimitError",
    "Model",
    "Place",
    "Program",
    "Structure",
    "UsageError",
    "Verdict",
    "calibration",
    "estimate",
    "load",
    "load_model",
    "parse",
]

# Imported on first use: the `propter` command must not wait for NumPy, and PyTorch and Dask are optional.
_HOMES = {
    "_model": ("Model", "load_model"),
    "_native": ("__version__",),
    "_program": ("Program", "load", "parse"),
    "_question": ("Answer",),
    "_statistics": ("calibration", "estimate"),
    "_structures": ("Structure", "Verdict"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in ("dask", "torch"):
            return importlib.import_module(f"propter.{name}")
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(importlib.import_module(f"propter.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'propter' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
