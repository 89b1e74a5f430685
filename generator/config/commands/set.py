"""`set`: changes values in a data file, and nothing else of it."""

import os
import re
from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from ...errors import InputError
from ...output import manifest
from ...output.folder import locked
from ...output.report import count
from ..configs import Config
from ..data_files.formats import is_python
from ..reader import Reader
from ..report import refusing
from ..validator import ConfigValidator, Problem


def run(reader: Reader, given: Namespace) -> int:
    file = given.file
    if is_python(file):
        raise InputError(f"{file}: `set` edits data files; edit Python yourself")
    if source := manifest.source_of(file):
        raise InputError(f"{file}: `build` wrote it from {source}; change that instead")
    validator = ConfigValidator(reader, rules=not given.no_rules)
    reader.typecheck(validator.policy_files)
    validator.load_policies()
    os.stat(file)
    # The folder is locked, since the file is replaced. Other edits wait their turn.
    with locked(Path(file).resolve().parent):
        return _edit(reader, validator, given)


def _edit(reader: Reader, validator: ConfigValidator, given: Namespace) -> int:
    file, report = given.file, reader.report
    old = reader.read(file)
    assert old.data_file
    new = Config(
        reader.override(old.message, given.assignments, file), file, old.data_file
    )
    changes = old.runtime.diff(old.message, new.message)
    before, after = validator.problems(old), validator.problems(new)
    has_shifted = any(text.endswith("]=null") for text in given.assignments)
    added = _added(before, after, has_shifted)
    validator.report(added, errors=True)
    validator.refuse_unused_names()
    if rest := len(after) - len(added):
        text = f"has {count(rest, 'violation')} from before; `check` shows where"
        report.warning(file, text)
    reader.warn_of_unused_flags()
    if report.failures:
        report.finish(f"{file} was not changed.")
        return 1
    with refusing():
        is_changed = old.runtime.edit(old.data_file, new.message, given.assignments)
    last = f"Wrote {file}." if is_changed else f"{file} already says so."
    report.finish(*map(str, changes), last)
    return 0


def _added(
    before: list[Problem], after: list[Problem], has_shifted: bool
) -> list[Problem]:
    """An old violation is not new for having moved to another index."""
    added, gone = _unpaired(after, before, str), _unpaired(before, after, str)
    if has_shifted:
        return _unpaired(added, gone, lambda text: re.sub(r"\[\d+\]", "[]", text))
    return added


def _unpaired(
    problems: list[Problem], others: list[Problem], kind: Callable[[str], str]
) -> list[Problem]:
    """By count, since the violations under a redacted map's keys all read alike."""
    left, found = Counter(kind(other.text) for other in others), []
    for problem in problems:
        left[kind(problem.text)] -= 1
        found += [problem] * (left[kind(problem.text)] < 0)
    return found
