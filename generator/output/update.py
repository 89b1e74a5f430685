"""Compares what the tasks give with the output folder, and writes or reports it."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from . import manifest
from .folder import Folder, reserved
from .progress import Progress
from .transaction import Transaction
from .workers import run_tasks

if TYPE_CHECKING:
    from ..pipeline import Task

_MAX_LISTED = 20


@dataclass
class Changes:
    """How the folder differs, or did differ, from what the tasks give."""

    files: dict[str, str] = field(default_factory=dict)  # the new manifest
    differing: dict[str, str] = field(default_factory=dict)  # path: reason
    stale: list[str] = field(default_factory=list)
    stale_but_edited: list[str] = field(default_factory=list)
    # By path, the first few texts that differ; only `check` fills it.
    samples: dict[str, str] = field(default_factory=dict)


MISSING = "missing"
OUTDATED = "out of date"
EDITED = "edited by hand"
FOREIGN = "not written by protobuilders"


def write(root: Path, tasks: "list[Task]", progress: Progress) -> Changes:
    """Brings the folder up to date."""
    with reserved(root, create=True):
        folder = Folder(root)
        with Transaction(folder) as transaction:
            changes, results = _compare(
                folder,
                tasks,
                progress,
                lambda name, text: transaction.stage(name, text.encode()),
            )
            _refuse_foreign(folder, changes)
            transaction.commit(changes.files, changes.stale)
        folder.remember(results)
    return changes


def check(root: Path, tasks: "list[Task]", progress: Progress, samples: int) -> Changes:
    """Writes nothing, and keeps up to `samples` new texts to show differences with."""
    texts: dict[str, str] = {}

    def keep(name: str, text: str) -> None:
        if folder.digest(name):
            texts[name] = text
            if len(texts) > samples:
                del texts[max(texts)]

    with reserved(root, create=False):
        folder = Folder(root)
        changes, _ = _compare(folder, tasks, progress, keep)
    changes.samples = texts
    if folder.listed != changes.files and not changes.differing and not changes.stale:
        changes.differing[manifest.NAME] = OUTDATED if folder.listed else MISSING
    return changes


def _compare(
    folder: Folder,
    tasks: "list[Task]",
    progress: Progress,
    on_difference: Callable[[str, str], None],
) -> tuple[Changes, dict[str, dict[str, str]]]:
    changes = Changes()
    results = folder.finished(tasks)
    pending = [task for task in tasks if task.key not in results]
    by_folded = {name.casefold(): name for name in folder.ours}
    with closing(run_tasks(pending, progress)) as outputs:
        for task, texts in outputs:
            digests = results[task.key] = {}
            for name, text in texts.items():
                if not manifest.is_inside(name):
                    raise InputError(f"{name!a}: cannot be the name of an output file")
                digests[name] = manifest.digest(text.encode())
                if reason := _difference(folder, name, digests[name], by_folded):
                    changes.differing[name] = reason
                    on_difference(name, text)
    for digests in results.values():
        changes.files.update(digests)
    for name in sorted(folder.ours.keys() - changes.files.keys()):
        if folder.digest(name) == folder.ours[name]:
            changes.stale.append(name)
        elif folder.digest(name):
            changes.stale_but_edited.append(name)
    return changes, results


def _difference(
    folder: Folder, name: str, digest: str, by_folded: dict[str, str]
) -> str | None:
    found = folder.digest(name)
    if found is None:
        return FOREIGN if folder.obstacle(name) else MISSING
    if name in folder.ours:
        if found == digest:
            return None
        return OUTDATED if found == folder.ours[name] else EDITED
    # Where letter case is ignored, `Url.md` finds the `URL.md` that it replaces.
    twin = by_folded.get(name.casefold())
    if twin and folder.digest(twin) == folder.ours[twin]:
        if (folder.root / twin).samefile(folder.root / name):
            return OUTDATED
    return None if found == digest else FOREIGN


def _refuse_foreign(folder: Folder, changes: Changes) -> None:
    lines = sorted(
        {
            folder.obstacle(name) or f"{folder.root / name}: was {FOREIGN}"
            for name, reason in changes.differing.items()
            if reason == FOREIGN
        }
    )
    if len(lines) > _MAX_LISTED:
        lines[_MAX_LISTED:] = [f"... and {len(lines) - _MAX_LISTED:,} more"]
    if lines:
        lines.append("Nothing was changed. Move these away, or give another --out.")
        raise InputError("\n".join(lines))
