"""Finds what a config uses that is deprecated, and explains what has been removed."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

from .._files.decode.error_messages import RESERVED_NAMES
from .._files.decode.locations import DecodedFile
from .._files.error_lines import Note
from .._protobuf import binary
from .._protobuf.types import (
    Declaration,
    EnumValueDescriptor,
    FileDescriptor,
    MessageDescriptor,
    RawMessage,
)
from .._reflect.fields import Field, field_of
from .._reflect.path import Path
from .._reflect.registry import Registry
from .._reflect.walk import Node, outside_free_form, walk
from .schema_facts import comments_in, message_named, renamed_types

_HasOptions: TypeAlias = Declaration | FileDescriptor | EnumValueDescriptor

# `disallowed_by_default` and `disallowed_by_default_enum` of envoy.annotations.
_DISALLOWED = {"field": 189503207, "enum value": 70100853}
_SENTENCE_END = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?])\s+(?=[A-Z`])|\n\s*\n")
# What a sentence that names the replacement may have, from the surest sign down.
_ADVICE = [
    r"\b(instead|in favou?r of|replaced (by|with)|superseded by|moved to|migrate to)\b",
    r"\b(please use|prefer)\b|(^|[.,:;] +)use\b",
    r"\b(deprecated|obsolete|no effect|no longer|ignored|unused)\b",
]


class Deprecation(NamedTuple):
    """One use of something that the schema marks as deprecated."""

    path: Path
    kind: Literal["field", "enum value", "type"]
    name: str
    """Its full name. That of an enum value is its enum's, a dot and its own."""
    file: FileDescriptor
    is_disallowed: bool = False
    """Whether the schema also says that the server refuses it."""

    @property
    def text(self) -> str:
        text = f"{self.name} is deprecated" + " and disallowed" * self.is_disallowed
        advice = advice_for(self.file, self.name)
        return f"{text}: {advice}" if advice else text


def deprecations(raw: RawMessage, decoded: DecodedFile | None) -> list[Deprecation]:
    """With the file that `raw` came from, a zero that is written out counts too."""
    return [
        found
        for node in walk(raw, outside_free_form)
        for found in (*_used_in(node), *(_zeros_in(node, decoded) if decoded else ()))
    ]


def _zeros_in(node: Node, decoded: DecodedFile) -> Iterator[Deprecation]:
    """Deprecated things that the file names, but that leave no trace in the message."""
    for field in _deprecated_when_zero(type(node.raw).DESCRIPTOR):
        if not field.get(node.raw):
            location = decoded.root.nearest(path := node.path_to(field))
            if location.field is not field or location.is_null:
                continue
            if field.deprecated:
                yield Deprecation(path, "field", field.full_name, field.descriptor.file)
            if field.shape == "single":
                yield from _enum_value(field, 0, path)


@cache
def _deprecated_when_zero(message: MessageDescriptor) -> list[Field]:
    fields = (field_of(each) for each in message.fields if not each.has_presence)
    return [
        field for field in fields if field.deprecated or 0 in _deprecated_values(field)
    ]


def _used_in(node: Node) -> Iterator[Deprecation]:
    if node.parent and not node.field:  # An `Any` holds it.
        message = type(node.raw).DESCRIPTOR
        if _is_deprecated(message) or _is_deprecated(message.file):
            yield Deprecation(node.path, "type", node.name, message.file)
    for descriptor, value in node.raw.ListFields():
        field = field_of(descriptor)
        if field.deprecated:
            is_disallowed = _is_disallowed(descriptor, "field")
            path, file = node.path_to(field), descriptor.file
            yield Deprecation(path, "field", field.full_name, file, is_disallowed)
        if field.enum and _deprecated_values(field):
            path = node.path_to(field)
            if field.shape == "single":
                yield from _enum_value(field, value, path)
            else:
                for key, number in field.items(node.raw):
                    yield from _enum_value(field, number, path.at(key))


def _enum_value(field: Field, number: object, path: Path) -> Iterator[Deprecation]:
    # The name of a secret's value would show the value.
    value = _deprecated_values(field).get(number)
    if value and field.enum and not path.redacted:
        name = f"{field.enum.full_name}.{value.name}"
        is_disallowed = _is_disallowed(value, "enum value")
        yield Deprecation(path, "enum value", name, field.enum.file, is_disallowed)


@cache
def _deprecated_values(field: Field) -> dict[object, EnumValueDescriptor]:
    """By number. A number that also has a current name is not among them."""
    values = field.enum.values if field.enum else ()
    current = {value.number for value in values if not _is_deprecated(value)}
    return {value.number: value for value in values if value.number not in current}


def _is_deprecated(declaration: _HasOptions) -> bool:
    return bool(declaration.has_options and declaration.GetOptions().deprecated)


def _is_disallowed(declaration: _HasOptions, kind: str) -> bool:
    return any(binary.wire_values(declaration.GetOptions(), _DISALLOWED[kind], 0))


@cache
def advice_for(file: FileDescriptor, name: str) -> str:
    """The sentence of a declaration's comment that says what to use in its place."""
    comment = comments_in(file).get(name, "")
    sentences = [" ".join(part.split()) for part in _SENTENCE_END.split(comment)]
    # Advice follows the word "deprecated". Earlier sentences describe the field.
    marks = [i for i, each in enumerate(sentences) if "deprecat" in each.lower()]
    start = marks[0] if marks and sentences[marks[0] :] != ["Deprecated."] else 0
    for pattern in _ADVICE:
        for sentence in sentences[start:]:
            if re.search(pattern, sentence, re.IGNORECASE) and " " in sentence:
                return re.sub(
                    r"^((deprecated|attention|note)[:,;] +)+", "", sentence, flags=re.I
                )[:400]
    return ""


def with_history(note: Note, registry: Registry, removed: Mapping[str, str]) -> Note:
    """Adds what became of a reserved name or an old type, and what `upgrade` can do.

    `removed` is what a server's module knows of removed fields, by full name.
    """
    if not note.subject:
        return note
    outer, _, name = note.subject.rpartition(".")
    message = message_named(registry, outer)
    if message and name in RESERVED_NAMES[message]:
        comment = comments_in(message.file).get(note.subject, "")
        if known := removed.get(note.subject):
            more = f"{known}; `upgrade` cannot move it"
        else:
            more = f"the schema says: {comment[:400].rstrip('.')}; " * bool(comment)
            more += "`upgrade --old-schema` mends it if it was renamed"
            more += f", and `upgrade --drop {note.subject}` removes it"
        return note._replace(cause=f"{note.cause}; {more}")
    if current := renamed_types(registry).get(note.subject):
        cause = f"{note.subject} is the earlier name of {current.full_name}"
        return note._replace(cause=f"{cause}; `upgrade` mends the name")
    return note
