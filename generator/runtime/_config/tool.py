"""What `protobuilders-config` needs beyond the public functions.

The command may be newer than this package, so these keep their signatures.
"""

import re
from typing import Any

from .._classes import ROOT, class_of
from .._message import Message
from .._pool import INDEX, find_message, load_file, top_level_messages
from . import causes, files, formats, losses, read_text, yaml_syntax
from .files import write as write
from .formats import encode as encode

_HEADER_LINE = re.compile(r"^[ \t]*#[ \t]*proto-(file|message):[ \t]*(\S+).*", re.M)


def _text(path: str, format: str) -> str:
    if format not in ("text", "yaml"):
        return ""
    return formats.to_text(files.read(path, format), path)


def class_named(name: str, file: str = "") -> Any:
    """The class of a proto name, which may be relative to `file`'s package."""
    name = name.lstrip(".")
    candidates = [name, name.removeprefix(f"{ROOT}.")]
    for known in INDEX.FILES:
        if f"/{file}".endswith(f"/{known}"):
            candidates.insert(0, f"{load_file(known).package}.{name}")
    namesakes = [full for full in top_level_messages() if full.endswith(f".{name}")]
    for candidate in candidates + namesakes * (len(namesakes) == 1):
        try:
            return class_of(find_message(candidate))
        except KeyError:
            continue
    raise LookupError(causes.unknown_type(candidates[-1]))


def has_comments(path: str, format: str) -> bool:
    text = _HEADER_LINE.sub("", _text(path, format))
    syntax = yaml_syntax if format == "yaml" else read_text
    return "#" in text and bool(syntax.has_comments(text))


def unknown_paths(message: Message) -> list[str]:
    return losses.unknown_paths(message.__pb__)
