"""The text format's meaning: repeated entries, maps as messages, bracketed names."""

from collections.abc import Iterator
from typing import cast

from .._loading import OnDemand
from .._reflect.fields import Field, Key, Type, members_of
from .._reflect.path import At
from .._reflect.well_known import ANY, FREE_FORM
from .._upb.types import MessageDescriptor, RawMessage
from . import causes, text_scalars
from .binder import Binder
from .payloads import settle
from .spots import Spot
from .syntax.nodes import Entry, Mapping, Scalar, Sequence, resolved
from .syntax.text_reader import TYPE_URL


def _names(descriptor: MessageDescriptor) -> dict[str, Field]:
    members, others = members_of(descriptor), {}
    for field in members.fields:
        if not field.message:
            continue
        if field.is_extension and descriptor.GetOptions().message_set_wire_format:
            others[f"[{field.message.full_name}]"] = field
        elif field.type == Type.GROUP and field.message.name.lower() == field.step:
            others[field.message.name] = field
    return others | members.by_step


_NAMES = OnDemand(_names)


def _pairs(node: Mapping) -> Iterator[tuple[Scalar, Entry]]:
    return ((cast(Scalar, entry.key), entry) for entry in node.entries)


class TextBinder(Binder):
    def names(self, descriptor: MessageDescriptor) -> dict[str, Field]:
        return _NAMES[descriptor]

    def message(
        self, raw: RawMessage, descriptor: MessageDescriptor, spot: Spot, depth: int
    ) -> None:
        node = spot.node
        if node is None:
            self.fields(raw, descriptor, spot, (), depth)
        elif not isinstance(node, Mapping):
            self.expect(f"{{, the start of a {descriptor.full_name}", spot)
        elif descriptor.full_name != ANY:
            self.fields(raw, descriptor, spot, _pairs(node), depth)
        elif any(key.text[0] == "[" for key, _ in _pairs(node)):
            self.expanded(raw, node, spot, depth)
        else:
            self.fields(raw, descriptor, spot, _pairs(node), depth)
            settle(raw, limited=True)

    def expanded(self, raw: RawMessage, node: Mapping, spot: Spot, depth: int) -> None:
        """An `Any` as `[url] { ... }`."""
        (key, entry), *others = _pairs(node)
        url = key.text[1:-1]
        if others:
            self.note(others[0][0].start, spot, "an Any holds one message")
        elif "/" in url and not TYPE_URL.fullmatch(url):
            self.note(key.start, spot, f"{causes.quote(url)} is not a type URL")
        elif (payload := self.payload(raw, url, key.start, spot)) is not None:
            self.enter(spot, entry)
            self.message(payload, type(payload).DESCRIPTOR, spot, depth)
            self.pack(raw, url, payload)

    def opening(self, spot: Spot) -> int:
        entry = spot.inner[-1] if spot.inner else spot.entry
        return entry.start if entry else self.document.start

    def unknown(self, descriptor: MessageDescriptor, spot: Spot, key: Scalar) -> None:
        if key.text in causes.RESERVED[descriptor]:
            cause = f"{key.text} is a reserved name, so it is skipped"
            self.note(key.start, spot, cause, "warning")
        else:
            super().unknown(descriptor, spot, key)

    def open(
        self, parent: Spot, field: Field, entry: Entry, earlier: Spot | None
    ) -> Spot:
        if parent.message and parent.message.full_name in FREE_FORM:  # Not in paths.
            if field.shape != "single":
                return parent
            if earlier:
                self.twice(entry, earlier.inner[-1], parent)
            return self.enter(parent, entry)
        if field.shape == "single":
            return super().open(parent, field, entry, earlier)
        if earlier and earlier.repeats:
            earlier.repeats.append(entry)
            return earlier
        spot = self.child(parent, field.path_step, field, entry)
        spot.node, spot.repeats = None, [entry]
        return spot

    def field(
        self, raw: RawMessage, field: Field, spot: Spot, entry: Entry, depth: int
    ) -> None:
        if field.shape == "single":
            self.store(raw, field, spot, depth)
            return
        elements = [entry]
        if isinstance(entry.value, Sequence):
            elements = entry.value.entries
            gap = self.document.text[entry.start : entry.value.start]
            if not (elements or field.message or field.key or ":" in gap):
                self.note(entry.value.start, spot, "expected a colon before the list")
        for element in elements:
            if field.key:
                self.map_entry(raw, field, spot, element, depth)
            else:
                index = At(len(field.get(raw)))
                self.store(raw, field, self.child(spot, index, field, element), depth)

    def map_entry(
        self, raw: RawMessage, field: Field, parent: Spot, entry: Entry, depth: int
    ) -> None:
        node, descriptor = resolved(entry.value), field.descriptor.message_type
        assert field.key and descriptor
        whole = Spot(parent.parent, parent.step, field, entry, node)
        if not isinstance(node, Mapping):
            self.expect("{, the start of a key and its value", whole)
            return
        parts: dict[str, Entry] = {}
        for name, part in _pairs(node):
            if name.text not in descriptor.fields_by_name:
                self.note(
                    name.start, whole, causes.unknown_field(descriptor, name.text)
                )
            elif parts.setdefault(name.text, part) is not part:
                self.twice(part, parts[name.text], whole)
        key = cast(Key, field.key.descriptor.default_value)
        if "key" in parts:
            whole.node = resolved(parts["key"].value)
            if (given := self.checked(field.key, whole)) is None:
                return
            key = cast(Key, given)
        if key in field.get(raw):
            self.note(node.start, whole, "duplicate key in this map")
        spot = self.child(parent, At(key), field, entry)
        spot.node = None
        if "value" in parts:
            self.enter(spot, parts["value"])
        if spot.node or field.message:
            self.store(raw, field, spot, depth, key)
        else:
            field.get(raw)[key] = descriptor.fields_by_name["value"].default_value

    def scalar(self, field: Field, spot: Spot) -> object:
        assert spot.node
        value, is_standard = text_scalars.read(field, spot.node)
        if not is_standard:
            self.respell(spot, "protoc refuses this spelling", repr(value), "flaw")
        return value
