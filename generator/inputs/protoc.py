"""Runs the protoc inside grpcio-tools."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

from google.protobuf.descriptor_pb2 import (
    EDITION_2024,
    FileDescriptorProto,
    FileDescriptorSet,
)

from ..errors import InputError
from .merge import Offer
from .search import Sources

# A process of its own, because protoc writes to file descriptor 2 and can abort.
# Its arguments come on stdin, because a command line's length is limited.
_PROGRAM = (
    "import json, sys; sys.path[:], arguments = json.load(sys.stdin);"
    "from grpc_tools import protoc; sys.exit(protoc.main(arguments))"
)
_MAX_ERRORS = 20
_NOISE = re.compile(r": warning: |^WARNING: |^[IW]\d{4} ")
_NOT_FOUND = re.compile(r"(.*): File not found\.")
_BAD_IMPORT = re.compile(r'(.*): Import "(.*)" was not found or had errors\.')


def bundled_root() -> Path:
    """The folder of the well-known .proto files that come with protoc."""
    spec = find_spec("grpc_tools")
    if spec is None or spec.origin is None:
        raise InputError("the package grpcio-tools is not installed")
    return Path(spec.origin).parent / "_proto"


def compile_files(
    names: Iterable[str], sources: Sources, compiled: Sequence[Offer] = ()
) -> Sequence[FileDescriptorProto]:
    """The named files and their imports, which `compiled` may hold, with comments."""
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        arguments = ["protoc", "--include_imports", "--include_source_info", "-o.out"]
        if compiled:
            given = FileDescriptorSet(file=[offer.file for offer in compiled])
            for file in given.file:
                if file.edition >= EDITION_2024:
                    # A set has lost these two, and protoc would apply strict defaults.
                    features = file.options.features
                    features.enforce_naming_style = features.STYLE_LEGACY
                    visibility = features.VisibilityFeature.EXPORT_ALL
                    features.default_symbol_visibility = visibility
            (scratch / ".in").write_bytes(given.SerializeToString())
            arguments.append("--descriptor_set_in=.in")
        spelling = {}
        for index, root in enumerate([*sources.roots, bundled_root()]):
            path = root.resolve()
            if os.pathsep in str(path) or not str(path).isprintable():
                # protoc splits a path at this separator, and takes only UTF-8.
                (scratch / f".{index}").symlink_to(path, target_is_directory=True)
                path = scratch / f".{index}"
            spelling[f"{path.as_posix()}/"] = root
            arguments.append(f"--proto_path=={path}")
        for name in sorted(names):
            looks_like_flag = name[0] in "-@"
            arguments.append(_on_disk(name, spelling) if looks_like_flag else name)
        search_path = [os.path.abspath(entry) for entry in sys.path]
        result = subprocess.run(
            [sys.executable, "-S", "-P", "-c", _PROGRAM],
            input=json.dumps([search_path, arguments]),
            capture_output=True,
            cwd=scratch,
            encoding="utf-8",
            errors="replace",
        )
        if result.returncode:
            lines = [_respell(line, spelling) for line in result.stderr.splitlines()]
            raise InputError(
                _explain(lines, sources) or f"protoc ended with {result.returncode}"
            )
        return FileDescriptorSet.FromString((scratch / ".out").read_bytes()).file


def _on_disk(name: str, prefixes: Iterable[str]) -> str:
    return next(filter(os.path.isfile, (prefix + name for prefix in prefixes)))


def _respell(line: str, spelling: dict[str, Path]) -> str:
    """Names a file in a message the way that the user did."""
    for prefix, root in spelling.items():
        if line.startswith(prefix):
            return ("" if root == Path() else f"{root}{os.sep}") + line[len(prefix) :]
    return line


def _explain(lines: list[str], sources: Sources) -> str:
    """protoc's errors, without those that only follow from a failed import."""
    lines = [line for line in lines if line.strip() and not _NOISE.search(line)]
    missing = {match[1] for line in lines if (match := _NOT_FOUND.fullmatch(line))}
    causes = []
    importers = set()
    for line in lines:
        if match := _BAD_IMPORT.fullmatch(line):
            place, name = match.groups()
            importers.add(_file_of(line))
            if name in missing:
                hint = _suggest_root(name, Path(_file_of(line)), sources)
                causes.append(f'{place}: the import "{name}" was not found. {hint}')
        elif not _NOT_FOUND.fullmatch(line) and _file_of(line) not in importers:
            causes.append(line)
    causes = list(dict.fromkeys(causes or lines))
    if len(causes) > _MAX_ERRORS:
        causes[_MAX_ERRORS:] = [f"... and {len(causes) - _MAX_ERRORS:,} more"]
    return "\n".join(causes)


def _file_of(line: str) -> str:
    return re.split(r"(?::\d+:\d+)?: ", line, maxsplit=1)[0]


def _suggest_root(name: str, importer: Path, sources: Sources) -> str:
    for folder in importer.absolute().parents:
        if os.path.isfile(folder / name) and not sources.find(name):
            return f"Try -I {os.path.relpath(folder)}"
    return "Name the folder that it is relative to with -I."
