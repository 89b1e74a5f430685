"""The functions that generated accessors call. A field is named by its number."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

from .._errors import mismatch
from .._protobuf.binary import Packed
from .._reflect.fields import field_of
from .._typing import Dynamic
from .builder import Builder
from .builder_state import (
    child_of,
    editing,
    editor_of,
    is_within,
    reset,
    snapshot,
    store,
)
from .builder_state import writable as writable  # noqa: PLC0414
from .merging import merge, reparsed
from .message import Message, cached_extras
from .storage import EMPTY_CACHE, data_of, has, stored, which_oneof

# Any value fits it, and unlike a plain `Any`, a typed accessor may return it.
_Result: TypeAlias = Dynamic | Any
B = TypeVar("B", bound=Builder)

_WHOLE = object()  # In place of an index or a key.


def message_of(m: object) -> Message:
    """An argument that must be a message, or a snapshot if it is a builder."""
    if isinstance(m, Builder):
        return snapshot(m)
    if not isinstance(m, Message):
        raise mismatch("a message or builder of this package", m)
    return m


def require_builder(b: B) -> B:
    if not isinstance(b, Builder):
        raise mismatch("a builder of this package", b)
    return b


# Reading


def read_once(m: Message, number: int) -> Dynamic:
    """A message's value of a field, which it keeps for the next read."""
    kind = m.__type__
    access, cache = kind.fields[number], m.__cache__
    if cache is EMPTY_CACHE:
        cache = m.__cache__ = kind.empty_cache.copy()
    value: Dynamic = cache[access.slot]
    if value is None:
        value = cache[access.slot] = access.get(data_of(m))
    return value


def read(m: Message | Builder, number: int) -> _Result:
    """The value of a field or an extension, as its getter gives it."""
    access = m.__type__.fields[number]
    field = access.field
    if isinstance(m, Builder):
        if field.shape == "single" and not (field.message and has(m.__pb__, field)):
            return access.get(m.__pb__)
        if not m.__built__ or m.__editors__ and field.step in m.__editors__:
            return editor_of(m, access).read()
        m = m.__built__
    if not field.is_extension:
        return read_once(m, number)
    if number not in (cache := cached_extras(m)):
        cache[number] = access.get(data_of(m))
    return cache[number]


def read_or_none(m: Message | Builder, number: int) -> Any | None:
    is_set = m.__pb__.HasField(m.__type__.fields[number].name)
    return read(m, number) if is_set else None


def oneof_member(m: Message | Builder, oneof: str) -> str | None:
    """The proto name of the member that is set."""
    data = m.__pb__ if isinstance(m, Builder) else data_of(m)
    return which_oneof(data, m.__type__.descriptor.oneofs_by_name[oneof])


def oneof_case(m: Message | Builder, oneof: str) -> Dynamic:
    return m.__type__.python_names.get(oneof_member(m, oneof))  # type: ignore[return-value]


def oneof_value(m: Message | Builder, oneof: str) -> Any | None:
    name, kind = oneof_member(m, oneof), m.__type__
    if not name:
        return None
    return kind.python_names[name], read(m, kind.descriptor.fields_by_name[name].number)


# Writing. Each function checks its arguments before it changes anything.


def _access(b: Builder, number: int) -> Any:
    """The `Access` of a field that is about to be given a value."""
    access = b.__type__.fields[number]
    if access.field.deprecated:
        access.warn_if_deprecated()
    return access


def _position(b: Builder, access: Any, index: object, *, or_end: bool = False) -> int:
    size = len(editor_of(b, access).items)
    return int(access.position(size, index, or_end=or_end))


def set_value(b: B, number: int, value: object) -> B:
    access = b.__type__.fields[number]
    store(b, access.field, access.check(value))
    return b


def clear(b: B, name: str) -> B:
    """Unsets a field or a oneof."""
    fields = b.__type__.descriptor.fields_by_name
    if member := name if name in fields else oneof_member(b, name):
        store(b, field_of(fields[member]), None)
    return b


def merge_value(b: B, number: int, value: object) -> B:
    access = _access(b, number)
    message = access.accept(value)
    if has(b.__pb__, access.field):
        source = reparsed(message)
        merge(child_of(b, access, 0), source)
    else:
        store(b, access.field, message)
    return b


def add(b: B, number: int, value: object) -> B:
    access = b.__type__.fields[number]
    if access.field.deprecated:  # `_access`, inlined for speed.
        access.warn_if_deprecated()
    checked = access.accept(value)
    editing(b, access).append(checked)
    return b


def add_all(b: B, number: int, values: object) -> B:
    access = b.__type__.fields[number]
    checked = access.check(values)
    if type(checked) is not Packed:
        editing(b, access).extend(checked)
    elif editor_of(b, access).items:
        editing(b, access).extend(checked.numbers.tolist())
    else:
        store(b, access.field, checked)
    return b


def set_at(b: B, number: int, index: object, value: object) -> B:
    access = _access(b, number)
    position, checked = _position(b, access, index), access.accept(value)
    editing(b, access).put(position, checked)
    return b


def insert(b: B, number: int, index: object, value: object) -> B:
    access = _access(b, number)
    position, checked = _position(b, access, index, or_end=True), access.accept(value)
    editing(b, access).splice(position, position, [checked])
    return b


def remove_at(b: B, number: int, index: object) -> B:
    access = b.__type__.fields[number]
    position = _position(b, access, index)
    editing(b, access).remove(position)
    return b


def remove_if(b: B, number: int, predicate: Callable[[Any], object]) -> B:
    access = b.__type__.fields[number]
    if not callable(predicate):
        raise access.field_error(mismatch("a function of an element", predicate))
    editor = editor_of(b, access)
    elements: Any = editor.read()
    wanted = [not predicate(element) for element in elements]
    if editor_of(b, access) is not editor or len(editor.items) != len(wanted):
        raise access.field_error(RuntimeError("the predicate changed the list"))
    if not all(wanted):
        editing(b, access).keep(wanted)
    return b


def put(b: B, number: int, key: object, value: object) -> B:
    access = _access(b, number)
    key, checked = access.check_key(key), access.accept(value, key)
    editing(b, access).put(key, checked)
    return b


def put_all(b: B, number: int, mapping: object) -> B:
    access = b.__type__.fields[number]
    checked = access.check(mapping)
    editor = editing(b, access)
    for key, value in checked.items():
        editor.put(key, value)
    return b


def remove_key(b: B, number: int, key: object) -> B:
    access = b.__type__.fields[number]
    key = access.check_key(key)
    editing(b, access).remove(key)
    return b


# Sub-builders


def sub_builder(b: Builder, number: int, where: object = _WHOLE) -> _Result:
    """The builder of a singular field, of a new element, or of the value at `where`."""
    access = _access(b, number)
    if access.field.key:
        return child_of(b, access, access.check_key(where))
    if where is not _WHOLE:
        editor = editor_of(b, access)
        return editor.children_at([access.position(len(editor.items), where)])[0]
    if access.field.shape == "single":
        return child_of(b, access, 0)
    return editing(b, access).append_child()


def sub_builders(b: Builder, number: int) -> _Result:
    editor = editor_of(b, _access(b, number))
    return tuple(editor.children_at(range(len(editor.items))))


def edit(b: B, number: int, fn: object, where: object = _WHOLE) -> B:
    access = b.__type__.fields[number]
    if not callable(fn):
        raise access.field_error(mismatch("a function that edits a builder", fn))
    undo = _undoing_creation(b, access, where)
    child = sub_builder(b, number, where)
    before = child.__built__
    try:
        result = fn(child)
        if result is not None and not is_within(result, child):
            wanted = "the function to return None, or the builder that it was given"
            raise access.field_error(mismatch(wanted, result))
    except BaseException:
        if undo:
            undo()
        elif before and child.__built__ is not before:
            reset(child, before)
        raise
    return b


def edit_at(b: B, number: int, where: object, fn: object) -> B:
    return edit(b, number, fn, where)


def _undoing_creation(
    b: Builder, access: Any, where: object
) -> Callable[[], object] | None:
    """If the message at `where` is absent, a function that makes it absent again."""
    field = access.field
    if field.key and (key := access.check_key(where)) not in editor_of(b, access).items:
        return lambda: remove_key(b, field.number, key)
    if field.shape != "single" or has(b.__pb__, field):
        return None
    if not (member := field.oneof and which_oneof(b.__pb__, field.oneof)):
        return lambda: store(b, field, None)
    other = field_of(b.__type__.descriptor.fields_by_name[member])
    value = read(b, other.number) if other.message else stored(b.__pb__, other)
    return lambda: store(b, other, value)
