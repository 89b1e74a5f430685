"""Changes to official messages, with values that have been checked.

A message value is an official message, which is copied, or a `dict` of such values by
field name. Replacing a message detaches the handle of the old one.
"""

from typing import Any, TypeAlias

from .._errors import DecodeError
from .._protobuf import IS_PURE_PYTHON, RawError, binary
from .._protobuf.binary import Packed
from .._protobuf.types import RawMessage
from .fields import Field, Key, Type, has_no_depth_limit, members_of, set_fields
from .registry import raw_class
from .walk import walk

Values: TypeAlias = dict[str, object]

MAX_NESTING = 210 if IS_PURE_PYTHON else 5000
"""The limit on depth. The runtime copies by recursion, and crashes if the stack ends."""
TOO_NESTED = f"expected messages nested at most {MAX_NESTING:,} deep"


def require_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise ValueError(TOO_NESTED)


def within_depth(raw: RawMessage) -> RawMessage:
    """`raw`, if it is not too deep to go into another message."""
    if not has_no_depth_limit(type(raw).DESCRIPTOR):
        return raw
    data = raw.SerializePartialToString()
    if len(data) > 2 * MAX_NESTING:  # A level takes two bytes or more.
        try:
            binary.parse(type(raw), data)
        except DecodeError:
            require_nesting(max(node.depth for node in walk(raw, payloads=False)))
    return raw


def make(cls: type[RawMessage], values: Values) -> RawMessage:
    """A new message. Usually, one call of the runtime makes the whole tree."""
    try:
        if not IS_PURE_PYTHON:  # Its constructor would not set a oneof's case.
            return cls(**values)
    except (RawError, TypeError):
        pass  # The constructor refuses `Packed`, and messages too deep to parse.
    raw, fields = cls(), members_of(cls.DESCRIPTOR).by_step
    for name, value in values.items():
        replace(raw, fields[name], value)
    return raw


def copy_into(target: RawMessage, value: Any) -> None:
    """Makes `target` present, and equal to a message value."""
    cls = type(target)
    if type(value) is not cls:
        value = make(cls, value) if type(value) is dict else binary.recast(cls, value)
    target.CopyFrom(value)


def child(raw: RawMessage, field: Field) -> RawMessage:
    """The live message in a singular field, marked present."""
    message: RawMessage = field.get(raw)
    message.SetInParent()
    return message


def replace(raw: RawMessage, field: Field, value: Any) -> None:
    """Sets a whole field. `None` unsets it."""
    if value is None or field.message or field.shape != "single":
        field.clear(raw)
    if value is None:
        return
    if field.key:
        for key in value:
            put(raw, field, key, value[key])
    elif field.shape == "list":
        _extend(raw, field, value)
    elif field.message:
        copy_into(child(raw, field), value)
    elif type(value) is bytes and field.type is Type.STRING:
        _merge_bytes(raw, field, value)
    elif field.is_extension:
        raw.Extensions[field.descriptor] = value
    else:
        setattr(raw, field.name, value)


def copy_field(raw: RawMessage, field: Field, source: RawMessage) -> RawMessage:
    """Gives `raw` the value that a field has in `source`."""
    value = dict(field.items(source)) if field.key else field.get(source)
    replace(raw, field, value[:] if field.shape == "list" else value)
    return raw


def _merge_bytes(raw: RawMessage, field: Field, data: bytes) -> None:
    """Only the parser takes a proto2 string that is not UTF-8, which upb gives as bytes."""
    raw.MergeFromString(binary.length_prefix(field.number, len(data)) + data)


def _extend(raw: RawMessage, field: Field, values: Any) -> None:
    if isinstance(values, Packed):
        values.append_to(raw, field.number, field.get(raw))
    elif field.message or field.type is Type.STRING and bytes in map(type, values):
        for value in values:
            append(raw, field, value)
    else:
        field.get(raw).extend(values)


def append(raw: RawMessage, field: Field, value: Any) -> None:
    if type(value) is bytes and field.type is Type.STRING:
        _merge_bytes(raw, field, value)
        return
    if field.message is None:
        field.get(raw).append(value)
        return
    # The runtime's `append` goes through bytes, and so has a limit on depth.
    added = field.get(raw).add()
    if type(value) is type(added):
        added.CopyFrom(value)
    else:
        copy_into(added, value)


def insert(raw: RawMessage, field: Field, index: Key, value: object) -> None:
    items = field.get(raw)
    if target := field.message:
        items.insert(index, raw_class(target)())
        copy_into(items[index], value)
    else:
        items.insert(index, value)


def put(raw: RawMessage, field: Field, key: Key, value: object) -> None:
    """Replaces an element of a list, or sets an entry of a map."""
    container = field.get(raw)
    is_bytes = type(value) is bytes and field.type is Type.STRING
    if field.key and (type(key) is bytes or is_bytes):
        entry = container.GetEntryClass()()
        key_field, value_field = members_of(entry.DESCRIPTOR).fields
        replace(entry, key_field, key)
        replace(entry, value_field, value)
        _merge_bytes(raw, field, entry.SerializePartialToString())
    elif not field.message:
        container[key] = value
    elif field.shape == "list":
        del container[key]
        insert(raw, field, key, value)
    else:
        remove(raw, field, key)
        copy_into(container[key], value)


def remove(raw: RawMessage, field: Field, key: Key) -> None:
    container = field.get(raw)
    if field.shape == "list" or key in container:
        del container[key]


def own_unknown(raw: RawMessage) -> bytes:
    """The unknown fields of `raw` itself, without those of its sub-messages."""
    if not binary.unknown_in(raw):
        return b""
    rest = raw.__deepcopy__(None)
    for field in set_fields(rest):
        field.clear(rest)
    return rest.SerializePartialToString()
