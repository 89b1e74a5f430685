"""Fills a message from a document's nodes: the part that all formats share."""

from collections.abc import Container, Iterable, Mapping
from typing import Literal

from ..._errors import REDACTED, DecodeError, UninitializedError, suggest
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
from ..error_lines import Note
from ..syntax.document import Document, Entry, Node, Scalar, resolved
from . import error_messages
from .locations import Location

_Level = Literal["error", "missing", "flaw", "warning"]


def _takes_null(field: Field) -> bool:
    """Whether a null is a value of this field, and does not just leave it unset."""
    target = field.message or field.enum
    name = target.full_name if target else None
    return field.shape == "single" and name in (NULL_VALUE, VALUE)


def _extension_type(registry: Registry, name: str) -> MessageDescriptor | None:
    """The message in the extension of this name, if there is one."""
    for owner in registry.extenders:
        for extension in registry.extensions(registry.find_message(owner)):
            if extension.full_name == name:
                return extension.message_type
    return None


class Decoder:
    """Goes on after an error, so as to find them all.

    Unless it is `thorough` it looks for no warnings, and its locations keep no children.
    In a `patch`, a map's value may be null.
    """

    def __init__(self, document: Document, thorough: bool, patch: bool) -> None:
        self.document, self.thorough, self.patch = document, thorough, patch
        self.skipped: Container[str] = ()
        """Types that an `Any` may name though the package lacks them."""
        # By place and cause: a YAML anchor's error is with_path once, not once per alias.
        self._notes: dict[tuple[int, str], tuple[_Level, Location]] = {}

    def message(
        self,
        raw: RawMessage,
        descriptor: MessageDescriptor,
        location: Location,
        depth: int,
    ) -> None:
        """Fills a message, which `depth` others enclose."""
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
        """One value that is not a message. Raises `ValueError`."""
        raise NotImplementedError

    def names(self, descriptor: MessageDescriptor) -> Mapping[str, Field]:
        raise NotImplementedError

    def open(
        self, parent: Location, field: Field, entry: Entry, earlier: Location | None
    ) -> Location:
        """The location of a field that an entry names, perhaps not for the first time."""
        location = self.child(parent, field.path_step, field, entry)
        if earlier and earlier.entry:
            self.twice(entry, earlier.entry, location)
        return location

    def unknown(
        self, descriptor: MessageDescriptor, location: Location, key: Scalar
    ) -> None:
        outer = (
            s.message for s in location.lineage() if s is not location and s.message
        )
        cause = error_messages.unknown_field(descriptor, key.text, next(outer, None))
        self.note(key.start, location, cause)

    def child(
        self, parent: Location, step: Step, field: Field | None, entry: Entry
    ) -> Location:
        location = Location(parent, step, field, entry, resolved(entry.value))
        if self.thorough:
            parent.children[step] = location
        return location

    def enter(self, location: Location, entry: Entry) -> Location:
        """Moves a location into an entry that a path does not name."""
        location.inner, location.node = (*location.inner, entry), resolved(entry.value)
        return location

    def fields(
        self,
        raw: RawMessage,
        descriptor: MessageDescriptor,
        location: Location,
        pairs: Iterable[tuple[Scalar, Entry]],
        depth: int,
    ) -> None:
        location.message, names = descriptor, self.names(descriptor)
        seen: dict[Field, Location] = {}
        chosen: dict[object, tuple[Field, Scalar]] = {}
        for key, entry in pairs:
            if (field := names.get(key.text)) is None:
                self.unknown(descriptor, location, key)
                continue
            inner = seen[field] = self.open(location, field, entry, seen.get(field))
            if inner.is_null and not _takes_null(field):
                continue
            if field.oneof:
                other, first = chosen.setdefault(field.oneof, (field, key))
                if other is not field:
                    cause = error_messages.oneof_clash(
                        field, first.text, self.line(first)
                    )
                    self.note(key.start, inner, cause)
            self.field(raw, field, inner, entry, depth + 1)
        for field in members_of(descriptor).required:
            given = seen.get(field)
            if not given or (given.is_null and not field.has(raw)):
                cause = f"missing required field {field.name}"
                self.note(self.opening(location), location, cause, "missing")

    def opening(self, location: Location) -> int:
        """Where to report what a message lacks."""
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
            self.message(target, field.message, location, depth)
        elif (value := self.checked(field, location)) is None:
            return
        elif shape == "single":
            writes.replace(raw, field, value)
        elif shape == "list":
            field.get(raw).append(value)
        else:
            field.get(raw)[key] = value

    def checked(self, field: Field, location: Location) -> object:
        """`scalar`, or `None` with its error noted."""
        try:
            return self.scalar(field, location)
        except ValueError as error:
            self.refuse(location, error)
            return None

    def payload(
        self, raw: RawMessage, url: str, start: int, location: Location
    ) -> RawMessage | None:
        """An empty message of the type that an `Any` names, for `pack`."""
        name, registry = type_name(f"/{url}"), registry_of(raw.DESCRIPTOR)
        try:
            descriptor = registry.find_payload(name)
        except KeyError:
            if name in self.skipped:
                raw.type_url = url
            elif name == url and (held := _extension_type(registry, name)):
                cause = f"an Any needs a type URL, and {name} is an extension"
                self.note(
                    start, location, cause + suggest(TYPE_PREFIX + held.full_name)
                )
            else:
                self.note(start, location, error_messages.unknown_type(registry, name))
            return None
        if name == url:
            self.note(start, location, error_messages.not_a_url(name))
        return raw_class(descriptor)()

    def pack(self, raw: RawMessage, url: str, payload: RawMessage) -> None:
        raw.type_url, raw.value = url, canonical(payload)

    def line(self, part: Node | Entry) -> int:
        return self.document.place(part.start).line

    def note(
        self, start: int, location: Location, cause: str, level: _Level = "error"
    ) -> None:
        self._notes.setdefault((start, cause), (level, location))

    def twice(self, entry: Entry, first: Entry, location: Location) -> None:
        cause = f"duplicate key; it is first given on line {self.line(first)}"
        self.note(entry.start, location, cause)

    def refuse(
        self, location: Location, error: ValueError, level: _Level = "error"
    ) -> None:
        """Notes what is wrong with a value, which is not shown if it is a secret."""
        cause = str(error)
        if location.path.redacted:
            expected, got, _ = cause.partition(", got ")
            cause = f"{expected if got else 'expected another value'}, got {REDACTED}"
        self.note(location.node.start if location.node else 0, location, cause, level)

    def expect(self, expected: str, location: Location, hint: str = "") -> None:
        assert location.node
        self.refuse(
            location,
            error_messages.wrong(expected, location.node, self.document.format, hint),
        )

    def respell(
        self, location: Location, cause: str, better: str, level: _Level
    ) -> None:
        """Notes a spelling that other readers do not share."""
        assert location.node
        advice = f"; write {better}" if better and not location.path.redacted else ""
        self.note(location.node.start, location, cause + advice, level)

    def notes(self, *levels: _Level) -> list[Note]:
        return [
            Note(self.document.place(start), location.path, cause)
            for (start, cause), (level, location) in sorted(self._notes.items())
            if level in levels
        ]

    def raise_errors(self, file: str | None, partial: bool) -> None:
        """Without a file, the text is a piece of a command line and has no places."""
        errors = self.notes("error")
        found = errors if partial else self.notes("error", "missing")
        if found:
            lines = [f"{file}:{note}" if file else note.with_path for note in found]
            kind = DecodeError if errors else UninitializedError
            raise kind("\n".join(lines)) from None
