# mypy: disable-error-code="import-untyped, import-not-found"
"""The base classes of generated servicers."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any, NoReturn

from .._errors import closest, located, mismatch
from .._loading import import_for_annotations
from .._typing import Dynamic
from .methods import Method, ServiceClass, generated_bases, service_of

if TYPE_CHECKING:
    import grpc

_NOT_IMPLEMENTED = "Method not implemented!"


class _Servicer(ServiceClass):
    pass


class Servicer(_Servicer):
    """Serves a service from a `grpc.Server`."""

    def add_to_server(self, server: grpc.Server) -> None:
        """Makes `server` answer this service's calls with this object's methods."""
        _register(self, server)


class AsyncServicer(_Servicer):
    """Serves a service from a `grpc.aio.Server`."""

    def add_to_server(self, server: grpc.aio.Server) -> None:
        """Makes `server` answer this service's calls with this object's methods."""
        import grpc

        if isinstance(server, grpc.Server):
            raise located(type(self).__name__, mismatch("a grpc.aio.Server", server))
        _register(self, server)


def _register(servicer: _Servicer, server: Any) -> None:
    """Adds every service that `servicer` inherits from."""
    import grpc

    for cls in generated_bases(servicer):
        if not issubclass(cls, _Servicer):
            continue
        _warn_of_misnamed(servicer, cls)
        handlers = {}
        for name, python_name in cls.__methods__.items():
            method = Method(service_of(cls), name)
            handlers[name] = getattr(grpc, f"{method.kind}_rpc_method_handler")(
                getattr(servicer, python_name),
                request_deserializer=method.request.from_bytes,
                response_serializer=method.write_response,
            )
        generic = grpc.method_handlers_generic_handler(cls.__service__, handlers)
        server.add_generic_rpc_handlers([generic])
        server.add_registered_method_handlers(cls.__service__, handlers)
    # Base classes from another generated package register their own services.
    others: object = super(ServiceClass, servicer)
    if hasattr(others, "add_to_server"):
        others.add_to_server(server)


def _warn_of_misnamed(servicer: _Servicer, service: type[_Servicer]) -> None:
    """Warns of a method named as in grpcio's stubs, `Submit` for our `submit`."""
    known = {name for cls in generated_bases(servicer) for name in dir(cls)}
    own = [name for name in dir(servicer) if name not in known and name[0] != "_"]
    for name, python_name in service.__methods__.items():
        function = getattr(getattr(servicer, python_name), "__func__", None)
        is_inherited = function is vars(service)[python_name]
        if is_inherited and (found := closest(name, own, cutoff=1)):
            warnings.warn(
                f"{type(servicer).__name__}.{found} is never called; to serve "
                f"{service.__service__}.{name}, name it {python_name}",
                stacklevel=4,
            )


def unimplemented(context: grpc.ServicerContext) -> NoReturn:
    import grpc

    context.abort(grpc.StatusCode.UNIMPLEMENTED, _NOT_IMPLEMENTED)
    raise NotImplementedError(_NOT_IMPLEMENTED)


async def unimplemented_async(context: Any) -> Dynamic:
    import grpc

    await context.abort(grpc.StatusCode.UNIMPLEMENTED, _NOT_IMPLEMENTED)
    raise NotImplementedError(_NOT_IMPLEMENTED)


import_for_annotations(globals(), {"grpc": "grpc"})
