"""Small schemas, and ways to look at what was generated."""

import importlib
import json
import sys
from contextlib import contextmanager
from pathlib import Path

from google.protobuf import text_format
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet
from grpc_tools import protoc as grpc_protoc

from tests.support import read_tree, write_files

MANIFEST = ".protobuilders.json"
WELL_KNOWN = Path(grpc_protoc.__file__).parent / "_proto"

SHOP = {
    "shop/money/coin.proto": """syntax = "proto3";
package shop.money;
// A round piece of metal.
message Coin { int32 face_value = 1; }
""",
    "shop/till/till.proto": """syntax = "proto3";
package shop.till;
import "shop/money/coin.proto";
// Holds the takings.
// Emptied at night.
message Till { optional shop.money.Coin last_coin = 1; }
""",
}


def write(root, files):
    return write_files(Path(root), files)


def tree(root="generated"):
    return read_tree(Path(root))


def listed(root="generated"):
    return json.loads(Path(root, MANIFEST).read_bytes())["files"]


def proto3(body, package="p"):
    return f'syntax = "proto3";\npackage {package};\n{body}\n'


def protoc(*arguments):
    """Stock protoc; returns its exit code."""
    return grpc_protoc.main(["protoc", *map(str, arguments), f"-I{WELL_KNOWN}"])


def make_set(path, root, *names, imports=True, comments=True):
    flags = ["--include_imports"] * imports + ["--include_source_info"] * comments
    assert protoc(f"-I{root}", f"-o{path}", *flags, *names) == 0
    return FileDescriptorSet.FromString(Path(path).read_bytes())


def save_set(path, *files):
    """Writes a set of descriptors, or of their text forms."""
    files = [
        text_format.Parse(file, FileDescriptorProto()) if type(file) is str else file
        for file in files
    ]
    Path(path).write_bytes(FileDescriptorSet(file=files).SerializeToString())
    return path


@contextmanager
def imported(folder="generated"):
    """Gives a function that finds a generated name, such as `shop.till.Till`."""
    folder = Path(folder).absolute()

    def is_ours(name):
        return name.partition(".")[0] == folder.name

    def find(name):
        package, _, last = f"{folder.name}.{name}".rpartition(".")
        try:
            return getattr(importlib.import_module(package), last, None)
        except ModuleNotFoundError as error:
            assert f"{package}.".startswith(f"{error.name}.")
            return None

    others = {
        name: sys.modules.pop(name) for name in list(sys.modules) if is_ours(name)
    }
    sys.path.insert(0, str(folder.parent))
    importlib.invalidate_caches()
    try:
        yield find
    finally:
        sys.path.remove(str(folder.parent))
        for name in list(filter(is_ours, sys.modules)):
            del sys.modules[name]
        sys.modules.update(others)
