"""Remembers the upgraded documents that nothing else tells from old ones.

If two fields swap their names, a file fits both schemas before and after its upgrade, and
a second run would swap the names back. An empty file in the user's state folder prevents
that.
"""

from __future__ import annotations

import hashlib
import os
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

if TYPE_CHECKING:
    from ..runtime import Source


def _folder() -> Path:
    return platformdirs.user_state_path("protobuilders") / "upgraded"


def key(source: Source, old_schema: str) -> str:
    facts = os.path.realpath(source.file), source.number, source.data, old_schema
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


def recorded() -> set[str]:
    try:
        return set(os.listdir(_folder()))
    except (FileNotFoundError, NotADirectoryError):
        return set()


def record(keys: list[str]) -> None:
    for name in keys:
        _folder().mkdir(parents=True, exist_ok=True)
        (_folder() / name).touch()
