"""Decides which entry each comment belongs to, so that an edit keeps it.

An edit copies all text that it does not change. A comment is moved or deleted only
with its entry, whose span `Comments.start_of` and `Comments.end_of` give.
"""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from .._files.syntax.document import Document, Entry, entries_in, entries_of
from .line_layout import LineLayout

_Position: TypeAlias = Literal["above", "beside", "apart", "below", "inside", "header"]

_DIRECTIVE = re.compile(r"#\s*(proto-(file|message|import)|yaml-language-server):")
_COMMENT_NEXT = re.compile(r"[\s,;]*+#")
_COPYRIGHT = re.compile(r"\b(Copyright|SPDX-License-Identifier)\b")


class Comment(NamedTuple):
    """One line of comment, and the entry that it belongs to."""

    start: int
    end: int
    text: str
    """From its `#` to the end of its line."""
    owner: Entry | None
    position: _Position
    """Where it stands. Only the first two kinds move or go with their owner.

    - `above`: on the lines just before the owner.
    - `beside`: after the owner, or after its opening, on the same line; or aligned
      under such a comment.
    - `apart`: before the owner, with a blank line between, like a heading.
    - `below`: after the owner, which is the last of its block.
    - `inside`: within the owner, which has no entry near it.
    - `header`: about the file, and without an owner.
    """


class Comments:
    """The comments of a document, found on first use."""

    def __init__(self, lines: LineLayout) -> None:
        self.lines = lines

    @cached_property
    def all(self) -> list[Comment]:
        return find_comments(self.lines.document)

    def _index(self, offset: int) -> int:
        return bisect_left(self.all, offset, key=lambda comment: comment.start)

    def between(self, start: int, end: int) -> list[Comment]:
        return self.all[self._index(start) : self._index(end)]

    def span_of(self, entry: Entry) -> tuple[int, int]:
        return self.start_of(entry), self.end_of(entry)

    def start_of(self, entry: Entry) -> int:
        """Returns an entry's start, with its indentation and the comments above it."""
        if not self.lines.starts_line(entry.start):
            return entry.start
        start = entry.start
        for index in reversed(range(self._index(start))):
            comment = self.all[index]
            if comment.owner is not entry or comment.position != "above":
                break
            start = comment.start
        return self.lines.line_start(start)

    def end_of(self, entry: Entry) -> int:
        """Returns an entry's end, with its line end and its comments below that."""
        if not self.lines.ends_line(entry):
            return entry.end
        end = self.lines.next_line(entry.end)
        if not _COMMENT_NEXT.match(self.lines.text, end):
            return end  # The usual case, which need not find every comment's owner.
        for index in range(self._index(end), len(self.all)):
            comment = self.all[index]
            owner = comment.owner
            is_own = owner is entry and comment.position == "beside"
            if not (is_own or owner and entry.start < owner.start < entry.end):
                break
            end = self.lines.next_line(comment.start)
        return end


def find_comments(document: Document) -> list[Comment]:
    """Returns all the comments of a document, in order."""
    spans = list(document.comment_spans())
    if not spans:
        return []
    finder, text = _OwnerFinder(document), document.text
    comments: list[Comment] = []
    # Backwards, since a comment can belong to whatever the next one belongs to.
    for start, end in reversed(spans):
        owner, position = finder.owner(start, end, comments[-1] if comments else None)
        comments.append(Comment(start, end, text[start:end], owner, position))
    comments.reverse()
    _continue_beside(document, comments)
    if finder.entries:
        _detach_copyright(comments, finder.entries[0])
    return comments


def _continue_beside(document: Document, comments: list[Comment]) -> None:
    """Treats a comment aligned under an end-of-line comment as its next line."""
    for index, comment in enumerate(comments[1:], 1):
        before = comments[index - 1]
        if before.position != "beside" or comment.position == "beside":
            continue
        line, column = document.place(before.start)
        owner = comment.owner
        is_at_indent = owner and document.place(owner.start).column == column
        if document.place(comment.start) == (line + 1, column) and not is_at_indent:
            comments[index] = comment._replace(owner=before.owner, position="beside")


def _detach_copyright(comments: list[Comment], first: Entry) -> None:
    """Makes a copyright notice a header, even if no blank line follows it."""
    top = [comment for comment in comments if comment.start < first.start]
    if any(c.owner and _COPYRIGHT.search(c.text) for c in top):
        comments[: len(top)] = [c._replace(owner=None, position="header") for c in top]


class _OwnerFinder:
    def __init__(self, document: Document) -> None:
        self.text, self.place = document.text, document.place
        self.entries = list(entries_in(document.root))
        self.starts = [entry.start for entry in self.entries]
        self.parents = {inner: e for e in self.entries for inner in entries_of(e.value)}
        # Of entries that end together, the innermost comes last.
        self.by_end = sorted(self.entries, key=lambda entry: entry.end)
        self.ends = [entry.end for entry in self.by_end]

    def owner(
        self, start: int, end: int, later: Comment | None
    ) -> tuple[Entry | None, _Position]:
        """Places the comment at this span. `later` is the next comment, if any."""
        line, column = self.place(start)
        index = bisect_left(self.starts, start)
        opened = self.entries[index - 1] if index else None
        following = self.entries[index] if index < len(self.entries) else None
        count = bisect_right(self.ends, start)
        closed = self.by_end[count - 1] if count else None
        if closed and opened and closed.end <= opened.start:
            closed = None  # The last thing before the comment is an opening.
        line_start = start - column + 1
        if self.text[line_start:start].strip():
            if closed and closed.end > line_start:
                return closed, "beside"
            if opened and (opened.start >= line_start or not closed):
                return opened, "beside"
        if not opened and (not following or _DIRECTIVE.match(self.text, start)):
            return None, "header"
        sibling = closed
        while sibling and self.place(sibling.start).column > column:
            parent = self.parents.get(sibling)
            if not parent or parent.end > start:
                break
            sibling = parent
        if following and later and later.start < following.start:
            stop, position = later.start, later.position
            precedes = later.owner is following and position in ("above", "apart")
        else:
            stop, position = following.start if following else end, "above"
            precedes = following is not None
        if precedes and following and not self.text[end:stop].strip(" \t\r\n,"):
            # A comment that is indented like the block before it ends that block.
            is_deeper = column > self.place(following.start).column
            outer = self.parents.get(following)
            is_nested = sibling and self.parents.get(sibling) is not outer
            if not (is_deeper and is_nested):
                if position == "above" and self.place(stop).line == line + 1:
                    return following, "above"
                return (following, "apart") if opened else (None, "header")
        if sibling:
            return sibling, "below"
        return (opened, "inside") if opened else (None, "header")
