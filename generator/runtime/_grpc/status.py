# mypy: disable-error-code="import-untyped, import-not-found"
"""Sends and reads error details, in the trailer that all gRPC libraries use."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

from .._errors import invalid, mismatch
from .._loading import import_for_annotations
from .._messages.builder import Builder
from .._messages.message import M, Message, require_class
from .._protobuf import binary
from .._protobuf.types import RawMessage
from .._reflect.registry import TYPE_PREFIX, empty_pool, type_name
from .._reflect.well_known import ANY
from .._typing import Pb2Message

if TYPE_CHECKING:
    import grpc

_TRAILER = "grpc-status-details-bin"


@functools.cache
def _raw_status() -> type[RawMessage]:
    """Builds the class of `google.rpc.Status`, which a package may not have."""
    from google.protobuf import any_pb2, descriptor_pb2, message_factory

    file = descriptor_pb2.FileDescriptorProto(name="status.proto", package="google.rpc")
    file.dependency.append(any_pb2.DESCRIPTOR.name)
    add = file.message_type.add(name="Status").field.add
    add(name="code", number=1, type="TYPE_INT32", label="LABEL_OPTIONAL")
    add(name="message", number=2, type="TYPE_STRING", label="LABEL_OPTIONAL")
    details = add(name="details", number=3, type="TYPE_MESSAGE", label="LABEL_REPEATED")
    details.type_name = f".{ANY}"
    pool = empty_pool()
    pool.AddSerializedFile(any_pb2.DESCRIPTOR.serialized_pb)
    pool.AddSerializedFile(file.SerializeToString())
    make: Any = message_factory.GetMessageClass
    cls: type[RawMessage] = make(pool.FindMessageTypeByName("google.rpc.Status"))
    return cls


def _packed(detail: Any) -> dict[str, object]:
    if isinstance(detail, Builder):
        detail = detail.build()
    if isinstance(detail, type) or not hasattr(detail, "DESCRIPTOR"):
        raise mismatch("a message as a detail", detail)
    name = type(detail).DESCRIPTOR.full_name
    if name == ANY:
        return {"type_url": detail.type_url, "value": detail.value}
    is_generated = hasattr(type(detail), "to_builder")
    data = detail.to_bytes() if is_generated else detail.SerializeToString()
    return {"type_url": TYPE_PREFIX + name, "value": data}


def error_status(
    code: grpc.StatusCode, message: str, *details: Message | Builder | Pb2Message
) -> grpc.Status:
    """For `context.abort_with_status`. Clients in other languages read the details too."""
    import grpc

    if not isinstance(code, grpc.StatusCode) or not isinstance(message, str):
        raise mismatch("a grpc.StatusCode and a str", (code, message))
    if code is grpc.StatusCode.OK:
        raise invalid("the code of an error", code)
    number: int = code.value[0]  # type: ignore[index, unused-ignore]
    status = _raw_status()(
        code=number, message=message, details=[*map(_packed, details)]
    )
    trailers = ((_TRAILER, status.SerializePartialToString()),)
    result = grpc.Status()  # An interface, which has no abstract method.
    vars(result).update(code=code, details=message, trailing_metadata=trailers)
    return result


def error_details(error: grpc.RpcError, cls: type[M]) -> list[M]:
    """The details of type `cls` that the server attached to an error."""
    import grpc

    name = require_class(cls).descriptor.full_name
    if not (hasattr(error, "trailing_metadata") or isinstance(error, grpc.RpcError)):
        raise mismatch("the error of a gRPC call", error)
    # An interceptor may raise a bare `RpcError`.
    trailers: Any = getattr(error, "trailing_metadata", tuple)() or ()
    return [
        cls.from_bytes(detail.value)
        for key, data in trailers
        if key == _TRAILER
        for detail in binary.parse(_raw_status(), data).details
        if type_name(detail.type_url) == name
    ]


import_for_annotations(globals(), {"grpc": "grpc"})
