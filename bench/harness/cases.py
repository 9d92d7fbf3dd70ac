"""How a suite describes what is to be run."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bench.harness.peers import Peer


class WrongAnswer(Exception):
    """The output is not a right answer."""


@dataclass(frozen=True)
class Contender:
    """One way to solve a case. Its name heads a column of the table."""

    name: str
    command: Sequence[str | Path]
    # From standard output to a small answer that JSON can hold. May raise WrongAnswer.
    read: Callable[[str], Any]
    peer: Peer | None = None  # None for Propter
    exit_statuses: tuple[int, ...] = (0,)
    environment: Mapping[str, str] = field(default_factory=dict)
    rival: bool = True  # False for a column that is shown but does not count as the best peer
    # For a command that times one step inside its process: from standard output to those CPU seconds.
    own_seconds: Callable[[str], float] | None = None


@dataclass(frozen=True)
class Case:
    """One row of the table."""

    name: str
    # Writes the inputs to a scratch folder, in which the commands then run. Propter's contender comes first.
    prepare: Callable[[Path], Sequence[Contender]]
    agree: Callable[[Any, Any], bool] | None = operator.eq  # None where the answers cannot be compared
