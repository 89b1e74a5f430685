"""A record of all that reading a schema depended on, and a check that it still holds.

`generator.inputs` looks at the disk only through a `Snapshot`, which keeps each query
with its answer. `has_changed` runs the queries again. This module lies outside that
package so that the check imports only the standard library.

A record covers neither the arguments of `load` nor the generator's own code, so the key
that it is stored under must cover those.
"""

import hashlib
import os
import re
import shutil
import stat
import sys
import time
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from .paths import proto_files_under

# Each row is the name of a query, its arguments and its answer, which is `None` if it
# is not known. A record survives a round trip through JSON.
Record = list[list[Any]]

_T = TypeVar("_T")
_IMPORTABLE = re.compile(r"(?!__pycache__)[^.]+|.+\.(py[cd]?|so|pth|(dist|egg)-info)")


def has_changed(record: Record) -> bool:
    """Whether reading the schema again might give another result.

    The answer is also yes for a record that is damaged or cannot be checked.
    """
    try:
        return not record or any(
            _QUERIES[name](*arguments) != answer for name, *arguments, answer in record
        )
    except (OSError, ImportError, LookupError, TypeError, ValueError):
        return True


class Snapshot:
    """A view of the disk that remembers what was looked at. Make one for each `load`."""

    def __init__(self) -> None:
        self._start = time.time_ns()
        self._rows: Record = [[_process.__name__, _process()]]
        self._answers: dict[tuple[str, ...], Any] = {}

    def record(self) -> Record:
        """The argument for `has_changed`."""
        return self._rows + [[*key, answer] for key, answer in self._answers.items()]

    def read(self, path: Path, limit: int = -1) -> bytes:
        self._rows.append(row := [_content.__name__, str(path), None])
        with path.open("rb") as stream:
            data = stream.read(limit)
        row[-1] = _digest(data)
        return data

    def kind(self, path: str | Path) -> str:
        """One of "file", "folder" and "other", or "" if nothing is there."""
        return self._ask(_kind, path)

    def resolve(self, path: Path) -> Path:
        """`Path.resolve`, recorded for each part, as most paths share their folders."""
        if target := self._ask(_link_target, path):
            return Path(target)
        return self.resolve(path.parent) / path.name if path.name else path.absolute()

    def absolute(self, path: Path) -> Path:
        """The path without `..`, which after a link means the parent of its target."""
        return self.resolve(path) if ".." in path.parts else path.absolute()

    def proto_files(self, folder: Path, skip: Path | None, limit: int) -> list[Path]:
        """The first `limit` files of `proto_files_under`."""
        return [*map(Path, self._ask(_proto_files, folder, skip or "", limit))]

    def which(self, command: str) -> str:
        return self._ask(_which, command)

    def library(self, name: str) -> str:
        """The `__init__.py` of a package of our own environment, or "" if absent."""
        self.watch([path := self._ask(_library, name)])
        return path

    def watch(self, paths: Iterable[str | Path]) -> None:
        """Records files, and folders of modules, that another process has read.

        One that was modified about when the snapshot began, or since, may have been
        read in another state, so it will count as changed.
        """
        for path in map(str, paths):
            self._ask(_signature, path)
            if os.path.exists(path):
                modified = os.stat(path).st_ctime_ns
                # Some file systems count whole seconds, or pairs of them.
                tick = 20_000_000 if modified % 10**9 else 2 * 10**9
                if modified + tick > self._start:
                    self.invalidate()

    def invalidate(self) -> None:
        """Makes the record count as changed, for a dependency that it cannot hold."""
        self._rows[0][-1] = None

    def _ask(self, query: Callable[..., _T], *arguments: object) -> _T:
        key = query.__name__, *map(str, arguments)
        if self._answers.setdefault(key) is None:  # It stays so if the query raises.
            self._answers[key] = query(*key[1:])
        answer: _T = self._answers[key]
        return answer


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _process() -> str:
    """What decides the meaning of a relative path, and where Python finds modules."""
    variables = [
        (name, value)
        for name, value in sorted(os.environ.items())
        if name.startswith("PYTHON") or name == "HOME"
    ]
    return _digest(ascii([os.getcwd(), sys.executable, variables]).encode())


def _content(path: str) -> str:
    if not os.path.isfile(path):  # Opening a named pipe would wait for a writer.
        return ""
    with open(path, "rb") as stream:
        return _digest(stream.read())


def _kind(path: str) -> str:
    if os.path.isfile(path):
        return "file"
    return "folder" if os.path.isdir(path) else "other" * os.path.lexists(path)


def _link_target(path: str) -> str:
    is_indirect = os.path.islink(path) or path.endswith("..")
    return os.path.realpath(path) if is_indirect else ""


def _proto_files(folder: str, skip: str, limit: str) -> list[str]:
    return [*islice(proto_files_under(folder, skip), int(limit))]


def _which(command: str) -> str:
    return shutil.which(command) or ""


def _library(name: str) -> str:
    spec = find_spec(name)
    return spec and spec.origin or ""


def _signature(path: str) -> str:
    """A file's status, or those names in a folder that Python's imports depend on."""
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            return repr([*filter(_IMPORTABLE.fullmatch, sorted(os.listdir(path)))])
    except OSError:
        return ""
    # A program can restore the mtime after an edit, but not the ctime. (On Windows the
    # ctime is the time of creation, so there only the size would tell.)
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


_QUERIES: dict[str, Callable[..., object]] = {
    "_process": _process,
    "_content": _content,
    "_kind": _kind,
    "_link_target": _link_target,
    "_proto_files": _proto_files,
    "_which": _which,
    "_library": _library,
    "_signature": _signature,
}
