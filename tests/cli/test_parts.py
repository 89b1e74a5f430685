"""Which parts of the support code a package gets, and how it looks to other tools."""

import sys
from pathlib import Path

from tests.cli.helpers import proto3, write
from tests.support import ROOT, packages_folder, run, succeed

ONE_FIELD = {"a.proto": proto3("message A { int32 x = 1; }", "my.app")}
USE = """
import pickle
from generated import protobuilders as pb
from generated.my.app import A

a = A.Builder().set_x(1).build()
assert A.from_json(a.to_json()) == A.from_text(str(a)) == pickle.loads(pickle.dumps(a))
assert pb.get_field(a, "x") == 1 and not hasattr(pb, "load")
"""


def size(folder="generated"):
    paths = [*Path(folder).rglob("*.py"), *Path(folder).rglob("*.pyi")]
    return len(paths), sum(len(path.read_bytes().splitlines()) for path in paths)


def test_the_default_output_is_small(cli):
    cli(write("protos", ONE_FIELD), "--no-docs")
    assert size()[0] <= 100
    assert not [*Path("generated").rglob("*rpc*")]


def test_without_config_tools(cli):
    cli(write("protos", ONE_FIELD), "--no-docs")
    cli("protos", "--no-config-tools")
    reference = Path("generated/api-docs/protobuilders.md").read_text()
    assert "`get_field`" in reference and "`overlay`" not in reference
    files, lines = size()
    assert files <= 50 and lines <= 6500
    succeed(sys.executable, "-c", USE)
    for use in ("pb.validate", "from generated.protobuilders import load"):
        error = run(sys.executable, "-c", USE + use).stderr.splitlines()[-1]
        assert "generated with --no-config-tools" in error
    write(".", {"use.py": f"{USE}pb.overlay\n", "a.yaml": "x: 1"})
    error, _ = run(
        sys.executable, "-m", "mypy", "--strict", "use.py"
    ).stdout.splitlines()
    assert error.startswith('use.py:9: error: Module has no attribute "overlay"')
    result = run(
        sys.executable, "-m", "generator.config", "check", "a.yaml", "--type", "A"
    )
    assert result.returncode == 1 and "--no-config-tools" in result.stderr


def test_an_extern_without_config_tools_cannot_share_them(cli, refused):
    cli(write("protos", ONE_FIELD), "--no-docs", "--no-config-tools", "--out", "base")
    write(
        "more", {"b.proto": proto3("message B {} service S { rpc Do(B) returns (B); }")}
    )
    assert "base was generated with --no-config-tools" in refused(
        "more", "--extern", "base"
    )
    cli("more", "--extern", "base", "--no-docs", "--no-config-tools")
    code = "import generated.p as p, generated.protobuilders.rpc; print(p.SClient.__name__)"
    assert succeed(sys.executable, "-c", code) == "SClient\n"


def test_code_hosts_are_told_that_it_is_generated(cli):
    cli(write("protos", ONE_FIELD), "--no-docs")
    succeed("git", "init", "-q")
    said = succeed("git", "check-attr", "linguist-generated", "generated/my/app/_a.py")
    assert said.endswith(": set\n")


def test_a_users_own_gitattributes_stays(cli):
    write("generated", {".gitattributes": "* -diff\n"})
    cli(write("protos", ONE_FIELD), "--no-docs")
    cli("protos", "--no-docs", "--check")
    assert Path("generated/.gitattributes").read_text() == "* -diff\n"


def test_it_passes_ruffs_default_rules():
    succeed(
        sys.executable,
        "-m",
        "ruff",
        "check",
        "--isolated",
        "--no-cache",
        packages_folder(),
        ROOT / "generated",
    )
