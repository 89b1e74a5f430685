"""Gives each error in a YAML, JSON or text-format file its line and column."""

from typing import NamedTuple

from .._reflect.path import Path, with_path


class Position(NamedTuple):
    """A line and a column, counted from 1, in characters."""

    line: int
    column: int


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
