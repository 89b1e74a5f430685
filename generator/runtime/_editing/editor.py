"""Replaces, removes, adds and moves the entries of a document."""

from dataclasses import dataclass, field
from typing import cast

from .._files.syntax.document import Entry, Mapping, Sequence, entries_of
from .collection_editor import CollectionEditor, MovedEntry
from .line_layout import Splices
from .value_formatter import Pair, Placement, ValueFormatter, pairs_of


@dataclass
class _Changes:
    """The pending changes to one list or mapping."""

    removed: set[Entry] = field(default_factory=set)
    added: dict[int, list[Pair | MovedEntry]] = field(default_factory=dict)
    """Keyed by the index of the entry that they go before."""


class Editor(Splices):
    """Collects changes to a document's entries, and applies them all at once."""

    def __init__(self, formatter: ValueFormatter) -> None:
        super().__init__(formatter.lines)
        self.formatter = formatter
        self._changes: dict[Entry, _Changes] = {}

    def placement(self, entry: Entry) -> Placement:
        lines = self.lines
        if entry is lines.root:
            is_yaml = lines.document.format == "yaml"
            return Placement(entry.start, "", "", "block" if is_yaml else "lines")
        layout = lines.layout(lines.slots[entry][0].value)
        indent_of = lines.indent_to if layout == "block" else lines.line_indent
        return Placement(
            entry.start, lines.name_of(entry), indent_of(entry.start), layout
        )

    def replace(self, entry: Entry, data: object) -> None:
        """Gives an entry another value."""
        lines, node = self.lines, entry.value
        kind = Mapping if isinstance(data, dict) else Sequence
        if isinstance(node, kind) and isinstance(data, dict | list):
            # Keep the comments at the top level and between empty brackets.
            is_open = not node.entries and lines.starts_line(node.end - 1)
            if is_open or (entry is lines.root and not node.flow):
                for old in node.entries:
                    self.remove(old)
                for pair in pairs_of(data):
                    self.add(entry, 0, pair)
                return
        self._replace_value(entry, data)

    def _replace_value(self, entry: Entry, data: object) -> None:
        self.splice(*self.formatter.replacement(entry, data, self.placement(entry)))

    def rewrite(self, entry: Entry, key: str, data: object) -> None:
        """Gives an entry another key and value."""
        text = self.formatter.entry(key, data, self.placement(entry).child(key))
        self.splice(entry.start, entry.end, text)

    def remove(self, entry: Entry) -> None:
        owner, _ = self.lines.slots[entry]
        self._changes.setdefault(owner, _Changes()).removed.add(entry)

    def add(self, owner: Entry, index: int, new: Pair | MovedEntry) -> None:
        """Adds an entry before the one that has this index in the original."""
        added = self._changes.setdefault(owner, _Changes()).added
        added.setdefault(index, []).append(new)

    def flush(self) -> None:
        # Inner collections go first, so that their text comes first at a shared offset.
        for owner in sorted(self._changes, key=lambda e: (-e.value.start, -e.start)):
            self._apply(owner, self._changes.pop(owner))

    def _apply(self, owner: Entry, changes: _Changes) -> None:
        entries = entries_of(owner.value)
        if not entries:
            self._fill(owner, cast(list[Pair], changes.added[0]))  # Nothing can move.
            return
        collection = CollectionEditor(self, self.formatter, owner)
        previous, removed, new = None, list[Entry](), list[Pair | MovedEntry]()
        for index, entry in enumerate([*entries, None]):
            new += changes.added.get(index, [])
            if entry and entry in changes.removed:
                removed.append(entry)
                continue
            if removed or new:
                collection.change(previous, removed, new, entry)
            previous, removed, new = entry, [], []

    def _fill(self, owner: Entry, pairs: list[Pair]) -> None:
        """Adds entries to an empty collection."""
        lines, node, where = self.lines, owner.value, self.placement(owner)
        assert isinstance(node, Mapping | Sequence)
        formatter = self.formatter
        is_mapping, offset, separator = isinstance(node, Mapping), len(lines.text), ""
        if node.flow and not lines.starts_line(node.end - 1):
            data = dict(pairs) if is_mapping else [item for _, item in pairs]
            self._replace_value(owner, data)
            return
        if node.flow:
            indent = lines.line_indent(node.end - 1) + formatter.step(node.start)
            where = where._replace(indent=indent, layout="lines")
            offset = lines.line_start(node.end - 1)
            separator = formatter.separator(is_mapping, where)
        texts = (where.indent + t for p in pairs for t in formatter.entries(*p, where))
        self.insert(offset, f"{separator}\n".join(texts) + "\n")
