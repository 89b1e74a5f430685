"""Reads and writes one value by its path."""

from collections.abc import Sequence
from typing import Any, Literal

from .._errors import located, without_value
from .._messages import ops
from .._messages.builder import Builder
from .._messages.builder_state import child_of, editing, editing_official, store
from .._messages.field_access import access_of
from .._messages.message import Message
from .._messages.ops import B, message_of
from .._messages.storage import data_of, raw_of, stored, which_oneof
from .._protobuf.binary import canonical
from .._protobuf.types import RawMessage
from .._reflect import writes
from .._reflect.fields import Field, Key, field_of
from .._reflect.path import Path
from .._reflect.registry import open_any, registry_of, repack
from .path_resolver import Route, parse_path, resolve

_Action = Literal["set", "append"]


def _route(m: Message | Builder, path: str) -> Route:
    data = data_of(message_of(m))
    return resolve(data, parse_path(data, path))


def get_path(m: Message | Builder, path: str) -> Any:
    """The value at a path such as `volumes[0].path`, as its accessor gives it."""
    route = _route(m, path)
    if not route.steps:
        return message_of(m)
    if route.oneof:
        if not (member := which_oneof(route.owner, route.oneof)):
            return None
        field = field_of(next(f for f in route.oneof.fields if f.name == member))
        value = access_of(field).get(route.owner)
        return registry_of(field.descriptor).python_name(field.descriptor), value
    assert route.field
    access = access_of(route.field)
    if route.key is None:
        return access.get(route.owner)
    value = stored(route.owner, route.field)[route.key]
    return value if isinstance(value, Message) else access.codec.wrap(value)


def set_path(b: B, path: str, value: object) -> B:
    """Sets the value at a path, creating the messages and map entries on the way."""
    data = data_of(message_of(ops.require_builder(b)))
    return set_at(b, parse_path(data, path), value)


def set_at(b: B, path: Path, value: object) -> B:
    route = resolve(data_of(message_of(b)), path, creating=True)
    if not route.steps:
        return b.copy_from(value)
    if not route.field:
        if value is not None:
            raise ValueError(f"{route.given}: is a oneof; set one of its members")
        write_at(b, route, None)
        return b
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
    write_at(b, route, checked)
    return b


def clear_path(b: B, path: str) -> B:
    """Unsets the field or oneof at a path, or removes the element or map entry."""
    route = _route(ops.require_builder(b), path)
    if not route.steps:
        return b.clear()
    write_at(b, route, None)
    return b


def write_at(
    builder: Builder, route: Route, checked: Any, action: _Action = "set"
) -> None:
    """Stores a checked value at the end of a route. `None` clears what is there."""
    field = route.field
    if route.oneof and (member := which_oneof(route.owner, route.oneof)):
        field = field_of(next(f for f in route.oneof.fields if f.name == member))
    if not field or checked is None and not route.exists:
        return
    for index, (step, key) in enumerate([*route.hops, (field, route.key)]):
        # A builder cannot go into an `Any`, nor into an extension that its package lacks.
        registry = registry_of(builder.__type__.descriptor)
        if not step or step.descriptor.file.name not in registry.modules:
            with editing_official(builder, route.classes[index]) as raw:
                _write_official(
                    raw, route.hops[index:], field, route.key, checked, action
                )
            return
        access = builder.__type__.fields[step.number]
        if index < len(route.hops):
            builder = child_of(builder, access, 0 if key is None else key)
        elif action == "append":
            editing(builder, access).append(checked)
        elif key is None:
            store(builder, access.field, checked)
        elif checked is None:
            editing(builder, access).remove(key)
        else:
            editing(builder, access).put(key, checked)


def _write_official(
    raw: RawMessage,
    hops: Sequence[tuple[Field | None, Key | None]],
    field: Field,
    key: Key | None,
    checked: Any,
    action: _Action,
) -> None:
    opened = []
    for step, at in hops:
        if step is None:
            payload = open_any(raw)
            opened.append((raw, payload, canonical(payload)))
            raw = payload
        else:
            raw = writes.child(raw, step) if at is None else step.get(raw)[at]
    value = _official_value(checked)
    if action == "append":
        writes.append(raw, field, value)
    elif key is None:
        writes.replace(raw, field, value)
    elif value is None:
        writes.remove(raw, field, key)
    else:
        writes.put(raw, field, key, value)
    for holder, payload, before in reversed(opened):
        if canonical(payload) != before:  # An unchanged payload keeps its bytes.
            repack(holder, payload)


def _official_value(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [*map(_official_value, value)]
    if isinstance(value, dict):
        return {key: _official_value(item) for key, item in value.items()}
    return raw_of(value) if isinstance(value, Message) else value
