"""All that `protobuilders-config` asks of a generated package.

This folder is not copied into packages. The command imports it as a part of the user's
`protobuilders`, so its relative imports reach that package's classes and types. It
imports what only some commands need when they need it, to start quickly.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import astuple
from typing import TYPE_CHECKING, Any, Literal

from .._errors import REDACTED
from .._files import decode
from .._files.decode import error_messages
from .._files.decode.json_yaml_decoder import LENIENT_TYPES
from .._files.encode import encode, losses
from .._files.error_lines import InvalidFile, Note
from .._files.formats import Format, Syntax
from .._messages.builder import Builder
from .._messages.codecs import message_class
from .._messages.message import Message, wrap
from .._messages.storage import raw_of
from .._protobuf.types import MessageDescriptor
from .._reflect import secrets
from .._reflect.fields import members_of
from .._reflect.path import Path
from .._reflect.registry import REGISTRIES, registry_for, type_name
from .._validation import Checker, allow_error
from .._validation.policies import Policy
from .._validation.redaction import Secrets
from . import documents
from .deprecations import Deprecation, deprecations, with_history
from .documents import FileMessage, Keys, Source
from .parts import Part
from .schema_facts import descriptions_of, message_for
from .spellings import Spellings
from .typed_structs import OpenedStructs
from .whole_patterns import WHOLE_PATTERNS

if TYPE_CHECKING:
    from .._compare import Change
    from .origins import Origins
    from .upgrade import Upgrader


class Runtime:
    """One generated package.

    Its methods raise `ValueError` for bad data: an `InvalidFile`, if there are lines to name.
    """

    InvalidFile = InvalidFile
    is_text = staticmethod(decode.is_text)
    sources_in = staticmethod(documents.sources_in)
    descriptions_of = staticmethod(descriptions_of)

    def __init__(self, package: str) -> None:
        self.package, self._registry = package, registry_for(package)

    def set_title(self, title: str) -> None:
        """What errors call a package whose name the user has not chosen."""
        self._registry.title = title

    # Types

    def class_named(self, name: str, file: str = "") -> type[Message]:
        """The class of `message_for`."""
        if not self._registry.file_of(name):
            name = name.removeprefix(f"{self.package}.")
        return message_class(message_for(self._registry, name, file))

    def message_types(self) -> list[MessageDescriptor]:
        """Every message that an `Any` may name, and the entry types of their maps."""
        owners = {name: each for each in REGISTRIES.values() for name in each.messages}
        types = [registry.find_message(name) for name, registry in owners.items()]
        for outer in types:
            types += outer.nested_types
        return types

    def fitting_types(self, source: Source) -> list[str]:
        """The full names of the few messages that a document is likeliest to be."""
        from .guess_type import fitting_types

        is_binary = source.format == "binary"
        return [] if is_binary else fitting_types(self._registry, source.document)

    def unknown_type(self, url: str) -> str:
        """Says that the package lacks a type, with a "did you mean"."""
        return error_messages.unknown_type(self._registry, type_name(f"/{url}"))

    # Reading and writing

    def own(self, source: Source) -> Source:
        """A document that another copy of the support code may have read."""
        return source if type(source) is Source else Source(*astuple(source))

    def select(self, source: Source, when: Mapping[Keys, str], at: Keys) -> list[Keys]:
        """Where the messages of a document are: nowhere, unless it has the values `when`."""
        if not (when or at):
            return [()]
        if not documents.has_values(document := source.document, when):
            return []
        return [*documents.places_of(document, at, source.file)]

    def read(
        self,
        cls: type[Message],
        source: Source,
        at: Keys = (),
        *,
        patch: bool = False,
        skipped: Sequence[str] = (),
        removed: Mapping[str, str] | None = None,
    ) -> FileMessage:
        """`removed` says what became of some removed fields, by their full names."""

        def explained(notes: list[Note]) -> list[Note]:
            return [with_history(note, self._registry, removed or {}) for note in notes]

        descriptor, file = cls.__type__.descriptor, source.file
        if source.format == "binary":
            raw = decode.read_binary(descriptor, source.data, file, partial=patch)
            return FileMessage(source, wrap(cls, raw), None)
        if not (at or source.number):
            decode.require_header_fits(descriptor, source.text, file)
        document = source.document
        try:
            found = decode.decode(
                descriptor, document, file, at, patch=patch, skipped=skipped
            )
        except InvalidFile as error:
            from .guess_type import wrong_type_note

            if note := wrong_type_note(self._registry, descriptor, document, at):
                raise InvalidFile(file, [note, error.notes[0]]) from None
            raise InvalidFile(file, explained(error.notes)) from None
        found = found._replace(warnings=explained(found.warnings))
        return FileMessage(source, wrap(cls, found.raw), found)

    def reread(self, old: FileMessage, document: bytes) -> FileMessage:
        """The same message from its document, in which another one may have been edited."""
        if document == old.source.data or not old.decoded:
            return old
        source = old.source.with_text(document.decode())
        return self.read(type(old.message), source, old.decoded.at)

    def encode(
        self, message: Message, format: Format, *, json_names: bool, header: str
    ) -> bytes:
        return encode(raw_of(message), format, json_names=json_names, header=header)

    def convert(
        self,
        message: Message,
        format: Format | Literal["python"],
        source: FileMessage | None,
        json_names: bool,
    ) -> tuple[bytes, list[tuple[Sequence[int], str]]]:
        """A file with the comments of `source`; and each comment that it has no place for."""
        from .convert_comments import commented, comments_of
        from .python_comments import commented_source

        raw, comments = raw_of(message), []
        if source and source.decoded:
            changed = None if message is source.message else raw
            comments = comments_of(source.decoded, changed)
        if format == "python":
            text, lost = commented_source(raw, comments)
            data = text.encode()
        else:
            data, lost = commented(raw, format, comments, json_names=json_names)
        return data, [
            (each.place, REDACTED if each.path and each.path.redacted else each.line)
            for each in lost
        ]

    def excerpts(
        self, message: Message, path: str, format: Syntax, json_names: bool
    ) -> list[tuple[str, str]]:
        from .excerpt import excerpts

        return excerpts(raw_of(message), path, format, json_names)

    def edited(self, old: FileMessage, new: Message, assignments: list[str]) -> bytes:
        """The document of `old`, changed to hold `new`, the result of `assignments`."""
        from .._editing import edited
        from .assignments import Assigned

        if not old.decoded:
            is_same = new == old.message
            return old.source.data if is_same else encode(raw_of(new), "binary")
        assigned = Assigned(old.decoded, assignments)
        return edited(
            old.decoded,
            raw_of(new),
            old.source.file,
            explicit=assigned.explicit,
            elements=assigned.elements,
        )

    # Comparing and changing messages

    def diff(self, old: Message, new: Message) -> list["Change"]:
        from .._compare import diff

        return diff(old, new)

    def override(
        self, message: Message, assignments: list[str]
    ) -> tuple[Message, set[int]]:
        """The result, and the numbers of the assignments that matched anything, from 1."""
        from .._operations.override import apply, assignments_in

        builder, matched = Message.to_builder(message), set()
        for number, text in enumerate(assignments, 1):
            for assignment in assignments_in(builder, text, number):
                apply(builder, assignment)
                matched.add(number)
        return Builder.build(builder), matched

    def overlay(self, base: Message, patch: Message | FileMessage) -> Message:
        from .._operations.overlay import overlaid, overlay

        if isinstance(patch, Message):
            return overlay(base, patch)
        return overlaid(
            base, raw_of(patch.message), patch.decoded and patch.decoded.root
        )

    def upgrader(self, old: str, drop: list[str], skipped: list[str]) -> "Upgrader":
        from .upgrade import Upgrader

        return Upgrader(self._registry, old, drop, skipped)

    # Checking

    def policies_in(self, values: Iterable[object]) -> list[Policy]:
        return [value for value in values if isinstance(value, Policy)]

    def checker(self, policies: list[Policy], allow: list[str], rules: bool) -> Checker:
        """Names in `allow` that are neither of these policies nor of rules are ignored."""
        names = [policy.name for policy in policies]
        return Checker(policies, [n for n in allow if not allow_error(n, names)], rules)

    def allow_error(self, name: str, others: list[str]) -> str | None:
        """The error for a name in `allow` that is neither in the schema nor in `others`."""
        cause = allow_error(name, others)
        return None if cause and self._is_enum_value(name) else cause

    def _is_enum_value(self, name: str) -> bool:
        enum, _, value = name.rpartition(".")
        pool: Any = self._registry.descriptors
        for file in self._registry.modules:  # No index says which file has an enum.
            self._registry.load_file(file)
        try:
            return value in pool.FindEnumTypeByName(enum).values_by_name
        except (KeyError, TypeError):
            return False

    def deprecations(
        self, message: Message, file: FileMessage | None
    ) -> list[Deprecation]:
        """`file` is what the message was read from, if it is unchanged since."""
        return deprecations(raw_of(message), file and file.decoded)

    def origins(self, is_users: Callable[[str], bool]) -> "Origins":
        from .origins import Origins

        return Origins(is_users)

    def unknown_fields(self, message: Message) -> list[str]:
        return losses.unknown_paths(raw_of(message))

    # Secrets

    def holds_secret(self, message: Message) -> bool:
        return secrets.holds_secret(raw_of(message))

    def without_secrets(self, message: Message, text: str) -> str:
        return Secrets(raw_of(message)).redact(text, Path())

    def names_a_secret(self, cls: type[Message], text: str) -> bool:
        """Whether text of any kind has the name of a redacted field that `cls` can hold."""
        if not secrets.may_hold_secrets(cls.__type__.descriptor):
            return False
        fields = (f for each in self.message_types() for f in members_of(each).fields)
        names = {
            n for f in fields if f.redacted for n in (f.name, f.descriptor.json_name)
        }
        words = {word.rstrip("_") for word in re.findall(r"\w+", text.lower())}
        return any(name.lower().rstrip("_") in words for name in [*names, "type_url"])

    # Servers

    whole_patterns = WHOLE_PATTERNS

    def read_leniently(self, top_level: str) -> None:
        """From now on, files of this type may have what protobuf's C++ parser takes."""
        LENIENT_TYPES.add(top_level)

    def part_of(self, message: Message) -> Part:
        return Part(raw_of(message))

    def spellings(self, file: FileMessage) -> Spellings | None:
        """`None` unless the message is a whole JSON or YAML document."""
        if not file.decoded or file.decoded.at or file.source.format == "text":
            return None
        return Spellings(file.decoded, file.source.number)

    def open_structs(self, message: Message) -> tuple[Message, OpenedStructs]:
        """The same message, if it has no `TypedStruct`."""
        opened = OpenedStructs(raw := raw_of(message))
        return message if opened.raw is raw else wrap(type(message), opened.raw), opened
