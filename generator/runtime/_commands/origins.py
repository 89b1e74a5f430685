"""Finds the line of a Python config that created each message, for error reports."""

import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from operator import attrgetter
from types import CodeType, FrameType
from typing import NamedTuple

from .._files.formats import Place
from .._loading import OnDemand
from .._messages.builder import Builder
from .._messages.message import Message
from .._messages.storage import raw_of
from .._protobuf.binary import canonical
from .._protobuf.types import RawMessage
from .._reflect.path import At, Path, Step
from .._reflect.walk import outside_free_form, walk

_MAX_CALLERS = 20

Value = tuple[str, bytes]
"""A message's type name and bytes, which are equal for equal messages."""


class Creation(NamedTuple):
    """One call that created a message."""

    order: int
    message: Message
    calls: list[tuple[CodeType, int]]
    """The user's frames, innermost first, each with the offset of its call."""
    keywords: Mapping[str, object]
    original: Message | None
    """What `replace` was called on."""


def _value(raw: RawMessage) -> Value:
    return type(raw).DESCRIPTOR.full_name, canonical(raw)


class SubMessages:
    """The messages inside a message, by path. A payload takes its `Any`'s place."""

    def __init__(self, root: RawMessage) -> None:
        self.values = {n.path: _value(n.raw) for n in walk(root, outside_free_form)}
        self.equal: dict[Value, dict[Path, int]] = defaultdict(dict)
        """For each value, the paths that have it, numbered in order."""
        for path, value in self.values.items():
            self.equal[value][path] = len(self.equal[value])


class Origins:
    """Records the source line that created each message.

    A message cannot store its line, so this keeps every message alive, by its `id`.
    """

    def __init__(self, is_users: Callable[[str], bool]) -> None:
        self._is_users = OnDemand(is_users)
        self._creations: dict[int, Creation] = {}
        self._sub_messages: dict[int, SubMessages] = {}
        self._by_value = OnDemand(self._index)
        self._values = OnDemand[int, Value](
            lambda key: _value(raw_of(self._creations[key].message))
        )

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Records each call of a constructor, `replace` and `build` in the block."""
        new, replace = vars(Message)["__new__"], Message.__replace__

        def recording_new(cls: type[Message], /, **fields: object) -> Message:
            return self._record(new(cls, **fields), fields)

        def recording_replace(message: Message, /, **changes: object) -> Message:
            return self._record(replace(message, **changes), changes, message)

        def recording_build(
            build: Callable[[Builder], Message],
        ) -> Callable[[Builder], Message]:
            return lambda builder: self._record(build(builder), {})

        wrappers = {
            (Message, "__new__"): staticmethod(recording_new),
            (Message, "__replace__"): recording_replace,
            (Builder, "build"): recording_build(Builder.build),
            (Builder, "build_partial"): recording_build(Builder.build_partial),
        }
        originals = {(cls, name): vars(cls)[name] for cls, name in wrappers}
        try:
            for (cls, name), wrapper in wrappers.items():
                setattr(cls, name, wrapper)
            yield
        finally:
            for (cls, name), original in originals.items():
                setattr(cls, name, original)

    def _record(
        self,
        message: Message,
        keywords: Mapping[str, object],
        original: Message | None = None,
    ) -> Message:
        calls = []
        frame: FrameType | None = sys._getframe(2)
        while frame:
            code = frame.f_code
            if self._is_users[code.co_filename]:
                calls.append((code, frame.f_lasti))
                if code.co_name == "<module>" or len(calls) > _MAX_CALLERS:
                    break
            frame = frame.f_back
        if calls:
            order = len(self._creations)
            creation = Creation(order, message, calls, keywords, original)
            self._creations[id(message)] = creation
        return message

    def calls(self, root: Message, path: Path) -> list[Place]:
        """Returns the call stack that created the innermost message on `path`.

        The innermost call is first. The list is empty if no such call was recorded.
        """
        if id(root) not in self._sub_messages:
            self._sub_messages[id(root)] = SubMessages(raw_of(root))
        inner = self._sub_messages[id(root)]
        found = parent = self._creations.get(id(root))
        start = 0
        for end in range(1, len(path) + 1):
            here = Path(path[:end])
            if value := inner.values.get(here):
                creation = parent and self._find_argument(parent, path[start:end])
                if not creation or self._values[id(creation.message)] != value:
                    creation = self._find_equal(value, inner.equal[value], here, found)
                found, parent, start = creation or found, creation, end
        return [_position(*call) for call in found.calls] if found else []

    def _find_argument(
        self, parent: Creation, steps: tuple[Step, ...]
    ) -> Creation | None:
        """Returns the message that was passed for a field, or as one of its elements."""
        name = parent.message.__type__.python_names.get(str(steps[0]), "")
        while name not in parent.keywords and id(parent.original) in self._creations:
            parent = self._creations[id(parent.original)]
        given = parent.keywords.get(name)
        if isinstance(step := steps[-1], At):
            if isinstance(given, dict):
                given = given.get(step.key)
            elif isinstance(given, list | tuple) and isinstance(step.key, int):
                given = given[step.key] if step.key < len(given) else None
        return self._creations.get(id(given))

    def _find_equal(
        self,
        value: Value,
        duplicates: dict[Path, int],
        here: Path,
        outer: Creation | None,
    ) -> Creation | None:
        """Finds an equal message, since builders and overlays copy what they get."""
        if value[0].startswith("google.protobuf."):
            return None  # Most come from plain values, and are equal only by chance.
        equal = self._by_value[value[0]].get(value, [])
        end = outer.order if outer else len(self._creations)
        earlier = bisect_left(equal, end, key=attrgetter("order"))
        # Match the latest creations to the paths, in order.
        if earlier >= len(duplicates):
            return equal[earlier - len(duplicates) + duplicates[here]]
        return equal[earlier - 1] if earlier else None

    def _index(self, name: str) -> dict[Value, list[Creation]]:
        found = defaultdict(list)
        for creation in self._creations.values():
            if creation.message.__type__.descriptor.full_name == name:
                found[self._values[id(creation.message)]].append(creation)
        return found


def _position(code: CodeType, offset: int) -> Place:
    line, _, column, _ = next(islice(code.co_positions(), offset // 2, None))
    return Place(code.co_filename, line or code.co_firstlineno, (column or 0) + 1)
