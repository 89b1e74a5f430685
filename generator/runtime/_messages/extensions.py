"""Extensions and custom options."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar, cast

from .._errors import mismatch
from .._protobuf import binary
from .._protobuf.types import DescriptorPool, FieldDescriptor, RawMessage
from .._reflect import writes
from .._reflect.fields import field_of
from .._reflect.registry import raw_class, registry_of
from .._typing import NumberArray, Repeated
from . import ops
from .builder import Builder
from .codecs import message_class
from .drafts import raw_of
from .field_access import Access, access_of
from .message import Message
from .ops import B, require_builder, type_of
from .reflection import put_unknown

Owner_contra = TypeVar("Owner_contra", contravariant=True)
Read_co = TypeVar("Read_co", covariant=True)
Accepted_contra = TypeVar("Accepted_contra", contravariant=True)
Extended = TypeVar("Extended", bound=Message | Builder)
T = TypeVar("T")


class Extension(Generic[Owner_contra, Read_co, Accepted_contra]):
    """An extension, typed by the message it extends, what it reads as and what it takes."""

    def __init__(self, full_name: str) -> None:
        self._full_name = full_name

    def __bind__(self, pool: DescriptorPool) -> None:
        """Called at the end of its module, with the pool of that module's package."""
        self._bound = pool.FindExtensionByName(self._full_name)

    @property
    def descriptor(self) -> Any:
        """The extension's field descriptor."""
        return self._bound

    def __repr__(self) -> str:
        return f"<extension {self._full_name}>"


class RepeatedExtension(
    Extension[
        Owner_contra, tuple[Read_co, ...], Repeated[Accepted_contra] | NumberArray
    ]
):
    """A repeated extension, typed by the message it extends and by its elements."""


def _descriptor(e: object, owner: str) -> FieldDescriptor:
    if not isinstance(e, Extension):
        raise mismatch("an extension of this package", e)
    descriptor: FieldDescriptor = e.descriptor
    if (extended := descriptor.containing_type.full_name) != owner:
        raise TypeError(f"{descriptor.full_name} extends {extended}, not {owner}")
    return descriptor


def _access(m: Message | Builder, e: object) -> Access:
    return access_of(field_of(_descriptor(e, type_of(m).descriptor.full_name)))


def _as_declared(m: Message | Builder, access: Access) -> RawMessage:
    """The data as the extension's own package, which `m` may be an extern of, sees it."""
    owner = access.field.descriptor.containing_type
    return binary.recast(raw_class(owner), raw_of(m))


@contextmanager
def _editing(b: Builder, access: Access) -> Iterator[RawMessage]:
    raw, extension = raw_of(b), access.field.descriptor
    if extension.file.name in registry_of(raw.DESCRIPTOR).modules:
        yield raw
    else:  # To an extern's message, it is an unknown field.
        cls = raw_class(extension.containing_type)
        yield (unknown := binary.parse(cls, writes.own_unknown(raw)))
        put_unknown(b, unknown.SerializePartialToString())


def get_extension(m: Extended, e: Extension[Extended, T, Any]) -> T:
    """An extension's value; its default when it is unset."""
    access = _access(m, e)
    if access.field.descriptor.containing_type is m.__type__.descriptor:
        return cast(T, ops.read_field(m, access.field.number))
    return cast(T, access.snapshot(_as_declared(m, access)))


def has_extension(m: Extended, e: Extension[Extended, Any, Any]) -> bool:
    """Whether a singular extension is set."""
    access = _access(m, e)
    return access.has(_as_declared(m, access))


def set_extension(b: B, e: Extension[B, Any, T], v: T) -> B:
    """Replaces an extension's whole value."""
    access = _access(require_builder(b), e)
    checked = access.check(v)
    with _editing(b, access) as raw:
        writes.replace(raw, access.field, checked)
    return b


def add_extension(b: B, e: RepeatedExtension[B, Any, T], v: T) -> B:
    """Appends to a repeated extension."""
    access = _access(require_builder(b), e)
    if not isinstance(e, RepeatedExtension):
        raise TypeError(f"{e.descriptor.full_name} is not a repeated extension")
    access.warn_if_deprecated()
    checked = access.accept(v)
    with _editing(b, access) as raw:
        writes.append(raw, access.field, checked)
    return b


def clear_extension(b: B, e: Extension[B, Any, Any]) -> B:
    """Unsets an extension."""
    access = _access(require_builder(b), e)
    with _editing(b, access) as raw:
        access.field.clear(raw)
    return b


def get_option(descriptor: object, e: Extension[Any, T, Any]) -> T:
    """The custom option `e` of a file, message, field or other descriptor."""
    if not hasattr(descriptor, "GetOptions"):
        raise mismatch("a descriptor", descriptor)
    options = descriptor.GetOptions()
    owner = _descriptor(e, options.DESCRIPTOR.full_name).containing_type
    # The runtime parsed the options in its default pool, which lacks our extensions.
    data = options.SerializePartialToString()
    return get_extension(message_class(owner).from_bytes(data, partial=True), e)
