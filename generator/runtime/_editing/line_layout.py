"""How a document's entries and comments lie on its lines."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import Literal, TypeAlias

from .._files.syntax.document import (
    LINE_END,
    Document,
    Entry,
    Mapping,
    Node,
    Scalar,
    Sequence,
    entries_in,
    resolved,
)
from .keep_comments import Comment, find_comments

Layout: TypeAlias = Literal["block", "lines", "inline"]
"""By indentation alone, in brackets over several lines, or on one line."""

_BLANKS = re.compile(r"[ \t]*+")
_GAP = r"(?:\s++|#[^\r\n]*+)*+"
_MARK = re.compile(rf"{_GAP}[,;]")
_COLON = re.compile(rf"{_GAP}:")
_LAST = re.compile(r"[ \t]*+[,;]?[ \t]*+[#\r\n]")


def entries_of(node: Node) -> list[Entry]:
    return node.entries if isinstance(node, Sequence | Mapping) else []


def key_of(entry: Entry) -> str | None:
    key = entry.key and resolved(entry.key)
    return key.text if isinstance(key, Scalar) else None


class LineLayout:
    def __init__(self, document: Document) -> None:
        self.document, text = document, document.text
        self.is_unended = len(text) > document.start and text[-1] not in "\r\n"
        """Whether the last line end of `text` is not in the document."""
        first = LINE_END.search(text)
        self._newline = first[0] if first else "\n"
        self.text = text + self._newline * self.is_unended
        nothing = Mapping(len(self.text), len(self.text), [], flow=False)
        node = document.root or nothing
        self.root = Entry(node.start, None, node)
        """Stands for the whole file, so that every value has an entry."""

    @cached_property
    def places(self) -> dict[Entry, tuple[Entry, int]]:
        """The entry that holds each entry, and its index there. In the file's order."""
        found = dict.fromkeys(entries_in(self.root.value), (self.root, 0))
        for owner in [self.root, *found]:
            for index, entry in enumerate(entries_of(owner.value)):
                found[entry] = owner, index
        return found

    def after(self, entry: Entry) -> tuple[Entry, int]:
        """The place that follows it."""
        owner, index = self.places[entry]
        return owner, index + 1

    def name(self, entry: Entry) -> str:
        """Its key, or that of its list and `[]`."""
        if entry is self.root:
            return ""
        key = key_of(entry)
        return f"{self.name(self.places[entry][0])}[]" if key is None else key

    def layout(self, node: Node) -> Layout:
        if isinstance(node, Sequence | Mapping) and not node.flow:
            return "block" if self.document.format == "yaml" else "lines"
        return "inline" if node.end <= self.line_end(node.start) else "lines"

    def is_bare_pair(self, node: Node) -> bool:
        """Whether it is the mapping in YAML's `[a: 1]`, which cannot take a second."""
        return type(node) is Mapping and node.flow and self.text[node.start] not in "{<"

    def line_start(self, offset: int) -> int:
        return offset - self.document.place(offset).column + 1

    def next_line(self, offset: int) -> int:
        starts = self.document.line_starts
        index = bisect_right(starts, offset)
        return starts[index] if index < len(starts) else len(self.text)

    def line_end(self, offset: int) -> int:
        return self.next_line(offset) - len(self.newline(offset))

    def newline(self, offset: int) -> str:
        """What ends the line."""
        end = self.next_line(offset)
        found = LINE_END.findall(self.text, max(end - 2, 0), end)
        return str(found[-1]) if found else self._newline

    def past_blanks(self, offset: int) -> int:
        found = _BLANKS.match(self.text, offset)
        return found.end() if found else offset

    def before_blanks(self, offset: int) -> int:
        while offset and self.text[offset - 1] in " \t":
            offset -= 1
        return offset

    def leads(self, offset: int) -> bool:
        """Whether nothing stands before it on its line."""
        return self.past_blanks(self.line_start(offset)) == offset

    def ends_line(self, entry: Entry) -> bool:
        return bool(_LAST.match(self.text, entry.end))

    def has_own_lines(self, entry: Entry) -> bool:
        return self.leads(entry.start) and self.ends_line(entry)

    def margin(self, offset: int) -> str:
        """The indentation of the line."""
        start = self.line_start(offset)
        return self.text[start : self.past_blanks(start)]

    def column(self, offset: int) -> str:
        """The indentation that reaches it."""
        if self.leads(offset):
            return self.margin(offset)
        return " " * (offset - self.line_start(offset))

    def mark(self, entry: Entry) -> int | None:
        """Where the `,` or `;` after it is."""
        found = _MARK.match(self.text, entry.end)
        return found.end() - 1 if found else None

    def head(self, entry: Entry) -> int:
        """In YAML, the end of the colon or dash, or of the anchor and tag after it."""
        if properties := self.document.properties.get(entry.value):
            return properties.end
        if not entry.key:
            return entry.start + 1
        found = _COLON.match(self.text, entry.key.end)
        return found.end() if found else entry.key.end

    @cached_property
    def comments(self) -> list[Comment]:
        return find_comments(self.document)

    def _comment_at(self, offset: int) -> int:
        return bisect_left(self.comments, offset, key=lambda comment: comment.start)

    def comments_in(self, start: int, end: int) -> list[Comment]:
        return self.comments[self._comment_at(start) : self._comment_at(end)]

    def top(self, entry: Entry) -> int:
        """Where it starts with the comments above it, and with its indentation."""
        if not self.leads(entry.start):
            return entry.start
        start = entry.start
        for index in reversed(range(self._comment_at(start))):
            comment = self.comments[index]
            if comment.owner is not entry or comment.position != "above":
                break
            start = comment.start
        return self.line_start(start)

    def tail(self, entry: Entry) -> int:
        """Where it ends with its line, and with the last comments of blocks in it."""
        if not self.ends_line(entry):
            return entry.end
        end = self.next_line(entry.end)
        for index in range(self._comment_at(end), len(self.comments)):
            comment = self.comments[index]
            owner = comment.owner
            is_own = owner is entry and comment.position == "beside"
            if not (is_own or owner and entry.start < owner.start < entry.end):
                break
            end = self.next_line(comment.start)
        return end


class Splices:
    def __init__(self, sheet: LineLayout) -> None:
        self.sheet = sheet
        self.spans: list[tuple[int, int, str]] = []

    def splice(self, start: int, end: int, text: str = "") -> None:
        """The new text gets the line ends of the text before it."""
        newline = self.sheet.newline(max(start - 1, 0))
        self.spans.append((start, end, LINE_END.sub(newline, text)))

    def insert(self, offset: int, text: str) -> None:
        """After what has been inserted there before."""
        self.splice(offset, offset, text)

    def flush(self) -> None:
        """Makes splices of the changes that have been put off."""

    def result(self, start: int, end: int) -> str:
        """That part of the text, changed. What is deleted may overlap."""
        self.flush()
        parts, text = [], self.sheet.text
        for first, last, new in sorted(self.spans, key=lambda span: span[:2]):
            if first <= end:
                parts += [text[start:first], new]
                start = max(start, last)
        return "".join([*parts, text[start:end]])
