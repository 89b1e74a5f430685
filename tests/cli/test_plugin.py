"""`protoc-gen-builders` under the real protoc. buf is in tests/slow."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.helpers import SHOP, imported, protoc, tree, write

COIN, TILL = SHOP
PLUGIN = Path(sys.executable).with_name("protoc-gen-builders")
EDITIONS = {
    f"e{year}.proto": f'edition = "{year}"; package e; message Y{year} {{ int32 x = 1; }}'
    for year in (2023, 2024)
}


@pytest.fixture
def plugin(capfd):
    def call(*arguments, expect=0):
        Path("generated").mkdir(exist_ok=True)
        flags = ["-Iprotos", f"--plugin={PLUGIN}", "--builders_out=generated"]
        code = protoc(*flags, *arguments)
        errors = capfd.readouterr().err
        assert code == expect, errors
        return errors

    return call


def test_it_equals_the_command_line_which_can_take_over(cli, plugin):
    write("protos", {**SHOP, **EDITIONS})
    assert plugin(*EDITIONS, TILL) == ""
    cli("protos", "--out", "expected")
    assert tree() == tree("expected")
    cli(f"protos/{COIN}")
    assert not Path("generated/shop/till").exists()


def test_options(plugin):
    write("protos", SHOP)
    plugin("--builders_opt=docs=false,only=shop.money", TILL)
    with imported() as find:
        assert find("shop.money.Coin") and not find("shop.till.Till")
    assert not Path("generated/api-docs").exists()


def test_errors_come_in_the_response(plugin):
    clash = "message A { optional bool aB = 1; optional bool a_b = 2; }"
    write("protos", {"a.proto": f'syntax = "proto2";\n{clash}'})
    assert "--builders_out: a.proto:2:35: the protobuf" in plugin("a.proto", expect=1)
    message = plugin("--builders_opt=doc=no", "a.proto", expect=1)
    assert '--builders_out: unknown option "doc=no"' in message
    assert tree() == {}


def test_a_request_that_cannot_be_parsed():
    result = subprocess.run([PLUGIN], input=b"\xff", capture_output=True)
    assert (result.returncode, result.stdout) == (2, b"")
    assert result.stderr == b"error: the input is not a CodeGeneratorRequest\n"
