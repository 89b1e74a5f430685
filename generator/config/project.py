"""Finds the user's settings, generated package and message classes."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import settings
from ..errors import InputError
from .runtime import is_message_class, is_package, runtime_in

if TYPE_CHECKING:
    from .runtime import Message


class Project:
    """The settings and the package. Imports come from here, and from above `out`."""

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

    def class_in_header(self, name: str, proto_file: str) -> type[Message]:
        """A header never picks what is imported, since data files are not code."""
        try:
            runtime = runtime_in(self.package)
        except ModuleNotFoundError:
            raise LookupError(
                f"found no generated package {self.package!r} from the current folder;"
                " name it with --package"
            ) from None
        return runtime.class_named(name, proto_file)

    def class_in_flag(self, name: str) -> type[Message]:
        """`generated.demo.Job`, or just `demo.Job` for the project's own package."""
        parts = name.split(".")
        try:
            if not all(part.isidentifier() for part in parts):
                raise LookupError("expected a name such as generated.demo.Job")
            for size in range(1, len(parts)):
                package = ".".join(parts[:size])
                if _is_generated(package):
                    runtime, rest = runtime_in(package), parts[size:]
                    return _attribute(package, rest) or runtime.class_named(
                        ".".join(rest)
                    )
            return self.class_in_header(name, "")
        except LookupError as error:
            raise InputError(f"--type {name}: {error}") from None


def _is_generated(package: str) -> bool:
    """Looks without importing, since `tensorflow` in a proto name is a package too."""
    return any(is_package(Path(folder, *package.split("."))) for folder in sys.path)


def _attribute(package: str, path: list[str]) -> type[Message] | None:
    """The message class at a Python path, which differs from a proto name if renamed."""
    found: Any = import_module(package)
    for name in path:
        try:
            found = getattr(found, name, None) or import_module(
                f"{found.__name__}.{name}"
            )
        except (ModuleNotFoundError, AttributeError):
            return None
    return found if is_message_class(found) else None


def class_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"
