# mypy: disable-error-code="import-untyped, import-not-found"
"""Parses YAML from PyYAML's events, so that PyYAML never guesses a scalar's type.

PyYAML's own tree builder has no limits, and its C version crashes on deep nesting.
"""

import re
from collections.abc import Iterator
from typing import Protocol, cast

import yaml

from ..._protobuf.binary import MAX_DEPTH, TOO_DEEP
from ..error_lines import SourceError
from .document import (
    Alias,
    Document,
    Entry,
    Ignored,
    Mapping,
    Merge,
    Node,
    Properties,
    Scalar,
    Sequence,
    is_null,
    resolved,
    skip,
)

MAX_LEVELS = 2 * MAX_DEPTH + 10  # A list of messages takes two levels.
MAX_ALIASED_VALUES = 250_000
MAX_ALIASED_TEXT = 32 * 2**20

CORE_TAG = "tag:yaml.org,2002:"
_STRING_TAGS = frozenset(["!", f"{CORE_TAG}str", f"{CORE_TAG}binary"])
_OTHER_TYPES = ("null", "bool", "int", "float", "timestamp", "seq", "map", "merge")
_OTHER_TAGS = frozenset(CORE_TAG + name for name in _OTHER_TYPES)
_IGNORE = "!ignore"
# This does not quote the tag, which may be the start of an unquoted secret.
_UNKNOWN_TAG = "unsupported YAML tag; put text that starts with ! in quotes"

_REST = r"[^\r\n\x85\u2028\u2029]*+"
_COMMENT = re.compile(f"#{_REST}")
_SPACE = re.compile(rf"(?:[ \t\r\n\x85\u2028\u2029,]++|#{_REST})*+")
_COLON = re.compile(rf"(?:(?:\s++|#{_REST})*+:)?")
_PROPERTY = re.compile(r"&[\w-]+|!<[^>]*>|![^\s,\[\]{}]*")
_LINE = re.compile(_REST)


class _Mark(Protocol):
    index: int
    line: int


class _Event(Protocol):
    start_mark: _Mark
    end_mark: _Mark
    anchor: str | None
    tag: str | None
    value: str
    style: str | None
    flow_style: bool | None


class YamlDocument(Document):
    """A parsed YAML file of one document."""

    format = "yaml"

    def read(self) -> Node | None:
        if bad := yaml.reader.Reader.NON_PRINTABLE.search(self.text):
            cause = f"invalid YAML: it cannot hold the character {bad[0]!r}"
            raise self.error_at(bad.start(), cause)
        loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        events = yaml.parse(self.text[self.start :], loader)
        self._events = cast(Iterator[_Event], events)
        self._anchors: dict[str, tuple[Scalar | Sequence | Mapping, int, int]] = {}
        # Counts of values and characters, in all and from aliases, to limit expansion.
        self._values = self._size = self._aliased_values = self._aliased_size = 0
        self._scalars_with_hash: list[tuple[int, int]] = []
        found = None
        try:
            for event in self._events:
                if not isinstance(event, yaml.DocumentStartEvent):
                    continue
                node = self._node(next(self._events), 0)
                if is_null(resolved(node)):
                    continue
                if found is not None:
                    cause = "a second YAML document; a config is one"
                    raise self.error_at(node.start, cause)
                found = node
        except yaml.MarkedYAMLError as error:
            raise self._syntax_error(error) from None
        return found

    def comment_spans(self) -> Iterator[tuple[int, int]]:
        offset = 0
        for start, end in [*self._scalars_with_hash, (len(self.text), 0)]:
            for match in _COMMENT.finditer(self.text, offset, start):
                yield match.span()
            offset = end

    def _node(self, event: _Event, level: int, is_key: bool = False) -> Node:
        """Reads a node with its anchor and tag."""
        start = self.start + event.start_mark.index
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, start)
        if level > MAX_LEVELS:
            raise self.error_at(start, TOO_DEEP)
        if event.anchor is None and event.tag is None:
            return self._content(event, start, level)
        tag = None if is_key and event.tag == _IGNORE else event.tag
        if tag and tag not in _STRING_TAGS and tag not in _OTHER_TAGS:
            raise self.error_at(start, _UNKNOWN_TAG)
        end = skip(_PROPERTY, self.text, start)
        if event.anchor and event.tag:
            end = skip(_PROPERTY, self.text, skip(_SPACE, self.text, end))
        values, size = self._values, self._size
        stop = self.start + event.end_mark.index
        is_empty = isinstance(event, yaml.ScalarEvent) and stop <= end
        content = stop if is_empty else skip(_SPACE, self.text, end)
        node = self._content(event, content, level)
        if tag and isinstance(node, Scalar) and node.style != "block":
            node.style = "bare" if tag in _OTHER_TAGS else "quoted"
        self.properties[node] = Properties(start, end, event.anchor, event.tag)
        if event.anchor:
            self._anchors[event.anchor] = node, self._values - values, self._size - size
        return node

    def _content(
        self, event: _Event, start: int, level: int
    ) -> Scalar | Sequence | Mapping:
        self._values += 1
        if isinstance(event, yaml.ScalarEvent):
            return self._scalar(event, start)
        is_list = isinstance(event, yaml.SequenceStartEvent)
        text, flow, entries = self.text, bool(event.flow_style), []
        # In `[{a: 1}: 2]` the brace is the key's, and the event is empty.
        event_end = self.start + event.end_mark.index
        has_bracket = flow and event_end > start and text[event_end - 1] in "[{"
        end = start + 1 if has_bracket else start
        while not isinstance(inner := next(self._events), yaml.CollectionEndEvent):
            first = skip(_SPACE, text, end)
            if is_list:
                entry = Entry(first, None, self._node(inner, level + 1))
            else:
                entry = self._pair(first, inner, level + 1)
            value = entry.value
            is_empty = type(value) is Scalar and not value.size
            if is_empty and value not in self.properties:
                after = skip(_COLON, text, entry.key.end) if entry.key else first + 1
                value.start = after
            entries.append(entry)
            end = value.end
        if has_bracket:
            end = self.start + cast(_Event, inner).end_mark.index
        return (Sequence if is_list else Mapping)(start, end, entries, flow)

    def _pair(self, start: int, event: _Event, level: int) -> Entry:
        key = self._node(event, level, is_key=True)
        name, kind = resolved(key), Entry
        if getattr(event, "tag", None) == _IGNORE:
            kind = Ignored
        elif type(name) is Scalar and name.text == "<<" and name.style == "bare":
            kind = Merge
        return kind(start, key, self._node(next(self._events), level))

    def _scalar(self, event: _Event, start: int) -> Scalar:
        text, end = self.text, self.start + event.end_mark.index
        self._size += len(event.value)
        node = Scalar(start, end, event.value, "quoted" if event.style else "bare")
        if event.style in ("|", ">"):
            node.style, source = "block", text[start:end]
            if "+" in source[:3] and source.rstrip(" ").endswith(("\r", "\n")):
                kept = source.rstrip(" ").removesuffix("\n").removesuffix("\r")
                node.size = len(kept)
            else:
                last = start + len(source.rstrip(" \r\n"))
                node.size = skip(_LINE, text, last) - start
            start = skip(_LINE, text, start)  # The first line can have a comment.
        if "#" in event.value:
            self._scalars_with_hash.append((start, end))
        return node

    def _alias(self, event: _Event, start: int) -> Alias:
        if event.anchor not in self._anchors:
            cause = f"no anchor &{event.anchor} is complete before this alias"
            if f"&{event.anchor}" not in self.text:
                cause = "no anchor has this name; put text that starts with * in quotes"
            raise self.error_at(start, cause)
        node, values, size = self._anchors[event.anchor]
        self._values += values
        self._size += size
        self._aliased_values += values
        self._aliased_size += size
        if (
            self._aliased_values > MAX_ALIASED_VALUES
            or self._aliased_size > MAX_ALIASED_TEXT
        ):
            raise self.error_at(
                start,
                f"aliases expand past the limit of {MAX_ALIASED_VALUES:,} values "
                f"or {MAX_ALIASED_TEXT >> 20} MiB of text",
            )
        return Alias(start, self.start + event.end_mark.index, node)

    def _syntax_error(self, error: "yaml.MarkedYAMLError") -> SourceError:
        """Turns PyYAML's error into ours, with its position and a hint."""
        at, context = error.problem_mark, error.context_mark
        offset = self.start + (at.index if at else 0)
        cause = f"invalid YAML: {error.problem}"
        if at and context and context.line != at.line:
            cause += f" {error.context} from line {self.first_line + context.line}"
        here = self.text[offset : offset + 1]
        near = self.text[max(offset - 1, 0) : offset + 1]
        if here == "\t":
            cause = "invalid YAML: indent with spaces, not tabs"
        elif "undefined tag handle" in cause:
            cause = _UNKNOWN_TAG
        elif ":\xa0" in self.text[max(offset - 200, 0) : offset]:
            cause += "; a no-break space follows a colon before here"
        elif here == ":" and "mapping values" in cause:
            cause += "; check the indentation, or put the text in quotes"
        elif here in (":", "?", "`") or not {"@", "*", "%", "&"}.isdisjoint(near):
            cause += "; put the text in quotes"
        return self.error_at(offset, cause)
