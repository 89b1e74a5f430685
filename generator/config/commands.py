"""`check`, `convert` and `diff`. Each returns its exit code."""

import difflib
import os
import sys
from pathlib import Path
from typing import Any

from ..errors import InputError
from .packages import support_of, tool_of
from .reader import PYTHON, Reader, class_name
from .typecheck import typecheck

_MOST_LINES = 50


def _note(text: str) -> None:
    print(f"note: {text}", file=sys.stderr)


def check(reader: Reader, files: list[str]) -> int:
    files = list(dict.fromkeys(files))
    python = [f for f in files if f.lower().endswith(".py") and os.path.isfile(f)]
    type_errors = typecheck(python, reader.project.roots)
    failed, told = 0, set()
    for file in files:
        lines = type_errors.get(file) or _errors(reader, file)
        failed += bool(lines)
        # A mistake in a base is told once, however many variants import it.
        for line in lines:
            if line not in told:
                print(line, file=sys.stderr)
        told.update(lines)
    total = f"{len(files)} file{'s' * (len(files) > 1)}"
    print(f"{failed} of {total} failed." if failed else f"{total} checked, no errors.")
    return 1 if failed else 0


def _errors(reader: Reader, file: str) -> list[str]:
    try:
        message = reader.read(file, strict=True)
        paths = tool_of(type(message)).unknown_paths(message)
    except InputError as error:
        return str(error).split("\n")
    except OSError as error:
        return [f"{file}: {error.strerror}"]
    except ValueError as error:
        return [f"{file}: {error}"]
    if paths:
        # Nearly any binary file parses as any message, so this is the only sign.
        _note(f"{file} has fields unknown to its schema: {', '.join(paths[:10])}")
    return []


def convert(reader: Reader, source: str, out: str, *, mypy: bool, compare: bool) -> int:
    format = reader.format(out)
    if not compare and os.path.isfile(out) and os.path.samefile(source, out):
        raise InputError(f"{out}: is the input too; write to another file")
    if mypy and reader.format(source) == PYTHON:
        Path(source).stat()
        if errors := typecheck([source], reader.project.roots):
            raise InputError("\n".join(errors[source]))
    message = reader.read(source, strict=mypy)
    try:
        data = _encode(message, format)
    except (ValueError, ImportError) as error:
        raise InputError(f"{out}: {error}") from None
    if compare:
        return _compare(reader, message, data, source, out)
    if reader.has_comments(source, type(message)):
        _note(f"the comments in {source} are not carried over")
    # /dev/stdout may lead to a file that the shell is appending to.
    if out in ("-", "/dev/stdout"):
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return 0
    Path(out).parent.mkdir(parents=True, exist_ok=True)
    tool_of(type(message)).write(out, data)
    print(f"Wrote {out}.")
    return 0


def _encode(message: Any, format: str) -> bytes:
    if format != PYTHON:
        data: bytes = tool_of(type(message)).encode(message, format)
        return data
    import black

    source = support_of(type(message)).to_source(message)
    return black.format_str(source, mode=black.Mode()).encode()


def _compare(reader: Reader, message: Any, data: bytes, source: str, out: str) -> int:
    if not os.path.exists(out):
        print(f"{out} is missing; convert {source} without --check to write it.")
        return 1
    format, old = reader.format(out), Path(out).read_bytes()
    if format != "binary":
        with open(out, encoding="utf-8-sig", errors="replace") as stream:
            old = stream.read().encode()
    if old == data:
        print(f"{out} is up to date.")
        return 0
    lines = []
    if format != PYTHON:
        support = support_of(type(message))
        try:
            stale = support.load(type(message), out, format=format)
            lines = [str(change) for change in support.diff(stale, message)]
        except ValueError as error:
            lines = str(error).split("\n")
    if not lines and format != "binary":
        sides = [text.decode().split("\n") for text in (old, data)]
        lines = list(difflib.unified_diff(sides[0], sides[1], out, source, lineterm=""))
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"... and {len(lines) - _MOST_LINES} more lines"]
    last = f"{out} is out of date; convert {source} without --check to write it."
    print("\n".join([*lines, last]))
    return 1


def diff(reader: Reader, a: str, b: str) -> int:
    if (
        reader.format(a) == PYTHON
        or reader.knows_type(a)
        and reader.format(b) != PYTHON
    ):
        old = reader.read(a)
        new = reader.read(b, like=type(old))
    else:
        new = reader.read(b)
        old = reader.read(a, like=type(new))
    if type(old) is not type(new):
        raise InputError(
            f"{a} holds a {class_name(type(old))}, and {b} a {class_name(type(new))}"
        )
    changes = support_of(type(old)).diff(old, new)
    for change in changes:
        print(change)
    return 1 if changes else 0
