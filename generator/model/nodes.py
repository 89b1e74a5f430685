"""The model of one `.proto` file, with every name and type decided.

Comments and declarations are users' text, not yet escaped for any output.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from .accessors import Kind
from .index import TypeRef
from .rule_words import RuleText
from .signatures import Method
from .symbols import Annotation


class Value(NamedTuple):
    """The type of a single value."""

    label: str  # As written in the `.proto` file.
    ref: TypeRef | None
    reads: Annotation
    accepts: Annotation

    @property
    def is_message(self) -> bool:
        return self.ref is not None and not self.ref.is_enum


class Field(NamedTuple):
    """A field or an extension."""

    name: str
    proto_name: str
    full_name: str
    number: int
    number_constant: str  # Empty for an extension.
    kind: Kind
    shape: str  # "single", "list" or "map"
    value: Value
    key: Value | None
    reads: Annotation
    accepts: Annotation  # For the whole field, without `None`.
    has_presence: bool
    required: bool
    default: str  # As written in the `.proto` file.
    oneof: str  # The proto name of its oneof, if any.
    deprecated: bool
    comment: str
    declaration: str
    rules: RuleText
    getters: tuple[Method, ...] = ()  # The readers on the message.
    builder_methods: tuple[Method, ...] = ()  # Readers first, then writers.


@dataclass(frozen=True, slots=True)
class Extension:
    """An extension, and the constant that stands for it."""

    field: Field
    owner: TypeRef
    constructor: Annotation
    annotation: Annotation
    doc: str


@dataclass(frozen=True, slots=True)
class Oneof:
    """A oneof, other than the one that protoc makes for an `optional` field."""

    name: str
    proto_name: str
    members: tuple[Field, ...]
    comment: str
    declaration: str
    rules: RuleText
    getters: tuple[Method, ...]
    builder_methods: tuple[Method, ...]


@dataclass(frozen=True, slots=True)
class EnumValue:
    """One member of an enum."""

    name: str
    proto_name: str
    number: int
    deprecated: bool
    comment: str
    doc: str


@dataclass(frozen=True, slots=True)
class Enum:
    """An enum type."""

    name: str
    proto_name: str
    ref: TypeRef
    closed: bool
    base: Annotation
    values: tuple[EnumValue, ...]
    checks: str  # JSON for the mypy plugin.
    comment: str
    doc: str
    deprecation: str


@dataclass(frozen=True, slots=True)
class Message:
    """A message type, with its builder and its nested types."""

    name: str
    proto_name: str
    ref: TypeRef
    base: Annotation
    or_builder: str
    fields: tuple[Field, ...]
    oneofs: tuple[Oneof, ...]
    messages: tuple[Message, ...]
    enums: tuple[Enum, ...]
    extensions: tuple[Extension, ...]
    own_methods: tuple[Method, ...]  # Methods of every message, typed for this one.
    own_builder_methods: tuple[Method, ...]
    rules: RuleText
    checks: str  # JSON for the mypy plugin.
    comment: str
    doc: str
    deprecation: str

    @property
    def _members(self) -> list[Field | Oneof]:
        return [*self.fields, *self.oneofs]

    @property
    def methods(self) -> list[Method]:
        return [*self.own_methods, *(m for f in self._members for m in f.getters)]

    @property
    def builder_methods(self) -> list[Method]:
        accessors = (m for f in self._members for m in f.builder_methods)
        return [*self.own_builder_methods, *accessors]

    @property
    def builder_bodies(self) -> list[Method]:
        """The mutators, and the readers that work differently on a builder."""
        shared = {(m.name, m.body) for f in self._members for m in f.getters}
        return [m for m in self.builder_methods if (m.name, m.body) not in shared]


@dataclass(frozen=True, slots=True)
class Rpc:
    """One method of a service."""

    name: str
    proto_name: str
    request: TypeRef
    response: TypeRef
    streams_requests: bool
    streams_responses: bool
    deprecated: bool
    comment: str
    declaration: str


@dataclass(frozen=True, slots=True)
class ServiceClass:
    """A client or servicer class of a service."""

    name: str
    role: str  # One of `scopes.SERVICE_CLASSES`.
    base: Annotation
    methods: tuple[Method, ...]  # One for each of the service's `rpcs`.
    doc: str
    deprecation: str


@dataclass(frozen=True, slots=True)
class Service:
    """A service, with its four generated classes."""

    proto_name: str
    full_name: str
    rpcs: tuple[Rpc, ...]
    classes: tuple[ServiceClass, ...]
    deprecated: bool
    comment: str


@dataclass(frozen=True, slots=True)
class File:
    """A `.proto` file, which becomes one module and one stub."""

    name: str
    proto_package: str
    package: tuple[str, ...]
    module: str
    messages: tuple[Message, ...]
    enums: tuple[Enum, ...]
    extensions: tuple[Extension, ...]
    services: tuple[Service, ...]
    types: dict[str, TypeRef]
    renames: dict[str, str]  # Python names by full name, for types and fields
    top_level_names: frozenset[str]
    member_names: frozenset[str]  # Every name that some class body defines.

    @property
    def folder(self) -> tuple[str, ...]:
        """The package in which its module stands, which is usually `package`."""
        return tuple(self.module.split(".")[:-1])

    @property
    def has_classes(self) -> bool:
        return bool(self.messages or self.enums or self.services)

    @property
    def mentions_deprecated(self) -> bool:
        return any(ref.deprecated for ref in self.types.values())
