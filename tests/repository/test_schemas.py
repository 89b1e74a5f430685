"""The commands take a schema directly, and keep its package in the user's cache."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.repository.schemas import MESH, SCHEMA, SERVICE
from tests.support import ROOT, read_tree, write_files

FINE = (0, ["1 file checked, no errors."], [])
HEADER = "# proto-file: protos/mesh/v1/mesh.proto\n# proto-message: Service\n"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """A cache of the test's own."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "protobuilders"


def test_every_command_takes_a_schema_and_writes_nothing_else(config):
    files = {**SCHEMA, "a.yaml": "name: a\n", "b.json": '{"name": "b"}'}
    assert config(f"check a.yaml {SERVICE}", files) == FINE
    assert config(f"get a.yaml name {SERVICE}").out == ["a"]
    assert config(f"diff a.yaml b.json {SERVICE}").out == ['name: "a" -> "b"']
    assert config(f"convert b.json -o - --to text {SERVICE}").out[-1] == 'name: "b"'
    assert '"retryCount"' in "".join(config(f"schema -o - {SERVICE}").out)
    assert config(f"set a.yaml name=a {SERVICE}").out == ["a.yaml already says so."]
    found = {path.as_posix() for path in Path().rglob("*") if path.is_file()}
    assert found == set(files)


def test_the_settings_give_the_schema_if_there_is_no_package(config):
    files = {**SCHEMA, "protobuilders.toml": 'inputs = ["protos"]', "a.yaml": "name: a"}
    assert config("check a.yaml --type mesh.v1.Service", files) == FINE


def test_a_header_leads_to_its_schema(config):
    address = "https://example.com/team/repo/blob/main/protos/"
    files = {
        **SCHEMA,
        "deep/er/a.cfg": HEADER + 'name: "a"',
        "deep/b.txtpb": HEADER.replace("protos/", address) + "nme: 1",
        "deep/c.txtpb": HEADER.replace("mesh.proto", "gone.proto"),
    }
    code, out, (typo, missing) = config("check deep", files)
    assert (code, out) == (1, ["2 of 3 files failed."])
    assert typo.startswith("deep/b.txtpb:3:1: mesh.v1.Service has no field 'nme'")
    assert "found no protos/mesh/v1/gone.proto in the folders above it" in missing


def test_a_header_imports_the_types_of_an_any(config):
    body = "plugin { [type.googleapis.com/Extra] { on: true } }"
    files = {
        **SCHEMA,
        "extra.proto": 'syntax = "proto3"; message Extra { bool on = 1; }',
    }
    (error,) = config("check a.txtpb", {**files, "a.txtpb": HEADER + body}).err
    assert "the schema has no message 'Extra'" in error and "# proto-import:" in error
    with_import = f"{HEADER}# proto-import: extra.proto\n{body}"
    assert config("check a.txtpb", {"a.txtpb": with_import}) == FINE


def test_python_configs_and_policies_import_the_cached_package(config, tmp_path):
    """Also what only the environment of `--python` has."""
    venv = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    (site,) = venv.glob("lib/*/site-packages")
    write_files(site, {"team/__init__.py": 'NAME = "x"', "team/py.typed": ""})
    policy = """
from collections.abc import Iterator
from generated.mesh.v1 import Service
from generated.protobuilders import Violation, policy

@policy(Service)
def named_well(service: Service) -> Iterator[Violation]:
    if len(service.name) < 2:
        yield Violation("name", "is too short")
"""
    source = "import team\nfrom generated.mesh.v1 import Service\nconfig = Service(name=team.NAME)"
    files = {**SCHEMA, "rules.py": policy, "c.py": source}
    result = config(
        f"check c.py --policy rules.py --schema protos --python {venv}", files
    )
    assert result.err == ["c.py:3:10: name: is too short [named_well]"]
    assert {path.name for path in Path().iterdir()} == {"protos", "rules.py", "c.py"}


def test_the_error_for_no_type_suggests_one(config):
    files = {**SCHEMA, "a.yaml": "port: 80\nhosts: [a]\n"}
    assert config("check a.yaml --schema protos", files).err == [
        "a.yaml: name its message; its keys fit --type mesh.v1.Gateway"
    ]


def test_a_file_of_another_type_gets_two_lines(config):
    files = {**SCHEMA, "a.txtpb": "port: 1\n" + 'hosts: "a"\n' * 500}
    assert config(f"check a.txtpb {SERVICE}", files).err == [
        "a.txtpb:1:1: this file seems to be of the wrong type: mesh.v1.Service lacks all"
        " of its top-level keys; it fits mesh.v1.Gateway",
        "a.txtpb:1:1: mesh.v1.Service has no field 'port'",
    ]


def test_a_missing_or_broken_schema_is_one_error(config):
    files = {"a.yaml": "", "b.yaml": "", "bad/a.proto": "message {"}
    code, _, (error,) = config(f"check a.yaml b.yaml {SERVICE}", files)
    assert code == 1 and error.startswith("protos: ")
    code, _, errors = config("check a.yaml b.yaml --schema bad --type A")
    assert code == 1 and sum("a.proto:1:9" in line for line in errors) == 1


def test_the_cache_follows_each_edit_and_stays_bounded(config, cache, monkeypatch):
    assert config(f"check a.yaml {SERVICE}", {**SCHEMA, "a.yaml": "name: a"}) == FINE
    (first,) = (cache / "packages").iterdir()
    monkeypatch.setattr("generator.config.schemas.cache.MAX_SIZE", 1)
    proto = Path(*SCHEMA)
    before = proto.stat()
    proto.write_text(MESH.replace("string name", "string nome"))
    os.utime(proto, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "did you mean 'nome'" in config(f"check a.yaml {SERVICE}").err[0]
    (second,) = (cache / "packages").iterdir()
    assert second != first


def test_a_damaged_cache_is_made_again(config, cache):
    assert config(f"check a.yaml {SERVICE}", {**SCHEMA, "a.yaml": "name: a"}) == FINE
    for file in [*cache.glob("requests/*"), *cache.rglob("registry*.pyc")]:
        file.write_bytes(file.read_bytes()[:100])
    assert config(f"check a.yaml {SERVICE}") == FINE


def test_a_cache_that_cannot_be_written_is_done_without(config, cache):
    cache.parent.write_text("a file in the folder's place")
    code, out, (note,) = config(
        f"check a.yaml {SERVICE}", {**SCHEMA, "a.yaml": "name: a"}
    )
    assert (code, out) == FINE[:2] and note.endswith("so the schema is not cached")


def start(*arguments, **options):
    command = [sys.executable, "-m", "generator.config", *arguments, *SERVICE.split()]
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(command, env=environment, **pipes, **options)


def test_runs_that_start_together_share_one_package(config, cache):
    write_files(Path(), {**SCHEMA, "a.yaml": "name: a"})
    runs = [start("get", "a.yaml", "name") for _ in range(3)]
    assert [run.communicate()[0] for run in runs] == ["a\n"] * 3
    assert len([*cache.glob("packages/*")]) == 1


def test_a_full_disk_is_an_error_that_leaves_nothing(config, cache):
    resource = pytest.importorskip("resource")
    write_files(Path(), {**SCHEMA, "a.yaml": "name: a"})
    before = read_tree(Path())

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))

    run = start("set", "a.yaml", "name=b", preexec_fn=limit)
    output = run.communicate()[0]
    assert (
        run.returncode == 1 and "File too large" in output and "Traceback" not in output
    )
    assert read_tree(Path()) == before and not [*cache.glob("packages/*")]
