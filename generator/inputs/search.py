"""Finds the files that the arguments stand for, and the name that each is imported by."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from . import limits
from .roots import choose_roots

SET_SUFFIXES = (".binpb", ".pb", ".desc", ".protoset")


@dataclass(frozen=True)
class Sources:
    """The .proto files to generate, by import name, and where imports are looked up."""

    files: dict[str, Path]
    roots: tuple[Path, ...]

    def find(self, name: str) -> Path | None:
        """The file that `import "name"` reads."""
        if name in self.files:
            return self.files[name]
        paths = (root / name for root in self.roots)
        return next(filter(os.path.isfile, paths), None)


def search(
    inputs: Sequence[Path], include: Sequence[Path], skip: Path | None
) -> tuple[Sources, list[Path]]:
    """The sources and the descriptor sets among the inputs."""
    for root in include:
        if not root.is_dir():
            raise InputError(f"{root}: no such folder (given as an include path)")
    folders: dict[Path, list[Path]] = {}
    lone: list[Path] = []
    sets: list[Path] = []
    size = 0
    for path in sorted({tidy(path) for path in inputs}):
        found = [path]
        if path.is_dir():
            found = folders[path] = _search_folder(path, skip)
        elif not path.exists():
            raise InputError(f"{path}: no such file or folder")
        elif path.suffix.lower() == ".proto":
            lone.append(path)
        elif path.suffix.lower() in SET_SUFFIXES:
            sets.append(path)
        else:
            raise InputError(
                f"{path}: an input is a folder, a .proto file or a descriptor set"
                f" ({', '.join(SET_SUFFIXES)})"
            )
        for file in found:
            size += file.stat().st_size
            limits.check_size(size, file)

    include = [tidy(root) for root in include]
    root_of = choose_roots(folders, lone, include)
    limits.check_count(len(root_of))
    files: dict[str, Path] = {}
    for path, root in sorted(root_of.items()):
        name = Path(os.path.relpath(path, root)).as_posix()
        if not name.isprintable() or "\\" in name:
            raise InputError(f"{str(path)!a}: protoc cannot take this file name")
        _check_line_ends(path)
        _check_same(name, files.setdefault(name, path), path)
    roots = dict.fromkeys([*sorted(set(root_of.values())), *include])
    sources = Sources(files, tuple(roots))
    for name, path in files.items():
        # protoc reads a name from the first root that has it.
        if first := Sources({}, sources.roots).find(name):
            _check_same(name, first, path)
    return sources, sets


def tidy(path: Path) -> Path:
    """One spelling for each path, and the shorter one to read in a message."""
    # After a link, `..` means the parent of its target.
    full = path.resolve() if ".." in path.parts else path.absolute()
    here = Path.cwd()
    return full.relative_to(here) if full.is_relative_to(here) else full


def _check_line_ends(path: Path) -> None:
    with path.open("rb") as stream:
        line = stream.readline()
    if not line.endswith(b"\n") and b"\r" in line.partition(b"//")[2]:
        raise InputError(
            f"{path}: its lines end in CR alone, so protoc would take everything after"
            " the first // for a comment. Save it with LF or CRLF line ends."
        )


def _check_same(name: str, first: Path, second: Path) -> None:
    def lines(path: Path) -> list[bytes]:
        return path.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines()

    if first != second and lines(first) != lines(second):
        raise InputError(
            f'{first} and {second} differ, but both are imported as "{name}".'
            " Leave one out, or give a folder that holds both as the input."
        )


def _search_folder(folder: Path, skip: Path | None) -> list[Path]:
    files = []
    for path in _walk(folder, skip):
        files.append(path)
        limits.check_count(len(files))
    if not files:
        raise InputError(
            f"{folder}: holds no .proto files (hidden folders, virtual environments"
            " and the output folder are not searched)"
        )
    return files


def _walk(folder: Path, skip: Path | None) -> Iterator[Path]:
    top = folder.resolve()
    seen = {skip.resolve()} if skip else set()
    pending = [folder]
    while pending:
        for path in sorted(pending.pop().iterdir()):
            if path.name.startswith("."):
                continue
            if not path.is_dir():
                if path.suffix.lower() == ".proto":
                    yield path
                continue
            real = path.resolve()
            # A link within the tree, or to above it, would list files twice.
            if path.is_symlink() and (top in real.parents or top.is_relative_to(real)):
                continue
            if real not in seen and not _is_environment(path):
                seen.add(real)
                pending.append(path)


def _is_environment(folder: Path) -> bool:
    return any((folder / mark).exists() for mark in ("pyvenv.cfg", "conda-meta"))
