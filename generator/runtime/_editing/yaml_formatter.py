"""Writes new values in YAML, as blocks and without quotes where that is safe."""

import json
import re
from functools import lru_cache

from .._files.decode.json_yaml_scalars import YAML_BOOLS, YAML_NOT_FINITE, parse_number
from .._files.syntax.document import Entry, Mapping, Node, Scalar, Sequence, entries_of
from .value_formatter import Placement, ValueFormatter, is_flat, pairs_of

_KEYWORDS = frozenset([*YAML_BOOLS, *YAML_NOT_FINITE, "null"])
_SAFE_START = re.compile(r"[\w/$^(]|\.[\w/]|\.\./|--?[^\W\d]")
_INDICATORS = re.compile(": |:$| #| $")
_FLOW_INDICATORS = re.compile(r"[,:?\[\]{}]")
_DATE = re.compile(r"\d{4}-\d\d?-\d\d?($|[Tt ])")
# The numbers that only YAML 1.1 has, such as 1:30.
_YAML_NUMBER = re.compile(r"[\d_]*(:[\d_]+)*(\.[\d_]*)?([eE][-+]\d+)?|0[xb][\w]+")
_TOKEN = re.compile(r"[A-Z][A-Z\d_]*|[\d.]+s")  # Such as an enum or a duration.


@lru_cache(maxsize=256)  # A file repeats a few keys many times.
def _can_be_bare(text: str, in_flow: bool) -> bool:
    """Whether every YAML version reads it as a string. Dates are checked apart."""
    if not (text.isprintable() and _SAFE_START.match(text)) or _INDICATORS.search(text):
        return False
    if in_flow and _FLOW_INDICATORS.search(text) or text.lower() in _KEYWORDS:
        return False
    return not _YAML_NUMBER.fullmatch(text) and parse_number(text, yaml=True) is None


def _quoted(text: str, quote: str) -> str:
    if quote == "'" and text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    text = text.replace("\\", "\\\\").replace('"', '\\"')
    escaped = (c if c.isprintable() else ascii(c)[1:-1] for c in text)
    return '"' + "".join(escaped) + '"'


def _kind(text: str) -> str:
    return "token" if _TOKEN.fullmatch(text) else "string"


class YamlFormatter(ValueFormatter):
    """The `ValueFormatter` for YAML."""

    def entry(self, key: str | None, data: object, where: Placement) -> str:
        if where.layout != "block":
            return super().entry(key, data, where)
        prefix = "-" if key is None else f"{self.key(key, where)}:"
        return prefix + self._after_prefix(data, where, None, is_compact=key is None)

    def _after_prefix(
        self, data: object, where: Placement, old: Node | None, is_compact: bool
    ) -> str:
        """Writes what follows the colon or the dash of a block's entry."""
        if not pairs_of(data):
            return f" {self.value(data, where, old)}"
        if line := self.on_one_line(data, where):
            return f" {line}"
        if self.usual_layout(data, where) == "lines":
            return f" {self.bracketed(data, where, 'lines')}"
        if is_compact:
            gap = self.style.near(where.offset, self.after_dash_of, default=" ")
            return gap + self._block(data, where, f" {gap}")
        step = self.step(where.offset)
        if isinstance(data, list) and not where.name.endswith("[]"):
            step = self.style.near(where.offset, self.before_dash_of)
        return f"\n{where.indent}{step}{self._block(data, where, step)}"

    def _block(self, data: object, where: Placement, step: str) -> str:
        inner = where._replace(indent=where.indent + step)
        parts = (self.entry(k, item, inner.child(k)) for k, item in pairs_of(data))
        return f"\n{inner.indent}".join(parts)

    def key(self, key: str, where: Placement) -> str:
        near, offset = self.style.near, where.offset
        quote = near(offset, self.key_quote_of, "optional")
        is_safe = _can_be_bare(key, where.layout != "block") and not _DATE.match(key)
        if not quote and is_safe:
            return key
        usual = near(offset, self.any_quote_of)
        usual = near(offset, self.key_quote_of, "needed", name=key, default=usual)
        return _quoted(key, quote or usual)

    def colon(self, data: object, where: Placement) -> str:
        return ": "

    def space(self, offset: int) -> str:
        return " "

    def scalar(self, data: object, where: Placement, old: Scalar | None) -> str:
        if not isinstance(data, str):
            text = json.dumps(data)  # YAML 1.1 knows a float by its dot.
            return re.sub(r"^(-?\d+)e", r"\1.0e", text)
        if where.layout == "block" and (block := self._literal_block(data, where, old)):
            return block
        near, offset = self.style.near, where.offset
        if old and old.start < old.end and old.style != "block":
            quote = self._quote(old)
        else:
            usual = near(offset, self.quote_of, _kind(data))
            quote = near(offset, self.quote_of, name=where.name, default=usual)
        in_flow = where.layout != "block"
        # What looks like a date stays bare only where it replaces a bare date.
        was_date = old and _DATE.match(old.text) and not in_flow
        is_new_date = _DATE.match(data) and not was_date
        if quote or is_new_date or not _can_be_bare(data, in_flow):
            return _quoted(data, quote or near(offset, self.any_quote_of))
        return data

    def _quote(self, node: Scalar) -> str:
        first = self.lines.text[node.start : node.start + 1]
        return first if first in ("'", '"') else ""

    def _literal_block(
        self, text: str, where: Placement, old: Scalar | None
    ) -> str | None:
        """Writes a string of several lines after `|`, unless it was in quotes."""
        if self.cautious or "\n" not in text or text[0].isspace():
            return None
        was_quoted = old and "\n" in old.text and self._quote(old)
        if was_quoted or not re.sub("[\n\t]", "", text).isprintable():
            return None
        indent = where.indent + self.step(where.offset)
        if old and old.style == "block" and old.text[:1].strip():
            indent = self.lines.line_indent(self.lines.next_line(old.start))
        ending = "+" if text.endswith("\n\n") else "" if text.endswith("\n") else "-"
        body = text.removesuffix("\n").split("\n")
        return "\n".join([f"|{ending}", *(line and indent + line for line in body)])

    def replacement(
        self, entry: Entry, data: object, where: Placement
    ) -> tuple[int, int, str]:
        lines, comments, node = self.lines, self.comments, entry.value
        if entry is lines.root and pairs_of(data) and not self.cautious:
            return node.start, node.end, self._block(data, where, "")
        if type(node) is Sequence and not node.entries and is_flat(data):
            where = where._replace(layout="inline")
        if where.layout != "block" or entry is lines.root:
            space = " " if node.start == node.end else ""
            return node.start, node.end, space + self.value(data, where, node)
        is_compact = not entry.key and node not in lines.document.properties
        text = self._after_prefix(data, where, node, is_compact)
        is_inline = "\n" not in text and not (is_compact and pairs_of(data))
        if is_inline and node.start < node.end and lines.layout(node) == "inline":
            return node.start, node.end, text[1:]
        # The value's lines change, and the comment beside it stays on the first.
        start, end = lines.prefix_end(entry), lines.line_end(comments.end_of(entry) - 1)
        first, newline, rest = text.partition("\n")
        for comment in comments.between(start, end):
            if comment.owner is entry:
                gap = lines.text[lines.before_blanks(comment.start) : comment.start]
                first += (gap or " ") + comment.text
        return start, end, first + newline + rest

    def key_quote_of(self, entry: Entry, need: str) -> str | None:
        """Returns the quote of a key, if a quote is "optional" or "needed" there."""
        if not isinstance(entry.key, Scalar):
            return None
        is_optional = _can_be_bare(entry.key.text, in_flow=True)
        return self._quote(entry.key) if is_optional == (need == "optional") else None

    def any_quote_of(self, entry: Entry) -> str | None:
        return isinstance(entry.value, Scalar) and self._quote(entry.value) or None

    def quote_of(self, entry: Entry, kind: str = "") -> str | None:
        """Returns the quote, or "", of a string of this `_kind` that needs none."""
        node = entry.value
        if not isinstance(node, Scalar) or node.style == "block":
            return None
        is_example = kind in ("", _kind(node.text)) and _can_be_bare(node.text, False)
        return self._quote(node) if is_example else None

    def _block_indent(self, entry: Entry) -> str | None:
        """Returns how much further than an entry its block is indented."""
        lines = self.lines
        if self.layout_of(entry) != "block" or entry is lines.root:
            return None
        inner = lines.indent_to(entries_of(entry.value)[0].start)
        return " " * (len(inner) - len(lines.indent_to(entry.start)))

    def step_of(self, entry: Entry) -> str | None:
        if entry.key and isinstance(entry.value, Mapping) and not entry.value.flow:
            return self._block_indent(entry)
        return super().step_of(entry)

    def before_dash_of(self, entry: Entry) -> str | None:
        is_list = entry.key and isinstance(entry.value, Sequence)
        return self._block_indent(entry) if is_list else None

    def after_dash_of(self, entry: Entry) -> str | None:
        indent = None if entry.key else self._block_indent(entry)
        if indent is None or self.lines.starts_line(entries_of(entry.value)[0].start):
            return None
        return indent[1:]
