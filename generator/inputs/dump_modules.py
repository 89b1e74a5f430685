"""A script: `dump_modules.py OUT MODULE...` writes the modules' schemas to OUT.

On failure it writes the reason there instead and exits 1.
"""

import importlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType


class Refusal(Exception):
    pass


def _import(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except (Exception, SystemExit) as error:
        absent = isinstance(error, ModuleNotFoundError) and error.name
        if absent and f"{name}.".startswith(f"{absent}."):
            raise Refusal(
                f"{name}: no such module in the current folder or in {sys.prefix}."
                " Install it in the same environment as protobuilders."
            ) from None
        raise Refusal(
            f"{name}: importing it raised {type(error).__name__}: {error}"
        ) from None


def _modules(name: str) -> Iterator[ModuleType]:
    module = _import(name)
    yield module
    # By file, because pkgutil does not see folders without an __init__.py.
    for folder in getattr(module, "__path__", ()):
        for path in sorted(Path(folder).rglob("*_pb2.py")):
            parts = path.relative_to(folder).with_suffix("").parts
            if not any("." in part for part in parts):
                yield _import(".".join([name, *parts]))


def _dump(names: list[str]) -> bytes:
    from google.protobuf.descriptor import FileDescriptor
    from google.protobuf.descriptor_pb2 import FileDescriptorSet

    pending: list[FileDescriptor] = []
    for name in names:
        found = [vars(module).get("DESCRIPTOR") for module in _modules(name)]
        files = [file for file in found if isinstance(file, FileDescriptor)]
        if not files:
            raise Refusal(f"{name}: is not a _pb2 module, nor a package that has any")
        pending += files
    result = FileDescriptorSet()
    seen = set()
    while pending:
        file = pending.pop()
        if file not in seen:
            seen.add(file)
            result.file.add().MergeFromString(file.serialized_pb)
            pending += file.dependencies
    return result.SerializeToString()


def main(out: Path, names: list[str]) -> int:
    # This runtime keeps a schema's bytes as protoc wrote them, and still loads
    # modules that are too old for upb.
    os.environ["PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION"] = "python"
    sys.path.insert(0, os.getcwd())
    try:
        out.write_bytes(_dump(names))
    except Refusal as refusal:
        out.write_text(str(refusal), "utf-8", "replace")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
