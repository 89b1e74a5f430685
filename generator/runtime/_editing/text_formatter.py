"""New values in the text format. In its data, a scalar is already spelled."""

import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from typing import cast

from .._files.syntax.document import Entry, Mapping, Node, Scalar
from .._files.syntax.text_reader import STRING_OR_COMMENT, TextDocument
from .._formats import text_format
from .._protobuf.types import RawMessage
from .._reflect.fields import Field, Key, Type
from .line_layout import entries_of, key_of
from .value_formatter import Pair, Site, ValueFormatter


def _data(node: Node, text: str) -> object:
    if isinstance(node, Scalar):
        return text[node.start : node.end]
    found: dict[str | None, list[object]] = {}
    for entry in entries_of(node):
        found.setdefault(key_of(entry), []).append(_data(entry.value, text))
    return {key: items if items[1:] else items[0] for key, items in found.items()}


class TextFormatter(ValueFormatter):
    def field_key(self, field: Field, json_names: bool) -> str:
        group = field.message.name if field.message and field.type is Type.GROUP else ""
        return group if group.lower() == field.step else field.step

    def message(self, raw: RawMessage, json_names: bool) -> object:
        text = text_format.write_text(raw)
        return _data(cast(Node, TextDocument(text).root), text)

    def whole(self, field: Field, raw: RawMessage, json_names: bool) -> object:
        if field.shape == "single":
            return self.one(field, field.get(raw), json_names)
        items = [(key, self.one(field, v, json_names)) for key, v in field.items(raw)]
        return [self.map_entry(field, *i)[1] if field.key else i[1] for i in items]

    def one(self, field: Field, value: object, json_names: bool) -> object:
        if field.message:
            return self.message(cast(RawMessage, value), json_names)
        return text_format.write_scalar(field, value)

    def map_entry(self, field: Field, key: Key, data: object) -> Pair:
        assert field.key
        return field.step, {
            "key": text_format.write_scalar(field.key, key),
            "value": data,
        }

    def like(self, field: Field, data: object, old: Node | None) -> object:
        is_whole = isinstance(old, Scalar) and old.text.isdigit()
        return str(data).removesuffix(".0") if is_whole and data != "-0.0" else data

    def entries(self, key: str | None, data: object, site: Site) -> list[str]:
        site = site.at(key)
        if not (isinstance(data, list) and data):
            return [self.entry(key, data, site)]
        traits = [f"list {key}", *["flat layout"] * isinstance(data[0], str)]
        if self.habits.near(site.offset, *traits):
            return [self.entry(key, data, site)]
        return [self.entry(key, item, site) for item in data]

    def key(self, key: str, site: Site) -> str:
        return key

    def colon(self, data: object, site: Site) -> str:
        if isinstance(data, dict):
            return self.habits.near(site.offset, "opening", default=" ")
        usual = super().colon(data, site)
        return usual if ":" in usual else ": "

    def scalar(self, data: object, site: Site, old: Scalar | None) -> str:
        text, sheet = str(data), self.sheet
        if text[0] != '"':
            return text
        if not (old and old.style == "quoted"):
            quote = self.habits.near(site.offset, "quote", default='"')
            return quote + text[1:-1] + quote
        # What was a string for each line is that again, around the same comments.
        source, quote = sheet.text[old.start : old.end], sheet.text[old.start]
        pieces = [m for m in STRING_OR_COMMENT.finditer(source) if m[0][0] != "#"]
        gaps = [source[a.end() : b.start()] for a, b in pairwise(pieces)]
        parts = [text[1:-1]]
        if gaps and parts[0]:
            parts = re.findall(r"(?:[^\\]|\\[^n])*+\\n|.+", parts[0])
        usual = f"\n{sheet.margin(old.end)}" if sheet.layout(old) == "lines" else " "
        text = quote + parts[0] + quote
        for gap, part in zip_longest(gaps, parts[1:], fillvalue=""):
            if part or "#" in gap:
                text += (gap or usual) + quote + part + quote
        return text

    def brackets(self, data: object, site: Site) -> str:
        if isinstance(data, list):
            return "[]"
        return self.habits.near(site.offset, "brackets", default="{}")

    def mark(self, is_mapping: bool, site: Site) -> str:
        return (
            self.habits.near(site.offset, f"mark {site.layout}") if is_mapping else ","
        )

    def pad(self, opener: str) -> str:
        return " " * (opener != "[")

    def space(self, offset: int) -> str:
        return " "

    def traits(self, entry: Entry, name: str) -> Iterator[tuple[str, str]]:
        yield from super().traits(entry, name)
        sheet, node = self.sheet, entry.value
        opener = sheet.text[node.start : node.start + 1]
        yield f"list {name}", "brackets" * (opener == "[")
        if isinstance(node, Scalar) and node.style == "quoted":
            yield "quote", opener
        elif isinstance(node, Mapping):
            if node.flow:
                yield "brackets", "<>" if opener == "<" else "{}"
            if len(node.entries) > 1:
                mark = sheet.mark(node.entries[0])
                yield f"mark {sheet.layout(node)}", sheet.text[mark] if mark else ""
