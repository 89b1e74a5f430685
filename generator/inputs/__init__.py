"""Folders, .proto files and descriptor sets in; one descriptor set out."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from ..errors import InputError


def load(inputs: Sequence[Path], include: Sequence[Path]) -> FileDescriptorSet:
    from grpc_tools import protoc

    result = FileDescriptorSet()
    roots = [*include]
    sources = []
    for path in sorted(inputs):
        if path.is_dir():
            roots.append(path)
            sources += sorted(path.rglob("*.proto"))
        elif path.suffix == ".proto":
            roots.append(path.parent)
            sources.append(path)
        else:
            result.MergeFromString(path.read_bytes())
    if sources:
        roots.append(Path(protoc.__file__).parent / "_proto")
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder, "set")
            flags = ["--include_imports", "--include_source_info", f"-o{out}"]
            flags += [f"-I{root}" for root in roots]
            if protoc.main(["protoc", *flags, *map(str, sources)]):
                raise InputError("protoc failed")
            result.MergeFromString(out.read_bytes())
    unique = {file.name: file for file in result.file}
    return FileDescriptorSet(file=unique.values())
