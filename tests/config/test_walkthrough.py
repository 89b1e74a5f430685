"""The manual's walkthroughs show real output, and the files in examples/ are current."""

import os
import re
import shutil
from pathlib import Path

import pytest
from google.protobuf import text_format

from tests.official import Official, compile_schema
from tests.support import ROOT, TOOL_PYTHON, generate, run, succeed, write_files


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    generate(ROOT / "protos", "--no-docs", out=folder / "generated")
    return folder


@pytest.mark.parametrize("name", ["check.md", "configs.md", "schema-changes.md"])
def test_the_walkthrough(request, name, mypy_cache, tmp_path):
    project = request.getfixturevalue("project") if name == "configs.md" else tmp_path
    page = (ROOT / "docs" / name).read_text("utf-8")
    path = f"{Path(TOOL_PYTHON).parent}{os.pathsep}{os.environ['PATH']}"
    commands = 0
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```", page, re.M | re.S):
        if language != "console":
            write_files(project, {re.match(r"(?:#|//) (\S+)\n", text)[1]: text})
            continue
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
            env = {**mypy_cache, "PATH": path}
            result = run("sh", "-c", f"{command} 2>&1", cwd=project, env=env)
            assert result.stdout == shown, command
            fails = (
                re.search(r"failed\.|out of date|was changed", shown)
                or " diff " in command
            )
            assert result.returncode == bool(fails), command
            commands += 1
    assert commands >= 5


def test_the_tensorflow_fleet(project, mypy_cache):
    shutil.copytree(ROOT / "examples", project / "examples")
    write_files(project, {"pyproject.toml": ""})
    folder = "examples/tensorflow"
    command = [TOOL_PYTHON, "-m", "generator.config", "build", folder, "--check"]
    flags = [f"--out={folder}/out", f"--policy={folder}/policies.py", "--strict"]
    succeed(*command, *flags, cwd=project, env=mypy_cache)
    official = Official(compile_schema(ROOT / "protos"))["tensorflow.ConfigProto"]
    found = {}
    for path in (ROOT / folder / "out").glob("*/*"):
        config = text_format.Parse(path.read_text(), official())
        (optimizer,) = config.graph_options.rewrite_options.custom_optimizers
        assert optimizer.parameter_map["is_dynamic_op"].b
        found[path.stem] = (
            optimizer.parameter_map["precision_mode"].s,
            config.gpu_options.allow_growth,
            config.gpu_options.visible_device_list,
        )
    assert found == {
        "shared": (b"FP32", True, "1"),
        "small": (b"FP16", False, "0"),
        "large": (b"FP16", False, "0,1,2,3"),
    }
