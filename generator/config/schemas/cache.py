"""Generates a package for a schema in the user's cache folder, and finds it again.

`packages/KEY` holds a package. Its key covers all of its contents, and nothing changes it
once it is there. `requests/KEY` says which package some arguments gave, and what on the
disk that depended on. A command keeps a shared lock on each package that it uses.
"""

import hashlib
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from ...output.folder import locked
from ...output.progress import Progress
from ...paths import Pattern, Root
from ...resources import fingerprint
from ...snapshot import Snapshot, has_changed

if TYPE_CHECKING:
    from google.protobuf.descriptor_pb2 import FileDescriptorProto

    from ...pipeline import Options

MAX_SIZE = 500 * 10**6
"""Past this many bytes, the entries that were used longest ago are removed."""
_PACKAGE, _SIGNATURE = "package", "signature"
_BYTECODE = sys.implementation.cache_tag, sys.flags.optimize


@dataclass(frozen=True)
class Request:
    """A schema as `protobuilders` takes it, and the name to import its package by."""

    name: str
    inputs: Sequence[Path]
    modules: Sequence[str] = ()
    include: Sequence[Root] = ()
    exclude: Sequence[Pattern] = ()
    python: str | None = None
    only: Sequence[str] = ()
    externs: Sequence[str] = ()


class Cache:
    """The cache as one command uses it. Its packages stay until `resources` is closed."""

    def __init__(self, resources: ExitStack, note: Callable[[str], None]) -> None:
        self._root = platformdirs.user_cache_path("protobuilders").absolute()
        self._resources, self._note = resources, note

    def package_for(self, request: Request) -> Path:
        """The folder from which `request.name` can be imported."""
        key = _digest((request, os.getcwd(), fingerprint(), _BYTECODE))
        package, notes = self._remembered(key) or self._load(request, key)
        for text in notes:
            self._note(text)
        return package / _PACKAGE

    def _remembered(self, key: str) -> tuple[Path, list[str]] | None:
        with suppress(OSError, ValueError):
            digest, _, text = (
                (self._root / "requests" / key).read_text().partition("\n")
            )
            if digest == _digest(text):
                name, notes, record = json.loads(text)
                package = self._root / "packages" / name
                if not has_changed(record) and self._hold(package):
                    return package, notes
        return None

    def _load(self, request: Request, key: str) -> tuple[Path, list[str]]:
        from ...pipeline import key_of

        snapshot, notes = Snapshot(), list[str]()
        files, options = _read(request, snapshot, notes)
        contents = key_of(files, options), request.name, _BYTECODE
        package = self._root / "packages" / _digest(contents)
        try:
            if not self._hold(package):
                self._add(package, request.name, files, options)
        except OSError as error:
            self._note(f"{self._root}: {error.strerror}, so the schema is not cached")
            package = Path(self._resources.enter_context(tempfile.TemporaryDirectory()))
            _generate(package, request.name, files, options)
            return package, notes
        text = json.dumps([package.name, notes, snapshot.record()])
        with suppress(OSError):  # The next run is only slower.
            (self._root / "requests").mkdir(exist_ok=True)
            (self._root / "requests" / key).write_text(f"{_digest(text)}\n{text}")
            self._trim()
        return package, notes

    def _hold(self, package: Path) -> bool:
        """Locks a package against removal, if it is there and undamaged."""
        with ExitStack() as lock, suppress(OSError):
            lock.enter_context(locked(package, shared=True))
            if (package / _SIGNATURE).read_bytes() == _signature(package):
                with suppress(OSError):
                    os.utime(package)
                self._resources.push(lock.pop_all())
                return True
        return False

    def _add(
        self,
        package: Path,
        name: str,
        files: "list[FileDescriptorProto]",
        options: "Options",
    ) -> None:
        self._root.mkdir(0o700, parents=True, exist_ok=True)  # Its code gets run.
        package.parent.mkdir(exist_ok=True)
        with locked(self._root):  # Runs that start together generate it once.
            if self._hold(package):
                return
            with tempfile.TemporaryDirectory(dir=package.parent) as temporary:
                _generate(new := Path(temporary, "new"), name, files, options)
                _compile(new / _PACKAGE)
                (new / _SIGNATURE).write_bytes(_signature(new))
                if os.path.lexists(package):
                    package.rename(Path(temporary, "damaged"))
                new.rename(package)
            self._resources.enter_context(locked(package, shared=True))

    def _trim(self) -> None:
        with locked(self._root, wait=False) as is_free:
            entries = [*self._root.glob("*/*")] if is_free else []
            total = 0
            for entry in sorted(entries, key=os.path.getmtime, reverse=True):
                total += sum(file.st_size for _, file in _files(entry))
                if total > MAX_SIZE:
                    with locked(entry, wait=False) as is_unused:
                        if is_unused:
                            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


def _read(
    request: Request, snapshot: Snapshot, notes: list[str]
) -> "tuple[list[FileDescriptorProto], Options]":
    from ...inputs import load, read_externs
    from ...pipeline import Options

    externs = read_externs(
        request.externs, request.python, Path(request.name), snapshot
    )
    files = load(
        request.inputs,
        include=request.include,
        exclude=request.exclude,
        modules=request.modules,
        sibling_packages=True,
        python=request.python,
        only=request.only,
        externs=externs,
        note=notes.append,
        snapshot=snapshot,
    )
    return files, Options(docs=False, only=request.only, externs=externs)


def _generate(
    entry: Path, name: str, files: "list[FileDescriptorProto]", options: "Options"
) -> None:
    from ...output import update
    from ...pipeline import plan

    with Progress() as progress:
        folder = entry.joinpath(_PACKAGE, *name.split("."))
        update.write(folder, plan(files, options), progress)


def _compile(folder: Path) -> None:
    """Compiles every module now, so that no import adds a file later."""
    import compileall

    compileall.compile_dir(folder, quiet=2, workers=0)


def _files(top: Path) -> Iterator[tuple[str, os.stat_result]]:
    if top.is_file():
        yield "", top.stat()
    # Every command runs this on thousands of files, and `os.walk` is slower.
    for folder in (pending := [str(top)]):
        entries = []
        with suppress(OSError):
            entries = list(os.scandir(folder))
        for entry in entries:
            if not entry.is_dir():
                yield entry.name, entry.stat()
            elif not entry.is_symlink():
                pending.append(entry.path)


def _signature(package: Path) -> bytes:
    """Changes when a file of the package is edited, added or removed."""
    files = _files(package / _PACKAGE)
    return _digest(sorted((n, s.st_size, s.st_mtime_ns) for n, s in files)).encode()


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]
