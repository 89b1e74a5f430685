"""A generated package that a new one builds on, with `--extern`."""

from collections.abc import Sequence
from typing import NamedTuple

from google.protobuf.descriptor_pb2 import FileDescriptorProto


class Extern(NamedTuple):
    """A generated package whose classes the new package imports."""

    name: str  # As it is imported.
    externs: list[str]  # Its own externs, at any depth, nearest first.
    only: list[str]  # The `--only` that it was generated with.
    config_tools: bool  # False if it was generated with `--no-config-tools`.
    files: dict[str, FileDescriptorProto]  # Without those of its externs.


def externs_by_file(externs: Sequence[Extern]) -> dict[str, Extern]:
    """Maps the name of each .proto file to the first extern that has it."""
    return {name: extern for extern in reversed(externs) for name in extern.files}
