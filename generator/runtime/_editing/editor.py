"""Replaces, removes, adds and moves the entries of a document."""

from dataclasses import dataclass, field

from .._files.syntax.document import Entry, Mapping, Sequence
from .collection_editor import CollectionEditor, Moved
from .line_layout import Splices, entries_of
from .value_formatter import Pair, Site, ValueFormatter, pairs_of


@dataclass
class _Changes:
    removed: set[Entry] = field(default_factory=set)
    added: dict[int, list[Pair | Moved]] = field(default_factory=dict)
    """By the index of the entry before which they go."""


class Editor(Splices):
    """Collects changes to the original text, and makes them all at once."""

    def __init__(self, spelling: ValueFormatter) -> None:
        super().__init__(spelling.sheet)
        self.spelling = spelling
        self._changes: dict[Entry, _Changes] = {}

    def site(self, entry: Entry) -> Site:
        sheet = self.sheet
        if entry is sheet.root:
            is_yaml = sheet.document.format == "yaml"
            return Site(entry.start, "", "", "block" if is_yaml else "lines")
        layout = sheet.layout(sheet.places[entry][0].value)
        indent = (sheet.column if layout == "block" else sheet.margin)(entry.start)
        return Site(entry.start, sheet.name(entry), indent, layout)

    def replace(self, entry: Entry, data: object) -> None:
        """Gives an entry another value."""
        sheet, node = self.sheet, entry.value
        kind = Mapping if isinstance(data, dict) else Sequence
        if isinstance(node, kind) and isinstance(data, dict | list):
            # Comments at the top level, or between empty brackets, are no entry's.
            is_open = not node.entries and sheet.leads(node.end - 1)
            if is_open or (entry is sheet.root and not node.flow):
                for old in node.entries:
                    self.remove(old)
                for pair in pairs_of(data):
                    self.add(entry, 0, pair)
                return
        self._put(entry, data)

    def _put(self, entry: Entry, data: object) -> None:
        self.splice(*self.spelling.replacement(entry, data, self.site(entry)))

    def rewrite(self, entry: Entry, key: str, data: object) -> None:
        """Gives an entry another key and value."""
        text = self.spelling.entry(key, data, self.site(entry).at(key))
        self.splice(entry.start, entry.end, text)

    def remove(self, entry: Entry) -> None:
        owner, _ = self.sheet.places[entry]
        self._changes.setdefault(owner, _Changes()).removed.add(entry)

    def add(self, owner: Entry, index: int, new: Pair | Moved) -> None:
        """Before the entry that has this index in the original."""
        added = self._changes.setdefault(owner, _Changes()).added
        added.setdefault(index, []).append(new)

    def flush(self) -> None:
        # Inner ones first: of two texts for one offset, theirs comes first.
        for owner in sorted(self._changes, key=lambda e: (-e.value.start, -e.start)):
            self._lay_out(owner, self._changes.pop(owner))

    def _lay_out(self, owner: Entry, changes: _Changes) -> None:
        entries = entries_of(owner.value)
        if not entries:
            self._fill(owner, [p for p in changes.added[0] if not isinstance(p, Moved)])
            return
        row = CollectionEditor(self, self.spelling, owner)
        previous, gone, new = None, list[Entry](), list[Pair | Moved]()
        for index, entry in enumerate([*entries, None]):
            new += changes.added.get(index, [])
            if entry and entry in changes.removed:
                gone.append(entry)
                continue
            if gone or new:
                row.change(previous, gone, new, entry)
            previous, gone, new = entry, [], []

    def _fill(self, owner: Entry, pairs: list[Pair]) -> None:
        """Of a collection that is empty."""
        sheet, node, site = self.sheet, owner.value, self.site(owner)
        assert isinstance(node, Mapping | Sequence)
        is_mapping, offset, mark = isinstance(node, Mapping), len(sheet.text), ""
        if node.flow and not sheet.leads(node.end - 1):
            self._put(owner, dict(pairs) if is_mapping else [d for _, d in pairs])
            return
        if node.flow:
            indent = sheet.margin(node.end - 1) + self.spelling.step(node.start)
            site = site._replace(indent=indent, layout="lines")
            offset = sheet.line_start(node.end - 1)
            mark = self.spelling.mark(is_mapping, site)
        texts = (text for pair in pairs for text in self.spelling.entries(*pair, site))
        self.insert(offset, f"{mark}\n".join(site.indent + t for t in texts) + "\n")
