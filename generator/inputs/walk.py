"""Lists the .proto files under a folder."""

from collections import deque
from collections.abc import Iterator
from pathlib import Path

from . import limits


def sources_under(folder: Path, skip: Path | None) -> list[Path]:
    """All but those in hidden folders, virtual environments and `skip`."""
    files = []
    for path in _walk(folder, skip):
        files.append(path)
        limits.check_count(len(files))
    return files


def _walk(folder: Path, skip: Path | None) -> Iterator[Path]:
    top = folder.resolve()
    seen = {top, *top.parents, skip.resolve() if skip else top}
    pending = deque([folder])
    while pending:
        if (current := pending.pop()) is not folder:
            if (real := current.resolve()) in seen or _is_environment(current):
                continue
            seen.add(real)
        for path in sorted(current.iterdir()):
            if path.name.startswith("."):
                continue
            if path.is_dir():
                # Links come last, so that a folder is listed under its own name.
                (pending.appendleft if path.is_symlink() else pending.append)(path)
            elif path.suffix.lower() == ".proto":
                yield path


def _is_environment(folder: Path) -> bool:
    return any((folder / mark).exists() for mark in ("pyvenv.cfg", "conda-meta"))
