"""The installed commands do what the README and the manual show."""

import os
import re
import shutil
import sys

import pytest

from tests.cli.helpers import SHOP
from tests.slow import envoy_server
from tests.slow.installed.helpers import (
    GIT,
    commit,
)
from tests.support import ROOT, SCHEMAS, succeed, write_files


@pytest.mark.parametrize("how", ["installed", "from_git"])
def test_it_runs_beside_other_templates(request, how, protobuf_only, tmp_path):
    tool = request.getfixturevalue(how)
    decoys = {
        path.relative_to(ROOT): "{{ not ours"
        for path in (ROOT / "templates").rglob("*")
        if path.is_file()
    }
    write_files(tmp_path, {**decoys, "templates/__init__.py": "raise SystemExit(9)"})
    shutil.copytree(SCHEMAS / "job", tmp_path / "protos")
    tool.succeed("protobuilders", "protos", cwd=tmp_path)
    shutil.rmtree(tmp_path / "generated/__pycache__")
    tool.succeed("python", "-m", "generator", "protos", "--check", cwd=tmp_path)
    succeed(sys.executable, "-m", "generator", "protos", "--check", cwd=tmp_path)
    program = """
import importlib.metadata, datetime
from generated.demo.job import Job
job = Job(name="a").to_builder().set_timeout(datetime.timedelta(seconds=2)).build()
assert Job.from_bytes(job.to_bytes()) == Job.from_json(job.to_json()) == job
print(job.to_dict(), [package.name for package in importlib.metadata.distributions()])
"""
    assert protobuf_only.succeed("python", "-c", program, cwd=tmp_path) == (
        "{'name': 'a', 'timeout': '2s'} ['protobuf']\n"
    )


def blocks(page):
    text = (ROOT / "docs" / page).read_text()
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.M | re.S)


def test_the_readme_checks_a_file_in_an_empty_folder(with_envoy, tmp_path):
    (_, config), (_, session), *_ = blocks("../README.md")
    _, command, *shown = session.splitlines()
    write_files(tmp_path, {"envoy.yaml": config})
    result = with_envoy.run("sh", "-c", command.removeprefix("$ "), cwd=tmp_path)
    assert (result.stderr + result.stdout).splitlines() == shown
    assert result.returncode == 1 and os.listdir(tmp_path) == ["envoy.yaml"]


def test_the_envoy_example_runs_as_its_readme_says(with_envoy, tmp_path):
    shutil.copytree(ROOT / "examples/envoy", tmp_path, dirs_exist_ok=True)
    ((_, command),) = blocks("../examples/README.md")
    with_envoy.succeed("sh", "-c", command, cwd=tmp_path)
    configs = [*(tmp_path / "out").rglob("*.yaml")]
    assert configs and all(envoy_server.validate(path).accepted for path in configs)


@pytest.mark.parametrize("page", ["command-line.md", "protoc-and-buf.md"])
def test_the_manual(installed, tmp_path, page):
    commands = 0
    for language, text in blocks(page):
        if name := re.match(r"(?://|#) (\S+)\n", text):
            write_files(tmp_path, {name[1]: text})
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.M):
                result = installed.run("sh", "-c", command, cwd=tmp_path)
                output = result.stdout + result.stderr
                assert output == shown, command
                assert result.returncode == (2 if shown.startswith("error") else 0)
                commands += 1
    assert commands >= 5


def test_the_pre_commit_hooks(installed, repository, tmp_path):
    (hooks,) = (text for _, text in blocks("command-line.md") if "hooks:" in text)
    revision = succeed("git", "rev-parse", "HEAD", cwd=repository).strip()
    hooks = hooks.replace("PATH_OR_URL_OF_PROTOBUILDERS", str(repository))
    config = "from generated.shop.money import Coin\n\nconfig = Coin(face_value=5)\n"
    write_files(tmp_path / "protos", SHOP)
    project = {
        ".gitignore": "__pycache__/\n.mypy_cache/\n",
        ".pre-commit-config.yaml": hooks.replace("TAG_OR_COMMIT", revision),
        "pyproject.toml": '[tool.protobuilders]\ninputs = ["protos"]\n',
        "configs/coin.py": config,
        "configs/_shared.py": "",
    }
    installed.succeed("protobuilders", cwd=write_files(tmp_path, project))
    output = installed.succeed("pre-commit", "run", "-a", cwd=commit(tmp_path))
    assert output.count("Passed") == 2

    write_files(tmp_path, {"configs/coin.py": config.replace("face_", "fase_")})
    succeed(*GIT, "rm", "protos/shop/till/till.proto", cwd=tmp_path)
    succeed(*GIT, "add", "configs", cwd=tmp_path)
    output = installed.run("pre-commit", "run", cwd=tmp_path).stdout
    assert output.count("Failed") == 2
    assert "generated/shop/till/__init__.py: stale" in output
    assert "configs/coin.py:3" in output and "fase_value" in output
