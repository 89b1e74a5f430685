"""Generates a package where the running test can import it."""

import shutil
import sys

from tests.any_schema.exercise import Package
from tests.official import compile_schema
from tests.support import SCHEMAS, generate


def _importable(out, files):
    sys.path.insert(0, str(out.parent))
    return Package(out.name, files)


def from_sources(root, out):
    generate(root, out=out)
    return _importable(out, compile_schema(root))


def from_all_test_schemas(out):
    root = out.parent / "protos"
    own = [SCHEMAS / name for name in ("job", "kinds", "corners")]
    for folder in [*(SCHEMAS / "awkward").iterdir(), *own]:
        shutil.copytree(folder, root, dirs_exist_ok=True)
    return from_sources(root, out)


def from_set(files, out):
    path = out.parent / f"{out.name}.binpb"
    path.write_bytes(files.SerializeToString())
    generate(path, out=out)
    return _importable(out, files)
