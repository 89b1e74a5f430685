"""Lists the files in a command's folders, and those that the table of files matches."""

import os
import re
import symtable
import warnings
from collections.abc import Collection, Iterator, Sequence
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..paths import Pattern
from .data_files.formats import is_python
from .runtime import is_package
from .table import Entry


class Found(NamedTuple):
    """A file that may hold configs."""

    file: str
    is_named: bool
    """Whether the user named the file itself, and not only a folder."""


def files_in(paths: list[str], exclude: Sequence[Pattern]) -> list[Found]:
    """Each file once, in order. Links to folders are listed, and not followed."""
    found: dict[str, Found] = {}
    for path in paths:
        is_folder = os.path.isdir(path)
        for file in _walk(path, exclude) if is_folder else [path]:
            if not is_folder and not _is_excluded(file, exclude):
                found[os.path.abspath(file)] = Found(file, True)
            elif is_folder:
                found.setdefault(os.path.abspath(file), Found(file, False))
    return list(found.values())


def files_of(entry: Entry) -> list[str]:
    """The files that an entry of the table matches. Raises `InputError` if none does."""
    found = []
    for top, is_deep in entry.tops():
        files = _walk(str(top), ()) if is_deep else map(str, sorted(top.iterdir()))
        found += [f for f in files if entry.matches(f) and not os.path.isdir(f)]
    if not found:
        raise InputError(f"{entry.title} matches no file: {', '.join(entry.match)}")
    return found


def _is_excluded(path: str, exclude: Sequence[Pattern], *tops: Path) -> bool:
    return any(each.matches(Path(os.path.abspath(path)), *tops) for each in exclude)


def _walk(top: str, exclude: Sequence[Pattern]) -> Iterator[str]:
    def fail(error: OSError) -> None:
        raise error

    def wanted(folder: str, names: list[str]) -> list[str]:
        paths = {name: os.path.join(folder, name) for name in names if name[0] != "."}
        return [
            n for n in sorted(paths) if not _is_excluded(paths[n], exclude, Path(top))
        ]

    for folder, folders, files in os.walk(top, onerror=fail):
        folders[:] = [
            n for n in wanted(folder, folders) if not _is_foreign(Path(folder, n))
        ]
        links = [name for name in folders if Path(folder, name).is_symlink()]
        for name in wanted(folder, files + links):
            yield str(Path(folder, name))


def _is_foreign(folder: Path) -> bool:
    """Generated packages and installed ones hold none of the user's configs."""
    return (
        folder.name in ("__pycache__", "node_modules")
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
