"""Gives a descriptor the same bytes whichever compiler wrote it.

protoc and buf order custom options, their maps and their `Any` payloads differently,
and spell floating-point defaults differently. buf also keeps the options that are meant
for the compiler alone, and `_pb2` modules have no JSON names.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from ctypes import c_float
from typing import Any

from google.protobuf import descriptor_pb2 as pb
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass
from google.protobuf.unknown_fields import UnknownFieldSet

from .declarations import Declaration, declarations, has_extensions

_Field = pb.FieldDescriptorProto


class Normalizer:
    """Normalizes descriptors, with the custom options that one set of files declares."""

    def __init__(self, files: Sequence[pb.FileDescriptorProto]) -> None:
        """`files` has imports before importers."""
        needed: set[str] = set()
        for file in reversed(files):
            # Any extension counts, because an option's own message may be extended.
            if file.name in needed or has_extensions(file):
                needed.update([file.name, *file.dependency])
        # The default pool knows no custom options, so they are parsed again in this one.
        self._pool = DescriptorPool()
        for file in files:
            if file.name in needed:
                with suppress(TypeError, ValueError):  # `check_runtime` reports it.
                    self._pool.Add(file)
        self._encoded: dict[tuple[type, bytes], bytes] = {}

    def normalize(self, file: pb.FileDescriptorProto) -> list[Declaration]:
        """Changes a file in place, and returns its declarations."""
        if len(UnknownFieldSet(file)):  # buf adds fields of its own.
            known = {field.name: value for field, value in file.ListFields()}
            file.CopyFrom(pb.FileDescriptorProto(**known))
        if file.syntax == "proto2":
            file.ClearField("syntax")
        if not file.package:
            file.ClearField("package")
        declared = declarations(file)
        nodes: list[Any] = [file, *(item.node for item in declared)]
        for node in nodes:
            if type(node) is pb.DescriptorProto:
                nodes += node.extension_range
            elif type(node) is _Field:
                _normalize_field(node)
            if node.HasField("options"):
                kind, data = type(node.options), node.options.SerializePartialToString()
                if (kind, data) not in self._encoded:
                    name = kind.DESCRIPTOR.full_name
                    self._encoded[kind, data] = self._reencode(name, data, kind)
                if not (result := self._encoded[kind, data]):
                    node.ClearField("options")
                elif result != data:
                    node.options.ParseFromString(result)
        return declared

    def without_comments(self, file: pb.FileDescriptorProto) -> pb.FileDescriptorProto:
        """A normalized copy that can be compared with another version of the file."""
        copy = pb.FileDescriptorProto()
        copy.CopyFrom(file)
        copy.ClearField("source_code_info")
        self.normalize(copy)
        return copy

    def _reencode(self, name: str, data: bytes, kind: type[Message] | None) -> bytes:
        """Serializes a message again. `kind` is its class if the pool lacks `name`."""
        with suppress(KeyError):
            kind = GetMessageClass(self._pool.FindMessageTypeByName(name))
        with suppress(DecodeError):
            if kind:
                self._normalize_options(message := kind.FromString(data))
                return message.SerializePartialToString(deterministic=True)
        return data

    def _normalize_options(self, message: Any) -> None:
        """Drops what only the compiler reads, and serializes `Any` payloads again."""
        for field, value in message.ListFields():
            if field.GetOptions().retention == pb.FieldOptions.RETENTION_SOURCE:
                if field.is_extension:
                    message.ClearExtension(field)
                else:
                    message.ClearField(field.name)
            elif field.message_type:
                values = value.values() if isinstance(value, Mapping) else value
                for child in values if field.is_repeated else [value]:
                    if isinstance(child, Message):
                        self._normalize_options(child)
        if message.DESCRIPTOR.full_name == "google.protobuf.Any":
            name = message.type_url.rpartition("/")[2]
            message.value = self._reencode(name, message.value, None)


def _normalize_field(field: _Field) -> None:
    if not field.HasField("json_name"):
        first, *rest = str(field.name).split("_")
        field.json_name = first + "".join(w[:1].upper() + w[1:] for w in rest)
    if field.default_value and field.type in (_Field.TYPE_FLOAT, _Field.TYPE_DOUBLE):
        is_double = field.type == _Field.TYPE_DOUBLE

        def parse(text: str) -> float:
            return float(text) if is_double else c_float(float(text)).value

        # protoc writes the short form if that loses nothing.
        with suppress(ValueError):  # `check_runtime` reports it.
            value = parse(field.default_value)
            digits = (15, 17) if is_double else (6, 9)
            short, full = (f"{value:.{n}g}" for n in digits)
            field.default_value = short if parse(short) == value else full
