"""Which format a file is in, by its suffix and the flags."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError

PYTHON = "python"
DATA_FORMATS = ["text", "json", "yaml", "binary"]

# `--format` named these files' format before their suffixes did, so it still wins.
_YIELDING = [".prototxt", ".textpb", ".pbtext"]
SUFFIXES = {
    ".py": PYTHON,
    **dict.fromkeys([".txtpb", ".pbtxt", ".textproto", *_YIELDING], "text"),
    ".json": "json",
    **dict.fromkeys([".yaml", ".yml"], "yaml"),
    **dict.fromkeys([".binpb", ".pb"], "binary"),
}

_HEADER_SIZE = 1 << 16
_TOP = re.compile(r"(?:[\s\ufeff]++|(?:#|%[A-Z])[^\r\n]*+|---(?!\S))*+")
_HEADER = re.compile(r"#\s*proto-(file|message)\s*:[ \t]*(\S+)", re.IGNORECASE)


def suffix_of(file: str) -> str:
    return os.path.splitext(file)[1].lower()


def is_python(file: str) -> bool:
    return SUFFIXES.get(suffix_of(file)) == PYTHON


class Formats:
    """`--format`, `--from` and `--to`."""

    def __init__(self, other: str | None, source: str | None, target: str | None):
        self.other, self.source, self.target = other, source, target
        self.other_is_unused = other is not None

    def of_input(self, file: str) -> str:
        if os.path.isdir(file):
            raise InputError(f"{file}: is a folder; name a file in it")
        if is_python(file):
            return PYTHON
        if not (self.source or self.other or suffix_of(file) in SUFFIXES):
            if all(header(file)):  # The standard header of the text format.
                return "text"
        return self.source or self.by_suffix(file)

    def of_output(self, file: str) -> str:
        return self.target or self.by_suffix(file, " or --to")

    def by_suffix(self, file: str, hint: str = "") -> str:
        suffix = suffix_of(file)
        if self.other and (suffix in _YIELDING or suffix not in SUFFIXES):
            self.other_is_unused = False
            return self.other
        if suffix not in SUFFIXES:
            raise InputError(
                f"{file}: its suffix is none of {', '.join(SUFFIXES)};"
                f" pass --format{hint}"
            )
        return SUFFIXES[suffix]


class Header(NamedTuple):
    file: str = ""
    message: str = ""


def header(file: str) -> Header:
    """The `# proto-file:` and `# proto-message:` among a file's first comments."""
    if SUFFIXES.get(suffix_of(file)) == "json" or not Path(file).is_file():
        return Header()
    with open(file, "rb") as stream:
        # So that a file in another encoding counts as a config, and fails as one.
        text = stream.read(_HEADER_SIZE).replace(b"\0", b"").decode(errors="ignore")
    top = _TOP.match(text)
    found = _HEADER.findall(top[0] if top else "")
    return Header(**{key.lower(): name for key, name in found})
