"""Sub-builders, and the moves that keep a reused builder's memory from growing.

A sub-builder is a live handle of the runtime, which attaches, detaches and follows its
element as the API promises. But an arena never frees overwritten data, so a builder
that is reused moves to a new one, with its sub-builders, now and then.
"""

from __future__ import annotations

import weakref
from typing import Any, Protocol, TypeAlias

from .._reflect.fields import Field
from .._typing import Dynamic
from .._upb.types import RawMessage

_USES_PER_ARENA = 8
_WEAR = 1 / _USES_PER_ARENA
_new = object.__new__


class _Tied(Protocol):
    __pb__: Dynamic
    __ties__: Held


class Ties:
    __slots__ = ("parent", "depth", "subs", "wear", "sub_wear")

    def __init__(self, parent: weakref.ref[_Tied] | None, depth: int) -> None:
        self.parent, self.depth = parent, depth
        self.subs: dict[int, tuple[Field, _Tied]] = {}
        # On a root: how near the next move is, and what a sub-builder's use adds.
        self.wear, self.sub_wear = 0.0, _WEAR


Held: TypeAlias = "Ties | tuple[weakref.ref[_Tied], int] | None"
"""Most builders never need their `Ties`, and hold only its arguments."""


def ties_of(builder: _Tied) -> Ties:
    ties = builder.__ties__
    if not isinstance(ties, Ties):
        ties = builder.__ties__ = Ties(*ties) if ties else Ties(None, 1)
    return ties


def tie(
    parent: _Tied, ties: Ties, field: Field, cls: type[_Tied], raw: RawMessage
) -> Any:
    """The builder over `raw`, a live part of `parent`, whose `ties` these are."""
    if (key := id(raw)) in ties.subs:
        return ties.subs[key][1]
    child = _new(cls)
    child.__pb__ = raw  # type: ignore[assignment]
    child.__ties__ = weakref.ref(parent), ties.depth + (2 if field.key else 1)
    ties.subs[key] = field, child
    return child


def is_within(builder: Any, outer: _Tied) -> bool:
    """Whether `builder` is `outer`, or is attached somewhere below it."""
    while builder is not outer:
        ties = ties_of(builder) if hasattr(builder, "__ties__") else None
        if not (ties and ties.parent and (parent := ties.parent())):
            return False
        field, _ = ties_of(parent).subs[id(builder.__pb__)]
        if not any(part is builder.__pb__ for part in _parts(parent.__pb__, field)):
            return False
        builder = parent
    return True


def count_use(builder: _Tied) -> None:
    """Notes a build or a clear, and moves the whole family when it is due."""
    root, ties = builder, ties_of(builder)
    while ties.parent and (parent := ties.parent()):
        root, ties = parent, ties_of(parent)
    ties.wear += _WEAR if root is builder else ties.sub_wear
    if ties.wear < 1:
        return
    moves = [(root, root.__pb__.__deepcopy__(None))]
    for member, new in moves:
        moves += _move(member, new)
    ties.wear = 0
    if root is not builder:
        # A small part must not pay too often for moving a large whole.
        size = len(root.__pb__.SerializePartialToString())
        ties.sub_wear = 1 / (_USES_PER_ARENA + len(moves) + size // 256)


def _move(builder: _Tied, new: Dynamic) -> list[tuple[_Tied, Dynamic]]:
    """Points `builder` at `new`, and says where its attached sub-builders go."""
    ties, old = ties_of(builder), builder.__pb__
    builder.__pb__ = new
    subs, ties.subs = ties.subs, {}
    moves = []
    for field in {field for field, _ in subs.values()}:
        for before, after in zip(_parts(old, field), _parts(new, field), strict=True):
            if id(before) in subs:
                entry = ties.subs[id(after)] = subs.pop(id(before))
                moves.append((entry[1], after))
    for _, detached in subs.values():
        ties_of(detached).parent = None
    return moves


def _parts(raw: RawMessage, field: Field) -> list[Dynamic]:
    if field.shape == "single":
        return [field.get(raw)] if field.has(raw) else []
    return [item for _, item in field.items(raw)]
