"""Finds the user's generated package, its bridge, and the classes in it."""

import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from .. import settings
from ..errors import InputError
from .first_release import FirstRelease

SUPPORT = "protobuilders"
_BRIDGE_VERSION = 3


class Project:
    """Where imports come from: the current folder, and the folder above `out`."""

    def __init__(self, package: str | None, flags: Mapping[str, object]) -> None:
        # A folder with a package of its own is not ruled by a project further up.
        look_up = not is_package(Path(*(package or "generated").split(".")))
        self.settings = settings.read(flags, look_up=look_up)
        out = self.settings.out
        relative = os.path.relpath(out) if out.is_absolute() else os.path.normpath(out)
        parts = [part for part in Path(relative).parts if part != ".."]
        if len(parts) > 1 and parts[0] == "src":
            del parts[0]
        self.package = package or ".".join(parts)
        above = Path(os.path.abspath(out)).parents[max(len(parts) - 1, 0)]
        self.roots = list(dict.fromkeys([os.getcwd(), str(above)]))
        sys.path[:0] = [root for root in self.roots if root not in sys.path]

    def class_in_header(self, name: str, proto_file: str) -> Any:
        """A header never picks what is imported, since data files are not code."""
        bridge = bridge_in(self.package)
        if bridge is None:
            raise LookupError(
                f"found no generated package {self.package!r} from the current folder;"
                " name it with --package"
            )
        return bridge.class_named(name, proto_file)

    def class_in_flag(self, name: str) -> Any:
        """`generated.demo.Job`, or just `demo.Job` for the project's own package."""
        parts = name.split(".")
        try:
            if not all(part.isidentifier() for part in parts):
                raise LookupError("expected a name such as generated.demo.Job")
            for size in range(1, len(parts)):
                package = ".".join(parts[:size])
                if _is_generated(package):
                    found = _attribute(package, parts[size:])
                    return found or bridge_in(package).class_named(
                        ".".join(parts[size:])
                    )
            return self.class_in_header(name, "")
        except LookupError as error:
            raise InputError(f"--type {name}: {error}") from None


def is_package(folder: Path) -> bool:
    return (folder / SUPPORT / "_schema" / "index.py").is_file()


def _is_generated(package: str) -> bool:
    """Looks without importing, since `tensorflow` in a proto name is a package too."""
    return any(is_package(Path(folder, *package.split("."))) for folder in sys.path)


def _attribute(package: str, path: list[str]) -> Any:
    """The message class at a Python path, which differs from a proto name if renamed."""
    found: Any = import_module(package)
    for name in path:
        try:
            found = getattr(found, name, None) or import_module(
                f"{found.__name__}.{name}"
            )
        except (ModuleNotFoundError, AttributeError):
            return None
    return found if isinstance(found, type) and root_of(found) else None


def root_of(cls: type) -> str | None:
    """The generated package of a message class; `None` for any other class."""
    for base in cls.__mro__[1:]:
        root, _, last = base.__module__.rpartition(".")
        if (last, base.__name__) == (SUPPORT, "Message"):
            return root
    return None


def class_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


def bridge_in(package: str) -> Any:
    """A package's `runtime/_bridge.py`; `None` if there is no such package."""
    support = f"{package}.{SUPPORT}"
    if f"{support}._config.tool" not in sys.modules:
        with suppress(ModuleNotFoundError):
            return import_module(f"{support}._bridge")
    with suppress(ModuleNotFoundError):
        return FirstRelease(support)
    return None


def bridge_of(message: object) -> Any:
    """The bridge that goes with a message, or with its class."""
    cls = message if isinstance(message, type) else type(message)
    return bridge_in(f"{root_of(cls)}")


def is_current(bridge: Any) -> bool:
    return bool(bridge.VERSION >= _BRIDGE_VERSION)


def require_current(package: str | None, feature: str) -> None:
    """Refuses a command or a flag that is newer than the package."""
    bridge = package and bridge_in(package)
    if bridge and not is_current(bridge):
        raise InputError(
            f"{feature} is newer than the package {package}. Regenerate the package"
            " with this version of protobuilders."
        )
