# mypy: disable-error-code="import-untyped, import-not-found"
"""The binary format, with the official runtime's errors turned into ours."""

import io
from typing import Any

from google.protobuf import message

from ._errors import DecodeError, located, mismatch
from ._typing import Raw, Readable, Writable

MAX_SIZE = 2**31 - 1
_CHUNK = 1 << 16


def parse(raw_class: Any, data: Any) -> Raw:
    if type(data) is not bytes:
        data = as_bytes(raw_class, data)
    try:
        return raw_class.FromString(data)
    except message.DecodeError as error:
        raise DecodeError(f"{raw_class.DESCRIPTOR.full_name}: {error}") from None


def as_bytes(raw_class: Any, data: Any) -> bytes:
    try:
        return bytes(memoryview(data))
    except TypeError:
        name = raw_class.DESCRIPTOR.full_name
        raise located(name, mismatch("bytes", data)) from None


class _CautiousReader:
    """Reads in chunks, so that a false length allocates only what really comes."""

    def __init__(self, stream: Readable) -> None:
        self.stream = stream
        self.started = False

    def read(self, size: int) -> bytes:
        if size > MAX_SIZE:
            raise message.DecodeError(f"a length prefix of {size} is past 2 GiB")
        data = bytearray()
        while len(data) < size:
            chunk = self.stream.read(min(size - len(data), _CHUNK))
            if not chunk:
                if self.started:
                    raise message.DecodeError("the stream ends inside a message")
                break
            self.started = True
            data += chunk
        return bytes(data)


def read_delimited(raw_class: Any, stream: Readable) -> Raw | None:
    import google.protobuf.proto as proto

    reader: Any = _CautiousReader(stream)
    try:
        return proto.parse_length_prefixed(raw_class, reader)
    except message.DecodeError as error:
        raise DecodeError(f"{raw_class.DESCRIPTOR.full_name}: {error}") from None


def write_delimited(raw: Raw, stream: Writable) -> None:
    import google.protobuf.proto as proto

    buffer = io.BytesIO()
    proto.serialize_length_prefixed(raw, buffer)
    stream.write(buffer.getvalue())
