"""Writes what `convert` makes, and shows how an earlier output differs from it."""

from __future__ import annotations

import os
import sys
import tokenize
from pathlib import Path
from typing import TYPE_CHECKING

from ...output.report import text_diff
from ..runtime import Place, replace_file
from .formats import PYTHON, AnyFormat

if TYPE_CHECKING:
    from ..configs import Config
    from ..runtime import Message

NOT_CARRIED = "note: the comments in {} are not carried over"


def encode(
    source: Config, message: Message, format: AnyFormat, json_names: bool
) -> tuple[bytes, list[str]]:
    """A file with the comments of `source`, and a note for each one that it lacks."""
    data, lost = source.runtime.convert(message, format, source.data, json_names)
    if format == PYTHON:
        import black

        data = black.format_str(data.decode(), mode=black.Mode()).encode()
    if (format in ("json", "binary") or source.script) and has_comments(source):
        return data, [NOT_CARRIED.format(source.file)]
    return data, [
        f"{Place(source.file, *at)}: note: this comment is not carried over: {text}"
        for at, text in lost
    ]


def has_comments(config: Config) -> bool:
    if config.data:
        return config.data.has_comments
    if not (config.script and os.path.isfile(config.file)):
        return False
    with open(config.file, "rb") as stream:
        tokens = tokenize.tokenize(stream.readline)
        return any(token.type == tokenize.COMMENT for token in tokens)


def write(out: str, data: bytes) -> None:
    # /dev/stdout may lead to a file that the shell is appending to.
    if out in ("-", "/dev/stdout"):
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    else:
        replace_file(out, data)
        print(f"Wrote {out}.")


def changes(path: Path, format: AnyFormat, config: Config, data: bytes) -> list[str]:
    """The fields in which an old output differs; or its lines, if it means the same."""
    runtime, message = config.runtime, config.message
    if format != PYTHON:
        try:
            source, *_ = runtime.sources_in(str(path), format)
            stale = runtime.read(type(message), source).message
        except ValueError as error:
            return str(error).split("\n")
        if lines := [str(change) for change in runtime.diff(stale, message)]:
            return lines
    if format == "binary" or runtime.holds_secret(message):
        return []
    # The old file may have a secret that the new one lacks.
    if runtime.names_a_secret(type(message), path.read_text("utf-8", "replace")):
        return []
    return text_diff(path, data)
