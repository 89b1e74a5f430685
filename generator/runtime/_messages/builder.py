"""The base class of generated builders."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Self, cast

from .._errors import located, mismatch
from .._formats import json_format, text_format
from .._formats.text_format import redacted_text
from .._protobuf import binary
from .._protobuf.types import RawMessage
from .._reflect import writes
from .._typing import Dynamic, ReadableBuffer
from .drafts import raw_of
from .message import NOTHING_KEPT, Message, wrap
from .sub_builders import Held, count_use

if TYPE_CHECKING:
    from .message_types import MessageType

_new = object.__new__


class Builder:
    """A mutable draft of a message. Not safe to share between threads."""

    __slots__ = ("__pb__", "__links__", "__weakref__")

    __type__: ClassVar[MessageType]
    __pb__: Dynamic
    __links__: Held

    def __init__(self) -> None:
        kind = self.__type__
        self.__pb__ = (kind.draft or kind.blank)()  # type: ignore[assignment]
        self.__links__ = None

    def build(self) -> Message:
        """A snapshot. Raises `UninitializedError` if required fields are missing."""
        kind, data = self.__type__, self.__pb__
        message = _new(kind.cls)
        message.__kept__ = NOTHING_KEPT
        if type(data) is kind.draft:
            draft = message.__pb__ = type(data)()  # type: ignore[assignment]
            draft.__dict__ = data.__dict__.copy()
        else:
            kind.require_complete(raw := raw_of(self))
            if type(raw) is not kind.raw:  # A sub-builder of an extern's type.
                raw = binary.recast(kind.raw, raw)
            message.__pb__ = raw.__deepcopy__(None)  # type: ignore[assignment]
            count_use(self)
        return message

    def build_partial(self) -> Message:
        """A snapshot, even if required fields are missing."""
        message = wrap(self.__type__.cls, raw_of(self).__deepcopy__(None))
        count_use(self)
        return message

    def clear(self) -> Self:
        """Unsets every field and detaches every sub-builder."""
        raw_of(self).Clear()
        count_use(self)
        return self

    def clone(self) -> Self:
        """An independent builder with the same contents."""
        clone = type(self)()
        raw = binary.recast(self.__type__.raw, raw_of(self))
        clone.__pb__ = cast(Dynamic, raw.__deepcopy__(None))
        return clone

    def copy_from(self, other: Any, /) -> Self:
        """Replaces the contents with `other`'s and detaches every sub-builder."""
        source = writes.shallow(_source(self, other))
        writes.copy_into(raw_of(self.clear()), source)
        return self

    def merge_from(self, other: Any, /) -> Self:
        """Appends lists, replaces map entries, merges messages, skips implicit zeros."""
        writes.merge_message(raw_of(self), _source(self, other))
        return self

    def merge_from_bytes(self, data: ReadableBuffer, /) -> Self:
        """Merges the binary format."""
        writes.merge(raw_of(self), binary.as_bytes(self.__type__.raw, data))
        return self

    def merge_from_text(self, text: str | bytes, /) -> Self:
        """Merges the text format. A zero that is written out counts."""
        text_format.overlay_text(raw_of(self), text)
        return self

    def merge_from_json(self, text: str | bytes, /) -> Self:
        """Merges JSON. A zero that is written out counts."""
        json_format.overlay_json(raw_of(self), text)
        return self

    def is_initialized(self) -> bool:
        """Whether every required field is set, in sub-messages too."""
        return raw_of(self).IsInitialized()

    def find_initialization_errors(self) -> list[str]:
        """The paths of missing required fields, such as `a.b[5].c`."""
        return raw_of(self).FindInitializationErrors()

    def __repr__(self) -> str:
        return f"{self.build_partial()!r}.to_builder()"

    def __str__(self) -> str:
        return redacted_text(raw_of(self))

    def __copy__(self) -> Self:
        return Builder.clone(self)

    def __deepcopy__(self, memo: object) -> Self:
        return Builder.clone(self)

    def __getstate__(self) -> tuple[bytes]:
        return (binary.readable_bytes(raw_of(self)),)

    def __setstate__(self, state: tuple[bytes]) -> None:
        Builder.__init__(self)
        self.merge_from_bytes(state[0])


def _source(builder: Builder, other: object) -> RawMessage:
    """The data of a message or builder of `builder`'s type, safe to copy from."""
    kind = builder.__type__
    if type(other) is kind.cls:
        return raw_of(other)
    if type(other) is kind.builder:
        return raw_of(other).__deepcopy__(None)
    error = mismatch(f"{kind.cls.__qualname__} or its builder", other)
    raise located(kind.descriptor.full_name, error)
