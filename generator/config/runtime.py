"""The commands' one way to the support code of generated packages.

Each package has its own copy of that code, which is known only at run time. `Runtime`
is loaded into that copy, and mypy checks all calls against the source of the copy.
"""

import sys
from importlib import import_module, util
from pathlib import Path
from typing import TYPE_CHECKING, TypeGuard

from ..errors import FatalError
from ..resources import RUNTIME, support_version

# These depend on no schema, so the generator's own copy serves.
from ..runtime._files.formats import (
    FORMATS,
    SUFFIXES,
    Format,
    Header,
    Place,
    Syntax,
    header_of,
)
from ..runtime._files.replace_file import replace_file, staged
from ..runtime._reflect.path import EVERY, At
from ..runtime._reflect.path import Path as FieldPath

if TYPE_CHECKING:
    from ..runtime._commands import Runtime
    from ..runtime._commands.documents import FileMessage, Source
    from ..runtime._commands.migrations import Migration
    from ..runtime._commands.origins import Origins
    from ..runtime._commands.parts import Fault, Part
    from ..runtime._commands.spellings import Spelling, Spellings
    from ..runtime._commands.typed_structs import OpenedStructs
    from ..runtime._commands.upgrade import Renamed, Upgrader
    from ..runtime._messages.message import Message
    from ..runtime._validation import Checker
    from ..runtime._validation.policies import Policy

__all__ = [
    "FORMATS",
    "SUFFIXES",
    "Checker",
    "Fault",
    "FieldPath",
    "FileMessage",
    "Format",
    "Header",
    "Message",
    "Migration",
    "OpenedStructs",
    "Origins",
    "Part",
    "Place",
    "Policy",
    "Renamed",
    "Runtime",
    "Source",
    "Spelling",
    "Spellings",
    "Syntax",
    "Upgrader",
    "header_of",
    "replace_file",
    "staged",
]

SUPPORT = "protobuilders"
_INDEX = f".{SUPPORT}._schema.index"

Keys = tuple[str | int, ...]
"""The keys and indices that lead to a value in a document. -1 stands for every index."""


def steps_of(path: str) -> Keys | None:
    """The keys of a path without selectors; `None` if it is no such path."""
    try:
        steps = [-1 if step == EVERY else step for step in FieldPath.parse(path)]
    except ValueError:
        return None
    keys = [step.key if isinstance(step, At) else step for step in steps]
    plain = tuple(key for key in keys if isinstance(key, str | int))
    return plain if len(plain) == len(keys) and "[-" not in path else None


def is_package(folder: Path) -> bool:
    """Whether a folder is a generated package, of any version."""
    return (folder / SUPPORT / "_schema" / "index.py").is_file()


def imported_packages() -> list[str]:
    # It runs for each Python config, and `in` is the faster test.
    names = [name for name in sys.modules if _INDEX in name]
    return [name.removesuffix(_INDEX) for name in names if name.endswith(_INDEX)]


def runtime_in(package: str) -> "Runtime":
    """Raises `ModuleNotFoundError` if there is no such package."""
    try:
        index = import_module(package + _INDEX)
    except ModuleNotFoundError:
        raise
    except ImportError as error:  # It does not fit its externs.
        raise FatalError(str(error)) from None
    if getattr(index, "SUPPORT", None) != support_version():
        raise FatalError(
            f"The package {package} is from another version of protobuilders;"
            " run `protobuilders` again."
        )
    base = index.EXTERNS[-1] if index.EXTERNS else package
    if not import_module(base + _INDEX).CONFIG_TOOLS:
        raise FatalError(
            f"The package {base} was generated with --no-config-tools, and the config"
            " commands need those; run `protobuilders` again without it."
        )
    name = f"{base}.{SUPPORT}._commands"
    if name not in sys.modules:
        spec = util.spec_from_file_location(name, RUNTIME / "_commands" / "__init__.py")
        assert spec and spec.loader
        sys.modules[name] = util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    runtime: Runtime = sys.modules[name].Runtime(package)
    return runtime


def runtime_of(cls: "type[Message]") -> "Runtime":
    """The runtime of the package that declares a message class."""
    package = cls.__module__
    while package and package + _INDEX not in sys.modules:
        package = package.rpartition(".")[0]
    return runtime_in(package)


def is_message_class(cls: object) -> "TypeGuard[type[Message]]":
    return isinstance(cls, type) and any(
        base.__name__ == "Message" and base.__module__.endswith(f".{SUPPORT}")
        for base in cls.__mro__[1:]
    )


def is_message(value: object) -> "TypeGuard[Message]":
    return is_message_class(type(value))
