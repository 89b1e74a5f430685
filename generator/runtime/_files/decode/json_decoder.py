"""The JSON mapping's meaning, which YAML shares."""

from typing import cast

from ..._formats.json_format import FIELDS_BY_KEY
from ..._protobuf.types import MessageDescriptor, RawMessage
from ..._reflect import well_known
from ..._reflect.fields import Field, Key, members_of
from ..._reflect.path import At
from ..._reflect.well_known import ANY, LIST_VALUE, STRUCT, VALUE
from ..syntax.document import (
    MAX_DEPTH,
    TOO_DEEP,
    Document,
    Entry,
    Ignored,
    Mapping,
    Merge,
    Scalar,
    Sequence,
    is_null,
    resolved,
)
from . import error_messages, json_scalars, yaml_warnings
from .decoder import Decoder
from .locations import Location

_Pairs = list[tuple[Scalar, Entry]]
_WRITTEN_AS_SCALARS = well_known.STRINGS | well_known.WRAPPERS | {VALUE}


class JsonDecoder(Decoder):
    def __init__(self, document: Document, thorough: bool, patch: bool) -> None:
        super().__init__(document, thorough, patch)
        self.is_yaml = document.format == "yaml"
        self.warns = thorough and self.is_yaml

    def names(self, descriptor: MessageDescriptor) -> dict[str, Field]:
        return FIELDS_BY_KEY[descriptor]

    def open(
        self, parent: Location, field: Field, entry: Entry, earlier: Location | None
    ) -> Location:
        location = super().open(parent, field, entry, earlier)
        node = location.node
        if node and is_null(node):
            location.is_null = not json_scalars.names_a_member(
                field, node, self.is_yaml
            )
            self.refuse_bare_key(location, entry)
        return location

    def refuse_bare_key(self, location: Location, entry: Entry) -> None:
        """In a patch, `runtime:` is often all that is left of commented-out lines."""
        if self.patch and isinstance(location.node, Scalar) and not location.node.text:
            cause = "has no value; write null to clear it, or {} to keep it"
            if location.field and not (location.field.message or location.field.key):
                cause = (
                    "has no value; write null to clear it, or drop the line to keep it"
                )
            self.note(entry.start, location, cause)

    def pairs(self, location: Location, expected: str = "a mapping") -> _Pairs:
        """A mapping's entries, after those that its merge keys bring in."""
        if not isinstance(location.node, Mapping):
            self.expect(expected, location)
            return []
        own: _Pairs = []
        merges: list[Entry] = []
        for entry in location.node.entries:
            key = entry.key and resolved(entry.key)
            if type(entry) is Merge:
                merges.append(entry)
            elif type(entry) is Ignored:
                continue
            elif type(key) is not Scalar:
                self.note(entry.start, location, "expected a name as the key")
            elif error_messages.is_unicode(key.text):
                own.append((key, entry))
            else:
                self.note(entry.start, location, error_messages.LONE_SURROGATES)
        return self.merged(location, merges, own) if merges else own

    def merged(self, location: Location, merges: list[Entry], own: _Pairs) -> _Pairs:
        first, *others = merges
        for entry in others:
            self.twice(entry, first, Location(location, "<<", None, entry, None))
        self.note(first.start, location, yaml_warnings.MERGE_KEY, "warning")
        found, taken = [], {key.text for key, _ in own}
        value = resolved(first.value)
        for entry in value.entries if isinstance(value, Sequence) else [first]:
            node = resolved(entry.value)
            source = Location(
                location.parent, location.step, location.field, entry, node
            )
            pairs = self.pairs(source, "a mapping to merge")
            found += [pair for pair in pairs if pair[0].text not in taken]
            taken.update(key.text for key, _ in pairs)
        return found + own

    def message(
        self,
        raw: RawMessage,
        descriptor: MessageDescriptor,
        location: Location,
        depth: int,
    ) -> None:
        name, node = descriptor.full_name, location.node
        if node is None:  # An empty file.
            self.fields(raw, descriptor, location, (), depth)
        elif name in well_known.SPECIAL and name != ANY:
            self.special(raw, descriptor, location, depth)
        elif depth >= MAX_DEPTH:
            raise self.document.malformed(node.start, TOO_DEEP)
        elif not isinstance(node, Mapping):
            hint = "; write {} for an empty one" * is_null(node)
            self.expect(f"a mapping of {name}'s fields", location, hint)
        elif name == ANY:
            self.packed(raw, location, depth)
        else:
            self.fields(raw, descriptor, location, self.pairs(location), depth)

    def special(
        self,
        raw: RawMessage,
        descriptor: MessageDescriptor,
        location: Location,
        depth: int,
    ) -> None:
        """A well-known type that JSON does not write field by field."""
        name, node = descriptor.full_name, location.node
        assert node
        if name == VALUE:
            self.value(raw, location, depth)
        elif name == STRUCT:
            self.struct(raw, location, depth)
        elif self.is_yaml and isinstance(node, Mapping):
            location.is_empty_mapping = not node.entries
            self.fields(raw, descriptor, location, self.pairs(location), depth)
            if self.warns:
                better = yaml_warnings.standard_form(raw)
                self.respell(location, yaml_warnings.NOT_STANDARD, better, "warning")
        elif name == LIST_VALUE:
            self.list_value(raw, location, depth)
        elif name in well_known.WRAPPERS:
            self.store(raw, members_of(descriptor).fields[0], location, depth)
        else:
            try:
                standard = json_scalars.read_string_form(raw, node, self.is_yaml)
            except ValueError as error:
                self.refuse(location, error)
            else:
                if standard:
                    self.respell(
                        location, yaml_warnings.NOT_STANDARD, standard, "warning"
                    )

    def field(
        self,
        raw: RawMessage,
        field: Field,
        location: Location,
        entry: Entry,
        depth: int,
    ) -> None:
        node = location.node
        if field.shape == "single":
            self.store(raw, field, location, depth)
        elif field.key:
            self.map_entries(raw, field, location, depth)
        elif isinstance(node, Sequence):
            for index, item in enumerate(node.entries):
                self.store(
                    raw, field, self.child(location, At(index), field, item), depth
                )
        elif self.is_yaml and field.message and isinstance(node, Mapping):
            self.note(entry.start, location, yaml_warnings.ONE_FOR_A_LIST, "warning")
            self.store(raw, field, self.child(location, At(0), field, entry), depth)
        else:
            hint, name = "", field.message and field.message.full_name
            can_be_scalar = not name or name in _WRITTEN_AS_SCALARS
            if isinstance(node, Scalar) and can_be_scalar:
                source = self.document.text[node.start : node.end]
                hint = error_messages.in_brackets(source, node.style == "bare")
            self.expect("a list", location, hint)

    def map_entries(
        self, raw: RawMessage, field: Field, location: Location, depth: int
    ) -> None:
        assert field.key
        seen: dict[Key, Entry] = {}
        for name, entry in self.pairs(location):
            try:
                key = cast(Key, json_scalars.read_key(field.key, name))
            except ValueError as error:
                self.refuse(
                    Location(location.parent, location.step, field, entry, name), error
                )
                continue
            inner = self.keyed(location, field, key, entry, seen)
            if not (self.patch and inner.is_null):
                self.store(raw, field, inner, depth, key)

    def keyed(
        self,
        parent: Location,
        field: Field | None,
        key: Key,
        entry: Entry,
        seen: dict[Key, Entry],
    ) -> Location:
        location = self.child(parent, At(key), field, entry)
        if location.node and is_null(location.node):
            location.is_null = not (
                field
                and json_scalars.names_a_member(field, location.node, self.is_yaml)
            )
            self.refuse_bare_key(location, entry)
        if seen.setdefault(key, entry) is not entry:
            self.twice(entry, seen[key], location)
        return location

    def scalar(self, field: Field, location: Location) -> object:
        assert location.node
        value = json_scalars.read(field, location.node, self.is_yaml)
        if self.warns:
            self.warn_of_spelling(location, value, field)
        return value

    def warn_of_spelling(
        self, location: Location, value: object, field: Field | None
    ) -> None:
        assert isinstance(location.node, Scalar)
        if found := yaml_warnings.disputed(location.node, value, field):
            self.respell(location, *found, "warning")

    def packed(self, raw: RawMessage, location: Location, depth: int) -> None:
        """An `Any`."""
        pairs = self.pairs(location)
        urls = [entry for key, entry in pairs if key.text == "@type"]
        rest = [pair for pair in pairs if pair[0].text != "@type"]
        if not urls:
            if rest:
                cause = 'an Any needs "@type", the URL of the message that it holds'
                self.note(self.opening(location), location, cause)
            return
        url = resolved(urls[0].value)
        label = Location(location, "@type", None, urls[0], url)
        for entry in urls[1:]:
            self.twice(entry, urls[0], label)
        if (
            not isinstance(url, Scalar)
            or is_null(url)
            or not error_messages.is_unicode(url.text)
        ):
            self.expect("a type URL", label)
            return
        if (payload := self.payload(raw, url.text, url.start, label)) is None:
            return
        descriptor = type(payload).DESCRIPTOR
        if descriptor.full_name not in well_known.SPECIAL:
            self.fields(payload, descriptor, location, rest, depth)
        elif [key.text for key, _ in rest] == ["value"]:
            self.message(
                payload, descriptor, self.enter(location, rest[0][1]), depth + 1
            )
        else:
            cause = f'an Any of {descriptor.full_name} has just "@type" and "value"'
            self.note(self.opening(location), location, cause)
        self.pack(raw, url.text, payload)

    # Each level is a Value and a ListValue, or a Value, a Struct and its entry.
    def value(self, raw: RawMessage, location: Location, depth: int) -> None:
        node = location.node
        assert node
        if isinstance(node, Scalar):
            try:
                member, value = json_scalars.read_free_form(node, self.is_yaml)
            except ValueError as error:
                self.refuse(location, error)
                return
            setattr(raw, member, value)
            if self.warns:
                self.warn_of_spelling(location, value, None)
        elif depth >= MAX_DEPTH:
            raise self.document.malformed(node.start, TOO_DEEP)
        elif isinstance(node, Sequence):
            self.list_value(raw.list_value, location, depth)
        else:
            self.struct(raw.struct_value, location, depth)

    def list_value(self, raw: RawMessage, location: Location, depth: int) -> None:
        raw.SetInParent()
        if not isinstance(location.node, Sequence):
            self.expect("a list", location)
            return
        for index, item in enumerate(location.node.entries):
            inner = self.child(location, At(index), None, item)
            self.value(raw.values.add(), inner, depth + 2)

    def struct(self, raw: RawMessage, location: Location, depth: int) -> None:
        raw.SetInParent()
        seen: dict[Key, Entry] = {}
        for key, entry in self.pairs(location):
            inner = self.keyed(location, None, key.text, entry, seen)
            self.value(raw.fields[key.text], inner, depth + 3)
