"""Compares a file's message with a new one, and tells an `Editor` what to change.

A `chain` is the entry that holds a value, followed by its `Location.inner` entries.
"""

from bisect import bisect_left
from collections.abc import Mapping
from functools import cached_property, partial
from typing import NamedTuple, TypeAlias, cast

from .._files.decode.locations import DecodedFile, Location
from .._files.error_lines import SourceError
from .._files.syntax.document import Entry, Scalar, entries_of
from .._files.syntax.document import Mapping as MappingNode
from .._protobuf.types import RawMessage
from .._reflect.fields import Field, Type, members_of, set_fields
from .._reflect.path import At, Path, Step
from .._reflect.registry import payload_of
from .._reflect.well_known import ANY, LIST_VALUE, STRUCT, VALUE
from .collection_editor import MovedEntry
from .editor import Editor
from .line_layout import LineLayout, key_of
from .list_matching import fingerprint, known_pairs, match_elements
from .value_formatter import ValueFormatter, nearest_example, pairs_of
from .yaml_anchors import Anchors, Data, container

Elements = Mapping[Location, list[int | None]]
"""For each list, the old index of each element; `None` for a new element."""


class Hints(NamedTuple):
    """What two messages do not tell about an edit. `edited` describes each."""

    json_names: bool
    explicit: Mapping[Path, bool]
    elements: Elements
    writes_zeros: bool
    """Whether a number, bool or enum that becomes zero stays written, unless `explicit` says."""


Rank: TypeAlias = tuple[object, ...]
"""What entries sort by: a field's place in the schema, or a map's key."""


class InsertionOrder:
    """Puts a new entry in sorted order if the others are sorted, or else last."""

    def __init__(
        self, lines: LineLayout, parent: Entry, written: list[tuple[Rank, list[Entry]]]
    ) -> None:
        self.lines, self.parent = lines, parent
        self.ranks = [rank for rank, _ in written]
        self.entries = [entries for _, entries in written]
        self.is_sorted = self.ranks == sorted(self.ranks)
        ends = (entries[-1] for entries in self.entries)
        self.last = max(ends, key=lambda entry: entry.start, default=None)

    def slot(self, rank: Rank) -> tuple[Entry, int]:
        """Returns the parent and the index for a new entry."""
        if not self.last:
            return self.parent, len(entries_of(self.parent.value))
        if not self.is_sorted:
            return self.lines.slot_after(self.last)
        if index := bisect_left(self.ranks, rank):
            return self.lines.slot_after(self.entries[index - 1][-1])
        return self.lines.slots[self.entries[0][0]]


def _null(json_names: bool) -> None:
    return None


class Planner:
    """Walks the old and new messages together, and edits only what differs."""

    def __init__(
        self, decoded: DecodedFile, formatter: ValueFormatter, hints: Hints
    ) -> None:
        self.json_names, explicit, self.elements, self.writes_zeros = hints
        self.decoded, self.formatter, self.lines = decoded, formatter, formatter.lines
        self.editor, self.anchors = Editor(formatter), Anchors(self.lines)
        self.is_text = decoded.document.format == "text"
        self.error: SourceError | None = None
        self.indices: dict[Location, int | None] = {}
        """The new index of each element of a changed list."""
        self.explicit: dict[Location, dict[Step, bool]] = {}
        """`explicit` by parent. Ancestors are keys too, so that the walk visits them."""
        for path, is_explicit in explicit.items():
            parent = decoded.root.nearest(path.parent)
            if path and parent.path == path.parent:
                for location in parent.with_ancestors():
                    self.explicit.setdefault(location, {})
                self.explicit[parent][path[-1]] = is_explicit

    def plan(self, new: RawMessage) -> Editor:
        root = self.decoded.root
        chain = [root.entry or self.lines.root, *root.inner]
        self.value(root, chain, None, self.decoded.raw, new)
        return self.editor

    @cached_property
    def _name_cases(self) -> list[tuple[int, str]]:
        """The offset and case of each key that could be in either case."""
        found = []
        for location in self.decoded.root.tree():
            field, entry, step = location.field, location.entry, location.step
            if field and entry and step == field.name != field.descriptor.json_name:
                found.append((entry.start, "" if key_of(entry) == step else "camel"))
        return sorted(found)

    def is_camel(self, near: Entry) -> bool:
        if self.is_text or not self._name_cases:
            return self.json_names and not self.is_text
        return nearest_example(self._name_cases, near.start) == "camel"

    def replace(self, entry: Entry, data: Data) -> None:
        plain = data(False)
        is_camel = bool(pairs_of(plain)) and self.is_camel(entry)
        self.editor.replace(entry, data(True) if is_camel else plain)

    def change_shared(self, location: Location, entry: Entry, data: Data) -> bool:
        """Changes a value if it comes from an anchor, and returns whether it does."""
        if not self.anchors.is_shared(location, entry):
            self.anchors.new_values[entry.value] = data
            return False
        if self.anchors.changed_at_anchor(entry, data):
            return True
        if merged_into := self.anchors.merged_into(location):
            pair = key_of(entry), data(self.is_camel(merged_into))
            self.editor.add(merged_into, len(entries_of(merged_into.value)), pair)
        else:
            self.replace(entry, data)
        return True

    def value(
        self,
        location: Location,
        chain: list[Entry],
        field: Field | None,
        old: object,
        new: object,
    ) -> None:
        """Edits one value of `field`, or a message if there is no field."""

        def data(json_names: bool) -> object:
            if not field:
                return self.formatter.message_data(cast(RawMessage, new), json_names)
            plain = self.formatter.value_data(field, new, json_names)
            return self.formatter.match_number(field, plain, location.node)

        is_message, entry = not field or bool(field.message), chain[0]
        both = cast(RawMessage, old), cast(RawMessage, new)
        if fingerprint(old, is_message) == fingerprint(new, is_message):
            if is_message and self.must_visit(location, entry):
                self.message(location, chain, *both)
        elif self.change_shared(location, entry, data):
            pass
        elif not (is_message and self.message(location, chain, *both)):
            self.replace(entry, data)

    def must_visit(self, location: Location, entry: Entry) -> bool:
        """Whether an unchanged value has a zero inside that must be added or removed."""
        is_explicit = location in self.explicit
        return is_explicit and not self.anchors.is_shared(location, entry)

    def message(
        self, location: Location, chain: list[Entry], old: RawMessage, new: RawMessage
    ) -> bool:
        """Edits inside a message. Returns false if it must be replaced as a whole."""
        descriptor, node = type(new).DESCRIPTOR, chain[0].value
        name = descriptor.full_name
        if isinstance(node, Scalar) or self.lines.is_bare_pair(node):
            return False
        if name == VALUE:
            return self.value_member(location, chain, old, new)
        if name == ANY and old.type_url != new.type_url:
            return False
        # In the text format an Any without a chain is written as `type_url` and `value`.
        if name == ANY and (chain[1:] or not self.is_text):
            a, b = payload_of(old), payload_of(new)
            if a is None or b is None:
                return False
            if chain[1:]:
                self.value(location, chain[1:], None, a, b)
            else:
                self.fields(location, a, b)
        elif name in (STRUCT, LIST_VALUE):
            field = members_of(descriptor).fields[0]
            if not field.get(old) or "values" in location.children:
                return False
            (self.map if field.key else self.list)(location, field, old, new)
        else:
            self.fields(location, old, new)
        return True

    def value_member(
        self, location: Location, chain: list[Entry], old: RawMessage, new: RawMessage
    ) -> bool:
        """Like `message`, for a `Value`. Only the text format names its member."""
        before, after = old.WhichOneof("kind"), new.WhichOneof("kind")
        if not (before and after):
            return False
        field = members_of(type(new).DESCRIPTOR).by_step[after]
        old_value, value = field.get(old), field.get(new)
        if not self.is_text:
            return before == after and self.message(location, chain, old_value, value)
        if before == after:
            self.value(location, chain[1:], field, old_value, value)
        else:
            data = self.formatter.value_data(field, value, False)
            self.editor.rewrite(chain[1], after, data)
        return True

    def order(
        self, location: Location, written: list[tuple[Rank, Location]]
    ) -> InsertionOrder:
        own = [(r, s.entries) for r, s in written if not self.anchors.merged_into(s)]
        return InsertionOrder(self.lines, container(self.lines, location), own)

    def near(self, owner: Entry, index: int) -> Entry:
        entries = entries_of(owner.value)
        return entries[max(index - 1, 0)] if entries else owner

    def fields(self, location: Location, old: RawMessage, new: RawMessage) -> None:
        explicit, before = self.explicit.get(location, {}), set_fields(old)
        by_step = members_of(type(new).DESCRIPTOR).by_step
        present = set(set_fields(new))
        written = {by_step[str(s)]: inner for s, inner in location.children.items()}
        for field, inner in written.items():
            if field in present:
                self.field(inner, field, old, new, field in before)
            elif field in before or explicit.get(field.step) is False:
                self.unset(inner, field, new, explicit.get(field.step))
        zeros = (by_step.get(str(step)) for step in explicit if explicit[step])
        present.update(field for field in zeros if field and not field.has_presence)
        if not (added := present - written.keys()):
            return
        order = self.order(location, [(f.order, inner) for f, inner in written.items()])
        is_merged = self.anchors.merged_into
        members = {f.oneof: at for f, at in written.items() if not is_merged(at)}
        for field in sorted(added, key=lambda field: field.order):
            slot = order.slot(field.order)
            if field.oneof and field.oneof in members:
                slot = self.lines.slot_after(members[field.oneof].entries[0])
            is_camel = self.is_camel(self.near(*slot))
            key = self.formatter.field_key(field, is_camel)
            data = self.formatter.field_data(field, new, is_camel)
            self.editor.add(*slot, (key, data))

    def field(
        self,
        location: Location,
        field: Field,
        old: RawMessage,
        new: RawMessage,
        was_set: bool,
    ) -> None:
        """Edits a field that is both in the file and in the new message."""
        assert location.entry
        if field.shape == "single" and (was_set or not location.is_null):
            chain = [location.entry, *location.inner]
            self.value(location, chain, field, field.get(old), field.get(new))
            return
        data = partial(self.formatter.field_data, field, new)
        if was_set and _contents(field, old) == _contents(field, new):
            if not self.must_visit(location, location.entry):
                return
        elif self.change_shared(location, location.entry, data):
            return
        if not was_set:
            self.replace(location.entry, data)
        elif field.key:
            self.map(location, field, old, new)
        elif isinstance(location.node, MappingNode | Scalar) and field.get(new)[1:]:
            # One value stands for a list of one. Rewriting it would lose comments.
            comments, entry = self.formatter.comments, location.entry
            if comments.between(location.node.start, comments.end_of(entry)):
                cause = "write this list of one with - or in [ ] first"
                self.error = self.lines.document.error_at(entry.start, cause)
                self.list(location, field, old, new)  # This fills `indices`.
            self.replace(location.entry, data)
        else:
            self.list(location, field, old, new)

    def unset(
        self, location: Location, field: Field, new: RawMessage, explicit: bool | None
    ) -> None:
        """Writes the zero of a number, bool or enum, and removes any other field."""
        assert location.entry
        if explicit is None:
            is_text = field.type in (Type.STRING, Type.BYTES)
            explicit = self.writes_zeros and field.shape == "single" and not is_text
        if field.has_presence or not explicit or location.repeats:
            self.remove(location)
            return

        def data(json_names: bool) -> object:
            zero = self.formatter.field_data(field, new, json_names)
            return self.formatter.match_number(field, zero, location.node)

        if not self.change_shared(location, location.entry, data):
            self.editor.replace(location.entry, data(False))

    def remove(self, location: Location) -> None:
        """Removes an entry. One from a merge key can only be overridden, by a null."""
        assert location.entry
        if self.anchors.merged_into(location):
            self.change_shared(location, location.entry, _null)
            return
        self.anchors.new_values[location.entry.value] = _null
        for entry in location.entries:
            if self.anchors.overrides_merged(entry):
                self.editor.replace(entry, None)
            else:
                self.editor.remove(entry)

    def map(
        self, location: Location, field: Field, old: RawMessage, new: RawMessage
    ) -> None:
        before, after = dict(field.items(old)), dict(field.items(new))
        written = {cast(At, s).key: inner for s, inner in location.children.items()}
        for key, inner in written.items():
            assert inner.entry
            chain = [*inner.inner] if self.is_text else [inner.entry, *inner.inner]
            if key not in after:
                self.remove(inner)
            elif chain:
                self.value(inner, chain, field, before[key], after[key])
            elif repr(before[key]) != repr(after[key]):  # A text entry with no `value`.
                pair = "value", self.formatter.value_data(field, after[key], False)
                self.editor.add(inner.entry, len(entries_of(inner.entry.value)), pair)
        order = self.order(location, [((k,), inner) for k, inner in written.items()])
        for key in (key for key in after if key not in before):
            owner, index = order.slot((key,))
            near = self.near(owner, index)
            data = self.formatter.value_data(field, after[key], self.is_camel(near))
            name, data = self.formatter.map_entry(field, key, data)
            is_named = isinstance(owner.value, MappingNode)
            self.editor.add(owner, index, (name if is_named else None, data))

    def list(
        self, location: Location, field: Field, old: RawMessage, new: RawMessage
    ) -> None:
        before, after = field.get(old)[:], field.get(new)[:]
        locations = [*location.children.values()]
        data_of = partial(self.formatter.value_data, field)
        entries = [inner.entries[0] for inner in locations]
        moved: dict[int, int] = {}
        if len(known := self.elements.get(location, ())) == len(after):
            pairs = known_pairs(len(before), known)
        else:
            pairs, moved = match_elements(
                field, before, after, lambda v: data_of(v, False)
            )

        def change(i: int, j: int) -> None:
            self.indices[locations[i]] = j
            chain = [entries[i], *locations[i].inner]
            self.value(locations[i], chain, field, before[i], after[j])

        near, slot = entries[0], self.lines.slots[entries[0]]
        for i, j in pairs:
            if i is not None:
                near, slot = entries[i], self.lines.slot_after(entries[i])
                if j is not None:
                    change(i, j)
                    continue
                self.indices.setdefault(locations[i], None)
                self.editor.remove(near)
            elif j in moved and key_of(entries[moved[j]]) == key_of(near):
                editor, self.editor = self.editor, Editor(self.formatter)
                change(moved[j], j)
                editor.add(*slot, MovedEntry(entries[moved[j]], self.editor))
                self.editor = editor
            elif j is not None:
                is_camel = bool(field.message) and self.is_camel(near)
                data = data_of(after[j], is_camel)
                data = self.formatter.match_number(field, data, near.value)
                self.editor.add(*slot, (key_of(near), data))


def _contents(field: Field, raw: RawMessage) -> object:
    is_message = bool(field.message)
    return [(key, fingerprint(value, is_message)) for key, value in field.items(raw)]
