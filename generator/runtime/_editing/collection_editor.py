"""Removes and inserts the entries of one collection, with separators and comments."""

from itertools import pairwise
from typing import NamedTuple

from .._files.syntax.document import Entry, Mapping, entries_of
from .line_layout import Splices
from .value_formatter import Pair, Placement, ValueFormatter


class MovedEntry(NamedTuple):
    """An entry that moves within its list, with the changes to its own text."""

    entry: Entry
    changes: Splices


class CollectionEditor:
    """Edits a non-empty list or mapping."""

    def __init__(self, out: Splices, formatter: ValueFormatter, owner: Entry) -> None:
        self.out, self.formatter, self.owner = out, formatter, owner
        self.lines = lines = out.lines
        self.comments = formatter.comments
        self.entries = entries = entries_of(owner.value)
        self.layout = lines.layout(owner.value)
        self.is_mapping = isinstance(owner.value, Mapping)
        self.separator = "" if self.layout == "block" else ","
        self.needs_separators = lines.document.format != "text" or not self.is_mapping
        if not self.needs_separators:
            separator = lines.separator(entries[0])
            self.separator = lines.text[separator] if separator else ""
        self.has_trailing_separator = lines.separator(entries[-1]) is not None
        example = next((e for e in entries if lines.starts_line(e.start)), entries[0])
        self.indent = "" if self.layout == "inline" else lines.indent_to(example.start)

    def change(
        self,
        previous: Entry | None,
        removed: list[Entry],
        new: list[Pair | MovedEntry],
        following: Entry | None,
    ) -> None:
        """Replaces `removed` by `new`, between two entries that stay."""
        lines, comments, out = self.lines, self.comments, self.out
        # Whether the last entry before `following` needs a separator.
        separate = following is not None or self.has_trailing_separator
        is_moved_up = not previous and self._move_up(removed, following)
        if not (previous or following or new):
            self._clear()
            return
        if not is_moved_up:
            self._delete(removed, following, keep_space=not (previous or following))
        if not new:
            pass
        elif removed and lines.has_own_lines(removed[0]):
            self._insert_lines(comments.start_of(removed[0]), removed[0], new, separate)
            separate = True
        elif previous and lines.ends_line(previous):
            self._insert_lines(comments.end_of(previous), previous, new, separate)
            separate = True
        elif previous:
            gap = self.separator + self.formatter.space(previous.start)
            out.insert(previous.end, gap + gap.join(self._texts(previous, new)))
        elif following and not is_moved_up and lines.has_own_lines(following):
            self._insert_lines(comments.start_of(following), following, new, separate)
        else:
            first = self.entries[0]
            gap = self.separator + self.formatter.space(first.start)
            if lines.ends_line(first):
                gap = f"{self.separator}\n{self.indent}"
            text = gap.join(self._texts(first, new))
            start = following.start if following else first.start
            if text.startswith("#") and lines.text[start - 1] in "[{":
                text = f" {text}"
            end = self.separator if separate else ""
            out.insert(start, text + (gap if following else end))
        if previous and (self.needs_separators or not following):
            self._set_separator(out, previous, separate)

    def _set_separator(self, out: Splices, entry: Entry, is_wanted: bool) -> None:
        separator = self.lines.separator(entry)
        if separator is None and is_wanted:
            out.insert(entry.end, self.separator)
        elif separator is not None and not is_wanted:
            out.splice(separator, separator + 1)

    def _placement(self, near: Entry) -> Placement:
        lines = self.lines
        is_mid_line = self.layout != "block" and not lines.ends_line(near)
        is_like_line = is_mid_line or lines.starts_line(near.start)
        indent = lines.line_indent(near.start) if is_like_line else self.indent
        return Placement(near.start, lines.name_of(self.owner), indent, self.layout)

    def _texts(self, near: Entry, new: list[Pair | MovedEntry]) -> list[str]:
        """Writes the new entries. A moved one gets all its comments above it."""
        comments, where, texts = self.comments, self._placement(near), []
        for item in new:
            if not isinstance(item, MovedEntry):
                texts += self.formatter.entries(*item, where)
                continue
            entry = item.entry
            own = comments.between(comments.start_of(entry), entry.start)
            own += comments.between(entry.end, comments.end_of(entry))
            parts = [comment.text for comment in own]
            parts.append(item.changes.result(entry.start, entry.end))
            texts.append(f"\n{self.indent}".join(parts))
        return texts

    def _insert_lines(
        self, offset: int, near: Entry, new: list[Pair | MovedEntry], separate: bool
    ) -> None:
        lines, comments = self.lines, self.comments
        indent = self._placement(near).indent
        for index, item in enumerate(new, 1):
            is_separated = separate or index < len(new)
            if isinstance(item, MovedEntry) and lines.has_own_lines(item.entry):
                item.changes.flush()
                self._set_separator(item.changes, item.entry, is_separated)
                text = item.changes.result(*comments.span_of(item.entry))
            else:
                texts = [indent + text for text in self._texts(near, [item])]
                end = f"{self.separator}\n"
                text = end.join(texts) + (end if is_separated else "\n")
            self.out.insert(offset, text)

    def _move_up(self, removed: list[Entry], following: Entry | None) -> bool:
        """Moves `following` up to the dash or bracket, unless comments lie between."""
        lines, comments = self.lines, self.comments
        if not (removed and following) or lines.starts_line(removed[0].start):
            return False
        pairs = pairwise(removed)
        gaps = [(comments.end_of(a), comments.start_of(b)) for a, b in pairs]
        gaps.append((comments.end_of(removed[-1]), following.start))
        if any(comments.between(*gap) for gap in gaps):
            return False
        self.out.splice(removed[0].start, following.start)
        return True

    def _delete(
        self, removed: list[Entry], following: Entry | None, keep_space: bool
    ) -> None:
        """Deletes entries, but not the blank lines and detached comments among them."""
        lines, comments, out, first = self.lines, self.comments, self.out, None
        for entry, after in zip(removed, [*removed[1:], following], strict=False):
            first = first or entry
            separator, end = lines.separator(entry), entry.end
            if separator is not None:
                out.splice(separator, separator + 1)
                end = separator + 1 if separator == lines.past_blanks(end) else end
            is_joined = after is not None and after.start == lines.past_blanks(end)
            if is_joined and after is not following:
                continue
            start, starts_line = first.start, lines.starts_line(first.start)
            if starts_line and lines.ends_line(entry):
                out.splice(comments.start_of(first), comments.end_of(entry))
            else:
                if lines.ends_line(entry):
                    end = lines.line_end(comments.end_of(entry) - 1)
                if starts_line:
                    out.splice(comments.start_of(first), lines.line_start(start))
                if keep_space and first is removed[0]:
                    pass
                elif starts_line or is_joined:
                    end = lines.past_blanks(end)
                else:
                    start = lines.before_blanks(start)
                out.splice(start, end)
            first = None

    def _clear(self) -> None:
        lines, comments = self.lines, self.comments
        owner, entries = self.owner, self.entries
        node, brackets = owner.value, "{}" if self.is_mapping else "[]"
        if self.layout == "block":
            self._delete(entries, None, keep_space=True)
            if owner is lines.root:
                self.out.insert(comments.start_of(entries[0]), f"{brackets}\n")
            elif lines.starts_line(node.start):
                self.out.insert(lines.prefix_end(owner), f" {brackets}")
            else:
                self.out.insert(node.start, brackets)
            return
        own = sum(len(comments.between(*comments.span_of(e))) for e in entries)
        is_bracketed = owner is not lines.root or lines.document.format != "text"
        if is_bracketed and own == len(comments.between(node.start, node.end)):
            self.out.splice(node.start + 1, node.end - 1)
        else:
            self._delete(entries, None, keep_space=False)
