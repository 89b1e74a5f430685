"""Sub-builders, and the moves that keep a reused builder's memory from growing.

A sub-builder is a live handle of the runtime, which attaches, detaches and follows its
element as the API promises. But an arena never frees overwritten data, so a builder
that is reused moves to a new one, with its sub-builders, now and then.
"""

from __future__ import annotations

import weakref
from typing import Any, Protocol, TypeAlias

from .._protobuf.types import RawMessage
from .._reflect.fields import Field
from .._typing import Dynamic

_USES_PER_ARENA = 8
_WEAR = 1 / _USES_PER_ARENA
_new = object.__new__


class _Tied(Protocol):
    __pb__: Dynamic
    __links__: Held


class SubBuilderLinks:
    __slots__ = ("parent", "depth", "subs", "wear", "sub_wear")

    def __init__(self, parent: weakref.ref[_Tied] | None, depth: int) -> None:
        self.parent, self.depth = parent, depth
        self.subs: dict[int, tuple[Field, _Tied]] = {}
        # On a root: how near the next move is, and what a sub-builder's use adds.
        self.wear, self.sub_wear = 0.0, _WEAR


Held: TypeAlias = "SubBuilderLinks | tuple[weakref.ref[_Tied], int] | None"
"""Most builders never need their `SubBuilderLinks`, and hold only its arguments."""


def links_of(builder: _Tied) -> SubBuilderLinks:
    links = builder.__links__
    if not isinstance(links, SubBuilderLinks):
        links = builder.__links__ = (
            SubBuilderLinks(*links) if links else SubBuilderLinks(None, 1)
        )
    return links


def tie(
    parent: _Tied,
    links: SubBuilderLinks,
    field: Field,
    cls: type[_Tied],
    raw: RawMessage,
) -> Any:
    """The builder over `raw`, a live part of `parent`, whose `links` these are."""
    if (key := id(raw)) in links.subs:
        return links.subs[key][1]
    child = _new(cls)
    child.__pb__ = raw  # type: ignore[assignment]
    child.__links__ = weakref.ref(parent), links.depth + (2 if field.key else 1)
    links.subs[key] = field, child
    return child


def is_within(builder: Any, outer: _Tied) -> bool:
    """Whether `builder` is `outer`, or is attached somewhere below it."""
    while builder is not outer:
        links = links_of(builder) if hasattr(builder, "__links__") else None
        if not (links and links.parent and (parent := links.parent())):
            return False
        field, _ = links_of(parent).subs[id(builder.__pb__)]
        if not any(part is builder.__pb__ for part in _parts(parent.__pb__, field)):
            return False
        builder = parent
    return True


def count_use(builder: _Tied) -> None:
    """Notes a build or a clear, and moves the whole family when it is due."""
    root, links = builder, links_of(builder)
    while links.parent and (parent := links.parent()):
        root, links = parent, links_of(parent)
    links.wear += _WEAR if root is builder else links.sub_wear
    if links.wear < 1:
        return
    moves = [(root, root.__pb__.__deepcopy__(None))]
    for member, new in moves:
        moves += _move(member, new)
    links.wear = 0
    if root is not builder:
        # A small part must not pay too often for moving a large whole.
        size = len(root.__pb__.SerializePartialToString())
        links.sub_wear = 1 / (_USES_PER_ARENA + len(moves) + size // 256)


def _move(builder: _Tied, new: Dynamic) -> list[tuple[_Tied, Dynamic]]:
    """Points `builder` at `new`, and says where its attached sub-builders go."""
    links, old = links_of(builder), builder.__pb__
    builder.__pb__ = new
    subs, links.subs = links.subs, {}
    moves = []
    for field in {field for field, _ in subs.values()}:
        for before, after in zip(_parts(old, field), _parts(new, field), strict=True):
            if id(before) in subs:
                entry = links.subs[id(after)] = subs.pop(id(before))
                moves.append((entry[1], after))
    for _, detached in subs.values():
        links_of(detached).parent = None
    return moves


def _parts(raw: RawMessage, field: Field) -> list[Dynamic]:
    if field.shape == "single":
        return [field.get(raw)] if field.has(raw) else []
    return [item for _, item in field.items(raw)]
