"""Replaces a file's contents in one step, and keeps all else about it."""

import errno
import os
import shutil
from contextlib import suppress
from pathlib import Path


def replace_file(path: str | os.PathLike[str], data: bytes) -> None:
    """Follows links, and makes missing folders. Refuses a read-only file."""
    if os.path.exists(path) and not os.path.isfile(path):
        Path(path).write_bytes(data)  # A pipe or a device must not be replaced.
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".protobuilders-{os.urandom(8).hex()}.tmp")
    try:
        if exists := target.exists():
            # A rename needs no permission on the file, and root is never denied one.
            if not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
                raise PermissionError(errno.EACCES, "The file is read-only")
        elif not target.parent.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(0o600 if exists else 0o666, exist_ok=False)
        with open(draft, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if exists:
            copy_permissions(target, draft)
        os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def copy_permissions(old: Path, new: Path) -> None:
    """The mode; and the owner, group and extended attributes, where the system allows."""
    status = old.stat()
    for owner in (-1, status.st_uid) if hasattr(os, "chown") else ():
        with suppress(OSError):  # Only root may change the owner.
            os.chown(new, owner, status.st_gid)
    shutil.copystat(old, new)
    os.utime(new)
