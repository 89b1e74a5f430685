"""Compares new files with the output folder, and writes them or lists the changes."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError, shorten
from . import manifest
from .folder import Folder, locked_output
from .progress import Progress
from .transaction import Transaction
from .workers import run_tasks

if TYPE_CHECKING:
    from ..pipeline import Task

_MAX_LISTED = 20


# No dataclass, as that import would be a twentieth of a run with nothing to do.
class Changes:
    """How the folder differs, or did differ, from the new files."""

    def __init__(self, files: dict[str, str]) -> None:
        self.files = files  # As in `Manifest`.
        self.configs: dict[str, str] = {}  # As in `Manifest`.
        self.differing: dict[str, str] = {}  # The reason, by path.
        self.stale: list[str] = []
        self.stale_but_edited: list[str] = []
        # Where each hand-edited file was copied before it was replaced, by path.
        self.backups: dict[str, Path] = {}
        # The new contents of the first few files that differ. Only `checking` fills it.
        self.samples: dict[str, bytes] = {}
        # The files of each task, by its key, so that the next run can skip it.
        self.results: dict[str, dict[str, str]] | None = None


MISSING = "missing"
OUTDATED = "out of date"
EDITED = "edited by hand"
FOREIGN = "not written by protobuilders"


class Comparison:
    """Compares new files with a folder one at a time, without keeping their data."""

    def __init__(
        self, folder: Folder, on_difference: Callable[[str, bytes], None]
    ) -> None:
        self.folder, self.changes = folder, Changes({})
        self._on_difference = on_difference
        self._by_casefold = {name.casefold(): name for name in folder.ours}

    def add(self, name: str, data: bytes) -> str:
        """Compares one file, and returns its digest."""
        if not manifest.is_inside(name):
            raise InputError(f"{name!a}: cannot be the name of an output file")
        digest = manifest.digest(data, name)
        reason = _difference(self.folder, name, digest, self._by_casefold)
        if reason == FOREIGN and name == ".gitattributes":
            return digest  # Keep the user's own.
        self.changes.files[name] = digest
        if reason:
            self.changes.differing[name] = reason
            self._on_difference(name, data)
        return digest

    def finish(self) -> manifest.Manifest:
        """Finds what is stale, and returns the new manifest."""
        folder, changes = self.folder, self.changes
        for name in sorted(folder.ours.keys() - changes.files.keys()):
            if folder.digest(name) == folder.ours[name]:
                changes.stale.append(name)
            elif folder.digest(name):
                changes.stale_but_edited.append(name)
        return manifest.Manifest(changes.files, changes.configs)


@contextmanager
def writing(root: Path, kind: manifest.FolderKind) -> Iterator[Comparison]:
    """Brings the folder up to date with what the block adds, unless that raises."""
    with locked_output(root, create=True):
        folder = Folder(root, kind)
        with Transaction(folder) as transaction:
            comparison = Comparison(folder, transaction.stage)
            yield comparison
            new_manifest = comparison.finish()
            _refuse_foreign(folder, comparison.changes)
            for name, reason in comparison.changes.differing.items():
                if reason == EDITED:
                    comparison.changes.backups[name] = _back_up(folder, name)
            transaction.commit(new_manifest, comparison.changes.stale)
        if comparison.changes.results is not None:
            folder.save_results(comparison.changes.results)


@contextmanager
def checking(
    root: Path, kind: manifest.FolderKind, samples: int
) -> Iterator[Comparison]:
    """Writes nothing, and keeps up to `samples` new files to show differences with."""

    def keep(name: str, data: bytes) -> None:
        if folder.digest(name):
            changes.samples[name] = data
            if len(changes.samples) > samples:
                del changes.samples[max(changes.samples)]

    with locked_output(root, create=False):
        folder = Folder(root, kind)
        comparison = Comparison(folder, keep)
        changes = comparison.changes
        yield comparison
        new_manifest = comparison.finish()
    if folder.listed != new_manifest and not changes.differing and not changes.stale:
        changes.differing[kind.manifest] = OUTDATED if folder.listed.files else MISSING


def write(root: Path, tasks: "list[Task]", progress: Progress) -> Changes:
    """Brings a package up to date."""
    with writing(root, manifest.PACKAGE) as comparison:
        return _run(comparison, tasks, progress)


def check(root: Path, tasks: "list[Task]", progress: Progress, samples: int) -> Changes:
    with checking(root, manifest.PACKAGE, samples) as comparison:
        return _run(comparison, tasks, progress)


def _run(comparison: Comparison, tasks: "list[Task]", progress: Progress) -> Changes:
    changes = comparison.changes
    results = changes.results = comparison.folder.cached_results(tasks)
    for digests in results.values():
        changes.files.update(digests)
    pending = [task for task in tasks if task.key not in results]
    with closing(run_tasks(pending, progress)) as outputs:
        for task, texts in outputs:
            results[task.key] = {
                name: comparison.add(name, text.encode())
                for name, text in texts.items()
            }
    return changes


def _difference(
    folder: Folder, name: str, digest: str, by_casefold: dict[str, str]
) -> str | None:
    found = folder.digest(name)
    if found is None:
        return FOREIGN if folder.obstacle(name) else MISSING
    if name in folder.ours:
        if found == digest:
            return None
        return OUTDATED if found == folder.ours[name] else EDITED
    # On a disk that ignores case, `Url.md` finds the `URL.md` that it replaces.
    other_case = by_casefold.get(name.casefold())
    if other_case and folder.digest(other_case) == folder.ours[other_case]:
        if (folder.root / other_case).samefile(folder.root / name):
            return OUTDATED
    return None if found == digest else FOREIGN


def _back_up(folder: Folder, name: str) -> Path:
    """Copies an edited file to a folder that git ignores. No copy replaces another."""
    copy = f"{manifest.EDITED_FOLDER}/{str(folder.digest(name))[:8]}/{name}"
    ignore = f"{manifest.EDITED_FOLDER}/.gitignore"
    if obstacle := folder.obstacle(copy) or folder.obstacle(ignore):
        raise InputError(obstacle)
    (folder.root / copy).parent.mkdir(parents=True, exist_ok=True)
    (folder.root / ignore).write_text("*\n")
    shutil.copy2(folder.root / name, folder.root / copy)
    return folder.root / copy


def _refuse_foreign(folder: Folder, changes: Changes) -> None:
    lines = sorted(
        {
            folder.obstacle(name) or f"{folder.root / name}: was {FOREIGN}"
            for name, reason in changes.differing.items()
            if reason == FOREIGN
        }
    )
    if lines:
        advice = "Nothing was changed. Move these away, or give another --out."
        raise InputError("\n".join([*shorten(lines, _MAX_LISTED), advice]))
