"""`override`: assignments as people type them on a command line."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple, cast

from .._errors import mismatch
from .._files.decode import read_value
from .._messages.builder import Builder
from .._messages.builder_state import snapshot
from .._messages.field_access import access_of
from .._messages.message import M, Message
from .._messages.storage import Data, data_of
from .._reflect.fields import Field, Type
from .._reflect.path import Path
from .._reflect.scalars import STRING
from .._reflect.well_known import LIST_VALUE, VALUE
from .._typing import Repeated
from .path_resolver import Route, expand, parse_path, parsing_paths, resolve
from .paths import set_at, write_at

_STRING_MEMBERS = {"google.protobuf.StringValue": "value", VALUE: "string_value"}
# Bare text of which YAML would drop the end, as a comment.
_WORDS_AND_HASH = re.compile(r"""[^\[{"'#].*\s#""")


def override(m: M, assignments: Repeated[str] | Mapping[str, object]) -> M:
    """`m` after each `PATH=VALUE`, or with the value that a mapping gives each path.

    In text, `PATH+=VALUE` appends and `null` clears. A string is the text as it stands,
    or JSON if it starts with `"`, and all else is YAML. A mapping's values are checked
    as a setter checks them. `[*]` in a path stands for every element.
    """
    if not isinstance(m, Message):
        raise mismatch("a message of this package", m)
    builder = Message.to_builder(m)
    if isinstance(assignments, Mapping):
        for text, value in assignments.items():
            data = data_of(snapshot(builder))
            for path in expand(data, parse_path(data, text), creating=True):
                set_at(builder, path, value)
    elif isinstance(assignments, str | bytes) or not hasattr(assignments, "__iter__"):
        raise TypeError(f"expected a list of assignments, got {_kind(assignments)}")
    else:
        for number, text in enumerate(assignments, 1):
            for assignment in assignments_in(builder, text, number):
                apply(builder, assignment)
    m.__type__.require_complete(data_of(result := snapshot(builder)))
    return cast(M, result)


class Assignment(NamedTuple):
    """A parsed `PATH=VALUE` or `PATH+=VALUE`."""

    path: Path
    appends: bool
    text: str


def assignments_in(builder: Builder, text: object, number: int) -> list[Assignment]:
    """What one `PATH=VALUE` stands for: an assignment for each match of a `[*]`."""
    root = data_of(snapshot(builder))
    given = _parse(root, text, number)
    creating = given.appends or given.text != "null"
    paths = expand(root, given.path, creating=creating)
    # Removing an element shifts those after it, so removals start from the end.
    return [given._replace(path=path) for path in (paths if creating else paths[::-1])]


def _parse(root: Data, text: object, number: int) -> Assignment:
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


def apply(builder: Builder, assignment: Assignment) -> Route:
    """Carries an assignment out, and returns where its path led."""
    path, appends, text = assignment
    route = resolve(
        data_of(snapshot(builder)), path, creating=appends or text != "null"
    )
    if appends:
        write_at(builder, route, _appended(route, text), "append")
    elif text == "null":
        write_at(builder, route, None)
    elif route.field:
        value = _value(route, route.field, text, element=route.key is not None)
        write_at(builder, route, value)
    else:
        raise ValueError(f"{route.given}: is a oneof; set one of its members")
    return route


def _kind(value: object) -> str:
    """A value's type, for an error. The value itself may be a secret."""
    return type(value).__qualname__


def _appended(route: Route, text: str) -> object:
    field = route.field
    is_one_value = field and (field.shape == "single" or route.key is not None)
    if (
        is_one_value
        and field
        and field.message
        and field.message.full_name in (VALUE, LIST_VALUE)
    ):
        route.enter_list()
    field = route.field
    if not (field and field.shape == "list" and route.key is None):
        raise ValueError(f"{route.given}: += needs a list")
    if field.message and field.message.full_name == VALUE and text == "null":
        return access_of(field).accept(None)
    if text == "null" or (value := _value(route, field, text, element=True)) is None:
        raise ValueError(f"{route.given}: null cannot be appended")
    return value


def _value(route: Route, field: Field, text: str, *, element: bool) -> object:
    """The value that `text` spells, in the form that `write_at` takes."""
    path, access = route.given, access_of(field)
    access.warn_if_deprecated()
    member = _STRING_MEMBERS.get(field.message.full_name) if field.message else None
    if not (element or field.shape == "single"):
        is_string = False
    elif member == "string_value":
        old = route.value() if element == (route.key is not None) else None
        is_string = (
            old is not None
            and old.HasField("string_value")
            or bool(_WORDS_AND_HASH.match(text))
        )
    else:
        is_string = field.type is Type.STRING or bool(member)
    if not is_string:
        if text.strip()[:1] in "#":  # To YAML, these are null.
            cause = "null clears, and text that starts with # needs quotes"
            raise ValueError(f"{path}: expected a value after =; {cause}")
        value: Any = read_value(field, text, path, element=element)
        if value is None or element or field.shape == "single":
            return (
                access.codec.wrap(value)
                if field.message and value is not None
                else value
            )
        if field.key:
            return {key: access.codec.wrap(value[key]) for key in value}
        return access.codec.wrap_all(value)
    try:
        string = STRING.accept(json.loads(text) if text.startswith('"') else text)
    except json.JSONDecodeError as error:
        cause = f"text that starts with a quote must be a JSON string: {error.msg}"
        raise ValueError(f"{path}: {cause}") from None
    except ValueError:
        raise ValueError(f"{path}: expected text without lone surrogates") from None
    return access.accept(string)
