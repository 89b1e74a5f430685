"""Small helpers for building JSON Schemas and their patterns."""

import re

Schema = dict[str, object]

NOT_NULL: Schema = {"not": {"type": "null"}}

_SYNTAX = r"\\^$.*+?()\[\]{}|"
_ESCAPE = rf"\\(?:[dDwWbBfnrt/{_SYNTAX}]|x[0-7][0-9a-fA-F])"
_CLASS = rf"\[(?!\^\])(?:{_ESCAPE}|\\-|[^\\\[\]])+\]"
_PORTABLE = re.compile(
    rf"(?:{_ESCAPE}|{_CLASS}|\{{\d+(?:,\d*)?\}}|\(\?:|\((?!\?)|[^\\\[\]{{}}(])*"
)


def reference(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def all_of(*parts: Schema) -> Schema:
    """Merges schemas into one object, with `allOf` for those whose keywords clash."""
    merged: Schema = {}
    apart = []
    for part in parts:
        if merged.keys().isdisjoint(part) and "allOf" not in part:
            merged |= part
        else:
            apart.append(part)
    return merged | {"allOf": apart} if apart else merged


def with_description(schema: Schema, description: str) -> Schema:
    return {"description": description} | schema if description else schema


def escape_pattern(text: str) -> str:
    """Like `re.escape`, but without the escapes that JavaScript refuses."""
    return re.sub(f"[{_SYNTAX}]", r"\\\g<0>", text)


def is_portable(pattern: str) -> bool:
    """Whether an RE2 pattern means the same to JSON Schema validators."""
    try:
        return bool(_PORTABLE.fullmatch(pattern) and re.compile(pattern))
    except re.error:
        return False
