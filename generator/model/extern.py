"""A generated package that a new one builds on, with `--extern`."""

from collections.abc import Sequence
from typing import NamedTuple

from google.protobuf.descriptor_pb2 import FileDescriptorProto


class Extern(NamedTuple):
    """A generated package whose classes the new package imports."""

    name: str  # as it is imported
    externs: list[str]  # all that it builds on, nearest first
    only: list[str]  # the `--only` that it was generated with
    config_tools: bool  # whether it was generated with them
    files: dict[str, FileDescriptorProto]  # its own, without those of its externs


def externs_by_file(externs: Sequence[Extern]) -> dict[str, Extern]:
    """Maps the name of each .proto file to the first extern that has it."""
    return {name: extern for extern in reversed(externs) for name in extern.files}
