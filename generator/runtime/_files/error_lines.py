"""Gives each error in a YAML, JSON or text-format file its line and column.

Readers and decoders know only offsets into the text. They raise a `SourceError` for
bad syntax, and add to an `ErrorList` for a bad field or value.
"""

import re
from bisect import bisect_right
from typing import Literal, NamedTuple

from .._errors import DecodeError, UninitializedError
from .._loading import cached_property
from .._reflect.path import Path, with_path

LINE_END = re.compile(r"\r\n?|\n")

Level = Literal["error", "missing", "strict", "warning"]
"""`missing` is for a required field. `strict` is for what `load` accepts but the
format's own reader refuses."""


class Position(NamedTuple):
    """A line and a column, counted from 1, in characters."""

    line: int
    column: int


class SourceError(Exception):
    """An error at one position, which stops the reading or editing of a file.

    Its cause quotes no value, since only a schema can tell which ones are secret.
    """

    def __init__(self, place: Position, cause: str) -> None:
        super().__init__(f"{place.line}:{place.column}: {cause}")
        self.place, self.cause = place, cause


class SourceText:
    """A file's text, with its BOM and line ends. It turns offsets into positions."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.start = 1 if text.startswith("\ufeff") else 0

    @cached_property
    def line_starts(self) -> list[int]:
        return [self.start, *(match.end() for match in LINE_END.finditer(self.text))]

    def place(self, offset: int) -> Position:
        line = bisect_right(self.line_starts, offset, lo=1)
        return Position(line, offset - self.line_starts[line - 1] + 1)

    def error_at(self, offset: int, cause: str) -> SourceError:
        return SourceError(self.place(offset), cause)


class Note(NamedTuple):
    """An error or a warning about the value at `path`."""

    place: Position
    path: Path
    cause: str

    @property
    def with_path(self) -> str:
        return with_path(self.path, self.cause)

    def __str__(self) -> str:
        return f"{self.place.line}:{self.place.column}: {self.with_path}"


class ErrorList:
    """The errors and warnings of one file, collected so that all are shown at once."""

    def __init__(self, source: SourceText) -> None:
        self._source = source
        # Keyed so that an error in a YAML anchor is listed once, not once per alias.
        self._found: dict[tuple[int, str], tuple[Level, Path]] = {}

    def add(self, offset: int, path: Path, cause: str, level: Level) -> None:
        self._found.setdefault((offset, cause), (level, path))

    def notes(self, *levels: Level) -> list[Note]:
        return [
            Note(self._source.place(offset), path, cause)
            for (offset, cause), (level, path) in sorted(self._found.items())
            if level in levels
        ]

    def raise_if_any(self, file: str | None, partial: bool) -> None:
        """`file` is `None` for a command-line value. `partial` allows missing fields."""
        errors = self.notes("error")
        found = errors if partial else self.notes("error", "missing")
        if found:
            lines = [f"{file}:{note}" if file else note.with_path for note in found]
            kind = DecodeError if errors else UninitializedError
            raise kind("\n".join(lines)) from None
