"""A release that adds a kind of accessor must not change the names of the others."""

import pytest

from generator import pipeline
from generator.model import accessors, methods, scopes
from generator.model.accessors import Accessor, Kind

# Loaded now, or it would keep a table that a test has changed.
from generator.reference import support_views  # noqa: F401
from tests.official import compile_schema
from tests.support import write_files

SCHEMA = """
syntax = "proto3";
message M {
  repeated int32 set = 1;
  int32 first = 2;
  repeated int32 b = 3;
  int32 b_first = 4;
  repeated int32 clear = 5;
  int32 clear_first = 6;
  repeated int32 free = 7;
}
"""


@pytest.fixture
def files(tmp_path):
    return compile_schema(write_files(tmp_path, {"m.proto": SCHEMA}))


def _forget_rows():
    accessors.accessors_of.cache_clear()
    methods._rows.cache_clear()


@pytest.fixture
def add_row(monkeypatch):
    def add(pattern, tier):
        row = Accessor(
            Kind.SCALAR_LIST, pattern, "first", "The first of {}.", tier=tier
        )
        monkeypatch.setattr(accessors, "ACCESSORS", (*accessors.ACCESSORS, row))
        _forget_rows()

    yield add
    _forget_rows()


def names(files):
    return scopes.message_names(files.file[0].message_type[0], "M", frozenset())


def test_a_later_tier_yields_to_every_older_name(files, add_row):
    before = names(files)
    assert (before["set", "first"], before["clear", "first"]) == (
        "set_first",
        "clear_first_",
    )
    add_row("{}_first", tier=1)
    after = names(files)
    assert before.items() < after.items()
    assert {source: after[role, source] for role, source in after.keys() - before} == {
        "set": "set_first_",  # An older accessor of a higher field number has it.
        "b": "b_first_",
        "clear": "clear_first__",
        "free": "free_first",
    }


def test_a_later_tier_yields_to_a_name_that_gained_an_underscore(files, add_row):
    add_row("{}_first_", tier=1)
    assert names(files)["clear", "first"] == "clear_first_"
    assert names(files)["first", "clear"] == "clear_first__"


def test_the_same_tier_would_rename(files, add_row):
    add_row("{}_first", tier=0)
    assert names(files)["set", "first"] == "set_first_"


def test_one_row_reaches_the_module_the_stub_and_the_reference(files, add_row):
    add_row("{}_first", tier=1)
    outputs = pipeline.generate(files, pipeline.Options())
    assert "return _rt.first(self, 7)" in outputs["_m.py"]
    assert "def free_first(self) -> Self:" in outputs["_m.pyi"]
    assert any(
        "free_first" in outputs[p].replace("\\", "") for p in outputs if "/M.md" in p
    )
