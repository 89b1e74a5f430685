"""A run with nothing to do reads no schema, and that never changes a result."""

import os
import shutil
import sys
import time
from pathlib import Path

import pytest

from tests.cli.helpers import make_set, protoc, tree, write
from tests.cli.repositories import CLAY, POT, schema
from tests.support import ROOT, run

SMALL = "--no-docs", "--no-config-tools"
STAMP = Path("generated/__pycache__/protobuilders.stamp")
WET_CLAY = schema("kiln.Clay", body="optional int32 water = 1;")


def edit(path, old, new):
    """Keeps the file's inode and mtime."""
    status, data = os.stat(path), Path(path).read_bytes()
    assert old in data
    Path(path).write_bytes(data.replace(old, new))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.fixture
def settle(cli, monkeypatch):
    """Runs twice, the second time with no way to read a schema. Returns the output."""

    def call(*arguments):
        time.sleep(0.03)  # A module that is newer than this counts as changed.
        first = cli(*arguments)
        with monkeypatch.context() as patch:
            patch.setattr("generator.regenerate.load", None)
            second = cli(*arguments)
            assert "is up to date" in cli(*arguments, "--check").out
        assert ": 0 files written" in second.out and second.err == first.err
        assert second.out.partition("from")[2] == first.out.partition("from")[2]
        return tree()

    return call


@pytest.fixture
def noticed(cli, settle):
    """Requires a run to change the output to what a run without a stamp would write."""

    def call(*arguments):
        before = tree()
        cli(*arguments, "--check", expect=1)
        assert settle(*arguments) != before
        STAMP.rename("stamp")
        cli(*arguments, "--check")
        os.rename("stamp", STAMP)

    return call


def test_a_change_of_the_sources(settle, noticed):
    write(".", {"p/pot.proto": POT, "lib/kiln/clay.proto": CLAY, "first/a.txt": ""})
    arguments = "p", "-Ifirst", "-Ilib", *SMALL
    settle(*arguments)
    edit("p/pot.proto", b"= 1", b"= 2")
    noticed(*arguments)
    edit("lib/kiln/clay.proto", b"proto2", b"proto3")
    noticed(*arguments)
    write("first", {"kiln/clay.proto": WET_CLAY})
    noticed(*arguments)
    write("p", {"new/lid.proto": schema("kiln.Lid")})
    noticed(*arguments)
    os.remove("p/new/lid.proto")
    noticed(*arguments)


def test_a_change_of_a_flag_or_a_setting(settle, noticed):
    write(".", {"kiln/clay.proto": CLAY, "kiln/pot.proto": POT})
    make_set("clay.binpb", ".", "kiln/clay.proto")
    table = '[tool.protobuilders]\ninputs = ["."]\ndocs = false\nconfig-tools = false\n'
    write(".", {"pyproject.toml": table + 'only = ["kiln.Clay"]'})
    settle()
    edit("pyproject.toml", b"only", b"#nly")
    noticed()
    for flags in (["--exclude=kiln/pot.proto"], ["--docs"], ["--config-tools"], []):
        noticed(*flags)
    noticed("clay.binpb")
    edit("clay.binpb", b"Clay", b"Sand")
    noticed("clay.binpb")


def test_a_change_of_an_extern(cli, settle, noticed):
    write(".", {"p/pot.proto": POT, "lib/kiln/clay.proto": CLAY})
    cli("lib", "--out=base", *SMALL)
    settle("p", "--extern=base", *SMALL)
    edit("lib/kiln/clay.proto", b"{}", b"{ option deprecated = true; }")
    cli("lib", "--out=base", *SMALL)
    noticed("p", "--extern=base", *SMALL)


def test_a_change_of_an_installed_module(settle, noticed, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(write("site", {"a.txt": ""}).absolute()))
    os.mkdir("generated")  # A new package in the current folder would be a change too.
    for step, clay in (settle, CLAY), (noticed, WET_CLAY):
        write("src", {"kiln/clay.proto": clay})
        assert protoc("-Isrc", "--python_out=site", "kiln/clay.proto") == 0
        step("--from-module=kiln.clay_pb2", *SMALL)


def test_a_change_of_the_output(cli, settle):
    arguments = write("p", {"clay.proto": CLAY}), "--exclude=typo", *SMALL
    good = settle(*arguments)
    edit("generated/kiln/_clay.py", b"Clay", b"Sand")
    said = cli(*arguments).err
    assert "typo matches no input" in said and "edited by hand" in said
    assert "edited by hand" not in cli(*arguments).err
    shutil.rmtree("generated/.protobuilders-edited")
    for name in ("kiln/_clay.pyi", ".protobuilders.json"):
        os.remove(f"generated/{name}")
        assert settle(*arguments) == good
    edit(STAMP, b"typo matches", b"type matches")
    assert "typo matches no input" in cli(*arguments).err


def test_a_change_of_the_generator():
    for name in ("generator", "templates"):
        shutil.copytree(ROOT / name, name)
    write("p", {"clay.proto": CLAY})

    def imported():
        result = run(sys.executable, "-Ximporttime", "-m", "generator", "p", *SMALL)
        assert result.returncode == 0, result.stderr
        return {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}

    heavy = {"google.protobuf", "grpc_tools", "jinja2"}
    assert heavy <= imported()
    assert not heavy & imported()
    edit("templates/python/stub.pyi.j2", b"The types", b"All types")
    imported()
    assert "All types" in Path("generated/kiln/_clay.pyi").read_text()
    edit("generator/model/methods.py", b"Takes each field", b"Takes any field")
    imported()
    assert "Takes any field" in Path("generated/kiln/_clay.pyi").read_text()
