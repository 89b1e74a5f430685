"""Replaces a file's contents atomically, and keeps its permissions and owner."""

import errno
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def replace_file(path: str | os.PathLike[str], data: bytes) -> None:
    """Follows links, creates missing folders, and refuses a read-only file."""
    if os.path.exists(path) and not os.path.isfile(path):
        Path(path).write_bytes(data)  # A pipe or a device must not be replaced.
        return
    with staged(path, data) as commit:
        commit()


@contextmanager
def staged(path: str | os.PathLike[str], data: bytes) -> Iterator[Callable[[], None]]:
    """Writes the data beside a file, and gives a function that puts it in its place."""
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".protobuilders-{os.urandom(8).hex()}.tmp")

    def commit() -> None:
        with _naming(path):
            os.replace(temporary, target)

    try:
        with _naming(path):
            _write_beside(target, temporary, data)
        yield commit
    finally:
        if os.path.lexists(temporary):
            temporary.unlink()


def _write_beside(target: Path, temporary: Path, data: bytes) -> None:
    if exists := target.exists():
        # A rename needs no permission on the file, and root is never denied one.
        if not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
            raise PermissionError(errno.EACCES, "The file is read-only")
    elif not target.parent.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
    temporary.touch(0o600 if exists else 0o666, exist_ok=False)
    with open(temporary, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if exists:
        copy_permissions(target, temporary)


@contextmanager
def _naming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Makes an error name the user's file, and not the temporary one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def copy_permissions(old: Path, new: Path) -> None:
    """Copies the mode and, where allowed, the owner and extended attributes."""
    status = old.stat()
    for owner in (-1, status.st_uid) if hasattr(os, "chown") else ():
        with suppress(OSError):  # Only root may change the owner.
            os.chown(new, owner, status.st_gid)
    shutil.copystat(old, new)
    os.utime(new)
