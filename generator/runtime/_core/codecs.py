"""The codec of message values, and the choice of a codec for a field."""

from collections.abc import Sequence
from typing import cast

from .._errors import mismatch
from .._reflect import writes
from .._reflect.fields import Field, has_no_depth_limit, holds_itself
from .._reflect.registry import class_of
from .._reflect.scalars import Codec, scalar_codec
from .._reflect.well_known import ANY
from .._upb import binary
from .._upb.types import MessageDescriptor, RawMessage
from .conversions import conversion_to, foreign_message, full_name_of
from .drafts import raw_of
from .message import NOTHING_KEPT, Message, wrap


def message_class(descriptor: MessageDescriptor) -> type[Message]:
    return class_of(descriptor)


def as_message(raw: RawMessage) -> Message:
    """The message over `raw`, which nothing may change from now on."""
    return wrap(class_of(type(raw).DESCRIPTOR), raw)


class MessageCodec(Codec):
    def __init__(self, field: Field, target: MessageDescriptor) -> None:
        self.cls = self.exact = message_class(target)
        self.kind = self.cls.__type__
        self.conversion = conversion_to(target)
        self.is_any = target.full_name == ANY
        self.is_entry = bool(field.key)  # The runtime takes no `dict` for its value.
        self.is_bounded = not has_no_depth_limit(target)
        is_shared = not (self.is_entry or holds_itself(target))  # Drafts stay shallow.
        self.draft = self.kind.prepared().draft if is_shared else None
        """The drafts whose values the field's owner may share."""

    def accept(self, value: object) -> writes.Values | RawMessage:
        if type(value) is self.cls:
            if type(data := value.__pb__) is self.draft:
                return data.__dict__
            return raw_of(value) if self.is_bounded else writes.shallow(raw_of(value))
        if type(value) is self.kind.builder:
            # A copy, since the builder may be part of the one about to change.
            return writes.shallow(raw_of(value)).__deepcopy__(None)
        if self.is_any and full_name_of(type(value)) == ANY:  # Another package's.
            return binary.recast(self.kind.raw, foreign_message(value))
        if isinstance(value, Message) and value.__type__.type_url == self.kind.type_url:
            ours, theirs = self.cls.__module__, type(value).__module__
            raise TypeError(
                f"expected {self.cls.__qualname__} of {ours}, got that of {theirs}; "
                "packages share a type only if it comes from an extern of both"
            )
        if self.conversion is None:
            raise mismatch(f"{self.cls.__qualname__} or its builder", value)
        stored = self.conversion(value)
        if self.is_entry and isinstance(stored, dict):
            return writes.make(self.kind.raw, stored)
        return stored

    def accept_made(self, value: object) -> writes.Values | RawMessage:
        """For a builder, which copies at once: a message that is used again is ready."""
        if type(value) is self.cls and self.is_bounded:
            data = value.__pb__  # Spares the call where it can.
            return data if type(data) is self.kind.raw else raw_of(value)
        return self.accept(value)

    def wrap(self, stored: object) -> Message:
        message = object.__new__(self.cls)
        message.__pb__ = stored  # type: ignore[assignment]
        message.__kept__ = NOTHING_KEPT
        return message

    def wrap_all(self, stored: Sequence[object]) -> tuple[object, ...]:
        # `wrap`, inlined: this loop is most of the cost of walking a parsed message.
        if not stored:
            return ()
        cls, new, nothing = self.cls, object.__new__, NOTHING_KEPT
        messages = []
        for raw in stored[:]:
            message = new(cls)
            message.__pb__ = raw  # type: ignore[assignment]
            message.__kept__ = nothing
            messages.append(message)
        return tuple(messages)


class BorrowedCodec(MessageCodec):
    """Of an extern's type, whose class has its data in the extern's pool."""

    def wrap(self, stored: object) -> Message:
        return wrap(self.cls, cast(RawMessage, stored))

    def wrap_all(self, stored: Sequence[object]) -> tuple[object, ...]:
        return tuple(map(self.wrap, stored))


def codec_for(field: Field) -> Codec:
    """The codec of one value of a field."""
    if not (target := field.message):
        return scalar_codec(field)
    is_borrowed = message_class(target).DESCRIPTOR is not target
    return (BorrowedCodec if is_borrowed else MessageCodec)(field, target)
