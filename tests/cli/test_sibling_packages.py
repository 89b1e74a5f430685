"""A package can bring the other packages of its distribution, where they do no harm."""

import time
from pathlib import Path

import pytest

from generator.inputs import load, read_externs
from generator.snapshot import Snapshot, has_changed
from tests.cli.helpers import protoc, write
from tests.cli.repositories import CLAY, POT, schema

EMPTY = "google/protobuf/empty.proto"
OWN = {"kiln/clay.proto": CLAY, "kiln/pot.proto": POT}
SIBLINGS = {
    "glaze/v1/glaze.proto": schema("glaze.Glaze", "kiln/clay.proto", EMPTY),
    "shelf/shelf.proto": schema("shelf.Shelf", "glaze/v1/glaze.proto"),
    "lone.proto": schema("lone.Lone"),
}
ALL = {*OWN, *SIBLINGS, EMPTY}


def install(name, sources):
    """Adds the modules of some sources to a distribution in `site`."""
    write("src", sources)
    assert protoc("-Isrc", "--python_out=site", *sources) == 0
    Path(f"site/{name}-1.dist-info").mkdir(exist_ok=True)
    with open(f"site/{name}-1.dist-info/RECORD", "a") as record:
        record.writelines(f"{n.replace('.proto', '_pb2.py')},,\n" for n in sources)


@pytest.fixture(autouse=True)
def site(here, monkeypatch):
    Path("site").mkdir()
    monkeypatch.setenv("PYTHONPATH", str(Path("site").absolute()))
    install("kilns", OWN | SIBLINGS)
    install("other", {"glaze/other.proto": schema("glaze.Other")})


def names(*inputs, module="kiln", **flags):
    return {file.name for file in load(inputs, modules=[module], **flags)}


def test_only_a_package_brings_them_and_only_when_asked():
    assert names(sibling_packages=True) == ALL
    assert names() == {*OWN}
    assert names(module="kiln.pot_pb2", sibling_packages=True) == {*OWN}
    assert names(sibling_packages=True, only=["lone"]) == {"lone.proto"}


def test_one_that_cannot_be_used_is_left_out():
    two_spellings = "optional bool aB = 1; optional bool a_b = 2;"
    install("kilns", {"again/clay.proto": CLAY})
    install("kilns", {"odd/odd.proto": schema("odd.Odd", body=two_spellings)})
    install("kilns", {f"{n}/a.proto": schema(f"{n}.A") for n in ("bad", "hidden")})
    write(".", {"site/bad/__init__.py": "1 / 0", "hidden.py": "open('ran', 'w')"})
    assert names(sibling_packages=True) == ALL
    assert not Path("ran").exists()


@pytest.mark.parametrize("name", ["ours.proto", "glaze/v1/glaze.proto"])
def test_one_that_conflicts_with_an_input_is_left_out_with_its_importers(name):
    folder = write("p", {name: schema("glaze.Glaze")})
    assert names(folder, sibling_packages=True) == {*OWN, "lone.proto", EMPTY, name}


def test_an_extern_keeps_its_own_files(cli):
    cli("src/glaze/v1/glaze.proto", "--no-docs", "--out=common")
    externs = read_externs(["common"])
    files = load([], modules=["kiln"], sibling_packages=True, externs=externs)
    assert {file.name for file in files} == ALL
    (glaze,) = (file for file in files if file.package == "glaze")
    assert glaze == externs[0].files[glaze.name]


@pytest.mark.parametrize("code", ["1 / 0", "import os; os._exit(3)"])
def test_a_repair_is_noticed(code):
    write("site", {"shelf/__init__.py": code})
    time.sleep(0.03)
    found = names(sibling_packages=True, snapshot=(snapshot := Snapshot()))
    assert {*OWN} <= found <= ALL - {"shelf/shelf.proto"}
    write("site", {"shelf/__init__.py": ""})
    assert has_changed(snapshot.record())
