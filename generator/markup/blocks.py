"""Splits a comment into paragraphs, list items, notes and code blocks.

Comments are plain text, Markdown or reStructuredText, and seldom valid as any of them,
so this reads only the few forms that are common in all three.
"""

import functools
import re
from os.path import commonprefix
from typing import NamedTuple

from . import envoy

_ITEM = re.compile(r"( *)(?:([*+-]|#\.)|\d{1,3}[.)]) +(?=\S)")
_DIRECTIVE = re.compile(r" *(?:\.\.|--) (?:([a-z-]+) ?::|(note):|_[\w.-]+:$)(.*)")
_OPTION = re.compile(r" *:([a-z-]+):(?: (.*))?$")
# Indented lines are code, unless they hold one of these links or directives.
_PROSE = re.compile(
    r":ref:`|>`_|\]\[\w+\.[\w.]+\]|\]\(https?://|^ *\.\. [a-z-]+::|\Ahttps?://\S+\s*\Z",
    re.M,
)
_FENCE = re.compile(r" *```[\w+-]*$")
_TABLE_ROW = re.compile(r" *(?:\|.*\||\+[-=+]+\+)$")
_SHORT_LINE = 50  # An author who wraps lines does so later than this column.
_MAX_DEPTH = 4  # How deep lists and notes may nest.


class Block(NamedTuple):
    """A paragraph, a list item, a code block, or the label that starts a note."""

    kind: str  # "text", "item", "code" or "label"
    text: str  # outside code, a newline is a break that the author meant
    depth: int = 0  # of an item in nested lists
    in_note: bool = False


@functools.lru_cache(maxsize=1024)  # The stub and the reference split the same comment.
def split(comment: str) -> tuple[Block, ...]:
    """The blocks of a comment, in order and without Envoy's tags."""
    lines = envoy.without_tags(comment).expandtabs(4).split("\n")
    return tuple(_split([line.rstrip() for line in lines], 0, False))


def has_directive(comment: str) -> bool:
    """Whether a comment has reStructuredText's `.. name::`, or its `::` before code."""
    return "::\n\n " in comment or any(map(_DIRECTIVE.match, comment.split("\n")))


def _split(lines: list[str], level: int, in_note: bool) -> list[Block]:
    blocks: list[Block] = []
    items: list[int] = []  # the indent of each open list
    hanging = 0  # where the last item's text starts
    fences = [i for i, line in enumerate(lines) if "```" in line and _FENCE.match(line)]
    closing = dict(zip(fences[::2], fences[1::2], strict=False))
    i = 0
    while i < len(lines):
        line, start = lines[i], i
        if not line:
            i += 1
            continue
        indent = _indent(line)
        if item := _ITEM.match(line):
            i, hanging = _paragraph_end(lines, i, closing), item.end()
            if item[2]:
                items = [outer for outer in items if outer < indent] + [indent]
                items = items[-_MAX_DEPTH:]
                text = _join([line[hanging:], *lines[start + 1 : i]])
                blocks.append(Block("item", text, len(items) - 1, in_note))
            else:  # A numbered line stays text, as Markdown would renumber a list.
                items = []
                blocks.append(Block("text", _join(lines[start:i]), 0, in_note))
            continue
        items = []
        directive = _DIRECTIVE.match(line)
        if i in closing:
            i = closing[i] + 1
            blocks += _code(lines[start + 1 : i - 1])
        elif directive and level < _MAX_DEPTH:
            i = _indented_end(lines, i + 1, indent + 1)
            blocks += _directive(directive, lines[start + 1 : i], level + 1, in_note)
        elif indent > 1 and indent != hanging:
            i = _indented_end(lines, i, 2)
            body = dedent(lines[start:i])
            if level < _MAX_DEPTH and _PROSE.search("\n".join(body)):
                blocks += _split([body[0].lstrip(), *body[1:]], level + 1, in_note)
            else:
                blocks += _code(body)
        elif _TABLE_ROW.match(line):
            while i < len(lines) and _TABLE_ROW.match(lines[i]):
                i += 1
            blocks += _code(lines[start:i])
        else:
            i = _paragraph_end(lines, i, closing)
            if (text := _join(lines[start:i])) != "::":
                blocks.append(Block("text", text, 0, in_note))
        hanging = hanging if indent == hanging else 0
    return blocks


def _directive(
    head: re.Match[str], body: list[str], level: int, in_note: bool
) -> list[Block]:
    name, argument = head[1] or head[2], head[3].strip()
    options = {}
    for line in body:
        if not (option := _OPTION.match(line)):
            break
        options[option[1]] = option[2] or ""
    body = dedent(body[len(options) :])
    if not name:  # `.. _label:` only defines a target for `:ref:`.
        return _split(body, level, in_note)
    if "code" in name:
        return _code([argument, *body] if " " in argument else body)
    if name.endswith("table"):
        return _code([argument, options.get("header", ""), *filter(None, body)])
    if name.endswith("include"):
        return [Block("text", f"See `{argument}`.", 0, in_note)]
    label = Block("label", name.capitalize(), 0, True)
    return [label, *_split([argument, *body], level, True)]


def dedent(lines: list[str]) -> list[str]:
    """Like `textwrap.dedent`, but much faster. No line may end in a space."""
    shared = commonprefix([*filter(None, lines)])
    margin = len(shared) - len(shared.lstrip(" \t"))
    return [line[margin:] for line in lines] if margin else lines


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _indented_end(lines: list[str], i: int, indent: int) -> int:
    while i < len(lines) and (not lines[i] or _indent(lines[i]) >= indent):
        i += 1
    return i


def _paragraph_end(lines: list[str], start: int, fences: dict[int, int]) -> int:
    for i in range(start + 1, len(lines)):
        line = lines[i]
        if line[:1].isalpha():
            continue
        if not line or i in fences or _ITEM.match(line) or _DIRECTIVE.match(line):
            return i
        if _TABLE_ROW.match(line):
            return i
        if lines[i - 1].endswith(":") and _indent(line) > _indent(lines[i - 1]) + 1:
            if not _ITEM.match(lines[start]):
                return i
    return len(lines)


def _code(lines: list[str]) -> list[Block]:
    text = "\n".join(dedent(lines)).strip("\n")
    return [Block("code", text)] if text else []


def _join(lines: list[str]) -> str:
    """Joins wrapped lines, but keeps the break after a short line that ends a phrase."""
    previous = lines[0].strip()
    parts = [previous]
    for line in lines[1:]:
        line = line.strip()
        ends_early = len(previous) < _SHORT_LINE - len(line.partition(" ")[0])
        meant = ends_early and previous.endswith((".", ":", ";", "{", "}"))
        parts += ["\n" if meant else " ", line]
        previous = line
    text = "".join(parts)
    # In reStructuredText, two colons introduce an example.
    return text[:-2].rstrip() + ":" if re.search(r"[\w)`] ?::$", text[-4:]) else text
