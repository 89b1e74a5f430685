# mypy: disable-error-code="import-untyped, import-not-found"
"""The base class of generated messages.

Private attributes are spelled `__x__`, the one form that no proto name can take.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from . import _binary, _text
from ._errors import mismatch
from ._repr import constructor_call
from ._typing import Dynamic, Pb2Message, Raw, Readable, Writable

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer
    from google.protobuf.descriptor import Descriptor

    from ._builder import Builder
    from ._types import MessageType

M = TypeVar("M", bound="Message")
Pb2 = TypeVar("Pb2", bound=Pb2Message)

NOTHING_KEPT: list[Any] = [None]
"""All `None`, as long as any type needs; shared until a message keeps something."""

_new = object.__new__


class Message:
    """An immutable protobuf message."""

    __slots__ = ("__pb__", "__kept__")

    # upb's descriptors only claim to be instances of `Descriptor`.
    DESCRIPTOR: ClassVar[Descriptor | Any]
    """The official runtime's descriptor of this type, in the package's own pool."""
    __type__: ClassVar[MessageType]
    __pb__: Dynamic
    # Converted values by field index, and last a dict for anything else.
    __kept__: list[Dynamic]

    @classmethod
    def default_instance(cls) -> Self:
        """The message with no field set."""
        default: Self = cls.__type__.default
        return default

    @classmethod
    def new_builder(cls, prototype: Any = None) -> Builder:
        """A builder that is empty, or starts as a copy of `prototype`."""
        builder: Builder = cls.__type__.cls.Builder()
        return builder if prototype is None else builder.copy_from(prototype)

    def to_builder(self) -> Builder:
        """A builder that starts as a copy of this message."""
        builder: Builder = self.__type__.cls.Builder()
        builder.__pb__ = self.__pb__.__deepcopy__(None)
        return builder

    @classmethod
    def from_bytes(cls, data: ReadableBuffer, *, partial: bool = False) -> Self:
        """Parses the binary format. `partial` allows missing required fields."""
        kind = cls.__type__
        message = _new(cls)
        message.__pb__ = raw = _binary.parse(kind.raw, data)
        message.__kept__ = NOTHING_KEPT
        if kind.can_be_incomplete and not partial:
            kind.require_complete(raw)
        return message

    def to_bytes(self, *, partial: bool = False, deterministic: bool = False) -> bytes:
        """The binary format. `deterministic` is stable within a protobuf version."""
        if self.__type__.can_be_incomplete and not partial:
            self.__type__.require_complete(self.__pb__)
        if deterministic:
            return self.__pb__.SerializePartialToString(deterministic=True)
        return self.__pb__.SerializePartialToString()

    def byte_size(self) -> int:
        """The length of the binary format."""
        return len(self.__pb__.SerializePartialToString())

    @classmethod
    def read_delimited(cls, stream: Readable) -> Self | None:
        """Reads one length-prefixed message; `None` at the end of the stream."""
        raw = _binary.read_delimited(cls.__type__.raw, stream)
        return None if raw is None else wrap_complete(cls, raw)

    def write_delimited(self, stream: Writable) -> None:
        """Writes this message after its length, as Java's `writeDelimitedTo` does."""
        if self.__type__.can_be_incomplete:
            self.__type__.require_complete(self.__pb__)
        _binary.write_delimited(self.__pb__, stream)

    @classmethod
    def from_json(cls, text: str | bytes, *, ignore_unknown: bool = False) -> Self:
        """Parses the official JSON mapping."""
        raw = _text.read_json(cls.__type__.raw(), text, ignore_unknown)
        return wrap_complete(cls, raw)

    def to_json(
        self,
        *,
        proto_names: bool = False,
        defaults: bool = False,
        indent: int | None = 2,
    ) -> str:
        """The official JSON mapping. `defaults` also writes implicit zeros."""
        return _text.write_json(self.__pb__, proto_names, defaults, indent)

    @classmethod
    def from_dict(
        cls, data: Mapping[str, Any], *, ignore_unknown: bool = False
    ) -> Self:
        """Reads the official JSON mapping from Python data."""
        raw = _text.read_dict(cls.__type__.raw(), data, ignore_unknown)
        return wrap_complete(cls, raw)

    def to_dict(
        self, *, proto_names: bool = False, defaults: bool = False
    ) -> dict[str, Any]:
        """The official JSON mapping as Python data."""
        data: dict[str, Any] = _text.write_dict(self.__pb__, proto_names, defaults)
        return data

    @classmethod
    def from_text(cls, text: str | bytes, *, ignore_unknown: bool = False) -> Self:
        """Parses the text format."""
        raw = _text.read_text(cls.__type__.raw(), text, ignore_unknown)
        return wrap_complete(cls, raw)

    def to_text(self, *, one_line: bool = False) -> str:
        """The text format."""
        return _text.write_text(self.__pb__, one_line)

    @classmethod
    def from_pb2(cls, message: Pb2Message) -> Self:
        """Copies an instance of the official class of the same full name."""
        official: Any = type(message)
        _require_twin(cls, official, "an instance of the _pb2 class", message)
        return cls.from_bytes(official.SerializePartialToString(message))

    def to_pb2(self, cls: type[Pb2]) -> Pb2:
        """Copies this message into `cls`, the official class of the same full name."""
        _require_twin(type(self), cls, "the _pb2 class", cls)
        official: Pb2 = _binary.parse(cls, self.to_bytes(partial=True))
        return official

    def is_initialized(self) -> bool:
        """Whether every required field is set, in sub-messages too."""
        return self.__pb__.IsInitialized()

    def find_initialization_errors(self) -> list[str]:
        """The paths of missing required fields, such as `a.b[5].c`."""
        return self.__pb__.FindInitializationErrors()

    def __replace__(self, /, **changes: Any) -> Self:
        """A copy in which each named field is replaced whole."""
        raw = self.__pb__.__deepcopy__(None)
        self.__type__.assign(raw, changes)
        return wrap_complete(type(self), raw)

    def __hash__(self) -> int:
        kept = kept_extras(self)
        if "hash" not in kept:
            # Equal messages may order their unknown fields differently.
            raw = self.__pb__.__deepcopy__(None)
            raw.DiscardUnknownFields()
            data = raw.SerializePartialToString(deterministic=True)
            kept["hash"] = hash(data)
        return int(kept["hash"])

    def __repr__(self) -> str:
        return constructor_call(self)

    def __str__(self) -> str:
        return self.to_text()

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    # A pickle holds the public class and the binary format, and nothing else.
    def __getstate__(self) -> tuple[bytes]:
        return (self.to_bytes(partial=True),)

    def __setstate__(self, state: tuple[bytes]) -> None:
        self.__pb__ = _binary.parse(self.__type__.raw, state[0])
        self.__kept__ = NOTHING_KEPT

    # The stubs type the keywords one by one, and a visible `__eq__` would stop
    # checkers from reporting a comparison with another type.
    if not TYPE_CHECKING:

        def __init__(self, /, **fields: Any) -> None:
            kind = self.__type__
            raw, plain = None, kind.plain
            try:
                for keyword in fields:
                    if type(fields[keyword]) is not plain[keyword]:
                        break
                else:
                    raw = kind.raw(**fields)
            except (KeyError, ValueError):
                pass  # `assign` takes any keyword, and says what is wrong.
            if raw is None:
                raw = kind.raw()
                kind.assign(raw, fields)
            if kind.can_be_incomplete and not raw.IsInitialized():
                kind.require_keywords(fields)
                kind.require_complete(raw)
            self.__pb__ = raw
            self.__kept__ = NOTHING_KEPT

        def __eq__(self, other: object) -> bool:
            if type(other) is not type(self):
                return NotImplemented
            return self.__pb__ == other.__pb__


def wrap(cls: type[M], raw: Raw) -> M:
    """A message over `raw`, which nothing may change from now on."""
    message = _new(cls)
    message.__pb__ = raw
    message.__kept__ = NOTHING_KEPT
    return message


def wrap_complete(cls: type[M], raw: Raw) -> M:
    if cls.__type__.can_be_incomplete:
        cls.__type__.require_complete(raw)
    return wrap(cls, raw)


def kept_extras(message: Message) -> dict[object, Any]:
    """Where the hash and extensions are kept. Threads that race only repeat work."""
    kept: list[Any] = message.__kept__
    if kept is NOTHING_KEPT:
        kept = message.__kept__ = message.__type__.nothing_kept.copy()
    extras: dict[object, Any] = kept[-1] or {}
    kept[-1] = extras
    return extras


def _require_twin(cls: type[Message], official: Any, what: str, given: object) -> None:
    name = cls.DESCRIPTOR.full_name
    is_official = isinstance(official, type) and hasattr(official, "FromString")
    if not is_official or official.DESCRIPTOR.full_name != name:
        raise mismatch(f"{what} of {name}", given)
