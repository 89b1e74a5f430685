"""New values in YAML: blocks, and scalars that need no quotes."""

import json
import re
from collections.abc import Iterator

from .._files.decode.json_scalars import YAML_BOOLS, YAML_NOT_FINITE, number_in
from .._files.syntax.document import Entry, Mapping, Node, Scalar, Sequence
from .line_layout import entries_of
from .value_formatter import Site, ValueFormatter, is_flat, pairs_of

_WORDS = frozenset([*YAML_BOOLS, *YAML_NOT_FINITE, "null"])
_START = re.compile(r"[\w/$^(]|\.[\w/]|\.\./|--?[^\W\d]")
_INDICATORS = re.compile(": |:$| #| $")
_FLOW_INDICATORS = re.compile(r"[,:?\[\]{}]")
_DATE = re.compile(r"\d{4}-\d\d?-\d\d?($|[Tt ])")
_OLD_NUMBER = re.compile(r"[\d_]*(:[\d_]+)*(\.[\d_]*)?([eE][-+]\d+)?|0[xb][\w]+")
_TOKEN = re.compile(r"[A-Z][A-Z\d_]*|[\d.]+s")  # Such as an enum or a duration.


def _can_be_bare(text: str, in_flow: bool) -> bool:
    """Whether readers of any version take it for this string. Dates are apart."""
    if not (text.isprintable() and _START.match(text)) or _INDICATORS.search(text):
        return False
    if in_flow and _FLOW_INDICATORS.search(text) or text.lower() in _WORDS:
        return False
    return not _OLD_NUMBER.fullmatch(text) and number_in(text, yaml=True) is None


def _quoted(text: str, quote: str) -> str:
    if quote == "'" and text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    text = text.replace("\\", "\\\\").replace('"', '\\"')
    escaped = (c if c.isprintable() else ascii(c)[1:-1] for c in text)
    return '"' + "".join(escaped) + '"'


def _kind(text: str) -> str:
    return "token" if _TOKEN.fullmatch(text) else "string"


class YamlFormatter(ValueFormatter):
    def entry(self, key: str | None, data: object, site: Site) -> str:
        if site.layout != "block":
            return super().entry(key, data, site)
        head = "-" if key is None else f"{self.key(key, site)}:"
        return head + self._after_head(data, site, None, is_compact=key is None)

    def _after_head(
        self, data: object, site: Site, old: Node | None, is_compact: bool
    ) -> str:
        """What follows a colon or a dash in a block."""
        if not pairs_of(data):
            return f" {self.value(data, site, old)}"
        if line := self.on_one_line(data, site):
            return f" {line}"
        if self.usual_layout(data, site) == "lines":
            return f" {self.bracketed(data, site, 'lines')}"
        if is_compact:
            gap = self.habits.near(site.offset, "after dash", default=" ")
            return gap + self._block(data, site, f" {gap}")
        step = self.step(site.offset)
        if isinstance(data, list) and not site.name.endswith("[]"):
            step = self.habits.near(site.offset, "before dash")
        return f"\n{site.indent}{step}{self._block(data, site, step)}"

    def _block(self, data: object, site: Site, step: str) -> str:
        inner = site._replace(indent=site.indent + step)
        parts = (self.entry(key, item, inner.at(key)) for key, item in pairs_of(data))
        return f"\n{inner.indent}".join(parts)

    def key(self, key: str, site: Site) -> str:
        quote = self.habits.near(site.offset, "key quote")
        if not quote and _can_be_bare(key, site.layout != "block"):
            if not _DATE.match(key):
                return key
        traits = f"key quote {key}", "any quote"
        return _quoted(key, quote or self.habits.near(site.offset, *traits))

    def colon(self, data: object, site: Site) -> str:
        return ": "

    def space(self, offset: int) -> str:
        return " "

    def scalar(self, data: object, site: Site, old: Scalar | None) -> str:
        if not isinstance(data, str):
            text = json.dumps(data)  # YAML 1.1 knows a float by its dot.
            return re.sub(r"^(-?\d+)e", r"\1.0e", text)
        if site.layout == "block" and (block := self._literal(data, site, old)):
            return block
        if old and old.start < old.end and old.style != "block":
            quote = self._quote_of(old)
        else:
            traits = f"quote {site.name}", f"{_kind(data)} quote"
            quote = self.habits.near(site.offset, *traits)
        if not quote and old and _DATE.match(old.text) and _DATE.match(data):
            if site.layout == "block" and _can_be_bare(data, in_flow=False):
                return data
        if quote or _DATE.match(data) or not _can_be_bare(data, site.layout != "block"):
            return _quoted(data, quote or self.habits.near(site.offset, "any quote"))
        return data

    def _quote_of(self, node: Scalar) -> str:
        first = self.sheet.text[node.start : node.start + 1]
        return first if first in ("'", '"') else ""

    def _literal(self, text: str, site: Site, old: Scalar | None) -> str | None:
        """A string of several lines after `|`, unless it was in quotes."""
        if self.cautious or "\n" not in text or text[0].isspace():
            return None
        if not re.sub("[\n\t]", "", text).isprintable() or (
            old and "\n" in old.text and self._quote_of(old)
        ):
            return None
        indent = site.indent + self.step(site.offset)
        if old and old.style == "block" and old.text[:1].strip():
            indent = self.sheet.margin(self.sheet.next_line(old.start))
        ending = "+" if text.endswith("\n\n") else "" if text.endswith("\n") else "-"
        lines = text.removesuffix("\n").split("\n")
        return "\n".join([f"|{ending}", *(line and indent + line for line in lines)])

    def replacement(
        self, entry: Entry, data: object, site: Site
    ) -> tuple[int, int, str]:
        sheet, node = self.sheet, entry.value
        if entry is sheet.root and pairs_of(data) and not self.cautious:
            return node.start, node.end, self._block(data, site, "")
        if type(node) is Sequence and not node.entries and is_flat(data):
            site = site._replace(layout="inline")
        if site.layout != "block" or entry is sheet.root:
            space = " " * (node.start == node.end)
            return node.start, node.end, space + self.value(data, site, node)
        is_compact = not entry.key and node not in sheet.document.properties
        text = self._after_head(data, site, node, is_compact)
        if "\n" not in text and not (is_compact and pairs_of(data)):
            if node.start < node.end and sheet.layout(node) == "inline":
                return node.start, node.end, text[1:]
        # The value's lines change, and the comment beside it stays on the first.
        start, end = sheet.head(entry), sheet.line_end(sheet.tail(entry) - 1)
        first, newline, rest = text.partition("\n")
        for comment in sheet.comments_in(start, end):
            if comment.owner is entry:
                gap = sheet.text[sheet.before_blanks(comment.start) : comment.start]
                first += (gap or " ") + comment.text
        return start, end, first + newline + rest

    def traits(self, entry: Entry, name: str) -> Iterator[tuple[str, str]]:
        yield from super().traits(entry, name)
        sheet, key, node = self.sheet, entry.key, entry.value
        if isinstance(key, Scalar):
            quote = self._quote_of(key)
            is_choice = _can_be_bare(key.text, in_flow=True)
            yield "key quote" if is_choice else f"key quote {key.text}", quote
        if isinstance(node, Scalar) and node.style != "block":
            if quote := self._quote_of(node):
                yield "any quote", quote
            if _can_be_bare(node.text, in_flow=False):
                yield f"quote {name}", quote
                yield f"{_kind(node.text)} quote", quote
        if sheet.layout(node) == "block" and entry is not sheet.root:
            first = entries_of(node)[0].start
            depth = len(sheet.column(first)) - len(sheet.column(entry.start))
            if key:
                yield (
                    "step" if isinstance(node, Mapping) else "before dash"
                ), " " * depth
            elif not sheet.leads(first):
                yield "after dash", " " * (depth - 1)
