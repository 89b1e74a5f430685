"""The checks of the programs that read configs, each in a module of its own.

A module is named after the first word of its top-level type, as `envoy` is after
`envoy.config.bootstrap.v3.Bootstrap`, and has a `SERVER`.
"""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..runtime import Message
    from .checks import Server


@cache
def _modules() -> list[str]:
    names = (path.stem for path in Path(__file__).parent.iterdir())
    return sorted(name for name in names if name[0].isalpha() and name != "checks")


@cache
def _server_in(module: str) -> Server:
    server: Server = import_module(f"{__name__}.{module}").SERVER
    return server


def server_for(cls: type[Message], *, any_type: bool = False) -> Server | None:
    """The server whose top-level type this is; with `any_type`, whose API has it."""
    name = cls.DESCRIPTOR.full_name
    module = name.partition(".")[0]
    server = _server_in(module) if module in _modules() else None
    return server if server and (any_type or server.top_level == name) else None


def check_names() -> list[str]:
    """What `allow` may name. A run need not meet the server that is meant."""
    from .checks import TYPED_STRUCT_CHECK

    servers = map(_server_in, _modules())
    return [TYPED_STRUCT_CHECK, *(name for server in servers for name in server.names)]
