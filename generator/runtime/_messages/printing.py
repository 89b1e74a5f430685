"""`repr` of a message: the constructor call that makes it, shortened if it is long."""

import math
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

from .._errors import REDACTED, brief, listed
from .._loading import OnDemand
from .._protobuf.types import MessageDescriptor
from .._reflect.fields import Field, Key, Type, map_order
from .._reflect.registry import class_of, registry_of
from .._reflect.scalars import scalar_codec, shortest_float
from .._reflect.secrets import holds_secret, payload_may_be_secret
from .._reflect.well_known import ANY
from .storage import Data, data_of, descriptor_of, official, set_values, source_of

LIMIT = 10_000
"""A text that would be longer than this many characters is shortened."""
_KEPT_ITEMS, _KEPT_CHARACTERS = 3, 60  # At each end of what is shortened.
_LARGEST_OPENED = 1 << 20  # A larger `Any` is not searched for secrets, but hidden.


def constructor_call(data: Data) -> str:
    return whole_call(data) or _write(data, shorten=True) or ""


def whole_call(data: Data) -> str | None:
    """The unshortened call, or `None` as soon as it passes the limit."""
    return _write(data, shorten=False)


def shortened(value: str | bytes, spell: Callable[[Any], str] = repr) -> str:
    """Both ends of a long string or bytes, and how much lies between them."""
    if (hidden := len(value) - 2 * _KEPT_CHARACTERS) < _KEPT_CHARACTERS:
        return spell(value)
    unit = "bytes" if isinstance(value, bytes) else "characters"
    start, end = spell(value[:_KEPT_CHARACTERS]), spell(value[-_KEPT_CHARACTERS:])
    return f"{start} <{hidden:,} more {unit}> {end}"


def _write(root: Data, *, shorten: bool) -> str | None:
    """Works through a stack of texts and of messages, since recursion has a limit."""
    texts, size = [], 0
    stack: list[Any] = [root]
    while stack:
        item = stack.pop()
        if type(item) is str:
            texts.append(item)
            size += len(item)
            continue
        if size > LIMIT and not shorten:
            return None
        parts: list[object] = [_OPENINGS[descriptor_of(item)]]
        separator = ""
        for field, value in set_values(item):
            if field.is_extension:
                continue
            keyword, spell = _SPELLINGS[field]
            parts.append(separator + keyword)
            separator = ", "
            if field.redacted or field.name == "value" and _hides_payload(item):
                parts.append(REDACTED)
            elif field.shape != "single":
                if len(value) > LIMIT and not shorten:
                    return None
                kept = (_KEPT_ITEMS if size < LIMIT else 0) if shorten else LIMIT
                spell_one = partial(spell, shorten=shorten)
                parts += _collection(item, field, value, kept, spell_one)
            else:
                parts.append(spell(value, shorten))
        parts.append(")")
        stack += reversed(parts)
    return "".join(texts) if shorten or size <= LIMIT else None


def _hides_payload(data: Data) -> bool:
    is_any = descriptor_of(data).full_name == ANY
    if not (is_any and payload_may_be_secret(raw := official(data))):
        return False
    return len(raw.value) > _LARGEST_OPENED or holds_secret(raw)


def _collection(
    owner: Data, field: Field, value: Any, kept: int, spell: Callable[..., object]
) -> list[object]:
    """The parts of a list or a map, with at most `kept` items from each end."""
    count = len(value)
    entries: list[list[object]] = []
    hidden = max(count - 2 * kept, 0)
    if not field.key:
        shown = [*value[:kept], *value[count - kept :]] if hidden else value[:]
        entries = [[spell(item)] for item in shown]
    elif kept:
        spell_key = _SPELLINGS[field.key][1]
        pairs = _map_items(owner, field, value, 2 * kept)
        shown = [*pairs[:kept], *pairs[-kept:]] if hidden else pairs
        entries = [[f"{spell_key(k, kept < LIMIT)}: ", spell(v)] for k, v in shown]
    if hidden:
        unit = "entries" if field.key else "items"
        entries.insert(kept, [f"<{hidden:,} more {unit}>"])
    parts = [part for entry in entries for part in (", ", *entry)][1:]
    return ["{", *parts, "}"] if field.key else ["[", *parts, "]"]


def _map_items(
    owner: Data, field: Field, value: Any, needed: int
) -> list[tuple[Key, object]]:
    """A map's items by key. To save sorting a very large map, any `needed` of them."""
    if len(value) > LIMIT:
        keys = (key for key in value if type(key) is not bytes)
        return [(key, value[key]) for key in sorted(islice(keys, needed))]
    if type(value) is dict:
        return sorted(value.items(), key=lambda pair: map_order(pair[0]))
    return [*field.items(source_of(owner))]


_OPENINGS = OnDemand[MessageDescriptor, str](lambda d: f"{class_of(d).__qualname__}(")


@OnDemand
def _SPELLINGS(field: Field) -> tuple[str, Callable[..., object]]:
    """A field's keyword, and a function from one value to its text or, for a message, its data."""
    keyword = registry_of(field.descriptor).python_name(field.descriptor) + "="
    if field.message:
        return keyword, _message_data
    wrap = scalar_codec(field).wrap

    def text(value: str | bytes, shorten: bool) -> str:
        if shorten:
            return shortened(wrap(value))  # type: ignore[arg-type]
        return repr(wrap(value[: LIMIT + 1]))  # More would only be thrown away.

    def number(value: float, shorten: bool) -> str:
        if not math.isfinite(value):
            return f"float('{value}')"
        return repr(shortest_float(value) if field.type is Type.FLOAT else value)

    if field.type in (Type.STRING, Type.BYTES):
        return keyword, text
    if field.type in (Type.FLOAT, Type.DOUBLE):
        return keyword, number
    return keyword, lambda value, shorten: repr(wrap(value))


def _message_data(value: Any, shorten: bool) -> object:
    """The data of an official message, or of one of ours, which has no metaclass."""
    return data_of(value) if type(type(value)) is type else value


def outline(data: Data) -> str:
    """The start of the call, for an error: a few scalars, and nothing nested."""
    values, parts = set_values(data), []
    opening = _OPENINGS[descriptor_of(data)]
    for field, value in values[:4]:
        is_plain = field.shape == "single" and not field.message
        if field.redacted:
            text = REDACTED
        elif is_plain and field.type is not Type.BYTES:  # Bytes may be a payload.
            text = brief(scalar_codec(field).wrap(value))
        else:
            text = "..."
        parts.append(_SPELLINGS[field][0] + text)
    return f"{opening}{listed(parts, len(values))})"
