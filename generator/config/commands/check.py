"""`check`: types, values, rules and policies, of any number of configs."""

from argparse import Namespace
from collections.abc import Iterable, Iterator

from ...errors import InputError
from ...output.progress import Progress
from ...output.report import count
from ..configs import Config
from ..data_files.formats import PYTHON
from ..discovery import Found
from ..reader import BOTH, Reader
from ..selection import select
from ..validator import ConfigValidator


def run(reader: Reader, given: Namespace) -> int:
    report, validator = reader.report, ConfigValidator(reader, rules=not given.no_rules)
    checked = failed = configs = 0

    def counted(found: Iterable[Config]) -> Iterator[Config]:
        nonlocal configs
        for config in found:
            configs += 1
            yield config

    reader.skipped = reader.project.settings.allow
    files, skipped = select(reader, given.paths)
    reader.project.prepare_schema()  # It shows its own progress.
    with Progress() as progress:
        progress.status = "Checking types"
        reader.typecheck([*(found.file for found in files), *validator.policy_files])
        validator.load_policies()
        for number, found in enumerate(files, 1):
            progress.status = f"Checking {number:,} of {count(len(files), 'file')}"
            failures, before = report.failures, configs
            with report.catching(found.file):
                validator.check(counted(_configs(reader, found)))
            failed += report.failures > failures
            if configs > before or report.failures > failures:
                checked += 1
            elif reader.format_of(found.file) != PYTHON:
                skipped += 1  # No `when` of the table fits it.
            else:
                checked += found.is_named
    validator.refuse_unused_names()
    reader.warn_of_unused_flags()
    if not (given.paths or given.exclude or failed):
        reader.require_entries_used()
    if skipped and not checked:
        raise InputError(
            "found no document that has the values of a `when` in the table"
        )
    rest = report.warned
    rest += f"; {count(skipped, 'file')} of no known type skipped" * bool(skipped)
    total = count(checked, "file")
    if failed:
        report.finish(f"{failed} of {total} failed{rest}.")
    else:
        total += f" ({count(configs, 'config')})" * (configs > checked)
        verdict = "" if report.failures else ", no errors"
        report.finish(f"{total} checked{verdict}{rest}.")
    return int(bool(report.failures))


def _configs(reader: Reader, found: Found) -> Iterable[Config]:
    if (format := reader.format_of(found.file)) == PYTHON:
        return reader.python(found.file, BOTH, required=found.is_named)
    return reader.data(found.file, format)
