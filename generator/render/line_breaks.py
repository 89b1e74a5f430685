"""Breaks long lines as black does.

Templates write one statement a line, with black's spacing. black formats about a
thousand lines a second, too few for a large API, so signatures come already broken
(`signatures.py`), imports and plain calls are broken here, and only the rest goes to
black. The tests run `black --check`.
"""

import functools
import re

from .literals import LINE_BREAK

WIDTH = 88
INDENT = "    "

_IMPORT = re.compile(r"(from \S+ import )(.*)")
_CALL = re.compile(r'((?:return |@|\w+ = )[\w.]+\()([\w", .]+)\)')


def break_long_lines(source: str) -> str:
    lines = source.split("\n")
    return "\n".join(
        [_lines(s) if len(s) > WIDTH or LINE_BREAK in s else s for s in lines]
    )


@functools.lru_cache(maxsize=256)  # Docstrings and signatures repeat.
def _lines(line: str) -> str:
    statement = line.lstrip(" ")
    indent = line[: len(line) - len(statement)]
    if LINE_BREAK in line:
        parts = statement.split(LINE_BREAK)
    else:
        parts = _break(statement, WIDTH - len(indent))
    return "\n".join([part and indent + part for part in parts])


def _break(statement: str, width: int) -> list[str]:
    if statement[0] in '"#':  # A docstring, comment or entry of a table.
        return [statement]
    inner = width - len(INDENT)
    if match := _IMPORT.fullmatch(statement):
        names = [f"{name}," for name in match[2].split(", ")]
        return [f"{match[1]}(", *indented(names), ")"]
    elif match := _CALL.fullmatch(statement):
        if len(match[1]) <= width and (len(match[2]) <= inner or "," not in match[2]):
            return [match[1], INDENT + match[2], ")"]
        if len(match[1]) <= width and match[2].startswith("self, "):  # A method's body.
            arguments = [f"{argument}," for argument in match[2].split(", ")]
            return [match[1], *indented(arguments), ")"]
    if statement.endswith(":"):
        return black_lines(f"{statement}\n{INDENT}pass", width)[:-1]
    if statement.startswith("@"):
        return black_lines(f"{statement}\ndef f(): ...", width)[:-1]
    return black_lines(statement, width)


def indented(lines: list[str]) -> list[str]:
    return [INDENT + line for line in lines]


def black_lines(source: str, width: int) -> list[str]:
    import black
    from black.mode import TargetVersion

    mode = black.Mode({TargetVersion.PY311}, line_length=width)
    return black.format_str(source, mode=mode).splitlines()
