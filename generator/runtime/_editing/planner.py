"""Compares a file's message with a new one, and tells an `Editor` what must change.

A `chain` is the entry that holds a value, and then those of `Location.inner` within it.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import partial
from typing import TypeAlias, cast

from .._files.decode.locations import DecodedFile, Location
from .._files.syntax.document import Entry, Malformed, Scalar
from .._files.syntax.document import Mapping as MappingNode
from .._protobuf.types import RawMessage
from .._reflect.fields import Field, Type, members_of, set_fields
from .._reflect.path import At, Path, Step
from .._reflect.registry import payload_of
from .._reflect.well_known import ANY, LIST_VALUE, STRUCT, VALUE
from .collection_editor import Moved
from .editor import Editor
from .line_layout import LineLayout, entries_of, key_of
from .list_matching import fingerprint, known_pairs, match_elements
from .value_formatter import FileStyle, ValueFormatter, pairs_of
from .yaml_anchors import Anchors, Data, holder

Elements = Mapping[Location, list[int | None]]
"""By list, the old index of each element; `None` for a new one."""


Rank: TypeAlias = tuple[object, ...]


class Order:
    """In its place if the others are sorted by their ranks, and else last."""

    def __init__(
        self, sheet: LineLayout, holder: Entry, written: list[tuple[Rank, list[Entry]]]
    ) -> None:
        self.sheet, self.holder = sheet, holder
        self.ranks = [rank for rank, _ in written]
        self.entries = [entries for _, entries in written]
        self.is_sorted = self.ranks == sorted(self.ranks)
        ends = (entries[-1] for entries in self.entries)
        self.last = max(ends, key=lambda entry: entry.start, default=None)

    def place(self, rank: Rank) -> tuple[Entry, int]:
        """The entry that is to hold it, and its index there."""
        if not self.last:
            return self.holder, len(entries_of(self.holder.value))
        if not self.is_sorted:
            return self.sheet.after(self.last)
        if index := bisect_left(self.ranks, rank):
            return self.sheet.after(self.entries[index - 1][-1])
        return self.sheet.places[self.entries[0][0]]


def _nothing(json_names: bool) -> None:
    return None


class Planner:
    def __init__(
        self,
        reading: DecodedFile,
        spelling: ValueFormatter,
        json_names: bool,
        explicit: Mapping[Path, bool],
        elements: Elements,
    ) -> None:
        self.elements = elements
        self.reading, self.spelling, self.sheet = reading, spelling, spelling.sheet
        self.editor, self.anchors = Editor(spelling), Anchors(self.sheet)
        self.is_text = reading.document.format == "text"
        self.names, self.json_names = FileStyle(self._name_habits), json_names
        self.refusal: Malformed | None = None
        self.indices: dict[Location, int | None] = {}
        """Where the elements of changed lists have gone."""
        self.explicit: dict[Location, dict[Step, bool]] = {}
        """By parent. Their ancestors are here too, as they must be visited."""
        for path, is_spelled in explicit.items():
            parent = reading.root.nearest(path.parent)
            if path and parent.path == path.parent:
                for location in parent.lineage():
                    self.explicit.setdefault(location, {})
                self.explicit[parent][path[-1]] = is_spelled

    def plan(self, new: RawMessage) -> Editor:
        root = self.reading.root
        self.value(root, [self.sheet.root, *root.inner], None, self.reading.raw, new)
        return self.editor

    def _name_habits(self) -> Iterator[tuple[int, str, str]]:
        for location in self.reading.root.tree():
            field, entry = location.field, location.entry
            if (
                field
                and entry
                and location.step == field.name != field.descriptor.json_name
            ):
                yield entry.start, "camel", "yes" * (key_of(entry) != field.name)

    def is_camel(self, near: Entry) -> bool:
        return not self.is_text and bool(
            self.names.near(near.start, "camel", default="yes" * self.json_names)
        )

    def put(self, entry: Entry, data: Data) -> None:
        plain = data(False)
        is_camel = bool(pairs_of(plain)) and self.is_camel(entry)
        self.editor.replace(entry, data(True) if is_camel else plain)

    def unshare(self, location: Location, entry: Entry, data: Data) -> bool:
        """Sees to a changed value that comes from an anchor, and says if it does."""
        if not self.anchors.is_borrowed(location, entry):
            self.anchors.became[entry.value] = data
            return False
        if self.anchors.follows(entry, data):
            return True
        if heir := self.anchors.heir(location):
            pair = key_of(entry), data(self.is_camel(heir))
            self.editor.add(heir, len(entries_of(heir.value)), pair)
        else:
            self.put(entry, data)
        return True

    def value(
        self,
        location: Location,
        chain: list[Entry],
        field: Field | None,
        old: object,
        new: object,
    ) -> None:
        """One value of `field`, or else a message."""

        def data(json_names: bool) -> object:
            if not field:
                return self.spelling.message(cast(RawMessage, new), json_names)
            plain = self.spelling.one(field, new, json_names)
            return self.spelling.like(field, plain, location.node)

        is_message, entry = not field or bool(field.message), chain[0]
        both = cast(RawMessage, old), cast(RawMessage, new)
        if fingerprint(old, is_message) == fingerprint(new, is_message):
            if is_message and self.must_visit(location, entry):
                self.message(location, chain, *both)
        elif self.unshare(location, entry, data):
            pass
        elif not (is_message and self.message(location, chain, *both)):
            self.put(entry, data)

    def must_visit(self, location: Location, entry: Entry) -> bool:
        return location in self.explicit and not self.anchors.is_borrowed(
            location, entry
        )

    def message(
        self, location: Location, chain: list[Entry], old: RawMessage, new: RawMessage
    ) -> bool:
        """Edits inside it, if it is written part by part and stays of its kind."""
        descriptor, node = type(new).DESCRIPTOR, chain[0].value
        name = descriptor.full_name
        if isinstance(node, Scalar) or self.sheet.is_bare_pair(node):
            return False
        if name == VALUE:
            return self.member(location, chain, old, new)
        if name == ANY and old.type_url != new.type_url:
            return False
        if name == ANY and (chain[1:] or not self.is_text):  # Text can give its bytes.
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

    def member(
        self, location: Location, chain: list[Entry], old: RawMessage, new: RawMessage
    ) -> bool:
        """`message` for a `Value`, whose member only the text format names."""
        before, after = old.WhichOneof("kind"), new.WhichOneof("kind")
        if not (before and after):
            return False
        field = members_of(type(new).DESCRIPTOR).by_step[after]
        value = field.get(new)
        if not self.is_text:
            return before == after and self.message(
                location, chain, field.get(old), value
            )
        if before == after:
            self.value(location, chain[1:], field, field.get(old), value)
        else:
            self.editor.rewrite(chain[1], after, self.spelling.one(field, value, False))
        return True

    def order(self, location: Location, written: list[tuple[Rank, Location]]) -> Order:
        own = [(r, s.entries) for r, s in written if not self.anchors.heir(s)]
        return Order(self.sheet, holder(self.sheet, location), own)

    def near(self, owner: Entry, index: int) -> Entry:
        entries = entries_of(owner.value)
        return entries[max(index - 1, 0)] if entries else owner

    def fields(self, location: Location, old: RawMessage, new: RawMessage) -> None:
        explicit, before = self.explicit.get(location, {}), set_fields(old)
        by_step, present = members_of(type(new).DESCRIPTOR).by_step, set(
            set_fields(new)
        )
        written = {
            by_step[str(step)]: inner for step, inner in location.children.items()
        }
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
        members = {f.oneof: s for f, s in written.items() if not self.anchors.heir(s)}
        for field in sorted(added, key=lambda field: field.order):
            place = order.place(field.order)
            if field.oneof and field.oneof in members:
                place = self.sheet.after(members[field.oneof].entries[0])
            is_camel = self.is_camel(self.near(*place))
            key = self.spelling.field_key(field, is_camel)
            self.editor.add(*place, (key, self.spelling.whole(field, new, is_camel)))

    def field(
        self,
        location: Location,
        field: Field,
        old: RawMessage,
        new: RawMessage,
        was_set: bool,
    ) -> None:
        """One that the file names, and the new message has."""
        assert location.entry
        if field.shape == "single" and (was_set or not location.is_null):
            chain = [location.entry, *location.inner]
            self.value(location, chain, field, field.get(old), field.get(new))
            return
        data = partial(self.spelling.whole, field, new)
        if was_set and _contents(field, old) == _contents(field, new):
            if not self.must_visit(location, location.entry):
                return
        elif self.unshare(location, location.entry, data):
            return
        if not was_set:
            self.put(location.entry, data)
        elif field.key:
            self.map(location, field, old, new)
        elif isinstance(location.node, MappingNode) and len(field.get(new)) > 1:
            # YAML's one mapping for a list. Its comments would not survive this.
            if self.sheet.comments_in(
                location.node.start, self.sheet.tail(location.entry)
            ):
                cause = "write this list of one with - or in [ ] first"
                self.refusal = self.sheet.document.malformed(
                    location.entry.start, cause
                )
                self.list(location, field, old, new)  # For `indices`.
            self.put(location.entry, data)
        else:
            self.list(location, field, old, new)

    def unset(
        self, location: Location, field: Field, new: RawMessage, is_spelled: bool | None
    ) -> None:
        """`replicas: 0` says more than no line does; `name: ""` and `args: []` do not."""
        assert location.entry
        if is_spelled is None:
            is_text = field.type in (Type.STRING, Type.BYTES)
            is_spelled = field.shape == "single" and not is_text
        if field.has_presence or not is_spelled or location.repeats:
            self.remove(location)
            return

        def data(json_names: bool) -> object:
            zero = self.spelling.whole(field, new, json_names)
            return self.spelling.like(field, zero, location.node)

        if not self.unshare(location, location.entry, data):
            self.editor.replace(location.entry, data(False))

    def remove(self, location: Location) -> None:
        """What a merge key brings in can only be hidden, by a null."""
        assert location.entry
        if self.anchors.heir(location):
            self.unshare(location, location.entry, _nothing)
            return
        self.anchors.became[location.entry.value] = _nothing
        for entry in location.entries:
            if self.anchors.hides(entry):
                self.editor.replace(entry, None)
            else:
                self.editor.remove(entry)

    def map(
        self, location: Location, field: Field, old: RawMessage, new: RawMessage
    ) -> None:
        before, after = dict(field.items(old)), dict(field.items(new))
        written = {
            cast(At, step).key: inner for step, inner in location.children.items()
        }
        for key, inner in written.items():
            assert inner.entry
            if key not in after:
                self.remove(inner)
            elif chain := [inner.entry, *inner.inner][self.is_text :]:
                self.value(inner, chain, field, before[key], after[key])
            elif repr(before[key]) != repr(after[key]):  # In text, a key alone.
                pair = "value", self.spelling.one(field, after[key], False)
                self.editor.add(inner.entry, len(entries_of(inner.entry.value)), pair)
        order = self.order(
            location, [((key,), inner) for key, inner in written.items()]
        )
        for key in (key for key in after if key not in before):
            owner, index = order.place((key,))
            near = self.near(owner, index)
            data = self.spelling.one(field, after[key], self.is_camel(near))
            name, data = self.spelling.map_entry(field, key, data)
            is_named = isinstance(owner.value, MappingNode)
            self.editor.add(owner, index, (name if is_named else None, data))

    def list(
        self, location: Location, field: Field, old: RawMessage, new: RawMessage
    ) -> None:
        before, after = field.get(old)[:], field.get(new)[:]
        locations, data_of = [*location.children.values()], partial(
            self.spelling.one, field
        )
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

        near, place = entries[0], self.sheet.places[entries[0]]
        for i, j in pairs:
            if i is not None:
                near, place = entries[i], self.sheet.after(entries[i])
                if j is not None:
                    change(i, j)
                    continue
                self.indices.setdefault(locations[i], None)
                self.editor.remove(near)
            elif j in moved and key_of(entries[moved[j]]) == key_of(near):
                editor, self.editor = self.editor, Editor(self.spelling)
                change(moved[j], j)
                editor.add(*place, Moved(entries[moved[j]], self.editor))
                self.editor = editor
            elif j is not None:
                is_camel = bool(field.message) and self.is_camel(near)
                data = self.spelling.like(
                    field, data_of(after[j], is_camel), near.value
                )
                self.editor.add(*place, (key_of(near), data))


def _contents(field: Field, raw: RawMessage) -> object:
    is_message = bool(field.message)
    return [(key, fingerprint(value, is_message)) for key, value in field.items(raw)]
