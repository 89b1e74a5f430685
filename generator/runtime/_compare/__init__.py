"""`diff`: two messages compared by meaning."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from .._errors import REDACTED, ROOT
from .._formats.json_format import write_dict
from .._formats.text_format import redacted_text
from .._messages.codecs import as_message, python_data
from .._messages.field_access import access_of
from .._messages.message import M, require_same
from .._messages.printing import LIMIT, constructor_call, shortened, whole_call
from .._protobuf.binary import MAX_DEPTH, canonical
from .._protobuf.types import RawMessage
from .._reflect.fields import Field, Key, Type, map_order, members_of, set_fields
from .._reflect.path import Path
from .._reflect.registry import payload_of
from .._reflect.scalars import shortest_float
from .._reflect.well_known import ANY, FREE_FORM, STRINGS, VALUE, WRAPPERS
from .._reflect.writes import own_unknown
from .align import Pair, aligned

_NONE = "(none)"


@dataclass(frozen=True, repr=False)
class Change:
    """One difference between two messages. It prints as `path: old -> new`."""

    path: str
    """Proto field names, indices and keys, such as `mounts["data"].path`."""
    old: Any
    """The value as its accessor gives it; `None` if it is unset or was added."""
    new: Any
    """The value as its accessor gives it; `None` if it is unset or was removed."""
    _shown: str = field(default="", compare=False)
    _redacted: bool = field(default=False, compare=False)
    _shown_path: str = field(default="", compare=False, init=False)

    def __str__(self) -> str:
        text = self._shown or f"{self.old!r} -> {self.new!r}"
        return f"{self._shown_path or self.path}: {text}" if self.path else text

    def __repr__(self) -> str:
        old, new = (
            REDACTED if self._redacted and value is not None else _bounded(value)
            for value in (self.old, self.new)
        )
        return f"Change(path={self._shown_path or self.path!r}, old={old}, new={new})"


Change.__module__ = f"{ROOT}.protobuilders"


class _Place(NamedTuple):
    path: Path
    payloads: int = 0  # How many `Any`s have been opened on the way.

    def change(self, old: object, new: object, texts: list[str]) -> Change:
        if redacted := self.path.redacted:
            texts = [_NONE if value is None else REDACTED for value in (old, new)]
        change = Change(self.path.exact, old, new, " -> ".join(texts), redacted)
        if redacted:  # Not an argument, since the constructor's signature is public.
            vars(change)["_shown_path"] = str(self.path)
        return change


# Two messages that are still to be compared. Not recursion, which has a limit.
_Inside = tuple[RawMessage, RawMessage, _Place]


def diff(a: M, b: M) -> list[Change]:
    """What changes from `a` to `b`, looking inside `Any`. Empty if they mean the same."""
    return changes(*require_same(a, b))


def changes(a: RawMessage, b: RawMessage) -> list[Change]:
    found = []
    pending: list[Change | _Inside] = [(a, b, _Place(Path()))]
    while pending:
        if isinstance(item := pending.pop(), Change):
            found.append(item)
        else:
            pending += reversed([*_messages(*item)])
    return found


def _messages(
    a: RawMessage, b: RawMessage, place: _Place
) -> Iterator[Change | _Inside]:
    if canonical(a) == canonical(b):
        return
    old, new = own_unknown(a) or None, own_unknown(b) or None
    if old != new:
        texts = [_bounded(data) if data else _NONE for data in (old, new)]
        unknown = place._replace(path=place.path.to("(unknown fields)"))
        yield unknown.change(old, new, texts)
    name = a.DESCRIPTOR.full_name
    if name == ANY and a.type_url == b.type_url and place.payloads < MAX_DEPTH:
        inner_a, inner_b = payload_of(a), payload_of(b)
        if inner_a is not None and inner_b is not None:
            yield inner_a, inner_b, place._replace(payloads=place.payloads + 1)
            return
    if not _is_one_value(a, b):
        yield from _fields(a, b, place)
    elif any(_fields(a, b, place)):
        texts = [shown_message(a), shown_message(b)]
        yield place.change(as_message(a), as_message(b), texts)


def _is_one_value(a: RawMessage, b: RawMessage) -> bool:
    """Whether people think of these as values, and not as sets of fields."""
    name = a.DESCRIPTOR.full_name
    if name == VALUE:
        kinds = {a.WhichOneof("kind"), b.WhichOneof("kind")}
        return kinds not in ({"struct_value"}, {"list_value"})
    return name == ANY or name in STRINGS or name in WRAPPERS


def _fields(a: RawMessage, b: RawMessage, outer: _Place) -> Iterator[Change | _Inside]:
    is_free_form = a.DESCRIPTOR.full_name in FREE_FORM
    for member in sorted({*set_fields(a), *set_fields(b)}, key=lambda f: f.order):
        path = outer.path if is_free_form else outer.path.to(member.path_step)
        for key, old, new in _values(member, a, b):
            place = _Place(path if key is None else path.at(key), outer.payloads)
            if member.message and old is not None and new is not None:
                yield old, new, place
            else:
                wrap, both = access_of(member).codec.wrap, (old, new)
                texts = [_NONE if v is None else shown(member, v) for v in both]
                old, new = (None if value is None else wrap(value) for value in both)
                yield place.change(old, new, texts)


def _values(
    member: Field, a: RawMessage, b: RawMessage
) -> Iterator[tuple[Key | None, Any, Any]]:
    """The values of a field that may differ, with `None` for one that is not there."""
    triples: list[tuple[Key | None, object, object]]
    if member.shape == "list":
        old, new = member.get(a)[:], member.get(b)[:]
        pairs = pair_elements(member, old, new)
        old, new = dict(enumerate(old)), dict(enumerate(new))
        triples = [(i if j is None else j, old.get(i), new.get(j)) for i, j in pairs]
    elif member.shape == "map":
        old, new = dict(member.items(a)), dict(member.items(b))
        keys = sorted({*old, *new}, key=map_order)
        triples = [(key, old.get(key), new.get(key)) for key in keys]
    else:
        old, new = (
            member.get(raw) if not member.has_presence or member.has(raw) else None
            for raw in (a, b)
        )
        triples = [(None, old, new)]
    return (t for t in triples if member.message or _differ(t[1], t[2]))


def _differ(old: object, new: object) -> bool:
    """NaN equals NaN here, and 0.0 does not equal -0.0."""
    return repr(old) != repr(new) if isinstance(old, float) else old != new


def pair_elements(
    member: Field, old: list[RawMessage], new: list[RawMessage]
) -> list[Pair]:
    """Which element of a list became which: by content, then by `name`, then by place."""
    if not member.message:
        return aligned([*map(repr, old)], [*map(repr, new)])
    names = [_name(item) for item in old], [_name(item) for item in new]
    return aligned([*map(canonical, old)], [*map(canonical, new)], names)


def _name(item: RawMessage) -> str | None:
    name = getattr(item, "name", None)
    return name if isinstance(name, str) else None


def shown(field: Field, stored: object) -> str:
    """`stored` is one value of `field`."""
    if field.redacted:
        return REDACTED
    if field.message:
        return shown_message(stored)  # type: ignore[arg-type]
    if field.enum and isinstance(stored, int) and stored in field.enum.values_by_number:
        return field.enum.values_by_number[stored].name
    if isinstance(stored, float):
        return repr(shortest_float(stored) if field.type is Type.FLOAT else stored)
    spell = repr if type(stored) is bytes else partial(json.dumps, ensure_ascii=False)
    return _bounded(stored, spell)


def _bounded(value: object, spell: Callable[[Any], str] = repr) -> str:
    is_long = isinstance(value, str | bytes) and len(value) > LIMIT
    return shortened(value, spell) if is_long else spell(value)  # type: ignore[arg-type]


def shown_message(raw: RawMessage) -> str:
    name = raw.DESCRIPTOR.full_name
    if whole_call(raw) is None:
        return constructor_call(raw)
    if name in WRAPPERS:
        return shown(members_of(raw.DESCRIPTOR).fields[0], raw.value)
    try:
        if name in STRINGS:
            return str(write_dict(raw))
        if name in FREE_FORM and raw.ListFields():
            return json.dumps(python_data(raw), ensure_ascii=False)
    except (ValueError, RecursionError):
        pass  # It has no JSON form.
    try:
        text = redacted_text(raw, one_line=True)
    except ValueError:
        text = "..."  # Too deep to print.
    return f"{{ {text} }}" if text else "{}"
