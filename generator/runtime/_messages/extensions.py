"""Extensions and custom options."""

from typing import Any, Generic, TypeVar, cast

from .._errors import mismatch
from .._protobuf import binary
from .._protobuf.types import DescriptorPool, FieldDescriptor, RawMessage
from .._reflect import writes
from .._reflect.fields import field_of
from .._reflect.registry import raw_class
from .._typing import NumberArray, Repeated
from . import ops
from .builder import Builder
from .builder_state import editing_official, store
from .codecs import message_class
from .field_access import Access, access_of
from .message import Message
from .ops import B, message_of, require_builder
from .reflection import is_present
from .storage import Data, data_of, raw_of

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
    owner = (m if isinstance(m, Builder) else message_of(m)).__type__.descriptor
    return access_of(field_of(_descriptor(e, owner.full_name)))


def _is_foreign(m: Message | Builder, access: Access) -> bool:
    """Whether `m` is of an extern's type, to which this extension is an unknown field."""
    return access.field.descriptor.containing_type is not m.__type__.descriptor


def _owner_class(access: Access) -> type[RawMessage]:
    return raw_class(access.field.descriptor.containing_type)


def _data(m: Message | Builder, access: Access) -> Data:
    if _is_foreign(m, access):
        return binary.recast(_owner_class(access), raw_of(message_of(m)))
    return cast(Data, data_of(message_of(m)))


def _set(b: Builder, access: Access, value: object) -> None:
    if _is_foreign(b, access):
        with editing_official(b, _owner_class(access)) as raw:
            writes.replace(raw, access.field, access.check_argument(value))
    else:
        store(b, access.field, access.check(value))


def get_extension(m: Extended, e: Extension[Extended, T, Any]) -> T:
    """An extension's value; its default when it is unset."""
    access = _access(m, e)
    if _is_foreign(m, access):
        return cast(T, access.get(_data(m, access)))
    return cast(T, ops.read(m, access.field.number))


def has_extension(m: Extended, e: Extension[Extended, Any, Any]) -> bool:
    """Whether a singular extension is set."""
    access = _access(m, e)
    return is_present(_data(m, access), access.field)


def set_extension(b: B, e: Extension[B, Any, T], v: T) -> B:
    """Replaces an extension's whole value."""
    _set(b, _access(require_builder(b), e), v)
    return b


def add_extension(b: B, e: RepeatedExtension[B, Any, T], v: T) -> B:
    """Appends to a repeated extension."""
    access = _access(require_builder(b), e)
    if not isinstance(e, RepeatedExtension):
        raise TypeError(f"{e.descriptor.full_name} is not a repeated extension")
    if not _is_foreign(b, access):
        return ops.add(b, access.field.number, v)
    _set(b, access, [*get_extension(b, e), v])
    return b


def clear_extension(b: B, e: Extension[B, Any, Any]) -> B:
    """Unsets an extension."""
    access = _access(require_builder(b), e)
    _set(b, access, None if access.field.has_presence else [])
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
