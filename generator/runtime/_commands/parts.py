"""`Part`: a read-only view of a config, for checks that fit any version of a schema."""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from typing import Any, Literal, NamedTuple, TypeVar

from .._errors import REDACTED, brief, did_you_mean
from .._files.error_lines import Position
from .._loading import cached_property
from .._protobuf.binary import canonical
from .._reflect.fields import Field, Key, as_text, field_of, members_of
from .._reflect.path import At, Path
from .._reflect.registry import payload_of, type_name
from .._reflect.well_known import ANY, DURATION, FREE_FORM, WRAPPERS

T = TypeVar("T")


class Fault(NamedTuple):
    """What a server's check has found."""

    path: Path
    message: str
    severity: Literal["error", "warning"] = "error"
    position: Position | None = None
    """Where it is in the file, if the path does not say."""


class Part:
    """A value in a config, which knows its path. It is true if it is set.

    `part["address.pipe.path"]` goes down, and into the payload of an `Any`. A field that
    the schema lacks is unset. A list or a map iterates over its values.
    """

    def __init__(
        self,
        value: Any,
        parent: "Part | None" = None,
        field: Field | None = None,
        key: Key | None = None,
        is_set: bool = True,
    ) -> None:
        self.parent, self.field, self.key = parent, field, key
        self.name, self.place = (field.name, field.full_name) if field else ("", "")
        """The name and the full name of the field that holds it."""
        self._value, self._is_set = value, is_set
        self._children: dict[str, Part] = {}
        self._is_collection = bool(field and field.shape != "single" and key is None)
        is_message = (field.message if field else value) is not None
        self._message = value if is_message and not self._is_collection else None
        self.type = ""
        """The full name of a message. That of an `Any` is the one in its URL."""
        if self._message is not None:
            self.type = value.DESCRIPTOR.full_name
            if self.type == ANY:
                self.type, self._message = type_name(value.type_url), payload_of(value)

    def __bool__(self) -> bool:
        return self._is_set

    def __getitem__(self, names: str) -> "Part":
        part = self
        for name in names.split("."):
            part = part._child(name)
        return part

    def _child(self, name: str) -> "Part":
        if (child := self._children.get(name)) is None:
            raw = self._message
            if raw is None or not (
                field := members_of(raw.DESCRIPTOR).by_step.get(name)
            ):
                return Part(None, self, is_set=False)
            value = field.get(raw)
            is_set = field.has(raw) if field.has_presence else bool(value)
            child = self._children[name] = Part(value, self, field, None, is_set)
        return child

    @cached_property
    def items(self) -> "list[Part]":
        """The values of a list or a map."""
        if not (self._is_collection and self._is_set and self.parent and self.field):
            return []
        assert self.parent._message is not None
        items = self.field.items(self.parent._message)
        return [Part(value, self, self.field, key) for key, value in items]

    @cached_property
    def fields(self) -> "list[Part]":
        """The fields of a message that are set."""
        found = () if self._message is None else self._message.ListFields()
        return [self._child(field_of(descriptor).step) for descriptor, _ in found]

    def __iter__(self) -> "Iterator[Part]":
        return iter(self.items)

    # Values

    @property
    def text(self) -> str:
        """A string, or the name of an enum value."""
        if self.type in WRAPPERS:
            return self._child("value").text
        if self.field and self.field.enum:
            member = self.field.enum.values_by_number.get(self._value)
            return member.name if member else ""
        return as_text(self._value) if isinstance(self._value, str | bytes) else ""

    @property
    def number(self) -> float:
        """A number or a bool, also in a wrapper; or the seconds of a `Duration`."""
        if self.type == DURATION:
            return self._child("seconds").number + self._child("nanos").number / 1e9
        if self.type in WRAPPERS:
            return self._child("value").number
        return self._value if isinstance(self._value, int | float) else 0

    @property
    def content(self) -> Hashable:
        """Equal for two parts of one type if their values are."""
        if self._is_collection:
            return tuple(item.content for item in self)
        return canonical(self._value) if self.type else self._value

    # The rest of the config

    def within(self, *names: str) -> "Part":
        """The nearest part, from this one up, that is of one of these types or fields."""
        part: Part | None = self
        while part is not None and part.type not in names and part.place not in names:
            part = part.parent
        return Part(None, is_set=False) if part is None else part

    def walk(
        self, skipped: Container[str] = (), scalars: Container[str] | None = None
    ) -> "Iterator[Part]":
        """It and each value that is set in it, except in the `skipped` fields.

        With `scalars`, it gives only messages, and the values of the fields named there.
        """
        pending = [self]
        while pending:
            part = pending.pop()
            if part._is_collection:
                pending += reversed(part.items)
                continue
            yield part
            if part._message is None:
                continue
            for descriptor, _ in reversed(part._message.ListFields()):
                field = field_of(descriptor)
                is_wanted = (
                    field.message or scalars is None or field.full_name in scalars
                )
                if is_wanted and field.full_name not in skipped:
                    pending.append(part._child(field.step))

    @property
    def root(self) -> "Part":
        return self if self.parent is None else self.parent.root

    def once(self, compute: "Callable[[Part], T]") -> T:
        """`compute(self)`, which is kept for later calls."""
        if compute not in self._computed:
            self._computed[compute] = compute(self)
        found: T = self._computed[compute]
        return found

    @cached_property
    def _computed(self) -> dict[object, Any]:
        return {}

    # Reporting

    @property
    def path(self) -> Path:
        """For a field that the schema lacks, that of its parent."""
        if self.parent is None:
            return Path()
        if self.key is not None:
            return Path((*self.parent.path, At(self.key)))
        if not self.field or self.parent.type in FREE_FORM:
            return self.parent.path
        return self.parent.path.to(self.field.path_step)

    def path_from(self, ancestor: "Part") -> str:
        """The rest of its path, to print."""
        return str(self.path).removeprefix(str(ancestor.path)).removeprefix(".")

    def did_you_mean(self, word: str, choices: Iterable[str]) -> str:
        """The end of a message. It is empty for a secret, which it would hint at."""
        return "" if self.path.redacted else did_you_mean(word, choices)

    def quote(self, text: str | None = None) -> str:
        """Its text, or some text from it, for a message. A secret is hidden."""
        return REDACTED if self.path.redacted else brief(text or self.text)

    def error(self, message: str) -> Fault:
        return Fault(self.path, message)

    def warning(self, message: str) -> Fault:
        return Fault(self.path, message, "warning")
