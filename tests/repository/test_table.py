"""The table of files, YAML files of several documents, and commands on many files."""

import itertools
import json
import os
from pathlib import Path

import pytest

from tests.repository.schemas import SCHEMA, SERVICE
from tests.support import read_tree

TABLE = """
inputs = ["protos"]

[[files]]
match = ["gates/*/config.pbtxt", "probes/**/*.cfg"]
type = "mesh.v1.Gateway"
format = "text"

[[files]]
match = ["deploy/*.yaml"]
when = { kind = "Service", metadata.live = true }
at = "spec"
type = "mesh.v1.Service"
"""
DEPLOY = """\
\ufeff# The first.\r
---\r
kind: Other\r
spec: {anything: [0644, yes]}\r
---\r
---  # An empty one is above.\r
kind: Service\r
metadata: {live: true}\r
spec:\r
    name: 'a'   # Its name.\r
status: |\r
  --- text\r
...\r
---\r
spec: {retry_count: 2}\r
kind: "Service"\r
metadata:\r
  live: true"""
REPOSITORY = {
    **SCHEMA,
    "protobuilders.toml": TABLE,
    "gates/a/config.pbtxt": "port: 1\n",
    "gates/a/labels.pbtxt": "item {}",
    "probes/x/y/b.CFG": "port: 2\n",
    "deploy/all.yaml": DEPLOY,
    "deploy/other.yaml": "kind: Other",
}


def test_check_without_arguments_takes_the_table(config, monkeypatch):
    summary = "3 files (4 configs) checked, no errors; 1 file of no known type skipped."
    assert config("check", REPOSITORY) == (0, [summary], [])
    Path("deploy/all.yaml").write_text(DEPLOY.replace("count: 2", "count: x"), "utf-8")
    Path("probes/c.cfg").write_text("prt: 1")
    monkeypatch.chdir("deploy")
    code, _, (first, second) = config("check")
    assert code == 1 and first.startswith("../probes/c.cfg:1:1: mesh.v1.Gateway has no")
    assert second.endswith("all.yaml:15:21: retry_count: expected an integer, got 'x'")
    assert config("check --exclude all.yaml --exclude ../probes/c.cfg")[::2] == (0, [])


def test_the_table_may_be_in_pyproject(config):
    table = "[tool.protobuilders]" + TABLE.replace("[[", "[[tool.protobuilders.")
    files = {**REPOSITORY, "pyproject.toml": table}
    assert "both have settings" in config("check", files).err[0]
    os.remove("protobuilders.toml")
    assert config("check").code == 0


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("deploy/*", "deplyo/*", "entry 2 of [[files]] matches no file: deplyo/*.yaml"),
        ('"Service",', '"Servce",', "entry 2 of [[files]] matches no file: none fits"),
        ("v1.Gateway", "v1.Gatewy", "entry 1 of [[files]]: type: the schema has no"),
        ('type = "mesh.v1.Gateway"', "", "entry 1 of [[files]] needs `type`"),
        ("format =", "fromat =", 'unknown key "fromat". Did you mean "format"?'),
        ('"text"', '"proto"', "format must be one of text, json, yaml, binary"),
        ('"spec"', '"spec["', "at must be a path"),
        ('"spec"', '"sepc"', "all.yaml:7:1: expected the key 'sepc' here"),
        ("live = true", "live = []", "when must be keys with plain values"),
        ('["deploy/*.yaml"]', '["/etc/*"]', "match must be a list of relative globs"),
        ("[[files]]", "[files]", "protobuilders.toml: "),
    ],
)
def test_a_bad_table(config, old, new, error):
    files = {**REPOSITORY, "protobuilders.toml": TABLE.replace(old, new)}
    code, _, errors = config("check", files)
    assert code == 1 and error in errors[0]


def test_set_leaves_other_documents_and_the_envelope(config):
    code, out, _ = config("set deploy name=b", REPOSITORY)
    assert (code, out[0]) == (0, 'deploy/all.yaml:10: name: "a" -> "b"')
    expected = DEPLOY.replace("'a'", "'b'").replace("{retry", '{name: "b", retry')
    assert Path("deploy/all.yaml").read_bytes() == expected.encode()
    assert config("get deploy/all.yaml retry_count").out == [
        "deploy/all.yaml:10: 0",
        "deploy/all.yaml:15: 2",
    ]


def test_set_does_not_change_the_envelope_through_an_anchor(config):
    text = "kind: Service\nspec: {name: &n a}\nmetadata: {live: true, name: *n}\n"
    code, _, errors = config(
        "set deploy/a.yaml name=b", {**REPOSITORY, "deploy/a.yaml": text}
    )
    assert code == 1 and "&n is also used on line 3" in errors[0]


def test_several_messages_in_one_document(config):
    table = 'inputs = ["protos"]\n[[files]]\nmatch = "*.json"\nat = "items[*].my"\ntype = "Gateway"'
    text = '{"items": [{"my": {"port": 1}}, {"my": {"port": 22}}], "port": 1}'
    files = {**SCHEMA, "protobuilders.toml": table, "a.json": text}
    assert config("set a.json port=333", files).code == 0
    assert Path("a.json").read_text() == text.replace("1}}", "333}}").replace(
        "22", "333"
    )


def test_each_document_is_a_config(config):
    files = {**SCHEMA, "a.yaml": "name: a\n---\nname: b\n", "b.yaml": "name: c"}
    assert config(f"check a.yaml {SERVICE}", files).out == [
        "1 file (2 configs) checked, no errors."
    ]
    assert config(f"diff a.yaml b.yaml {SERVICE}").out == [
        'b.yaml: name: "a" -> "c"',
        "a.yaml:3: is not in b.yaml",
    ]
    assert config(f"convert a.yaml -o c.yaml {SERVICE}").code == 0
    assert config("diff a.yaml c.yaml --schema protos") == (0, [], [])
    assert "holds 2 configs" in config(f"convert a.yaml -o c.json {SERVICE}").err[0]


ROUTES = {
    **SCHEMA,
    "c/a.yaml": "routes:\n- forward: {host: a}\n- redirect: b\n- prefix: c\n",
    "c/b.txtpb": 'by_host { key: "k" value { prefix: "p" } }\n',
}


def test_a_wildcard_reaches_each_element_but_switches_no_oneof(config):
    line = f"set c 'routes[*].forward.timeout=3' 'by_host[*].prefix=q' {SERVICE}"
    assert config(line, ROUTES).out[-1] == "Wrote 2 of 2 files."
    assert config(f"get c 'routes[*].forward.timeout' {SERVICE}").out == [
        "c/a.yaml: routes[0].forward.timeout: 3",
        "c/a.yaml: routes[2].forward.timeout: 3",
    ]
    assert "- redirect: b\n" in Path("c/a.yaml").read_text()
    assert config(f"get c/b.txtpb 'by_host[*].prefix' {SERVICE}").out == ["q"]
    assert config(f"set c/a.yaml 'routes[*]=null' {SERVICE}").code == 0
    assert config(f"get c/a.yaml routes {SERVICE}").out == ["[]"]


@pytest.mark.parametrize(
    ("assignment", "error"),
    [
        ("modes[*]=FAST", "the [*] in assignment 1 matches nothing"),
        ("routes[*].prefx=a", "did you mean 'prefix'?"),
        ("routes[0].prefix=a", "c/b.txtpb: routes[0]: index 0 is out of range"),
    ],
)
def test_set_changes_all_files_or_none(config, assignment, error):
    code, _, errors = config(f"set c/a.yaml c/b.txtpb '{assignment}' {SERVICE}", ROUTES)
    assert code == 1 and error in errors[0]
    assert {name: data.decode() for name, data in read_tree(Path()).items()} == ROUTES


@pytest.mark.parametrize("failing", ["fsync", "replace"])
def test_a_write_that_fails_half_way_is_undone(config, monkeypatch, failing):
    assert config(f"check c {SERVICE}", ROUTES).code == 0
    real, calls = getattr(os, failing), itertools.count(1)

    def second_fails(*arguments):
        if next(calls) == 2:
            raise OSError(28, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(os, failing, second_fails)
    code, _, errors = config(f"set c name=x {SERVICE}")
    # The files are written at once, and then replaced in order.
    files = ["c/a.yaml", "c/b.txtpb"] if failing == "fsync" else ["c/b.txtpb"]
    assert code == 1
    assert errors in ([f"{file}: No space left on device"] for file in files)
    assert {name: data.decode() for name, data in read_tree(Path()).items()} == ROUTES


PROBLEMS = {
    **SCHEMA,
    "c/a,b:%.yaml": 'retry_count: "1%\\n"\n',
    "c/b.yaml": "\nold_flag: true\n",
    "c/c.json": "{",
}


def test_json_output(config):
    code, out, err = config(
        f"check c gone.yaml {SERVICE} --output-format json", PROBLEMS
    )
    assert (code, err) == (1, ["3 of 4 files failed, 1 warning."])
    found = json.loads("".join(out))
    assert found[1] == {
        "file": "c/b.yaml",
        "line": 2,
        "column": 1,
        "path": "old_flag",
        "rule": "deprecated",
        "severity": "warning",
        "message": "mesh.v1.Service.old_flag is deprecated",
    }
    assert [(each["file"], each["line"], each["path"]) for each in found] == [
        ("c/a,b:%.yaml", 1, "retry_count"),
        ("c/b.yaml", 2, "old_flag"),
        ("c/c.json", 1, ""),
        ("gone.yaml", None, ""),
    ]
    code, out, _ = config("check c --schema protos --type Nope --output-format json")
    assert code == 1 and "Nope" in json.loads("".join(out))[0]["message"]


def test_github_output(config):
    assert config(f"check c {SERVICE} --output-format github", PROBLEMS).out[:2] == [
        "::error file=c/a%2Cb%3A%25.yaml,line=1,col=14::retry_count: expected an integer,"
        " got '1%25\\n'",
        "::warning file=c/b.yaml,line=2,col=1::old_flag: mesh.v1.Service.old_flag is"
        " deprecated [deprecated]",
    ]
