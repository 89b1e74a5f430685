# mypy: disable-error-code="import-untyped, import-not-found"
"""The base class of generated messages.

Private attributes are spelled `__x__`, the one form that no proto name can take.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, cast

from .._errors import mismatch
from .._formats import json_format, text_format
from .._formats.text_format import redacted_text
from .._loading import import_for_annotations
from .._protobuf import binary
from .._protobuf.binary import Packed
from .._protobuf.types import RawMessage
from .._reflect import writes
from .._reflect.fields import has_no_depth_limit
from .._typing import Dynamic, Pb2Message, Readable, ReadableBuffer, Writable
from .printing import constructor_call, outline
from .storage import (
    EMPTY_CACHE,
    Data,
    Patch,
    assign,
    data_of,
    is_surely_complete,
    new_messages,
    official,
    patch_over,
    raw_of,
    source_of,
)

if TYPE_CHECKING:
    from google.protobuf.descriptor import Descriptor

    from .builder import Builder
    from .message_types import MessageType

M = TypeVar("M", bound="Message")
Pb2 = TypeVar("Pb2", bound=Pb2Message)

_new = object.__new__


class Message:
    """An immutable protobuf message."""

    __slots__ = ("__cache__", "__pb__")

    # upb's descriptors only claim to be instances of `Descriptor`.
    DESCRIPTOR: ClassVar[Descriptor | Any]
    """The official runtime's descriptor of this type, in the package's own pool."""
    __type__: ClassVar[MessageType]
    __signature__: ClassVar[object]
    __pb__: Dynamic  # See `storage`.
    # The values that getters have given, by field index, and last a dict for the hash.
    __cache__: list[Dynamic]

    @classmethod
    def default_instance(cls) -> Self:
        """The message with no field set."""
        return cast(Self, cls.__type__.default)

    @classmethod
    def new_builder(cls, prototype: Any = None) -> Builder:
        """A builder that is empty, or starts as a copy of `prototype`."""
        kind = cls.__type__
        builder = _new(kind.builder)  # `__init__`, inlined for speed.
        builder.__pb__ = kind.raw()  # type: ignore[assignment]
        builder.__built__ = builder.__editors__ = builder.__parent__ = None
        return builder if prototype is None else builder.copy_from(prototype)

    def to_builder(self) -> Builder:
        """A builder that starts as a copy of this message."""
        builder = _new(self.__type__.builder)
        builder.__pb__, builder.__built__ = data_of(self), self
        builder.__editors__ = builder.__parent__ = None
        return builder

    @classmethod
    def from_bytes(cls, data: ReadableBuffer, *, partial: bool = False) -> Self:
        """Parses the binary format. `partial` allows missing required fields."""
        kind = cls.__type__
        message = _new(cls)  # `wrap`, inlined for speed.
        message.__pb__ = raw = binary.parse(kind.raw, data)  # type: ignore[assignment]
        message.__cache__ = EMPTY_CACHE
        if kind.can_be_incomplete and not partial:
            kind.require_complete(raw)
        return message

    def to_bytes(self, *, partial: bool = False, deterministic: bool = False) -> bytes:
        """The binary format. `deterministic` is stable within a protobuf version."""
        kind, raw = self.__type__, self.__pb__
        if type(raw) is not kind.raw:
            raw = raw_of(self)  # type: ignore[assignment]
        if kind.can_be_incomplete and not partial:
            kind.require_complete(raw)
        return (binary.canonical if deterministic else kind.serialize)(raw)

    def byte_size(self) -> int:
        """The length of the binary format."""
        return len(raw_of(self).SerializePartialToString())

    @classmethod
    def read_delimited(cls, stream: Readable) -> Self | None:
        """Reads one length-prefixed message; `None` at the end of the stream."""
        raw = binary.read_delimited(cls.__type__.raw, stream)
        return None if raw is None else wrap_complete(cls, raw)

    def write_delimited(self, stream: Writable) -> None:
        """Writes this message after its length, as Java's `writeDelimitedTo` does."""
        self.__type__.require_complete(raw_of(self))
        binary.write_delimited(raw_of(self), stream)

    @classmethod
    def from_json(cls, text: str | bytes, *, ignore_unknown: bool = False) -> Self:
        """Parses the official JSON mapping."""
        raw = json_format.read_json(cls.__type__.raw(), text, ignore_unknown)
        return wrap_complete(cls, raw)

    def to_json(
        self,
        *,
        proto_names: bool = False,
        defaults: bool = False,
        indent: int | None = 2,
    ) -> str:
        """The official JSON mapping. `defaults` also writes implicit zeros."""
        return json_format.write_json(raw_of(self), proto_names, defaults, indent)

    @classmethod
    def from_dict(
        cls, data: Mapping[str, object], *, ignore_unknown: bool = False
    ) -> Self:
        """Reads the official JSON mapping from Python data."""
        raw = json_format.read_dict(cls.__type__.raw(), data, ignore_unknown)
        return wrap_complete(cls, raw)

    def to_dict(
        self, *, proto_names: bool = False, defaults: bool = False
    ) -> dict[str, Any]:
        """The official JSON mapping as Python data."""
        data: dict[str, Any] = json_format.write_dict(
            raw_of(self), proto_names, defaults
        )
        return data

    @classmethod
    def from_text(cls, text: str | bytes, *, ignore_unknown: bool = False) -> Self:
        """Parses the text format."""
        raw = text_format.read_text(cls.__type__.raw(), text, ignore_unknown)
        return wrap_complete(cls, raw)

    def to_text(self, *, one_line: bool = False) -> str:
        """The text format."""
        return text_format.write_text(raw_of(self), one_line)

    @classmethod
    def from_pb2(cls, message: Pb2Message) -> Self:
        """Copies an instance of the official class of the same full name."""
        other = _pb2_class(cls, type(message), "an instance of the _pb2 class", message)
        return cls.from_bytes(other.SerializePartialToString(cast(RawMessage, message)))

    def to_pb2(self, cls: type[Pb2]) -> Pb2:
        """Copies this message into `cls`, the official class of the same full name."""
        other = _pb2_class(type(self), cls, "the _pb2 class", cls)
        return cast(Pb2, binary.parse(other, self.to_bytes(partial=True)))

    def is_initialized(self) -> bool:
        """Whether every required field is set, in sub-messages too."""
        return is_surely_complete(data_of(self)) or raw_of(self).IsInitialized()

    def find_initialization_errors(self) -> list[str]:
        """The paths of missing required fields, such as `a.b[5].c`."""
        return raw_of(self).FindInitializationErrors()

    def __replace__(self, /, **changes: object) -> Self:
        """A copy in which each named field is replaced whole."""
        kind = self.__type__
        if not changes:  # It shares no memory with `self`.
            return wrap_complete(type(self), raw_of(self).__deepcopy__(None))
        if len(changes) > 1:
            kind.require_one_of_each_oneof(changes)
        patch, cache = patch_over(data_of(self)), EMPTY_CACHE
        if self.__cache__ is not cache:
            cache = [*self.__cache__[:-1], None]
        for keyword, value in changes.items():
            access = kind.by_keyword[keyword]
            assign(patch, access.field, access.check(value))
            if cache is not EMPTY_CACHE:
                for slot in access.slots:
                    cache[slot] = None
        if kind.can_be_incomplete:
            kind.require_complete(patch)
        message = _new(kind.cls)
        message.__pb__, message.__cache__ = patch, cache  # type: ignore[assignment]
        return message  # type: ignore[return-value]

    def __hash__(self) -> int:
        cache = cached_extras(self)
        if "hash" not in cache:
            # Equal messages may order their unknown fields differently.
            raw = raw_of(self).__deepcopy__(None)
            raw.DiscardUnknownFields()
            cache["hash"] = hash(binary.canonical(raw))
        return cast(int, cache["hash"])

    def __repr__(self) -> str:
        return constructor_call(data_of(self))

    def __outline__(self) -> str:
        return outline(data_of(self))

    def __str__(self) -> str:
        return redacted_text(raw_of(self))

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    # A pickle holds the public class and the binary format, and nothing else.
    def __getstate__(self) -> tuple[bytes]:
        return (binary.readable_bytes(raw_of(self)),)

    def __setstate__(self, state: tuple[bytes]) -> None:
        if hasattr(self, "__pb__"):
            raise TypeError(f"{type(self).__qualname__} is immutable")
        self.__class__ = self.__type__.cls  # See `MessageType.unfinished`.
        self.__pb__ = cast(Dynamic, binary.parse(self.__type__.raw, state[0]))
        self.__cache__ = EMPTY_CACHE

    # The stubs type the keywords one by one, and a visible `__eq__` would stop
    # checkers from reporting a comparison with another type.
    if not TYPE_CHECKING:

        # Not `__init__`, which anybody could call again.
        def __new__(cls, /, **fields):
            kind = cls.__type__
            if not fields:
                return _new(kind.unfinished)
            keywords, draft, members = kind.keywords, kind.draft, 0
            # Most of the time of a config goes here, so common values skip the full check.
            for keyword in fields:  # noqa: PLC0206  (`items` is slower for so few.)
                value = fields[keyword]
                try:
                    exact, inner, is_member, shortcuts = keywords[keyword]
                except KeyError:
                    exact, inner, is_member, shortcuts = kind.keyword(keyword)
                members += is_member
                if type(value) is not exact:
                    if convert := shortcuts.get(type(value)):
                        try:
                            fields[keyword] = convert(value)
                            continue
                        except (TypeError, ValueError):
                            pass  # The full check says which field is wrong.
                elif exact is str:
                    if value.isascii():
                        continue
                elif inner is None:
                    if exact is not int or 0 <= value < 1_000_000_000:
                        continue
                elif exact is not list:
                    if type(data := value.__pb__) is inner:
                        fields[keyword] = data.__dict__
                        continue
                else:
                    shared = fields[keyword] = []
                    for item in value:
                        if type(data := getattr(item, "__pb__", None)) is not inner:
                            break
                        shared.append(data.__dict__)
                    else:
                        continue
                access = kind.by_keyword[keyword]
                value = fields[keyword] = access.check_argument(value)
                if value is None or type(value) is Packed or keyword != access.name:
                    draft = None
            if members > 1:
                kind.require_one_of_each_oneof(fields)
            self = _new(cls)
            self.__cache__ = EMPTY_CACHE
            if draft is not None:
                draft = self.__pb__ = draft()
                draft.__dict__ = fields
            else:
                self.__pb__ = kind.construct(fields)
            return self

        @classmethod
        def __get_pydantic_core_schema__(cls, source, handler):
            from .._formats import pydantic

            return pydantic.core_schema(require_class(cls).cls)

        @classmethod
        def __get_pydantic_json_schema__(cls, schema, handler):
            from .._formats import pydantic

            return handler(pydantic.json_shape(cls.DESCRIPTOR, handler.mode))

        def __eq__(self, other: object) -> bool:
            if type(other) is not type(self):
                return NotImplemented
            return raw_of(self) == raw_of(other)


def wrap(cls: type[M], raw: RawMessage) -> M:
    """A message over `raw`, which nothing may change from now on."""
    if type(raw) is not cls.__type__.raw:
        raw = binary.recast(cls.__type__.raw, raw)
    message = _new(cls)
    message.__pb__ = raw  # type: ignore[assignment]
    message.__cache__ = EMPTY_CACHE
    return message


def wrap_data(cls: type[M], data: Data) -> M:
    """Like `wrap`, but a `Patch` in the class's own pool stays one."""
    if type(source_of(data)) is not cls.__type__.raw:
        return wrap(cls, official(data))
    message = _new(cls)
    message.__pb__, message.__cache__ = data, EMPTY_CACHE  # type: ignore[assignment]
    return message


def wrap_complete(cls: type[M], raw: RawMessage) -> M:
    cls.__type__.require_complete(raw)
    return wrap(cls, raw)


def require_depth(message: M) -> M:
    """`message`, if it is not too deep to go into another one."""
    if has_no_depth_limit(message.__type__.descriptor):
        # Measuring the depth copies the message. Shallow patches can skip that, since
        # each new value in them was checked, and `official` checks their sources.
        data: Any = message.__pb__
        level = [data]
        for _ in range(32 if type(data) is Patch else 0):
            patches = {id(d): d for d in new_messages(level) if type(d) is Patch}
            if not (level := [*patches.values()]):
                return message
        writes.within_depth(raw_of(message))
    return message


def require_message(given: object) -> RawMessage:
    """The data of an argument that must be a message. It must not be changed."""
    if not isinstance(given, Message):
        raise mismatch("a message of this package", given)
    return raw_of(given)


def require_same(first: Message, second: object) -> tuple[RawMessage, RawMessage]:
    raws = require_message(first), require_message(second)
    if type(first) is not type(second):
        raise mismatch(f"a second {type(first).__qualname__}", second)
    return raws


def require_class(given: object) -> MessageType:
    is_class = isinstance(given, type) and issubclass(given, Message)
    if not (is_class and hasattr(given, "__type__")):
        raise mismatch("a message class of this package", given)
    return cast(type[Message], given).__type__


def cached_extras(message: Message) -> dict[object, object]:
    """The cache of the hash and of extensions. Threads that race only repeat work."""
    cache: list[Any] = message.__cache__
    if cache is EMPTY_CACHE:
        cache = message.__cache__ = message.__type__.empty_cache.copy()
    extras: dict[object, object] = cache[-1] or {}
    cache[-1] = extras
    return extras


def _pb2_class(
    cls: type[Message], other: Any, what: str, given: object
) -> type[RawMessage]:
    name = cls.DESCRIPTOR.full_name
    is_official = isinstance(other, type) and hasattr(other, "FromString")
    if not is_official or other.DESCRIPTOR.full_name != name:
        raise mismatch(f"{what} of {name}", given)
    return cast(type[RawMessage], other)


import_for_annotations(globals(), {"Builder": ".builder:Builder"})
