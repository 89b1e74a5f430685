"""The mypy plugin with mypy's cache and daemon, as our commands run it, and installed."""

import json
import shutil
import sys

import pytest

from generator import mypy_plugin
from tests.plugin import calls, project
from tests.repository.schemas import SCHEMA
from tests.slow.environments import environment
from tests.support import ROOT, SCHEMAS, generate, run, succeed, write_files
from tests.test_docs import blocks

CONFIG = {
    "base.py": "from limits_pb.limits import Port\n\nBASE = Port(number=80)\n",
    # It reaches the class only through another module.
    "config.py": "from base import BASE\n\nconfig = BASE.replace(number=9000)\n",
}
FILES = "calls.py", "accepted.py"
STRICTER = project.SCHEMA.replace("gte: 1, lte: 65535", "gte: 1, lte: 1023")
COMPLAINT = {
    ("config.py", 3): '"Port.number" must be 1 to 1023, not 9000 [proto-rule]',
}


def test_an_edited_rule_is_seen_with_a_warm_cache(tmp_path):
    write_files(project.generate(tmp_path), CONFIG)
    assert project.mypy(tmp_path, "config.py") == {}
    project.generate(tmp_path, STRICTER)
    assert project.mypy(tmp_path, "config.py") == COMPLAINT
    # Now the stubs come from the cache.
    write_files(tmp_path, {"config.py": CONFIG["config.py"] + "other = 1\n"})
    assert project.mypy(tmp_path, "config.py") == COMPLAINT
    assert project.mypy(tmp_path, "config.py", "--disable-error-code=proto-rule") == {}
    project.generate(tmp_path)
    assert project.mypy(tmp_path, "config.py") == {}


def test_an_edited_rule_is_seen_by_the_daemon(tmp_path):
    daemon = sys.executable, "-m", "mypy.dmypy"
    write_files(project.generate(tmp_path), CONFIG)
    try:
        check = "run", "--timeout=120", "--", "config.py"
        assert project.mypy(tmp_path, *check, command=daemon) == {}
        project.generate(tmp_path, STRICTER)
        assert project.mypy(tmp_path, *check, command=daemon) == COMPLAINT
    finally:
        run(*daemon, "stop", cwd=tmp_path)


def _with_calls(folder, cases):
    texts = calls.HEADER + "\n".join(cases) + "\n", calls.ACCEPTED
    return write_files(project.generate(folder), dict(zip(FILES, texts, strict=True)))


def _said(found):
    return [text.rpartition(" ")[0] for text in found.values()]


def test_the_commands_leave_rules_and_deprecated_keywords_to_run_time(tmp_path):
    cases = calls.RULES | calls.DEPRECATIONS | calls.TYPES
    settings = f"--config-file={mypy_plugin.__path__[0]}/commands.ini"
    flags = settings, "--strict", "--enable-error-code=deprecated"
    found = project.mypy(_with_calls(tmp_path, cases), *flags, *FILES)
    assert _said(found) == list(filter(None, calls.TYPES.values()))


def test_from_a_wheel_with_the_oldest_mypy_and_no_protobuf(tmp_path):
    python = environment("oldest-mypy")
    build = "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT
    succeed(sys.executable, "-m", *build)
    (wheel,) = tmp_path.glob("*.whl")
    shutil.unpack_archive(wheel, tmp_path / "installed", "zip")
    assert (tmp_path / "installed/generator/mypy_plugin/commands.ini").is_file()

    cases = calls.RULES | calls.DEPRECATIONS | calls.TYPES
    found = project.mypy(
        _with_calls(tmp_path, cases),
        *FILES,
        command=(python, "-m", "mypy"),
        env={"PYTHONPATH": str(tmp_path / "installed")},
    )
    assert _said(found) == list(filter(None, cases.values()))


DEPRECATED = """\
from generated.mesh.v1 import Mode, Service
from generated.protobuilders import migration

@migration(Service)
def current(service: Service) -> Service:
    if service.owner or service.mode == Mode.SLOW:
        return service.replace(owner="", mode=Mode.FAST)
    return service

a = Service(modes=[Mode.FAST, Mode.SLOW])
b = Service(mode=Mode.SLOW)  # type: ignore[deprecated]
c = current(a).owner
"""


@pytest.mark.parametrize("version", ["newest", "oldest-mypy"])
def test_deprecated_enum_values_and_migrations(tmp_path, version):
    write_files(tmp_path, {**SCHEMA, "use.py": DEPRECATED})
    generate(tmp_path / "protos", "--no-docs", out=tmp_path / "generated")
    shutil.copytree(ROOT / "generator", tmp_path / "tool/generator")
    python = sys.executable if version == "newest" else environment(version)
    write_files(tmp_path, {"mypy.ini": "[mypy]\nplugins = generator.mypy_plugin"})
    flags = "--strict", "--enable-error-code=deprecated", "--no-error-summary"
    path = {"PYTHONPATH": str(tmp_path / "tool")}
    enum, field = run(
        python, "-m", "mypy", *flags, "use.py", cwd=tmp_path, env=path
    ).stdout.splitlines()
    assert enum == "use.py:10: error: mesh.v1.Mode.SLOW is deprecated  [deprecated]"
    assert field.startswith("use.py:12: error: ") and field.endswith("[deprecated]")


def test_the_manual(tmp_path):
    page = ROOT / "docs" / "editors.md"
    (settings,), (code,), (said,) = (
        blocks(page, n) for n in ("toml", "python", "text")
    )
    schemas = SCHEMAS / "job", SCHEMAS / "rules", "--only=demo", "--no-docs"
    generate(*schemas, out=tmp_path / "generated")
    write_files(tmp_path, {"pyproject.toml": settings, "job.py": code})
    result = run(
        sys.executable, "-m", "mypy", "--no-error-summary", "job.py", cwd=tmp_path
    )
    assert result.stdout == said

    _, *arguments = blocks(page, "sh")[0].split()
    succeed(sys.executable, "-m", "generator.config", *arguments, cwd=tmp_path)
    named = blocks(page, "yaml")[0].strip().partition("$schema=")[2]
    assert "demo.job.Job" in json.loads((tmp_path / named).read_text())["$defs"]
