"""One `.proto` file with every name and type decided.

Annotations and guards hold the holes that `symbols.py` describes. Comments and
declarations are users' text, not yet escaped for any output.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from .index import TypeRef


class Method(NamedTuple):
    """A method or property. The module, the stub and the reference all print this."""

    name: str
    parameters: str  # such as `self, value: int, /`
    returns: str
    summary: str  # our own one line of Markdown; empty where `details` says it all
    details: str = ""  # the proto comment and declaration, on the main accessors
    body: str = ""  # which body the template writes; empty if the base class has it
    function: str = ""  # what that body calls in the support code
    arguments: str = ""  # and with what, after `self`
    proto_name: str = ""
    guard: str = ""  # when true of `value`, a setter needs the full check
    slot: int = 0  # where a message keeps the converted value: the field's index
    is_property: bool = False
    is_classmethod: bool = False
    is_async: bool = False
    deprecation: str = ""
    wanted: str = ""  # the name it would have had, if it was renamed

    @property
    def is_coroutine(self) -> bool:
        """Whether a stub says `async def`, which for a generator it must not."""
        return self.is_async and self.body != "abort_yield"


@dataclass(frozen=True, slots=True)
class Value:
    """The type of a single value."""

    label: str  # as the declaration spells it
    ref: TypeRef | None
    reads: str
    accepts: str

    @property
    def is_message(self) -> bool:
        return self.ref is not None and not self.ref.is_enum


@dataclass(frozen=True, slots=True)
class Field:
    """A field or an extension."""

    name: str
    proto_name: str
    full_name: str
    number: int
    number_constant: str  # empty for an extension
    shape: str  # "single", "list" or "map"
    value: Value
    key: Value | None
    reads: str
    accepts: str  # for the whole field, without `None`
    has_presence: bool
    required: bool
    default: str  # the declared one, as the declaration spells it
    oneof: str  # its proto name
    deprecated: bool
    comment: str
    declaration: str
    getters: tuple[Method, ...] = ()  # on the message
    builder_methods: tuple[Method, ...] = ()  # its getters first


@dataclass(frozen=True, slots=True)
class Extension:
    field: Field
    owner: TypeRef
    constructor: str
    annotation: str
    doc: str


@dataclass(frozen=True, slots=True)
class Oneof:
    name: str
    proto_name: str
    members: tuple[Field, ...]
    comment: str
    declaration: str
    getters: tuple[Method, ...]
    builder_methods: tuple[Method, ...]


@dataclass(frozen=True, slots=True)
class EnumValue:
    name: str
    proto_name: str
    number: int
    deprecated: bool
    comment: str
    doc: str


@dataclass(frozen=True, slots=True)
class Enum:
    name: str
    proto_name: str
    ref: TypeRef
    closed: bool
    base: str
    values: tuple[EnumValue, ...]
    comment: str
    doc: str
    deprecation: str


@dataclass(frozen=True, slots=True)
class Message:
    name: str
    proto_name: str
    ref: TypeRef
    base: str
    or_builder: str
    fields: tuple[Field, ...]
    oneofs: tuple[Oneof, ...]
    messages: tuple[Message, ...]
    enums: tuple[Enum, ...]
    extensions: tuple[Extension, ...]
    own_methods: tuple[Method, ...]  # fixed members whose types are this message's
    own_builder_methods: tuple[Method, ...]
    comment: str
    doc: str
    deprecation: str

    @property
    def methods(self) -> list[Method]:
        members: list[Field | Oneof] = [*self.fields, *self.oneofs]
        return [*self.own_methods, *(m for f in members for m in f.getters)]

    @property
    def builder_methods(self) -> list[Method]:
        members: list[Field | Oneof] = [*self.fields, *self.oneofs]
        accessors = (m for f in members for m in f.builder_methods)
        return [*self.own_builder_methods, *accessors]


@dataclass(frozen=True, slots=True)
class Rpc:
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
    name: str
    role: str  # one of `scopes.SERVICE_CLASSES`
    base: str
    is_servicer: bool
    methods: tuple[Method, ...]  # one for each of the service's `rpcs`
    doc: str
    deprecation: str


@dataclass(frozen=True, slots=True)
class Service:
    proto_name: str
    full_name: str
    rpcs: tuple[Rpc, ...]
    classes: tuple[ServiceClass, ...]
    deprecated: bool
    comment: str


@dataclass(frozen=True, slots=True)
class File:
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
    member_names: frozenset[str]  # every name that some class body binds

    @property
    def has_classes(self) -> bool:
        return bool(self.messages or self.enums or self.services)

    @property
    def mentions_deprecated(self) -> bool:
        return any(ref.deprecated for ref in self.types.values())
