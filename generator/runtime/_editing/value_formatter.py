"""Writes new values in the style of the text around them.

This class writes JSON, and the other formats subclass it. Values come as data: a
`dict`, a `list` or a scalar.
"""

import json
import re
from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from .._files.encode import data_for
from .._files.encode.json_data import key_of
from .._files.syntax.document import (
    Entry,
    Mapping,
    Node,
    Scalar,
    Sequence,
    entries_of,
    is_null,
)
from .._protobuf.types import RawMessage
from .._reflect.fields import Field, Key, Type, members_of
from .._reflect.well_known import DURATION, WRAPPERS
from .keep_comments import Comments
from .line_layout import Layout, LineLayout

Pair = tuple[str | None, object]
"""A key and its data. A list element has no key."""

_WIDTH = 100  # A longer collection is broken into lines, where that is allowed.
_NEIGHBOURS = 6  # How many entries to ask for a style before the whole file.
_COLON = re.compile(" ?:? ?")
_NOT_NUMBERS = (Type.STRING, Type.BYTES, Type.BOOL, Type.ENUM, Type.MESSAGE, Type.GROUP)


class Placement(NamedTuple):
    """Where a new entry goes, which decides its style."""

    offset: int
    name: str
    """As `LineLayout.name_of` gives it."""
    indent: str
    layout: Layout
    """The layout of the collection around it."""

    def child(self, key: str | None) -> "Placement":
        """Returns the placement of an entry inside this one."""
        return self._replace(name=f"{self.name}[]" if key is None else key)


def pairs_of(data: object) -> list[Pair]:
    if isinstance(data, dict):
        return [*data.items()]
    return [(None, item) for item in data] if isinstance(data, list) else []


def is_flat(data: object) -> bool:
    """Whether it is a list of scalars."""
    return isinstance(data, list) and not any(map(pairs_of, data))


def nearest_example(examples: list[tuple[int, str]], offset: int) -> str:
    """Returns the text of the nearest among sorted `(offset, text)` pairs."""
    index = bisect_left(examples, (offset, ""))
    neighbours = examples[max(index - 1, 0) : index + 1]
    return min(neighbours, key=lambda example: abs(example[0] - offset))[1]


class FileStyle:
    """Finds how a file writes something, such as quotes, near an offset."""

    def __init__(self, lines: LineLayout) -> None:
        self._lines = lines
        self._examples: dict[object, list[tuple[int, str]]] = {}

    @cached_property
    def _by_name(self) -> dict[str | None, list[Entry]]:
        entries = [self._lines.root, *self._lines.slots]
        found: dict[str | None, list[Entry]] = {None: entries}
        for entry in entries:
            found.setdefault(self._lines.name_of(entry), []).append(entry)
        return found

    def near(
        self,
        offset: int,
        style_of: Callable[..., str | None],
        *args: str,
        name: str | None = None,
        default: str = "",
    ) -> str:
        """Returns `style_of(entry, *args)` for the nearest entry where it is not `None`.

        With a `name`, only entries of that name count.
        """
        key, entries = (style_of, args, name), self._by_name.get(name, [])
        if key not in self._examples:
            # The nearest few mostly have the answer, and spare a pass over the file.
            index = bisect_left(entries, offset, key=lambda entry: entry.start)
            around = entries[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS]
            for entry in sorted(around, key=lambda e: abs(e.start - offset))[
                :_NEIGHBOURS
            ]:
                if (style := style_of(entry, *args)) is not None:
                    return style
            found = ((entry.start, style_of(entry, *args)) for entry in entries)
            self._examples[key] = sorted((at, s) for at, s in found if s is not None)
        examples = self._examples[key]
        return nearest_example(examples, offset) if examples else default


class ValueFormatter:
    """Turns messages into data, and data into JSON text."""

    default_padding = ""  # What stands inside the braces of a one-line mapping.

    def __init__(self, lines: LineLayout, *, cautious: bool = False) -> None:
        self.lines, self.style, self.comments = lines, FileStyle(lines), Comments(lines)
        self.cautious = cautious
        """Whether to avoid YAML blocks, whose meaning depends on the lines after them."""
        format = lines.document.format
        self._data = data_for(format), data_for(format, json_names=True)

    # From messages to data.

    def field_key(self, field: Field, json_names: bool) -> str:
        return key_of(field, json_names)

    def message_data(self, raw: RawMessage, json_names: bool) -> object:
        return self._data[json_names].message(raw)

    def field_data(self, field: Field, raw: RawMessage, json_names: bool) -> object:
        if field.shape == "single":
            return self.value_data(field, field.get(raw), json_names)
        return self._data[json_names].field(field, raw)

    def value_data(self, field: Field, value: object, json_names: bool) -> object:
        data = self._data[json_names].value(field, value)
        if field.message and field.message.full_name == DURATION:
            return re.sub(r"(\.\d*?)0+s", r"\1s", str(data))
        return data

    def map_entry(self, field: Field, key: Key, data: object) -> Pair:
        return key if isinstance(key, str) else str(key).lower(), data

    def match_number(self, field: Field, data: object, old: Node | None) -> object:
        """Writes a number as the old one was: in quotes or not, with `.0` or not."""
        if field.message and field.message.full_name in WRAPPERS:
            field = members_of(field.message).fields[0]
        if field.type in _NOT_NUMBERS or not isinstance(old, Scalar) or is_null(old):
            return data
        text = str(data)
        if old.style != "bare":
            return text
        whole = re.fullmatch(r"(-?[1-9]\d{0,14}|0)(\.0)?", text)
        return int(whole[1]) if whole and "." not in old.text else data

    # From data to text.

    def entries(self, key: str | None, data: object, where: Placement) -> list[str]:
        """Writes the entries for one key of the collection at `where`."""
        return [self.entry(key, data, where.child(key))]

    def entry(self, key: str | None, data: object, where: Placement) -> str:
        if key is None:
            return self.value(data, where)
        return self.key(key, where) + self.colon(data, where) + self.value(data, where)

    def key(self, key: str, where: Placement) -> str:
        return self.scalar(key, where, None)

    def colon(self, data: object, where: Placement) -> str:
        return self.style.near(where.offset, self.colon_of, default=": ")

    def scalar(self, data: object, where: Placement, old: Scalar | None) -> str:
        return json.dumps(data, ensure_ascii=False)

    def brackets(self, data: object, where: Placement) -> str:
        return "{}" if isinstance(data, dict) else "[]"

    def separator(self, is_mapping: bool, where: Placement) -> str:
        return ","

    def space(self, offset: int) -> str:
        """Returns what follows a separator within a line."""
        return self.style.near(offset, self.space_of, default=" ")

    def step(self, offset: int) -> str:
        """Returns one level of indentation."""
        return self.style.near(offset, self.step_of, default="  ")

    def usual_layout(self, data: object, where: Placement) -> str:
        """Returns the layout of the nearest value of the same name, or of its kind."""
        offset, layout = where.offset, str(where.layout)
        if is_flat(data):
            layout = self.style.near(offset, self.flat_layout_of, default=layout)
        return self.style.near(offset, self.layout_of, name=where.name, default=layout)

    def value(self, data: object, where: Placement, old: Node | None = None) -> str:
        if not isinstance(data, dict | list):
            return self.scalar(data, where, old if isinstance(old, Scalar) else None)
        return self.on_one_line(data, where) or self.bracketed(data, where, "lines")

    def on_one_line(self, data: object, where: Placement) -> str | None:
        """Writes a collection on one line, if it must be, or usually is and fits."""
        if where.layout == "inline" or not data:
            return self.bracketed(data, where, "inline")
        if self.usual_layout(data, where) != "inline":
            return None
        text = self.bracketed(data, where, "inline")
        width = self.style.near(where.offset, self.width_of, name=where.name) or "0"
        return text if len(text) <= max(_WIDTH, 2 * int(width)) else None

    def bracketed(self, data: object, where: Placement, layout: Layout) -> str:
        opener, closer = tuple(self.brackets(data, where))
        if not data:
            return opener + closer
        offset = where.offset
        inner = where._replace(layout=layout, indent=where.indent + self.step(offset))
        parts = [text for pair in pairs_of(data) for text in self.entries(*pair, inner)]
        separator = self.separator(isinstance(data, dict), inner)
        if layout == "inline":
            usual = "" if opener == "[" else self.default_padding
            padding = self.style.near(offset, self.padding_of, opener, default=usual)
            body = (separator + self.space(offset)).join(parts)
            return opener + padding + body + padding + closer
        body = f"{separator}\n{inner.indent}".join(parts)
        return f"{opener}\n{inner.indent}{body}\n{where.indent}{closer}"

    def replacement(
        self, entry: Entry, data: object, where: Placement
    ) -> tuple[int, int, str]:
        """Returns the span and the new text that give an entry another value."""
        node = entry.value
        return node.start, node.end, self.value(data, where, node)

    # The style of one entry, for `FileStyle.near`.

    def colon_of(self, entry: Entry, kind: str = "value") -> str | None:
        """Returns what stands between a key and a "mapping", or another "value"."""
        if not entry.key or isinstance(entry.value, Mapping) != (kind == "mapping"):
            return None
        gap = self.lines.text[entry.key.end : entry.value.start]
        return gap if _COLON.fullmatch(gap) else None

    def layout_of(self, entry: Entry) -> str | None:
        return self.lines.layout(entry.value) if entries_of(entry.value) else None

    def flat_layout_of(self, entry: Entry) -> str | None:
        items = entry.value.entries if type(entry.value) is Sequence else []
        has_scalars = items and type(items[0].value) is Scalar
        return self.layout_of(entry) if has_scalars else None

    def width_of(self, entry: Entry) -> str | None:
        is_inline = self.layout_of(entry) == "inline"
        return str(entry.end - entry.value.start) if is_inline else None

    def padding_of(self, entry: Entry, opener: str) -> str | None:
        text, start = self.lines.text, entry.value.start
        if not text.startswith(opener, start) or self.layout_of(entry) != "inline":
            return None
        return " " if text[start + 1] == " " else ""

    def space_of(self, entry: Entry) -> str | None:
        items = entries_of(entry.value)
        if len(items) < 2 or self.layout_of(entry) != "inline":
            return None
        return "" if self.lines.text[items[1].start - 1] == "," else " "

    def step_of(self, entry: Entry) -> str | None:
        lines, node = self.lines, entry.value
        if self.layout_of(entry) != "lines" or not getattr(node, "flow", False):
            return None
        first, outer = entries_of(node)[0].start, lines.line_indent(node.start)
        inner = lines.line_indent(first) if lines.starts_line(first) else ""
        return inner[len(outer) :] or None
