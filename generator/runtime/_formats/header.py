"""The `# proto-file:` and `# proto-message:` comments at the top of a config file."""

import re
from typing import NamedTuple

# Blank lines, comments, and YAML's `%YAML 1.2` and `---`.
_TOP = re.compile(r"(?:[\s\ufeff]++|(?:#|%[A-Z])[^\r\n]*+|---(?!\S))*+")
_LINE = re.compile(r"#\s*proto-(file|message)\s*:[ \t]*(\S+)", re.IGNORECASE)


class Header(NamedTuple):
    """What a file's header names. A part that it lacks is empty."""

    file: str
    message: str
    offset: int
    """Of the message's name in the text."""

    def names(self, full_name: str) -> bool:
        """Whether it names this message, in full, in part or by its Python path."""
        given, name = f".{self.message.lstrip('.')}", f".{full_name}"
        return name.endswith(given) or ("." in full_name and given.endswith(name))


def header_of(text: str) -> Header:
    top = _TOP.match(text)
    found = {m[1].lower(): m for m in _LINE.finditer(text, 0, top.end() if top else 0)}
    file, message = found.get("file"), found.get("message")
    return Header(
        file[2] if file else "",
        message[2] if message else "",
        message.start(2) if message else 0,
    )
