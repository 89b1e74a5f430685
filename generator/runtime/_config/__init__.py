"""Config files: the public functions.

Their bodies are imported by name, so that neither a program nor a type checker reads
code that it does not use.
"""

from dataclasses import dataclass, field
from importlib import import_module
from os import PathLike
from typing import Any, Literal

from .._message import M, Message


@dataclass(frozen=True)
class Change:
    """One difference between two messages. It prints as `path: old -> new`."""

    path: str
    """Proto field names, indices and keys, such as `mounts["data"].path`."""
    old: Any
    """The value as its accessor gives it; `None` if it is unset or was added."""
    new: Any
    """The value as its accessor gives it; `None` if it is unset or was removed."""
    _shown: str = field(default="", repr=False, compare=False)

    def __str__(self) -> str:
        shown = self._shown or f"{self.old!r} -> {self.new!r}"
        return f"{self.path}: {shown}" if self.path else shown


def load(
    cls: type[M],
    path: str | PathLike[str],
    *,
    format: Literal["text", "json", "yaml", "binary"] | None = None,
) -> M:
    """Reads a text, JSON, YAML or binary file; by its suffix unless `format` is given.

    Raises `DecodeError`, with a line `file:line:column: path: cause` for each error,
    or `UninitializedError` if only required fields are missing.
    """
    message: M = _part("files").load(cls, path, format)
    return message


def save(
    message: Message,
    path: str | PathLike[str],
    *,
    format: Literal["text", "json", "yaml", "binary"] | None = None,
) -> None:
    """Writes a file atomically, with the same bytes for the same message.

    Raises `ValueError`, and writes nothing, if the format cannot hold all the data.
    """
    _part("files").save(message, path, format)


def diff(a: M, b: M) -> list[Change]:
    """What changes from `a` to `b`, looking inside `Any`. Empty if they mean the same."""
    changes: list[Change] = _part("compare").diff(a, b)
    return changes


def to_source(message: Message) -> str:
    """A Python module that defines `message` as `config`.

    Raises `ValueError` if the message holds data that constructors cannot express.
    """
    source: str = _part("source").to_source(message)
    return source


def _part(name: str) -> Any:
    return import_module(f"{__name__}.{name}")


Change.__module__ = __name__.rpartition(".")[0]
