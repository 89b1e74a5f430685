# mypy: disable-error-code="import-untyped, import-not-found"
"""Keeps the values of redacted fields out of violations."""

import json
import re
from base64 import b64encode
from functools import cache

from google.protobuf import text_encoding

from .._errors import REDACTED
from .._loading import cached_property
from .._operations.path_resolver import printable
from .._protobuf.types import RawMessage
from .._reflect.fields import Field, as_text, set_fields
from .._reflect.path import Path, Step
from .._reflect.walk import Node, walk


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

    def redact(self, text: str, subject: Path) -> str:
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
            _escaped(word) if len(word) > 3 else rf"(?<!\w){_escaped(word)}(?!\w)"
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
        escaped = repr(value)[2:-1], text_encoding.CEscape(value, as_utf8=False)
        return [as_text(value), *escaped, value.hex(), b64encode(value).decode()]
    return (
        [value]
        if isinstance(value, str)
        else [f"{value}", f"{value}".removesuffix(".0")]
    )


def _escaped(word: str) -> str:
    """A pattern for `word` with any of its characters escaped, once or several times."""
    parts = [r"\\*+" + _character(c) for c in word if c != "\\"]
    return "".join(parts) + r"\\++" * word.endswith("\\")


@cache
def _character(c: str) -> str:
    """As itself, or as Python, JSON or the text format escapes it, after the backslash."""
    if c.isascii() and c.isalnum():
        return c
    data = c.encode()
    octal = "".join(f"\\{byte:03o}" for byte in data)
    forms = {c, octal, ascii(c)[1:-1], repr(data)[2:-1], json.dumps(c)[1:-1]}
    patterns = (r"\\++".join(map(re.escape, f.lstrip("\\").split("\\"))) for f in forms)
    return f"(?:{'|'.join(sorted(patterns))})"
