"""Values that YAML shares, through an alias or a merge key."""

from bisect import bisect_left
from collections.abc import Callable, Iterator

from .._files.decode.locations import Location
from .._files.syntax.document import (
    Alias,
    Entry,
    Malformed,
    Merge,
    Node,
    Sequence,
    resolved,
)
from .editor import Editor
from .line_layout import LineLayout, entries_of, key_of

Data = Callable[[bool], object]
"""A new value, with camelCase names or without."""


def holder(sheet: LineLayout, location: Location) -> Entry:
    """The entry whose value has the children of `location`."""
    return location.inner[-1] if location.inner else location.entry or sheet.root


def _merged_keys(node: Node) -> Iterator[str | None]:
    for entry in entries_of(node):
        if type(entry) is Merge:
            value = resolved(entry.value)
            for source in value.entries if isinstance(value, Sequence) else [entry]:
                yield from map(key_of, entries_of(resolved(source.value)))
                yield from _merged_keys(resolved(source.value))


class Anchors:
    def __init__(self, sheet: LineLayout) -> None:
        self.sheet = sheet
        self.has_any = sheet.document.format == "yaml" and (
            "<<" in sheet.text or bool(sheet.document.properties)
        )
        self.became: dict[Node, Data] = {}
        """The values that have been changed where they are written."""
        self._merged: dict[Entry, set[str | None]] = {}

    def heir(self, location: Location) -> Entry | None:
        """The entry into whose mapping a merge key brings `location`, if one does."""
        if not (self.has_any and location.parent and location.entry):
            return None
        found = holder(self.sheet, location.parent)
        return (
            None
            if found in (location.entry, self.sheet.places[location.entry][0])
            else found
        )

    def is_borrowed(self, location: Location, entry: Entry) -> bool:
        return isinstance(entry.value, Alias) or self.heir(location) is not None

    def follows(self, entry: Entry, data: Data) -> bool:
        """Whether a borrowed value has been given the same change at its anchor."""
        known = self.became.get(resolved(entry.value))
        return known is not None and repr(known(False)) == repr(data(False))

    def hides(self, entry: Entry) -> bool:
        """Whether a merge key would bring a value in, were it not for this entry."""
        if not self.has_any:
            return False
        owner, _ = self.sheet.places[entry]
        if owner not in self._merged:
            self._merged[owner] = set(_merged_keys(owner.value))
        return key_of(entry) in self._merged[owner]


def harmed_alias(editor: Editor, wrong: Location | None) -> Malformed | None:
    """Explains a bad edit by an alias whose anchor it changes or removes.

    `wrong` is the first value that came out wrong, if the result can be read at all.
    """
    sheet, document = editor.sheet, editor.sheet.document
    spans = sorted(span[:2] for span in editor.spans)

    def is_touched(start: int, end: int) -> bool:
        index = bisect_left(spans, (end + 1, 0))
        return bool(index) and spans[index - 1][1] > start

    suspects = list(sheet.places)
    if wrong:
        near = (holder(sheet, location) for location in wrong.lineage())
        suspects = [
            found
            for entry in near
            for found in (
                entry,
                *(e for e in entries_of(entry.value) if type(e) is Merge),
            )
        ] + suspects
    for entry in suspects:
        alias = entry.value
        if isinstance(alias, Alias) and not is_touched(alias.start, alias.start):
            anchor = document.properties[alias.target]
            if is_touched(anchor.start, sheet.next_line(alias.target.end)):
                return document.malformed(
                    anchor.start,
                    f"&{anchor.anchor} is also used on line "
                    f"{document.place(alias.start).line}, which is not to change with "
                    "it; change both alike, or write the value out there",
                )
    return None
