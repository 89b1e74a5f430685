"""Takes entries out of a collection and puts others in, with separators and comments."""

from itertools import pairwise
from typing import NamedTuple

from .._files.syntax.document import Entry, Mapping
from .line_layout import Splices, entries_of
from .value_formatter import Pair, Site, ValueFormatter


class Moved(NamedTuple):
    """An entry that is to be written elsewhere, and the changes to it."""

    entry: Entry
    changes: Splices


class CollectionEditor:
    """The entries of one collection, which has some."""

    def __init__(self, out: Splices, spelling: ValueFormatter, owner: Entry) -> None:
        self.out, self.spelling, self.owner = out, spelling, owner
        self.sheet = sheet = out.sheet
        self.entries = entries = entries_of(owner.value)
        self.layout = sheet.layout(owner.value)
        self.is_mapping = isinstance(owner.value, Mapping)
        self.mark = "" if self.layout == "block" else ","
        self.needs_marks = sheet.document.format != "text" or not self.is_mapping
        if not self.needs_marks:
            mark = sheet.mark(entries[0])
            self.mark = sheet.text[mark] if mark else ""
        self.has_last_mark = sheet.mark(entries[-1]) is not None
        leader = next((e for e in entries if sheet.leads(e.start)), entries[0])
        self.indent = "" if self.layout == "inline" else sheet.column(leader.start)

    def change(
        self,
        previous: Entry | None,
        gone: list[Entry],
        new: list[Pair | Moved],
        following: Entry | None,
    ) -> None:
        """Changes what lies between two entries that stay."""
        sheet, out = self.sheet, self.out
        is_marked = following is not None or self.has_last_mark
        is_pulled = not previous and self._pull(gone, following)
        if not (previous or following or new):
            self._empty()
            return
        if not is_pulled:
            self._delete(gone, following, keep_space=not (previous or following))
        if not new:
            pass
        elif gone and sheet.has_own_lines(gone[0]):
            self._lines(sheet.top(gone[0]), gone[0], new, is_marked)
            is_marked = True
        elif previous and sheet.ends_line(previous):
            self._lines(sheet.tail(previous), previous, new, is_marked)
            is_marked = True
        elif previous:
            gap = self.mark + self.spelling.space(previous.start)
            out.insert(previous.end, gap + gap.join(self._texts(previous, new)))
        elif following and not is_pulled and sheet.has_own_lines(following):
            self._lines(sheet.top(following), following, new, is_marked)
        else:
            first = self.entries[0]
            gap = self.mark + self.spelling.space(first.start)
            if sheet.ends_line(first):
                gap = f"{self.mark}\n{self.indent}"
            text = gap.join(self._texts(first, new))
            start = following.start if following else first.start
            if text.startswith("#") and sheet.text[start - 1] in "[{":
                text = f" {text}"
            out.insert(start, text + (gap if following else self.mark * is_marked))
        if previous and (self.needs_marks or not following):
            self._set_mark(out, previous, is_marked)

    def _set_mark(self, out: Splices, entry: Entry, is_wanted: bool) -> None:
        mark = self.sheet.mark(entry)
        if mark is None and is_wanted:
            out.insert(entry.end, self.mark)
        elif mark is not None and not is_wanted:
            out.splice(mark, mark + 1)

    def _site(self, near: Entry) -> Site:
        sheet, indent = self.sheet, self.indent
        if self.layout != "block" and not sheet.ends_line(near):
            indent = sheet.margin(near.start)
        elif sheet.leads(near.start):
            indent = sheet.margin(near.start)
        return Site(near.start, sheet.name(self.owner), indent, self.layout)

    def _texts(self, near: Entry, new: list[Pair | Moved]) -> list[str]:
        """The new entries. One that has moved has all its comments above it."""
        sheet, site, texts = self.sheet, self._site(near), []
        for item in new:
            if not isinstance(item, Moved):
                texts += self.spelling.entries(*item, site)
                continue
            entry = item.entry
            comments = sheet.comments_in(sheet.top(entry), entry.start)
            comments += sheet.comments_in(entry.end, sheet.tail(entry))
            lines = [comment.text for comment in comments]
            lines.append(item.changes.result(entry.start, entry.end))
            texts.append(f"\n{self.indent}".join(lines))
        return texts

    def _lines(
        self, offset: int, near: Entry, new: list[Pair | Moved], is_marked: bool
    ) -> None:
        sheet, indent = self.sheet, self._site(near).indent
        for index, item in enumerate(new, 1):
            has_mark = is_marked or index < len(new)
            if isinstance(item, Moved) and sheet.has_own_lines(entry := item.entry):
                item.changes.flush()
                self._set_mark(item.changes, entry, has_mark)
                text = item.changes.result(sheet.top(entry), sheet.tail(entry))
            else:
                texts = [indent + text for text in self._texts(near, [item])]
                text = f"{self.mark}\n".join(texts) + self.mark * has_mark + "\n"
            self.out.insert(offset, text)

    def _pull(self, gone: list[Entry], following: Entry | None) -> bool:
        """Puts `following` where the first entry is, if that is after a dash or bracket."""
        sheet = self.sheet
        if not (gone and following) or sheet.leads(gone[0].start):
            return False
        gaps = [(sheet.tail(a), sheet.top(b)) for a, b in pairwise(gone)]
        gaps.append((sheet.tail(gone[-1]), following.start))
        if any(sheet.comments_in(*gap) for gap in gaps):
            return False
        self.out.splice(gone[0].start, following.start)
        return True

    def _delete(
        self, gone: list[Entry], following: Entry | None, keep_space: bool
    ) -> None:
        """Line by line, so that blank lines and the comments that stand apart stay."""
        sheet, out, first = self.sheet, self.out, None
        for entry, after in zip(gone, [*gone[1:], following], strict=False):
            first = first or entry
            mark, end = sheet.mark(entry), entry.end
            if mark is not None:
                out.splice(mark, mark + 1)
                end = mark + 1 if mark == sheet.past_blanks(end) else end
            is_joined = after is not None and after.start == sheet.past_blanks(end)
            if is_joined and after is not following:
                continue
            start, leads = first.start, sheet.leads(first.start)
            if leads and sheet.ends_line(entry):
                out.splice(sheet.top(first), sheet.tail(entry))
            else:
                if sheet.ends_line(entry):
                    end = sheet.line_end(sheet.tail(entry) - 1)
                if leads:
                    out.splice(sheet.top(first), sheet.line_start(start))
                if keep_space and first is gone[0]:
                    pass
                elif leads or is_joined:
                    end = sheet.past_blanks(end)
                else:
                    start = sheet.before_blanks(start)
                out.splice(start, end)
            first = None

    def _empty(self) -> None:
        sheet, owner, entries = self.sheet, self.owner, self.entries
        node, brackets = owner.value, "{}" if self.is_mapping else "[]"
        if self.layout == "block":
            self._delete(entries, None, keep_space=True)
            if owner is sheet.root:
                self.out.insert(sheet.top(entries[0]), f"{brackets}\n")
            elif sheet.leads(node.start):
                self.out.insert(sheet.head(owner), f" {brackets}")
            else:
                self.out.insert(node.start, brackets)
            return
        own = sum(len(sheet.comments_in(sheet.top(e), sheet.tail(e))) for e in entries)
        is_bracketed = owner is not sheet.root or sheet.document.format != "text"
        if is_bracketed and own == len(sheet.comments_in(node.start, node.end)):
            self.out.splice(node.start + 1, node.end - 1)
        else:
            self._delete(entries, None, keep_space=False)
