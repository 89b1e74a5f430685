"""`diff`: two messages compared by meaning."""

import json
from collections.abc import Iterator
from typing import Any

from .._classes import class_of
from .._codecs import codec_for
from .._descriptors import ANY, WRAPPERS, is_map, is_repeated
from .._errors import mismatch
from .._message import Message, wrap
from .._repr import shortest_float
from .._text import MAX_DEPTH, write_dict, write_text
from .._types import make_field
from .._typing import Raw
from .._unknown import own_unknown
from . import Change, shapes
from .align import aligned
from .problems import join, name_of, subscript


def diff(a: Message, b: Message) -> list[Change]:
    old, new = shapes.raw_of(a), shapes.raw_of(b)
    if type(a) is not type(b):
        raise mismatch(f"a second {type(a).__qualname__}", b)
    return list(_messages(old, new, "", 0))


def _messages(a: Raw, b: Raw, path: str, depth: int) -> Iterator[Change]:
    if _bytes(a) == _bytes(b):
        return
    name = a.DESCRIPTOR.full_name
    unknown = own_unknown(a), own_unknown(b)
    if unknown[0] != unknown[1]:
        old, new = (data or None for data in unknown)
        shown = " -> ".join(repr(data) if data else "(none)" for data in unknown)
        yield Change(join(path, "(unknown fields)"), old, new, shown)
    if name == ANY and a.type_url == b.type_url and depth < MAX_DEPTH:
        inner_a, inner_b = shapes.payload_of(a), shapes.payload_of(b)
        if inner_a is not None and inner_b is not None:
            yield from _messages(inner_a, inner_b, path, depth + 1)
            return
    changes = _fields(a, b, path, depth)
    if not _is_one_value(a, b):
        yield from changes
    elif any(changes):
        old, new = (wrap(class_of(raw.DESCRIPTOR), raw) for raw in (a, b))
        yield Change(path, old, new, f"{_show_message(a)} -> {_show_message(b)}")


def _is_one_value(a: Raw, b: Raw) -> bool:
    """Whether people think of these as values, and not as sets of fields."""
    name = a.DESCRIPTOR.full_name
    if name == shapes.VALUE:
        kinds = {a.WhichOneof("kind"), b.WhichOneof("kind")}
        return kinds not in ({"struct_value"}, {"list_value"})
    return name == ANY or name in shapes.STRINGS or name in WRAPPERS


def _fields(a: Raw, b: Raw, path: str, depth: int) -> Iterator[Change]:
    set_a, set_b = dict(a.ListFields()), dict(b.ListFields())
    is_free_form = a.DESCRIPTOR.full_name in shapes.FREE_FORM
    for field in sorted({*set_a, *set_b}, key=shapes.declared_order):
        inner = path if is_free_form else join(path, name_of(field))
        if is_map(field):
            old, new = _entries(a, field), _entries(b, field)
            element = shapes.entry_field(field, "value")
            for key in sorted({*old, *new}, key=lambda k: (type(k) is bytes, k)):
                place = subscript(inner, key)
                yield from _values(element, old.get(key), new.get(key), place, depth)
        elif is_repeated(field):
            items_a, items_b = list(set_a.get(field, ())), list(set_b.get(field, ()))
            for i, j in aligned(items_a, items_b):
                before = None if i is None else items_a[i]
                after = None if j is None else items_b[j]
                place = f"{inner}[{i if j is None else j}]"
                yield from _values(field, before, after, place, depth)
        else:
            unset = None if field.has_presence else field.default_value
            before, after = set_a.get(field, unset), set_b.get(field, unset)
            yield from _values(field, before, after, inner, depth)


def _entries(raw: Raw, field: Any) -> dict[Any, Any]:
    reader: Any = make_field(field)
    entries = dict(reader.items(raw))
    # Keys that are not UTF-8 come with U+FFFD, which could hide a difference.
    for key in getattr(raw, field.name):
        if type(key) is bytes:
            entries[key] = entries[key.decode(errors="replace")]
    keys = set(getattr(raw, field.name))
    return {key: value for key, value in entries.items() if key in keys}


def _values(field: Any, a: Any, b: Any, path: str, depth: int) -> Iterator[Change]:
    if field.message_type and a is not None and b is not None:
        yield from _messages(a, b, path, depth + 1)
    elif a is None or b is None or repr(a) != repr(b):  # So NaN equals NaN.
        codec = codec_for(field)
        old, new = (None if value is None else codec.wrap(value) for value in (a, b))
        yield Change(path, old, new, f"{_show(field, a)} -> {_show(field, b)}")


def _bytes(raw: Raw) -> bytes:
    data: bytes = raw.SerializePartialToString(deterministic=True)
    return data


def _show(field: Any, value: Any) -> str:
    if value is None:
        return "(none)"
    if field.message_type:
        return _show_message(value)
    if field.enum_type and value in field.enum_type.values_by_number:
        return str(field.enum_type.values_by_number[value].name)
    if isinstance(value, float):
        return repr(shortest_float(value) if field.type == field.TYPE_FLOAT else value)
    if isinstance(value, bytes):
        return repr(value)
    return json.dumps(value, ensure_ascii=False)


def _show_message(raw: Raw) -> str:
    name = raw.DESCRIPTOR.full_name
    if name in WRAPPERS:
        return _show(raw.DESCRIPTOR.fields[0], raw.value)
    try:
        if name in shapes.STRINGS:
            return str(write_dict(raw))
        if name in shapes.FREE_FORM and raw.ListFields():
            data = wrap(class_of(raw.DESCRIPTOR), raw).to_python()
            return json.dumps(data, ensure_ascii=False)
    except ValueError:
        pass  # It has no JSON form.
    text = write_text(raw, one_line=True)
    return f"{{ {text} }}" if text else "{}"
