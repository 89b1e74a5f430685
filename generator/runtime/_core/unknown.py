"""Unknown fields, as bytes in the binary format."""

from __future__ import annotations

from .._reflect.walk import walk
from .._reflect.writes import own_unknown
from .._typing import ReadableBuffer
from .._upb import binary
from .builder import Builder
from .drafts import raw_of
from .message import Message
from .ops import B, require_builder, type_of


def _checked(b: Builder, data: ReadableBuffer) -> bytes:
    raw_class = type_of(require_builder(b)).raw
    known = binary.parse(raw_class, data).ListFields()
    if known:
        raise ValueError(f"expected unknown fields only, got {known[0][0].full_name}")
    return binary.as_bytes(raw_class, data)


def unknown_fields(m: Message | Builder) -> bytes:
    """The fields of `m` that its schema does not declare; not its sub-messages'."""
    type_of(m)
    return own_unknown(raw_of(m))


def merge_unknown_fields(b: B, data: ReadableBuffer) -> B:
    """Appends unknown fields. Raises `ValueError` if `data` holds a known one."""
    checked = _checked(b, data)
    raw_of(b).MergeFromString(checked)
    return b


def set_unknown_fields(b: B, data: ReadableBuffer) -> B:
    """Replaces the unknown fields of `b`; its sub-messages keep theirs."""
    return put_unknown(b, _checked(b, data))


def put_unknown(b: B, checked: bytes) -> B:
    # upb can only discard at every level, so the lower levels get theirs back.
    _, *parts = walk(raw_of(b), payloads=False)
    saved = [(part.raw, own_unknown(part.raw)) for part in parts]
    discard_unknown_fields(b)
    for raw, unknown in [*saved, (raw_of(b), checked)]:
        raw.MergeFromString(unknown)
    return b


def discard_unknown_fields(b: B) -> B:
    """Drops unknown fields, in sub-messages too."""
    # One call would stop 64 levels down.
    for part in walk(raw_of(require_builder(b)), payloads=False):
        part.raw.DiscardUnknownFields()
    return b
