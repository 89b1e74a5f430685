"""Errors and warnings about configs, and the forms in which they are printed."""

import json
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from ..errors import InputError
from .runtime import Place


class Problem(NamedTuple):
    """One error or warning."""

    place: Place
    message: str
    path: str = ""
    """The path of the value in its message, such as `clusters[0].name`."""
    rule: str = ""
    severity: Literal["error", "warning"] = "error"
    notes: Sequence[str] = ()
    """Whole lines that follow it."""
    text: str = ""
    """The line to print, if that is not made of the parts above."""

    @classmethod
    def in_python(cls, place: Place, message: str, *notes: str) -> "Problem":
        """An error in Python code, which prints as mypy's do."""
        return cls(place, message, notes=notes, text=f"{place}: error: {message}")

    @property
    def summary(self) -> str:
        """Its path, message and rule."""
        text = f"{self.path}: {self.message}" if self.path else self.message
        return f"{text} [{self.rule}]" if self.rule else text

    def __str__(self) -> str:
        label = "warning: " * (self.severity == "warning")
        return "\n".join(
            [self.text or f"{self.place}: {label}{self.summary}", *self.notes]
        )


class ConfigError(InputError):
    """An `InputError` that knows the place of each of its problems."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__("\n".join(map(str, problems)))
        self.problems = problems


def problems_of(error: Exception, file: str) -> Sequence[Problem]:
    if isinstance(error, ConfigError):
        return error.problems
    text = str(error)
    message = text.removeprefix(f"{file}: ").removeprefix("error: ")
    return [Problem(Place(file), message, text=text)]


def as_json(problems: Iterable[Problem]) -> str:
    """A list of objects. A file, line or column that is not known is null."""
    objects = [
        {
            "file": problem.place.file or None,
            "line": problem.place.line or None,
            "column": problem.place.column or None,
            "path": problem.path,
            "rule": problem.rule,
            "severity": problem.severity,
            "message": problem.message,
        }
        for problem in problems
    ]
    return json.dumps(objects, indent=2)


_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def as_annotation(problem: Problem) -> str:
    """A workflow command of GitHub Actions."""
    values = zip(("file", "line", "col"), problem.place, strict=True)
    known = [f"{key}={str(v).translate(_PROPERTY_ESCAPES)}" for key, v in values if v]
    text = "\n".join([problem.summary, *problem.notes]).translate(_ESCAPES)
    return f"::{problem.severity} {','.join(known)}".rstrip() + f"::{text}"
