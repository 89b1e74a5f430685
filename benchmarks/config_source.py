"""Writes a message as the Python that a user of each library would write."""

from typing import Any

from google.protobuf.message_factory import GetMessageClass

from .idioms import module
from .workspace import Library


def source(library: Library, message: Any, typed: bool = False) -> tuple[str, str]:
    """The imports, and an expression that builds `message`.

    `_pb2` is fastest with nested dicts, which no checker sees into; `typed` asks
    for its constructors instead.
    """
    writer = _Writer(library, dicts=library is Library.PB2 and not typed)
    expression = writer.construct(message)
    return "\n".join(writer.preamble), expression


class _Writer:
    def __init__(self, library: Library, dicts: bool) -> None:
        self._library = library
        self._dicts = dicts
        self.preamble: dict[str, None] = {}

    def _define(self, line: str, name: str) -> str:
        self.preamble[line] = None
        return name

    def _type(self, descriptor: Any) -> str:
        file = descriptor.file
        home = module(self._library, file.package, file.name)
        path = descriptor.full_name.removeprefix(f"{file.package}.").split(".")
        alias = f"{file.package}.{path[0]}".replace(".", "_")
        if self._library is Library.BETTERPROTO:
            # It flattens and re-cases nested names; ask it how.
            alias = "_".join([alias, *path[1:]])
            return self._define(
                "from betterproto2_compiler.casing import pascal_case\n"
                f"import {home}\n"
                f"{alias} = getattr({home}, pascal_case({'_'.join(path)!r}))",
                alias,
            )
        self._define(f"from {home} import {path[0]} as {alias}", alias)
        return ".".join([alias, *path[1:]])

    def construct(self, message: Any) -> str:
        arguments = ", ".join(f"{k}={v}" for k, v in self._arguments(message).items())
        return f"{self._type(message.DESCRIPTOR)}({arguments})"

    def _arguments(self, message: Any) -> dict[str, str]:
        arguments = {}
        for field, value in message.ListFields():
            name, text = field.name, self._field(field, value)
            oneof = field.containing_oneof
            if self._library is Library.PROTOBUF_PY and oneof:
                wrap = self._define("from protobuf import Oneof", "Oneof")
                name, text = oneof.name, f"{wrap}({name!r}, {text})"
            arguments[name] = text
        return arguments

    def _field(self, field: Any, value: Any) -> str:
        if field.message_type and field.message_type.GetOptions().map_entry:
            item = field.message_type.fields_by_name["value"]
            pairs = (f"{k!r}: {self._value(item, value[k])}" for k in sorted(value))
            return f"{{{', '.join(pairs)}}}"
        if field.is_repeated:
            return f"[{', '.join(self._value(field, item) for item in value)}]"
        return self._value(field, value)

    def _value(self, field: Any, value: Any) -> str:
        if field.enum_type:
            return self._enum(field.enum_type, value)
        if not field.message_type:
            return repr(value)
        if field.message_type.full_name == "google.protobuf.Any":
            return self._any(value)
        if self._library in (Library.OURS, Library.BETTERPROTO):
            if field.message_type.file.name == "google/protobuf/wrappers.proto":
                return repr(value.value)
            if field.message_type.full_name == "google.protobuf.Duration":
                name = self._define("from datetime import timedelta", "timedelta")
                return f"{name}(seconds={value.ToTimedelta().total_seconds():g})"
        if self._dicts:
            pairs = (f"{k!r}: {v}" for k, v in self._arguments(value).items())
            return f"{{{', '.join(pairs)}}}"
        return self.construct(value)

    def _enum(self, enum: Any, number: int) -> str:
        member = enum.values_by_number[number].name
        if self._dicts:
            return repr(member)
        if self._library in (Library.OURS, Library.PB2):
            return f"{self._type(enum)}.{member}"
        # The others shorten members' names, each by its own rule.
        name = f"{enum.full_name}.{member}".replace(".", "_")
        return self._define(f"{name} = {self._type(enum)}({number})", name)

    def _any(self, value: Any) -> str:
        pool = value.DESCRIPTOR.file.pool
        payload = GetMessageClass(pool.FindMessageTypeByName(value.TypeName()))
        text = self.construct(payload.FromString(value.value))
        if self._library is Library.OURS:
            return text
        if self._library is Library.PB2:
            pack = self._define("from google.protobuf.any import pack", "pack")
            return f"{pack}({text})"
        return f"{self._type(value.DESCRIPTOR)}.pack({text})"
