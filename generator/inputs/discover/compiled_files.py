"""Files that are descriptors already, and the descriptor sets that hold them."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet
from google.protobuf.message import DecodeError

from ...errors import InputError
from ...model.extern import Extern, externs_by_file
from ...snapshot import Snapshot
from . import limits

# A backslash, or a part that is empty, "." or "..".
_BAD_NAME = re.compile(r"\\|(^|/)\.{0,2}(/|$)")


class CompiledFile(NamedTuple):
    """A file's descriptor, and where it came from."""

    proto: FileDescriptorProto
    origin: str  # for messages
    source: Path | None = None  # if this run compiled it

    def rank(self) -> tuple[bool, int, bytes]:
        """Greatest for the copy to keep: a source, or the one with most comments."""
        data = self.proto.SerializeToString(deterministic=True)
        return self.source is not None, len(data), data


def extern_files(externs: Sequence[Extern]) -> dict[str, CompiledFile]:
    owners = externs_by_file(externs)
    return {name: CompiledFile(e.files[name], e.name) for name, e in owners.items()}


def read_descriptor_set(path: Path, snapshot: Snapshot) -> list[CompiledFile]:
    data = snapshot.read(path, limits.MAX_BYTES + 1)
    limits.check_size(len(data), path)
    with suppress(DecodeError):
        protos = FileDescriptorSet.FromString(data).file
        if protos and all(proto.name for proto in protos):
            limits.check_count(len(protos))
            return checked_files(protos, str(path))
    cause = "is corrupt, or is not a FileDescriptorSet" if data else "is empty"
    raise InputError(
        f"{path}: {cause}. A descriptor set is what"
        " `protoc --include_imports --descriptor_set_out=FILE` writes."
    )


def checked_files(
    protos: Iterable[FileDescriptorProto], origin: str
) -> list[CompiledFile]:
    """Refuses file names that protoc would not write, because they become paths."""
    files = [CompiledFile(proto, origin) for proto in protos]
    for proto, _, _ in files:
        # protobuf gives `bytes` for a string that is not UTF-8.
        if not isinstance(proto.package, str) or not isinstance(proto.syntax, str):
            raise InputError(f"{origin}: {proto.name!a} is corrupt")
        for name in (proto.name, *proto.dependency, *proto.option_dependency):
            if not is_valid_name(name):
                raise InputError(
                    f"{origin}: {name!a} is not a valid name for a .proto file"
                )
    return files


def is_valid_name(name: object) -> bool:
    """Whether this can be the name of a .proto file in an import."""
    return isinstance(name, str) and name.isprintable() and not _BAD_NAME.search(name)
