"""Upgrades one document: first its names, by the old schema, and then by migrations."""

import hashlib
from collections.abc import Container, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import Any, NamedTuple

from .._editing.yaml_anchors import same_envelope
from .._files import decode
from .._files.decode.locations import DecodedFile
from .._files.error_lines import InvalidFile, Note
from .._files.formats import header_of
from .._files.syntax.document import Document
from .._messages.codecs import as_message, message_class
from .._messages.message import Message
from .._protobuf.types import MessageDescriptor, RawMessage
from .._reflect.fields import field_of, members_of
from .._reflect.path import Path
from .._reflect.registry import Registry, payload_of, registry_of
from .._reflect.scalars import round_to_float
from .._reflect.well_known import ANY
from . import migrations
from .documents import FileMessage, Keys, Source
from .guess_type import wrong_type_note
from .migrations import Migration, MigrationError
from .moves import edited_with_moves
from .renaming import Renamer
from .schema_facts import message_for, message_types, renamed_types
from .type_changes import TypeChanges


class Renamed(NamedTuple):
    """A message whose document has the names of the new schema."""

    result: FileMessage
    changes: Sequence[Note] = ()
    is_ambiguous: bool = False
    """Whether the result also fits the old schema, so that a second run would change it."""


class Upgrader:
    """Upgrades documents to one schema. `old` is the package of the old one, if given."""

    MigrationError = MigrationError
    migration_of = staticmethod(migrations.of_function)
    data_migration = staticmethod(migrations.of_data_function)

    def __init__(
        self, new: Registry, old: str, drop: Sequence[str], skipped: Container[str]
    ) -> None:
        self._new, self._drop, self._skipped = new, drop, skipped
        # A registry of this copy of the support code, so that one decoder reads both.
        self._types = TypeChanges(Registry(old), new) if old else None
        if self._types:
            self._types.old.title = "the old schema"

    def class_now(self, name: str, file: str) -> type[Message] | None:
        """The class of the message that had this name before."""
        found = renamed_types(self._new).get(name)
        if not found and self._types:
            with suppress(LookupError):
                found = self._types.successor(message_for(self._types.old, name, file))
        return message_class(found) if found else None

    @cached_property
    def old_digest(self) -> str:
        """Changes when the old schema does."""
        old = self._types.old if self._types else self._new
        files = (old.load_file(name).serialized_pb for name in sorted(old.modules))
        return hashlib.sha256(b"".join(files)).hexdigest()

    # Names

    def renamed(
        self, cls: type[Message], source: Source, at: Keys, *, is_current: bool = False
    ) -> Renamed:
        """Raises `InvalidFile` for what has no place. `is_current` skips the old schema."""
        new = cls.__type__.descriptor
        header = "" if at else header_of(source.text).message

        @cache
        def as_is() -> FileMessage | None:
            """The message, if the new schema has all of the document's names."""
            found = self.read_if_valid(new, source, at)
            is_named = not header or header_of(source.text).names(new.full_name)
            return found if is_named else None

        old, target = (
            (None, new) if is_current else self._old_and_new(new, header, source)
        )
        if self._types and not (old or is_current or as_is()):
            cause = (
                f"the old schema does not show which message has become {new.full_name}"
            )
            raise _error(
                source, f"{cause}; name the old one in a `# proto-message:` line"
            )
        if old:
            renamer = Renamer(
                source.document, self._successor, self._is_dropped, self._skipped
            )
            try:
                raw = renamer.read(old, source.file, at)
            except InvalidFile:
                if not as_is():
                    raise
            else:
                if not (renamer.has_unknown_keys and as_is()):
                    return self._apply(renamer, raw, target, source, at)
        if not self._drop and (current := as_is()):
            return Renamed(current)
        renamer = Renamer(
            source.document, lambda same: same, self._is_dropped_now, self._skipped
        )
        return self._apply(renamer, renamer.read(new, source.file, at), new, source, at)

    def _old_and_new(
        self, new: MessageDescriptor, header: str, source: Source
    ) -> tuple[MessageDescriptor | None, MessageDescriptor]:
        """A header may have the old name of its message. `--type` has the new one."""
        if not self._types:
            return None, new
        with suppress(LookupError):
            if header:
                named = message_for(
                    self._types.old, header, header_of(source.text).file
                )
                return named, self._types.successor(named) or new
        return self._types.predecessor(new), new

    def _successor(self, old: MessageDescriptor) -> MessageDescriptor | None:
        is_old = self._types and registry_of(old) is self._types.old
        return self._types.successor(old) if self._types and is_old else old

    def _apply(
        self,
        renamer: Renamer,
        raw: RawMessage,
        new: MessageDescriptor,
        source: Source,
        at: Keys,
    ) -> Renamed:
        text, file, document = renamer.rename(new), source.file, source.document
        if renamer.has_new_names and renamer.has_reused_names:
            cause = (
                "it has names of both schemas, and one that each gives another meaning"
            )
            raise _error(source, f"{cause}; make it fit one of them")
        if errors := renamer.errors.notes("error"):
            old = type(raw).DESCRIPTOR
            note = wrong_type_note(registry_of(old), old, document, at)
            raise InvalidFile(file, [note] if note else errors)
        result = self._read(
            new, source if text == source.text else source.with_text(text), at
        )
        assert result.decoded
        # Values under new names are only in the result, so then there is nothing to compare.
        is_same = renamer.has_new_names or (
            _by_number(raw, renamer.dropped) == _by_number(result.decoded.raw, ())
        )
        if (
            not is_same
            or at
            and not same_envelope(document, result.decoded.document, at)
        ):
            cause = (
                "it would not mean the same in the new schema, where a type or a oneof"
            )
            raise _error(source, f"{cause} has changed, or because of a YAML anchor")
        changes = renamer.changes.notes("warning")
        if not renamer.has_reused_names:
            return Renamed(result, changes)
        fits_old = self._decoded_if_valid(type(raw).DESCRIPTOR, result.source, at)
        return Renamed(result, changes, fits_old is not None)

    def read_if_valid(
        self, message: MessageDescriptor, source: Source, at: Keys
    ) -> FileMessage | None:
        decoded = self._decoded_if_valid(message, source, at)
        return decoded and FileMessage(source, as_message(decoded.raw), decoded)

    def _decoded_if_valid(
        self, message: MessageDescriptor, source: Source, at: Keys
    ) -> DecodedFile | None:
        """`None` also for a reserved name, which the text format only skips."""
        try:
            found = decode.decode(
                message, source.document, "", at, skipped=self._skipped
            )
        except InvalidFile:
            return None
        return None if any(note.subject for note in found.warnings) else found

    def _read(
        self, message: MessageDescriptor, source: Source, at: Keys
    ) -> FileMessage:
        found = decode.decode(
            message, source.document, source.file, at, skipped=self._skipped
        )
        return FileMessage(source, as_message(found.raw), found)

    def _is_dropped(self, field: str, has_place: bool) -> bool:
        """Part of a full name stands for a field that has no place, or for just one."""
        schema = self._types.old if self._types else self._new
        return any(
            field == name
            or field.endswith(f".{name}")
            and (not has_place or _count_fields(schema, name) == 1)
            for name in self._drop
        )

    def _is_dropped_now(self, field: str, has_place: bool) -> bool:
        """In a file that is up to date, a name of the old schema may mean another field."""
        if self._types and has_place:
            outer, _, name = field.rpartition(".")
            with suppress(KeyError):
                old, new = (s.find_message(outer) for s in (self._types.old, self._new))
                if old.fields_by_name[name].number != new.fields_by_name[name].number:
                    return False
        return self._is_dropped(field, has_place)

    # Migrations

    def migrated(
        self, old: FileMessage, steps: Sequence[Migration], fields: Container[str]
    ) -> FileMessage:
        """`fields` has the full names of deprecated fields to remove where they are zero."""
        assert old.decoded
        raw = migrations.migrated(old.decoded.raw, steps)
        zeros = _written_zeros(old.decoded, fields)
        if raw is None and not zeros:
            return old
        raw = old.decoded.raw if raw is None else raw
        text, new = edited_with_moves(old.decoded, raw, old.source.file, zeros)
        return FileMessage(old.source.with_text(text), as_message(new.raw), new)


def _error(source: Source, cause: str) -> InvalidFile:
    document: Document = source.document
    return InvalidFile.of(source.file, document.error_at(document.start, cause))


def _written_zeros(decoded: DecodedFile, fields: Container[str]) -> dict[Path, bool]:
    """Marks each of these fields to be removed if it ends up zero, and not written out."""
    found = (
        each for each in decoded.root.tree() if each.field and each.field.deprecated
    )
    return {
        each.path: False
        for each in found
        if each.field
        and each.field.full_name in fields
        and each.step == each.field.name
    }


@cache
def _count_fields(registry: Registry, ending: str) -> int:
    fields = (
        f for each in message_types(registry) for f in members_of(each).descriptors
    )
    return sum(field.full_name.endswith(f".{ending}") for field in fields)


def _by_number(raw: RawMessage, dropped: Container[str]) -> object:
    """A message's values without any name, to compare them across two schemas."""
    if type(raw).DESCRIPTOR.full_name == ANY:
        payload = payload_of(raw)
        return raw.value if payload is None else _by_number(payload, dropped)
    found: dict[int, object] = {}
    stored: Any
    for descriptor, stored in raw.ListFields():
        if (field := field_of(descriptor)).full_name in dropped:
            continue
        if field.shape == "single" and not field.message:
            if stored:
                found[field.number] = [(0, _plain(stored))]
            continue
        items = [(0, stored)] if field.shape == "single" else field.items(raw)
        found[field.number] = [
            (key, _by_number(value, dropped) if field.message else _plain(value))
            for key, value in items
        ]
    return found


def _plain(value: object) -> object:
    """A float may have become a double, which reads the same text more exactly."""
    return repr(round_to_float(value)) if isinstance(value, float) else value
