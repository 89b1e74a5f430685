"""Decodes JSON and YAML by protobuf's JSON mapping."""

import json
from typing import cast

from ..._formats.json_format import FIELDS_BY_KEY
from ..._loading import cached_property
from ..._protobuf.binary import MAX_DEPTH, TOO_DEEP
from ..._protobuf.types import MessageDescriptor, RawMessage
from ..._reflect import well_known
from ..._reflect.fields import Field, Key, members_of
from ..._reflect.path import At
from ..._reflect.well_known import ANY, LIST_VALUE, STRUCT, VALUE
from ..encode.json_data import JsonData
from ..syntax.document import (
    Entry,
    Ignored,
    Mapping,
    Merge,
    Scalar,
    Sequence,
    is_null,
    resolved,
)
from . import error_messages
from . import json_yaml_scalars as scalars
from .decoder import Decoder
from .json_yaml_scalars import NOT_STANDARD
from .locations import Location

_Pairs = list[tuple[Scalar, Entry]]
_WRITTEN_AS_SCALARS = well_known.STRINGS | well_known.WRAPPERS | {VALUE}
_MERGE_KEY = "YAML 1.2 readers have no merge keys; write the entries out"
_ONE_FOR_A_LIST = f"{NOT_STANDARD}; write a list of one, with - or in [ ]"

LENIENT_TYPES: set[str] = set()
"""The top-level types whose files may have what protobuf's C++ parser also takes, such
as one value for a list. Only the commands add to it, for the servers that they know.
"""


def _flattened(node: Sequence) -> list[Entry]:
    """protobuf's C++ parser takes a list in a list for its elements.

    An alias of a list is not opened, since it could lead back to itself.
    """
    return [
        inner
        for item in node.entries
        for inner in (
            _flattened(item.value) if type(item.value) is Sequence else [item]
        )
    ]


class JsonYamlDecoder(Decoder):
    """The decoder for JSON and YAML. YAML has a few more ways to write a value."""

    is_lenient = False

    @cached_property
    def is_yaml(self) -> bool:
        return self.document.format == "yaml"

    def fields_by_key(self, descriptor: MessageDescriptor) -> dict[str, Field]:
        return FIELDS_BY_KEY[descriptor]

    def locate(
        self, parent: Location, field: Field, entry: Entry, earlier: Location | None
    ) -> Location:
        location = super().locate(parent, field, entry, earlier)
        self.check_null(location, entry)
        return location

    def check_null(self, location: Location, entry: Entry) -> None:
        """Sets `location.is_null`, and refuses a bare `key:` in a patch."""
        node, field = location.node, location.field
        if not (isinstance(node, Scalar) and is_null(node)):
            return
        is_enum_name = field and scalars.is_enum_name(field, node, self.is_yaml)
        location.is_null = not is_enum_name
        # A bare key is often just what is left when its lines are commented out.
        if self.patch and not node.text:
            is_mapping = not field or field.message or field.key
            keep = "{}" if is_mapping else "drop the line"
            cause = f"has no value; write null to clear it, or {keep} to keep it"
            self.report(entry.start, location, cause)

    def pairs(self, location: Location, expected: str = "a mapping") -> _Pairs:
        """Returns a mapping's keys and entries, those from YAML merge keys first."""
        if not isinstance(location.node, Mapping):
            self.report_expected(expected, location)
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
                self.report(entry.start, location, "expected a name as the key")
            elif error_messages.is_unicode(key.text):
                own.append((key, entry))
            else:
                self.report(entry.start, location, error_messages.LONE_SURROGATES)
        return self.merge(location, merges, own) if merges else own

    def merge(self, location: Location, merges: list[Entry], own: _Pairs) -> _Pairs:
        first, *others = merges
        for entry in others:
            self.report_duplicate(entry, first, Location(location, "<<"))
        self.report(first.start, location, _MERGE_KEY, "warning")
        found, taken = [], {key.text for key, _ in own}
        value = resolved(first.value)
        for entry in value.entries if isinstance(value, Sequence) else [first]:
            node = resolved(entry.value)
            source = Location(location.parent, location.step, node=node)
            pairs = self.pairs(source, "a mapping to merge")
            found += [pair for pair in pairs if pair[0].text not in taken]
            taken.update(key.text for key, _ in pairs)
        return found + own

    def message(self, raw: RawMessage, location: Location, depth: int) -> None:
        name, node = type(raw).DESCRIPTOR.full_name, location.node
        if not depth:
            self.is_lenient = name in LENIENT_TYPES
        if node is None:  # An empty file.
            self.fields(raw, location, (), depth)
        elif name in well_known.SPECIAL and name != ANY:
            self.well_known_type(raw, location, depth)
        elif depth >= MAX_DEPTH:
            raise self.document.error_at(node.start, TOO_DEEP)
        elif not isinstance(node, Mapping):
            hint = "; write {} for an empty one" if is_null(node) else ""
            self.report_expected(f"a mapping of {name}'s fields", location, hint)
        elif name == ANY:
            self.any(raw, location, depth)
        else:
            self.fields(raw, location, self.pairs(location), depth)

    def well_known_type(self, raw: RawMessage, location: Location, depth: int) -> None:
        """Fills a type that JSON does not write field by field, other than `Any`."""
        descriptor, node = type(raw).DESCRIPTOR, location.node
        name = descriptor.full_name
        assert node
        if name == VALUE:
            self.value(raw, location, depth)
        elif name == STRUCT:
            self.struct(raw, location, depth)
        elif (self.is_yaml or self.is_lenient) and isinstance(node, Mapping):
            location.is_empty_mapping = not node.entries
            self.fields(raw, location, self.pairs(location), depth)
            if self.details:
                better = _standard_form(raw)
                self.report_spelling(location, NOT_STANDARD, better, "warning")
        elif name == LIST_VALUE:
            self.list_value(raw, location, depth)
        elif name in well_known.WRAPPERS:
            self.store(raw, members_of(descriptor).fields[0], location, depth)
        else:
            try:
                standard = scalars.read_string_form(raw, node, self.is_yaml)
            except ValueError as error:
                self.report_value(location, error)
            else:
                if standard:
                    self.report_spelling(location, NOT_STANDARD, standard, "warning")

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
            is_free = field.message and field.message.full_name in well_known.FREE_FORM
            is_flattened = self.is_lenient and not is_free
            items = _flattened(node) if is_flattened else node.entries
            for index, item in enumerate(items):
                inner = self.child(location, At(index), field, item)
                self.store(raw, field, inner, depth)
        elif self.is_lenient or (
            self.is_yaml and field.message and isinstance(node, Mapping)
        ):
            self.report(entry.start, location, _ONE_FOR_A_LIST, "warning")
            self.store(raw, field, self.child(location, At(0), field, entry), depth)
        else:
            hint, name = "", field.message and field.message.full_name
            can_be_scalar = not name or name in _WRITTEN_AS_SCALARS
            if isinstance(node, Scalar) and can_be_scalar:
                source = self.document.text[node.start : node.end]
                hint = error_messages.list_hint(source, node.style == "bare")
            self.report_expected("a list", location, hint)

    def map_entries(
        self, raw: RawMessage, field: Field, location: Location, depth: int
    ) -> None:
        assert field.key
        seen: dict[Key, Entry] = {}
        for name, entry in self.pairs(location):
            try:
                key = cast(Key, scalars.read_key(field.key, name))
            except ValueError as error:
                at_key = Location(location.parent, location.step, node=name)
                self.report_value(at_key, error)
                continue
            inner = self.locate_key(location, field, key, entry, seen)
            if not (self.patch and inner.is_null):
                self.store(raw, field, inner, depth, key)

    def locate_key(
        self,
        parent: Location,
        field: Field | None,
        key: Key,
        entry: Entry,
        seen: dict[Key, Entry],
    ) -> Location:
        location = self.child(parent, At(key), field, entry)
        self.check_null(location, entry)
        if seen.setdefault(key, entry) is not entry:
            self.report_duplicate(entry, seen[key], location)
        return location

    def scalar(self, field: Field, location: Location) -> object:
        assert location.node
        node = location.node
        if self.is_lenient and isinstance(node, Scalar):
            node = scalars.respelled(node, field, self.is_yaml)
        value = scalars.read(field, node, self.is_yaml)
        if self.details and self.is_yaml:
            self.check_spelling(location, value, field)
        return value

    def check_spelling(
        self, location: Location, value: object, field: Field | None
    ) -> None:
        assert isinstance(location.node, Scalar)
        if found := scalars.yaml_warning(location.node, value, field):
            self.report_spelling(location, *found, "warning")

    def any(self, raw: RawMessage, location: Location, depth: int) -> None:
        """Fills an `Any` from `"@type"` and the payload's fields."""
        pairs = self.pairs(location)
        urls = [entry for key, entry in pairs if key.text == "@type"]
        rest = [pair for pair in pairs if pair[0].text != "@type"]
        if not urls:
            if rest:
                cause = 'an Any needs "@type", the URL of the message that it holds'
                self.report(self.message_start(location), location, cause)
            return
        url = resolved(urls[0].value)
        label = Location(location, "@type", node=url)
        for entry in urls[1:]:
            self.report_duplicate(entry, urls[0], label)
        if (
            not isinstance(url, Scalar)
            or is_null(url)
            or not error_messages.is_unicode(url.text)
        ):
            self.report_expected("a type URL", label)
            return
        if (payload := self.payload(raw, url.text, url.start, label)) is None:
            return
        descriptor = type(payload).DESCRIPTOR
        if descriptor.full_name not in well_known.SPECIAL:
            self.fields(payload, location, rest, depth)
        elif [key.text for key, _ in rest] == ["value"]:
            self.message(payload, self.enter(location, rest[0][1]), depth + 1)
        else:
            cause = f'an Any of {descriptor.full_name} has just "@type" and "value"'
            self.report(self.message_start(location), location, cause)
        self.pack(raw, url.text, payload)

    def value(self, raw: RawMessage, location: Location, depth: int) -> None:
        node = location.node
        assert node
        if isinstance(node, Scalar):
            if self.is_lenient:
                node = scalars.respelled(node, None, self.is_yaml)
            try:
                member, value = scalars.read_free_form(node, self.is_yaml)
            except ValueError as error:
                self.report_value(location, error)
                return
            setattr(raw, member, value)
            if self.details and self.is_yaml:
                self.check_spelling(location, value, None)
        elif depth >= MAX_DEPTH:
            raise self.document.error_at(node.start, TOO_DEEP)
        elif isinstance(node, Sequence):
            self.list_value(raw.list_value, location, depth)
        else:
            self.struct(raw.struct_value, location, depth)

    def list_value(self, raw: RawMessage, location: Location, depth: int) -> None:
        raw.SetInParent()
        if not isinstance(location.node, Sequence):
            self.report_expected("a list", location)
            return
        for index, item in enumerate(location.node.entries):
            inner = self.child(location, At(index), None, item)
            self.value(raw.values.add(), inner, depth + 2)  # A Value and a ListValue.

    def struct(self, raw: RawMessage, location: Location, depth: int) -> None:
        raw.SetInParent()
        seen: dict[Key, Entry] = {}
        for key, entry in self.pairs(location):
            inner = self.locate_key(location, None, key.text, entry, seen)
            self.value(raw.fields[key.text], inner, depth + 3)  # With the map's entry.


def _standard_form(raw: RawMessage) -> str:
    """Returns the JSON form of a well-known type that YAML gave field by field."""
    try:
        data = JsonData(bare_int64=True).message(raw)
    except ValueError:
        return ""
    is_duration = raw.DESCRIPTOR.name == "Duration"
    return str(data) if is_duration else json.dumps(data, ensure_ascii=False)[:120]
