"""Changes data files in place: all of them or none, and safely beside other commands."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ...errors import InputError
from ...output import manifest
from ...output.folder import locked
from ..runtime import replace_file, staged
from .formats import is_python

_WRITERS = 4


def require_editable(file: str, command: str) -> None:
    if is_python(file):
        raise InputError(f"{file}: `{command}` edits data files; edit Python yourself")
    if source := manifest.source_of(file):
        raise InputError(f"{file}: `build` wrote it from {source}; change that instead")


@contextmanager
def locking(files: Iterable[str]) -> Iterator[list[str]]:
    """Makes other edits of these files wait. Gives the files, each under one name only."""
    names: dict[Path, str] = {}
    for file in files:
        names.setdefault(Path(os.path.realpath(file)), file)
    with suppress(ImportError, ValueError, OSError):  # Each lock is an open file.
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with ExitStack() as locks:
        # Folders are locked, since files are replaced. One order prevents deadlock.
        for folder in sorted({path.parent for path in names}):
            locks.enter_context(locked(folder))
        yield [*names.values()]


def replace_files(contents: dict[str, bytes]) -> None:
    """Writes every file beside its old one first, so a full disk changes nothing."""
    with ExitStack() as stack:
        with ThreadPoolExecutor(_WRITERS) as pool:  # Each write waits for the disk.
            writes = map(staged, contents, contents.values())
            commits = [*pool.map(stack.enter_context, writes)]
        old: dict[str, bytes] = {}
        try:
            for file, commit in zip(contents, commits, strict=True):
                old[file] = Path(file).read_bytes()
                commit()
        except BaseException:
            for file, data in old.items():
                if Path(file).read_bytes() != data:
                    replace_file(file, data)
            raise
