"""Writes new values in the text format. A scalar's data is already its text."""

import re
from itertools import pairwise, zip_longest
from typing import cast

from .._files.syntax.document import Entry, Mapping, Node, Scalar, entries_of
from .._files.syntax.text_reader import STRING_OR_COMMENT, TextDocument
from .._formats import text_format
from .._protobuf.types import RawMessage
from .._reflect.fields import Field, Key, Type
from .line_layout import key_of
from .value_formatter import Pair, Placement, ValueFormatter


def _data(node: Node, text: str) -> object:
    if isinstance(node, Scalar):
        return text[node.start : node.end]
    found: dict[str | None, list[object]] = {}
    for entry in entries_of(node):
        found.setdefault(key_of(entry), []).append(_data(entry.value, text))
    return {key: items if items[1:] else items[0] for key, items in found.items()}


class TextFormatter(ValueFormatter):
    """The `ValueFormatter` for the text format."""

    default_padding = " "

    def field_key(self, field: Field, json_names: bool) -> str:
        group = field.message.name if field.message and field.type is Type.GROUP else ""
        return group if group.lower() == field.step else field.step

    def message_data(self, raw: RawMessage, json_names: bool) -> object:
        text = text_format.write_text(raw)
        return _data(cast(Node, TextDocument(text).root), text)

    def field_data(self, field: Field, raw: RawMessage, json_names: bool) -> object:
        if field.shape == "single":
            return self.value_data(field, field.get(raw), json_names)
        items = {k: self.value_data(field, v, json_names) for k, v in field.items(raw)}
        if field.key:
            return [self.map_entry(field, key, data)[1] for key, data in items.items()]
        return list(items.values())

    def value_data(self, field: Field, value: object, json_names: bool) -> object:
        if field.message:
            return self.message_data(cast(RawMessage, value), json_names)
        return text_format.write_scalar(field, value)

    def map_entry(self, field: Field, key: Key, data: object) -> Pair:
        assert field.key
        key_text = text_format.write_scalar(field.key, key)
        return field.step, {"key": key_text, "value": data}

    def match_number(self, field: Field, data: object, old: Node | None) -> object:
        is_whole = isinstance(old, Scalar) and old.text.isdigit()
        return str(data).removesuffix(".0") if is_whole and data != "-0.0" else data

    def entries(self, key: str | None, data: object, where: Placement) -> list[str]:
        where = where.child(key)
        if not (isinstance(data, list) and data):
            return [self.entry(key, data, where)]
        # A list goes in brackets if one of its name does, or else any list of scalars.
        near, offset = self.style.near, where.offset
        usual = near(offset, self.flat_layout_of) if isinstance(data[0], str) else ""
        if near(offset, self.list_bracket_of, name=where.name, default=usual):
            return [self.entry(key, data, where)]
        return [self.entry(key, item, where) for item in data]

    def key(self, key: str, where: Placement) -> str:
        return key

    def colon(self, data: object, where: Placement) -> str:
        if isinstance(data, dict):
            return self.style.near(where.offset, self.colon_of, "mapping", default=" ")
        usual = super().colon(data, where)
        return usual if ":" in usual else ": "

    def scalar(self, data: object, where: Placement, old: Scalar | None) -> str:
        text, lines = str(data), self.lines
        if text[0] != '"':
            return text
        if not (old and old.style == "quoted"):
            quote = self.style.near(where.offset, self.quote_of, default='"')
            return quote + text[1:-1] + quote
        # A string that was split into lines is split again, keeping its comments.
        source, quote = lines.text[old.start : old.end], lines.text[old.start]
        pieces = [m for m in STRING_OR_COMMENT.finditer(source) if m[0][0] != "#"]
        gaps = [source[a.end() : b.start()] for a, b in pairwise(pieces)]
        parts = [text[1:-1]]
        if gaps and parts[0]:
            parts = re.findall(r"(?:[^\\]|\\[^n])*+\\n|.+", parts[0])
        is_multiline = lines.layout(old) == "lines"
        usual = f"\n{lines.line_indent(old.end)}" if is_multiline else " "
        text = quote + parts[0] + quote
        for gap, part in zip_longest(gaps, parts[1:], fillvalue=""):
            if part or "#" in gap:
                text += (gap or usual) + quote + part + quote
        return text

    def brackets(self, data: object, where: Placement) -> str:
        if isinstance(data, list):
            return "[]"
        return self.style.near(where.offset, self.brackets_of, default="{}")

    def separator(self, is_mapping: bool, where: Placement) -> str:
        if not is_mapping:
            return ","
        return self.style.near(where.offset, self.separator_of, where.layout)

    def space(self, offset: int) -> str:
        return " "

    def list_bracket_of(self, entry: Entry) -> str:
        return "[" if self.lines.text.startswith("[", entry.value.start) else ""

    def quote_of(self, entry: Entry) -> str | None:
        is_quoted = isinstance(entry.value, Scalar) and entry.value.style == "quoted"
        return self.lines.text[entry.value.start] if is_quoted else None

    def brackets_of(self, entry: Entry) -> str | None:
        if not (isinstance(entry.value, Mapping) and entry.value.flow):
            return None
        return "<>" if self.lines.text[entry.value.start] == "<" else "{}"

    def separator_of(self, entry: Entry, layout: str) -> str | None:
        fields = entry.value.entries if isinstance(entry.value, Mapping) else []
        if len(fields) < 2 or self.layout_of(entry) != layout:
            return None
        offset = self.lines.separator(fields[0])
        return self.lines.text[offset] if offset else ""
