"""Changes the output folder completely or not at all.

New files go to a staging folder first, so a full disk stops a run before it changes
anything. Then a journal lists them, renames swap them in, and the manifest is written
last. An error undoes the renames. After a kill, the journal tells the next run which
files were generated.
"""

import os
import posixpath
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

from ..runtime._files.replace_file import copy_permissions
from . import manifest
from .folder import Folder


class Transaction:
    """A context manager in which files are staged and then committed together."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._root = folder.root
        self._staging = folder.root / folder.kind.staging
        self._manifest = folder.root / folder.kind.manifest
        # These paths are strings, as making a `Path` takes longer than a rename.
        self._staged: dict[str, str] = {}
        self._moves: list[tuple[str, str]] = []

    def __enter__(self) -> Self:
        if self._staging.exists():
            # Move a killed run's files from its journal to the manifest.
            found = manifest.Manifest(self._folder.ours, self._folder.configs)
            if found != self._folder.listed:
                os.replace(self._write_temporary(found.dumps()), self._manifest)
            self._drop_empty_folders(self._folder.journal.files)
            shutil.rmtree(self._staging)
        return self

    def __exit__(self, *error: object) -> None:
        # If a rename could not be undone, the next run needs the journal.
        if not self._moves:
            shutil.rmtree(self._staging, ignore_errors=True)

    def stage(self, name: str, data: bytes) -> None:
        if not self._staged:
            self._staging.mkdir(exist_ok=True)
        path = self._staged[name] = f"{self._staging}{os.sep}new-{len(self._staged)}"
        with open(path, "wb") as stream:
            stream.write(data)
        # The user may have restricted a file that holds secrets.
        if self._folder.digest(name):
            copy_permissions(self._root / name, Path(path))

    def commit(self, new: manifest.Manifest, remove: Iterable[str]) -> None:
        """Swaps in the staged files, removes others, and writes the manifest."""
        remove, text = list(remove), new.dumps()
        if not (self._staged or remove):
            digest = manifest.digest(text.encode())
            if self._folder.digest(self._folder.kind.manifest) == digest:
                return
        os.replace(self._write_temporary(text), self._root / self._folder.kind.journal)
        temporary = self._write_temporary(text)
        self._drop_bytecode([*remove, *self._staged])
        try:
            folders = set()
            for name in remove:
                self._set_aside(os.path.join(self._root, name))
            for name, path in sorted(self._staged.items()):
                target = os.path.join(self._root, name)
                self._set_aside(target)
                if (folder := posixpath.dirname(name)) not in folders:
                    os.makedirs(os.path.dirname(target), exist_ok=True)
                    folders.add(folder)
                self._move(path, target)
            self._drop_empty_folders(self._folder.ours.keys() - new.files.keys())
            os.replace(temporary, self._manifest)
        except BaseException:
            if temporary.exists():
                self._roll_back()
            raise
        self._moves.clear()

    def _write_temporary(self, text: str) -> Path:
        self._staging.mkdir(exist_ok=True)
        path = self._staging / "draft"
        path.unlink(missing_ok=True)
        with path.open("xb") as stream:
            stream.write(text.encode())
            stream.flush()
            os.fsync(stream.fileno())
        return path

    def _set_aside(self, path: str) -> None:
        if os.path.lexists(path):
            self._move(path, f"{self._staging}{os.sep}old-{len(self._moves)}")

    def _move(self, source: str, target: str) -> None:
        # Record the move first, since Ctrl-C may come between the two lines.
        self._moves.append((source, target))
        os.replace(source, target)

    def _roll_back(self) -> None:
        while self._moves:
            source, target = self._moves[-1]
            if os.path.lexists(target):
                os.makedirs(os.path.dirname(source), exist_ok=True)
                os.replace(target, source)
            self._moves.pop()
        self._drop_empty_folders(self._staged)

    def _drop_bytecode(self, names: Iterable[str]) -> None:
        """Removes bytecode, which misses a change of equal size within one second."""
        modules = {name for name in names if name.endswith(".py")}
        for folder in {posixpath.dirname(name) for name in modules}:
            cache = self._root / folder / "__pycache__"
            with suppress(OSError):
                for path in () if cache.is_symlink() else cache.iterdir():
                    source = posixpath.join(folder, f"{path.name.split('.')[0]}.py")
                    if path.suffix == ".pyc" and source in modules:
                        path.unlink()

    def _drop_empty_folders(self, names: Iterable[str]) -> None:
        """Removes empty folders, which would still import as namespace packages."""
        names = (name for name in names if not self._folder.obstacle(name))
        folders = {folder for name in names for folder in Path(name).parents[:-1]}
        for folder in sorted(folders, reverse=True):
            for path in (folder / "__pycache__", folder):
                with suppress(OSError):
                    (self._root / path).rmdir()
