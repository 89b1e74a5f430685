"""Tracks the values that YAML shares through an alias or a merge key."""

from bisect import bisect_left
from collections.abc import Callable, Iterator

from .._files.decode.locations import Location
from .._files.error_lines import SourceError
from .._files.syntax.document import (
    Alias,
    Document,
    Entry,
    Merge,
    Node,
    Scalar,
    Sequence,
    entries_of,
    resolved,
)
from .editor import Editor
from .line_layout import LineLayout, key_of

Data = Callable[[bool], object]
"""Makes a new value's data. The argument says whether to use camelCase names."""


def container(lines: LineLayout, location: Location) -> Entry:
    """Returns the entry whose value holds the children of `location`."""
    return location.inner[-1] if location.inner else location.entry or lines.root


def _merged_keys(node: Node) -> Iterator[str | None]:
    for entry in entries_of(node):
        if type(entry) is Merge:
            value = resolved(entry.value)
            for source in value.entries if isinstance(value, Sequence) else [entry]:
                yield from map(key_of, entries_of(resolved(source.value)))
                yield from _merged_keys(resolved(source.value))


class Anchors:
    """Knows which values come from an anchor, and how the anchors have changed."""

    def __init__(self, lines: LineLayout) -> None:
        self.lines = lines
        is_yaml = lines.document.format == "yaml"
        self.has_any = is_yaml and bool("<<" in lines.text or lines.document.properties)
        self.new_values: dict[Node, Data] = {}
        """The new value of each node that has been changed where it is written."""
        self._merged: dict[Entry, set[str | None]] = {}

    def merged_into(self, location: Location) -> Entry | None:
        """Returns the mapping's entry into which `<<` brings `location`, if it does."""
        if not (self.has_any and location.parent and location.entry):
            return None
        found = container(self.lines, location.parent)
        written_in, _ = self.lines.slots[location.entry]
        return None if found in (location.entry, written_in) else found

    def is_shared(self, location: Location, entry: Entry) -> bool:
        return isinstance(entry.value, Alias) or self.merged_into(location) is not None

    def changed_at_anchor(self, entry: Entry, data: Data) -> bool:
        """Whether a shared value's anchor has already been given this new value."""
        known = self.new_values.get(resolved(entry.value))
        return known is not None and repr(known(False)) == repr(data(False))

    def overrides_merged(self, entry: Entry) -> bool:
        """Whether removing this entry would uncover a value from a merge key."""
        if not self.has_any:
            return False
        owner, _ = self.lines.slots[entry]
        if owner not in self._merged:
            self._merged[owner] = set(_merged_keys(owner.value))
        return key_of(entry) in self._merged[owner]


def same_envelope(old: Document, new: Document, at: tuple[str | int, ...]) -> bool:
    """Whether two documents mean the same, apart from the message at these keys."""

    def data(node: Node, rest: tuple[str | int, ...] | None) -> object:
        if isinstance(node := resolved(node), Scalar):
            return node.text
        found = []
        for index, entry in enumerate(node.entries):
            key = key_of(entry) if entry.key else index
            below = rest[1:] if rest and rest[0] == key else None
            found.append((key, None if below == () else data(entry.value, below)))
        return found

    return (old.root and data(old.root, at)) == (new.root and data(new.root, at))


def alias_error(editor: Editor, mismatch: Location | None) -> SourceError | None:
    """Explains a failed edit, if it changed or removed an anchor that is in use.

    `mismatch` is the first value that came out wrong, if the result could be read.
    """
    lines, document = editor.lines, editor.lines.document
    spans = sorted(span[:2] for span in editor.spans)

    def is_touched(start: int, end: int) -> bool:
        index = bisect_left(spans, (end + 1, 0))
        return bool(index) and spans[index - 1][1] > start

    nearby = []
    for location in mismatch.with_ancestors() if mismatch else ():
        entry = container(lines, location)
        nearby += [entry, *(e for e in entries_of(entry.value) if type(e) is Merge)]
    for entry in [*nearby, *lines.slots]:
        alias = entry.value
        if isinstance(alias, Alias) and not is_touched(alias.start, alias.start):
            anchor = document.properties[alias.target]
            if is_touched(anchor.start, lines.next_line(alias.target.end)):
                return document.error_at(
                    anchor.start,
                    f"&{anchor.anchor} is also used on line "
                    f"{document.place(alias.start).line}, which is not to change with "
                    "it; change both alike, or write the value out there",
                )
    return None
