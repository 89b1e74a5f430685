"""Changes to official messages, with values that have been checked.

A message value is an official message, which is copied, or a `dict` of such values by
field name. Replacing a message detaches the handle of the old one.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

from .._errors import DecodeError
from .._loading import OnDemand
from .._protobuf import IS_PURE_PYTHON, RawError, binary
from .._protobuf.binary import Packed
from .._protobuf.types import MessageDescriptor, RawMessage
from .fields import Field, Key, members_of, reaches, set_fields
from .registry import raw_class
from .walk import walk
from .well_known import ANY

Values: TypeAlias = dict[str, object]

MAX_NESTING = 210 if IS_PURE_PYTHON else 5000
"""Of a value, and of the place where it goes. The runtime copies and compares by
recursion, and crashes when the stack ends."""
TOO_NESTED = f"expected messages nested at most {MAX_NESTING:,} deep"

_holds_any = reaches(lambda descriptor: descriptor.full_name == ANY)


@OnDemand
def _towards_any(descriptor: MessageDescriptor) -> list[Field]:
    singular = (f for f in members_of(descriptor).fields if f.shape == "single")
    return [field for field in singular if field.message and _holds_any(field.message)]


def require_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise ValueError(TOO_NESTED)


def shallow(raw: RawMessage) -> RawMessage:
    """`raw`, if it may go into another message."""
    data = raw.SerializePartialToString()
    if len(data) > 2 * MAX_NESTING:  # A level takes two bytes or more.
        try:
            binary.parse(type(raw), data)
        except DecodeError:
            require_nesting(max(node.depth for node in walk(raw, payloads=False)))
    return raw


def make(cls: type[RawMessage], values: Values) -> RawMessage:
    """A new message, as a rule from one call of the runtime for the whole tree."""
    try:
        if not IS_PURE_PYTHON:  # There, `make_class` keeps it from choosing in a oneof.
            return cls(**values)
    except (RawError, TypeError):
        pass  # It takes no `Packed`, nor a message too deep to parse.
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


def replace(raw: RawMessage, field: Field, value: object) -> None:
    """Sets a whole field. `None` unsets it."""
    if value is None or field.message or field.shape != "single":
        field.clear(raw)
    if value is None:
        return
    if field.shape != "single":
        extend(raw, field, value)
    elif field.message:
        copy_into(child(raw, field), value)
    elif field.is_extension:
        raw.Extensions[field.within(raw)] = value
    else:
        setattr(raw, field.name, value)


def copy_field(raw: RawMessage, field: Field, source: RawMessage) -> RawMessage:
    """Gives `raw` the value that a field has in `source`."""
    value = field.get(source)
    try:  # A slice: from a container, protobuf 5 drops bad strings in silence.
        replace(raw, field, value[:] if field.shape == "list" else value)
    except UnicodeDecodeError:  # Only the parser takes a string that is not UTF-8.
        field.clear(raw)
        merge_field(raw, field, source)
    return raw


def merge_field(raw: RawMessage, field: Field, source: RawMessage) -> None:
    raw.MergeFromString(_only(source, field).removesuffix(own_unknown(source)))


def extend(raw: RawMessage, field: Field, values: Any) -> None:
    """Appends a list, or puts each entry of a mapping."""
    if isinstance(values, Packed):
        values.append_to(raw, field.number, field.get(raw))
    elif isinstance(values, Mapping):
        for key, value in values.items():
            put(raw, field, key, value)
    elif field.message:
        for value in values:
            append(raw, field, value)
    else:
        field.get(raw).extend(values)


def append(raw: RawMessage, field: Field, value: Any) -> None:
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
    if target := field.within(raw).message_type:
        items.insert(index, raw_class(target)())
        copy_into(items[index], value)
    else:
        items.insert(index, value)


def put(raw: RawMessage, field: Field, key: Key, value: object) -> None:
    """Replaces an element of a list, or sets an entry of a map."""
    container = field.get(raw)
    if not field.message:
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


def merge(target: RawMessage, data: bytes) -> None:
    """Merges the binary format, all or nothing. An `Any` is replaced whole."""
    source = binary.parse(type(target), data)
    pairs = [(target, source)]
    for old, new in pairs:
        descriptor = type(old).DESCRIPTOR
        if descriptor.full_name == ANY and new.type_url:
            old.Clear()
        for field in _towards_any[descriptor]:
            if field.has(old) and field.has(new):
                pairs.append((field.get(old), field.get(new)))
    target.MergeFromString(data)


def merge_message(target: RawMessage, source: RawMessage) -> None:
    try:
        merge(target, source.SerializePartialToString())
    except DecodeError:
        name = target.DESCRIPTOR.full_name
        raise ValueError(f"{name}: too deeply nested to merge") from None


def own_unknown(raw: RawMessage) -> bytes:
    """The unknown fields of `raw` itself, without those of its sub-messages."""
    return _only(raw, None) if binary.unknown_in(raw) else b""


def _only(raw: RawMessage, kept: Field | None) -> bytes:
    """One field, and then the unknown ones."""
    rest = raw.__deepcopy__(None)
    for field in set(set_fields(rest)) - {kept}:
        field.clear(rest)
    return rest.SerializePartialToString()
