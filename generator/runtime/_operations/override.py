"""`override`: assignments as people type them on a command line."""

import json
import re
from contextlib import suppress
from typing import NamedTuple

from .._files.decode import read_value
from .._messages.field_access import access_of
from .._messages.message import M, require_message, wrap_complete
from .._protobuf.types import RawMessage
from .._reflect import writes
from .._reflect.fields import Field, Type
from .._reflect.path import Path
from .._reflect.scalars import STRING
from .._reflect.well_known import LIST_VALUE, VALUE
from .._typing import Repeated
from .path_resolver import Route, editing, parsing_paths, resolve
from .paths import put_at

_STRING_MEMBERS = {"google.protobuf.StringValue": "value", VALUE: "string_value"}
# Bare text of which YAML would drop the end, as a comment.
_WORDS_AND_HASH = re.compile(r"""[^\[{"'#].*\s#""")


def override(m: M, assignments: Repeated[str]) -> M:
    """`m` after each `PATH=VALUE`. `PATH+=VALUE` appends, and `null` clears.

    A string is the text as it stands, or JSON if it starts with `"`. All else is YAML.
    """
    root = require_message(m).__deepcopy__(None)
    if isinstance(assignments, str | bytes) or not hasattr(assignments, "__iter__"):
        raise TypeError(f"expected a list of assignments, got {_kind(assignments)}")
    for number, text in enumerate(assignments, 1):
        apply(root, parse_assignment(root, text, number))
    return wrap_complete(type(m), root)


class Assignment(NamedTuple):
    path: Path
    appends: bool
    text: str


def parse_assignment(root: RawMessage, text: object, number: int) -> Assignment:
    """Errors name it by its `number`, since any part of its text may be a secret."""
    if not isinstance(text, str):
        raise TypeError(f"expected a str such as 'a=3', got {_kind(text)}")
    with parsing_paths(root):
        path, end = Path.parse_start(text)
    sign, equals, value = text[end:].partition("=")
    if path and equals and sign in ("", "+"):
        return Assignment(path, bool(sign), value)
    cause = f"expected PATH=VALUE or PATH+=VALUE, but assignment {number} is malformed"
    with suppress(ValueError):  # What names a field is safe to show.
        if path:
            cause += f": no = follows {resolve(root, path, creating=True).given}"
    raise ValueError(cause)


def apply(root: RawMessage, assignment: Assignment) -> None:
    (_append if assignment.appends else _assign)(root, assignment.path, assignment.text)


def _kind(value: object) -> str:
    """Not the value, which may be a secret."""
    return type(value).__qualname__


def _assign(root: RawMessage, path: Path, text: str) -> None:
    route, value = resolve(root, path, creating=text != "null"), None
    if text != "null":
        if not route.field:
            raise ValueError(f"{route.given}: is a oneof; set one of its members")
        value = _value(route, route.field, text, element=route.key is not None)
    put_at(root, route, value)


def _append(root: RawMessage, path: Path, text: str) -> None:
    route = resolve(root, path, creating=True)
    field = route.field
    if field and field.message and field.message.full_name in (VALUE, LIST_VALUE):
        if field.shape == "single" or route.key is not None:
            route.enter_list()
    field = route.field
    if not (field and field.shape == "list" and route.key is None):
        raise ValueError(f"{route.given}: += needs a list")
    if field.message and field.message.full_name == VALUE and text == "null":
        value: object = {"null_value": 0}
    elif text == "null" or (value := _value(route, field, text, element=True)) is None:
        raise ValueError(f"{route.given}: null cannot be appended")
    with editing(root, route) as owner:
        writes.append(owner, field, value)


def _value(route: Route, field: Field, text: str, *, element: bool) -> object:
    path = route.given
    access_of(field).warn_if_deprecated()
    member = _STRING_MEMBERS.get(field.message.full_name) if field.message else None
    if not (element or field.shape == "single"):
        is_string = False
    elif member == "string_value":
        is_string = _holds_string(route, field) or bool(_WORDS_AND_HASH.match(text))
    else:
        is_string = field.type is Type.STRING or bool(member)
    if not is_string:
        if text.strip()[:1] in "#":  # To YAML, these are null.
            cause = "null clears, and text that starts with # needs quotes"
            raise ValueError(f"{path}: expected a value after =; {cause}")
        return read_value(field, text, path, element=element)
    try:
        string = STRING.accept(json.loads(text) if text.startswith('"') else text)
    except json.JSONDecodeError as error:
        cause = f"text that starts with a quote must be a JSON string: {error.msg}"
        raise ValueError(f"{path}: {cause}") from None
    except ValueError:
        raise ValueError(f"{path}: expected text without lone surrogates") from None
    return {member: string} if member else string


def _holds_string(route: Route, field: Field) -> bool:
    """Whether the `Value` that is to be replaced is a string."""
    stored = field.get(route.owner)
    if field.shape != "single":
        if route.key is None or (field.key and route.key not in stored):
            return False
        stored = stored[route.key]
    return bool(stored.HasField("string_value"))
