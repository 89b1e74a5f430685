"""The nodes of a document. `start` and `end` are offsets into its text.

A span has no white space or comment at either end. Nodes compare by identity.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple, TypeAlias

from ..._loading import cached_property
from ..._protobuf.binary import MAX_DEPTH as MAX_DEPTH
from ..._protobuf.binary import TOO_DEEP as TOO_DEEP
from ..error_lines import Position
from ..formats import Syntax


class Scalar:
    """A bare YAML `key:` is an empty one, just after the colon."""

    # Python shares small numbers, so a size takes less memory than an end.
    __slots__ = ("start", "size", "text", "style")

    def __init__(
        self, start: int, end: int, text: str, style: Literal["bare", "quoted", "block"]
    ) -> None:
        self.start, self.size = start, end - start
        self.text = text
        """Without quotes and escapes. Bytes that are not UTF-8 are `surrogateescape`d."""
        self.style = style
        """How it reads, so YAML's `!!str 1` is quoted. A block is YAML's `|` or `>`."""

    @property
    def end(self) -> int:
        return self.start + self.size


@dataclass(slots=True, eq=False)
class Sequence:
    start: int
    end: int
    entries: list["Entry"]
    flow: bool = True
    """Whether it is in brackets, and not laid out by indentation."""


@dataclass(slots=True, eq=False)
class Mapping:
    start: int
    end: int
    entries: list["Entry"]
    flow: bool = True
    """Whether it is in braces, or is the brace-less pair of YAML's `[a: 1]`."""


@dataclass(slots=True, eq=False)
class Alias:
    """YAML's `*name`."""

    start: int
    end: int
    target: Scalar | Sequence | Mapping


Node: TypeAlias = Scalar | Sequence | Mapping | Alias


@dataclass(slots=True, eq=False)
class Entry:
    """A key with its value, or an element with its dash; never the `,` or `;` after."""

    start: int
    key: Node | None
    value: Node

    @property
    def end(self) -> int:
        return self.value.end


class Merge(Entry):
    """YAML's `<<: ...`."""

    __slots__ = ()


class Ignored(Entry):
    """Envoy's `!ignore key: ...`, which is only there to hold anchors."""

    __slots__ = ()


_NULLS = frozenset(["", "~", "null", "Null", "NULL"])


def is_null(node: Node) -> bool:
    """In JSON or YAML; the text format has no null."""
    return type(node) is Scalar and node.text in _NULLS and node.style == "bare"


def resolved(node: Node) -> Scalar | Sequence | Mapping:
    return node.target if isinstance(node, Alias) else node


def entries_in(node: Node | None) -> Iterator[Entry]:
    """Every entry that is written inside `node`, in order, parents first."""
    pending = node.entries[::-1] if isinstance(node, Sequence | Mapping) else []
    while pending:
        entry = pending.pop()
        yield entry
        if isinstance(entry.value, Sequence | Mapping):
            pending += entry.value.entries[::-1]


BOM = "\ufeff"
LINE_END = re.compile(r"\r\n?|\n")
MAX_LEVELS = 2 * MAX_DEPTH + 10  # A list of messages takes two for each level.


class Malformed(Exception):
    """An error after which the rest cannot be read.

    Its cause quotes no value, since only a schema can tell which ones are secret.
    """

    def __init__(self, place: Position, cause: str) -> None:
        super().__init__(f"{place.line}:{place.column}: {cause}")
        self.place, self.cause = place, cause


class Properties(NamedTuple):
    """The `&anchor` and `!tag` before a YAML node, whose own span leaves them out."""

    start: int
    end: int
    anchor: str | None
    tag: str | None


class Document:
    """A text and its nodes. Each format's subclass reads, or raises `Malformed`."""

    format: ClassVar[Syntax]

    def __init__(self, text: str) -> None:
        self.text = text
        """As it was saved, with its BOM and line ends."""
        self.start = int(text.startswith(BOM))
        self.properties: dict[Node, Properties] = {}
        self.flaws: list[tuple[int, str]] = []
        """The offset and cause of what is read here, but refused by other readers."""
        self.root = self.read()
        """`None` for JSON or YAML without a value."""

    def read(self) -> Node | None:
        raise NotImplementedError

    def comment_spans(self) -> Iterator[tuple[int, int]]:
        """Each from its `#` to the end of its line, in order."""
        return iter(())

    @cached_property
    def line_starts(self) -> list[int]:
        return [self.start, *(match.end() for match in LINE_END.finditer(self.text))]

    def place(self, offset: int) -> Position:
        line = bisect_right(self.line_starts, offset, lo=1)
        return Position(line, offset - self.line_starts[line - 1] + 1)

    def malformed(self, offset: int, cause: str) -> Malformed:
        return Malformed(self.place(offset), cause)
