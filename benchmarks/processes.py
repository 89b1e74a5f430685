"""Running and timing other programs."""

import os
import shlex
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

Command = Sequence[str | Path]


class BenchmarkError(Exception):
    """Something could not be measured, or gave a wrong answer."""


def progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"{text} ...", file=sys.stderr)


def environment(extra: Mapping[str, str | Path]) -> dict[str, str]:
    """Ours, without the settings that change how Python or protobuf run."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("PYTHON", "PROTOCOL_BUFFERS_", "MYPY"))
    }
    return kept | {name: str(value) for name, value in extra.items()}


def run(command: Command, cwd: Path = ROOT, **variables: str | Path) -> str:
    """Runs a command that must succeed, and returns its standard output."""
    result = subprocess.run(
        command,
        cwd=cwd,
        env=environment(variables),
        capture_output=True,
        encoding="utf-8",
    )
    if result.returncode:
        shown = shlex.join(map(str, command))[:300]
        output = (result.stdout + result.stderr)[-4000:]
        raise BenchmarkError(f"{shown} failed:\n{output}")
    return result.stdout


def timed(command: Command, cwd: Path = ROOT, **variables: str | Path) -> float:
    """The wall time of a command, in seconds."""
    start = time.perf_counter()
    run(command, cwd, **variables)
    return time.perf_counter() - start
