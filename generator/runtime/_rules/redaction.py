"""Keeps the values of redacted fields out of violations."""

import json
import re

from .._errors import REDACTED
from .._loading import cached_property
from .._reflect.fields import Field, as_text, set_fields
from .._reflect.path import Path, Step
from .._reflect.route import printable
from .._reflect.walk import Node, walk
from .._upb.types import RawMessage


class Secrets:
    """The redacted values in a message, looked for only when a violation needs it."""

    def __init__(self, root: RawMessage) -> None:
        self._root = root
        self._patterns: dict[Path, str] = {}

    @cached_property
    def _fields(self) -> dict[Path, list[tuple[Node, Field]]]:
        found: dict[Path, list[tuple[Node, Field]]] = {}
        for node in walk(self._root):
            for field in set_fields(node.raw):
                if field.redacted or node.redacted:
                    found.setdefault(node.path_to(field), []).append((node, field))
        return found

    @cached_property
    def _within(self) -> dict[tuple[Step, ...], list[Path]]:
        """For each path, those of the redacted fields below it."""
        found: dict[tuple[Step, ...], list[Path]] = {}
        for path in self._fields:
            for end in range(len(path)):
                found.setdefault(path[:end], []).append(path)
        return found

    def joined(self, node: Node, path: Path) -> Path:
        """From the root, a path that a policy has given from `node`."""
        return Path(
            (*node.path, *(printable(node.raw, path) if self._fields else path))
        )

    def hidden(self, text: str, subject: Path) -> str:
        """`text`, written of the value at `subject`, without the secrets in it."""
        if subject not in self._patterns:
            self._patterns[subject] = self._pattern(subject)
        pattern = self._patterns[subject]
        return re.sub(pattern, REDACTED, text) if pattern else text

    def _pattern(self, subject: Path) -> str:
        around = [Path(subject[: end + 1]) for end in range(len(subject))]
        words = {
            word
            for path in [*around, *self._within.get(subject, ())]
            for node, field in self._fields.get(path, ())
            for value in _scalars(node.raw, field)
            for word in _spellings(value)
        }
        # A short value is hidden only as a whole word, or the rest would give it away.
        return "|".join(
            re.escape(word) if len(word) > 3 else rf"(?<!\w){re.escape(word)}(?!\w)"
            for word in sorted(filter(None, words), key=len, reverse=True)
        )


def _scalars(raw: RawMessage, field: Field) -> list[object]:
    if field.shape == "single":
        return [] if field.message else [field.get(raw)]
    items = field.items(raw)
    keys = [key for key, _ in items if field.key]
    return [*keys, *(value for _, value in items if not field.message)]


def _spellings(value: object) -> list[str]:
    if isinstance(value, bytes):
        return [as_text(value), repr(value)[2:-1], value.hex()]
    if isinstance(value, str):
        return [value, repr(value)[1:-1], json.dumps(value)[1:-1]]
    return [str(value), str(value).removesuffix(".0")]
