"""`[tool.protobuilders]`, and the flags that override it."""

import re
from pathlib import Path

import pytest

from generator import __version__
from tests.cli.helpers import SHOP, imported, proto3, write

COIN, TILL = SHOP
TABLE = """[tool.protobuilders]
inputs = ["protos"]
include = ["vendor"]
only = ["shop.till"]
out = "src/pb"
docs = false
"""


@pytest.fixture
def project():
    write("protos", {TILL: SHOP[TILL], "a.proto": proto3("message A {}")})
    write("vendor", {COIN: SHOP[COIN]})
    write("other", {"b.proto": proto3("message B {}")})
    write(".", {"pyproject.toml": "\ufeff" + TABLE.replace("\n", "\r\n")})


def test_a_bare_command_works_from_any_folder_of_the_project(cli, project, monkeypatch):
    cli("--check", expect=1)
    cli()
    with imported("src/pb") as find:
        assert find("shop.till.Till") and find("shop.money.Coin") and not find("p.A")
    assert not Path("src/pb/api-docs").exists()
    monkeypatch.chdir("protos/shop")
    assert cli("--check").out.startswith("../../src/pb is up to date")


def test_flags_win(cli, project):
    cli("other", "--only", "p", "--out", "mine", "--docs")
    with imported("mine") as find:
        assert find("p.B") and not find("p.A") and not find("shop.till.Till")
    assert Path("mine/api-docs").is_dir()
    assert not Path("src").exists()


def test_a_project_further_up_does_not_rule_a_command_with_inputs(
    cli, project, monkeypatch
):
    monkeypatch.chdir("other")
    cli("b.proto")
    assert Path("generated/api-docs").is_dir()
    assert not Path("../src").exists()


def test_a_project_without_the_table(cli):
    write(".", {"pyproject.toml": "[tool.black]\n"})
    cli(write("protos", SHOP))
    assert Path("generated/shop/till").is_dir()


def test_from_module_is_a_setting_too(refused):
    write(".", {"pyproject.toml": '[tool.protobuilders]\nfrom-module = ["absent"]'})
    assert "absent: no such module" in refused()
    assert "elsewhere: no such file" in refused("elsewhere")


@pytest.mark.parametrize(
    "line, cause",
    [
        ('input = ["protos"]', 'unknown key "input". Did you mean "inputs"?'),
        ('inputs = "protos"', "inputs must be a list of strings, not 'protos'"),
        ("only = [1]", "only must be a list of strings"),
        ('out = ""', "out must be a string"),
        ('docs = "no"', "docs must be true or false"),
        ("inputs = protos", "line 2, column 10"),
    ],
)
def test_a_bad_table(refused, line, cause):
    write(".", {"pyproject.toml": f"[tool.protobuilders]\n{line}\n"})
    message = refused(write("protos", SHOP))
    assert message.startswith("error: pyproject.toml: ") and cause in message


def test_version(cli):
    assert cli("--version").out == f"protobuilders {__version__}\n"


def test_the_examples_in_the_help_are_valid_commands(cli):
    examples = re.findall(r"^  protobuilders (.+?)(?:  .*)?$", cli("--help").out, re.M)
    assert len(examples) >= 4
    for example in examples:
        # Their files do not exist here, but their flags must be accepted.
        assert cli(*example.split(), expect=2).err.startswith("error: ")
