"""Finds the `.proto` files that a data file's header names."""

import os
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from ...paths import Root, display


def find_proto(
    name: str, config: str, include: Sequence[Root]
) -> tuple[Path, Root] | None:
    """The file, and the folder that its name is relative to.

    That is a folder above the config, or an import root. A header may also start with
    Bazel's `//`, or with the address of the repository, so leading parts are dropped in turn.
    """
    parts = PurePosixPath(name.replace("\\", "/").replace(":", "/").lstrip("/")).parts
    above = [Root(display(each)) for each in Path(os.path.abspath(config)).parents]
    for start in range(max(len(parts) - 1, 1)):
        for root in [*above, *include]:
            relative = "/".join(parts[start:]).removeprefix(f"{root.prefix}/")
            if os.path.isfile(path := root.folder / relative):
                path = Path(os.path.normpath(path))
                return path, Root(path.parent) if ".." in parts else root
    return None
