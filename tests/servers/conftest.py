import shlex
import sys

import pytest

from tests.servers.envoy_check import SCHEMAS
from tests.support import ROOT, generate, write_files


@pytest.fixture(scope="session")
def small_pb(tmp_path_factory):
    """A package with small schemas of Envoy and gRPC."""
    pytest.importorskip("black", reason="the command needs the generator's libraries")
    out = tmp_path_factory.mktemp("servers") / "small_pb"
    generate(
        SCHEMAS / "small",
        SCHEMAS / "typed_struct",
        "-I",
        ROOT / "tests/schemas/rules",
        "--no-docs",
        out=out,
    )
    return out


@pytest.fixture
def config(tmp_path, monkeypatch, capfd):
    """Runs the command on `files`, without mypy; gives its exit code and output."""
    pytest.importorskip("black", reason="the command needs the generator's libraries")
    from generator.config.cli import main

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path, str(ROOT)])
    monkeypatch.setattr("generator.config.reader.typecheck", lambda files, roots: {})

    def config(line, files=None):
        write_files(tmp_path, files or {})
        code = main(shlex.split(line))
        out, err = capfd.readouterr()
        return code, (err + out).splitlines()

    return config


@pytest.fixture
def small(config, small_pb):
    """`config`, with the small schemas."""
    sys.path.append(str(small_pb.parent))
    return lambda line, files=None: config(f"{line} --package small_pb", files)
