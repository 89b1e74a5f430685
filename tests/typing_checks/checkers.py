"""Runs a type checker once over all cases, and sorts its complaints by case."""

import functools
import importlib
import json
import re
import sys
from collections import defaultdict
from pathlib import Path

from tests.support import run

from . import services, typed_api
from .cases import module
from .mistakes import MISTAKES

CASES = [*MISTAKES, *typed_api.CASES, *services.CASES]
SOURCE, OWNERS = module(CASES)
PACKAGES = ["job_pb", "kinds_pb"]

# Where a short name is ambiguous, deprecated or overridden, checkers put the module
# that declares it in front, and that module is private.
MODULE = re.compile(r"\b(?:job|kinds)_pb(?:\.[a-z]\w*)+\._[a-z]\w*")
# pyright names typeshed's type variables, as in `_KT@Mapping`.
UNDERSCORED = re.compile(r"(?<!\w)_[A-Za-z]\w*\b(?!@)")


@functools.cache
def _private_classes():
    """The classes of the support code that users cannot import."""
    support = importlib.import_module("job_pb.protobuilders")
    public = {
        *support.__all__,
        *importlib.import_module(".rpc", support.__name__).__all__,
        *importlib.import_module("kinds_pb.google.protobuf").__all__,
    }
    sources = [path.read_text() for path in Path(support.__path__[0]).glob("*.py")]
    return set(re.findall(r"^class (\w+)", "\n".join(sources), re.M)) - public


def _packages_folder():
    return Path(importlib.import_module(PACKAGES[0]).__path__[0]).parent


def _by_case(complaints):
    """`{(case name, side): text}`. What belongs to no case is under `None`."""
    report = defaultdict(str)
    for file, line, text in complaints:
        owner = OWNERS.get(line) if Path(file).name == "cases.py" else None
        text = " ".join(text.split())
        report[owner] += f"{text}\n" if owner else f"{file}:{line}: {text}\n"
    return report


def mypy(folder, *flags):
    (folder / "cases.py").write_text(SOURCE)
    result = run(
        *(sys.executable, "-m", "mypy", "--strict", "--enable-error-code=deprecated"),
        *("--config-file=", "--output=json", *flags, "cases.py"),
        cwd=folder,
        env={"MYPYPATH": str(_packages_folder())},
    )
    assert result.returncode == 1, result.stdout + result.stderr
    found = [json.loads(line) for line in result.stdout.splitlines()]
    return _by_case(
        (e["file"], e["line"], f"{e['message']} {e['hint'] or ''}")
        for e in found
        if e["severity"] == "error"
    )


def pyright(folder, python):
    (folder / "cases.py").write_text(SOURCE)
    settings = {
        "typeCheckingMode": "strict",
        "extraPaths": [str(_packages_folder())],
        # The cases are fragments, whose results nothing uses.
        **{
            f"reportUnused{what}": False
            for what in ("Class", "Expression", "Function", "Variable")
        },
        "reportWildcardImportFromLibrary": False,
        # These follow from another error, and must not count as catching one.
        **{
            f"reportUnknown{what}Type": False
            for what in ("Argument", "Lambda", "Member", "Variable")
        },
    }
    (folder / "pyrightconfig.json").write_text(json.dumps(settings))
    # With --outputjson it does not look for a newer version of itself.
    result = run(
        python, "-m", "pyright", "--outputjson", "--pythonpath", python, cwd=folder
    )
    assert result.returncode == 1, result.stdout + result.stderr
    return _by_case(
        (e["file"], e["range"]["start"]["line"] + 1, e["message"])
        for e in json.loads(result.stdout)["generalDiagnostics"]
    )


def verify(case, report, checker):
    """The twin passes, and the mistake is reported in words that a user knows."""
    assert report[case.name, "right"] == ""
    complaint = report[case.name, "wrong"]
    is_caught = bool(case.says) and case.missed_by != checker
    assert bool(complaint) == is_caught, complaint
    unsaid = [word for word in case.says if not re.search(word, complaint)]
    assert not (is_caught and unsaid), complaint
    assert UNDERSCORED.findall(MODULE.sub("", complaint)) == [], complaint
    assert _private_classes() & set(re.findall(r"\w+", complaint)) == set(), complaint


def caught(report):
    """How many of the 36 mistakes a checker reported."""
    return sum(bool(report[case.name, "wrong"]) for case in MISTAKES)
