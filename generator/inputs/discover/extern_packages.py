"""Finds and reads the generated packages that `--extern` names."""

import ast
import base64
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.message import DecodeError

from ...errors import InputError
from ...model.extern import Extern, externs_by_file
from ...resources import support_version
from ...snapshot import Snapshot
from .python_environment import PythonEnvironment

_SCHEMA = "protobuilders/_schema"


def read_externs(
    names: Sequence[str],
    python: str | None = None,
    out: Path | None = None,
    snapshot: Snapshot | None = None,
) -> list[Extern]:
    """The named packages and their own externs, each before those that it builds on."""
    snapshot = snapshot or Snapshot()
    found: dict[str, Extern] = {}
    pending = list(names)
    for name in pending:
        if name not in found:
            found[name] = _read(name, _locate(name, python, out, snapshot), snapshot)
            pending += found[name].externs
    bases = [name for name, extern in found.items() if not extern.externs]
    if len(bases) > 1:
        raise InputError(
            f"--extern: {bases[0]} and {bases[1]} each have support code of their own, so"
            f" their messages cannot mix. Regenerate {bases[1]} with --extern {bases[0]}."
        )
    # A package lists more externs than any of those that it builds on.
    externs = sorted(found.values(), key=lambda e: (-len(e.externs), e.name))
    available = externs_by_file(externs)
    for extern in externs:
        for name in (n for file in extern.files.values() for n in file.dependency):
            if name not in available or extern.name in extern.externs:
                raise InputError(
                    f"--extern: {extern.name} is older than its externs, as it needs"
                    f" {name}. Regenerate {extern.name}."
                )
    return externs


def _locate(
    name: str, python: str | None, out: Path | None, snapshot: Snapshot
) -> Path:
    def places() -> Iterator[Path]:
        yield from (Path(), Path("src"))
        yield from Path(os.path.abspath(out)).parents if out else ()
        yield from PythonEnvironment(python, snapshot).search_path

    parts = name.split(".")
    if not all(part.isidentifier() for part in parts):
        raise InputError(f"--extern {name}: expected a package's name, such as app.pb")
    for folder in (place.joinpath(*parts) for place in places()):
        if out and snapshot.resolve(folder) == snapshot.resolve(out):
            raise InputError(
                f"--extern: {name} is the output, and cannot build on itself"
            )
        if snapshot.kind(folder / _SCHEMA / "index.py") == "file":
            return folder
    raise InputError(
        f"--extern {name}: found no package of that name that protobuilders generated, in"
        " the current folder, src/, the folders above the output or the environment."
        " Generate or install it first, or name its environment with --python."
    )


def _read(name: str, folder: Path, snapshot: Snapshot) -> Extern:
    def constants(module: str) -> dict[str, Any]:
        """Reads a module's values. Importing it would run the packages around it."""
        values = {}
        for node in ast.parse(snapshot.read(folder / _SCHEMA / f"{module}.py")).body:
            match node:
                case ast.Assign([ast.Name(key)], value) | ast.AnnAssign(
                    ast.Name(key), _, ast.expr() as value
                ):
                    values[key] = ast.literal_eval(value)
        return values

    try:
        index = constants("index")
        if index.get("SUPPORT") != support_version():
            raise InputError(
                f"--extern: another version of protobuilders generated {name} ({folder})."
                f" Regenerate {name} with this one."
            )
        files = {}
        for file, (module, _) in index["FILES"].items():
            data = base64.b64decode("".join(constants(module)["DESCRIPTOR"]))
            files[file] = FileDescriptorProto.FromString(data)
        return Extern(
            name, index["EXTERNS"], index["ONLY"], index["CONFIG_TOOLS"], files
        )
    except (OSError, SyntaxError, ValueError, KeyError, DecodeError) as error:
        raise InputError(
            f"--extern: {name} ({folder}) is damaged: {error}. Regenerate {name}."
        ) from None
