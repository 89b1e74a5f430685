"""Parses JSON with the `json` module, then finds the offset of each value."""

import json
import re
from collections.abc import Iterator

from ..._protobuf.binary import TOO_DEEP
from .document import Document, Entry, Mapping, Node, Scalar, Sequence

# In valid JSON, this matches each key, scalar and bracket.
_TOKENS = re.compile(r'[\s,:]*+("(?:[^"\\]++|\\.)*+"|[\[\]{}]|[^\s,\]}]+)')
_TRAILING_COMMA = re.compile(r",\s*[\]}]")


class _Pairs(list[tuple[str, object]]):
    """An object's keys and values, in order and with any duplicates."""

    __slots__ = ()


class JsonDocument(Document):
    """A parsed JSON file."""

    format = "json"

    def read(self) -> Node | None:
        text = self.text[self.start :]
        if not text or text.isspace():
            return None
        try:
            # Numbers are read from their text later, by the type of their field.
            data = json.loads(
                text, object_pairs_hook=_Pairs, parse_int=len, parse_float=len
            )
            return _to_node(data, _TOKENS.finditer(self.text, self.start))
        except RecursionError:
            raise self.error_at(self.start, TOO_DEEP) from None
        except json.JSONDecodeError as error:
            cause = f"invalid JSON: {error.msg.removesuffix(' at')}"
            before = text[: error.pos + 1].rstrip("]} \t\r\n")
            if text.startswith(("//", "/*", "#"), error.pos):
                cause = "invalid JSON: it has no comments; YAML and the text format do"
            elif _TRAILING_COMMA.match(text, len(before) - 1):
                cause = "invalid JSON: no comma may come before a closing bracket"
            raise self.error_at(self.start + error.pos, cause) from None


def _to_node(data: object, tokens: Iterator[re.Match[str]]) -> Node:
    """Builds the node of parsed `data`, taking its offsets from the next tokens."""
    token = next(tokens)
    start, end = token.span(1)
    if type(data) is str:
        return Scalar(start, end, data, "quoted")
    if not isinstance(data, list):
        return Scalar(start, end, token[1], "bare")
    entries = []
    data.reverse()  # Popping frees `data` while the nodes are built.
    if type(data) is _Pairs:
        while data:
            name, value = data.pop()
            first, last = next(tokens).span(1)
            key = Scalar(first, last, name, "quoted")
            entries.append(Entry(first, key, _to_node(value, tokens)))
        return Mapping(start, next(tokens).end(), entries)
    while data:
        node = _to_node(data.pop(), tokens)
        entries.append(Entry(node.start, None, node))
    return Sequence(start, next(tokens).end(), entries)
