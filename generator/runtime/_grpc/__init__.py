# mypy: disable-error-code="import-untyped, import-not-found"
"""The base classes and helpers of generated gRPC clients and servicers.

`grpc` itself is imported on first use.
"""

from typing import TYPE_CHECKING

from .._loading import import_module
from .clients import AsyncClient as AsyncClient
from .clients import Client as Client
from .clients import call as call
from .servicers import AsyncServicer as AsyncServicer
from .servicers import Servicer as Servicer
from .servicers import unimplemented as unimplemented
from .servicers import unimplemented_async as unimplemented_async

__all__ = ["AsyncClient", "AsyncServicer", "Client", "Servicer", "grpc"]

# Generated modules take `grpc` from here, so they can be imported without it.
if TYPE_CHECKING:
    import grpc as grpc
else:

    class grpc:
        """Stands in for the module when `typing.get_type_hints` reads annotations."""

        def __getattr__(self, name):
            return getattr(import_module("grpc"), name)

    grpc = grpc()
