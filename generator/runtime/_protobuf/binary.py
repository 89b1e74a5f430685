# mypy: disable-error-code="import-untyped, import-not-found"
"""The binary format, with the official runtime's errors turned into ours."""

import io
import sys
from collections.abc import Iterable, MutableSequence
from typing import Any, Protocol, cast

from google.protobuf.unknown_fields import UnknownFieldSet

from .._errors import DecodeError, located, mismatch
from .._typing import Readable, Writable
from . import RawDecodeError
from .types import RawMessage

MAX_DEPTH = 100
"""How deep the official parsers go, in every format."""
TOO_DEEP = f"messages are nested more than {MAX_DEPTH} deep"
MAX_SIZE = 2**31 - 1
_CHUNK = 1 << 16


def parse(cls: type[RawMessage], data: object) -> RawMessage:
    try:
        return cls.FromString(data if type(data) is bytes else as_bytes(cls, data))
    except (RawDecodeError, UnicodeDecodeError) as error:
        raise _decode_error(cls, error) from None


def _decode_error(cls: type[RawMessage], error: Exception) -> DecodeError:
    is_deep = "MaxDepth" in str(error) or "too many levels" in str(error)
    return DecodeError(f"{cls.DESCRIPTOR.full_name}: {TOO_DEEP if is_deep else error}")


def readable_bytes(raw: RawMessage) -> bytes:
    """The binary format, or a `ValueError` if it is too deep to be parsed again."""
    data = raw.SerializePartialToString()
    if len(data) > 2 * MAX_DEPTH:  # A level takes two bytes or more.
        try:
            parse(type(raw), data)
        except DecodeError:
            name = raw.DESCRIPTOR.full_name
            raise ValueError(f"cannot pickle this {name}: {TOO_DEEP}") from None
    return data


def recast(cls: type[RawMessage], raw: RawMessage) -> RawMessage:
    """`raw` as a `cls`. It is copied if it has another pool's class of the same type."""
    return raw if type(raw) is cls else parse(cls, raw.SerializePartialToString())


def as_bytes(cls: type[RawMessage], data: Any) -> bytes:
    try:
        return bytes(memoryview(data))
    except TypeError:
        raise located(cls.DESCRIPTOR.full_name, mismatch("bytes", data)) from None


def canonical(raw: RawMessage) -> bytes:
    """The deterministic serialization, which depends only on the fields' values."""
    return raw.SerializePartialToString(deterministic=True)


class UnknownField(Protocol):
    """A field in the binary format whose number the schema does not declare."""

    field_number: int
    wire_type: int
    data: object


def unknown_in(raw: object) -> list[UnknownField]:
    """The unknown fields of a message, without those of its sub-messages."""
    return list(cast(Iterable[UnknownField], UnknownFieldSet(raw)))  # type: ignore[arg-type, unused-ignore]


def wire_values(raw: RawMessage, number: int, wire_type: int) -> list[object]:
    """The values with this number in `raw`, as if its schema did not know them."""
    from google.protobuf.empty_pb2 import Empty

    fields = unknown_in(Empty.FromString(raw.SerializePartialToString()))
    return [
        f.data for f in fields if (f.field_number, f.wire_type) == (number, wire_type)
    ]


class _ChunkReader:
    """Reads in chunks, so that a corrupt length prefix cannot cause a huge allocation."""

    def __init__(self, stream: Readable) -> None:
        self.stream = stream
        self.started = False

    def read(self, size: int) -> bytes:
        if size > MAX_SIZE:
            raise RawDecodeError(f"a length prefix of {size} is past 2 GiB")
        data = bytearray()
        while len(data) < size:
            chunk = self.stream.read(min(size - len(data), _CHUNK))
            if not chunk:
                if self.started:
                    raise RawDecodeError("the stream ends inside a message")
                break
            self.started = True
            data += chunk
        return bytes(data)


def _delimited() -> Any:
    import google.protobuf.proto

    return google.protobuf.proto


def read_delimited(cls: type[RawMessage], stream: Readable) -> RawMessage | None:
    try:
        raw = _delimited().parse_length_prefixed(cls, _ChunkReader(stream))
    except RawDecodeError as error:
        raise _decode_error(cls, error) from None
    return cast(RawMessage | None, raw)


def write_delimited(raw: RawMessage, stream: Writable) -> None:
    buffer = io.BytesIO()
    _delimited().serialize_length_prefixed(raw, buffer)
    rest = data = buffer.getvalue()
    done = 0
    # An unbuffered stream may write only a part. Other writers may return no count.
    while done < len(data):
        count = stream.write(rest)
        if not count and isinstance(stream, io.RawIOBase):
            raise BlockingIOError(f"the stream took only {done} of {len(data)} bytes")
        done += count if type(count) is int and count > 0 else len(rest)
        rest = data[done : done + _CHUNK]


CHUNK = 4096
"""How many numbers to convert at once. This many fit in the processor's cache."""


class Packed:
    """A repeated field's numbers. If `is_fixed`, the binary format has the same bytes."""

    def __init__(self, numbers: memoryview, is_fixed: bool) -> None:
        self.numbers, self.is_fixed = numbers, is_fixed

    def append_to(
        self, raw: RawMessage, number: int, container: MutableSequence[int]
    ) -> None:
        numbers = self.numbers
        if self.is_fixed and sys.byteorder == "little":
            # The runtime converts a list number by number, and copies bytes at once.
            raw.MergeFromString(length_prefix(number, numbers.nbytes) + numbers)
        else:
            for start in range(0, len(numbers), CHUNK):
                container.extend(numbers[start : start + CHUNK].tolist())


def length_prefix(number: int, size: int) -> bytes:
    """What precedes `size` bytes of the field with this number."""
    return _varint(number << 3 | 2) + _varint(size)


def _varint(number: int) -> bytes:
    *first, last = [number >> n & 127 for n in range(0, number.bit_length() or 1, 7)]
    return bytes([*(128 | bits for bits in first), last])
