"""Checked values that stand in for an official message until one is needed.

Making a message for each constructor call, and copying it into its parent, would be
most of the cost of a config. A parent's draft shares the `dict` of its child's, and one
call of the runtime makes the whole tree.
"""

from typing import Protocol

from .._protobuf.classes import MEMBERS
from .._protobuf.types import RawMessage
from .._reflect import writes
from .._reflect.fields import can_be_incomplete
from .._reflect.well_known import FREE_FORM
from .._typing import Dynamic


# A tuple only for speed: an `object` is born with a `__dict__`, which we would replace.
class Draft(tuple[()]):
    """Its `__dict__` has the fields that are set, and its class the scalars' defaults.

    Generated accessors use it as they would the official message: they read and assign
    scalars and call `HasField`. All other code goes through `raw_of`.
    """

    def HasField(self, name: str) -> bool:
        return name in self.__dict__


def draft_class(cls: type[RawMessage]) -> type[Draft] | None:
    """`None` for the types that are made at once."""
    descriptor, empty = cls.DESCRIPTOR, cls()
    if (
        can_be_incomplete(descriptor)  # Only the official message can tell.
        or descriptor.full_name in FREE_FORM  # The runtime reads a `dict` as JSON.
        or not MEMBERS.isdisjoint(descriptor.fields_by_name)
    ):
        return None
    names = [f.name for f in descriptor.fields if not f.message_type]
    defaults = {name: getattr(empty, name) for name in names if name[0] != "_"}
    return type(descriptor.name, (Draft,), defaults)


class _Kind(Protocol):
    raw: type[RawMessage]


class _Holder(Protocol):
    __pb__: Dynamic

    @property
    def __type__(self) -> _Kind: ...


def raw_of(holder: _Holder) -> RawMessage:
    """The official message of a message or builder. Threads that race repeat work."""
    data = holder.__pb__
    if type(type(data)) is type:  # A draft: the official classes have a metaclass.
        cls, values = holder.__type__.raw, data.__dict__
        data = holder.__pb__ = writes.make(cls, values) if values else cls()  # type: ignore[assignment]
    return data
