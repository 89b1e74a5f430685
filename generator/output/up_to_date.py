"""Detects, before any planning, that the output folder is already up to date."""

from contextlib import suppress
from pathlib import Path

from . import manifest
from .folder import Folder, locked_output
from .update import Changes

_LAST_RUN = "__pycache__/protobuilders.stamp"


def unchanged(root: Path, key: str) -> Changes | None:
    """Returns empty changes if a run with this key wrote the folder as it is now."""
    with locked_output(root, create=False):
        folder = Folder(root, manifest.PACKAGE)
        files = folder.listed.files
        if (
            folder.digest(_LAST_RUN) == manifest.digest(_text(key, files))
            and not (root / manifest.PACKAGE.staging).exists()
            and folder.digest(manifest.NAME) == _manifest_digest(files)
            and all(folder.digest(name) == digest for name, digest in files.items())
        ):
            return Changes(files=files)
    return None


def record(root: Path, key: str, changes: Changes) -> None:
    """Records the run's key. If this fails, the next run is only slower."""
    path = root / _LAST_RUN
    if not (path.is_symlink() or path.parent.is_symlink()):
        with suppress(OSError):
            path.write_bytes(_text(key, changes.files))


def _text(key: str, files: dict[str, str]) -> bytes:
    return f"{key} {_manifest_digest(files)}\n".encode()


def _manifest_digest(files: dict[str, str]) -> str:
    return manifest.digest(manifest.dumps(files).encode())
