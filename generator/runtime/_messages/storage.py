"""The three forms of a message's data, which it keeps in `__pb__`.

An official message is the complete form, and is never changed once a message has it.
The official runtime can only copy, never share, so the other two forms put that copy
off until something needs the official message:

- A `Draft` holds a constructor's arguments. One call then makes a whole tree of them.
- A `Patch` holds the fields in which a message differs from an official one.

All three give a singular scalar as an attribute and have `HasField`, which is all that
generated accessors use directly.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from .._protobuf.binary import Packed
from .._protobuf.classes import MEMBERS
from .._protobuf.types import MessageDescriptor, OneofDescriptor, RawMessage
from .._reflect import writes
from .._reflect.fields import Field, Key, can_be_incomplete, field_of, members_of
from .._reflect.well_known import FREE_FORM

if TYPE_CHECKING:
    from .message import Message

EMPTY_CACHE: list[Any] = [None]
"""The `__cache__` of a message that has cached no field. It is as long as any type needs."""


# A tuple only for speed: an `object` would first get a `__dict__` of its own.
class Draft(tuple[()]):
    """A constructor's checked arguments, in `__dict__`. A subclass holds the defaults."""

    def HasField(self, name: str) -> bool:
        return name in self.__dict__


def draft_class(cls: type[RawMessage]) -> type[Draft] | None:
    """A type's subclass of `Draft`; `None` if its official message must be made at once."""
    descriptor, empty = cls.DESCRIPTOR, cls()
    if (
        can_be_incomplete(descriptor)  # Only the official message can tell if it is.
        or descriptor.full_name in FREE_FORM  # The runtime reads a `dict` as JSON.
        or not MEMBERS.isdisjoint(descriptor.fields_by_name)
    ):
        return None
    names = [f.name for f in descriptor.fields if not f.message_type]
    defaults = {name: getattr(empty, name) for name in names if name[0] != "_"}
    return type(descriptor.name, (Draft,), defaults)


class Patch:
    """An official message, `__source__`, and changes to it.

    Its `__dict__` has the new values by `Field.step`. A message value is one of our
    `Message`s, a list a sequence or `Packed`, and a map a `dict`. `__cleared__` names the
    fields whose value in the source no longer counts.
    """

    __slots__ = ("__cleared__", "__dict__", "__source__")
    __source__: RawMessage
    __cleared__: frozenset[str]

    @property  # A method would be hidden by a field of this name.
    def HasField(self) -> Callable[[str], bool]:
        return lambda name: name in self.__dict__ or (
            name not in self.__cleared__ and self.__source__.HasField(name)
        )


class _Unchanged:
    """Reads a scalar that is not in a patch's `__dict__`, which Python tries first."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, patch: Patch, owner: object) -> object:
        if self.name in patch.__cleared__:
            return getattr(type(patch.__source__)(), self.name)
        return getattr(patch.__source__, self.name)


def declare_attributes(descriptor: MessageDescriptor) -> None:
    """Lets patches give a type's fields as attributes. `__getattr__` would be slower."""
    declared = vars(Patch)
    for name in descriptor.fields_by_name:
        if name not in declared and name[0].islower():
            setattr(Patch, name, _Unchanged(name))


Data: TypeAlias = RawMessage | Patch
NOTHING_CLEARED = frozenset[str]()


def data_of(message: "Message") -> Any:
    """A message's official message or `Patch`."""
    data = message.__pb__
    # `isinstance` is slow on an official message, whose class has a metaclass.
    is_draft = type(type(data)) is type and type(data) is not Patch
    return raw_of(message) if is_draft else data


def raw_of(message: "Message") -> RawMessage:
    """A message's official message, made on first use. Threads that race repeat work."""
    data: Any = message.__pb__
    if type(type(data)) is type:  # The official classes have a metaclass.
        if type(data) is Patch:
            data = official(data)
            message.__cache__ = EMPTY_CACHE  # Those values would keep the source alive.
        else:
            cls, values = message.__type__.raw, data.__dict__
            data = writes.make(cls, values) if values else cls()
        message.__pb__ = data
    raw: RawMessage = data
    return raw


# Reading


def source_of(data: Data) -> RawMessage:
    return data.__source__ if type(data) is Patch else data  # type: ignore[return-value]


def descriptor_of(data: Data) -> MessageDescriptor:
    return type(data.__source__ if type(data) is Patch else data).DESCRIPTOR  # type: ignore[union-attr]


def holder_of(data: Any, field: Field) -> Any:
    """The official message that has a field's value; `None` if the patch has it."""
    if type(data) is not Patch:
        return data
    if field.step in data.__dict__:
        return None
    source = data.__source__
    return type(source)() if field.step in data.__cleared__ else source


def stored(data: Data, field: Field) -> Any:
    """A field's value, in the form of the patch or of the official message that has it."""
    raw = holder_of(data, field)
    value = data.__dict__[field.step] if raw is None else field.get(raw)
    return value.numbers if type(value) is Packed else value


def has(data: Data, field: Field) -> bool:
    """Whether a field with presence is set."""
    raw = holder_of(data, field)
    return raw is None or field.has(raw)


def which_oneof(data: Any, oneof: OneofDescriptor) -> str | None:
    if type(data) is not Patch:
        name: str | None = data.WhichOneof(oneof.name)
        return name
    for member in oneof.fields:
        if member.name in data.__dict__:
            return member.name
    name = data.__source__.WhichOneof(oneof.name)
    return None if name in data.__cleared__ else name


def set_values(data: Data) -> list[tuple[Field, Any]]:
    """The fields and extensions that are set, by number, with what `stored` gives."""
    found = [(field_of(key), value) for key, value in source_of(data).ListFields()]
    if type(data) is not Patch:
        return found
    found = [pair for pair in found if holder_of(data, pair[0]) is data.__source__]
    fields = members_of(descriptor_of(data)).by_step
    for field in (fields[step] for step in data.__dict__):
        value = stored(data, field)
        if field.has_presence or value or repr(value) == "-0.0":
            found.append((field, value))
    return sorted(found, key=lambda pair: pair[0].number)


def new_messages(patches: Iterable[Patch]) -> Iterator[Data]:
    """The data of each message that is among the new values of these patches."""
    for patch in patches:
        fields = members_of(descriptor_of(patch)).by_step
        for step, value in patch.__dict__.items():
            if (field := fields[step]).message and field.shape == "single":
                yield data_of(value)
            elif field.message:
                yield from map(data_of, value.values() if field.key else value)


def is_surely_complete(data: Data) -> bool:
    """True if no required field is missing. False may be wrong for a patch."""
    pending = [data]
    for each in pending:
        if not source_of(each).IsInitialized():
            return False
        if type(each) is Patch:
            if any(not has(each, f) for f in members_of(descriptor_of(each)).required):
                return False
            pending += new_messages([each])
    return True


# Writing


def patch_over(data: Any) -> Patch:
    """A new patch with the same contents, which its maker may still change."""
    patch = object.__new__(Patch)
    if type(data) is Patch:
        patch.__source__, patch.__cleared__ = data.__source__, data.__cleared__
        patch.__dict__ = data.__dict__.copy()
    else:
        patch.__source__, patch.__cleared__ = data, NOTHING_CLEARED
    return patch


def assign(patch: Patch, field: Field, value: object) -> None:
    """Gives a whole field a checked value. `None` unsets it."""
    if value is None:
        patch.__dict__.pop(field.step, None)
        patch.__cleared__ |= {field.step}
        return
    if field.oneof and (other := which_oneof(patch, field.oneof)):
        patch.__dict__.pop(other, None)
        patch.__cleared__ |= {other}
    patch.__dict__[field.step] = value


def official(data: Data) -> RawMessage:
    """The official message of some data. For a patch, that copies its source once."""
    if type(data) is not Patch:
        return data  # type: ignore[return-value]
    root = data.__source__.__deepcopy__(None)
    pending = [(root, data)]  # Not recursion, which has a lower limit than nesting.
    for target, patch in pending:
        fields = members_of(type(target).DESCRIPTOR).by_step
        for step in patch.__cleared__:
            if step not in patch.__dict__:
                fields[step].clear(target)
        for step, value in patch.__dict__.items():
            field = fields[step]
            if field.is_attribute and type(value) is not bytes:
                setattr(target, step, value)
            elif not field.message:
                writes.replace(target, field, value)
            elif field.key:
                _apply_map(target, patch.__source__, field, value, pending)
            elif field.shape == "list":
                _apply_list(target, patch.__source__, field, value, pending)
            elif field.has(target):
                _place(field.get(target), field.get(patch.__source__), value, pending)
            elif type(child := field.get(target)) is type(value.__pb__):
                child.CopyFrom(value.__pb__)
            else:
                _place(writes.child(target, field), None, value, pending)
    return root


_Pending: TypeAlias = list[tuple[RawMessage, Patch]]


def _place(target: RawMessage, old: object, new: "Message", pending: _Pending) -> None:
    """Turns `target`, a copy of `old`, into `new`. An edit of `old` needs no new copy."""
    data: Any = new.__pb__
    if type(data) is Patch and type(source := data.__source__) is type(target):
        is_blank = old is None and source is new.__type__.default.__pb__
        if not (source is old or is_blank):
            target.CopyFrom(writes.within_depth(source))
        pending.append((target, data))
    elif data is not old:
        writes.copy_into(target, raw_of(new))


def _apply_list(
    target: RawMessage,
    source: RawMessage,
    field: Field,
    new: Sequence["Message"],
    pending: _Pending,
) -> None:
    elements, olds = field.get(target), field.get(source)[:]
    old_indices = {id(old): index for index, old in enumerate(olds)}
    done = following = 0  # The first old element that is neither kept nor removed yet.
    for message in new:
        if following == len(olds):
            break
        data: Any = message.__pb__
        origin = data.__source__ if type(data) is Patch else data
        index = old_indices.get(id(origin), -1)
        if index >= following:
            if index > following:
                del elements[done : done + index - following]
            following = index + 1
            if type(data) is Patch:
                pending.append((elements[done], data))
        else:
            writes.insert(target, field, done, {})
            _place(elements[done], None, message, pending)
        done += 1
    del elements[done:]
    for message in new[done:]:
        if type(added := elements.add()) is type(message.__pb__):
            added.CopyFrom(message.__pb__)
        else:
            _place(added, None, message, pending)


def _apply_map(
    target: RawMessage,
    source: RawMessage,
    field: Field,
    new: Mapping[Key, "Message"],
    pending: _Pending,
) -> None:
    olds = dict(field.items(source))
    if bytes in map(type, [*olds, *new]):  # upb cannot look up a key that is not UTF-8.
        writes.replace(target, field, {key: raw_of(each) for key, each in new.items()})
        return
    entries = field.get(target)
    for key in olds.keys() - new.keys():
        del entries[key]
    for key, message in new.items():
        _place(entries[key], olds.get(key), message, pending)
