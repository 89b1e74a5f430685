"""The codec of message values, and the choice of a codec for a field."""

from typing import Any

from ._classes import class_of
from ._errors import mismatch
from ._message import NOTHING_KEPT
from ._scalars import Codec, scalar_codec
from ._typing import Raw
from ._well_known import CONVERSIONS


class MessageCodec(Codec):
    def __init__(self, descriptor: Any) -> None:
        self.cls = class_of(descriptor)
        self.conversion = CONVERSIONS.get(descriptor.full_name)

    def accept(self, value: Any) -> Raw:
        cls = self.cls
        if type(value) is cls:
            return value.__pb__
        if type(value) is cls.Builder:
            # A copy, since the builder may be part of the one about to change.
            return value.__pb__.__deepcopy__(None)
        if self.conversion is None:
            raise mismatch(f"{cls.__qualname__} or its builder", value)
        raw = cls.__type__.raw()
        self.conversion(raw, value)
        return raw

    def wrap(self, stored: Raw) -> Any:
        message = object.__new__(self.cls)
        message.__pb__ = stored
        message.__kept__ = NOTHING_KEPT
        return message

    def wrap_all(self, container: Raw) -> tuple[Any, ...]:
        # `wrap`, inlined: this loop is most of the cost of walking a parsed message.
        cls, new, nothing = self.cls, object.__new__, NOTHING_KEPT
        messages = []
        for stored in container[:]:
            message = new(cls)
            message.__pb__ = stored
            message.__kept__ = nothing
            messages.append(message)
        return tuple(messages)


def codec_for(field: Any) -> Codec:
    if field.message_type:
        return MessageCodec(field.message_type)
    return scalar_codec(field)
