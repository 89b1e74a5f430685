"""The configs that a command's files and folders stand for."""

import os
import re
import symtable
import warnings
from collections.abc import Collection, Iterator
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from .data_files.formats import is_python
from .runtime import is_package


class Found(NamedTuple):
    file: str
    is_named: bool
    """Whether the user named the file itself, and not only a folder."""


def files_in(paths: list[str]) -> list[Found]:
    """Each file once, in order. Links to folders are listed, and not followed."""
    found: dict[str, Found] = {}
    for path in paths:
        if not os.path.isdir(path):
            found[os.path.abspath(path)] = Found(path, True)
            continue
        for file in _walk(path):
            found.setdefault(os.path.abspath(file), Found(file, False))
    return list(found.values())


def _walk(top: str) -> Iterator[str]:
    def fail(error: OSError) -> None:
        raise error

    for folder, folders, files in os.walk(top, onerror=fail):
        folders[:] = sorted(n for n in folders if not _is_foreign(Path(folder, n)))
        links = [name for name in folders if Path(folder, name).is_symlink()]
        for name in sorted(files + links):
            if not name.startswith("."):
                yield str(Path(folder, name))


def _is_foreign(folder: Path) -> bool:
    """Hidden folders, generated packages and installed ones hold no user's configs."""
    return (
        folder.name.startswith(".")
        or folder.name in ("__pycache__", "node_modules")
        or (folder / "pyvenv.cfg").exists()
        or is_package(folder)
    )


def may_define(file: str, names: Collection[str]) -> bool:
    """Whether it is Python that binds one of `names`. A folder's scripts must not run."""
    if not is_python(file) or os.path.isdir(file):
        return False
    try:
        source = decode_source(Path(file).read_bytes())
        with warnings.catch_warnings(action="ignore"):
            module = symtable.symtable(source, file, "exec")
    except (SyntaxError, ValueError, RecursionError):
        return True  # Its error is to be reported.
    if re.search(r"^from +[\w.]+ +import *\*", source, re.M):
        return True
    for name in set(names).intersection(module.get_identifiers()):
        symbol = module.lookup(name)
        if symbol.is_assigned() and not symbol.is_namespace():
            return True
        is_module = re.search(rf"^import +{name}\b", source, re.M)
        if symbol.is_imported() and not is_module:
            return True
    return False
