"""Reads schemas that are compiled already: descriptor sets and `_pb2` modules."""

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.message import DecodeError

from ..errors import InputError
from . import limits
from .merge import Offer


def read_set(path: Path) -> list[Offer]:
    with path.open("rb") as stream:
        data = stream.read(limits.MAX_BYTES + 1)
    limits.check_size(len(data), path)
    try:
        files = FileDescriptorSet.FromString(data).file
    except DecodeError:
        files = FileDescriptorSet().file
    if not files or not all(file.name for file in files):
        cause = "is corrupt, or is not a FileDescriptorSet" if data else "is empty"
        raise InputError(
            f"{path}: {cause}. A descriptor set is what"
            " `protoc --include_imports --descriptor_set_out=FILE` writes."
        )
    limits.check_count(len(files))
    return [Offer(file, str(path)) for file in files]


def read_modules(names: Sequence[str]) -> list[Offer]:
    """The schemas of `_pb2` modules, or of all those under packages, with imports."""
    # Other people's packages print, start threads and register options with the
    # runtime when imported, so that happens in a process of its own.
    script = Path(__file__).with_name("dump_modules.py")
    with tempfile.TemporaryDirectory() as temporary:
        out = Path(temporary, "out")
        result = subprocess.run(
            [sys.executable, "-P", "-B", script, out, *sorted(set(names))],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if result.returncode or not out.exists():
            last_words = result.stderr.strip().rpartition("\n")[2]
            raise InputError(
                out.read_text("utf-8", "replace")
                if out.exists()
                else f"Python ended with {result.returncode} while importing"
                f" {', '.join(names)}. {last_words}"
            )
        files = FileDescriptorSet.FromString(out.read_bytes()).file
    return [Offer(file, "the installed modules") for file in files]
