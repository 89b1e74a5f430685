"""A run that fails leaves the old output whole; after a kill, the next run repairs."""

import errno
import itertools
import os
import shutil
import signal
import sys
from pathlib import Path

import pytest

from generator import pipeline
from generator.cli import main
from tests.cli.helpers import make_set, proto3, tree, write
from tests.support import run

pytestmark = [
    pytest.mark.skipif(os.name != "posix", reason="needs fork and signals"),
    pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning"),
]


@pytest.fixture
def versions(cli, monkeypatch):
    """Two schemas whose packages differ by added, changed and removed files."""
    # Rendering is not what fails here, so each task is rendered once.
    texts, render = {}, pipeline.Task.run
    monkeypatch.setattr(
        pipeline.Task,
        "run",
        lambda task: texts.get(task.key) or texts.setdefault(task.key, render(task)),
    )
    for name in ("old", "new"):
        kept = proto3(f"message Kept {{ int32 {name} = 1; }}")
        write(f"{name}-protos", {"a.proto": kept})
        write(f"{name}-protos", {"b.proto": proto3("message M {}", name)})
        make_set(f"{name}.binpb", f"{name}-protos", "a.proto", "b.proto")
        cli(f"{name}.binpb", "--out", name, "--no-docs")
    return {name: snapshot(name) for name in ("old", "new")}


def snapshot(root="generated"):
    folders = {path.relative_to(root) for path in Path(root).rglob("*/")}
    return tree(root), folders - {Path("__pycache__")}


def restore():
    shutil.rmtree("generated", ignore_errors=True)
    shutil.copytree("old", "generated")


def fail_at_rename(step, fail):
    """An `os.replace` that calls `fail` in place of the rename with this number."""
    calls, replace = itertools.count(), os.replace
    return lambda *paths: fail() if next(calls) == step else replace(*paths)


def killed_at_rename(step, *arguments):
    """Runs the command in a child that dies at that rename; False if it finishes."""
    if not (child := os.fork()):
        try:
            os.replace = fail_at_rename(
                step, lambda: os.kill(os.getpid(), signal.SIGKILL)
            )
            os._exit(main([*arguments, "--no-docs"]))
        finally:
            os._exit(99)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return code != 0


@pytest.mark.parametrize(
    "error, code", [(OSError(errno.EIO, "I/O error"), 2), (KeyboardInterrupt(), 130)]
)
def test_an_error_at_any_rename_is_rolled_back(cli, versions, error, code):
    def fail():
        raise error

    restore()
    for step in itertools.count():
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(os, "replace", fail_at_rename(step, fail))
            if (result := main(["new.binpb", "--no-docs"])) == 0:
                break
        assert result == code
        assert snapshot() == versions["old"], step
    assert step > 8
    assert snapshot() == versions["new"]


def test_a_kill_at_any_rename_is_repaired(cli, versions):
    for step in itertools.count():
        restore()
        if not killed_at_rename(step, "new.binpb"):
            break
        cli("new.binpb", "--no-docs", "--check", expect=1)
        shutil.copytree("generated", f"copy{step}")
        for following, out in (("old", "generated"), ("new", f"copy{step}")):
            assert cli(f"{following}.binpb", "--no-docs", "--out", out).err == ""
            assert snapshot(out) == versions[following], step
    assert step > 8


def test_a_first_run_and_its_repair_are_both_killed(cli, versions):
    assert killed_at_rename(len(versions["new"][0]) - 1, "new.binpb")
    assert killed_at_rename(3, "old.binpb")
    cli("old.binpb", "--no-docs")
    assert snapshot() == versions["old"]


def test_a_killed_run_does_not_claim_what_it_never_wrote(cli, versions):
    restore()
    assert killed_at_rename(1, "new.binpb")
    mine = write("generated", {"new/__init__.py": "mine"}) / "new/__init__.py"
    assert "not written by" in cli("new.binpb", "--no-docs", expect=2).err
    cli("old.binpb", "--no-docs")
    assert mine.read_text() == "mine"


def test_a_full_disk(cli, versions):
    import resource

    restore()
    # A limit on file size makes the kernel refuse a write part of the way through.
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    program = (
        "import resource, sys; from generator.cli import main;"
        f"resource.setrlimit(resource.RLIMIT_FSIZE, (200, {limits[1]}));"
        "sys.exit(main())"
    )
    result = run(sys.executable, "-B", "-c", program, "new.binpb", "--no-docs")
    assert (result.returncode, result.stderr) == (
        2,
        "error: generated: File too large\n",
    )
    assert snapshot() == versions["old"]
    cli("new.binpb", "--no-docs")
    assert snapshot() == versions["new"]


def test_bad_input_leaves_the_old_output(versions, refused):
    restore()
    refused(write("new-protos", {"a.proto": "message {"}))
    assert snapshot() == versions["old"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_request_to_stop_is_rolled_back(cli, versions, monkeypatch, number):
    restore()
    replace = os.replace

    def stop_twice():
        monkeypatch.setattr(
            os,
            "replace",
            lambda *paths: (os.kill(os.getpid(), number), replace(*paths)),
        )
        os.kill(os.getpid(), number)

    monkeypatch.setattr(os, "replace", fail_at_rename(6, stop_twice))
    inherited = signal.signal(number, signal.SIG_DFL)  # `nohup` ignores SIGHUP.
    try:
        cli("new.binpb", "--no-docs", expect=128 + number)
    finally:
        signal.signal(number, inherited)
    assert snapshot() == versions["old"]
