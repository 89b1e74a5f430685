"""Breaks long lines as black does.

Templates write one statement a line, with black's spacing. black formats about a
thousand lines a second, too few for a large API, so the common shapes of a long line
are broken here, and only the rest goes to black. The tests run `black --check`.
"""

import functools
import re

from .literals import LINE_BREAK

WIDTH = 88
_INDENT = "    "

_DEF = re.compile(r"((?:async )?def \w+\()(.*)\) -> (.*?):( \.\.\.)?")
_IMPORT = re.compile(r"(from \S+ import )(.*)")
_CALL = re.compile(r'((?:return |@|\w+ = )[\w.]+\()([\w", .]+)\)')
_ALIAS = re.compile(r"(\w+(?:: \w+)? = )(\w+ \| \w+\.Builder)")
_SUBSCRIPT = re.compile(r"([\w.]+\[)(.*)\]")


def lay_out(source: str) -> str:
    lines = source.split("\n")
    for i, line in enumerate(lines):
        if len(line) > WIDTH or LINE_BREAK in line:
            statement = line.lstrip(" ")
            indent = line[: len(line) - len(statement)]
            if statement.startswith('"""'):
                parts = statement.split(LINE_BREAK)
            else:
                parts = _break(statement, WIDTH - len(indent))
            lines[i] = "\n".join([indent + part if part else "" for part in parts])
    return "\n".join(lines)


@functools.lru_cache(maxsize=4096)
def _break(statement: str, width: int) -> list[str]:
    if statement[0] in '"#':  # A comment or an entry of a table: nowhere to break.
        return [statement]
    inner = width - len(_INDENT)
    if match := _DEF.fullmatch(statement):
        head, parameters, returns, ellipsis = match.groups()
        tail = _returns(returns, f":{ellipsis or ''}", width)
        if tail and len(head) <= width:
            return [head, *_indented(_parameters(parameters, inner)), *tail]
    elif match := _IMPORT.fullmatch(statement):
        names = [f"{name}," for name in match[2].split(", ")]
        return [f"{match[1]}(", *_indented(names), ")"]
    elif match := _CALL.fullmatch(statement):
        if len(match[1]) <= width and (len(match[2]) <= inner or "," not in match[2]):
            return [match[1], _INDENT + match[2], ")"]
    elif match := _ALIAS.fullmatch(statement):
        if len(match[1]) < width and (union := _union(match[2], inner)):
            return [f"{match[1]}(", *_indented(union), ")"]
    if statement.endswith(":"):
        return _black(f"{statement}\n{_INDENT}pass", width)[:-1]
    if statement.startswith("@"):
        return _black(f"{statement}\ndef f(): ...", width)[:-1]
    return _black(statement, width)


def _parameters(text: str, width: int) -> list[str]:
    if len(text) <= width and ", " in text:
        return [text]
    lines = []
    for parameter in _split(text, ", "):
        if len(parameter) < width:
            lines.append(f"{parameter},")
        else:
            lines += _long_parameter(parameter, width)
    return lines


@functools.lru_cache(maxsize=4096)
def _long_parameter(parameter: str, width: int) -> list[str]:
    name, _, rest = parameter.partition(": ")
    annotation, equals, default = rest.partition(" = ")
    inner = width - len(_INDENT)
    if len(_split(annotation, " | ")) > 1:
        if len(name) + 3 <= width and (union := _union(annotation, inner)):
            return [f"{name}: (", *_indented(union), f"){equals}{default},"]
    elif lines := _subscript(f"{name}: ", annotation, f"{equals}{default},", width):
        return lines
    lines = _black(f"def f(\n{parameter},\n): ...", width + len(_INDENT))[1:-1]
    return [line.removeprefix(_INDENT) for line in lines]


def _returns(annotation: str, end: str, width: int) -> list[str] | None:
    """The lines from the parenthesis that closes the parameters, if they are simple."""
    line = f") -> {annotation}{end}"
    if len(line) <= width:
        return [line]
    union = _union(annotation, width - len(_INDENT))
    return union and [") -> (", *_indented(union), f"){end}"]


def _union(annotation: str, width: int) -> list[str] | None:
    """The lines of a union inside parentheses, if its members are simple."""
    first, *others = _split(annotation, " | ")
    if not others:
        return None
    if len(annotation) <= width:
        return [annotation]
    lines = []
    for before, member in [("", first), *[("| ", member) for member in others]]:
        if len(before + member) <= width:
            lines.append(before + member)
        elif broken := _subscript(before, member, "", width):
            lines += broken
        else:
            return None
    return lines


def _subscript(
    before: str, annotation: str, after: str, width: int
) -> list[str] | None:
    """The lines of `X[a, b]` broken at its brackets, if each argument fits on one."""
    match, inner = _SUBSCRIPT.fullmatch(annotation), width - len(_INDENT)
    if not match or len(before + match[1]) > width:
        return None
    lines = [match[2]]
    if len(match[2]) > inner:
        lines = [f"{argument}," for argument in _split(match[2], ", ")]
        if len(lines) == 1 or max(map(len, lines)) > inner:
            return None
    return [before + match[1], *_indented(lines), f"]{after}"]


def _split(text: str, separator: str) -> list[str]:
    """Splits where `separator` stands outside all square brackets."""
    parts: list[str] = []
    depth = 0
    for piece in text.split(separator):
        if depth:
            parts[-1] += separator + piece
        else:
            parts.append(piece)
        depth += piece.count("[") - piece.count("]")
    return parts


def _indented(lines: list[str]) -> list[str]:
    return [_INDENT + line for line in lines]


def _black(source: str, width: int) -> list[str]:
    import black
    from black.mode import TargetVersion

    mode = black.Mode({TargetVersion.PY311}, line_length=width)
    return black.format_str(source, mode=mode).splitlines()
