"""Where each value of a message is written in its document."""

from collections.abc import Iterator
from typing import NamedTuple

from ..._protobuf.types import MessageDescriptor, RawMessage
from ..._reflect.fields import Field
from ..._reflect.path import At, Path, Step
from ..error_lines import Note, Position
from ..syntax.document import Document, Entry, Mapping, Scalar, Sequence


class Location:
    """What a file writes for one path: a field, an element or a map's entry.

    There is one for all that is written, zeros, `[]` and nulls included.
    """

    def __init__(
        self,
        parent: "Location | None",
        step: Step,
        field: Field | None,
        entry: Entry | None,
        node: Scalar | Sequence | Mapping | None,
    ) -> None:
        self.parent, self.step = parent, step
        self.field = field
        """Of an element too. `None` at the root and inside a JSON or YAML `Struct`."""
        self.entry = entry
        """The first that writes it. A YAML merge key can bring it from elsewhere."""
        self.node = node
        """The value, past any alias. `None` for a list or a map of the text format,
        and for a map's entry that leaves its value out."""
        self.message: MessageDescriptor | None = None
        """The type whose fields are its children; in an `Any`, the payload's."""
        self.children: dict[Step, Location] = {}
        """By `Field.step` or `At(key)`, in the order of the file."""
        self.repeats: list[Entry] | None = None
        """In the text format, all the entries of a list or a map."""
        self.inner: tuple[Entry, ...] = ()
        """The entries between `entry` and `node`, which a path does not name: a
        payload, and in the text format a map's `value` and the member of a `Value`."""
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

    def lineage(self) -> Iterator["Location"]:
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
        return Path(
            [location.step for location in self.lineage() if location.parent][::-1]
        )

    def nearest(self, path: Path) -> "Location":
        """The location of `path`, or else that of its nearest parent that is written."""
        location = self
        for step in path:
            if step not in location.children:
                break
            location = location.children[step]
        return location


class DecodedFile(NamedTuple):
    raw: RawMessage
    document: Document
    root: Location
    warnings: list[Note]
    """What other readers may refuse or read differently."""
    strict_errors: list[Note]
    """What `load` takes, and the format's own reader refuses."""

    def place(self, path: Path) -> Position:
        """Where a field's name or an element starts; if absent, where its parent does."""
        location = self.root.nearest(path)
        start = location.entry.start if location.entry else self.document.start
        if location.entry and not location.entry.key:
            start = location.entry.value.start
        return self.document.place(start)
