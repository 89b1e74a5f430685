# mypy: disable-error-code="import-untyped, import-not-found"
"""gRPC server reflection over the servicers' own descriptor pools."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from .._errors import mismatch
from .._loading import import_for_annotations, needed
from .._protobuf.types import DescriptorPool, FieldDescriptor, MessageDescriptor
from .._reflect.registry import Registry, empty_pool
from .methods import generated_bases
from .servicers import AsyncServicer, Servicer

if TYPE_CHECKING:
    import grpc


def enable_reflection(
    server: grpc.Server | grpc.aio.Server, *servicers: Servicer | AsyncServicer
) -> None:
    """Lets tools such as `grpcurl` list and call these servicers' services.

    Needs `grpcio-reflection`.
    """
    with needed("server reflection", "grpcio-reflection"):
        from grpc_reflection.v1alpha import reflection, reflection_pb2

    if not hasattr(server, "add_generic_rpc_handlers"):
        raise mismatch("a gRPC server before the servicers", server)
    services: dict[str, Registry] = {}
    for servicer in servicers:
        bases = generated_bases(servicer)
        if not (bases and hasattr(servicer, "add_to_server")):
            raise mismatch("an instance of a generated servicer", servicer)
        services |= {base.__service__: base.__registry__ for base in bases}
    own = empty_pool()
    own.AddSerializedFile(reflection_pb2.DESCRIPTOR.serialized_pb)
    names = [*services, reflection.SERVICE_NAME]
    pools = _CombinedPool([*services.values()], own)
    reflection.enable_server_reflection(names, server, pools)  # type: ignore[arg-type, unused-ignore]


class _CombinedPool:
    """Acts as one descriptor pool, by trying each of several in turn."""

    def __init__(self, registries: list[Registry], own: DescriptorPool) -> None:
        self.registries = list(dict.fromkeys(registries))
        self.pools = [*(registry.descriptors for registry in self.registries), own]

    def __getattr__(self, method_name: str) -> Callable[..., object]:
        def find(key: object, *more: object) -> object:
            # A client asks by name for what an `Any` holds, which may not be loaded.
            for registry in self.registries if isinstance(key, str) else ():
                with suppress(KeyError):
                    if key in registry.modules:
                        registry.load_file(str(key))
                    registry.find_message(str(key))
            for pool in self.pools:
                with suppress(KeyError):
                    return getattr(pool, method_name)(key, *more)
            raise KeyError(key)

        return find

    def FindFileContainingSymbol(self, name: str) -> object:
        """A pool knows a service as a symbol, but not its methods."""
        service, _, method = name.rpartition(".")
        with suppress(KeyError):
            found = self.FindServiceByName(service)
            if method in getattr(found, "methods_by_name", ()):
                name = service
        return self.__getattr__("FindFileContainingSymbol")(name)

    def FindAllExtensions(self, of: MessageDescriptor) -> list[FieldDescriptor]:
        return of.file.pool.FindAllExtensions(of)


import_for_annotations(globals(), {"grpc": "grpc"})
