"""Scans a .proto file for what must be known before protoc can run: its imports."""

import hashlib
import os
import re
from pathlib import Path
from typing import NamedTuple

from google.protobuf.text_encoding import CUnescape

from ...paths import display
from ..discover.text_encoding import encoding_error

_COMMENT = rb"//[^\n]*+|/\*.*?(?:\*/|\Z)"
_STRING = rb""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
_GAP = rb"(?:\s|%b)*+" % _COMMENT
# Comments and strings are matched too, so that no statement is found inside one.
_PIECE = re.compile(
    rb"(?:%(comment)b)|(?P<string>%(string)b)"
    rb"|import(?<!\wimport)%(gap)b(?P<kind>public|weak|option|)%(gap)b"
    rb"(?P<import>(?:(?:%(string)b)%(gap)b)+);"
    rb"|package(?<!\wpackage)\b%(gap)b(?P<package>[\w.]+)%(gap)b;"
    rb"|option\s+(?:cc|csharp|go|java|objc|php|py|ruby|swift)_\w+\s*=\s*"
    rb"(?:\w+|%(string)b)\s*;"
    % {b"comment": _COMMENT, b"string": _STRING, b"gap": _GAP},
    re.DOTALL,
)
_TOKEN = re.compile(rb"\w+|\S")
_DECLARATION = re.compile(rb"(^|; )(export |local )?(message|enum|service|extend) ")


class Import(NamedTuple):
    """An import. Only one that is a statement in a source has a place and a span."""

    name: str
    kind: str = ""  # "public", "weak", "option" or ""
    place: str = ""  # `:line:column`
    span: tuple[int, int] = (0, 0)  # of the statement, in bytes


class Source(NamedTuple):
    """A .proto file's text, and what scanning it found."""

    text: bytes
    package: str
    imports: list[Import]
    # Equal for a file and its vendored copy, as it leaves out comments, spacing,
    # private imports and other languages' options.
    digest: bytes
    has_declarations: bool
    error: str  # why protoc would misread the text, or ""


def scan(path: Path, data: bytes) -> Source:
    text = data.removeprefix(b"\xef\xbb\xbf")
    package = b""
    imports = []
    tokens = []
    end = 0
    line, counted = 1, 0
    for piece in _PIECE.finditer(text):
        start = piece.start()
        tokens += _TOKEN.findall(text, end, start)
        end = piece.end()
        if piece.lastgroup == "import":
            line, counted = line + text.count(b"\n", counted, start), start
            column = start - text.rfind(b"\n", 0, start)
            name, kind = _unquote(piece["import"]), piece["kind"].decode()
            imports.append(Import(name, kind, f":{line}:{column}", (start, end)))
            tokens += [piece["import"], b";"] if kind == "public" else []
        elif piece.lastgroup == "package":
            package = piece["package"]
        elif piece.lastgroup == "string":
            tokens.append(piece[0])
    code = b" ".join(tokens + _TOKEN.findall(text, end))
    digest = hashlib.sha256(package + b" " + code).digest()
    declares = bool(_DECLARATION.search(code))
    return Source(text, package.decode(), imports, digest, declares, _error(path, text))


def _error(path: Path, text: bytes) -> str:
    if b"\n" not in text.rstrip() and b"\r" in text.rstrip().partition(b"//")[2]:
        return (
            f"{display(path)}: its lines end in CR alone, so protoc would take everything"
            " after the first // for a comment. Save it with LF or CRLF line ends."
        )
    return encoding_error(path, text, f"(?s:{_COMMENT.decode()})", r"[^\0-\x7f]")


def _unquote(literals: bytes) -> str:
    name = b"".join(piece[0][1:-1] for piece in _PIECE.finditer(literals) if piece[1])
    # A Windows path keeps its backslashes, so that an error can show it.
    if re.search(rb"""\\(?:[0-7"']|x[0-9a-fA-F]{2})""", name):
        name = CUnescape(name.decode("latin-1"))
    return os.fsdecode(name)
