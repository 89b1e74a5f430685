"""Paths as users give them: import roots, exclude patterns and input folders."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple, Self


def display(path: Path) -> Path:
    """A path for a message: relative to the current folder, if it lies there."""
    here = Path.cwd()
    return path.relative_to(here) if path.is_relative_to(here) else path


class Root(NamedTuple):
    """A folder that imports are relative to. With a prefix, they start with that."""

    folder: Path
    prefix: str = ""

    @classmethod
    def parse(cls, text: str, base: Path = Path()) -> Self:
        """Reads `DIR` or `PREFIX=DIR`. A folder's own name may hold a `=`."""
        prefix, _, folder = text.partition("=")
        if not folder or os.path.isdir(base / text):
            return cls(base / text)
        return cls(base / folder, prefix.strip("/"))

    def name_of(self, file: Path) -> str:
        """The name by which a file under the folder is imported."""
        parts = file.parts[len(self.folder.parts) :]
        return "/".join((self.prefix, *parts) if self.prefix else parts)


class Pattern(NamedTuple):
    """An `--exclude` argument: a path or a glob, relative to `base`."""

    text: str
    base: Path = Path()
    may_be_unused: bool = False  # It is also for configs, so no `.proto` need match it.

    def matches(self, path: Path, *folders: Path) -> bool:
        """Whether the glob matches `path`, or a folder that holds it.

        It may be relative to one of `folders` as well as to `base`. A relative `path`
        is the name of a file in a descriptor set.
        """
        steps = Path(os.path.normpath(self.text)).parts
        if len(steps) == 1 and "*" in self.text:
            steps = ("**", *steps)
        if os.path.isabs(self.text) or not path.is_absolute():
            return _matches_start(path.parts, steps)
        return any(
            _matches_start(os.path.relpath(path, start).split(os.sep), steps)
            for start in (self.base, *folders)
        )


def _matches_start(parts: Sequence[str], steps: Sequence[str]) -> bool:
    """Whether the steps of a glob match the first parts of a path."""
    return bool(matched_lengths(parts, steps))


def matched_lengths(parts: Sequence[str], steps: Sequence[str]) -> set[int]:
    """Each number of a path's first parts that the steps of a glob can match."""
    ends = {0}
    for step in steps:
        if step == "**" and ends:
            ends = set(range(min(ends), len(parts) + 1))
        else:
            ends = {
                at + 1
                for at, part in enumerate(parts)
                if at in ends
                and (part == step or part != ".." and fnmatchcase(part, step))
            }
    return ends


def proto_files_under(top: str, skip: str) -> Iterator[str]:
    """The .proto files, except in hidden folders, virtual environments and `skip`."""
    real_top = Path(top).resolve()
    # A link to a folder above `top` would bring in files from outside it.
    seen = {*map(str, real_top.parents), skip and os.path.realpath(skip)}
    pending = deque([top] if os.path.isdir(top) else [])
    while pending:
        real = os.path.realpath(folder := pending.pop())
        marks = (os.path.join(folder, name) for name in ("pyvenv.cfg", "conda-meta"))
        if folder != top and (real in seen or any(map(os.path.exists, marks))):
            continue
        seen.add(real)
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            if entry.name.startswith("."):
                continue
            if entry.is_symlink() and os.path.isdir(entry):
                # Links come last, so that a folder is listed under its own name.
                pending.appendleft(entry.path)
            elif entry.is_dir(follow_symlinks=False):
                pending.append(entry.path)
            elif entry.name.lower().endswith(".proto"):
                yield entry.path
