"""The cases of `tests/typing_checks` under pyright, and with no `types-*` package."""

import pytest

from tests.slow.environments import environment
from tests.support import succeed
from tests.typing_checks import checkers


@pytest.fixture(scope="module")
def python():
    python = environment("pyright")
    assert "types-" not in succeed(python, "-m", "pip", "freeze").replace("_", "-")
    return python


def test_pyright(python, tmp_path, subtests):
    report = checkers.pyright(tmp_path, python)
    assert report[None] == ""
    for case in checkers.CASES:
        with subtests.test(case.name):
            checkers.verify(case, report, "pyright")
    assert checkers.caught(report) == 29


def test_mypy_without_stub_packages(python, tmp_path, subtests):
    report = checkers.mypy(tmp_path, f"--python-executable={python}")
    # The one complaint is about the user's own `import grpc`, and none is about ours.
    places = [line.partition(":")[0] for line in report[None].splitlines()]
    assert places == ["cases.py"] and '"grpc"' in report[None], report[None]
    for case in checkers.CASES:
        if not case.needs_grpc_stubs:
            with subtests.test(case.name):
                checkers.verify(case, report, "mypy")
    assert checkers.caught(report) == 30
