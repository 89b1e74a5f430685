"""Reads declarations' comments and rules from the JSON files in a package."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from google.protobuf.descriptor import Descriptor, EnumDescriptor

# A line of prose that continues on the next, unlike code, a list or a table.
_WRAPPED = re.compile(r"^([^\s|+].*)\n(?![\s|+]|[-*] |\d+\. )", re.M)


class Descriptions:
    """Reads each file's descriptions once. `path_of` finds them for a file descriptor."""

    def __init__(self, path_of: Callable[[Any], Path]) -> None:
        self._path_of = path_of
        self._files: dict[str, dict[str, str]] = {}

    def of(self, owner: Descriptor | EnumDescriptor, member: str = "") -> str:
        """The text of a type, or of its field or value, with each paragraph on one line."""
        if owner.file.name not in self._files:
            path = self._path_of(owner.file)  # A file without comments has none.
            texts = json.loads(path.read_bytes()) if path.is_file() else {}
            self._files[owner.file.name] = texts
        name = f"{owner.full_name}.{member}".rstrip(".")
        return _WRAPPED.sub(r"\1 ", self._files[owner.file.name].get(name, ""))
