"""The JSON mapping's meaning, which YAML shares."""

from typing import cast

from .._reflect import well_known
from .._reflect.fields import Field, Key, members_of
from .._reflect.path import At
from .._reflect.well_known import ANY, LIST_VALUE, STRUCT, VALUE
from .._upb.types import MessageDescriptor, RawMessage
from . import causes, json_scalars, yaml_spellings
from .binder import Binder
from .json_check import FIELDS_BY_KEY
from .spots import Spot
from .syntax.document import MAX_DEPTH, TOO_DEEP, Document
from .syntax.nodes import (
    Entry,
    Ignored,
    Mapping,
    Merge,
    Scalar,
    Sequence,
    is_null,
    resolved,
)

_Pairs = list[tuple[Scalar, Entry]]
_WRITTEN_AS_SCALARS = well_known.STRINGS | well_known.WRAPPERS | {VALUE}


class JsonBinder(Binder):
    def __init__(self, document: Document, thorough: bool, patch: bool) -> None:
        super().__init__(document, thorough, patch)
        self.is_yaml = document.format == "yaml"
        self.warns = thorough and self.is_yaml

    def names(self, descriptor: MessageDescriptor) -> dict[str, Field]:
        return FIELDS_BY_KEY[descriptor]

    def open(
        self, parent: Spot, field: Field, entry: Entry, earlier: Spot | None
    ) -> Spot:
        spot = super().open(parent, field, entry, earlier)
        node = spot.node
        if node and is_null(node):
            spot.is_null = not json_scalars.names_a_member(field, node, self.is_yaml)
            self.refuse_bare_key(spot, entry)
        return spot

    def refuse_bare_key(self, spot: Spot, entry: Entry) -> None:
        """In a patch, `runtime:` is often all that is left of commented-out lines."""
        if self.patch and isinstance(spot.node, Scalar) and not spot.node.text:
            cause = "has no value; write null to clear it, or {} to keep it"
            if spot.field and not (spot.field.message or spot.field.key):
                cause = (
                    "has no value; write null to clear it, or drop the line to keep it"
                )
            self.note(entry.start, spot, cause)

    def pairs(self, spot: Spot, expected: str = "a mapping") -> _Pairs:
        """A mapping's entries, after those that its merge keys bring in."""
        if not isinstance(spot.node, Mapping):
            self.expect(expected, spot)
            return []
        own: _Pairs = []
        merges: list[Entry] = []
        for entry in spot.node.entries:
            key = entry.key and resolved(entry.key)
            if type(entry) is Merge:
                merges.append(entry)
            elif type(entry) is Ignored:
                continue
            elif type(key) is not Scalar:
                self.note(entry.start, spot, "expected a name as the key")
            elif causes.is_unicode(key.text):
                own.append((key, entry))
            else:
                self.note(entry.start, spot, causes.LONE_SURROGATES)
        return self.merged(spot, merges, own) if merges else own

    def merged(self, spot: Spot, merges: list[Entry], own: _Pairs) -> _Pairs:
        first, *others = merges
        for entry in others:
            self.twice(entry, first, Spot(spot, "<<", None, entry, None))
        self.note(first.start, spot, yaml_spellings.MERGE_KEY, "warning")
        found, taken = [], {key.text for key, _ in own}
        value = resolved(first.value)
        for entry in value.entries if isinstance(value, Sequence) else [first]:
            node = resolved(entry.value)
            source = Spot(spot.parent, spot.step, spot.field, entry, node)
            pairs = self.pairs(source, "a mapping to merge")
            found += [pair for pair in pairs if pair[0].text not in taken]
            taken.update(key.text for key, _ in pairs)
        return found + own

    def message(
        self, raw: RawMessage, descriptor: MessageDescriptor, spot: Spot, depth: int
    ) -> None:
        name, node = descriptor.full_name, spot.node
        if node is None:  # An empty file.
            self.fields(raw, descriptor, spot, (), depth)
        elif name in well_known.SPECIAL and name != ANY:
            self.special(raw, descriptor, spot, depth)
        elif depth >= MAX_DEPTH:
            raise self.document.malformed(node.start, TOO_DEEP)
        elif not isinstance(node, Mapping):
            hint = "; write {} for an empty one" * is_null(node)
            self.expect(f"a mapping of {name}'s fields", spot, hint)
        elif name == ANY:
            self.packed(raw, spot, depth)
        else:
            self.fields(raw, descriptor, spot, self.pairs(spot), depth)

    def special(
        self, raw: RawMessage, descriptor: MessageDescriptor, spot: Spot, depth: int
    ) -> None:
        """A well-known type that JSON does not write field by field."""
        name, node = descriptor.full_name, spot.node
        assert node
        if name == VALUE:
            self.value(raw, spot, depth)
        elif name == STRUCT:
            self.struct(raw, spot, depth)
        elif self.is_yaml and isinstance(node, Mapping):
            spot.is_empty_mapping = not node.entries
            self.fields(raw, descriptor, spot, self.pairs(spot), depth)
            if self.warns:
                better = yaml_spellings.standard_form(raw)
                self.respell(spot, yaml_spellings.NOT_STANDARD, better, "warning")
        elif name == LIST_VALUE:
            self.list_value(raw, spot, depth)
        elif name in well_known.WRAPPERS:
            self.store(raw, members_of(descriptor).fields[0], spot, depth)
        else:
            try:
                standard = json_scalars.read_string_form(raw, node, self.is_yaml)
            except ValueError as error:
                self.refuse(spot, error)
            else:
                if standard:
                    self.respell(spot, yaml_spellings.NOT_STANDARD, standard, "warning")

    def field(
        self, raw: RawMessage, field: Field, spot: Spot, entry: Entry, depth: int
    ) -> None:
        node = spot.node
        if field.shape == "single":
            self.store(raw, field, spot, depth)
        elif field.key:
            self.map_entries(raw, field, spot, depth)
        elif isinstance(node, Sequence):
            for index, item in enumerate(node.entries):
                self.store(raw, field, self.child(spot, At(index), field, item), depth)
        elif self.is_yaml and field.message and isinstance(node, Mapping):
            self.note(entry.start, spot, yaml_spellings.ONE_FOR_A_LIST, "warning")
            self.store(raw, field, self.child(spot, At(0), field, entry), depth)
        else:
            hint, name = "", field.message and field.message.full_name
            can_be_scalar = not name or name in _WRITTEN_AS_SCALARS
            if isinstance(node, Scalar) and can_be_scalar:
                source = self.document.text[node.start : node.end]
                hint = causes.in_brackets(source, node.style == "bare")
            self.expect("a list", spot, hint)

    def map_entries(
        self, raw: RawMessage, field: Field, spot: Spot, depth: int
    ) -> None:
        assert field.key
        seen: dict[Key, Entry] = {}
        for name, entry in self.pairs(spot):
            try:
                key = cast(Key, json_scalars.read_key(field.key, name))
            except ValueError as error:
                self.refuse(Spot(spot.parent, spot.step, field, entry, name), error)
                continue
            inner = self.keyed(spot, field, key, entry, seen)
            if not (self.patch and inner.is_null):
                self.store(raw, field, inner, depth, key)

    def keyed(
        self,
        parent: Spot,
        field: Field | None,
        key: Key,
        entry: Entry,
        seen: dict[Key, Entry],
    ) -> Spot:
        spot = self.child(parent, At(key), field, entry)
        if spot.node and is_null(spot.node):
            spot.is_null = not (
                field and json_scalars.names_a_member(field, spot.node, self.is_yaml)
            )
            self.refuse_bare_key(spot, entry)
        if seen.setdefault(key, entry) is not entry:
            self.twice(entry, seen[key], spot)
        return spot

    def scalar(self, field: Field, spot: Spot) -> object:
        assert spot.node
        value = json_scalars.read(field, spot.node, self.is_yaml)
        if self.warns:
            self.warn_of_spelling(spot, value, field)
        return value

    def warn_of_spelling(self, spot: Spot, value: object, field: Field | None) -> None:
        assert isinstance(spot.node, Scalar)
        if found := yaml_spellings.disputed(spot.node, value, field):
            self.respell(spot, *found, "warning")

    def packed(self, raw: RawMessage, spot: Spot, depth: int) -> None:
        """An `Any`."""
        pairs = self.pairs(spot)
        urls = [entry for key, entry in pairs if key.text == "@type"]
        rest = [pair for pair in pairs if pair[0].text != "@type"]
        if not urls:
            if rest:
                cause = 'an Any needs "@type", the URL of the message that it holds'
                self.note(self.opening(spot), spot, cause)
            return
        url = resolved(urls[0].value)
        label = Spot(spot, "@type", None, urls[0], url)
        for entry in urls[1:]:
            self.twice(entry, urls[0], label)
        if (
            not isinstance(url, Scalar)
            or is_null(url)
            or not causes.is_unicode(url.text)
        ):
            self.expect("a type URL", label)
            return
        if (payload := self.payload(raw, url.text, url.start, label)) is None:
            return
        descriptor = type(payload).DESCRIPTOR
        if descriptor.full_name not in well_known.SPECIAL:
            self.fields(payload, descriptor, spot, rest, depth)
        elif [key.text for key, _ in rest] == ["value"]:
            self.message(payload, descriptor, self.enter(spot, rest[0][1]), depth + 1)
        else:
            cause = f'an Any of {descriptor.full_name} has just "@type" and "value"'
            self.note(self.opening(spot), spot, cause)
        self.pack(raw, url.text, payload)

    # Each level is a Value and a ListValue, or a Value, a Struct and its entry.
    def value(self, raw: RawMessage, spot: Spot, depth: int) -> None:
        node = spot.node
        assert node
        if isinstance(node, Scalar):
            try:
                member, value = json_scalars.read_free_form(node, self.is_yaml)
            except ValueError as error:
                self.refuse(spot, error)
                return
            setattr(raw, member, value)
            if self.warns:
                self.warn_of_spelling(spot, value, None)
        elif depth >= MAX_DEPTH:
            raise self.document.malformed(node.start, TOO_DEEP)
        elif isinstance(node, Sequence):
            self.list_value(raw.list_value, spot, depth)
        else:
            self.struct(raw.struct_value, spot, depth)

    def list_value(self, raw: RawMessage, spot: Spot, depth: int) -> None:
        raw.SetInParent()
        if not isinstance(spot.node, Sequence):
            self.expect("a list", spot)
            return
        for index, item in enumerate(spot.node.entries):
            inner = self.child(spot, At(index), None, item)
            self.value(raw.values.add(), inner, depth + 2)

    def struct(self, raw: RawMessage, spot: Spot, depth: int) -> None:
        raw.SetInParent()
        seen: dict[Key, Entry] = {}
        for key, entry in self.pairs(spot):
            inner = self.keyed(spot, None, key.text, entry, seen)
            self.value(raw.fields[key.text], inner, depth + 3)
