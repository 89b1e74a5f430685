"""Changes data files in place: all of them or none, and safely beside other commands."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ...errors import InputError
from ...output import manifest
from ...output.folder import locked
from ..runtime import replace_file, staged
from .formats import is_python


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
        commits = {f: stack.enter_context(staged(f, contents[f])) for f in contents}
        old: dict[str, bytes] = {}
        try:
            for file, commit in commits.items():
                old[file] = Path(file).read_bytes()
                commit()
        except BaseException:
            for file, data in old.items():
                if Path(file).read_bytes() != data:
                    replace_file(file, data)
            raise
