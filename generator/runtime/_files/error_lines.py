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

    def __init__(self, text: str, first_line: int = 1) -> None:
        self.text = text
        self.first_line = first_line
        """More than 1 for a later document of a YAML file."""
        self.start = 1 if text.startswith("\ufeff") else 0

    @cached_property
    def line_starts(self) -> list[int]:
        return [self.start, *(match.end() for match in LINE_END.finditer(self.text))]

    def place(self, offset: int) -> Position:
        line = bisect_right(self.line_starts, offset, lo=1)
        column = offset - self.line_starts[line - 1] + 1
        return Position(self.first_line + line - 1, column)

    def error_at(self, offset: int, cause: str) -> SourceError:
        return SourceError(self.place(offset), cause)


class Note(NamedTuple):
    """An error or a warning about the value at `path`."""

    place: Position
    path: Path
    cause: str
    subject: str = ""
    """The full name of the reserved field or unknown type that it is about, if any."""

    @property
    def with_path(self) -> str:
        return with_path(self.path, self.cause)

    def __str__(self) -> str:
        return f"{self.place.line}:{self.place.column}: {self.with_path}"


class InvalidFile(ValueError):
    """All that is wrong with a file. `load` raises `as_public()` in its place."""

    def __init__(
        self, file: str, notes: list[Note], only_missing: bool = False
    ) -> None:
        lines = [f"{file}:{note}" if file else note.with_path for note in notes]
        super().__init__("\n".join(lines))
        self.notes, self._only_missing = notes, only_missing

    @classmethod
    def of(cls, file: str, error: SourceError) -> "InvalidFile":
        return cls(file, [Note(error.place, Path(), error.cause)])

    def as_public(self) -> ValueError:
        """The same text in a public class, which can be pickled."""
        return (UninitializedError if self._only_missing else DecodeError)(str(self))


class ErrorList:
    """The errors and warnings of one file, collected so that all are shown at once."""

    def __init__(self, source: SourceText) -> None:
        self._source = source
        # Keyed so that an error in a YAML anchor is listed once, not once per alias.
        self._found: dict[tuple[int, str], tuple[Level, Path, str]] = {}

    def add(
        self, offset: int, path: Path, cause: str, level: Level, subject: str = ""
    ) -> None:
        self._found.setdefault((offset, cause), (level, path, subject))

    def notes(self, *levels: Level) -> list[Note]:
        return [
            Note(self._source.place(offset), path, cause, subject)
            for (offset, cause), (level, path, subject) in sorted(self._found.items())
            if level in levels
        ]

    def raise_if_any(self, file: str, partial: bool) -> None:
        """`file` is empty for a command-line value. `partial` allows missing fields."""
        errors = self.notes("error")
        if found := errors if partial else self.notes("error", "missing"):
            raise InvalidFile(file, found, only_missing=not errors)
