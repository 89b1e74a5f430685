"""The independent answer: the official runtime, over a schema straight from protoc."""

import tempfile
from pathlib import Path

from google.protobuf import (
    __version__,
    descriptor_pb2,
    descriptor_pool,
    message_factory,
)

from tests.support import TOOL_PYTHON, succeed

IS_PURE_PYTHON = type(descriptor_pool.Default()) is descriptor_pool.DescriptorPool
# Before protobuf 6.33, the official JSON code cannot read or write a repeated extension.
HAS_REPEATED_EXTENSIONS = tuple(map(int, __version__.split(".")[:2])) >= (6, 33)


def protoc(root, *options):
    """Runs protoc on every file under `root`."""
    files = sorted(path.relative_to(root).as_posix() for path in root.rglob("*.proto"))
    succeed(TOOL_PYTHON, "-m", "grpc_tools.protoc", "-I.", *options, *files, cwd=root)


def compile_schema(root):
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "set.binpb"
        protoc(root, "--include_imports", f"-o{out}")
        return read_set(out)


def read_set(path):
    return descriptor_pb2.FileDescriptorSet.FromString(path.read_bytes())


class Official:
    """`Official(files)["demo.job.Job"]` is the official class."""

    def __init__(self, files):
        self.pool = descriptor_pool.DescriptorPool()
        self.files = [
            self.pool.AddSerializedFile(file.SerializeToString()) for file in files.file
        ]
        messages = [m for f in self.files for m in f.message_types_by_name.values()]
        for message in messages:
            message_factory.GetMessageClass(message)
            messages += message.nested_types

    def __getitem__(self, name):
        return message_factory.GetMessageClass(self.pool.FindMessageTypeByName(name))


def wire(message):
    """Deterministic bytes of an official message, whatever its fields are called."""
    return type(message).SerializePartialToString(message, deterministic=True)


def our_wire(message):
    """Deterministic bytes of one of our messages or builders."""
    if hasattr(type(message), "build_partial"):
        message = message.build_partial()
    return message.to_bytes(partial=True, deterministic=True)


def is_repeated(field):
    if hasattr(field, "is_repeated"):
        return field.is_repeated
    return field.label == field.LABEL_REPEATED


def is_required(field):
    if hasattr(field, "is_required"):
        return field.is_required
    return field.label == field.LABEL_REQUIRED


def is_map(field):
    return bool(field.message_type and field.message_type.GetOptions().map_entry)
