"""`check`: types, values, rules and policies, of any number of configs."""

import os
from argparse import Namespace

from ...errors import InputError
from ...output.progress import Progress
from ...output.report import count
from ..configs import Config
from ..data_files.formats import header, is_python, suffix_of
from ..discovery import Found, files_in, may_define
from ..reader import BOTH, Reader
from ..runtime import SUFFIXES
from ..validator import ConfigValidator


def run(reader: Reader, given: Namespace) -> int:
    report, validator = reader.report, ConfigValidator(reader, rules=not given.no_rules)
    failed = fleet = passed_over = 0
    with Progress() as progress:
        files, skipped = _select(reader, given.paths)
        if not files:
            hint = f"; {reader.how_to_name}" * bool(skipped)
            raise InputError(f"found no config in {', '.join(given.paths)}{hint}")
        progress.status = "Checking types"
        reader.typecheck([*(found.file for found in files), *validator.policy_files])
        validator.load_policies()
        for number, found in enumerate(files, 1):
            progress.status = f"Checking {number:,} of {count(len(files), 'file')}"
            before = report.failures
            with report.catching(found.file):
                configs = _check(reader, validator, found)
                passed_over += not (configs or found.is_named)
                fleet += sum(config.name is not None for config in configs)
            failed += report.failures > before
    validator.refuse_unused_names()
    reader.warn_of_unused_flags()
    rest = (
        report.warned
        + f"; {count(skipped, 'file')} of no known type skipped" * bool(skipped)
    )
    total = count(len(files) - passed_over, "file")
    if failed:
        report.finish(f"{failed} of {total} failed{rest}.")
    else:
        total += f" ({count(fleet, 'config')})" * bool(fleet)
        verdict = "" if report.failures else ", no errors"
        report.finish(f"{total} checked{verdict}{rest}.")
    return int(bool(report.failures))


def _select(reader: Reader, paths: list[str]) -> tuple[list[Found], int]:
    """The files to check, and how many others might be configs."""
    formats, files, skipped = reader.formats, [], 0
    for found in files_in(paths):
        file = found.file
        if found.is_named or header(file).message and not is_python(file):
            files.append(found)
        elif is_python(file):
            files += [found] * may_define(file, BOTH)
        elif os.path.isdir(file):
            reader.report.warning(
                file, "is a link to a folder, and is skipped; name it to check it"
            )
        elif suffix_of(file) not in SUFFIXES:
            if formats.source or formats.other:
                skipped += 1
                text = (
                    "is skipped, as its suffix is not a config's; name it to check it"
                )
                reader.report.note(f"{file}: note: {text}")
        # A file in the text format can only be a config, so it fails without a type.
        elif reader.named or SUFFIXES[suffix_of(file)] == "text":
            files.append(found)
        else:
            skipped += 1
    return files, skipped


def _check(reader: Reader, validator: ConfigValidator, found: Found) -> list[Config]:
    if is_python(found.file):
        configs = reader.python(found.file, BOTH, required=found.is_named)
    else:
        configs = [reader.read(found.file, skipped=reader.project.settings.allow)]
    validator.check(configs)
    return configs
