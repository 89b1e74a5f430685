"""Writes users' text as Python strings and docstrings that black leaves unchanged."""

import functools
import re

from ..markup.blocks import dedent
from ..model.comments import paragraphs, rename_note
from ..model.signatures import Method

LINE_BREAK = "\0"
"""Stands for a newline inside a docstring or signature, which is laid out already."""

_RISKY_QUOTE = re.compile(r'^"|"$|"(?="")')


def _escape(text: str) -> str:
    text = text.replace("\\", "\\\\")
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def string(text: str) -> str:
    # With \x22, black keeps the double quotes. With ASCII, it measures lines as we do.
    escaped = text.encode("unicode_escape").decode()
    return '"' + escaped.replace('"', r"\x22") + '"'


@functools.lru_cache(maxsize=256)  # A field's writers differ only in their first line.
def _later_lines(text: str) -> str:
    # black removes the indentation that the lines share.
    lines = dedent([line.rstrip() for line in text.split("\n")])
    return LINE_BREAK + LINE_BREAK.join(map(_escape, lines))


def docstring(text: str) -> str:
    first, _, rest = text.strip().partition("\n")
    body = _escape(first.rstrip()) + (rest and _later_lines(rest))
    if '"' in body:
        body = _RISKY_QUOTE.sub(r"\\x22", body)
    return '"""' + body + (LINE_BREAK if rest else "") + '"""'


def block(text: str) -> str:
    """Writes a triple-quoted string whose lines black may indent."""
    lines = [_escape(line).replace('""', r'"\"') for line in text.split("\n")]
    return LINE_BREAK.join(['"""', *lines, '"""'])


def method_docstring(method: Method, stub: bool) -> str:
    """Writes a full docstring for a stub, which editors read, or else a short one."""
    if stub and not (method.details or method.wanted):
        return f'"""{method.summary}"""'
    text = paragraphs(method.summary, method.details) if stub else method.brief
    if method.wanted:
        text = paragraphs(text, rename_note(method.name, method.wanted))
    return docstring(text)
