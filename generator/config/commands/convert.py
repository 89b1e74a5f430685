"""`convert`: one config, with any overlays and assignments, in another format."""

import os
from argparse import Namespace
from pathlib import Path

from ...errors import InputError, shorten
from .. import comparing
from ..configs import Config
from ..formats import is_python, suffix_of
from ..judge import Judge
from ..packages import is_current, require_current
from ..reader import Reader
from ..report import refusing
from ..writing import NOT_CARRIED, encode, has_comments, write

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
    for flag in ("overlay", "set", "json_names"):
        if getattr(given, flag):
            require_current(source.package, f"--{flag.replace('_', '-')}")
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
    write(source.bridge, out, data)
    return 0


def _changed(reader: Reader, source: Config, given: Namespace) -> Config:
    """Applies `--overlay` and `--set`, and warns of what is wrong with the result."""
    judge = Judge(reader, rules=not given.no_rules, policies=False)
    bridge, message = source.bridge, source.message
    if not (given.overlay or given.set):
        if is_current(bridge):
            judge.judge([source], errors=False)
            judge.refuse_unused_names()
        return source
    judge.tell_of_spelling(source, errors=False)
    for file in given.overlay:
        if is_python(file):
            patch = reader.read(file)
        else:
            format = reader.formats.by_suffix(file)
            patch = reader.data(file, format, type(message), patch=True)
            judge.tell_of_spelling(patch, errors=False)
        if not given.check and has_comments(patch):
            reader.report.note(NOT_CARRIED.format(file))
        try:
            message = bridge.overlay(message, patch.data_file or patch.message)
        except (TypeError, ValueError) as error:
            raise InputError(f"{file}: {error}") from None
    result = Config(reader.override(message, given.set, "--set"), given.out)
    # A violation has a place only if the input has it too.
    known = {p.text: p for p in judge.problems(source)}
    judge.tell([known.get(p.text, p) for p in judge.problems(result)], errors=False)
    judge.refuse_unused_names()
    return result


def _holds_text(config: Config, out: str) -> bool:
    if suffix_of(out) != ".pb" or not os.path.isfile(out):
        return False
    return bool(config.bridge.is_text(Path(out).read_bytes()))


def _compare(
    result: Config, format: str, data: bytes, given: Namespace
) -> tuple[bool, list[str]]:
    out, advice = given.out, f"convert {given.input} without --check to write it."
    if not os.path.exists(out):
        return False, [f"{out} is missing; {advice}"]
    old = Path(out).read_bytes()
    if format != "binary":
        with open(out, encoding="utf-8-sig", errors="replace") as stream:
            old = stream.read().encode()
    # The first release carried no comments over, and what it wrote is still current.
    plain = Config(result.message, out)
    if old == data or old == encode(plain, plain.message, format, given.json_names)[0]:
        return True, [f"{out} is up to date."]
    lines = comparing.changes(Path(out), format, result, data)
    return False, [*shorten(lines, _MOST_LINES), f"{out} is out of date; {advice}"]
