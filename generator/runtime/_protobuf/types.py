"""Protocols for the official runtime's objects, so that `types-protobuf` is not needed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Protocol, Self


class Declaration(Protocol):
    """What the descriptors of all named declarations have."""

    name: str
    full_name: str
    has_options: bool

    def __hash__(self) -> int: ...
    def GetOptions(self) -> RawMessage: ...


class FileDescriptor(Protocol):
    """Describes a `.proto` file."""

    name: str
    package: str
    pool: DescriptorPool
    dependencies: Sequence[FileDescriptor]
    message_types_by_name: Mapping[str, MessageDescriptor]
    enum_types_by_name: Mapping[str, EnumDescriptor]
    extensions_by_name: Mapping[str, FieldDescriptor]
    serialized_pb: bytes
    has_options: bool

    def __hash__(self) -> int: ...
    def GetOptions(self) -> RawMessage: ...


class EnumValueDescriptor(Protocol):
    """Describes one value of an enum."""

    name: str
    number: int
    has_options: bool

    def GetOptions(self) -> RawMessage: ...


class EnumDescriptor(Declaration, Protocol):
    """Describes an enum."""

    file: FileDescriptor
    containing_type: MessageDescriptor | None
    is_closed: bool
    values: Sequence[EnumValueDescriptor]
    values_by_name: Mapping[str, EnumValueDescriptor]
    values_by_number: Mapping[int, EnumValueDescriptor]


class OneofDescriptor(Declaration, Protocol):
    """Describes a oneof."""

    index: int
    fields: Sequence[FieldDescriptor]


class FieldDescriptor(Declaration, Protocol):
    """Describes a field or an extension."""

    file: FileDescriptor
    json_name: str
    number: int
    index: int
    type: int
    default_value: object
    has_presence: bool
    is_extension: bool
    containing_type: MessageDescriptor
    containing_oneof: OneofDescriptor | None
    extension_scope: MessageDescriptor | None
    message_type: MessageDescriptor | None
    enum_type: EnumDescriptor | None


class MessageDescriptor(Declaration, Protocol):
    """Describes a message type."""

    file: FileDescriptor
    containing_type: MessageDescriptor | None
    fields: Sequence[FieldDescriptor]
    fields_by_name: Mapping[str, FieldDescriptor]
    fields_by_number: Mapping[int, FieldDescriptor]
    oneofs: Sequence[OneofDescriptor]
    oneofs_by_name: Mapping[str, OneofDescriptor]
    nested_types: Sequence[MessageDescriptor]
    enum_types: Sequence[EnumDescriptor]
    extensions: Sequence[FieldDescriptor]


class MethodDescriptor(Declaration, Protocol):
    """Describes a service's method."""

    input_type: MessageDescriptor
    output_type: MessageDescriptor
    client_streaming: bool
    server_streaming: bool


class ServiceDescriptor(Declaration, Protocol):
    """Describes a service."""

    file: FileDescriptor
    methods_by_name: Mapping[str, MethodDescriptor]


class DescriptorPool(Protocol):
    """A set of files whose names can refer to each other."""

    def AddSerializedFile(self, data: bytes, /) -> FileDescriptor: ...
    def FindFileContainingSymbol(self, name: str, /) -> FileDescriptor: ...
    def FindMessageTypeByName(self, name: str, /) -> MessageDescriptor: ...
    def FindExtensionByName(self, name: str, /) -> FieldDescriptor: ...
    def FindServiceByName(self, name: str, /) -> ServiceDescriptor: ...
    def FindAllExtensions(self, of: MessageDescriptor, /) -> list[FieldDescriptor]: ...


class RawMessage(Protocol):
    """A message of the official runtime. Its other attributes are its fields."""

    DESCRIPTOR: ClassVar[MessageDescriptor]

    def __init__(self, **fields: object) -> None: ...
    def __getattr__(self, name: str) -> Any: ...
    def __setattr__(self, name: str, value: object) -> None: ...
    def __deepcopy__(self, memo: None, /) -> Self: ...
    @classmethod
    def FromString(cls, data: bytes, /) -> Self: ...
    def SerializePartialToString(self, *, deterministic: bool = ...) -> bytes: ...
    def MergeFromString(self, data: bytes, /) -> int: ...
    def CopyFrom(self, other: RawMessage, /) -> None: ...
    def ListFields(self) -> list[tuple[FieldDescriptor, object]]: ...
    def HasField(self, name: str, /) -> bool: ...
    def WhichOneof(self, name: str, /) -> str | None: ...
    def IsInitialized(self) -> bool: ...
    def FindInitializationErrors(self) -> list[str]: ...
