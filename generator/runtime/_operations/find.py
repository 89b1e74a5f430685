"""`find_all` and `edit_all`, which reach every message of one type inside another."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

from .._errors import located, mismatch, without_value
from .._loading import OnDemand
from .._messages.codecs import as_message
from .._messages.field_access import access_of
from .._messages.message import (
    M,
    Message,
    require_class,
    require_depth,
    wrap_data,
)
from .._messages.storage import (
    Data,
    assign,
    data_of,
    descriptor_of,
    holder_of,
    official,
    patch_over,
    raw_of,
    source_of,
)
from .._protobuf.binary import canonical
from .._protobuf.types import MessageDescriptor
from .._reflect.fields import Field, Key, map_order, members_of, reaches
from .._reflect.registry import payload_of
from .._reflect.walk import Node, children_first
from .._reflect.well_known import ANY, FREE_FORM
from .path_resolver import data_in_pool

Found = TypeVar("Found", bound=Message)

_MAY_HOLD: OnDemand[str, Callable[[MessageDescriptor], bool]] = OnDemand(
    lambda name: reaches(lambda other: other.full_name in (name, ANY))
)


@OnDemand
def _FIELDS_LEADING_TO(key: tuple[MessageDescriptor, str]) -> list[Field]:
    """The fields of a type that can lead to the message of a name, by number."""
    descriptor, may_hold = key[0], _MAY_HOLD[key[1]]
    fields = [] if descriptor.full_name in FREE_FORM else members_of(descriptor).fields
    wanted = [field for field in fields if field.message and may_hold(field.message)]
    return sorted(wanted, key=lambda field: field.number)


def find_all(m: Message, cls: type[Found]) -> list[tuple[str, Found]]:
    """Every `cls` in `m` with its path: at any depth, through `Any`, parents first."""
    name = require_class(cls).descriptor.full_name
    parts = _parts(_root(m), name)
    return [(p.path.exact, cast(Found, p.message)) for p in parts if p.name == name]


def _root(m: Message) -> "_Part":
    if not isinstance(m, Message):
        raise mismatch("a message of this package", m)
    return _Part(m, data_of(m))


def edit_all(m: M, cls: type[Found], fn: Callable[[Found], Found]) -> M:
    """`m` with each `cls` in it replaced by `fn(found)`, children first."""
    name = require_class(cls).descriptor.full_name
    if not callable(fn):
        raise mismatch(f"a function from one {cls.__qualname__} to another", fn)
    root = _root(m)
    for part in children_first(_parts(root, name)):
        assert isinstance(part, _Part)
        part.apply_changes()
        if part.name == name:
            found = part.message
            if type(new := fn(cast(Found, found))) is not cls:
                error = mismatch(f"the function to return a {cls.__qualname__}", new)
                raise located(
                    str(part.path) or name,
                    without_value(error) if part.redacted else error,
                )
            if new is not found:
                part.replace(require_depth(new))
        if part.is_changed and isinstance(part.parent, _Part):
            part.parent.changes.setdefault(part.field, {})[part.key] = part.message
    return cast(M, require_depth(root.message) if root.is_changed else m)


class _Part(Node):
    """A message inside another. What does not change is shared, and never copied."""

    __slots__ = ("changes", "data", "is_changed", "message")

    def __init__(self, message: Message, data: Data, *place: Any) -> None:
        self.message, self.is_changed = message, False
        self.data = data
        """In the pool of the root, which may know more extensions than an extern's."""
        self.changes: dict[Field | None, dict[Key | None, Message]] = {}
        """The new messages in it, by field and key. An `Any`'s payload has neither."""
        super().__init__(source_of(self.data), *place)

    def replace(self, message: Message) -> None:
        self.message, self.is_changed = message, True

    def apply_changes(self) -> None:
        if not self.changes:
            return
        patch = patch_over(self.data)
        for field, new in self.changes.items():
            if field is None:
                data = canonical(raw_of(new[None]))
                if self.payload is None or data == canonical(self.payload):
                    return  # The `Any` keeps its bytes.
                patch.value = data  # type: ignore[attr-defined]
            elif field.shape == "single":
                assign(patch, field, new[None])
            else:
                items = access_of(field).editable(self.data)
                for key, message in new.items():
                    items[key] = message
                assign(patch, field, items)
        self.replace(wrap_data(type(self.message), patch))


def _parts(root: _Part, name: str) -> Iterator[_Part]:
    """The messages that can lead to the wanted type, parents first."""
    pending = [root]
    while pending:
        yield (part := pending.pop())
        inner = []
        if (
            part.name == ANY
            and (payload := payload_of(official(part.data))) is not None
        ):
            part.payload = payload
            inner.append(_Part(as_message(payload), payload, part))
        for field in _FIELDS_LEADING_TO[descriptor_of(part.data), name]:
            read = field.has if field.shape == "single" else field.get
            if (raw := holder_of(part.data, field)) is not None and not read(raw):
                continue
            items = access_of(field).editable(part.data)
            for key in sorted(items, key=map_order) if field.key else range(len(items)):
                at = None if field.shape == "single" else key
                inner.append(
                    _Part(items[key], data_in_pool(items[key], field), part, field, at)
                )
        pending += reversed(inner)
