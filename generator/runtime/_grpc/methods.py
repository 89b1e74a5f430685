"""The methods of a service, with the checks that clients and servicers share."""

from collections.abc import AsyncIterable, Iterable, Sequence
from typing import Any, ClassVar

from .._errors import located, mismatch
from .._messages.codecs import message_class
from .._messages.message import Message
from .._messages.storage import raw_of
from .._protobuf.types import ServiceDescriptor
from .._reflect.registry import Registry, registry_for


class ServiceClass:
    """The base of every generated client and servicer."""

    __service__: ClassVar[str]
    __registry__: ClassVar[Registry]
    __methods__: ClassVar[dict[str, str]] = {}  # Python names, by proto name.

    def __init_subclass__(cls, **options: object) -> None:
        super().__init_subclass__(**options)
        if "__service__" in vars(cls):
            cls.__registry__ = registry_for(cls.__module__)
            cls.__module__ = cls.__module__.rpartition(".")[0]


def generated_bases(servicer: object) -> list[Any]:
    """Returns the generated class of each service that a servicer inherits."""
    return [cls for cls in type(servicer).__mro__ if "__service__" in vars(cls)]


def service_of(cls: type[ServiceClass]) -> ServiceDescriptor:
    return cls.__registry__.descriptors.FindServiceByName(cls.__service__)


class Method:
    """One `rpc` of a service.

    Requests are checked before grpc sees them: when a serializer raises, a blocking
    channel reports only INTERNAL, and an asyncio channel sends an empty message.
    """

    def __init__(self, service: ServiceDescriptor, name: str) -> None:
        descriptor = service.methods_by_name[name]
        self.full_name = descriptor.full_name
        self.path = f"/{service.full_name}/{name}"
        self.request = message_class(descriptor.input_type)
        self.response = message_class(descriptor.output_type)
        self.streams_requests = descriptor.client_streaming
        self.streams_responses = descriptor.server_streaming
        sides = self.streams_requests, self.streams_responses
        self.kind = "_".join("stream" if side else "unary" for side in sides)

    def type_error(self, expected: str, value: object) -> Exception:
        return located(self.full_name, mismatch(expected, value))

    def check(self, cls: type[Message], value: object) -> Message:
        if type(value) is cls.__type__.builder:
            return value.build()
        if type(value) is not cls:
            raise self.type_error(cls.__qualname__, value)
        cls.__type__.require_complete(raw_of(value))
        return value

    def check_stream(self, requests: object, is_async: bool) -> object:
        if isinstance(requests, Sequence):
            return iter([self.check(self.request, request) for request in requests])
        if is_async and isinstance(requests, AsyncIterable):
            return (self._check_and_log(request) async for request in requests)
        if not isinstance(requests, Iterable):
            expected = f"an iterable of {self.request.__qualname__}"
            raise self.type_error(expected, requests)
        if is_async:
            return map(self._check_and_log, requests)
        return (self.check(self.request, request) for request in requests)

    def _check_and_log(self, request: object) -> Message:
        """Also logs the error, since grpc.aio cancels the call without saying why."""
        import logging

        try:
            return self.check(self.request, request)
        except (TypeError, ValueError):
            logger = logging.getLogger(__name__.rsplit(".", 2)[0])
            logger.exception("Cancelling %s", self.path)
            raise

    def check_metadata(self, metadata: Iterable[object]) -> tuple[object, ...]:
        pairs = tuple(metadata)
        # grpc would take a dict's two-letter key for a pair.
        if any(isinstance(pair, str) for pair in pairs):
            raise self.type_error("metadata as (key, value) pairs", type(metadata))
        return pairs

    def write_response(self, value: object) -> bytes:
        return self.check(self.response, value).to_bytes()
