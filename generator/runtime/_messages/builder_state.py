"""How builders share data with messages, and stay linked to their sub-builders.

A builder starts out sharing a message, its `__built__`. The first write gives it a
`Patch` and drops that message, and does the same to each builder above it. `snapshot`
makes new messages for just those builders, so it costs what has changed since the last
one. A new builder writes its scalars straight into an official message of its own.
"""

import weakref
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import compress
from operator import attrgetter
from types import NoneType
from typing import TYPE_CHECKING, Any

from .._protobuf.binary import recast
from .._protobuf.types import RawMessage
from .._reflect import writes
from .._reflect.fields import Field, Key
from .message import Message, wrap
from .storage import (
    EMPTY_CACHE,
    NOTHING_CLEARED,
    Patch,
    assign,
    data_of,
    has,
    official,
    patch_over,
    which_oneof,
)

if TYPE_CHECKING:
    from .builder import Builder
    from .field_access import Access

_new = object.__new__
_has_editors = attrgetter("__editors__")


class Parent:
    """The builder and field that a sub-builder is attached to."""

    __slots__ = ("builder", "depth", "step")

    def __init__(self, builder: "Builder", field: Field) -> None:
        self.builder = weakref.ref(builder)  # Weak, so that there is no cycle.
        self.step = field.step
        above = builder.__parent__.depth if builder.__parent__ else 1
        self.depth: int = above + (2 if field.key else 1)  # A map's entry is a level.


def snapshot(builder: "Builder") -> Message:
    """The builder's contents as a message, which later writes do not change."""
    if built := builder.__built__:
        return built
    changed = [builder]
    for each in changed:  # Not recursion, which has a lower limit than nesting.
        if editors := each.__editors__:
            for editor in editors.values():
                changed += filter(_has_editors, editor.changed)
    # Builders without editors are left out: their parent's editor snapshots them.
    for each in reversed(changed):
        if each.__built__:
            continue
        if editors := each.__editors__:
            for step, editor in editors.items():
                if editor.changed or editor.is_edited:
                    each.__pb__.__dict__[step] = editor.stored()
        message = each.__built__ = _new(each.__type__.cls)
        message.__pb__, message.__cache__ = each.__pb__, EMPTY_CACHE
    return message


def writable(builder: "Builder") -> Any:
    """The builder's own `Patch`. It and the builders above it count as changed now."""
    patch: Any = builder.__pb__
    if type(patch) is not Patch:  # `patch_over`, inlined for speed.
        source, patch = patch, _new(Patch)
        patch.__source__, patch.__cleared__ = source, NOTHING_CLEARED
    elif builder.__built__:
        patch = patch_over(patch)
    else:
        return patch
    builder.__pb__, builder.__built__ = patch, None
    while (link := builder.__parent__) and (parent := link.builder()):
        parent.__editors__[link.step].changed[builder] = None  # type: ignore[index]
        if not parent.__built__:
            break
        parent.__pb__, parent.__built__ = patch_over(parent.__pb__), None  # type: ignore[assignment]
        builder = parent
    return patch


def reset(builder: "Builder", message: Message) -> None:
    """Makes the builder hold `message`, and detaches its sub-builders."""
    for editor in (builder.__editors__ or {}).values():
        editor.detach_all()
    if builder.__parent__:
        writable(builder)
    builder.__pb__, builder.__built__ = data_of(message), message
    builder.__editors__ = None


@contextmanager
def editing_official(
    builder: "Builder", cls: type[RawMessage] | None = None
) -> Iterator[RawMessage]:
    """A copy of the contents as an official message, for changes that a `Patch` cannot hold.

    The block must leave each sub-builder's message where it is. `cls` is the class of
    the type in another package's pool, which may know more extensions.
    """
    raw = official(patch_over(data_of(snapshot(builder))))
    yield (raw := recast(cls, raw) if cls else raw)
    pending = [(builder, wrap(builder.__type__.cls, raw))]
    writable(builder)  # This tells the builders above it.
    for each, message in pending:
        each.__pb__, each.__built__ = message.__pb__, message
        for editor in (each.__editors__ or {}).values():
            editor.load(message.__pb__)
            pending += [(child, editor.items[key]) for key, child in editor.attached()]


def store(builder: "Builder", field: Field, value: object) -> None:
    """Gives a whole field a checked value. `None` unsets it."""
    patch, editors = writable(builder), builder.__editors__
    if editors:
        oneof = field.oneof if value is not None else None
        for step in field.step, oneof and which_oneof(patch, oneof):
            if step in editors:
                editors.pop(step).detach_all()
    assign(patch, field, value)


def is_within(inner: Any, outer: "Builder") -> bool:
    """Whether `inner` is the builder `outer`, or one that is attached below it."""
    while inner is not outer:
        if not (link := getattr(inner, "__parent__", None)):
            return False
        inner = link.builder()
    return True


def editor_of(builder: "Builder", access: "Access") -> "FieldEditor":
    """The editor of a list, a map or a singular message, which must be set."""
    editors, step = builder.__editors__, access.field.step
    if editors and step in editors:
        return editors[step]
    if type(builder.__pb__) is not Patch:
        snapshot(builder)  # It must stop writing into the message that is read here.
    if editors is None:
        editors = builder.__editors__ = {}
    kind = MapEditor if access.field.key else ListEditor
    editor = editors[step] = kind(builder, access)
    return editor


def editing(builder: "Builder", access: "Access") -> Any:
    """The editor of a field, which the caller is about to change."""
    editors = builder.__editors__
    editor = editors and editors.get(access.field.step) or editor_of(builder, access)
    if not editor.is_edited:
        writable(builder)
        editor.is_edited = True
    editor.view = None
    return editor


def child_of(builder: "Builder", access: "Access", key: Key) -> "Builder":
    """The live builder at a valid index or key, or of a singular field at 0. It is made present."""
    field, default = access.field, access.default
    if field.shape == "single" and not has(builder.__pb__, field):
        store(builder, field, default)
    editor = editor_of(builder, access)
    if field.key and key not in editor.items:
        editing(builder, access).put(key, default)
    return editor.children_at([key])[0]


class FieldEditor:
    """The values of one field of a builder, and the sub-builders of its messages."""

    items: Any
    """The values, as a `Patch` stores them. Those of changed sub-builders are stale."""
    children: Any
    """The sub-builders, under the same indices or keys. `None` until there is one."""

    def __init__(self, owner: "Builder", access: "Access") -> None:
        self.access, self.children = access, None
        self.is_shifted = False
        """Whether elements have moved, so that a sub-builder's `__key__` may be wrong."""
        self.link = Parent(owner, access.field)
        self.load(owner.__pb__)

    def load(self, data: Any) -> None:
        self.items = self.access.editable(data)
        self.changed: dict[Builder, None] = {}  # A set, but faster to iterate.
        self.is_edited = False
        """Whether `items` differs from what the owner's data has."""
        self.view: object = None
        """What the field's getter last returned, or `None` after a change."""

    def read(self) -> object:
        if self.changed:
            self._update()
        if self.view is None:
            self.view = self.access.from_editable(self.items)
        return self.view

    def stored(self) -> object:
        """The field's value for the owner's `Patch`."""
        if self.changed:
            self._update()
        self.is_edited = False
        if self.access.field.key:
            return self.items.copy()
        return self.read() if self.access.field.message else tuple(self.items)

    def _update(self) -> None:
        if self.is_shifted:
            for index, child in self.attached():
                child.__key__ = index
            self.is_shifted = False
        for child in self.changed:
            message = child.__built__
            if not (message or child.__editors__):  # `snapshot`, inlined for speed.
                message = child.__built__ = _new(child.__type__.cls)
                message.__pb__, message.__cache__ = child.__pb__, EMPTY_CACHE
            self.items[child.__key__] = message or snapshot(child)
        self.changed.clear()
        self.is_edited, self.view = True, None

    def _start_children(self) -> None:
        if self.link.depth > writes.MAX_NESTING:
            raise self.access.field_error(ValueError(writes.TOO_NESTED))
        # Both kinds give None for an item that has no sub-builder yet.
        is_map = self.access.field.key
        self.children = defaultdict(NoneType) if is_map else [None] * len(self.items)

    def children_at(self, keys: Sequence[object]) -> list["Builder"]:
        """The sub-builders at these valid indices or keys. Each is made on first use."""
        if self.children is None and keys:
            self._start_children()
        items, children, found = self.items, self.children, []
        for key in keys:
            if not (child := children[key]):
                message = items[key]
                child = children[key] = _new(message.__type__.builder)
                child.__pb__, child.__built__ = data_of(message), message
                child.__editors__ = None
                child.__parent__, child.__key__ = self.link, key
            found.append(child)
        return found

    def _detach(self, child: "Builder | None") -> None:
        if child:
            child.__parent__ = None
            self.changed.pop(child, None)

    def detach_all(self) -> None:
        for _, child in self.attached():
            child.__parent__ = None

    def attached(self) -> list[tuple[Key, "Builder"]]:
        raise NotImplementedError


class ListEditor(FieldEditor):
    """Edits a repeated field, or a singular message as a list of one."""

    def attached(self) -> list[tuple[Key, "Builder"]]:
        return [(i, child) for i, child in enumerate(self.children or ()) if child]

    def append_child(self) -> "Builder":
        """Like any new builder, it writes scalars into an official message of its own."""
        if self.children is None:
            self._start_children()
        empty: Any = self.access.default
        child: Builder = empty.__type__.builder()
        child.__parent__, child.__key__ = self.link, len(self.items)
        self.items.append(empty)
        self.children.append(child)
        self.changed[child] = None
        return child

    def put(self, index: int, value: object) -> None:
        self.splice(index, index + 1, [value])

    def remove(self, index: int) -> None:
        self.splice(index, index + 1, [])

    def splice(self, start: int, stop: int, values: list[object]) -> None:
        self.items[start:stop] = values
        if self.children is not None:
            for child in self.children[start:stop]:
                self._detach(child)
            self.children[start:stop] = [None] * len(values)
            self.is_shifted = True

    def append(self, value: object) -> None:
        self.items.append(value)
        if self.children is not None:
            self.children.append(None)

    def extend(self, values: Iterable[object]) -> None:
        self.items += values
        if self.children is not None:
            self.children += [None] * (len(self.items) - len(self.children))

    def keep(self, wanted: list[bool]) -> None:
        self.items = list(compress(self.items, wanted))
        if self.children is not None:
            for child in compress(self.children, [not each for each in wanted]):
                self._detach(child)
            self.children = list(compress(self.children, wanted))
            self.is_shifted = True


class MapEditor(FieldEditor):
    """Edits a map."""

    def attached(self) -> list[tuple[Key, "Builder"]]:
        return list((self.children or {}).items())

    def put(self, key: object, value: object) -> None:
        self.remove(key)
        self.items[key] = value

    def remove(self, key: object) -> None:
        self.items.pop(key, None)
        if self.children:
            self._detach(self.children.pop(key, None))
