"""`convert`: one config, with any overlays and assignments, in another format."""

import os
from argparse import Namespace
from pathlib import Path

from ...errors import InputError, shorten
from ..configs import Config
from ..data_files import output
from ..data_files.formats import AnyFormat, is_python, suffix_of
from ..data_files.output import NOT_CARRIED, encode, has_comments, write
from ..reader import Reader
from ..report import refusing
from ..validator import ConfigValidator

_MOST_LINES = 50


def run(reader: Reader, given: Namespace) -> int:
    report, out = reader.report, given.out
    inputs, format = [given.input, *given.overlay], reader.formats.of_output(out)
    if not given.check and os.path.isfile(out):
        if any(os.path.samefile(file, out) for file in inputs):
            raise InputError(f"{out}: is the input too; write to another file")
    if not given.no_check:
        reader.typecheck(inputs)
    source = reader.read(given.input)
    result = _changed(reader, source, given)
    reader.warn_of_unused_flags()
    if report.failures:
        report.finish()
        return 1
    with refusing(out):
        data, notes = encode(source, result.message, format, given.json_names)
    if given.check:
        is_current, lines = _compare(result, format, data, given)
        report.finish(*lines)
        return int(not is_current)
    if format == "binary" and not reader.formats.target and _holds_text(source, out):
        raise InputError(
            f"{out}: holds text, and its suffix asks for binary; pass --to text, or"
            " --to binary to overwrite it"
        )
    for note in notes:
        report.note(note)
    report.finish()
    write(out, data)
    return 0


def _changed(reader: Reader, source: Config, given: Namespace) -> Config:
    """Applies `--overlay` and `--set`, and warns of what is wrong with the result."""
    validator = ConfigValidator(reader, rules=not given.no_rules, policies=False)
    runtime, message = source.runtime, source.message
    if not (given.overlay or given.set):
        validator.check([source], errors=False)
        validator.refuse_unused_names()
        return source
    validator.report_spelling(source, errors=False)
    for file in given.overlay:
        if is_python(file):
            patch = reader.read(file)
        else:
            format = reader.formats.by_suffix(file)
            patch = reader.data(file, format, type(message), patch=True)
            validator.report_spelling(patch, errors=False)
        if not given.check and has_comments(patch):
            reader.report.note(NOT_CARRIED.format(file))
        try:
            message = runtime.overlay(message, patch.data_file or patch.message)
        except (TypeError, ValueError) as error:
            raise InputError(f"{file}: {error}") from None
    result = Config(reader.override(message, given.set, "--set"), given.out)
    # A violation has a place only if the input has it too.
    known = {p.text: p for p in validator.problems(source)}
    validator.report(
        [known.get(p.text, p) for p in validator.problems(result)], errors=False
    )
    validator.refuse_unused_names()
    return result


def _holds_text(config: Config, out: str) -> bool:
    if suffix_of(out) != ".pb" or not os.path.isfile(out):
        return False
    return config.runtime.is_text(Path(out).read_bytes())


def _compare(
    result: Config, format: AnyFormat, data: bytes, given: Namespace
) -> tuple[bool, list[str]]:
    out, advice = given.out, f"convert {given.input} without --check to write it."
    if not os.path.exists(out):
        return False, [f"{out} is missing; {advice}"]
    old = Path(out).read_bytes()
    if format != "binary":
        with open(out, encoding="utf-8-sig", errors="replace") as stream:
            old = stream.read().encode()
    if old == data:
        return True, [f"{out} is up to date."]
    lines = output.changes(Path(out), format, result, data)
    return False, [*shorten(lines, _MOST_LINES), f"{out} is out of date; {advice}"]
