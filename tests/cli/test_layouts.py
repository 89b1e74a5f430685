"""Repositories generate with the first command that one would type."""

import re
import shutil
from pathlib import Path

import pytest

from tests.cli import repositories as samples
from tests.cli.helpers import imported
from tests.cli.repositories import file_names, lay_out, schema
from tests.support import ROOT

LAYOUTS = ROOT / "tests" / "layouts"
# tests/slow/installed/test_modules.py has the package that this one needs.
CASES = sorted({path.name for path in LAYOUTS.iterdir()} - {"google-api-absent"})


@pytest.mark.parametrize("name", CASES)
def test_a_layout_does_what_its_case_says(generate, out, name):
    shutil.copytree(LAYOUTS / name, ".", dirs_exist_ok=True)
    arguments, statement, _ = Path("CASE").read_text().splitlines()
    summary = generate(*arguments.split()).out
    with imported(out):
        exec(statement, {})
    # Each file is read once, and no draft or copy at all.
    unread = {"draft.proto", "fake.proto"}
    names = {path.name for path in Path().rglob("*.proto")} - unread
    assert f"from {len(names)} .proto files" in summary


def test_a_duplicate_extension_is_named_in_full(refused):
    shutil.copytree(LAYOUTS / "duplicate-extension", ".", dirs_exist_ok=True)
    assert refused(".") == (
        "error: kiln/testdata/fake.proto:12:3: extension 100 of kiln.Recipe is already"
        " defined at kiln/glaze/glaze.proto:12:3\n"
        "To go on without those files, add --exclude kiln/testdata/fake.proto\n"
    )


@pytest.mark.parametrize(
    "text, cause",
    [
        ("version: v2\nmodules: [", "buf.yaml:2: expected"),
        ("version: v3", "version must be"),
        ("version: v2\nmodules: [p]", "each of modules must be a mapping"),
        ("version: v2\nmodules: [{path: gone}]", "gone is not a folder"),
        ("version: v2\nmodules: [{path: ..}]", ".. lies outside"),
        ("version: v1\nbuild: {excludes: p}", "excludes must be a list"),
        (b"version: v1 # caf\xe9", "is not YAML in UTF-8"),
    ],
)
def test_a_bad_buf_config(refused, text, cause):
    lay_out({"buf.yaml": text, "a.proto": samples.BROKEN})
    assert cause in refused("buf.yaml")
    # One that nobody named stops nothing.
    note, error = refused(".").splitlines()
    assert cause in note and note.endswith("ignored") and "nowhere/" in error


def test_the_note_counts_what_buf_omits_from_every_input(generate):
    lay_out({f"{n}/old/a.proto": samples.BROKEN for n in "ab"})
    lay_out({f"{n}/{n}.proto": schema(f"{n}.A") for n in "ab"})
    lay_out({"buf.yaml": samples.v1("a/old, b/old")})
    assert generate("a", "b").err == "note: buf.yaml leaves out 2 of the .proto files\n"


def test_files_that_differ_in_where_a_word_ends_are_no_copies(refused):
    text = 'syntax = "proto3"; message A {} message As {} message B { %s = 1; }'
    lay_out({"a/x.proto": text % "A s_id", "b/x.proto": text % "As _id"})
    assert "already defined" in refused(".")


def test_the_rules_of_protovalidate_need_no_source(generate, out):
    name = "buf/validate/validate.proto"
    lay_out({"p/a.proto": schema("p.A", name)})
    assert generate("p", "--only=p").err == f"note: took {name} from protovalidate\n"
    lay_out({f"mine/{name}": schema("buf.validate.Mine")})
    assert generate("p", "-Imine").err == ""
    assert file_names(out, ["buf.validate.Mine"]) == {"buf.validate.Mine": name}


def test_a_large_output_gets_a_note(generate, monkeypatch):
    monkeypatch.setattr("os.path.getsize", lambda path: 10**7)
    lay_out({"a.proto": schema("large.A")})
    assert re.search(r"holds [\d,]+ MB. --only NAME", generate(".").err)
    assert generate(".").err == ""
