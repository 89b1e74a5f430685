"""Changes the output folder wholly or not at all.

New files are written to a staging folder first, so a full disk stops a run before it
has touched anything. Then a journal announces them, renames swap them in, and the
manifest comes last. An error undoes the renames. After a kill, the journal tells the
next run which files are ours.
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
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._root = folder.root
        self._stage = folder.root / folder.kind.stage
        self._manifest = folder.root / folder.kind.manifest
        self._staged: dict[str, Path] = {}
        self._moves: list[tuple[Path, Path]] = []

    def __enter__(self) -> Self:
        if self._stage.exists():
            # Settle a killed run first: its journal is about to go.
            found = manifest.Listing(self._folder.ours, self._folder.configs)
            if found != self._folder.listed:
                os.replace(self._draft(found.dumps()), self._manifest)
            self._drop_empty_folders(self._folder.announced.files)
            shutil.rmtree(self._stage)
        return self

    def __exit__(self, *error: object) -> None:
        # If a rename could not be undone, the next run needs the journal.
        if not self._moves:
            shutil.rmtree(self._stage, ignore_errors=True)

    def stage(self, name: str, data: bytes) -> None:
        if not self._staged:
            self._stage.mkdir(exist_ok=True)
        self._staged[name] = self._stage / f"new-{len(self._staged)}"
        self._staged[name].write_bytes(data)
        if self._folder.digest(
            name
        ):  # An output with secrets may have been locked down.
            copy_permissions(self._root / name, self._staged[name])

    def commit(self, listing: manifest.Listing, remove: Iterable[str]) -> None:
        """Swaps in what is staged; `listing` is the new manifest."""
        remove, text = list(remove), listing.dumps()
        if not (self._staged or remove):
            digest = manifest.digest(text.encode())
            if self._folder.digest(self._folder.kind.manifest) == digest:
                return
        os.replace(self._draft(text), self._root / self._folder.kind.journal)
        draft = self._draft(text)
        self._drop_bytecode([*remove, *self._staged])
        try:
            folders = set()
            for name in remove:
                self._set_aside(self._root / name)
            for name, path in sorted(self._staged.items()):
                target = self._root / name
                self._set_aside(target)
                if (folder := posixpath.dirname(name)) not in folders:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    folders.add(folder)
                self._move(path, target)
            self._drop_empty_folders(self._folder.ours.keys() - listing.files.keys())
            os.replace(draft, self._manifest)
        except BaseException:
            if draft.exists():
                self._roll_back()
            raise
        self._moves.clear()

    def _draft(self, text: str) -> Path:
        self._stage.mkdir(exist_ok=True)
        path = self._stage / "draft"
        path.unlink(missing_ok=True)
        with path.open("xb") as stream:
            stream.write(text.encode())
            stream.flush()
            os.fsync(stream.fileno())
        return path

    def _set_aside(self, path: Path) -> None:
        if os.path.lexists(path):
            self._move(path, self._stage / f"old-{len(self._moves)}")

    def _move(self, source: Path, target: Path) -> None:
        self._moves.append((source, target))  # first, as Ctrl-C may come in between
        os.replace(source, target)

    def _roll_back(self) -> None:
        while self._moves:
            source, target = self._moves[-1]
            if os.path.lexists(target):
                source.parent.mkdir(parents=True, exist_ok=True)
                os.replace(target, source)
            self._moves.pop()
        self._drop_empty_folders(self._staged)

    def _drop_bytecode(self, names: Iterable[str]) -> None:
        """Python trusts bytecode if its source has the same size and second."""
        modules = {name for name in names if name.endswith(".py")}
        for folder in {posixpath.dirname(name) for name in modules}:
            cache = self._root / folder / "__pycache__"
            with suppress(OSError):
                for path in () if cache.is_symlink() else cache.iterdir():
                    source = posixpath.join(folder, f"{path.name.split('.')[0]}.py")
                    if path.suffix == ".pyc" and source in modules:
                        path.unlink()

    def _drop_empty_folders(self, names: Iterable[str]) -> None:
        """An empty folder would still import, as a namespace package."""
        names = (name for name in names if not self._folder.obstacle(name))
        folders = {folder for name in names for folder in Path(name).parents[:-1]}
        for folder in sorted(folders, reverse=True):
            for path in (folder / "__pycache__", folder):
                with suppress(OSError):
                    (self._root / path).rmdir()
