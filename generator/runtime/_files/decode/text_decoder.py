# mypy: disable-error-code="import-untyped, import-not-found"
"""Decodes the text format, in which lists and maps are repeated entries."""

import re
from collections.abc import Iterator
from typing import cast

from ..._formats import repack_payloads
from ..._loading import OnDemand
from ..._protobuf.types import MessageDescriptor, RawMessage
from ..._reflect.fields import Field, Key, Type, members_of
from ..._reflect.path import At
from ..._reflect.scalars import Integer, round_to_float, scalar_codec
from ..._reflect.well_known import ANY, FREE_FORM
from ..syntax.document import Entry, Mapping, Scalar, Sequence, resolved
from ..syntax.text_reader import TYPE_URL
from . import error_messages
from .decoder import Decoder
from .error_messages import unexpected
from .locations import Location

_INTEGER = re.compile(r"-?(?:[1-9][0-9]*|0[xX][0-9a-fA-F]+|(0[0-7]*))")
_FLOAT = re.compile(
    r"(-?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?)f?"
    r"|(-?(?:inf|infinity|nan))",
    re.IGNORECASE | re.ASCII,
)
_BOOLS = {"true": True, "True": True, "t": True}
_BOOLS |= {"false": False, "False": False, "f": False}


def _fields_by_key(descriptor: MessageDescriptor) -> dict[str, Field]:
    members, others = members_of(descriptor), {}
    for field in members.fields:
        if not field.message:
            continue
        if field.is_extension and descriptor.GetOptions().message_set_wire_format:
            others[f"[{field.message.full_name}]"] = field
        elif field.type == Type.GROUP and field.message.name.lower() == field.step:
            others[field.message.name] = field
    return others | members.by_step


_FIELDS_BY_KEY = OnDemand(_fields_by_key)


def _pairs(node: Mapping) -> Iterator[tuple[Scalar, Entry]]:
    return ((cast(Scalar, entry.key), entry) for entry in node.entries)


class TextDecoder(Decoder):
    """The decoder for the text format."""

    def fields_by_key(self, descriptor: MessageDescriptor) -> dict[str, Field]:
        return _FIELDS_BY_KEY[descriptor]

    def message(self, raw: RawMessage, location: Location, depth: int) -> None:
        descriptor, node = type(raw).DESCRIPTOR, location.node
        if node is None:
            self.fields(raw, location, (), depth)
        elif not isinstance(node, Mapping):
            self.report_expected(f"{{, the start of a {descriptor.full_name}", location)
        elif descriptor.full_name != ANY:
            self.fields(raw, location, _pairs(node), depth)
        elif any(key.text[0] == "[" for key, _ in _pairs(node)):
            self.expanded_any(raw, node, location, depth)
        else:
            self.fields(raw, location, _pairs(node), depth)
            repack_payloads(raw, limited=True)

    def expanded_any(
        self, raw: RawMessage, node: Mapping, location: Location, depth: int
    ) -> None:
        """Fills an `Any` that is written as `[url] { ... }`."""
        (key, entry), *others = _pairs(node)
        url = key.text[1:-1]
        if others:
            self.report(others[0][0].start, location, "an Any holds one message")
        elif "/" in url and not TYPE_URL.fullmatch(url):
            cause = f"{error_messages.quote(url)} is not a type URL"
            self.report(key.start, location, cause)
        elif (payload := self.payload(raw, url, key.start, location)) is not None:
            self.enter(location, entry)
            self.message(payload, location, depth)
            self.pack(raw, url, payload)

    def message_start(self, location: Location) -> int:
        entry = location.inner[-1] if location.inner else location.entry
        return entry.start if entry else self.document.start

    def report_unknown(
        self, descriptor: MessageDescriptor, location: Location, key: Scalar
    ) -> None:
        if key.text in error_messages.RESERVED_NAMES[descriptor]:
            cause = f"{key.text} is a reserved name, so it is skipped"
            subject = f"{descriptor.full_name}.{key.text}"
            self.errors.add(key.start, location.path, cause, "warning", subject)
        else:
            super().report_unknown(descriptor, location, key)

    def locate(
        self, parent: Location, field: Field, entry: Entry, earlier: Location | None
    ) -> Location:
        # Paths skip the fields of a Struct, a ListValue and a Value.
        if parent.message and parent.message.full_name in FREE_FORM:
            if field.shape != "single":
                return parent
            if earlier:
                self.report_duplicate(entry, earlier.inner[-1], parent)
            return self.enter(parent, entry)
        if field.shape == "single":
            return super().locate(parent, field, entry, earlier)
        if earlier and earlier.repeats:
            earlier.repeats.append(entry)
            return earlier
        location = self.child(parent, field.path_step, field, entry)
        location.node, location.repeats = None, [entry]
        return location

    def field(
        self,
        raw: RawMessage,
        field: Field,
        location: Location,
        entry: Entry,
        depth: int,
    ) -> None:
        if field.shape == "single":
            self.store(raw, field, location, depth)
            return
        elements = [entry]
        if isinstance(entry.value, Sequence):
            elements = entry.value.entries
            gap = self.document.text[entry.start : entry.value.start]
            if not (elements or field.message or field.key or ":" in gap):
                cause = "expected a colon before the list"
                self.report(entry.value.start, location, cause)
        for element in elements:
            if field.key:
                self.map_entry(raw, field, location, element, depth)
            else:
                inner = self.child(location, At(len(field.get(raw))), field, element)
                self.store(raw, field, inner, depth)

    def map_entry(
        self, raw: RawMessage, field: Field, parent: Location, entry: Entry, depth: int
    ) -> None:
        node, descriptor = resolved(entry.value), field.descriptor.message_type
        assert field.key and descriptor
        at_entry = Location(parent.parent, parent.step, field, entry, node)
        if not isinstance(node, Mapping):
            self.report_expected("{, the start of a key and its value", at_entry)
            return
        parts: dict[str, Entry] = {}
        for name, part in _pairs(node):
            if name.text not in descriptor.fields_by_name:
                cause = error_messages.unknown_field(descriptor, name.text)
                self.report(name.start, at_entry, cause)
            elif parts.setdefault(name.text, part) is not part:
                self.report_duplicate(part, parts[name.text], at_entry)
        key = cast(Key, field.key.descriptor.default_value)
        if "key" in parts:
            at_entry.node = resolved(parts["key"].value)
            if (given := self.try_scalar(field.key, at_entry)) is None:
                return
            key = cast(Key, given)
        if key in field.get(raw):
            self.report(node.start, at_entry, "duplicate key in this map")
        location = self.child(parent, At(key), field, entry)
        location.node = None
        if "value" in parts:
            self.enter(location, parts["value"])
        if location.node or field.message:
            self.store(raw, field, location, depth, key)
        else:
            field.get(raw)[key] = descriptor.fields_by_name["value"].default_value

    def scalar(self, field: Field, location: Location) -> object:
        assert location.node
        value, is_standard = _read_scalar(field, location.node)
        if not is_standard:
            cause = "protoc refuses this spelling"
            self.report_spelling(location, cause, repr(value), "strict")
        return value


def _read_scalar(
    field: Field, node: Scalar | Sequence | Mapping
) -> tuple[object, bool]:
    """Returns the value and whether protoc accepts it, or raises `ValueError`.

    Python's official reader accepts more spellings than protoc, and so do we.
    """
    hint, kind = "", field.type
    if isinstance(node, Scalar):
        if kind is Type.STRING or kind is Type.BYTES:
            if node.style == "quoted":
                return _string(field, node), True
            hint = " in quotes"
        elif node.style == "quoted":
            hint = " without quotes"
        elif found := _word(field, node):
            return found
    expected = error_messages.expected_scalar(field) + hint
    raise unexpected(expected, node, "text")


def _string(field: Field, node: Scalar) -> str | bytes:
    if field.type is Type.BYTES:
        return node.text.encode(errors="surrogateescape")
    if not error_messages.is_unicode(node.text):
        raise ValueError("expected a string, got bytes that are not UTF-8")
    return node.text


def _word(field: Field, node: Scalar) -> tuple[object, bool] | None:
    text = node.text
    if field.type is Type.DOUBLE or field.type is Type.FLOAT:
        return _float(field, text)
    if field.type is Type.BOOL and text in _BOOLS:
        return _BOOLS[text], True
    if field.enum and text in field.enum.values_by_name:
        return field.enum.values_by_name[text].number, True
    standard = _INTEGER.fullmatch(text)
    try:
        number = int(text, 8 if standard and standard[1] else 0)
    except ValueError:
        number = None
    if field.enum:
        if number is None or not error_messages.is_enum_number(field.enum, number):
            raise ValueError(error_messages.unknown_enum_value(field.enum, text))
        return number, bool(standard)
    if number is None:
        return None
    if field.type is Type.BOOL:
        is_bit = standard and text[0] != "-" and number <= 1
        return (bool(number), True) if is_bit else None
    codec = scalar_codec(field)
    assert isinstance(codec, Integer)
    if not codec.low <= number <= codec.high:
        raise unexpected(error_messages.out_of_range(codec), node, "text")
    return number, bool(standard and (codec.low or text[0] != "-"))


def _float(field: Field, text: str) -> tuple[float, bool] | None:
    if standard := _FLOAT.fullmatch(text):
        number = float(standard[1] or standard[2])
    else:
        from google.protobuf import text_format

        try:
            number = text_format.ParseFloat(text)
        except ValueError:
            return None
    if standard and field.type is Type.FLOAT:
        number = round_to_float(number)
    return number, bool(standard)
