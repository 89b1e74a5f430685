"""`Path`: the address of a value in a message, and its spelling."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from .._errors import REDACTED, brief, mismatch

if TYPE_CHECKING:
    from .fields import Field

Key: TypeAlias = str | int | bytes
"""A list's index or a map's key, which is `bytes` only if it is not UTF-8."""


class FieldStep(str):
    """A field's name in a `Path`. It knows its field, so the path can hide secrets."""

    field: "Field"


class At(NamedTuple):
    """A step to an element or a map entry, written `[0]` or `["data"]`."""

    key: Key


EVERY = At(b"*")
"""The step `[*]`. No real key equals it, as a key is bytes only if it is not UTF-8."""


class Where(NamedTuple):
    """A step to the one element whose field has a value, written `[name="app"]`."""

    field: str
    value: object


Step: TypeAlias = str | At | Where
"""A `str` is a `Field.path_step` or `Field.step`, or the name of a oneof."""

_NAME = r"(\w+|\[[A-Za-z_][\w.]*\])"
_BRACKET = r'\[ *+(?:(\w+) *= *+)?("(?:[^"\\]++|\\.)*+"|[^]["]*+) *\]'


class PathSyntaxError(ValueError):
    """Text that is not a path. `start` is as much of it as could be read."""

    def __init__(self, cause: str, start: "Path") -> None:
        super().__init__(cause)
        self.start = start


class Path(tuple[Step, ...]):
    """The steps from a message to a value. An `Any`'s payload has the path of the `Any`.

    Map keys inside a redacted field are secret too, so `str` hides them. `exact` does not.
    """

    __slots__ = ()

    def to(self, step: str) -> "Path":
        return Path((*self, step))

    def at(self, key: Key) -> "Path":
        return Path((*self, At(key)))

    @property
    def parent(self) -> "Path":
        return Path(self[:-1])

    @property
    def exact(self) -> str:
        """What `parse` reads back, secrets included."""
        return "".join(map(_spelled, self)).removeprefix(".")

    @property
    def redacted(self) -> bool:
        """Whether it leads to or into a field whose value must not be shown."""
        return any(map(_is_redacted, self))

    @property
    def before_secrets(self) -> "Path":
        """The path up to its first secret step, which is safe to print."""
        return Path(self[: next(self._secrets(), None)])

    def _secrets(self) -> Iterator[int]:
        """Which steps hold a secret. A list's index is none."""
        is_inside = is_key = False
        for index, step in enumerate(self):
            if isinstance(step, str):
                is_inside = is_inside or _is_redacted(step)
            elif (is_inside and (is_key or type(step[0]) is not int)) or (
                isinstance(step, Where) and _is_redacted(step.field)
            ):
                yield index
            is_key = isinstance(step, FieldStep) and step.field.shape == "map"

    def __str__(self) -> str:
        parts = [*map(_spelled, self)]
        for index in self._secrets():
            step = self[index]
            label = f"{step.field}=" if isinstance(step, Where) else ""
            parts[index] = f"[{label}{REDACTED}]"
        return "".join(parts).removeprefix(".")

    def __repr__(self) -> str:
        return f"Path.parse({str(self)!r})"

    @staticmethod
    def parse(text: object) -> "Path":
        if not isinstance(text, str):
            raise mismatch("a path as a str", text)
        path, end = Path.parse_start(text)
        if end < len(text):
            cause = f'expected .name, [index] or ["key"] at {brief(text[end:])}'
            raise PathSyntaxError(f"{brief(text)} is not a path: {cause}", path)
        return path

    @staticmethod
    def parse_start(text: str) -> "tuple[Path, int]":
        """The path with which `text` starts, and where it ends."""
        steps: list[Step] = []
        end = 0
        while True:
            if found := re.compile(r"\." * bool(steps) + _NAME).match(text, end):
                steps.append(found[1])
            elif found := re.compile(_BRACKET).match(text, end):
                steps.append(_bracket(found[1], found[2], text[: found.end()], steps))
            else:
                return Path(steps), end
            end = found.end()


def _is_redacted(step: Step) -> bool:
    return isinstance(step, FieldStep) and step.field.redacted


def _bracket(field: str | None, literal: str, text: str, before: list[Step]) -> Step:
    import json

    if literal.strip() == "*" and not field:
        return EVERY
    try:
        value = json.loads(literal)
    except (ValueError, RecursionError):
        value = None
    if field and isinstance(value, str | int | float):
        return Where(field, value)
    if isinstance(value, str | int):
        return At(value)
    meant = (
        _spelled(Where(field, bare) if field else At(bare))
        if (bare := literal.strip(" '\"")[:70])
        else "[0]"
    )
    raise PathSyntaxError(
        f"{brief(text)} is not a path: brackets hold a JSON number, boolean or "
        f"string in double quotes; did you mean {meant}?",
        Path(before),
    )


def _spelled(step: Step) -> str:
    if isinstance(step, str):
        return f".{step}"
    if step == EVERY:
        return "[*]"
    if type(step[0]) is int:
        return f"[{step[0]}]"
    import json

    literal = json.dumps(step[-1], ensure_ascii=False, default=repr)
    return f"[{step.field}={literal}]" if isinstance(step, Where) else f"[{literal}]"


def with_path(path: Path, text: object) -> str:
    """`path: text`, or just the text if it is about the message itself."""
    return f"{path}: {text}" if path else str(text)
