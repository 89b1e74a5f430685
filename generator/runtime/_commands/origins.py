"""Which line of a Python config made which message. Only the command notes this."""

import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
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

_MOST_CALLERS = 20

Value = tuple[str, bytes]


class Made(NamedTuple):
    order: int
    message: Message
    calls: list[tuple[CodeType, int]]
    """The user's frames, innermost first, each with the offset of its call."""
    keywords: Mapping[str, object]
    original: Message | None
    """What `replace` was called on."""


def _value(raw: RawMessage) -> Value:
    return type(raw).DESCRIPTOR.full_name, canonical(raw)


class Parts:
    """The messages in a message, by path. A payload stands for its `Any`."""

    def __init__(self, root: RawMessage) -> None:
        self.values = {
            node.path: _value(node.raw) for node in walk(root, outside_free_form)
        }
        self.twins: dict[Value, dict[Path, int]] = defaultdict(dict)
        """Those that are equal, numbered."""
        for path, value in self.values.items():
            self.twins[value][path] = len(self.twins[value])


class Origins:
    """A message has no room for its line, so those that are made are all kept."""

    def __init__(self, is_users: Callable[[str], bool]) -> None:
        self._is_users = OnDemand(is_users)
        self._made: dict[int, Made] = {}
        self._parts: dict[int, Parts] = {}
        self._by_value = OnDemand(self._index)
        self._values = OnDemand[int, Value](
            lambda key: _value(raw_of(self._made[key].message))
        )

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Notes each call of a constructor, `replace` and `build` within the block."""
        new, replace = vars(Message)["__new__"], Message.__replace__

        def noted_new(cls: type[Message], /, **fields: object) -> Message:
            return self._note(new(cls, **fields), fields)

        def noted_replace(message: Message, /, **changes: object) -> Message:
            return self._note(replace(message, **changes), changes, message)

        def noted(build: Callable[[Builder], Message]) -> Callable[[Builder], Message]:
            return lambda builder: self._note(build(builder), {})

        wrappers = {
            (Message, "__new__"): staticmethod(noted_new),
            (Message, "__replace__"): noted_replace,
            (Builder, "build"): noted(Builder.build),
            (Builder, "build_partial"): noted(Builder.build_partial),
        }
        originals = {(cls, name): vars(cls)[name] for cls, name in wrappers}
        try:
            for (cls, name), wrapper in wrappers.items():
                setattr(cls, name, wrapper)
            yield
        finally:
            for (cls, name), original in originals.items():
                setattr(cls, name, original)

    def _note(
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
                if code.co_name == "<module>" or len(calls) > _MOST_CALLERS:
                    break
            frame = frame.f_back
        if calls:
            made = Made(len(self._made), message, calls, keywords, original)
            self._made[id(message)] = made
        return message

    def calls(self, root: Message, path: Path) -> list[Place]:
        """File, line and column of the call that made the innermost message on `path`,
        and of the calls that led to it. Empty if no noted call made any."""
        if id(root) not in self._parts:
            self._parts[id(root)] = Parts(raw_of(root))
        parts = self._parts[id(root)]
        found = parent = self._made.get(id(root))
        start = 0
        for end in range(1, len(path) + 1):
            here = Path(path[:end])
            if value := parts.values.get(here):
                made = parent and self._argument(parent, path[start:end])
                if not made or self._values[id(made.message)] != value:
                    made = self._equal(value, parts.twins[value], here, found)
                found, parent, start = made or found, made, end
        return [_position(*call) for call in found.calls] if found else []

    def _argument(self, parent: Made, steps: tuple[Step, ...]) -> Made | None:
        """The message that a call was given for a field, or for one of its elements."""
        name = parent.message.__type__.python_names.get(str(steps[0]), "")
        while name not in parent.keywords and id(parent.original) in self._made:
            parent = self._made[id(parent.original)]
        given = parent.keywords.get(name)
        with suppress(LookupError):
            if isinstance(step := steps[-1], At):
                if isinstance(given, dict):
                    given = given.get(step.key)
                elif isinstance(given, list | tuple) and isinstance(step.key, int):
                    given = given[step.key]
        return self._made.get(id(given))

    def _equal(
        self, value: Value, twins: dict[Path, int], here: Path, outer: Made | None
    ) -> Made | None:
        """Builders, overlays and the like copy what they get, so this goes by value."""
        if value[0].startswith("google.protobuf."):
            return None  # Most come from plain values, and are equal only by chance.
        equal = self._by_value[value[0]].get(value, [])
        end = outer.order if outer else len(self._made)
        earlier = bisect_left(equal, end, key=attrgetter("order"))
        if earlier >= len(twins):  # The last few, in the order of their places.
            return equal[earlier - len(twins) + twins[here]]
        return equal[earlier - 1] if earlier else None

    def _index(self, name: str) -> dict[Value, list[Made]]:
        found = defaultdict(list)
        for made in self._made.values():
            if made.message.__type__.descriptor.full_name == name:
                found[self._values[id(made.message)]].append(made)
        return found


def _position(code: CodeType, offset: int) -> Place:
    line, _, column, _ = next(islice(code.co_positions(), offset // 2, None))
    return Place(code.co_filename, line or code.co_firstlineno, (column or 0) + 1)
