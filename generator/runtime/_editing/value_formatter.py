"""New values as text, in the manner of the text around them.

This is JSON's spelling, from which the other formats differ in a few methods. Values
come as data: a `dict`, a `list` or a scalar. Lines end in `\\n`.
"""

import json
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from .._files.encode import data_for
from .._files.encode.json_data import key_of
from .._files.syntax.document import Entry, Mapping, Node, Scalar, Sequence, is_null
from .._protobuf.types import RawMessage
from .._reflect.fields import Field, Key, Type, members_of
from .._reflect.well_known import DURATION, WRAPPERS
from .line_layout import Layout, LineLayout

Pair = tuple[str | None, object]
"""A key and its data. An element has no key."""

_WIDTH = 100  # What is longer goes on several lines, if it may.
_NO_NUMBERS = (Type.STRING, Type.BYTES, Type.BOOL, Type.ENUM, Type.MESSAGE, Type.GROUP)


class Site(NamedTuple):
    """Where an entry goes."""

    offset: int
    name: str
    indent: str
    layout: Layout
    """Of the collection around it."""

    def at(self, key: str | None) -> "Site":
        """From a collection's name to that of an entry in it."""
        return self._replace(name=f"{self.name}[]" if key is None else key)


def pairs_of(data: object) -> list[Pair]:
    if isinstance(data, dict):
        return [*data.items()]
    return [(None, item) for item in data] if isinstance(data, list) else []


def is_flat(data: object) -> bool:
    """Whether it is a list of scalars."""
    return isinstance(data, list) and not any(map(pairs_of, data))


class FileStyle:
    """`survey` gives an offset, a trait and its form there. It runs on first use."""

    def __init__(self, survey: Callable[[], Iterable[tuple[int, str, str]]]) -> None:
        self._survey = survey

    @cached_property
    def _seen(self) -> dict[str, list[tuple[int, str]]]:
        seen: dict[str, list[tuple[int, str]]] = {}
        for offset, trait, form in sorted(self._survey()):
            seen.setdefault(trait, []).append((offset, form))
        return seen

    def near(self, offset: int, *traits: str, default: str = "") -> str:
        """The nearest form of the first trait that the file shows."""
        for trait in traits:
            if examples := self._seen.get(trait):
                index = bisect_left(examples, (offset, ""))
                both = examples[max(index - 1, 0) : index + 1]
                return min(both, key=lambda example: abs(example[0] - offset))[1]
        return default


class ValueFormatter:
    def __init__(self, sheet: LineLayout, *, cautious: bool = False) -> None:
        self.sheet, self.habits = sheet, FileStyle(self._survey)
        self.cautious = cautious
        """Whether to avoid the forms whose meaning depends on the lines after them."""
        format = sheet.document.format
        self._data = data_for(format), data_for(format, json_names=True)

    # From messages to data.

    def field_key(self, field: Field, json_names: bool) -> str:
        return key_of(field, json_names)

    def message(self, raw: RawMessage, json_names: bool) -> object:
        return self._data[json_names].message(raw)

    def whole(self, field: Field, raw: RawMessage, json_names: bool) -> object:
        if field.shape == "single":
            return self.one(field, field.get(raw), json_names)
        return self._data[json_names].field(field, raw)

    def one(self, field: Field, value: object, json_names: bool) -> object:
        data = self._data[json_names].value(field, value)
        if field.message and field.message.full_name == DURATION:
            return re.sub(r"(\.\d*?)0+s", r"\1s", str(data))
        return data

    def map_entry(self, field: Field, key: Key, data: object) -> Pair:
        return key if isinstance(key, str) else str(key).lower(), data

    def like(self, field: Field, data: object, old: Node | None) -> object:
        """A number in quotes if the old one was, and with no needless `.0`."""
        if field.message and field.message.full_name in WRAPPERS:
            field = members_of(field.message).fields[0]
        if field.type in _NO_NUMBERS or not isinstance(old, Scalar) or is_null(old):
            return data
        text = str(data)
        if old.style != "bare":
            return text
        whole = re.fullmatch(r"(-?[1-9]\d{0,14}|0)(\.0)?", text)
        return int(whole[1]) if whole and "." not in old.text else data

    # From data to text.

    def entries(self, key: str | None, data: object, site: Site) -> list[str]:
        """What a collection, at `site`, gets for one key."""
        return [self.entry(key, data, site.at(key))]

    def entry(self, key: str | None, data: object, site: Site) -> str:
        if key is None:
            return self.value(data, site)
        return self.key(key, site) + self.colon(data, site) + self.value(data, site)

    def key(self, key: str, site: Site) -> str:
        return self.scalar(key, site, None)

    def colon(self, data: object, site: Site) -> str:
        return self.habits.near(site.offset, "colon", default=": ")

    def scalar(self, data: object, site: Site, old: Scalar | None) -> str:
        return json.dumps(data, ensure_ascii=False)

    def brackets(self, data: object, site: Site) -> str:
        return "{}" if isinstance(data, dict) else "[]"

    def mark(self, is_mapping: bool, site: Site) -> str:
        """What separates entries."""
        return ","

    def space(self, offset: int) -> str:
        """What follows that on one line."""
        return self.habits.near(offset, "space", default=" ")

    def step(self, offset: int) -> str:
        return self.habits.near(offset, "step", default="  ")

    def usual_layout(self, data: object, site: Site) -> str:
        """That of the nearest value under the same key."""
        traits = [f"layout {site.name}", *["flat layout"] * is_flat(data)]
        return self.habits.near(site.offset, *traits, default=site.layout)

    def value(self, data: object, site: Site, old: Node | None = None) -> str:
        if not isinstance(data, dict | list):
            return self.scalar(data, site, old if isinstance(old, Scalar) else None)
        return self.on_one_line(data, site) or self.bracketed(data, site, "lines")

    def on_one_line(self, data: object, site: Site) -> str | None:
        """A collection, if it must be on one line, or usually is and fits."""
        if site.layout == "inline" or not data:
            return self.bracketed(data, site, "inline")
        if self.usual_layout(data, site) != "inline":
            return None
        text = self.bracketed(data, site, "inline")
        width = self.habits.near(site.offset, f"width {site.name}", default="0")
        return text if len(text) <= max(_WIDTH, 2 * int(width)) else None

    def bracketed(self, data: object, site: Site, layout: Layout) -> str:
        opener, closer = tuple(self.brackets(data, site))
        if not data:
            return opener + closer
        inner = site._replace(
            layout=layout, indent=site.indent + self.step(site.offset)
        )
        parts = [text for pair in pairs_of(data) for text in self.entries(*pair, inner)]
        mark = self.mark(isinstance(data, dict), inner)
        if layout == "inline":
            pad = self.habits.near(
                site.offset, f"pad {opener}", default=self.pad(opener)
            )
            body = (mark + self.space(site.offset)).join(parts)
            return opener + pad + body + pad + closer
        body = f"{mark}\n{inner.indent}".join(parts)
        return f"{opener}\n{inner.indent}{body}\n{site.indent}{closer}"

    def pad(self, opener: str) -> str:
        return ""

    def replacement(
        self, entry: Entry, data: object, site: Site
    ) -> tuple[int, int, str]:
        """The span and the text that give an entry another value."""
        node = entry.value
        return node.start, node.end, self.value(data, site, node)

    # From the file to habits.

    def _survey(self) -> Iterator[tuple[int, str, str]]:
        for entry in [self.sheet.root, *self.sheet.places]:
            for trait, form in self.traits(entry, self.sheet.name(entry)):
                yield entry.start, trait, form

    def traits(self, entry: Entry, name: str) -> Iterator[tuple[str, str]]:
        sheet, text, node = self.sheet, self.sheet.text, entry.value
        if entry.key and re.fullmatch(
            " ?:? ?", gap := text[entry.key.end : node.start]
        ):
            yield "opening" if isinstance(node, Mapping) else "colon", gap
        if not (isinstance(node, Sequence | Mapping) and node.entries):
            return
        layout, first = sheet.layout(node), node.entries[0]
        yield f"layout {name}", layout
        if type(node) is Sequence and type(first.value) is Scalar:
            yield "flat layout", layout
        if layout == "inline":
            yield f"width {name}", str(node.end - node.start)
            yield f"pad {text[node.start]}", " " * (text[node.start + 1] == " ")
            if len(node.entries) > 1:
                yield "space", " " * (text[node.entries[1].start - 1] != ",")
        elif node.flow and sheet.leads(first.start):
            outer, inner = sheet.margin(node.start), sheet.margin(first.start)
            if len(inner) > len(outer):
                yield "step", inner[len(outer) :]
