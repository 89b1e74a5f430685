"""The manifest: a file in the output folder that lists what was generated."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError

NAME = ".protobuilders.json"
VERSION = 1
EDITED_FOLDER = ".protobuilders-edited"
"""Where a file that was edited by hand is kept when a run replaces it."""


class FolderKind(NamedTuple):
    """The names of the manifest and the staging folder that one command uses."""

    manifest: str
    staging: str

    @property
    def journal(self) -> str:
        return f"{self.staging}/journal.json"


PACKAGE = FolderKind(NAME, ".protobuilders-staging")
BUILD = FolderKind(".protobuilders-build.json", ".protobuilders-build-staging")
"""The folder of config files that `protobuilders-config build` writes."""


class Manifest(NamedTuple):
    """The contents of a manifest file."""

    files: dict[str, str]
    """The digest of each generated file, by path."""
    configs: dict[str, str]
    """For `build`, the Python config behind each file, relative to the output folder."""

    def dumps(self) -> str:
        configs = dict(sorted(self.configs.items()))
        return dumps(self.files, **({"configs": configs} if configs else {}))


_SHA256 = re.compile(r"[0-9a-f]{64}")
_NOT_IN_PATHS = re.compile(r"[\\:\x00-\x1f\ud800-\udfff]")


def digest(data: bytes, name: str = "") -> str:
    """Returns a file's hash. CRLF counts as LF, except in a binary protobuf file."""
    # The `in` test is much faster than a `replace` that finds nothing.
    if b"\r" in data and not name.lower().endswith((".binpb", ".pb")):
        data = data.replace(b"\r\n", b"\n")
    return hashlib.sha256(data).hexdigest()


def is_inside(name: str) -> bool:
    """Whether a path stays under the folder that it is relative to, on any system."""
    return not (_NOT_IN_PATHS.search(name) or {"", ".", ".."} & set(name.split("/")))


def dumps(files: Mapping[str, str], **notes: object) -> str:
    content = {"version": VERSION, **notes, "files": dict(sorted(files.items()))}
    return json.dumps(content, indent=2) + "\n"


def source_of(file: str) -> Path | None:
    """The Python config from which `build` wrote a file, if it did."""
    path = Path(file).resolve()
    for folder in path.parents:
        if (folder / BUILD.manifest).is_file():
            name = path.relative_to(folder).as_posix()
            if source := read(folder / BUILD.manifest).configs.get(name):
                return Path(os.path.relpath(folder / source))
    return None


def read(path: Path) -> Manifest:
    """Reads and checks a manifest. A missing file gives an empty one."""

    def corrupt(cause: object) -> InputError:
        return InputError(
            f"{path}: is corrupt ({cause}), so generated files cannot be told from"
            " yours. Restore it (after a merge, either side will do), or move your"
            " own files out and delete the folder."
        )

    try:
        content = json.loads(path.read_bytes())
    except FileNotFoundError:
        return Manifest({}, {})
    except (ValueError, RecursionError) as error:
        raise corrupt(error) from None
    version = content.get("version") if isinstance(content, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"{path}: a newer protobuilders wrote this folder (manifest version"
            f" {version}; this one reads {VERSION}). Upgrade protobuilders."
        )
    if version != VERSION or not isinstance(files := content.get("files"), dict):
        raise corrupt('it needs a "version" and "files"')
    for name, value in files.items():
        if not is_inside(name):
            raise corrupt(f"{name!a} is not a path inside the folder")
        if not (isinstance(value, str) and _SHA256.fullmatch(value)):
            raise corrupt(f"{name!a} has no valid hash")
    configs = content.get("configs", {})
    if not isinstance(configs, dict) or set(map(type, configs.values())) - {str}:
        raise corrupt('"configs" must hold paths')
    return Manifest(files, configs)
