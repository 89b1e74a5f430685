"""Strict mypy on Python configs, whatever the project's own mypy settings are."""

import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

_FLAGS = [
    "--config-file=",
    "--strict",
    "--enable-error-code=deprecated",
    "--show-column-numbers",
    "--no-error-summary",
    "--no-color-output",
]


def typecheck(files: list[str], roots: list[str]) -> dict[str, list[str]]:
    """mypy's lines for each file that fails, about it or about what it imports."""
    folders = defaultdict(list)
    for file in files:
        folders[Path(file).absolute().parent].append(file)
    failed = {}
    for folder, neighbours in folders.items():
        search = [str(folder), *roots]
        # One run is quicker, but it cannot say which file imports a faulty one.
        code, lines = _mypy(neighbours, search)
        if code == 0:
            continue
        for file in neighbours:
            if len(neighbours) > 1:
                code, lines = _mypy([file], search)
            if code:
                failed[file] = lines or [f"{file}: mypy exited with status {code}"]
    return failed


def _mypy(files: list[str], search: list[str]) -> tuple[int, list[str]]:
    inherited = os.environ.get("MYPYPATH", "")
    # A cache of our own, or the project's runs and ours would evict each other.
    cache = Path(os.environ.get("MYPY_CACHE_DIR", ".mypy_cache"), "protobuilders")
    result = subprocess.run(
        [sys.executable, "-P", "-m", "mypy", *_FLAGS, f"--cache-dir={cache}", "--"]
        + files,
        env={
            **os.environ,
            "MYPYPATH": os.pathsep.join(filter(None, [*search, inherited])),
            "PYTHONIOENCODING": "utf-8",
        },
        capture_output=True,
        encoding="utf-8",
    )
    lines = (result.stdout + result.stderr).splitlines()
    return result.returncode, [line for line in lines if not _is_noise(line)]


def _is_noise(line: str) -> bool:
    """A note that only points into the generated stubs."""
    return ".pyi:" in line and ": note: " in line and " defined here" in line
