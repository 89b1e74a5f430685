"""Turns what a running config raises into a place in the user's own code."""

import ast
import linecache
import os
import re
import sys
import sysconfig
import traceback
from functools import cache, lru_cache
from pathlib import Path
from warnings import WarningMessage

from ...resources import PACKAGE
from ..runtime import Place, imported_packages

_INSTALLED = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
_SITE = re.compile(r"[\\/](site|dist)-packages[\\/]")
# Errors of generated code start with the full name of the field.
_FIELD = re.compile(r"[\w.]+\.(\w+)(?::|\[| key:| is deprecated)")
_EXCUSE = re.compile(r"#\s*type:\s*ignore\[[^\]]*\bdeprecated\b")


@cache
def is_users(file: str) -> bool:
    """Whether a file is neither generated, nor installed, nor this command's."""
    others = [*_INSTALLED, str(PACKAGE)]
    for package in imported_packages():
        others += getattr(sys.modules.get(package), "__path__", [])
    folders = tuple(os.path.join(os.path.abspath(other), "") for other in others)
    path = os.path.abspath(file)
    return not (file.startswith("<") or path.startswith(folders) or _SITE.search(path))


def shown(file: str) -> str:
    path = Path(os.path.abspath(file))
    return str(
        path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    )


def _nodes(file: str) -> list[ast.AST]:
    linecache.checkcache(file)
    return _parsed("".join(linecache.getlines(file)))


@lru_cache(maxsize=16)
def _parsed(source: str) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(source)))
    except (SyntaxError, RecursionError):
        return []


def _calls(file: str, line: int) -> list[ast.Call]:
    """The calls that Python reports at `line`, which is where their name ends."""
    calls = [node for node in _nodes(file) if isinstance(node, ast.Call)]
    return [call for call in calls if line in (call.lineno, call.func.end_lineno)]


def _place(file: str, line: int, column: int | None, text: str) -> str:
    """A constructor can span a hundred lines, so this points at the keyword."""
    if field := _FIELD.match(text):
        for call in _calls(file, line):
            for keyword in call.keywords:
                if (keyword.arg or "").rstrip("_") == field[1].rstrip("_"):
                    if column in (None, call.col_offset):
                        return (
                            f"{shown(file)}:{keyword.lineno}:{keyword.col_offset + 1}"
                        )
    return f"{shown(file)}:{line}" + ("" if column is None else f":{column + 1}")


def exception(error: BaseException, file: str) -> str:
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        place = f"{shown(error.filename)}:{error.lineno}:{error.offset or 1}"
        return f"{place}: error: {error.msg}"
    text = str(error)
    if not (isinstance(error, TypeError | ValueError) and re.match(r"\w+\.\S", text)):
        text = f"{type(error).__name__}: {text}".removesuffix(": ")
    frames = traceback.extract_tb(error.__traceback__)
    places = [
        _place(frame.filename, frame.lineno or 1, frame.colno, text * (index == 0))
        for index, frame in enumerate(
            [f for f in frames if is_users(f.filename)][::-1][:20]
        )
    ] or [file]
    notes = [f"{place}: note: reached from here" for place in places[1:]]
    notes += [f"{places[0]}: note: {note}" for note in getattr(error, "__notes__", ())]
    return "\n".join([f"{places[0]}: error: {text}", *dict.fromkeys(notes)])


def place_of(caught: WarningMessage) -> str:
    return _place(caught.filename, caught.lineno, None, str(caught.message))


def is_unexcused(caught: WarningMessage) -> bool:
    """Whether a deprecation is the user's, and not one that mypy was told to allow."""
    file, line = caught.filename, caught.lineno
    if not is_users(file):
        return False
    # In a chain of calls, mypy reports at the line where the chain starts.
    lines = {line, *(call.lineno for call in _calls(file, line))}
    return not any(_EXCUSE.search(linecache.getline(file, n)) for n in lines)


def assignment(file: str, name: str) -> Place:
    """Where a module last assigns to `name`."""
    places = [
        Place(file, node.lineno, node.col_offset + 1)
        for node in _nodes(file)
        if isinstance(node, ast.Name)
        and isinstance(node.ctx, ast.Store)
        and node.id == name
    ]
    return max(places, default=Place(file))
