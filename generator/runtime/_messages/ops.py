"""All that generated modules call. A field is named by its number."""

from typing import Any, TypeVar

from .._errors import mismatch
from .._reflect import writes
from .._reflect.fields import Field, field_of
from .._typing import Dynamic
from .builder import Builder
from .drafts import raw_of
from .message import NOTHING_KEPT, Message, kept_extras
from .message_types import MessageType
from .sub_builders import is_within, links_of, tie

B = TypeVar("B", bound=Builder)

_WHOLE = object()


def type_of(m: object) -> MessageType:
    if not isinstance(m, Message | Builder):
        raise mismatch("a message or builder of this package", m)
    return m.__type__


def require_builder(b: B) -> B:
    if not isinstance(b, Builder):
        raise mismatch("a builder of this package", b)
    return b


def read(m: Message | Builder, number: int) -> Dynamic:
    """A field's value: converted anew, and a snapshot if `m` is a builder."""
    value: Dynamic = m.__type__.fields[number].snapshot(raw_of(m))
    return value


def read_once(m: Message, number: int) -> Dynamic:
    """A field's value, which the message keeps for the next read."""
    kind, kept = m.__type__, m.__kept__
    access = kind.fields[number]
    if kept is NOTHING_KEPT:
        kept = m.__kept__ = kind.nothing_kept.copy()
    value: Dynamic = kept[access.slot]
    if value is None:
        value = kept[access.slot] = access.get(raw_of(m))
    return value


def read_field(m: Message | Builder, number: int) -> Any:
    """The value of a field or an extension, as its accessor gives it."""
    if isinstance(m, Builder):
        return read(m, number)
    access = m.__type__.fields[number]
    if not access.field.is_extension:
        return read_once(m, number)
    if number not in (kept := kept_extras(m)):
        kept[number] = access.get(raw_of(m))
    return kept[number]


def read_or_none(m: Message | Builder, number: int) -> Any | None:
    present = m.__pb__.HasField(m.__type__.fields[number].name)
    return read_field(m, number) if present else None


def oneof_case(m: Message | Builder, oneof: str) -> Dynamic:
    return m.__type__.python_names.get(raw_of(m).WhichOneof(oneof))  # type: ignore[return-value]


def oneof_value(m: Message | Builder, oneof: str) -> Any | None:
    name, kind = raw_of(m).WhichOneof(oneof), m.__type__
    if not name:
        return None
    number = kind.descriptor.fields_by_name[name].number
    return kind.python_names[name], read_field(m, number)


def set_value(b: B, number: int, value: object) -> B:
    access = b.__type__.fields[number]
    # Checked before `raw_of(b)`: an iterator may run code that uses `b`.
    checked = access.check(value)
    writes.replace(raw_of(b), access.field, checked)
    return b


def clear(b: B, name: str) -> B:
    """Clears a field or a oneof."""
    raw_of(b).ClearField(name)
    return b


def _writing(b: Builder, number: int) -> Any:
    access = b.__type__.fields[number]
    if access.field.deprecated:
        access.warn_if_deprecated()
    return access


def merge_value(b: B, number: int, value: object) -> B:
    access = _writing(b, number)
    field, checked, raw = access.field, access.accept(value), raw_of(b)
    if isinstance(checked, dict):
        checked = writes.make(access.codec.kind.raw, checked)
    if field.has(raw):
        writes.merge_message(field.get(raw), checked)
    else:
        writes.replace(raw, field, checked)
    return b


def add(b: B, number: int, value: object) -> B:
    access = b.__type__.fields[number]
    if access.field.deprecated:  # `_writing`, inlined for speed.
        access.warn_if_deprecated()
    checked = access.accept(value)
    writes.append(raw_of(b), access.field, checked)
    return b


def add_all(b: B, number: int, values: object) -> B:
    access = b.__type__.fields[number]
    checked = access.check(values)
    writes.extend(raw_of(b), access.field, checked)
    return b


put_all = add_all


def set_at(b: B, number: int, index: int, value: object) -> B:
    access, raw = _writing(b, number), raw_of(b)
    writes.put(raw, access.field, access.position(raw, index), access.accept(value))
    return b


def insert(b: B, number: int, index: int, value: object) -> B:
    access, raw = _writing(b, number), raw_of(b)
    position = access.position(raw, index, or_end=True)
    writes.insert(raw, access.field, position, access.accept(value))
    return b


def remove_at(b: B, number: int, index: int) -> B:
    access, raw = b.__type__.fields[number], raw_of(b)
    writes.remove(raw, access.field, access.position(raw, index))
    return b


def put(b: B, number: int, key: object, value: object) -> B:
    access = _writing(b, number)
    key, checked = access.check_key(key), access.accept(value, key)
    writes.put(raw_of(b), access.field, key, checked)
    return b


def remove_key(b: B, number: int, key: object) -> B:
    access = b.__type__.fields[number]
    writes.remove(raw_of(b), access.field, access.check_key(key))
    return b


def sub_builder(b: Builder, number: int, where: object = _WHOLE) -> Dynamic:
    """Of a singular field, a new element, or the element or entry at `where`."""
    access, raw = b.__type__.fields[number], raw_of(b)
    field = access.field
    if field.deprecated:
        access.warn_if_deprecated()
    if (links := links_of(b)).depth >= writes.MAX_NESTING:
        raise access.blame(ValueError(writes.TOO_NESTED))
    part = field.get(raw)
    if where is not _WHOLE:
        part = part[
            access.check_key(where) if field.key else access.position(raw, where)
        ]
    elif field.shape == "list":
        part = part.add()
    else:
        part.SetInParent()
    child: Dynamic = tie(b, links, field, access.codec.kind.builder, part)
    return child


def edit(b: B, number: int, fn: object, where: object = _WHOLE) -> B:
    access = b.__type__.fields[number]
    if not callable(fn):
        raise access.blame(mismatch("a function that edits a builder", fn))
    field, before = access.field, _rival_or_absent(b, access, where)
    child = sub_builder(b, number, where)
    try:
        result = fn(child)
        if result is not None and not is_within(result, child):
            wanted = "the function to return None, or the builder that it was given"
            raise access.blame(mismatch(wanted, result))
    except BaseException:
        if before is not None and field.key:
            writes.remove(raw_of(b), field, access.check_key(where))
        elif before is not None:
            field.clear(raw_of(b))
            for rival, value in before:
                writes.replace(raw_of(b), rival, value)
        raise
    return b


def _rival_or_absent(
    b: Builder, access: Any, where: object
) -> list[tuple[Field, object]] | None:
    """`None` if the message to edit exists; else the oneof member that it displaces."""
    field, raw = access.field, raw_of(b)
    if field.key:
        return None if access.check_key(where) in field.get(raw) else []
    if field.shape == "list" or field.has(raw):
        return None
    rivals = map(field_of, field.oneof.fields if field.oneof else ())
    return [(rival, rival.get(raw)) for rival in rivals if rival.has(raw)]


def edit_at(b: B, number: int, where: object, fn: object) -> B:
    return edit(b, number, fn, where)
