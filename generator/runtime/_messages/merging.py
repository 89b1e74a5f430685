"""Merges into a builder by protobuf's rules, except that an `Any` is replaced whole."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from .._errors import DecodeError
from .._protobuf import binary
from .._protobuf.types import RawMessage
from .._reflect import writes
from .._reflect.fields import set_fields
from .._reflect.well_known import ANY
from .builder_state import child_of, editing, editing_official, reset, snapshot, store
from .message import Message, wrap
from .storage import Patch, has, raw_of

if TYPE_CHECKING:
    from .builder import Builder


def merge(builder: "Builder", source: RawMessage) -> None:
    """Merges a freshly parsed message, whose parts the builder may then share."""
    kind = builder.__type__
    is_empty = not builder.__editors__ and _is_empty(builder.__pb__)
    if is_empty or kind.descriptor.full_name == ANY and source.type_url:
        reset(builder, wrap(kind.cls, source))
        return
    source = binary.recast(kind.raw, source)
    for field in set_fields(source):
        access = kind.fields[field.number]
        if field.key:
            editor = editing(builder, access)
            for key, value in access.editable(source).items():
                editor.put(key, value)
        elif field.shape == "list":
            editing(builder, access).extend(access.editable(source))
        elif not field.message:
            store(builder, field, field.get(source))
        elif has(builder.__pb__, field):
            merge(child_of(builder, access, 0), field.get(source))
        else:
            store(builder, field, access.get(source))
    if unknown := writes.own_unknown(source):
        with editing_official(builder) as raw:
            raw.MergeFromString(unknown)


def _is_empty(data: RawMessage) -> bool:
    return type(data) is not Patch and data == type(data)()  # type: ignore[comparison-overlap]


def reparsed(message: Message) -> RawMessage:
    """A copy for `merge`. Parsing it checks that it is not too deep."""
    data = raw_of(message).SerializePartialToString()
    try:
        return binary.parse(message.__type__.raw, data)
    except DecodeError:
        name = message.__type__.descriptor.full_name
        raise ValueError(f"{name}: too deeply nested to merge") from None


def merge_with_zeros(
    builder: "Builder", read: Callable[[RawMessage, bool], RawMessage]
) -> None:
    """Merges text or JSON, in which a zero that is written out counts.

    A parsed message cannot show those zeros. Reading the same input onto a copy of the
    builder's contents does, so `read` takes a message and whether it has contents.
    """
    parsed = read(builder.__type__.raw(), False)
    with_zeros = read(raw_of(snapshot(builder)).__deepcopy__(None), True)
    merge(builder, parsed)
    _clear_zeros(builder, with_zeros, raw_of(snapshot(builder)))


def _clear_zeros(
    builder: "Builder", with_zeros: RawMessage, merged: RawMessage
) -> None:
    """Unsets the fields that are set in `merged` but not in `with_zeros`."""
    pending = [(tuple[int, ...](), with_zeros, merged)]
    for path, wanted, found in pending:
        kept = set_fields(wanted)
        for field in set_fields(found):
            if field.shape != "single":
                continue
            if field not in kept:
                owner = builder
                for number in path:
                    owner = child_of(owner, owner.__type__.fields[number], 0)
                store(owner, owner.__type__.fields[field.number].field, None)
            elif field.message:
                inner = (*path, field.number)
                pending.append((inner, field.get(wanted), field.get(found)))
