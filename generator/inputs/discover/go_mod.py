"""Reads `go.mod`: the prefix of a folder's imports, and the modules that it requires."""

import re
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...paths import Root
from ...snapshot import Snapshot
from .text_encoding import encoding_error

_COMMENT = "//.*"
_MODULE = re.compile(r"""^\s*module[\s(]+["`]?([^\s"`]+)""", re.MULTILINE)
_REQUIRED = re.compile(r"""^\s*(?:require\s+)?"?([^\s"]+)"?[ \t]+v\d""", re.MULTILINE)


class GoModule(NamedTuple):
    """A folder with a `go.mod`. Its root's prefix is the module's path."""

    root: Root
    requires: list[str]


def read(file: Path, snapshot: Snapshot) -> GoModule | None:
    if message := encoding_error(file, data := snapshot.read(file), _COMMENT):
        raise InputError(message)
    text = re.sub(_COMMENT, "", data.decode("utf-8-sig", "replace"))
    path = _MODULE.search(text)
    return path and GoModule(Root(file.parent, path[1]), _REQUIRED.findall(text))
