"""The stubs take arrays for repeated numbers, by numpy's and typeshed's real types."""

import re
import sys

import pytest

from tests.slow.environments import environment
from tests.support import generate, run, write_files

SCHEMA = """
syntax = "proto2";
message M {
  repeated float f = 1;
  repeated double d = 2;
  repeated int32 i = 3;
  repeated int64 big = 4;
  repeated uint32 u = 5;
  repeated string s = 6;
  optional bool flag = 7;
  optional bytes blob = 8;
  extensions 100;
}
extend M { repeated sint32 more = 100; }
"""

PROGRAM = """\
import array

import numpy as np
import numpy.typing as npt
from arrays_pb import M, more, protobuilders


def use(floats: npt.NDArray[np.float32], ints: npt.NDArray[np.int64]) -> None:
    M(f=floats, d=ints, i=ints)
    M(f=[np.float32(1), np.int8(1)], i=[np.int64(1), 2], flag=np.True_, blob=bytearray())
    M.Builder().add_i(np.uint8(1)).set_i_at(np.intp(0), 2).set_blob(memoryview(b""))
    M(f=np.zeros(3), big=np.arange(3), d=floats[::2])
    M(f=np.array([1.5], dtype=np.float32), i=np.array([1]))
    M(f=np.linspace(0, 1, 5).astype(np.float32))
    M(d=np.ones((2, 2)).ravel(), u=np.ones(2, np.uint8))
    M().replace(d=array.array("d"), i=array.array("i"))
    M(i=memoryview(array.array("i")))
    M(d=memoryview(array.array("d")).cast("B").cast("d"))
    M.Builder().set_f(floats).add_all_i(ints)
    protobuilders.set_extension(M.Builder(), more, ints)
    M(i=b"ab")  # refused
    M(i=bytearray(2))  # refused
    M(d="12")  # refused
    M(i=array.array("d"))  # refused
    M(f=np.float32(1))  # refused
    M(s=floats)  # refused
    M.Builder().add_f(floats)  # refused
    M.Builder().add_i(np.float32(1))  # refused
    protobuilders.set_extension(M.Builder(), more, b"ab")  # refused
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    files = {"in/m.proto": SCHEMA, "program.py": PROGRAM}
    folder = write_files(tmp_path_factory.mktemp("arrays"), files)
    generate(folder / "in", "--no-docs", out=folder / "arrays_pb")
    return folder


@pytest.mark.parametrize("checker", ["mypy", "pyright"])
def test_only_the_marked_lines_are_refused(folder, checker):
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent"]
    if checker == "pyright":
        command = [environment(checker), "-m", checker, "--pythonpath", sys.executable]
    quiet = {"PYRIGHT_PYTHON_IGNORE_WARNINGS": "1"}  # No search for a newer version.
    output = run(*command, "program.py", cwd=folder, env=quiet).stdout
    refused = {int(n) for n in re.findall(r"program\.py:(\d+):.* error: ", output)}
    lines = enumerate(PROGRAM.split("\n"), 1)
    assert refused == {n for n, line in lines if "# refused" in line}, output
