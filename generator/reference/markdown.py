"""Escapes text as Markdown that a code host and Python-Markdown both show unchanged.

Python-Markdown knows fewer backslash escapes than CommonMark, so the other characters
become entities. Nothing here emits Jinja, attribute-list or snippet syntax, because
users also add these pages to sites of their own.
"""

import html
import re
from urllib.parse import quote

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_ENTITIES |= {character: f"&#{ord(character)};" for character in "{}~$"}
# An underscore inside a word is no emphasis.
_SPECIAL = re.compile(r"[\\`*{}\[\]|&<>~$_](?<![A-Za-z0-9]_(?=[A-Za-z0-9]))")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]"
)
_NOT_IN_SPAN = re.compile(r"[`|<&]|\{[{%#]|\\$|^ | $")
_NOT_IN_FENCE = re.compile(r"```|~~~|8<|\{[{%#]")
_BLOCK_MARK = re.compile(r"[#+=:!?/-]|\d+[.)]")


def escape_controls(text: str) -> str:
    """Replaces control characters, and those that reorder text, with Python escapes."""
    return _INVISIBLE.sub(lambda match: ascii(match[0])[1:-1], text)


def _escaped(match: re.Match[str]) -> str:
    return _ENTITIES.get(match[0]) or "\\" + match[0]


def escape(text: str) -> str:
    """Escapes text for the middle of a line or a table cell."""
    return _SPECIAL.sub(_escaped, text)


def escape_line_start(markdown: str) -> str:
    """Keeps the start of a line from opening a heading, a list or another block."""
    if match := _BLOCK_MARK.match(markdown):
        mark = match[0]
        return f"{mark[:-1]}&#{ord(mark[-1])};{markdown[len(mark):]}"
    return markdown


def code_span(text: str) -> str:
    """One printable line as inline code that also works in a table cell."""
    if _NOT_IN_SPAN.search(text):
        return f"<code>{escape(text)}</code>"
    return f"`{text}`"


def as_code(text: str) -> str:
    """Any text, such as a file name or a declaration with its default, as inline code."""
    return code_span(escape_controls(text).replace("\n", r"\n"))


def escape_url(url: str) -> str:
    """Escapes an address for the destination of a link."""
    return quote(url, safe="%/:?#&=@+,;!~").replace("&", "&amp;")


def escape_html(text: str) -> str:
    """Escapes text for a block of HTML, in which Markdown does not work."""
    return html.escape(text, quote=False).replace("{", "&#123;").replace("\n", "&#10;")


def code_block(text: str) -> str:
    """Text as a fenced block, or as HTML if a fence could not hold it safely."""
    if not _NOT_IN_FENCE.search(text):
        return f"```\n{text}\n```"
    return f"<pre><code>{escape_html(text)}</code></pre>"
