"""A config: a message, and where each of its parts is written."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from .problems import Problem
from .python_configs import tracebacks
from .runtime import Place, runtime_of

if TYPE_CHECKING:
    from .python_configs.script import Script
    from .runtime import FieldPath, FileMessage, Message, Runtime


@dataclass
class Config:
    """A message that comes from a data file, from a Python file, or from neither."""

    message: Message
    file: str
    data: FileMessage | None = None
    script: Script | None = None
    name: str | None = None
    """Its key in `configs`."""

    @cached_property
    def runtime(self) -> Runtime:
        return runtime_of(type(self.message))

    @property
    def variable(self) -> str:
        return "config" if self.name is None else "configs"

    @property
    def label(self) -> str:
        """How Python would name it."""
        return self.variable + ("" if self.name is None else f"[{self.name!r}]")

    @property
    def title(self) -> str:
        """Its file; with its line, if the file may hold other configs too."""
        decoded = self.data and self.data.decoded
        if (
            self.data
            and decoded
            and (decoded.at or len(self.data.source.documents) > 1)
        ):
            start = decoded.root.node.start if decoded.root.node else 0
            return f"{self.file}:{decoded.document.place(start).line}"
        return self.file

    def places(self, path: FieldPath | None) -> list[Place]:
        """Where the value at a path is written, and then the calls that led there."""
        if self.script is None:
            if self.data and path is not None:
                return [self.data.place(path)]
            return [Place(self.file)]
        calls = self.script.calls(self.message, path) if path is not None else []
        return calls or [tracebacks.assignment(self.file, self.variable)]


class Finding(NamedTuple):
    """Something wrong with a config, before its place in the file has been looked up."""

    config: Config
    path: FieldPath | None
    message: str
    rule: str = ""
    severity: Literal["error", "warning"] = "error"

    def at(self, place: Place) -> Problem:
        return Problem(
            place, self.message, str(self.path or ""), self.rule, self.severity
        )

    @property
    def text(self) -> str:
        return self.at(Place("")).summary
