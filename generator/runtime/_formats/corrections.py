"""Where the official readers must follow ours: in a few values, and about secrets."""

import json
import re
from typing import Literal

from .._errors import REDACTED, DecodeError, UninitializedError
from .._reflect.fields import members_of, reaches
from .._reflect.well_known import ANY
from .._upb.types import RawMessage
from .read import bind, read
from .syntax.document import Malformed, Syntax
from .syntax.text_strings import STRING_OR_COMMENT

_ESCAPE = re.compile(r"\\(?:(?:X|(?:u|U0000)00(?=[0-7][0-9a-fA-F]))([0-9a-fA-F])|.)")

_may_hold_secrets = reaches(
    lambda descriptor: descriptor.full_name == ANY
    or any(field.redacted for field in members_of(descriptor).fields)
)


def with_plain_escapes(text: str) -> str:
    """The text format, with other escapes for those that the official code misreads."""

    def escape(match: re.Match[str]) -> str:
        if match[1]:  # It decodes \u005c first, and the result again.
            return f"\\x{match[1]}"
        found = match[0]
        return "?" if found == "\\?" else "\\" * (found[1] > "\xff") + found

    return STRING_OR_COMMENT.sub(lambda match: _ESCAPE.sub(escape, match[0]), text)


def with_exact_numbers(raw: RawMessage, text: str) -> None:
    """Reads JSON again, since `json` rounds long numbers and drops the sign of -0."""
    try:
        exact = read(type(raw).DESCRIPTOR, text, "json", "", thorough=False).raw
    except (DecodeError, UninitializedError):
        return
    raw.CopyFrom(exact)


def discreet(
    raw: RawMessage, given: object, format: Syntax | Literal["dict"]
) -> str | None:
    """Our account of a refusal, if the official one could quote a secret."""
    if not _may_hold_secrets(type(raw).DESCRIPTOR):
        return None
    try:
        text = (
            json.dumps(given, default=repr, skipkeys=True)
            if format == "dict"
            else str(given)
        )
        syntax: Syntax = "json" if format == "dict" else format
        binder, root = bind(type(raw)(), text, syntax, thorough=True, patch=False)
    except (Malformed, ValueError) as error:
        return str(error) if format == "text" else None
    errors = binder.notes("error")
    for spot in root.tree():
        field = spot.field
        # What has the wrong shape gets no spots inside it, and may be quoted whole.
        is_unread = errors and field and not spot.children and field.message
        if field and field.redacted or is_unread and _may_hold_secrets(is_unread):
            notes = errors or binder.notes("flaw", "warning")
            if not notes:
                return f"invalid data: {REDACTED}"
            return notes[0].told if format == "dict" else str(notes[0])
    return None
