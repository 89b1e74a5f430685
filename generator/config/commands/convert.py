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
from ..report import user_errors
from ..selection import require_matches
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
    source, *others = sources = reader.read(given.input)
    if others and format != "yaml":
        raise InputError(
            f"{given.input}: holds {len(sources)} configs, and only YAML can hold several"
        )
    results = [_changed(reader, each, given) for each in sources]
    reader.warn_of_unused_flags()
    if report.failures:
        report.finish()
        return 1
    with user_errors(out):
        parts = [
            encode(each, result.message, format, given.json_names)
            for each, result in zip(sources, results, strict=True)
        ]
    data = b"---\n".join(part for part, _ in parts)
    if given.check:
        is_current, lines = _compare(results, format, data, given)
        report.finish(*lines)
        return int(not is_current)
    if format == "binary" and not reader.formats.target and _holds_text(source, out):
        raise InputError(
            f"{out}: holds text, and its suffix asks for binary; pass --to text, or"
            " --to binary to overwrite it"
        )
    for note in (note for _, notes in parts for note in notes):
        report.note(note)
    report.finish()
    write(out, data)
    return 0


def _changed(reader: Reader, source: Config, given: Namespace) -> Config:
    """Applies `--overlay` and `--set`, and warns of what is wrong with the result."""
    validator = ConfigValidator(reader, rules=not given.no_rules, enforces=False)
    runtime, message = source.runtime, source.message
    if not (given.overlay or given.set):
        validator.check([source])
        validator.refuse_unused_names()
        return source
    validator.report_spelling(source)
    for file in given.overlay:
        patch = (
            reader.read(file)[0]
            if is_python(file)
            else reader.patch(file, type(message))
        )
        validator.report_spelling(patch)
        if not given.check and has_comments(patch):
            reader.report.note(NOT_CARRIED.format(file))
        try:
            message = runtime.overlay(message, patch.data or patch.message)
        except (TypeError, ValueError) as error:
            raise InputError(f"{file}: {error}") from None
    old = {each.text for each in validator.deprecations(Config(message, given.out))}
    message, matched = reader.override(message, given.set, "--set")
    require_matches(given.set, matched, "--set")
    result = Config(message, given.out)
    # A violation has a place only if the input has it too.
    known = {each.text: each for each in validator.findings(source)}
    validator.report(known.get(each.text, each) for each in validator.findings(result))
    validator.report(f for f in validator.deprecations(result) if f.text not in old)
    validator.refuse_unused_names()
    return result


def _holds_text(config: Config, out: str) -> bool:
    if suffix_of(out) != ".pb" or not os.path.isfile(out):
        return False
    return config.runtime.is_text(Path(out).read_bytes())


def _compare(
    results: list[Config], format: AnyFormat, data: bytes, given: Namespace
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
    lines = [] if results[1:] else output.changes(Path(out), format, results[0], data)
    return False, [*shorten(lines, _MOST_LINES), f"{out} is out of date; {advice}"]
