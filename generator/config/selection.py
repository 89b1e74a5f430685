"""Chooses the configs among the files that a command is given."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import InputError
from .data_files.formats import header, is_python, suffix_of
from .discovery import Found, files_in, files_of, may_define
from .reader import BOTH, Reader
from .runtime import SUFFIXES


class Selection(NamedTuple):
    """The files to read, and how many others might be configs."""

    files: list[Found]
    skipped: int


def select(reader: Reader, paths: list[str], *, python: bool = True) -> Selection:
    """Without `paths`, the files of the table. `python` takes the scripts of folders."""
    if not (paths or reader.table):
        raise InputError(
            "name the files or folders, or list them as [[files]] in protobuilders.toml"
        )
    listed = [file for entry in reader.table if not paths for file in files_of(entry)]
    formats, files, skipped = reader.formats, [], 0
    for found in files_in(paths or listed, reader.project.exclude):
        file = found.file
        if found.is_named:
            files.append(found)
        elif os.path.isdir(file):
            text = "is a link to a folder, and is skipped; name it to check it"
            reader.report.warning(file, text)
        elif is_python(file):
            files += [found] * (python and may_define(file, BOTH))
        elif reader.entries_for(file) or header(file).message:
            files.append(found)
        elif suffix_of(file) not in SUFFIXES:
            if formats.source or formats.other:
                skipped += 1
                text = (
                    "is skipped, as its suffix is not a config's; name it to check it"
                )
                reader.report.note(f"{file}: note: {text}")
        # A file in the text format can only be a config, so it fails without a type.
        elif reader.type_name or SUFFIXES[suffix_of(file)] == "text":
            files.append(found)
        else:
            skipped += 1
    if not files:
        hint = f"; {reader.how_to_name}" * bool(skipped)
        raise InputError(
            f"found no config in {', '.join(paths or ['the table'])}{hint}"
        )
    return Selection(files, skipped)


def split_arguments(first: str, rest: Sequence[str]) -> tuple[list[str], list[str]]:
    """Tells the files and folders of `get` and `set` from the field paths after them."""

    def is_file(word: str) -> bool:
        looks_like_one = suffix_of(word) in SUFFIXES or os.sep in word
        return os.path.exists(word) or looks_like_one and not {"=", "["} & set(word)

    count = next(
        (i for i, word in enumerate(rest[:-1]) if not is_file(word)), len(rest) - 1
    )
    return [first, *rest[:count]], [*rest[count:]]


def require_matches(texts: list[str], matched: set[int], what: str) -> None:
    """A path whose `[*]` matched nothing anywhere may be misspelt. `matched` counts from 1."""
    for number in range(1, len(texts) + 1):
        if number not in matched:
            raise InputError(f"the [*] in {what} {number} matches nothing")
