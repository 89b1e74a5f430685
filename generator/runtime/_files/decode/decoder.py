"""The part of decoding that all formats share: fields, oneofs, `Any` and errors."""

from collections.abc import Container, Iterable, Mapping

from ..._errors import REDACTED, suggest
from ..._protobuf.binary import canonical
from ..._protobuf.types import MessageDescriptor, RawMessage
from ..._reflect import writes
from ..._reflect.fields import Field, Key, members_of
from ..._reflect.path import Step
from ..._reflect.registry import (
    TYPE_PREFIX,
    Registry,
    raw_class,
    registry_of,
    type_name,
)
from ..._reflect.well_known import NULL_VALUE, VALUE
from ..error_lines import ErrorList, Level
from ..syntax.document import Document, Entry, Node, Scalar, resolved
from . import error_messages
from .error_messages import unexpected
from .locations import Location


def _takes_null(field: Field) -> bool:
    """Whether a null is a value of this field, and does not just leave it unset."""
    target = field.message or field.enum
    name = target.full_name if target else None
    return field.shape == "single" and name in (NULL_VALUE, VALUE)


def _extension_type(registry: Registry, name: str) -> MessageDescriptor | None:
    """Returns the message type of the extension with this full name, if any."""
    for owner in registry.extenders:
        for extension in registry.extensions(registry.find_message(owner)):
            if extension.full_name == name:
                return extension.message_type
    return None


class Decoder:
    """Fills a message from a document, and collects all errors in `errors`.

    `details` records every value's `Location` and looks for YAML warnings. A `patch` may
    lack required fields and give null for a map's value. An `Any` whose type is in
    `skipped`, and not in the package, is read without its payload.
    """

    def __init__(
        self,
        document: Document,
        details: bool,
        patch: bool,
        skipped: Container[str] = (),
    ) -> None:
        self.document, self.errors = document, ErrorList(document)
        self.details, self.patch, self.skipped = details, patch, skipped

    def message(self, raw: RawMessage, location: Location, depth: int) -> None:
        """Fills a message. `depth` counts the messages around it."""
        raise NotImplementedError

    def field(
        self,
        raw: RawMessage,
        field: Field,
        location: Location,
        entry: Entry,
        depth: int,
    ) -> None:
        """Stores what one entry gives for a field."""
        raise NotImplementedError

    def scalar(self, field: Field, location: Location) -> object:
        """Reads one value that is not a message, or raises `ValueError`."""
        raise NotImplementedError

    def fields_by_key(self, descriptor: MessageDescriptor) -> Mapping[str, Field]:
        raise NotImplementedError

    def locate(
        self, parent: Location, field: Field, entry: Entry, earlier: Location | None
    ) -> Location:
        """Makes the location of a field. `earlier` is set if the key is repeated."""
        location = self.child(parent, field.path_step, field, entry)
        if earlier and earlier.entry:
            self.report_duplicate(entry, earlier.entry, location)
        return location

    def report_unknown(
        self, descriptor: MessageDescriptor, location: Location, key: Scalar
    ) -> None:
        _, *ancestors = location.with_ancestors()
        outer = (each.message for each in ancestors if each.message)
        cause = error_messages.unknown_field(descriptor, key.text, next(outer, None))
        is_reserved = key.text in error_messages.RESERVED_NAMES[descriptor]
        subject = f"{descriptor.full_name}.{key.text}" * is_reserved
        self.errors.add(key.start, location.path, cause, "error", subject)

    def child(
        self, parent: Location, step: Step, field: Field | None, entry: Entry
    ) -> Location:
        location = Location(parent, step, field, entry, resolved(entry.value))
        if self.details:
            parent.children[step] = location
        return location

    def enter(self, location: Location, entry: Entry) -> Location:
        """Moves a location down into an entry that has no step in a path."""
        location.inner, location.node = (*location.inner, entry), resolved(entry.value)
        return location

    def fields(
        self,
        raw: RawMessage,
        location: Location,
        pairs: Iterable[tuple[Scalar, Entry]],
        depth: int,
    ) -> None:
        descriptor = location.message = type(raw).DESCRIPTOR
        fields_by_key = self.fields_by_key(descriptor)
        seen: dict[Field, Location] = {}
        chosen: dict[object, tuple[Field, Scalar]] = {}
        for key, entry in pairs:
            if (field := fields_by_key.get(key.text)) is None:
                self.report_unknown(descriptor, location, key)
                continue
            inner = seen[field] = self.locate(location, field, entry, seen.get(field))
            if inner.is_null and not _takes_null(field):
                continue
            if field.oneof:
                other, first = chosen.setdefault(field.oneof, (field, key))
                if other is not field:
                    cause = f"oneof {field.oneof.name} takes one member"
                    cause += f", and {first.text} is set on line {self.line(first)}"
                    self.report(key.start, inner, cause)
            self.field(raw, field, inner, entry, depth + 1)
        for field in members_of(descriptor).required:
            given = seen.get(field)
            if not given or (given.is_null and not field.has(raw)):
                cause = f"missing required field {field.name}"
                self.report(self.message_start(location), location, cause, "missing")

    def message_start(self, location: Location) -> int:
        """Returns the offset at which to report a missing field."""
        return location.node.start if location.node else self.document.start

    def store(
        self,
        raw: RawMessage,
        field: Field,
        location: Location,
        depth: int,
        key: Key = 0,
    ) -> None:
        """Sets a singular field, appends to a list, or puts `key` into a map."""
        shape = field.shape
        if field.message:
            target = field.get(raw)
            if shape == "single":
                target.SetInParent()
            else:
                target = target.add() if shape == "list" else target[key]
            self.message(target, location, depth)
        elif (value := self.try_scalar(field, location)) is None:
            return
        elif shape == "single":
            writes.replace(raw, field, value)
        elif shape == "list":
            field.get(raw).append(value)
        else:
            field.get(raw)[key] = value

    def try_scalar(self, field: Field, location: Location) -> object:
        """Returns `scalar`, or reports its error and returns `None`."""
        try:
            return self.scalar(field, location)
        except ValueError as error:
            self.report_value(location, error)
            return None

    def payload(
        self, raw: RawMessage, url: str, start: int, location: Location
    ) -> RawMessage | None:
        """Returns an empty message of the type that an `Any` names, if it is known."""
        name, registry = type_name(f"/{url}"), registry_of(raw.DESCRIPTOR)
        try:
            descriptor = registry.find_payload(name)
        except KeyError:
            if name in self.skipped:
                raw.type_url = url
                return None
            if name == url and (held := _extension_type(registry, name)):
                cause = f"an Any needs a type URL, and {name} is an extension"
                cause += suggest(TYPE_PREFIX + held.full_name)
            else:
                cause = error_messages.unknown_type(registry, name)
            self.errors.add(start, location.path, cause, "error", name)
            return None
        if name == url:
            cause = f"expected a type URL, got {error_messages.quote(name)}"
            self.report(start, location, cause + suggest(TYPE_PREFIX + name))
        return raw_class(descriptor)()

    def pack(self, raw: RawMessage, url: str, payload: RawMessage) -> None:
        raw.type_url, raw.value = url, canonical(payload)

    def line(self, part: Node | Entry) -> int:
        return self.document.place(part.start).line

    def report(
        self, start: int, location: Location, cause: str, level: Level = "error"
    ) -> None:
        self.errors.add(start, location.path, cause, level)

    def report_duplicate(self, entry: Entry, first: Entry, location: Location) -> None:
        cause = f"duplicate key; it is first given on line {self.line(first)}"
        self.report(entry.start, location, cause)

    def report_value(self, location: Location, error: ValueError) -> None:
        """Reports a bad value, without showing it if it is a secret."""
        cause = str(error)
        if location.path.redacted:
            expected, got, _ = cause.partition(", got ")
            cause = f"{expected if got else 'expected another value'}, got {REDACTED}"
        self.report(location.node.start if location.node else 0, location, cause)

    def report_expected(
        self, expected: str, location: Location, hint: str = ""
    ) -> None:
        assert location.node
        error = unexpected(expected, location.node, self.document.format, hint)
        self.report_value(location, error)

    def report_spelling(
        self, location: Location, cause: str, better: str, level: Level
    ) -> None:
        """Reports a value that other readers refuse or read differently."""
        assert location.node
        advice = f"; write {better}" if better and not location.path.redacted else ""
        self.report(location.node.start, location, cause + advice, level)
