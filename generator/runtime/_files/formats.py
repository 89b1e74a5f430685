"""The file formats, their suffixes and size limits, and a file's header comment."""

import os
import re
from typing import Literal, NamedTuple, TypeAlias

from .._errors import did_you_mean, invalid

Syntax: TypeAlias = Literal["text", "json", "yaml"]
"""The formats that are text."""
Format: TypeAlias = Syntax | Literal["binary"]


class FormatInfo(NamedTuple):
    """A format's name in errors, its suffixes, and its size limit in bytes."""

    title: str
    suffixes: str
    max_size: int = 32 * 2**20

    @property
    def too_large(self) -> str:
        return f"larger than the limit of {self.max_size >> 20} MiB"


FORMATS: dict[Format, FormatInfo] = {
    "text": FormatInfo(
        "the text format", ".txtpb .pbtxt .textproto .prototxt .textpb .pbtext"
    ),
    "json": FormatInfo("JSON", ".json"),
    "yaml": FormatInfo("YAML", ".yaml .yml"),
    "binary": FormatInfo("the binary format", ".binpb .pb", 2**31),
}
SUFFIXES = {
    suffix: name for name, info in FORMATS.items() for suffix in info.suffixes.split()
}


def format_of(path: str | os.PathLike[str], format: Format | None = None) -> Format:
    """Returns `format` if it is given, or else the format of the path's suffix."""
    if format is None:
        suffix = os.path.splitext(path)[1].lower()
        if suffix not in SUFFIXES:
            raise ValueError(
                f"{os.fspath(path)}: pass format=, or use one of the suffixes "
                f"{', '.join(SUFFIXES)}{did_you_mean(suffix, SUFFIXES)}"
            )
        return SUFFIXES[suffix]
    if format not in list(FORMATS):
        raise invalid("format 'text', 'json', 'yaml' or 'binary'", format)
    return format


# What may precede the data: blank lines, comments, YAML's `%YAML 1.2` and `---`.
_PREAMBLE = re.compile(r"(?:[\s\ufeff]++|(?:#|%[A-Z])[^\r\n]*+|---(?!\S))*+")
_HEADER_LINE = re.compile(
    r"#\s*proto-(file|message|import)\s*:[ \t]*(\S+)", re.IGNORECASE
)


class Header(NamedTuple):
    """The `# proto-file:` and `# proto-message:` comments. An absent one is empty."""

    file: str
    message: str
    offset: int
    """Where the message's name starts in the text."""
    imports: tuple[str, ...] = ()
    """Each `# proto-import:`, a file with extensions or with types for an `Any`."""

    def names(self, full_name: str) -> bool:
        """Whether it names this message, in full, in part or by its Python path."""
        given, name = f".{self.message.lstrip('.')}", f".{full_name}"
        return name.endswith(given) or ("." in full_name and given.endswith(name))


def header_of(text: str) -> Header:
    top = _PREAMBLE.match(text)
    lines = [*_HEADER_LINE.finditer(text, 0, top.end() if top else 0)]
    found = {line[1].lower(): line for line in lines}
    file, message = found.get("file"), found.get("message")
    return Header(
        file[2] if file else "",
        message[2] if message else "",
        message.start(2) if message else 0,
        tuple(line[2] for line in lines if line[1].lower() == "import"),
    )


class Place(NamedTuple):
    """A file, and a line and column in it. They count from 1, and 0 means unknown."""

    file: str
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        return ":".join(str(part) for part in self if part)
