"""Errors for text files that an editor saved as UTF-16, or with pasted characters."""

import re
import unicodedata
from pathlib import Path

from ...paths import display

# Without a byte order mark, half of an ASCII character in UTF-16 is a zero byte.
_UTF_16 = re.compile(rb"\xff\xfe|\xfe\xff|.?\0", re.DOTALL)
_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
# Unusual spaces and curly quotes. A config may name a folder in any alphabet.
_LOOK_ALIKES = "[\xa0\u2000-\u200f\u2018-\u201f\u202f\u3000\ufffd]"


def encoding_error(
    path: Path, data: bytes, comment: str, forbidden: str = _LOOK_ALIKES
) -> str:
    """The message for UTF-16 or a forbidden character, or "" if there is neither.

    `comment` and `forbidden` are regular expressions. Strings and comments may hold
    any character.
    """
    if _UTF_16.match(data):
        return f"{display(path)}: looks like UTF-16. Save it as UTF-8."
    text = "" if data.isascii() else data.decode("utf-8-sig", "replace")
    for match in re.finditer(f"{comment}|{_STRING}|({forbidden})", text):
        if character := match[1]:
            lines = text[: match.end()].split("\n")
            place = f"{display(path)}:{len(lines)}:{len(lines[-1])}"
            if character == "\N{REPLACEMENT CHARACTER}":
                return f"{place}: this is not UTF-8. Save the file as UTF-8."
            name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
            return f"{place}: {name} is allowed only in strings and comments."
    return ""
