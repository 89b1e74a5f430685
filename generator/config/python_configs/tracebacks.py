"""Reports a running config's exceptions and warnings at lines of the user's code."""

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

from ...paths import display
from ...resources import PACKAGE
from ..problems import Problem
from ..runtime import Place, imported_packages

_INSTALLED = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
_SITE_PACKAGES = re.compile(r"[\\/](site|dist)-packages[\\/]")
# Errors of generated code start with the full name of the field.
_FIELD = re.compile(r"[\w.]+\.(\w+)(?::|\[| key:| is deprecated)")
_IGNORE_COMMENT = re.compile(r"#\s*type:\s*ignore\[[^\]]*\bdeprecated\b")


@cache
def is_users(file: str) -> bool:
    """Whether a file is neither generated, nor installed, nor this command's."""
    others = [*_INSTALLED, str(PACKAGE)]
    for package in imported_packages():
        others += getattr(sys.modules.get(package), "__path__", [])
    folders = tuple(os.path.join(os.path.abspath(other), "") for other in others)
    path = os.path.abspath(file)
    is_installed = path.startswith(folders) or _SITE_PACKAGES.search(path)
    return not (file.startswith("<") or is_installed)


def shown(file: str) -> str:
    return str(display(Path(os.path.abspath(file))))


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


def _place(file: str, line: int, column: int | None, text: str) -> Place:
    """Points at the keyword that `text` names, since a call can span many lines."""
    if field := _FIELD.match(text):
        calls = [c for c in _calls(file, line) if column in (None, c.col_offset)]
        for keyword in (keyword for call in calls for keyword in call.keywords):
            if (keyword.arg or "").rstrip("_") == field[1].rstrip("_"):
                return Place(shown(file), keyword.lineno, keyword.col_offset + 1)
    return Place(shown(file), line, 0 if column is None else column + 1)


def exception(error: BaseException, file: str) -> Problem:
    """An exception as an error at its line, with a note for each caller."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        place = Place(shown(error.filename), error.lineno, error.offset or 1)
        return Problem.in_python(place, error.msg)
    text = str(error)
    if not (isinstance(error, TypeError | ValueError) and re.match(r"\w+\.\S", text)):
        text = f"{type(error).__name__}: {text}".removesuffix(": ")
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in reversed(frames) if is_users(frame.filename)][:20]
    places = [
        _place(frame.filename, frame.lineno or 1, frame.colno, "" if index else text)
        for index, frame in enumerate(own)
    ] or [Place(file)]
    notes = [f"{place}: note: reached from here" for place in places[1:]]
    notes += [f"{places[0]}: note: {note}" for note in getattr(error, "__notes__", ())]
    return Problem.in_python(places[0], text, *dict.fromkeys(notes))


def place_of(caught: WarningMessage) -> Place:
    return _place(caught.filename, caught.lineno, None, str(caught.message))


def should_report(caught: WarningMessage) -> bool:
    """Whether a deprecation is in the user's code, with no `type: ignore` for it."""
    file, line = caught.filename, caught.lineno
    if not is_users(file):
        return False
    # In a chain of calls, mypy reports at the line where the chain starts.
    lines = {line, *(call.lineno for call in _calls(file, line))}
    return not any(_IGNORE_COMMENT.search(linecache.getline(file, n)) for n in lines)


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
