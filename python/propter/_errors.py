"""What Propter raises when it cannot answer."""

from __future__ import annotations

from typing import NamedTuple


class Place(NamedTuple):
    """Lines and columns start at 1. Column 0 means the whole line."""

    file: str
    line: int
    column: int
    text: str


class Error(Exception):
    """Its text is what the command prints: the place, the cause, the source line and what to do."""

    __module__ = "propter"

    def __init__(
        self, message: str, kind: str = "InvalidValue", place: Place | None = None, help: str = "", rendered: str = ""
    ) -> None:
        super().__init__(message, kind, place, help, rendered)
        self.message = message
        self.kind = kind
        self.place = place
        self.help = help
        self.file = place.file if place else None
        self.line = place.line if place else None
        self.column = place.column if place else None
        self._text = rendered.removeprefix("error: ").rstrip() or (f"{message}\nhelp: {help}" if help else message)

    def __str__(self) -> str:
        return self._text


class InputError(Error, ValueError):
    """Something is wrong in a program, a table, a picture or a network's output."""

    __module__ = "propter"


class UsageError(Error, ValueError):
    """The question cannot be asked of this program, or in this way."""

    __module__ = "propter"


class LimitError(Error):
    """There was no answer within the limit on time or memory."""

    __module__ = "propter"
