"""Records where each value of a message is written in its file."""

from collections.abc import Iterator
from typing import NamedTuple

from ..._protobuf.types import MessageDescriptor, RawMessage
from ..._reflect.fields import Field
from ..._reflect.path import At, Path, Step
from ..error_lines import Note, Position
from ..syntax.document import Document, Entry, Mapping, Scalar, Sequence


class Location:
    """The place in a file of one field, list element or map entry.

    Locations form a tree. Every written value has one, even a zero, `[]` or a null.
    """

    def __init__(
        self,
        parent: "Location | None",
        step: Step,
        field: Field | None = None,
        entry: Entry | None = None,
        node: Scalar | Sequence | Mapping | None = None,
    ) -> None:
        self.parent, self.step = parent, step
        self.field = field
        """An element has its list's. `None` at the root and in a JSON `Struct`."""
        self.entry = entry
        """The first entry for it, which a YAML merge key may bring from elsewhere."""
        self.node = node
        """The value, with an alias resolved. In the text format it is `None` for a
        list, a map, and a map entry without a value.
        """
        self.message: MessageDescriptor | None = None
        """The type whose fields are its children; in an `Any`, the payload's."""
        self.children: dict[Step, Location] = {}
        """By `Field.step` or `At(key)`, in the order of the file."""
        self.repeats: list[Entry] | None = None
        """In the text format, all the entries of a list or a map."""
        self.inner: tuple[Entry, ...] = ()
        """The entries between `entry` and `node` that have no step in a path: an
        `Any`'s payload and, in the text format, a map's `value` or a `Value`'s member.
        """
        self.is_null = False
        """Whether JSON or YAML gives it as null, even if that is a `Value`'s null."""
        self.is_empty_mapping = False
        """Whether YAML gives `{}` for a type that JSON writes as one value."""

    @property
    def is_list(self) -> bool:
        """Whether its children, if it has any, are a list's elements."""
        is_map = self.field and self.field.key and not isinstance(self.step, At)
        return not is_map and At(0) in self.children

    @property
    def entries(self) -> list[Entry]:
        return self.repeats or ([self.entry] if self.entry else [])

    def with_ancestors(self) -> Iterator["Location"]:
        """This location and its ancestors, up to the root."""
        location: Location | None = self
        while location:
            yield location
            location = location.parent

    def tree(self) -> list["Location"]:
        """This location and all inside it: parents first, in the order of the file."""
        found, pending = [], [self]
        while pending:
            found.append(location := pending.pop())
            pending += reversed(location.children.values())
        return found

    @property
    def path(self) -> Path:
        steps = [location.step for location in self.with_ancestors() if location.parent]
        return Path(reversed(steps))

    def nearest(self, path: Path) -> "Location":
        """The location of `path`, or else that of its nearest parent that is written."""
        location = self
        for step in path:
            if step not in location.children:
                break
            location = location.children[step]
        return location


class DecodedFile(NamedTuple):
    """A file's message, with its syntax tree and the location of each value."""

    raw: RawMessage
    document: Document
    root: Location
    warnings: list[Note]
    """What other readers may refuse or read differently."""
    strict_errors: list[Note]
    """What `load` accepts but the format's own reader refuses."""
    at: tuple[str | int, ...]
    """The keys and indices that lead to the message, if it is not the whole document."""

    def place(self, path: Path) -> Position:
        """Returns where a field or element starts, or else its nearest parent."""
        location = self.root.nearest(path)
        start = location.entry.start if location.entry else self.document.start
        if location.entry and not location.entry.key:
            start = location.entry.value.start
        return self.document.place(start)
