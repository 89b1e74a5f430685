"""A script that reports on the Python environment that runs it, 3.7 or newer.

`dump_modules.py OUT REQUEST` reads a request in JSON, and writes JSON to OUT.

    request  modules     `_pb2` modules, or packages of them, to import
             search_cwd  whether to look for them in the current folder too
             siblings    whether to import the rest of each package's distribution
    answer   error       why a module could not be read; then there is nothing else
             files       the modules' descriptors with their imports, in base64
             names       by requested module, the name of its own .proto file
             siblings    the further descriptors from the rest of the distributions
             path        `sys.path`
             executable  `sys.executable`
             watch       the files and folders on which this answer depends
"""

from __future__ import annotations

import base64
import gc
import importlib.util
import json
import os
import site
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from glob import escape, glob
from pathlib import Path
from typing import Any

_watched: set[str] = set()


class _RequestError(Exception):
    """A message for the user."""


class _ImportLog:
    """An import hook that finds nothing, but notes where each import looks."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, *_: object) -> None:
        for folder in map(os.path.abspath, sys.path if path is None else path):
            stem = os.path.join(folder, name.rpartition(".")[2])
            _watched.add(folder)
            if os.path.isdir(stem):
                _watched.add(os.path.join(stem, "__init__.py"))
            if os.path.isfile(f"{stem}.py"):
                _watched.add(f"{stem}.py")


def _import(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except (Exception, SystemExit) as error:
        absent = isinstance(error, ModuleNotFoundError) and error.name
        if absent and f"{name}.".startswith(f"{absent}."):
            raise _RequestError(
                f"{name}: no such module in the current folder or in {sys.prefix}."
                " Install it there, or name its environment with --python."
            ) from None
        raise _RequestError(
            f"{name}: importing it raised {type(error).__name__}: {error}"
        ) from None


def _descriptors(name: str) -> list[Any]:
    """The file descriptors of a module, and of all `_pb2` modules under it."""
    modules = [_import(name)]
    # pkgutil would not see folders without an `__init__.py`.
    for top in getattr(modules[0], "__path__", ()):
        for folder, _, files in sorted(os.walk(top)):
            parts = Path(folder).relative_to(top).parts
            if "." not in "".join(parts) and "__pycache__" not in parts:
                _watched.add(os.path.abspath(folder))
                for file in sorted(files):
                    if file.endswith("_pb2.py") and file.count(".") == 1:
                        modules.append(_import(".".join([name, *parts, file[:-3]])))
    kind = _import("google.protobuf.descriptor").FileDescriptor
    found = (vars(module).get("DESCRIPTOR") for module in modules)
    descriptors = [each for each in found if isinstance(each, kind)]
    if not descriptors:
        raise _RequestError(f"{name}: is not a _pb2 module, nor a package that has any")
    return descriptors


def _sibling_modules(name: str) -> Iterator[str]:
    """The `_pb2` modules in the other top-level packages of a package's distribution."""
    own = name.split(".")
    for folder in getattr(sys.modules[name], "__path__", ()):
        top = Path(os.path.normpath(Path(folder, *[".."] * len(own))))
        # importlib.metadata would need Python 3.8.
        for record in sorted(top.glob("*.dist-info/RECORD")):
            _watched.add(str(record))
            rows = record.read_text("utf-8", "replace").splitlines()
            modules = [r.split(".py,")[0].split("/") for r in rows if "_pb2.py," in r]
            if any(parts[: len(own)] == own for parts in modules):
                for parts in sorted(modules):
                    if parts[0] != own[0] and _is_imported_from(top, parts[0]):
                        yield ".".join(parts)


def _is_imported_from(folder: Path, name: str) -> bool:
    """False if another module, such as a user's `test.py`, would be run instead."""
    spec = importlib.util.find_spec(name) if name.isidentifier() else None
    places = (spec.submodule_search_locations or [spec.origin or ""]) if spec else []
    return any(Path(place).parent == folder for place in places)


def _encode(files: Sequence[Any], seen: set[Any]) -> Iterator[str]:
    """The descriptors that are not among `seen`, with imports before importers."""
    for file in files:
        if file not in seen:
            seen.add(file)
            yield from _encode(file.dependencies, seen)
            yield base64.b64encode(file.serialized_pb).decode()


def _answer(out: Path, modules: list[str], search_cwd: bool, siblings: bool) -> None:
    sys.path[:0] = [os.getcwd()] if search_cwd else []
    found = {name: _descriptors(name) for name in modules}
    seen: set[Any] = set()
    answer: dict[str, Any] = {
        "files": [*_encode([file for own in found.values() for file in own], seen)],
        "names": {name: files[0].name for name, files in found.items()},
        "siblings": [],
        "path": [os.path.abspath(entry) for entry in sys.path],
        "executable": sys.executable,
    }
    if siblings:
        out.write_text(json.dumps(answer))  # in case a sibling ends the process
        for sibling in [each for name in modules for each in _sibling_modules(name)]:
            with suppress(_RequestError):
                answer["siblings"] += _encode(_descriptors(sibling), seen)
    _watched.update(answer["path"], [sys.executable, str(site.USER_SITE)])
    _watched.add(os.path.join(sys.prefix, "pyvenv.cfg"))
    _watched.update(*(glob(f"{escape(entry)}/*.pth") for entry in answer["path"]))
    for module in [*sys.modules.values()]:
        with suppress(Exception):  # Any object can stand for a module.
            _watched.add(os.path.abspath(vars(module)["__file__"]))
    out.write_text(json.dumps({**answer, "watch": sorted(_watched)}))


if __name__ == "__main__":
    # This runtime keeps a descriptor's bytes as protoc wrote them, and still loads
    # modules that are too old for upb.
    os.environ["PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION"] = "python"
    gc.disable()  # Nearly all that the imports allocate stays in use.
    here = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != here]
    sys.meta_path.insert(0, _ImportLog)
    try:
        _answer(Path(sys.argv[1]), **json.loads(sys.argv[2]))
    except _RequestError as error:
        Path(sys.argv[1]).write_text(json.dumps({"error": str(error)}))
