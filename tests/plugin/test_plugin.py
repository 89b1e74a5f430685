"""The mypy plugin. `tests/slow/test_plugin.py` has its cache, and other versions."""

import importlib
import warnings
from pathlib import Path

import job_pb
import pytest

from tests.support import write_files
from tests.typing_checks.cases import module
from tests.typing_checks.mistakes import MISTAKES

from . import calls, paths, project

CALLS = calls.RULES | calls.TYPES | calls.DEPRECATIONS


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return project.generate(tmp_path_factory.mktemp("plugin"))


# One test, so that parallel workers do not each generate and run mypy.
def test_plugin(folder, subtests, monkeypatch):
    mistakes, owners = module(MISTAKES)
    files = {
        "calls.py": calls.HEADER + "\n".join(CALLS) + "\n",
        "paths.py": paths.HEADER + "\n".join(paths.CALLS) + "\n",
        "accepted.py": calls.ACCEPTED,
        "mistakes.py": mistakes,
    }
    write_files(folder, files)
    packages = str(Path(job_pb.__path__[0]).parent)
    found = project.mypy(folder, *files, env={"MYPYPATH": packages})

    with subtests.test("33 of the 36 mistakes, and none of their twins"):
        places = [place for place in found if place[0] == "mistakes.py"]
        caught = {owners[place[1]] for place in places if found.pop(place)}
        assert {side for _, side in caught} == {"wrong"}
        assert (len(caught), len(MISTAKES)) == (33, 36)

    monkeypatch.syspath_prepend(folder)
    namespace = {}
    exec(calls.HEADER, namespace)
    for line, call in enumerate(CALLS, calls.HEADER.count("\n") + 1):
        with subtests.test(call):
            text, _, code = found.pop(("calls.py", line), "").rpartition(" ")
            assert text == CALLS[call]
            assert code == (text and _code(call))
            if "type: ignore" not in call:
                assert _is_wrong_when_run(call, namespace) == bool(text)
    exec(paths.HEADER, namespace := {})
    for line, call in enumerate(paths.CALLS, paths.HEADER.count("\n") + 1):
        with subtests.test(call):
            text = found.pop(("paths.py", line), "").rpartition(" ")[0]
            assert text == paths.CALLS[call]
            assert _raises(call, namespace) == bool(text)
    assert found == {}


def _raises(call, namespace):
    try:
        eval(call, namespace)
    except (TypeError, ValueError):
        return True
    return False


def _code(call):
    if call in calls.TYPES:
        return "[call-arg]" if "oneof" in CALLS[call] else "[arg-type]"
    return "[proto-rule]" if call in calls.RULES else "[deprecated]"


def _is_wrong_when_run(call, namespace):
    try:
        with warnings.catch_warnings(action="error"):
            made = eval(call, namespace)
    except (TypeError, ValueError, DeprecationWarning):
        assert call not in calls.RULES
        return True
    if call not in calls.RULES:
        return False
    support = importlib.import_module("limits_pb.protobuilders")
    message = made.build() if isinstance(made, support.Builder) else made
    # A call answers only for the fields that it names.
    paths = (violation.path for violation in support.violations(message))
    return any(path.partition("[")[0] in call for path in paths)
