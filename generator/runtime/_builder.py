"""The base class of generated builders, and the ties between them."""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING, Any, ClassVar, Self

from . import _binary, _text
from ._errors import DecodeError, located, mismatch
from ._message import NOTHING_KEPT, Message, wrap
from ._typing import Dynamic, Raw

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

    from ._fields import Field
    from ._types import MessageType

# An upb arena never frees overwritten data, so a builder that is reused moves to a
# new one after this many builds and clears.
_USES_PER_ARENA = 8


class Builder:
    """A mutable draft of a message. Not safe to share between threads."""

    __slots__ = ("__pb__", "__uses_left__", "__subs__", "__parent__", "__weakref__")

    __type__: ClassVar[MessageType]
    __pb__: Dynamic
    __subs__: dict[int, tuple[Field, Dynamic]] | None
    __parent__: weakref.ref[Builder] | None

    def __init__(self) -> None:
        self.__pb__ = self.__type__.raw()
        self.__uses_left__ = _USES_PER_ARENA
        self.__subs__ = self.__parent__ = None

    def build(self) -> Message:
        """A snapshot. Raises `UninitializedError` if required fields are missing."""
        kind = self.__type__
        if kind.can_be_incomplete:
            kind.require_complete(self.__pb__)
        # `wrap` and `_count_use`, inlined for speed.
        message: Message = object.__new__(kind.cls)
        message.__pb__ = self.__pb__.__deepcopy__(None)
        message.__kept__ = NOTHING_KEPT
        self.__uses_left__ -= 1
        if not self.__uses_left__:
            _compact(self)
        return message

    def build_partial(self) -> Message:
        """A snapshot, even if required fields are missing."""
        _count_use(self)
        message: Message = wrap(self.__type__.cls, self.__pb__.__deepcopy__(None))
        return message

    def clear(self) -> Self:
        """Unsets every field and detaches every sub-builder."""
        self.__pb__.Clear()
        _count_use(self)
        return self

    def clone(self) -> Self:
        """An independent builder with the same contents."""
        clone = type(self)()
        clone.__pb__ = self.__pb__.__deepcopy__(None)
        return clone

    def copy_from(self, other: Any, /) -> Self:
        """Replaces the contents with `other`'s and detaches every sub-builder."""
        source = _source(self, other)
        self.clear().__pb__.CopyFrom(source)
        return self

    def merge_from(self, other: Any, /) -> Self:
        """Appends lists, replaces map entries, merges messages, skips implicit zeros."""
        merge(self.__pb__, _source(self, other))
        return self

    def merge_from_bytes(self, data: ReadableBuffer, /) -> Self:
        """Merges the binary format."""
        data = _binary.as_bytes(self.__type__.raw, data)
        _binary.parse(self.__type__.raw, data)  # Fails here, and not half-way.
        self.__pb__.MergeFromString(data)
        return self

    def merge_from_text(self, text: str | bytes, /) -> Self:
        """Merges the text format. A zero that is written out counts."""
        _text.overlay_text(self.__pb__, text)
        return self

    def merge_from_json(self, text: str | bytes, /) -> Self:
        """Merges JSON. A zero that is written out counts."""
        _text.overlay_json(self.__pb__, text)
        return self

    def is_initialized(self) -> bool:
        """Whether every required field is set, in sub-messages too."""
        return self.__pb__.IsInitialized()

    def find_initialization_errors(self) -> list[str]:
        """The paths of missing required fields, such as `a.b[5].c`."""
        return self.__pb__.FindInitializationErrors()

    def __repr__(self) -> str:
        return f"{self.build_partial()!r}.to_builder()"

    def __str__(self) -> str:
        return _text.write_text(self.__pb__)

    def __getstate__(self) -> tuple[bytes]:
        return (self.__pb__.SerializePartialToString(),)

    def __setstate__(self, state: tuple[bytes]) -> None:
        Builder.__init__(self)
        self.merge_from_bytes(state[0])


def _source(builder: Builder, other: Any) -> Raw:
    """The data of a message or builder of `builder`'s type, safe to copy from."""
    kind = builder.__type__
    if type(other) is kind.cls:
        return other.__pb__
    if type(other) is type(builder):
        return other.__pb__.__deepcopy__(None)
    error = mismatch(f"{kind.cls.__qualname__} or its builder", other)
    raise located(kind.descriptor.full_name, error)


def merge(target: Raw, source: Raw) -> None:
    """`MergeFrom`, which goes through bytes, tried first so that it is all or nothing."""
    data = source.SerializePartialToString()
    try:
        _binary.parse(type(target), data)
    except DecodeError:
        name = target.DESCRIPTOR.full_name
        raise ValueError(f"{name}: too deeply nested to merge") from None
    target.MergeFromString(data)


def sub_builder(parent: Builder, field: Any, raw: Raw) -> Dynamic:
    """The builder over `raw`, a live part of `parent`.

    upb's handles do the attaching and detaching; the table serves `_compact`.
    """
    subs = parent.__subs__
    if subs is None:
        subs = parent.__subs__ = {}
    elif id(raw) in subs:
        return subs[id(raw)][1]
    child: Dynamic = object.__new__(field.codec.cls.Builder)
    child.__pb__ = raw
    child.__uses_left__ = _USES_PER_ARENA
    child.__subs__ = None
    child.__parent__ = weakref.ref(parent)
    subs[id(raw)] = field, child
    return child


def _count_use(builder: Builder) -> None:
    builder.__uses_left__ -= 1
    if not builder.__uses_left__:
        _compact(builder)


def _compact(builder: Builder) -> None:
    """Moves the whole family of `builder` to a new arena, leaving garbage behind."""
    root = builder
    while root.__parent__ and (parent := root.__parent__()):
        root = parent
    builder.__uses_left__ = _USES_PER_ARENA
    if root is not builder:
        # A small part of a large message must not pay for copying it all too often.
        builder.__uses_left__ += len(root.__pb__.SerializePartialToString()) // 256
    pending = [(root, root.__pb__.__deepcopy__(None))]
    while pending:
        pending += _move(*pending.pop())


def _move(builder: Builder, new: Raw) -> list[tuple[Builder, Raw]]:
    """Points `builder` at `new`, and says where its attached sub-builders go."""
    old, subs = builder.__pb__, builder.__subs__
    builder.__pb__ = new
    if not subs:
        return []
    builder.__subs__ = {}
    moves: list[tuple[Builder, Raw]] = []
    for field in {field for field, _ in subs.values()}:
        for before, after in zip(field.children(old), field.children(new), strict=True):
            if id(before) in subs:
                entry = builder.__subs__[id(after)] = subs.pop(id(before))
                moves.append((entry[1], after))
    for _, detached in subs.values():
        detached.__parent__ = None
    return moves
