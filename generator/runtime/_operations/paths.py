"""Reads and writes one value by its path."""

from typing import Any

from .._errors import located, without_value
from .._messages import ops
from .._messages.builder import Builder
from .._messages.codecs import as_message
from .._messages.drafts import raw_of
from .._messages.field_access import access_of
from .._messages.message import Message
from .._messages.ops import B
from .._protobuf.types import RawMessage
from .._reflect import writes
from .path_resolver import Route, editing, parse_path, resolve


def get_path(m: Message | Builder, path: str) -> Any:
    """The value at a path such as `volumes[0].path`, as its accessor gives it."""
    ops.type_of(m)
    route = resolve(raw_of(m), parse_path(raw_of(m), path))
    owner, field = route.owner, route.field
    if field:
        access = access_of(field)
        if route.key is not None:
            stored = field.get(owner)[route.key]
            convert = access.copied if isinstance(m, Builder) else access.codec.wrap
            return convert(stored)
        return access.snapshot(owner) if isinstance(m, Builder) else access.get(owner)
    if isinstance(m, Builder):
        owner = owner.__deepcopy__(None)
    if route.oneof:
        return ops.oneof_value(as_message(owner), route.oneof.name)
    return m if isinstance(m, Message) else as_message(owner)


def set_path(b: B, path: str, value: object) -> B:
    """Sets the value at a path, creating the messages and map entries on the way."""
    route = resolve(
        raw_of(ops.require_builder(b)), parse_path(raw_of(b), path), creating=True
    )
    if not route.steps:
        return b.copy_from(value)
    if not route.field:
        if value is not None:
            raise ValueError(f"{route.given}: is a oneof; set one of its members")
        return clear_path(b, path)
    access = access_of(route.field)
    try:
        if route.key is None:
            checked = access.check(value)
        else:
            checked = access.accept(value, route.key)
            access.warn_if_deprecated()
    except (TypeError, ValueError) as error:
        if route.redacted:
            raise located(route.field.full_name, without_value(error)) from None
        raise
    put_at(raw_of(b), route, checked)
    return b


def clear_path(b: B, path: str) -> B:
    """Unsets the field or oneof at a path, or removes the element or map entry."""
    route = resolve(raw_of(ops.require_builder(b)), parse_path(raw_of(b), path))
    if not route.steps:
        return b.clear()
    put_at(raw_of(b), route, None)
    return b


def put_at(root: RawMessage, route: Route, checked: object) -> None:
    """Stores a checked value at the end of a route. `None` clears it."""
    if checked is None and not route.exists:
        return
    with editing(root, route) as owner:
        if route.oneof:
            owner.ClearField(route.oneof.name)
        elif not route.field:
            writes.copy_into(owner, {} if checked is None else checked)
        elif route.key is None:
            writes.replace(owner, route.field, checked)
        elif checked is None:
            writes.remove(owner, route.field, route.key)
        else:
            writes.put(owner, route.field, route.key, checked)
