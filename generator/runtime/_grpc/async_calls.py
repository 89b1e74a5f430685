# mypy: disable-error-code="import-untyped, import-not-found"
"""Makes an asyncio call fail on a response that cannot be read, as a blocking one does.

grpc.aio only logs that error, and hands out `None` for the response.
"""

from collections.abc import AsyncIterator, Generator
from typing import Any

import grpc

from .._loading import OnDemand


def _checked(call: Any, response: object) -> object:
    if response is not None:
        return response
    call.cancel()
    empty = grpc.aio.Metadata()
    cause = "Exception deserializing response!"
    raise grpc.aio.AioRpcError(grpc.StatusCode.INTERNAL, empty, empty, cause)


@OnDemand
def _checking_subclass(base: Any) -> type:
    """Makes a subclass of a grpc call class that checks each response."""

    def wait(call: object) -> Generator[object, None, object]:
        return _checked(call, (yield from base.__await__(call)))

    async def iterate(call: object) -> AsyncIterator[object]:
        async for response in base.__aiter__(call):
            yield _checked(call, response)

    async def read(call: object) -> object:
        return _checked(call, await base.read(call))

    members = {"__await__": wait, "__aiter__": iterate, "read": read}
    body = {name: member for name, member in members.items() if hasattr(base, name)}
    return type(base.__name__, (base,), body)


def report_bad_responses(call: object) -> None:
    if issubclass(type(call), grpc.aio.Call):  # Not a mock.
        call.__class__ = _checking_subclass[type(call)]
