"""Bad input exits 2, names the place and the cause, and writes nothing."""

import os
from pathlib import Path

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto

from tests.cli.helpers import SHOP, make_set, proto3, save_set, write

COIN, TILL = SHOP


def test_a_syntax_error_is_reported_without_its_consequences(refused):
    write("my protos", {**SHOP, COIN: proto3("message Coin { int32 x = 1 }")})
    write("my protos", {"a.proto": proto3(f'import "{TILL}";')})
    assert refused("my protos") == f'error: my protos/{COIN}:3:28: Expected ";".\n'


def test_a_missing_import_suggests_an_include_path(refused):
    write("protos", {TILL: SHOP[TILL]})
    assert refused("protos") == (
        f'error: protos/{TILL}:3:1: the import "{COIN}" was not found.'
        " Name the folder that it is relative to with -I.\n"
    )
    write("vendor", {COIN: SHOP[COIN]})
    write(".", {"pyproject.toml": ""})
    assert refused("protos").endswith("Try -I vendor\n")


def test_a_type_defined_twice(refused):
    write("protos", dict.fromkeys(["a.proto", "b.proto"], proto3("message A {}")))
    assert 'protos/b.proto:3:9: "p.A" is already defined' in refused("protos")
    make_set("a.binpb", "protos", "a.proto")
    make_set("b.binpb", "protos", "b.proto")
    assert refused("b.binpb", "a.binpb") == (
        'error: b.proto:3:1: "p.A" is already defined at a.proto:3:1\n'
        "To go on without those files, add --exclude b.proto\n"
    )


def test_two_versions_of_one_file(refused):
    write("old", {"a.proto": proto3("message A {}")})
    write("new", {"a.proto": proto3("message A { int32 x = 1; }")})
    make_set("old.binpb", "old", "a.proto")
    make_set("new.binpb", "new", "a.proto")
    assert "new/a.proto and old/a.proto differ" in refused("old", "new")
    assert "new.binpb and old.binpb hold diff" in refused("old.binpb", "new.binpb")
    assert "old.binpb and new/a.proto hold diff" in refused("old.binpb", "new")


def test_a_schema_that_only_the_runtime_refuses(refused):
    text = """syntax = "proto2";
        message Fine { optional int32 foo_bar = 1; }
        message Clash {
          optional int32 fooBar = 1;
          optional int32 foo_bar = 2;
        }
        message Later { optional int32 foo_bar = 1; }"""
    message = refused(write("protos", {"a.proto": text}))
    assert "a.proto:5:11: the protobuf runtime refuses this schema" in message
    assert "fooBar" in message


def test_a_set_without_its_imports(refused):
    make_set("till.binpb", write("protos", SHOP), TILL, imports=False)
    message = refused("till.binpb")
    assert f"{COIN} (imported by {TILL} in till.binpb)" in message
    assert "--include_imports" in message


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("empty", "empty: holds no .proto files"),
        ("absent", "absent: no such file or folder"),
        ("notes.txt", "notes.txt: an input is a folder, a .proto file or a descr"),
        ("empty.binpb", "empty.binpb: is empty"),
        ("cut.binpb", "cut.binpb: is corrupt"),
        ("model.pb", "model.pb: is corrupt, or is not a FileDescriptorSet"),
        ("dangling", "dangling/a.proto: No such file"),
        ("protos -I absent", "absent: no such folder"),
        ("protos --only Till", "Did you mean shop.till.Till?"),
        ("protos --only shop.mony", "Did you mean shop.money?"),
        ("protos --out notes", "notes: the output must be a folder"),
        ("protos --out my-api", 'cannot import a package called "my-api"'),
        ("protos --out src/2024", "such as pb_2024"),
        ("protos --out class", 'cannot import a package called "class"'),
        ("protos --out src/google", 'would hide the package "google"'),
        ("protos --out json", 'would hide the standard module "json"'),
        ("protos --out=", "--out: is empty"),
        ("--from-module absent.a_pb2", "absent.a_pb2: no such module"),
        ("--from-module json", "json: is not a _pb2 module"),
        ("--from-module bad_pb2", "bad_pb2: importing it raised ZeroDivisionError"),
        ("--from-module gone_pb2", "ended with 3 while importing gone_pb2"),
        ("", "no input"),
    ],
)
def test_bad_arguments(refused, arguments, cause):
    write("protos", SHOP)
    write(".", {"empty/a.txt": "", "notes.txt": "", "notes": "", "empty.binpb": ""})
    write(".", {"cut.binpb": b"\x0a\x20\x0a", "model.pb": b"\x08\x07\x12\x01x"})
    write(".", {"bad_pb2.py": "1 / 0", "gone_pb2.py": "import os; os._exit(3)"})
    Path("dangling").mkdir()
    os.symlink("absent", "dangling/a.proto")
    assert cause in refused(*arguments.split())


def test_inside_a_package_a_standard_name_hides_nothing(cli):
    write("app", {"__init__.py": ""})
    cli(write("protos", SHOP), "--out", "app/types")
    assert Path("app/types/__init__.py").is_file()


def field(text):
    return f'name: "a" message_type {{ name: "A" field {{ name: "x" {text} }} }}'


@pytest.mark.parametrize(
    "files, cause",
    [
        (['name: "../a.proto"'], "'../a.proto' is not a valid name"),
        (['name: "/a.proto"'], "'/a.proto' is not a valid name"),
        (['name: "a" package: "p q"'], "'p q' is not a valid package name"),
        (['name: "a" message_type { name: "A()" }'], "'A()' is not a valid name"),
        (['name: "a" public_dependency: 3'], "a: is corrupt"),
        (['name: "a" dependency: "b"', 'name: "b" dependency: "a"'], "a -> b -> a"),
        (['name: "a" syntax: "editions" edition: EDITION_MAX'], "after 2024"),
        ([field("number: 0 type: TYPE_BOOL")], "the protobuf runtime refuses"),
        ([field('number: 1 type_name: ".B"')], 'A.x uses "B", which is not defined'),
        (
            ['name: "0" message_type { name: "B" }', field('number: 1 type_name: "B"')],
            "or in one that it imports",
        ),
    ],
)
def test_a_set_that_protoc_would_not_write(refused, files, cause):
    assert cause in refused(save_set("a.binpb", *files))


def test_limits(refused):
    files = [FileDescriptorProto(name=f"{n}.proto") for n in range(50_001)]
    assert "more than 50,000 .proto files" in refused(save_set("a.binpb", *files))
    os.truncate("a.binpb", 512 * 2**20 + 1)
    assert "a.binpb: takes the inputs past 512 MiB" in refused("a.binpb")
    Path("a.binpb").unlink()
