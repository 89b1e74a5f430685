"""Runs the protoc of grpcio-tools, and turns its errors into ours."""

import marshal
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from google.protobuf import descriptor_pb2 as pb
from google.protobuf.text_encoding import CEscape

from ...paths import display
from ..discover import bundled_files
from ..file_errors import FileErrors, Problem

# protoc gets a process of its own, as it writes to file descriptor 2 and can abort.
_PROGRAM = (
    "import marshal, sys; sys.path[:], arguments = marshal.load(sys.stdin.buffer);"
    "from grpc_tools import protoc; sys.exit(protoc.main(arguments))"
)
# protoc stops at the first argument that fails, but reports on all imports of a file,
# so it is given one file that imports the rest.
_MAIN = "all the inputs of protobuilders.proto"
_WARNING = re.compile(r": warning: |^WARNING: |^[IW]\d{4} ")
_ERROR = re.compile(r"(?:sources[/\\])?(.*?)((?::\d+:\d+)?): (.*)")
_BAD_IMPORT = re.compile(r'Import ".*" was not found or had errors\.')
_DEFINED = re.compile(r'"(.*)" is already defined (?:\(.*\) )?in file "(.*)"\.')


def run_protoc(
    paths: Mapping[str, Path],
    texts: Mapping[str, bytes],
    imports: Sequence[pb.FileDescriptorProto] = (),
) -> list[pb.FileDescriptorProto]:
    """Compiles the files that `paths` names, and what they import, with comments.

    A file's content is in `texts` under its name, unless it is a well-known file. Its
    path is only for errors. `imports` are compiled files that the texts may import.
    """
    # A lite file may import any other, but not the reverse.
    main = b'syntax = "proto2"; option optimize_for = LITE_RUNTIME;'
    main += b"\n".join(map(import_statement, sorted(paths)))
    with tempfile.TemporaryDirectory() as folder:
        for name, text in {_MAIN: main, **texts}.items():
            path = Path(folder, "sources", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text)
        arguments = ["protoc", "--include_imports", "--include_source_info", "-oout"]
        arguments += ["-Isources", f"-I={bundled_files.ROOT.folder}", _MAIN]
        if imports:
            Path(folder, "in").write_bytes(_as_set(imports))
            arguments.append("--descriptor_set_in=in")
        result = subprocess.run(
            [sys.executable, "-S", "-P", "-c", _PROGRAM],
            input=marshal.dumps([[*map(os.path.abspath, sys.path)], arguments]),
            capture_output=True,
            cwd=folder,
        )
        if result.returncode:
            ended = Problem(f"protoc ended with {result.returncode}")
            lines = result.stderr.decode(errors="replace").splitlines()
            raise FileErrors(_problems(lines, paths) or [ended])
        data = Path(folder, "out").read_bytes()
    return pb.FileDescriptorSet.FromString(data).file[:-1]  # The last is `_MAIN`.


def import_statement(name: str, kind: str = "") -> bytes:
    return f'import {kind} "{CEscape(name.encode(), False)}";'.encode()


def _as_set(files: Sequence[pb.FileDescriptorProto]) -> bytes:
    given = pb.FileDescriptorSet(file=files)
    for file in given.file:
        if file.edition >= pb.EDITION_2024:
            # Descriptors do not keep these two, and protoc's defaults are strict.
            features = file.options.features
            features.enforce_naming_style = features.STYLE_LEGACY
            features.default_symbol_visibility = features.VisibilityFeature.EXPORT_ALL
    return given.SerializeToString()


def _problems(lines: list[str], paths: Mapping[str, Path]) -> list[Problem]:
    """protoc's errors, without those that only follow from another."""
    lines = [line for line in lines if line.strip() and not _WARNING.search(line)]
    by_file = defaultdict(list)
    for error in filter(None, map(_ERROR.fullmatch, lines)):
        by_file[error[1].replace(os.sep, "/")].append((error[2], error[3]))
    problems = []
    for name, errors in by_file.items():
        file = paths.get(name, Path(name))
        clashes = defaultdict(list)
        for place, text in errors:
            if match := _DEFINED.fullmatch(text):
                other = paths.get(match[2], Path(match[2]))
                clashes[other].append((match[1].count("."), match[1], place))
        for other, symbols in clashes.items():
            _, symbol, place = min(symbols)  # The outermost name explains the rest.
            text = f'"{symbol}" is already defined in {display(other)}'
            problems.append(Problem(f"{display(file)}{place}: {text}", (other, file)))
        for place, text in () if clashes or name == _MAIN else errors:
            if _BAD_IMPORT.fullmatch(text):
                break
            text = f"{display(file)}{place}: {text}"
            problems.append(Problem(text, (file,), is_local=True))
    return problems or [Problem(line) for line in lines]
