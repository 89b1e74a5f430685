"""Parses the text format: https://protobuf.dev/reference/protobuf/textformat-spec/.

A bare word is any run of the characters of names and numbers. The decoder checks it
later, against the type of its field.
"""

import re
import sys
from collections.abc import Callable, Iterator

from ..._protobuf.binary import MAX_DEPTH, TOO_DEEP
from ..error_lines import SourceError
from .document import Document, Entry, Mapping, Node, Scalar, Sequence

STRING = r""""(?:[^"\n\\]++|\\.)*+"|'(?:[^'\n\\]++|\\.)*+'"""
COMMENT = r"#[^\r\n]*+"
STRING_OR_COMMENT = re.compile(f"{STRING}|{COMMENT}")


_GAP = rf"\s*+(?:{COMMENT}\s*+)*+"
_TOKENS = re.compile(rf"{_GAP}(?:([\w.+-]++)|({STRING})|(.|\Z))")
_WORD, _STRING, _SYMBOL = 1, 2, 3
_CLOSERS = {"{": "}", "<": ">"}
_URL_SYMBOLS = frozenset("/~!$&()*,;=%")
TYPE_URL = re.compile(r"(?!/)(?:[\w.+/~!$&()*,;=-]|%[0-9a-fA-F]{2})+/[\w.]+", re.ASCII)

# Characters that protoc refuses. Python's official reader accepts them, so we do.
_LONE_CR = re.compile(r"\r+[^\r\n]")
_NONSTANDARD = re.compile(rf"[^\S \t\r\n\v\f]|\0|{_LONE_CR.pattern}")
_NONSTANDARD_SPACE = re.compile(rf"{STRING}|{COMMENT}|([^\S \t\r\n\v\f])")


class TextDocument(Document):
    """A parsed text-format file. The root is a mapping that spans the whole text."""

    format = "text"

    def read(self) -> Node:
        self._tokens = _TOKENS.finditer(self.text, self.start)
        self._advance()
        entries = self._fields("", None, 1)
        if _NONSTANDARD.search(self.text):
            self._find_nonstandard_characters()
        return Mapping(self.start, len(self.text), entries, flow=False)

    def comment_spans(self) -> Iterator[tuple[int, int]]:
        found = STRING_OR_COMMENT.finditer(self.text)
        return (match.span() for match in found if match[0][0] == "#")

    def _advance(self) -> None:
        match = next(self._tokens)
        self._kind = kind = match.lastindex or _SYMBOL
        self._token = match[kind]
        self._start, self._end = match.span(kind)

    def _fields(self, closer: str, owner: Scalar | None, depth: int) -> list[Entry]:
        """Reads up to `closer`, which stays the current token."""
        entries = []
        while self._token != closer:
            if self._kind == _WORD:
                key = Scalar(self._start, self._end, sys.intern(self._token), "bare")
            elif self._token == "[":
                key = self._bracketed_name()
            elif owner and not self._token:
                cause = "the file ends before this message is closed"
                raise self.error_at(owner.start, f"{owner.text}: {cause}")
            else:
                or_closer = f" or {closer}" if closer else ""
                raise self._expected(f"a field name{or_closer}")
            self._advance()
            if has_colon := self._token == ":":
                self._advance()
            if self._token == "[":
                value: Node = self._list(key, has_colon, depth)
            else:
                value = self._value(key, has_colon, depth)
            entries.append(Entry(key.start, key, value))
            if self._token in (",", ";"):
                self._advance()
        return entries

    def _bracketed_name(self) -> Scalar:
        """Reads `[name]`, an extension or a type URL. The text keeps the brackets."""
        start, parts = self._start, []
        self._advance()
        while self._kind == _WORD or self._token in _URL_SYMBOLS:
            parts.append(self._token)
            self._advance()
        if self._token != "]" or not parts:
            raise self._expected("the name of an extension or a type URL, and then ]")
        return Scalar(start, self._end, f"[{''.join(parts)}]", "bare")

    def _list(self, key: Scalar, has_colon: bool, depth: int) -> Sequence:
        start, entries = self._start, list[Entry]()
        self._advance()
        while self._token != "]":
            if entries:
                if self._token != ",":
                    raise self._expected("a comma or ]")
                self._advance()
            value = self._value(key, has_colon, depth)
            entries.append(Entry(value.start, None, value))
        node = Sequence(start, self._end, entries)
        self._advance()
        return node

    def _value(self, key: Scalar, has_colon: bool, depth: int) -> Scalar | Mapping:
        start, text = self._start, self._token
        node: Scalar | Mapping
        if text in _CLOSERS:
            if depth >= MAX_DEPTH:
                raise self.error_at(key.start, TOO_DEEP)
            self._advance()
            entries = self._fields(_CLOSERS[text], key, depth + 1)
            node = Mapping(start, self._end, entries)
        elif not has_colon:
            raise self._no_colon(key)
        elif self._kind == _STRING:
            return self._strings()
        elif self._kind == _WORD:
            if text == "-":  # The sign is a token of its own.
                self._advance()
                if self._kind != _WORD:
                    raise self._expected("a number after the sign")
                text += self._token
            node = Scalar(start, self._end, text, "bare")
        else:
            raise self._expected("a value")
        self._advance()
        return node

    def _strings(self) -> Scalar:
        """Reads adjacent strings as one value."""
        start, end, text = self._start, self._end, self._token[1:-1]
        self._advance()
        if self._kind == _STRING or "\\" in text:
            parts = [self._unescape(text, start)]
            while self._kind == _STRING:
                parts.append(self._unescape(self._token[1:-1], self._start))
                end = self._end
                self._advance()
            text = b"".join(parts).decode(errors="surrogateescape")
        return Scalar(start, end, text, "quoted")

    def _unescape(self, body: str, start: int) -> bytes:
        error = start, "protoc refuses an unknown escape; write a backslash as \\\\"
        try:
            return _unescape(body, lambda: self.strict_errors.append(error))
        except ValueError:
            cause = "this string has an escape that is cut short or out of range"
            raise self.error_at(start, cause) from None

    def _find_nonstandard_characters(self) -> None:
        for match in _NONSTANDARD_SPACE.finditer(self.text):
            if match[1] or "\0" in match[0]:
                cause = f"protoc refuses U+{ord(match[1] or chr(0)):04X} here"
                self.strict_errors.append((match.start(), cause))
            elif match[0][0] == "#" and _LONE_CR.match(self.text, match.end()):
                cause = (
                    "protoc takes a lone CR, and what follows, for part of a comment"
                )
                self.strict_errors.append((match.end(), cause))

    def _no_colon(self, key: Scalar) -> SourceError:
        # A word in mid-line may be part of an unquoted secret, so it is not shown.
        before = self.text[key.start - self.place(key.start).column + 1 : key.start]
        name = "the field name" if before.strip() else repr(key.text[:120])
        return self.error_at(self._start, f"expected a colon after {name}")

    def _expected(self, what: str) -> SourceError:
        if self._token in ("'", '"'):
            return self.error_at(self._start, "this string is not closed on its line")
        got = {_WORD: "a word", _STRING: "a string"}.get(self._kind, repr(self._token))
        cause = f"expected {what}, got {got if self._token else 'the end of the file'}"
        if self.text.startswith(("//", "/*"), self._start):
            cause += "; a comment starts with #"
        return self.error_at(self._start, cause)


_ESCAPE = re.compile(
    rb"""\\(?:
      (?P<octal>[0-7]{1,3})
    | [xX](?P<hex>[0-9a-fA-F]{1,2})
    | (?:u|U0000)(?P<high>[dD][89abAB][0-9a-fA-F]{2})
      \\u(?P<low>[dD][c-fC-F][0-9a-fA-F]{2})
    | (?P<code>u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})
    | (?P<name>N\{[\w\ -]+\})
    | (?P<other>.)
    )""",
    re.VERBOSE,
)
_SIMPLE_ESCAPES = {
    bytes([letter]): bytes([value])
    for letter, value in zip(b"abfnrtv?\\'\"", b"\a\b\f\n\r\t\v?\\'\"", strict=True)
}


def _unescape(body: str, on_unknown: Callable[[], object]) -> bytes:
    """Returns the bytes of a string's body. An unknown escape is kept as written.

    Raises `ValueError` for an escape that is cut short or out of range.
    """

    def value(match: re.Match[bytes]) -> bytes:
        kind = match.lastgroup
        if kind == "octal":
            return bytes([int(match[kind], 8) & 0xFF])
        if kind == "hex":
            return bytes([int(match[kind], 16)])
        if kind == "low":
            pair = bytes.fromhex((match["high"] + match["low"]).decode())
            return pair.decode("utf-16-be").encode()
        if kind == "code":
            return chr(int(match[kind][1:], 16)).encode(errors="surrogatepass")
        if kind == "name":  # Python's official reader takes Python's own escapes.
            on_unknown()
            return match[0].decode("unicode_escape").encode("latin-1")
        if (letter := match["other"]) in _SIMPLE_ESCAPES:
            return _SIMPLE_ESCAPES[letter]
        if letter in b"xuU":
            raise ValueError(letter)
        on_unknown()
        return match[0]

    return _ESCAPE.sub(value, body.encode())
