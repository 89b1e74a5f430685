"""The types that generated signatures are made of."""

from collections.abc import Iterator, KeysView, Mapping, ValuesView
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class ListLike(Protocol[T_co]):
    """A list, a tuple or another sequence, but no `str`, `bytes`, set or mapping."""

    def __iter__(self) -> Iterator[T_co]: ...

    # This excludes str and bytes, whose `__contains__` does not take every object.
    def __contains__(self, value: object, /) -> bool: ...

    # This excludes sets and mappings. As a method, it would let any list literal pass.
    @property
    def index(self) -> object: ...


Repeated: TypeAlias = ListLike[T] | Iterator[T] | KeysView[T] | ValuesView[T]
"""What a repeated field accepts."""


class NumpyScalar(Protocol[T_co]):
    """A scalar such as `numpy.int64`, whose Python counterpart is `T_co`."""

    def item(self) -> T_co: ...

    # An array has `item` too, but no hash.
    def __hash__(self) -> int: ...


IntLike: TypeAlias = int | NumpyScalar[int]
"""What an integer field accepts."""
FloatLike: TypeAlias = float | NumpyScalar[float]
"""What a `float` or `double` field accepts."""
BoolLike: TypeAlias = bool | NumpyScalar[bool]
"""What a `bool` field accepts."""
BytesLike: TypeAlias = bytes | bytearray | memoryview
"""What a `bytes` field accepts."""

JsonValue: TypeAlias = (
    bool | int | float | str | ListLike["JsonValue"] | Mapping[str, "JsonValue"] | None
)
"""What `google.protobuf.Value` accepts."""


class Readable(Protocol):
    """A binary file, or anything else with its `read`."""

    def read(self, size: int, /) -> bytes: ...


class Writable(Protocol):
    """A binary file, or anything else with its `write`."""

    def write(self, data: bytes, /) -> object: ...


class Pb2Message(Protocol):
    """An instance of a class from a `_pb2` module."""

    def SerializeToString(self) -> bytes: ...


class GeneratedMessage(Protocol):
    """A message of this or any other generated package."""

    def to_builder(self) -> object: ...


AnyMessage: TypeAlias = GeneratedMessage | Pb2Message
"""What an `Any` packs."""


if TYPE_CHECKING:
    from _typeshed import ReadableBuffer as ReadableBuffer  # noqa: PLC0414

    _Assignable = Any
else:
    ReadableBuffer = bytes | bytearray | memoryview
    _Assignable = object


class Dynamic(_Assignable):  # type: ignore[misc, unused-ignore]
    """A value whose type the schema decides. Only type checkers use this class.

    It can be assigned to any type, so generated accessors need no cast at run time.
    """

    def __getattr__(self, name: str) -> "Dynamic":
        raise NotImplementedError

    def __setattr__(self, name: str, value: object) -> None:
        raise NotImplementedError

    def __call__(self, *args: object, **kwargs: object) -> "Dynamic":
        raise NotImplementedError


class NumberArray(Protocol):
    """A `numpy` array or a `memoryview`. Its shape and kind are checked at run time.

    An `array.array` is a `ListLike`.
    """

    # numpy's scalars lack the first; `bytes` and `str` lack the second.
    def __len__(self) -> int: ...

    @property
    def strides(self) -> object: ...
