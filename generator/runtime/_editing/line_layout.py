"""Answers questions about a document's lines, and applies splices to its text."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import Literal, TypeAlias

from .._files.error_lines import LINE_END
from .._files.syntax.document import (
    Document,
    Entry,
    Mapping,
    Node,
    Scalar,
    Sequence,
    entries_in,
    entries_of,
    resolved,
    skip,
)

Layout: TypeAlias = Literal["block", "lines", "inline"]
"""How a collection is written: by YAML's indentation, on several lines, or on one."""

_BLANKS = re.compile(r"[ \t]*+")
_GAP = r"(?:\s++|#[^\r\n]*+)*+"
_SEPARATOR = re.compile(rf"{_GAP}[,;]")
_COLON = re.compile(rf"{_GAP}:")
_REST_OF_LINE = re.compile(r"[ \t]*+[,;]?[ \t]*+[#\r\n]")


def key_of(entry: Entry) -> str | None:
    key = entry.key and resolved(entry.key)
    return key.text if isinstance(key, Scalar) else None


class LineLayout:
    """The lines, indentation and separators of a document.

    Its `text` always ends in a newline, even if the file does not.
    """

    def __init__(self, document: Document) -> None:
        self.document, text = document, document.text
        self.lacks_final_newline = len(text) > document.start and text[-1] not in "\r\n"
        first = LINE_END.search(text)
        self._newline = first[0] if first else "\n"
        self.text = text + self._newline if self.lacks_final_newline else text
        empty = Mapping(len(self.text), len(self.text), [], flow=False)
        node = document.root or empty
        self.root = Entry(node.start, None, node)
        """An entry for the whole file, so that every value has one."""

    @cached_property
    def slots(self) -> dict[Entry, tuple[Entry, int]]:
        """Each entry's parent and its index there, in the order of the file."""
        found = dict.fromkeys(entries_in(self.root.value), (self.root, 0))
        for owner in [self.root, *found]:
            for index, entry in enumerate(entries_of(owner.value)):
                found[entry] = owner, index
        return found

    def slot_after(self, entry: Entry) -> tuple[Entry, int]:
        owner, index = self.slots[entry]
        return owner, index + 1

    def name_of(self, entry: Entry) -> str:
        """Returns an entry's key, or `key[]` for an element of a list."""
        if entry is self.root:
            return ""
        key = key_of(entry)
        return f"{self.name_of(self.slots[entry][0])}[]" if key is None else key

    def layout(self, node: Node) -> Layout:
        if isinstance(node, Sequence | Mapping) and not node.flow:
            return "block" if self.document.format == "yaml" else "lines"
        return "inline" if node.end <= self.line_end(node.start) else "lines"

    def is_bare_pair(self, node: Node) -> bool:
        """Whether it is the mapping in YAML's `[a: 1]`, which holds only one entry."""
        return type(node) is Mapping and node.flow and self.text[node.start] not in "{<"

    def line_start(self, offset: int) -> int:
        starts = self.document.line_starts
        return starts[bisect_right(starts, offset, lo=1) - 1]

    def next_line(self, offset: int) -> int:
        starts = self.document.line_starts
        index = bisect_right(starts, offset)
        return starts[index] if index < len(starts) else len(self.text)

    def line_end(self, offset: int) -> int:
        return self.next_line(offset) - len(self.newline(offset))

    def newline(self, offset: int) -> str:
        """Returns the characters that end the line."""
        end = self.next_line(offset)
        found = LINE_END.findall(self.text, max(end - 2, 0), end)
        return str(found[-1]) if found else self._newline

    def past_blanks(self, offset: int) -> int:
        return skip(_BLANKS, self.text, offset)

    def before_blanks(self, offset: int) -> int:
        while offset and self.text[offset - 1] in " \t":
            offset -= 1
        return offset

    def starts_line(self, offset: int) -> bool:
        """Whether only indentation comes before the offset on its line."""
        return self.past_blanks(self.line_start(offset)) == offset

    def ends_line(self, entry: Entry) -> bool:
        return bool(_REST_OF_LINE.match(self.text, entry.end))

    def has_own_lines(self, entry: Entry) -> bool:
        return self.starts_line(entry.start) and self.ends_line(entry)

    def line_indent(self, offset: int) -> str:
        start = self.line_start(offset)
        return self.text[start : self.past_blanks(start)]

    def indent_to(self, offset: int) -> str:
        """Returns the indentation that reaches the offset's column."""
        if self.starts_line(offset):
            return self.line_indent(offset)
        return " " * (offset - self.line_start(offset))

    def separator(self, entry: Entry) -> int | None:
        """Returns the offset of the `,` or `;` after an entry, if there is one."""
        found = _SEPARATOR.match(self.text, entry.end)
        return found.end() - 1 if found else None

    def prefix_end(self, entry: Entry) -> int:
        """Returns the end of a YAML entry's colon or dash, with any anchor and tag."""
        if properties := self.document.properties.get(entry.value):
            return properties.end
        return skip(_COLON, self.text, entry.key.end) if entry.key else entry.start + 1


class Splices:
    """Replacements of spans of the original text, which `result` applies."""

    def __init__(self, lines: LineLayout) -> None:
        self.lines = lines
        self.spans: list[tuple[int, int, str]] = []

    def splice(self, start: int, end: int, text: str = "") -> None:
        """Replaces a span. The new text takes the file's kind of line end."""
        newline = self.lines.newline(max(start - 1, 0))
        self.spans.append((start, end, LINE_END.sub(newline, text)))

    def insert(self, offset: int, text: str) -> None:
        """Inserts text, after anything already inserted at this offset."""
        self.splice(offset, offset, text)

    def flush(self) -> None:
        """Lets a subclass turn its pending changes into splices."""

    def result(self, start: int, end: int) -> str:
        """Returns a span of the text with the splices applied. They may overlap."""
        self.flush()
        parts, text = [], self.lines.text
        for first, last, new in sorted(self.spans, key=lambda span: span[:2]):
            if first <= end:
                parts += [text[start:first], new]
                start = max(start, last)
        return "".join([*parts, text[start:end]])
