"""A snapshot of a load says "changed" after every change that could alter the result."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import google.protobuf
import pytest

from generator.inputs import load, read_externs
from generator.paths import Pattern, Root
from generator.snapshot import Snapshot, has_changed
from tests.cli.helpers import make_set, protoc, write
from tests.cli.repositories import CLAY, POT, lay_out, schema

TOOL = schema("t.Tool")


def record_of(*inputs, extern=(), **flags):
    time.sleep(0.03)  # A module that is newer than this counts as changed.
    snapshot = Snapshot()
    externs = read_externs(extern, snapshot=snapshot)
    load([*map(Path, inputs)], externs=externs, snapshot=snapshot, **flags)
    record = json.loads(json.dumps(snapshot.record()))
    assert not has_changed(record)
    return record


def edit(path):
    """Changes the last byte, and keeps the file's inode, size and mtime."""
    status, data = os.stat(path), Path(path).read_bytes()
    Path(path).write_bytes(data[:-1] + bytes([data[-1] ^ 1]))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def assert_noticed(record, *paths):
    """Adds each file in turn, and takes it away again with the folders made for it."""
    for path in map(Path, paths):
        new = [each for each in (path, *path.parents) if not each.exists()][-1]
        write(".", {path: ""})
        assert has_changed(record), path
        shutil.rmtree(new) if new.is_dir() else new.unlink()
        assert not has_changed(record), path


@pytest.fixture
def repository():
    """An input that finds one import in place 5, and others through a link and a set."""
    write("src", {"tool.proto": TOOL})
    make_set("tool.binpb", "src", "tool.proto")
    files = {
        "repo/go.mod": "module example.org/kiln\n",
        "repo/buf.yaml": "version: v1\n",
        "repo/api/pot.proto": POT + 'import "tool.proto"; import "link.proto";',
        "repo/api/old/draft.proto": "not a schema",
        "lib/deep/kiln/clay.proto": CLAY,
        "lib/link.proto": Path("../one.proto"),
        "one.proto": schema("p.Linked"),
        "two.proto": schema("p.Linked"),
    }
    lay_out(files)
    flags = {"include": [Root(Path("lib"))], "exclude": [Pattern("old")]}
    return record_of("repo/api", "tool.binpb", skip=Path("repo/api/pb"), **flags)


def test_an_edit_of_any_file_that_was_read(repository):
    sources = "repo/api/pot.proto", "lib/deep/kiln/clay.proto", "one.proto"
    for path in (*sources, "tool.binpb", "repo/go.mod", "repo/buf.yaml"):
        edit(path)
        assert has_changed(repository), path
        edit(path)
        assert not has_changed(repository), path
        os.rename(path, "aside")
        assert has_changed(repository), path
        os.rename("aside", path)


def test_a_new_file_where_one_was_looked_for(repository):
    inputs = "repo/api/new.proto", "repo/api/new/folder/new.PROTO"
    shadows = "lib/tool.proto", "lib/kiln/clay.proto", "kiln/clay.proto"
    configs = "repo/api/buf.yaml", "repo/buf.work.yaml", "lib/go.mod", "go.mod"
    markers = "repo/api/.git", "repo/api/old/pyvenv.cfg", "old"
    assert_noticed(repository, *inputs, *shadows, "lib/x/kiln/clay.proto")
    assert_noticed(repository, *configs, *markers)


def test_a_link_that_leads_elsewhere(repository):
    os.remove("lib/link.proto")
    os.symlink("../two.proto", "lib/link.proto")
    assert has_changed(repository)


def test_what_changes_nothing(repository):
    write("repo/api", {"a.yaml": "", "pb/__init__.py": "", ".hidden/a.proto": ""})
    write(".", {"repo/api/pot.proto": Path("repo/api/pot.proto").read_bytes()})
    edit("repo/api/old/draft.proto")
    assert not has_changed(repository)


def test_another_folder_or_search_path(repository, monkeypatch):
    with monkeypatch.context() as patch:
        patch.chdir("repo")
        assert has_changed(repository)
    monkeypatch.setenv("PYTHONPATH", "elsewhere")
    assert has_changed(repository)


@pytest.mark.parametrize("record", [[], None, {"a": 1}, [[]], [["x", 1]], [[[], 1]], 7])
def test_a_damaged_record(record):
    assert has_changed(record)


def test_an_extern(cli):
    cli(write("clay", {"kiln/clay.proto": CLAY}), "--no-docs", "--out=src/common")
    record = record_of(write("p", {"pot.proto": POT}), extern=["common"])
    assert_noticed(record, "common/protobuilders/_schema/index.py")
    (module,) = Path("src/common/protobuilders/_schema").rglob("*clay*.py")
    edit(module)
    assert has_changed(record)


@pytest.fixture
def site():
    """The packages of an environment, `env`, that has `kiln.clay_pb2`."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "env"], check=True)
    (site,) = Path("env").glob("lib/*/site-packages")
    runtime = Path(google.protobuf.__file__).parents[2]
    write(site, {"runtime.pth": f"{runtime}\n\n", "kiln/__init__.py": "import helper"})
    write(".", {site / "helper.py": "#\n", "src/kiln/clay.proto": CLAY})
    assert protoc("-Isrc", f"--python_out={site}", "kiln/clay.proto") == 0
    return site


def test_new_modules(site):
    write(".", {"kiln/server.yaml": "", site / "kiln/empty/notes.txt": ""})
    record = record_of(modules=["kiln"], python="env")
    added = "kiln/new_pb2.py", "kiln/empty/new_pb2.py", "kiln-2.dist-info/RECORD"
    assert_noticed(record, *(site / name for name in (*added, "new.pth")))
    assert_noticed(record, "helper.py", "kiln/__init__.py")
    write(".", {"a.yaml": "", "kiln/b.yaml": "", site / "kiln/__pycache__/a.pyc": ""})
    assert not has_changed(record)
    os.remove("env/bin/python")
    assert has_changed(record)


@pytest.mark.parametrize(
    "file", ["kiln/clay_pb2.py", "helper.py", "runtime.pth", "../../../pyvenv.cfg"]
)
def test_an_edit_in_the_environment(site, file):
    record = record_of(modules=["kiln.clay_pb2"], python="env")
    edit(site / file)
    assert has_changed(record)


def test_a_module_that_is_edited_during_the_load(site):
    write(site, {"helper.py": "open(__file__, 'a').write('#')"})
    time.sleep(0.03)
    load([], modules=["kiln"], python="env", snapshot=(snapshot := Snapshot()))
    assert has_changed(snapshot.record())


def test_an_import_from_an_installed_package(site):
    record = record_of(write("p", {"pot.proto": POT}), python="env")
    assert_noticed(record, site / "kiln/clay.proto", "kiln/clay.proto")
    edit(site / "kiln/clay_pb2.py")
    assert has_changed(record)


def test_an_upgrade_of_our_libraries_is_seen_without_importing_them(repository):
    program = """
import json, pathlib, sys
from generator.snapshot import has_changed
sys.path.insert(0, sys.argv[1])
changed = has_changed(json.loads(pathlib.Path("record.json").read_text()))
heavy = {"generator.inputs", "google.protobuf", "grpc_tools", "yaml"}
print(changed, heavy & sys.modules.keys())
"""
    write(".", {"a/grpc_tools/__init__.py": "", "b/google/protobuf/__init__.py": ""})
    write(".", {"record.json": json.dumps(repository)})
    for folder, changed in {"none": False, "a": True, "b": True}.items():
        result = subprocess.check_output([sys.executable, "-c", program, folder])
        assert result.decode() == f"{changed} set()\n"


def test_an_upgrade_in_place(monkeypatch):
    write("lib", {"some_library/__init__.py": "version = 2"})
    monkeypatch.syspath_prepend("lib")
    time.sleep(0.03)
    (snapshot := Snapshot()).library("some_library")
    assert not has_changed(snapshot.record())
    edit("lib/some_library/__init__.py")
    assert has_changed(snapshot.record())
