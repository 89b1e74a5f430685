"""What `go.mod` says: a folder's import path, and the modules that it needs."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from ..paths import Root
from .text_encoding import encoding_error

_MODULE = re.compile(r"""^\s*module[\s(]+["`]?([^\s"`]+)""", re.MULTILINE)
_REQUIRED = re.compile(r"""^\s*(?:require\s+)?"?([^\s"]+)"?[ \t]+v\d""", re.MULTILINE)


class Module(NamedTuple):
    root: Root
    requires: list[str]


def modules_in(folders: Iterable[Path], note: Callable[[str], None]) -> list[Module]:
    modules = []
    for folder in sorted(folders):
        if os.path.isfile(file := folder / "go.mod"):
            if error := encoding_error(file, data := file.read_bytes(), "//.*"):
                note(f"{error.rstrip('.')}; the file is ignored")
                continue
            text = re.sub("//.*", "", data.decode("utf-8-sig", "replace"))
            if path := _MODULE.search(text):
                modules.append(Module(Root(folder, path[1]), _REQUIRED.findall(text)))
    return modules
