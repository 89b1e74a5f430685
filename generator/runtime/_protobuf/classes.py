# mypy: disable-error-code="import-untyped, import-not-found"
"""Makes the official classes of a private pool, and works around their faults."""

import operator
import re
from collections.abc import Callable
from typing import Any, cast

from google.protobuf import message, reflection

from . import IS_PURE_PYTHON
from .types import MessageDescriptor, RawMessage

MEMBERS = frozenset([*dir(message.Message), "Extensions"])
"""The attributes of an official message. In upb, a field of the same name hides one."""


def make_class(descriptor: MessageDescriptor) -> type[RawMessage]:
    # `GetMessageClass` would do, but it recurses and overflows on long type chains.
    cls: Any = getattr(descriptor, "_concrete_class", None)
    if cls is None:
        make = reflection.GeneratedProtocolMessageType  # type: ignore[attr-defined, unused-ignore]
        body = {"DESCRIPTOR": descriptor, "__module__": None}
        cls = make(descriptor.name, (message.Message,), body)
    if descriptor.full_name == "google.protobuf.Timestamp":
        cls.FromJsonString = _checking_zone(cls.FromJsonString)
    if IS_PURE_PYTHON:
        if switch := getattr(cls, "_UpdateOneofState", None):
            # Otherwise, editing a detached member of a oneof unsets the current one.
            cls._UpdateOneofState = lambda raw, f: f in raw._fields and switch(raw, f)
        # The official method does not look into a map's values.
        cls.IsInitialized = lambda raw: not raw.FindInitializationErrors()
        if descriptor.full_name == "google.protobuf.Any":
            # The official method looks the payload's type up in the default pool.
            cls.__eq__ = _same_bytes
    elif hidden := MEMBERS.intersection(descriptor.fields_by_name):
        cls.__getattribute__ = _lookup_for_hidden(hidden)
    return cast(type[RawMessage], cls)


def _checking_zone(read: Callable[[object, object], None]) -> object:
    """The official reader takes any digits for an offset, such as +99:99."""

    def checked(raw: object, text: object) -> None:
        zone = re.search(r"[-+](\d+):(\d+)\s*$", text) if type(text) is str else None
        if zone and (int(zone[1]) > 23 or int(zone[2]) > 59):
            raise ValueError("a time zone's offset is at most 23:59")
        read(raw, text)

    return checked


def _same_bytes(a: RawMessage, b: RawMessage) -> bool:
    return a.SerializePartialToString() == b.SerializePartialToString()


def field_reader(name: str) -> Callable[[RawMessage], Any]:
    """Reads the field of this name, even if a method has it too."""
    if name in MEMBERS:
        return lambda raw: _field(raw, name)
    return operator.attrgetter(name)


def _field(raw: object, name: str) -> object:
    lookup: Callable[..., object] = type(raw).__mro__[1].__getattribute__
    return lookup(raw, name)


def _lookup_for_hidden(hidden: frozenset[str]) -> Callable[[object, str], object]:
    def lookup(raw: object, name: str) -> object:
        value = _field(raw, name)
        if name not in hidden:
            return value
        try:
            return _MemberAndField(object.__getattribute__(raw, name), value)
        except AttributeError:  # `Extensions`, on a message that can have none
            return value

    return lookup


class _MemberAndField:
    """Acts as both an attribute such as `Clear` and the field of the same name.

    The official JSON and text code reads both as attributes. It calls the member, or
    looks into `DESCRIPTOR` and `Extensions`; all else is meant for the field.
    """

    def __init__(self, member: object, value: object) -> None:
        vars(self).update(__member__=member, __value__=value)

    def __call__(self, *args: object, **kwargs: object) -> object:
        return self.__member__(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        is_members = not callable(self.__member__) and hasattr(self.__member__, name)
        return getattr(self.__member__ if is_members else self.__value__, name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self.__value__, name, value)

    def __holder__(self, key: object) -> Any:
        return self.__member__ if hasattr(key, "is_extension") else self.__value__

    def __getitem__(self, key: object) -> object:
        return self.__holder__(key)[key]

    def __setitem__(self, key: object, value: object) -> None:
        self.__holder__(key)[key] = value

    def __bool__(self) -> bool:
        return bool(self.__value__)
