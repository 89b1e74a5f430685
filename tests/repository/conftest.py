import shlex
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support import write_files


class Result(NamedTuple):
    code: int
    out: list[str]
    err: list[str]


@pytest.fixture
def config(tmp_path, monkeypatch, capfd):
    """Writes `files` and runs the command, in a folder without a generated package."""
    from generator.config.cli import main

    (tmp_path / "repo").mkdir()
    monkeypatch.chdir(tmp_path / "repo")
    monkeypatch.setattr(sys, "path", sys.path[:])

    def config(line, files=None):
        write_files(Path(), files or {})
        code = main(shlex.split(line))
        out, err = capfd.readouterr()
        return Result(code, out.splitlines(), err.splitlines())

    return config
