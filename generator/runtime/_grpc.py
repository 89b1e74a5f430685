# mypy: disable-error-code="import-untyped, import-not-found"
"""What generated clients and servicers stand on. `grpc` is imported on first use."""

from __future__ import annotations

import functools
from collections.abc import AsyncIterable, AsyncIterator, Generator, Iterable
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Protocol, TypeAlias, TypeVar

from ._classes import class_of
from ._errors import located, mismatch
from ._pool import POOL
from ._typing import Dynamic

if TYPE_CHECKING:
    import grpc

    ServicerContext: TypeAlias = grpc.ServicerContext
    AsyncServicerContext: TypeAlias = grpc.aio.ServicerContext[Any, Any]
else:
    ServicerContext = AsyncServicerContext = Any

T_co = TypeVar("T_co", covariant=True)

Metadata: TypeAlias = Iterable[tuple[str, str | bytes]]


class ResponseStream(Protocol[T_co]):
    """The responses of a call, as grpcio's own call object."""

    def __iter__(self) -> ResponseStream[T_co]: ...
    def __next__(self) -> T_co: ...
    def cancel(self) -> bool: ...
    def code(self) -> grpc.StatusCode: ...
    def details(self) -> str: ...
    def initial_metadata(self) -> Metadata: ...
    def trailing_metadata(self) -> Metadata: ...


class _AsyncCall(Protocol):
    def cancel(self) -> bool: ...
    def cancelled(self) -> bool: ...
    def done(self) -> bool: ...
    async def code(self) -> grpc.StatusCode: ...
    async def details(self) -> str: ...
    async def initial_metadata(self) -> grpc.aio.Metadata: ...
    async def trailing_metadata(self) -> grpc.aio.Metadata: ...


class AsyncResponse(_AsyncCall, Protocol[T_co]):
    """The awaitable response of a call, as grpc.aio's own call object."""

    def __await__(self) -> Generator[Any, None, T_co]: ...


class AsyncResponseStream(_AsyncCall, Protocol[T_co]):
    """The responses of a call, as grpc.aio's own call object."""

    def __aiter__(self) -> AsyncIterator[T_co]: ...


class _Method:
    def __init__(self, service: str, name: str) -> None:
        descriptor = POOL.FindServiceByName(service).methods_by_name[name]
        self.full_name = descriptor.full_name
        self.path = f"/{service}/{name}"
        self.request = class_of(descriptor.input_type)
        self.response = class_of(descriptor.output_type)
        self.streams_requests = descriptor.client_streaming
        sides = descriptor.client_streaming, descriptor.server_streaming
        self.kind = "_".join("stream" if side else "unary" for side in sides)

    def checked(self, cls: Any, value: Any) -> Any:
        if type(value) is cls.Builder:
            return value.build()
        if type(value) is not cls:
            raise located(self.full_name, mismatch(cls.__qualname__, value))
        return value

    def write_request(self, value: object) -> Any:
        return self.checked(self.request, value).to_bytes()

    def write_response(self, value: object) -> Any:
        return self.checked(self.response, value).to_bytes()


_method = functools.cache(_Method)


class Client:
    """Calls a service over a `grpc.Channel`."""

    __service__: ClassVar[str]

    def __init__(self, channel: grpc.Channel) -> None:
        self.__channel__: Any = channel
        self.__stubs__: dict[str, Any] = {}


class AsyncClient:
    """Calls a service over a `grpc.aio.Channel`."""

    __service__: ClassVar[str]

    def __init__(self, channel: grpc.aio.Channel) -> None:
        self.__channel__: Any = channel
        self.__stubs__: dict[str, Any] = {}


def call(
    client: Client | AsyncClient,
    name: str,
    request: Any,
    timeout: float | None,
    metadata: Metadata | None,
) -> Dynamic:
    method = _method(client.__service__, name)
    if name not in client.__stubs__:
        client.__stubs__[name] = getattr(client.__channel__, method.kind)(
            method.path,
            request_serializer=method.write_request,
            response_deserializer=method.response.from_bytes,
        )
    if not method.streams_requests:
        # Checked here, because grpc reports a serializer's error only as INTERNAL.
        request = method.checked(method.request, request)
    elif not isinstance(request, AsyncIterable):
        request = iter(request)
    pairs = None if metadata is None else tuple(metadata)
    result: Dynamic = client.__stubs__[name](request, timeout=timeout, metadata=pairs)
    return result


class _Servicer:
    __service__: ClassVar[str]
    __methods__: ClassVar[Iterable[str]] = ()  # Each is `ProtoName=python_name`.


class Servicer(_Servicer):
    def add_to_server(self, server: grpc.Server) -> None:
        """Makes `server` answer this service's calls with this object's methods."""
        _register(self, server)


class AsyncServicer(_Servicer):
    def add_to_server(self, server: grpc.aio.Server) -> None:
        """Makes `server` answer this service's calls with this object's methods."""
        _register(self, server)


def _register(servicer: _Servicer, server: Any) -> None:
    import grpc

    handlers = {}
    for name, python_name in (pair.split("=") for pair in servicer.__methods__):
        method = _method(servicer.__service__, name)
        handlers[name] = getattr(grpc, f"{method.kind}_rpc_method_handler")(
            getattr(servicer, python_name),
            request_deserializer=method.request.from_bytes,
            response_serializer=method.write_response,
        )
    handler = grpc.method_handlers_generic_handler(servicer.__service__, handlers)
    server.add_generic_rpc_handlers([handler])


def unimplemented(context: Any) -> NoReturn:
    import grpc

    context.abort(grpc.StatusCode.UNIMPLEMENTED, "Method not implemented")
    raise NotImplementedError


async def unimplemented_async(context: Any) -> Dynamic:
    import grpc

    await context.abort(grpc.StatusCode.UNIMPLEMENTED, "Method not implemented")
    raise NotImplementedError
