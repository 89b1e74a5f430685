# mypy: disable-error-code="import-untyped, import-not-found"
"""Removes the values of secret fields from the text of violations."""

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
    """The secret values in a message. They are collected on first use."""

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
    def _paths_below(self) -> dict[tuple[Step, ...], list[Path]]:
        """For each path, the paths of the secret fields below it."""
        found: dict[tuple[Step, ...], list[Path]] = {}
        for path in self._fields:
            for end in range(len(path)):
                found.setdefault(path[:end], []).append(path)
        return found

    def full_path(self, node: Node, path: Path) -> Path:
        """Joins a node's path and a policy's path, so that secret keys are hidden."""
        rest = printable(node.raw, path) if self._fields else path
        return Path((*node.path, *rest))

    def redact(self, text: str, about: Path) -> str:
        """Hides, in `text`, the secrets that are in or around the value at `about`."""
        if about not in self._patterns:
            self._patterns[about] = self._pattern(about)
        pattern = self._patterns[about]
        return re.sub(pattern, REDACTED, text) if pattern else text

    def _pattern(self, about: Path) -> str:
        ancestors = [Path(about[: end + 1]) for end in range(len(about))]
        words = {
            word
            for path in [*ancestors, *self._paths_below.get(about, ())]
            for node, field in self._fields.get(path, ())
            for value in _scalars(node.raw, field)
            for word in _text_forms(value)
        }
        longest_first = sorted(filter(None, words), key=len, reverse=True)
        return "|".join(map(_word_pattern, longest_first))


def _scalars(raw: RawMessage, field: Field) -> list[object]:
    if field.shape == "single":
        return [] if field.message else [field.get(raw)]
    items = [*field.items(raw)]
    keys = [key for key, _ in items if field.key]
    return [*keys, *(value for _, value in items if not field.message)]


def _text_forms(value: object) -> list[str]:
    if isinstance(value, bytes):
        escaped = repr(value)[2:-1], text_encoding.CEscape(value, as_utf8=False)
        return [as_text(value), *escaped, value.hex(), b64encode(value).decode()]
    text = str(value)
    return [text] if isinstance(value, str) else [text, text.removesuffix(".0")]


def _word_pattern(word: str) -> str:
    """A pattern for `word` with any of its characters escaped, once or several times."""
    parts = [r"\\*+" + _character_pattern(c) for c in word if c != "\\"]
    pattern = "".join(parts) + (r"\\++" if word.endswith("\\") else "")
    # A short value is hidden only as a whole word. Gaps in other words would reveal it.
    return pattern if len(word) > 3 else rf"(?<!\w){pattern}(?!\w)"


@cache
def _character_pattern(c: str) -> str:
    """Matches a character, or its Python, JSON or text escape past the backslash."""
    if c.isascii() and c.isalnum():
        return c
    data = c.encode()
    octal = "".join(f"\\{byte:03o}" for byte in data)
    forms = {c, octal, ascii(c)[1:-1], repr(data)[2:-1], json.dumps(c)[1:-1]}
    patterns = (r"\\++".join(map(re.escape, f.lstrip("\\").split("\\"))) for f in forms)
    return f"(?:{'|'.join(sorted(patterns))})"
