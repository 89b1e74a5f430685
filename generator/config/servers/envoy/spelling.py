"""How Envoy reads YAML and JSON.

It gives each YAML scalar a type by its looks, before it sees the schema. A bool or an
integer of 32 bits becomes one, and all else is a string for protobuf's C++ JSON parser.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..checks import Faults
from .server import SERVER

if TYPE_CHECKING:
    from ...runtime import Spelling, Spellings

_BOOL_WORDS = "y", "yes", "true", "on", "n", "no", "false", "off"
_BOOLS = {form for w in _BOOL_WORDS for form in (w, w.upper(), w.title())}
_INTEGER = re.compile(r"[-+]?(?:(0[xX][0-9a-fA-F]+)|(0[0-7]*)|[1-9][0-9]*)")
_NOT_A_NUMBER = re.compile(r"(?i).*_|[-+]?(0[ob]|\.inf|\.nan)")
_COMMENTS = re.compile(r"(?m)(^|\s)#.*|^%.*")
_TYPED_STRUCTS = "udpa.type.v1.TypedStruct", "xds.type.v3.TypedStruct"


@SERVER.spelling
def files_hold_one_document(file: Spellings) -> Faults:
    if file.number:
        yield file.error("Envoy ignores every YAML document but the first")
    elif file.preamble is None:
        yield file.error("Envoy refuses an empty file; write {}")
    elif re.search(r"(?s)\S.*[\r\n]---", _COMMENTS.sub("", file.preamble)):
        yield file.error("Envoy reads only the first YAML document, which is empty")


@SERVER.spelling
def envoy_reads_the_spelling(file: Spellings) -> Faults:
    if file.format == "json":
        if file.has_bom:
            yield file.error("Envoy refuses a byte order mark in JSON")
        return
    for value in file.values:
        yield from _merge_faults(value)
        if value.text is not None and not value.is_null:
            yield from _scalar_faults(value, value.text)


def _merge_faults(value: Spelling) -> Faults:
    """In a `Struct`, Envoy starts all the same, with `<<` as one more key."""
    is_free = value.kind == "free" and not value.is_in(*_TYPED_STRUCTS)
    for fault in value.merge_keys("Envoy has no merge keys; write the entries out"):
        yield fault._replace(severity="warning") if is_free else fault


def _scalar_faults(value: Spelling, text: str) -> Faults:
    # Only quotes or a block make a string. Envoy ignores a tag such as `!!str`.
    is_guessed = value.tag != "!" and (value.is_bare or bool(value.tag))
    integer = _integer(text) if is_guessed else None
    is_bool = is_guessed and text in _BOOLS
    is_number = integer is not None and -(2**31) <= integer < 2**31
    if value.kind in ("string", "bytes") or value.kind == "enum" and is_bool:
        if is_bool or is_number:
            guess = "true or false" if is_bool else "a number"
            yield value.error(f"Envoy takes this for {guess}", f'"{text}"')
    elif value.kind == "bool":
        if text.lower() in ("on", "off") and not is_bool:
            better = str(text.lower() == "on").lower()
            yield value.error("Envoy refuses this spelling of a bool", better)
    elif value.kind in ("integer", "float") and _NOT_A_NUMBER.match(text):
        yield value.error("Envoy refuses this spelling of a number", _number(text))


def _integer(text: str) -> int | None:
    found = _INTEGER.fullmatch(text) if len(text) < 100 else None
    return int(text, 16 if found[1] else 8 if found[2] else 10) if found else None


def _number(text: str) -> str:
    """A spelling that Envoy takes."""
    text = text.lower().replace("_", "")
    if text.endswith((".inf", ".nan")):
        return '"' + text.replace(".inf", "Infinity").replace(".nan", "NaN") + '"'
    return str(int(text, 0)) if re.match("[-+]?0[ob]", text) else text
