"""Every message of one type inside another."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from .._errors import located, mismatch, without_value
from .._loading import OnDemand
from .._messages.drafts import raw_of
from .._messages.message import M, Message, require_class, require_message, wrap
from .._protobuf.binary import canonical
from .._protobuf.types import MessageDescriptor, RawMessage
from .._reflect import writes
from .._reflect.fields import Field, reaches
from .._reflect.registry import repack
from .._reflect.walk import Node, children_first, walk
from .._reflect.well_known import ANY, FREE_FORM

Found = TypeVar("Found", bound=Message)

_MAY_HOLD: OnDemand[str, Callable[[MessageDescriptor], bool]] = OnDemand(
    lambda name: reaches(lambda other: other.full_name in (name, ANY))
)


def _towards(raw: RawMessage, name: str) -> Iterator[Node]:
    """The part of the walk that can lead to a message of this name."""
    may_hold = _MAY_HOLD[name]

    def enter(node: Node, field: Field) -> object:
        return node.name not in FREE_FORM and field.message and may_hold(field.message)

    return walk(raw, enter)


def find_all(m: Message, cls: type[Found]) -> list[tuple[str, Found]]:
    """Every `cls` in `m` with its path: at any depth, through `Any`, parents first."""
    name = require_class(cls).descriptor.full_name
    nodes = _towards(require_message(m), name)
    return [(n.path.exact, wrap(cls, n.raw)) for n in nodes if n.name == name]


def edit_all(m: M, cls: type[Found], fn: Callable[[Found], Found]) -> M:
    """`m` with each `cls` in it replaced by `fn(found)`, children first."""
    name = require_class(cls).descriptor.full_name
    if not callable(fn):
        raise mismatch(f"a function from one {cls.__qualname__} to another", fn)
    root = require_message(m).__deepcopy__(None)
    changed: set[Node | None] = set()
    for node in children_first(_towards(root, name)):
        if node in changed and node.payload is not None:
            repack(node.raw, node.payload)
        if node.name == name:
            found = wrap(cls, node.raw.__deepcopy__(None))
            new = fn(found)
            if type(new) is not cls:
                error = mismatch(f"the function to return a {cls.__qualname__}", new)
                shown = without_value(error) if node.redacted else error
                raise located(str(node.path) or name, shown)
            if new is not found and canonical(raw_of(new)) != canonical(node.raw):
                writes.copy_into(node.raw, writes.shallow(raw_of(new)))
                changed.add(node)
        if node in changed:
            changed.add(node.parent)
    return wrap(type(m), writes.shallow(root)) if changed else m
