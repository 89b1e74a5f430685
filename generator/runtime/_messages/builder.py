"""The base class of generated builders."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Self

from .._errors import located, mismatch
from .._formats import json_format, text_format
from .._protobuf import binary
from .._typing import Dynamic, ReadableBuffer
from .builder_state import FieldEditor, Parent, reset, snapshot
from .merging import merge, merge_with_zeros, reparsed
from .message import Message, require_depth
from .storage import EMPTY_CACHE

if TYPE_CHECKING:
    from .message_types import MessageType

_new = object.__new__


class Builder:
    """A mutable message. It is not safe to share between threads."""

    # `builder_state` explains these.
    __slots__ = (
        "__built__",
        "__editors__",
        "__key__",
        "__parent__",
        "__pb__",
        "__weakref__",
    )

    __type__: ClassVar[MessageType]
    __pb__: Dynamic
    __built__: Message | None
    __editors__: dict[str, FieldEditor] | None
    __parent__: Parent | None
    __key__: Any

    def __init__(self) -> None:
        self.__pb__ = self.__type__.raw()  # type: ignore[assignment]
        self.__built__ = self.__editors__ = self.__parent__ = None

    def build(self) -> Message:
        """A snapshot. Raises `UninitializedError` if required fields are missing."""
        kind = self.__type__
        if self.__built__ or self.__editors__:
            message = snapshot(self)
        else:  # The same, inlined for the commonest case.
            message = self.__built__ = _new(kind.cls)
            message.__pb__, message.__cache__ = self.__pb__, EMPTY_CACHE
        if kind.can_be_incomplete:
            kind.require_complete(message.__pb__)
        return message

    def build_partial(self) -> Message:
        """A snapshot, even if required fields are missing."""
        return snapshot(self)

    def clear(self) -> Self:
        """Unsets every field and detaches every sub-builder."""
        reset(self, self.__type__.default)
        return self

    def clone(self) -> Self:
        """An independent builder with the same contents."""
        reset(clone := type(self)(), snapshot(self))
        return clone

    def copy_from(self, other: Any, /) -> Self:
        """Replaces the contents with `other`'s and detaches every sub-builder."""
        message = _message_of(self, other)
        reset(self, require_depth(message) if self.__parent__ else message)
        return self

    def merge_from(self, other: Any, /) -> Self:
        """Appends lists, replaces map entries, merges messages, skips implicit zeros."""
        merge(self, reparsed(_message_of(self, other)))
        return self

    def merge_from_bytes(self, data: ReadableBuffer, /) -> Self:
        """Merges the binary format."""
        merge(self, binary.parse(self.__type__.raw, data))
        return self

    def merge_from_text(self, text: str | bytes, /) -> Self:
        """Merges the text format. A zero that is written out counts."""
        merge_with_zeros(
            self, lambda raw, merge: text_format.read_text(raw, text, merge=merge)
        )
        return self

    def merge_from_json(self, text: str | bytes, /) -> Self:
        """Merges JSON. A zero that is written out counts."""
        merge_with_zeros(self, lambda raw, _: json_format.read_json(raw, text))
        return self

    def is_initialized(self) -> bool:
        """Whether every required field is set, in sub-messages too."""
        return Message.is_initialized(snapshot(self))

    def find_initialization_errors(self) -> list[str]:
        """The paths of missing required fields, such as `a.b[5].c`."""
        return Message.find_initialization_errors(snapshot(self))

    def __repr__(self) -> str:
        return f"{snapshot(self)!r}.to_builder()"

    def __str__(self) -> str:
        return str(snapshot(self))

    def __copy__(self) -> Self:
        return Builder.clone(self)

    def __deepcopy__(self, memo: object) -> Self:
        return Builder.clone(self)

    def __getstate__(self) -> tuple[bytes]:
        return snapshot(self).__getstate__()

    def __setstate__(self, state: tuple[bytes]) -> None:
        Builder.__init__(self)
        merge(self, binary.parse(self.__type__.raw, state[0]))


def _message_of(builder: Builder, other: object) -> Message:
    """`other` as a message, if it is a message or builder of `builder`'s type."""
    kind = builder.__type__
    if type(other) is kind.cls:
        return other
    if type(other) is kind.builder:
        return snapshot(other)
    error = mismatch(f"{kind.cls.__qualname__} or its builder", other)
    raise located(kind.descriptor.full_name, error)
