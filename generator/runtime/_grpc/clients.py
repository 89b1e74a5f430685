# mypy: disable-error-code="import-untyped, import-not-found"
"""The base classes of generated clients."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from types import MethodType
from typing import TYPE_CHECKING, Any

from .._errors import located, mismatch
from .._loading import import_for_annotations, needed
from .._typing import Dynamic
from .methods import Method, ServiceClass, service_of

if TYPE_CHECKING:
    import grpc


class _Client(ServiceClass):
    __channel__: object
    __stubs__: dict[str, tuple[Method, Any]]
    __waits__ = True


class Client(_Client):
    """Calls a service over a `grpc.Channel`."""

    # `isinstance` cannot tell, because each package has its own copy of this class.
    __blocking__ = True

    def __init__(self, channel: grpc.Channel) -> None:
        _connect(self, channel)


class AsyncClient(_Client):
    """Calls a service over a `grpc.aio.Channel`."""

    def __init__(self, channel: grpc.aio.Channel) -> None:
        _connect(self, channel)

    @classmethod
    def __on_import__(cls) -> None:
        """Marks the methods whose result is awaited, so that mocks of them can be too.

        It waits until a program imports this class, because asyncio is slow to import.
        """
        import asyncio
        import inspect

        for name, rpc in service_of(cls).methods_by_name.items():
            if rpc.server_streaming:
                continue
            method = getattr(cls, cls.__methods__[name])
            if sys.version_info >= (3, 12):
                inspect.markcoroutinefunction(method)
            else:
                method._is_coroutine = vars(asyncio.coroutines)["_is_coroutine"]


def _connect(client: _Client, channel: object) -> None:
    with needed("a service", "grpcio"):
        import grpc

    is_async = isinstance(client, AsyncClient)
    other_kind = grpc.Channel if is_async else grpc.aio.Channel
    # Refuse only the wrong class, so that wrappers and mocks pass.
    if isinstance(channel, other_kind) or not hasattr(channel, "unary_unary"):
        expected = "a grpc.aio.Channel" if is_async else "a grpc.Channel"
        raise located(type(client).__name__, mismatch(expected, channel))
    client.__channel__ = channel
    client.__stubs__ = {}


def call(
    client: _Client,
    name: str,
    request: object,
    timeout: float | None,
    metadata: Iterable[object] | None,
    credentials: grpc.CallCredentials | None,
    wait_for_ready: bool | None,
    compression: grpc.Compression | None,
) -> Dynamic:
    """Makes one call. Every method of a generated client calls this."""
    if name not in client.__stubs__:
        method = Method(service_of(type(client)), name)
        client.__stubs__[name] = method, getattr(client.__channel__, method.kind)(
            method.path,
            request_serializer=method.request.to_bytes,
            response_deserializer=method.response.from_bytes,
            _registered_method=True,  # As stock stubs do; grpc's metrics need it.
        )
    method, stub = client.__stubs__[name]
    if not client.__waits__:
        if method.streams_responses:
            raise TypeError(f"{method.full_name} streams its responses: call it itself")
        stub = stub.future
    if method.streams_requests:
        request = method.check_stream(request, isinstance(client, AsyncClient))
    else:
        request = method.check(method.request, request)
    pairs = None if metadata is None else method.check_metadata(metadata)
    result: Dynamic = stub(
        request,
        timeout=timeout,
        metadata=pairs,
        credentials=credentials,
        wait_for_ready=wait_for_ready,
        compression=compression,
    )
    if isinstance(client, AsyncClient):
        from .async_calls import report_bad_responses

        report_bad_responses(result)
    return result


def without_waiting(method: object) -> MethodType:
    """Returns the method bound to a copy of its client that returns futures."""
    client = getattr(method, "__self__", None)
    if not (isinstance(method, MethodType) and getattr(client, "__blocking__", False)):
        raise mismatch("a method of a blocking client", method)
    clone = object.__new__(type(client))
    vars(clone).update(vars(client), __waits__=False)
    return MethodType(method.__func__, clone)


import_for_annotations(globals(), {"grpc": "grpc"})
