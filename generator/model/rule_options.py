"""Parses the options that hold validation rules.

These are unknown fields to this process. A task has only its own file, so it is also
given the few files that declare the options.
"""

import struct
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import Any

from google.protobuf import descriptor_pb2 as pb
from google.protobuf import descriptor_pool, message_factory
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import DecodeError, Message

OptionValues = dict[str, Any]
"""The fields that a message sets, by name. An extension goes by its full name."""

_PACKAGES = ("buf.validate", "validate")
_BEHAVIOR = ("google.api", "field_behavior")
_TIMES = ("google.protobuf.Duration", "google.protobuf.Timestamp")


def declarations(files: Iterable[pb.FileDescriptorProto]) -> bytes:
    """The files that declare rule options, and their imports, as a descriptor set.

    `files` has imports before importers. The result is empty if there are no rules.
    """
    kept, wanted = [], set[str]()
    for file in reversed(list(files)):
        if file.name in wanted or any(_is_rule_option(file, e) for e in file.extension):
            wanted.update(file.dependency)
            kept.append(file)
    result = pb.FileDescriptorSet(file=reversed(kept))
    for file in result.file:
        file.ClearField("source_code_info")
        if file.package in _PACKAGES:  # Most of buf's file is CEL, in these options.
            for message in file.message_type:
                for field in message.field:
                    field.options.DiscardUnknownFields()
    return result.SerializeToString(deterministic=True)


def _is_rule_option(
    file: pb.FileDescriptorProto, extension: pb.FieldDescriptorProto
) -> bool:
    return (
        file.package in _PACKAGES
        or (file.package, extension.name) == _BEHAVIOR
        or extension.extendee.startswith(".buf.validate.")  # a predefined rule
    )


def parse(options: Message, declared: bytes) -> OptionValues:
    """Returns the values in `options`. `declared` is the result of `declarations`."""
    data = options.SerializeToString() if declared else b""
    return _parse(options.DESCRIPTOR.full_name, data, declared) if data else {}


@lru_cache(maxsize=1024)  # A schema repeats a few rules many times.
def _parse(kind: str, data: bytes, declared: bytes) -> OptionValues:
    try:
        return _values(_classes(declared)[kind].FromString(data))
    except DecodeError:  # Only a damaged set gets here, and `validate` reports it.
        return {}


@lru_cache(maxsize=4)
def _classes(declared: bytes) -> dict[str, type[Message]]:
    pool: Any = descriptor_pool.DescriptorPool()
    files = pb.FileDescriptorSet.FromString(declared).file
    for file in files:
        pool.Add(file)
    return message_factory.GetMessageClassesForFiles([f.name for f in files], pool)


def _values(message: Message) -> OptionValues:
    return {
        field.full_name if field.is_extension else field.name: (
            tuple(_python_value(field, item) for item in value)
            if field.is_repeated
            else _python_value(field, value)
        )
        for field, value in message.ListFields()
    }


def _python_value(field: FieldDescriptor, value: Any) -> object:
    """A time becomes seconds, an enum its name, and a `float` its shortest form."""
    if field.message_type:
        if field.message_type.full_name in _TIMES:
            return value.seconds + Decimal(value.nanos).scaleb(-9)
        return _values(value)
    if field.enum_type:
        member = field.enum_type.values_by_number.get(value)
        return member.name if member else str(value)
    if field.type == field.TYPE_FLOAT:
        packed = struct.pack("f", value)
        shorter = (float(f"{value:.{digits}g}") for digits in range(1, 10))
        return next((n for n in shorter if struct.pack("f", n) == packed), value)
    return value
