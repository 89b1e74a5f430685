"""Detects, before any schema is read, that the output folder is already up to date."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..snapshot import Record, has_changed
from . import manifest
from .folder import Folder, locked_output
from .update import Changes

_LAST_RUN = "__pycache__/protobuilders.stamp"


class Inputs(NamedTuple):
    """What a run read, and what it said about that."""

    snapshot: Record
    notes: list[str]
    proto_files: int


def unchanged(root: Path, key: str) -> tuple[Inputs, Changes] | None:
    """The result of the last run, if it had this key and all its files are as they were."""
    with locked_output(root, create=False):
        folder = Folder(root, manifest.PACKAGE)
        if not folder.digest(_LAST_RUN) or (root / manifest.PACKAGE.staging).exists():
            return None
        seal, _, data = (root / _LAST_RUN).read_bytes().partition(b"\n")
        if seal != _seal(key, folder.digest(manifest.NAME), data):
            return None
        inputs, files = Inputs(*json.loads(data)), folder.listed.files
        if has_changed(inputs.snapshot) or any(
            folder.digest(name) != digest for name, digest in files.items()
        ):
            return None
    return inputs, Changes(files=files)


def record(root: Path, key: str, inputs: Inputs, changes: Changes) -> None:
    """Records a run that has written the folder. If this fails, the next is only slower."""
    path, data = root / _LAST_RUN, json.dumps(inputs).encode()
    listed = manifest.digest(manifest.dumps(changes.files).encode())
    if not (path.is_symlink() or path.parent.is_symlink()):
        with suppress(OSError):
            path.write_bytes(_seal(key, listed, data) + b"\n" + data)


def _seal(key: str, manifest_digest: str | None, data: bytes) -> bytes:
    """The stamp's first line. The rest is trusted only if this still fits."""
    return manifest.digest(f"{key} {manifest_digest} ".encode() + data).encode()
