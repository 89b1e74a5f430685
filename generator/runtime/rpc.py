# mypy: disable-error-code="import-untyped, import-not-found"
"""Types and helpers for gRPC. The call objects that they describe are grpcio's own."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable, Generator, Iterable
from typing import TYPE_CHECKING, Any, ParamSpec, Protocol, Self, TypeAlias, TypeVar

from ._grpc.clients import without_waiting
from ._grpc.reflection import enable_reflection
from ._grpc.status import error_details, error_status
from ._loading import import_for_annotations

if TYPE_CHECKING:
    import grpc

__all__ = [
    "AsyncResponse",
    "AsyncResponseStream",
    "Metadata",
    "ResponseFuture",
    "ResponseStream",
    "enable_reflection",
    "error_details",
    "error_status",
    "future",
]

P = ParamSpec("P")
T = TypeVar("T")
Response_co = TypeVar("Response_co", covariant=True)

Metadata: TypeAlias = Iterable[tuple[str, str | bytes]]
"""Pairs of a key and a value. A key that ends in `-bin` has `bytes`."""


class _Call(Protocol):
    def cancel(self) -> bool: ...
    def cancelled(self) -> bool: ...
    def done(self) -> bool: ...
    def time_remaining(self) -> float | None: ...
    def add_done_callback(self, callback: Callable[[Self], object], /) -> None: ...


class _BlockingCall(_Call, Protocol):
    def is_active(self) -> bool: ...
    def code(self) -> grpc.StatusCode: ...
    def details(self) -> str: ...
    def initial_metadata(self) -> Metadata: ...
    def trailing_metadata(self) -> Metadata: ...


class _AsyncCall(_Call, Protocol):
    async def wait_for_connection(self) -> None: ...
    async def code(self) -> grpc.StatusCode: ...
    async def details(self) -> str: ...
    async def initial_metadata(self) -> grpc.aio.Metadata: ...
    async def trailing_metadata(self) -> grpc.aio.Metadata: ...


class ResponseFuture(_BlockingCall, Protocol[Response_co]):
    """A running call with one response."""

    def result(self, timeout: float | None = None) -> Response_co: ...
    def exception(self, timeout: float | None = None) -> Exception | None: ...


class ResponseStream(_BlockingCall, Protocol[Response_co]):
    """A running call, and an iterator of its responses."""

    def __iter__(self) -> Self: ...
    def __next__(self) -> Response_co: ...


class AsyncResponse(_AsyncCall, Protocol[Response_co]):
    """A running call, which gives its response when awaited."""

    def __await__(self) -> Generator[Any, None, Response_co]: ...


class AsyncResponseStream(_AsyncCall, Protocol[Response_co]):
    """A running call, whose responses `async for` reads."""

    def __aiter__(self) -> AsyncIterator[Response_co]: ...


def future(
    method: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs
) -> ResponseFuture[T]:
    """Starts a blocking client's `method` that has one response, and does not wait.

    The result can be cancelled, and has the metadata that the server sends.
    """
    started: ResponseFuture[T] = without_waiting(method)(*args, **kwargs)
    return started


import_for_annotations(globals(), {"grpc": "grpc"})
