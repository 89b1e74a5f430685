"""JSON. `json` does the parsing; it keeps no places, so they are matched up after."""

import json
import re
from collections.abc import Iterator

from .document import TOO_DEEP, Document, Entry, Mapping, Node, Scalar, Sequence

# In valid JSON, this matches each key, scalar and bracket.
_TOKENS = re.compile(r'[\s,:]*+("(?:[^"\\]++|\\.)*+"|[\[\]{}]|[^\s,\]}]+)')
_LAST_COMMA = re.compile(r",\s*[\]}]")


class _Pairs(list[tuple[str, object]]):
    __slots__ = ()


class JsonDocument(Document):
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
            return _placed(data, _TOKENS.finditer(self.text, self.start))
        except RecursionError:
            raise self.malformed(self.start, TOO_DEEP) from None
        except json.JSONDecodeError as error:
            cause = f"invalid JSON: {error.msg.removesuffix(' at')}"
            if text.startswith(("//", "/*", "#"), error.pos):
                cause = "invalid JSON: it has no comments; YAML and the text format do"
            elif _LAST_COMMA.match(
                text, len(text[: error.pos + 1].rstrip("]} \t\r\n")) - 1
            ):
                cause = "invalid JSON: no comma may come before a closing bracket"
            raise self.malformed(self.start + error.pos, cause) from None


def _placed(data: object, tokens: Iterator[re.Match[str]]) -> Node:
    token = next(tokens)
    start, end = token.span(1)
    if type(data) is str:
        return Scalar(start, end, data, "quoted")
    if not isinstance(data, list):
        return Scalar(start, end, token[1], "bare")
    entries = []
    data.reverse()  # Used up as it goes, so that both trees are never whole at once.
    if type(data) is _Pairs:
        while data:
            name, value = data.pop()
            first, last = next(tokens).span(1)
            key = Scalar(first, last, name, "quoted")
            entries.append(Entry(first, key, _placed(value, tokens)))
        return Mapping(start, next(tokens).end(), entries)
    while data:
        node = _placed(data.pop(), tokens)
        entries.append(Entry(node.start, None, node))
    return Sequence(start, next(tokens).end(), entries)
