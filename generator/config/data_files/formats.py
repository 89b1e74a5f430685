"""Which format a file is in, by its suffix, its header and the flags."""

import os
from pathlib import Path
from typing import Final, Literal, TypeAlias

from ...errors import InputError
from ..runtime import SUFFIXES, Format, Header, header_of

PYTHON: Final = "python"
AnyFormat: TypeAlias = Format | Literal["python"]
_HEADER_SIZE = 1 << 16


def suffix_of(file: str) -> str:
    return os.path.splitext(file)[1].lower()


def is_python(file: str) -> bool:
    return suffix_of(file) == ".py"


def header(file: str) -> Header:
    """The `# proto-file:` and `# proto-message:` among a file's first comments."""
    data = b""
    if SUFFIXES.get(suffix_of(file)) != "json" and Path(file).is_file():
        with open(file, "rb") as stream:
            data = stream.read(_HEADER_SIZE)
    # Lenient, so that a file in another encoding counts as a config and fails as one.
    return header_of(data.replace(b"\0", b"").decode(errors="ignore"))


class Formats:
    """The flags `--format` (`other`), `--from` (`source`) and `--to` (`target`)."""

    def __init__(
        self, other: Format | None, source: Format | None, target: AnyFormat | None
    ) -> None:
        self.other, self.source, self.target = other, source, target
        self.other_is_unused = other is not None

    def of_input(self, file: str, listed: Format | None = None) -> AnyFormat:
        """`listed` is the format that the table of files gives."""
        if os.path.isdir(file):
            raise InputError(f"{file}: is a folder; name a file in it")
        if is_python(file):
            return PYTHON
        if given := self.source or listed:
            return given
        is_unknown = not (self.other or suffix_of(file) in SUFFIXES)
        if is_unknown and (found := header(file)).file and found.message:
            return "text"  # That is the text format's standard header.
        return self.by_suffix(file)

    def of_output(self, file: str) -> AnyFormat:
        return self.target or (
            PYTHON if is_python(file) else self.by_suffix(file, " or --to")
        )

    def by_suffix(self, file: str, hint: str = "") -> Format:
        if found := SUFFIXES.get(suffix_of(file)):
            return found
        if not self.other:
            raise InputError(
                f"{file}: its suffix is none of .py, {', '.join(SUFFIXES)};"
                f" pass --format{hint}"
            )
        self.other_is_unused = False
        return self.other
