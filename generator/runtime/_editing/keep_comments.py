"""Which entry each comment describes."""

import re
from bisect import bisect_left, bisect_right
from typing import Literal, NamedTuple, TypeAlias

from .._files.syntax.document import Document, Entry, entries_in

_Position: TypeAlias = (
    Literal["above", "beside"] | Literal["apart", "below", "inside", "header"]
)

_DIRECTIVE = re.compile(r"#\s*(proto-(file|message|import)|yaml-language-server):")
_NOTICE = re.compile(r"\b(Copyright|SPDX-License-Identifier)\b")


class Comment(NamedTuple):
    start: int
    end: int
    text: str
    """From its `#` to the end of its line."""
    owner: Entry | None
    position: _Position
    """Only the first two describe their owner, and so go when it goes.

    - `above`: on the lines just before the owner.
    - `beside`: after the owner, or after its opening, on the same line; or aligned
      under such a comment.
    - `apart`: before the owner, with a blank line between, like a heading.
    - `below`: after the owner, which is the last of its block.
    - `inside`: within the owner, which has no entry near it.
    - `header`: about the file, and without an owner.
    """


def find_comments(document: Document) -> list[Comment]:
    """All the comments of a document, in order."""
    spans = list(document.comment_spans())
    if not spans:
        return []
    layout, text = _Layout(document), document.text
    comments: list[Comment] = []
    # Backwards, since a comment can belong to whatever the next one belongs to.
    for start, end in reversed(spans):
        owner, position = layout.owner(start, end, comments[-1] if comments else None)
        comments.append(Comment(start, end, text[start:end], owner, position))
    comments.reverse()
    _continue_beside(document, comments)
    if layout.entries:
        _keep_notice(comments, layout.entries[0])
    return comments


def _continue_beside(document: Document, comments: list[Comment]) -> None:
    """A comment that is aligned under one beside an entry is its next line."""
    for index, comment in enumerate(comments[1:], 1):
        before = comments[index - 1]
        if before.position != "beside" or comment.position == "beside":
            continue
        line, column = document.place(before.start)
        is_margin = (
            comment.owner and document.place(comment.owner.start).column == column
        )
        if document.place(comment.start) == (line + 1, column) and not is_margin:
            comments[index] = comment._replace(owner=before.owner, position="beside")


def _keep_notice(comments: list[Comment], first: Entry) -> None:
    """A copyright notice is about the file, even if no blank line follows it."""
    top = [comment for comment in comments if comment.start < first.start]
    if any(c.owner and _NOTICE.search(c.text) for c in top):
        comments[: len(top)] = [c._replace(owner=None, position="header") for c in top]


class _Layout:
    def __init__(self, document: Document) -> None:
        self.text, self.place = document.text, document.place
        self.entries = list(entries_in(document.root))
        self.starts = [entry.start for entry in self.entries]
        self.parents: dict[Entry, Entry] = {}
        for entry in self.entries:
            self.parents.update(
                dict.fromkeys(getattr(entry.value, "entries", ()), entry)
            )
        # Of entries that end together, the innermost comes last.
        self.by_end = sorted(self.entries, key=lambda entry: entry.end)

    def owner(
        self, start: int, end: int, later: Comment | None
    ) -> tuple[Entry | None, _Position]:
        line, column = self.place(start)
        index = bisect_left(self.starts, start)
        opened = self.entries[index - 1] if index else None
        following = self.entries[index] if index < len(self.entries) else None
        count = bisect_right(self.by_end, start, key=lambda entry: entry.end)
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
            leads = later.owner is following and position in ("above", "apart")
        else:
            stop, position = following.start if following else end, "above"
            leads = following is not None
        if leads and following and not self.text[end:stop].strip(" \t\r\n,"):
            # Indented like the block before it, it is that block's last line.
            is_deeper = column > self.place(following.start).column
            if not (sibling and is_deeper and self.is_nested(sibling, following)):
                if position == "above" and self.place(stop).line == line + 1:
                    return following, "above"
                return (following, "apart") if opened else (None, "header")
        if sibling:
            return sibling, "below"
        return (opened, "inside") if opened else (None, "header")

    def is_nested(self, entry: Entry, other: Entry) -> bool:
        return self.parents.get(entry) is not self.parents.get(other)
