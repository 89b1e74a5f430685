"""However a schema arrives, the package is the same."""

import os
import sys
from pathlib import Path

import pytest

from tests.cli.helpers import (
    SHOP,
    imported,
    make_set,
    proto3,
    protoc,
    save_set,
    tree,
    write,
)
from tests.support import succeed

COIN, TILL = SHOP
WAIT = proto3(
    'import "google/protobuf/duration.proto";\n'
    "message Wait { google.protobuf.Duration time = 1; }"
)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """The package that the folder of clean sources gives, in a process of its own."""
    root = write(tmp_path_factory.mktemp("shop") / "protos", SHOP).parent
    env = {"PYTHONHASHSEED": "1"}
    succeed(sys.executable, "-m", "generator", "protos", cwd=root, env=env)
    return tree(root / "generated")


def test_the_package_works_and_the_summary_is_one_line(cli, shop):
    result = cli(write("protos", SHOP))
    assert result.out == (
        f"generated: {len(shop) - 1} files written, 0 unchanged, 0 removed,"
        " from 2 .proto files.\n"
    )
    assert result.err == ""
    with imported() as find:
        till = find("shop.till.Till")(last_coin=find("shop.money.Coin")(face_value=5))
        assert till.to_bytes() == b"\x0a\x02\x08\x05"


def test_hash_seed_order_and_folders_change_nothing(shop):
    write("z", {COIN: SHOP[COIN]})
    write("a", {TILL: SHOP[TILL]})
    command = [sys.executable, "-m", "generator", "z", "a", "--out", "src/app/pb"]
    succeed(*command, env={"PYTHONHASHSEED": "2"})
    assert tree("src/app/pb") == shop


@pytest.mark.parametrize(
    "arguments",
    [
        f"protos/{TILL}",
        f"protos/{TILL} protos/{COIN}",
        f"protos/{TILL} -I protos",
        "protos protos/shop/till protos/../protos",
        f"protos/{COIN} protos",
        "protos/shop/till -I protos",
        "protos -I .",
        "all.binpb",
        "ALL.DESC",
        "bare.pb all.binpb",
        "all.binpb bare.pb",
        "bare.pb protos",
        "till.protoset coin.binpb",
        "till.protoset -I protos",
        "alone coin.binpb",
        "protos alone",
    ],
)
def test_any_mix_of_inputs(cli, shop, arguments):
    write("protos", SHOP)
    write("alone", {TILL: SHOP[TILL]})
    files = make_set("all.binpb", "protos", TILL).file
    save_set("ALL.DESC", *reversed(files))
    save_set("coin.binpb", files[0])
    save_set("till.protoset", files[1])
    make_set("bare.pb", "protos", TILL, comments=False)
    cli(*arguments.split())
    assert tree() == shop


def test_files_as_people_save_them(cli, shop):
    saved = {
        name.replace("till.proto", "till.PROTO"): "\ufeff" + text.replace("\n", "\r\n")
        for name, text in SHOP.items()
    }
    cli(write("my protos: v=2 é", saved))
    assert tree() == shop


def test_a_lone_file_finds_its_root_from_its_package_or_a_neighbour(cli):
    write("protos", SHOP)
    write("flat", {"a.proto": proto3('import "b.proto"; message A { B b = 1; }')})
    write("flat", {"b.proto": proto3("message B {}"), "-c.proto": proto3("")})
    cli(f"protos/{COIN}", "flat/a.proto", "flat/-c.proto")
    with imported() as find:
        assert find("shop.money.Coin").DESCRIPTOR.file.name == COIN
        assert find("p.B").DESCRIPTOR.file.name == "b.proto"
        assert find("shop.till.Till") is None


def test_a_comment_that_is_not_utf_8(cli):
    cli(write("protos", {"a.proto": proto3("// caf\xe9\nmessage A {}").encode("l1")}))
    with imported() as find:
        assert find("p.A")().to_bytes() == b""


def test_what_is_not_searched(cli, shop):
    broken = {"a.proto": "not a schema"}
    write(".", SHOP)
    write(".git", broken)
    write("env", {**broken, "pyvenv.cfg": ""})
    write("conda", {**broken, "conda-meta/history": ""})
    write("shop", {"._till.proto": "a resource fork"})
    write("generated", broken)
    os.symlink("..", "shop/loop")
    os.symlink("shop", "alias")
    assert cli(".").err == (
        "note: generated is the output folder, so its .proto files are not inputs\n"
    )
    assert tree() == {**shop, "a.proto": b"not a schema"}


@pytest.mark.parametrize("target", ["../vendor", ".deps"])
def test_a_linked_folder_is_searched(cli, shop, target):
    Path("protos").mkdir()
    write(f"protos/{target}", SHOP)
    os.symlink(f"{target}/shop", "protos/shop")
    cli("protos")
    assert tree() == shop


def test_well_known_files_are_the_same_from_every_kind_of_input(cli):
    cli(write("protos", {"wait.proto": WAIT}))
    duration, wait = make_set("full.binpb", "protos", "wait.proto").file
    duration.ClearField("source_code_info")
    duration.options.go_package = "as an older protoc had it"
    for path in (save_set("old.binpb", duration, wait), save_set("none.binpb", wait)):
        cli(path, "--check")
    cli("old.binpb", "full.binpb", "protos", "--check")


def test_a_newer_well_known_file_is_kept(cli):
    write("protos", {"wait.proto": WAIT})
    duration, wait = make_set("new.binpb", "protos", "wait.proto").file
    duration.message_type[0].field.add(name="picos", number=3, type=5, label=1)
    cli(save_set("new.binpb", duration, wait), "protos", "--no-docs")
    with imported() as find:
        assert find("google.protobuf.Duration")(picos=1).to_bytes() == b"\x18\x01"


def test_a_set_with_relative_type_names(cli):
    text = """name: "a.proto" package: "p.q" syntax: "proto3"
        message_type { name: "A"
          field { name: "b" number: 1 label: LABEL_OPTIONAL type_name: "q.B" } }
        message_type { name: "B" }"""
    cli(save_set("a.binpb", text))
    with imported() as find:
        assert find("p.q.A")(b=find("p.q.B")()).to_bytes() == b"\x0a\x00"


def test_from_module(cli):
    write("protos", SHOP)
    assert protoc("-Iprotos", "--python_out=.", *SHOP) == 0
    write("shop", {"__init__.py": "print('noise')", "till/till_pb2_grpc.py": "1 / 0"})
    make_set("bare.binpb", "protos", TILL, comments=False)
    cli("bare.binpb")
    for name in ("shop.till.till_pb2", "shop"):
        assert "noise" not in cli("--from-module", name, "--check").out
    # Sources that match the modules lend them their comments.
    cli("protos")
    cli("--from-module", "shop", "protos", "--check")


def test_options_that_only_the_compiler_reads(cli):
    legacy = """edition = "2024";
        option features.enforce_naming_style = STYLE_LEGACY;
        message old_style { extensions 1 to 9 [verification = UNVERIFIED]; }"""
    user = proto3('import "legacy.proto"; message A { old_style x = 1; }')
    write("vendor", {"legacy.proto": legacy})
    cli(write("protos", {"a.proto": user}), "-I", "vendor")
    make_set("stripped.binpb", "vendor", "legacy.proto")
    make_set("whole.binpb", "vendor", "legacy.proto", "--retain_options")
    cli("protos", "stripped.binpb", "--check")
    cli("protos", "whole.binpb", "vendor", "--check")
