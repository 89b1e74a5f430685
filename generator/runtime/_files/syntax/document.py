"""The syntax tree that JSON, YAML and the text format share.

`start` and `end` are offsets into the text, with no white space or comment at either
end. Nodes compare by identity.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple, TypeAlias

from ..error_lines import SourceText
from ..formats import Syntax


class Scalar:
    """A string, number or name. YAML's bare `key:` has an empty one after the colon."""

    # Python shares small numbers, so a size takes less memory than an end.
    __slots__ = ("size", "start", "style", "text")

    def __init__(
        self, start: int, end: int, text: str, style: Literal["bare", "quoted", "block"]
    ) -> None:
        self.start, self.size = start, end - start
        self.text = text
        """The unescaped value. Bytes that are not UTF-8 are `surrogateescape`d."""
        self.style = style
        """YAML's `!!str 1` counts as quoted. A block is YAML's `|` or `>`."""

    @property
    def end(self) -> int:
        return self.start + self.size


@dataclass(slots=True, eq=False)
class _Collection:
    start: int
    end: int
    entries: list["Entry"]
    flow: bool = True
    """False for a YAML block, and for the root of the text format."""


class Sequence(_Collection):
    """A list, such as `[1, 2]` or YAML's lines that start with `-`."""

    __slots__ = ()


class Mapping(_Collection):
    """Keys with values, such as `{a: 1}` or YAML's `a: 1` lines."""

    __slots__ = ()


@dataclass(slots=True, eq=False)
class Alias:
    """A reference to a YAML anchor: `*name`."""

    start: int
    end: int
    target: Scalar | Sequence | Mapping


Node: TypeAlias = Scalar | Sequence | Mapping | Alias


@dataclass(slots=True, eq=False)
class Entry:
    """A key with its value, or a list element with its dash. A `,` or `;` is left out."""

    start: int
    key: Node | None
    value: Node

    @property
    def end(self) -> int:
        return self.value.end


class Merge(Entry):
    """A YAML merge key: `<<: *defaults`."""

    __slots__ = ()


class Ignored(Entry):
    """An `!ignore key: ...` entry, which Envoy allows as a place to define anchors."""

    __slots__ = ()


_NULLS = frozenset(["", "~", "null", "Null", "NULL"])


def is_null(node: Node) -> bool:
    """Whether a JSON or YAML node is null. The text format has no null."""
    return type(node) is Scalar and node.text in _NULLS and node.style == "bare"


def resolved(node: Node) -> Scalar | Sequence | Mapping:
    return node.target if isinstance(node, Alias) else node


def entries_of(node: Node | None) -> list[Entry]:
    return node.entries if isinstance(node, _Collection) else []


def entries_in(node: Node | None) -> Iterator[Entry]:
    """Yields the entries of `node` at any depth, in the order of the text."""
    pending = entries_of(node)[::-1]
    while pending:
        entry = pending.pop()
        yield entry
        pending += entries_of(entry.value)[::-1]


def entry_named(node: Node, key: str) -> Entry | None:
    """Returns a mapping's entry with this key, which a merge key may bring."""
    entries = entries_of(resolved(node))
    for entry in entries:
        if entry.key and getattr(resolved(entry.key), "text", None) == key:
            return entry
    for merged in (resolved(entry.value) for entry in entries if type(entry) is Merge):
        is_list = isinstance(merged, Sequence)
        for source in [e.value for e in entries_of(merged)] if is_list else [merged]:
            if found := entry_named(source, key):
                return found
    return None


def entry_at(node: Node | None, keys: tuple[str | int, ...]) -> Entry | None:
    """Returns the entry that keys and valid indices lead to."""
    entry = None
    for key in keys:
        if not node:
            return None
        if isinstance(key, int):
            entry = entries_of(resolved(node))[key]
        else:
            entry = entry_named(node, key)
        node = entry.value if entry else None
    return entry


def skip(pattern: re.Pattern[str], text: str, offset: int) -> int:
    """Returns the offset past `pattern`, or `offset` if it does not match there."""
    match = pattern.match(text, offset)
    return match.end() if match else offset


class Properties(NamedTuple):
    """The `&anchor` and `!tag` before a YAML node, whose own span leaves them out."""

    start: int
    end: int
    anchor: str | None
    tag: str | None


class Document(SourceText):
    """A parsed file. Each format's subclass implements `read`."""

    format: ClassVar[Syntax]

    def __init__(self, text: str, first_line: int = 1) -> None:
        super().__init__(text, first_line)
        self.properties: dict[Node, Properties] = {}
        self.strict_errors: list[tuple[int, str]] = []
        """The offset and cause of each thing that we accept but protoc refuses."""
        self.root = self.read()
        """`None` for JSON or YAML without a value."""

    def read(self) -> Node | None:
        """Parses the text, or raises `SourceError`."""
        raise NotImplementedError

    def comment_spans(self) -> Iterator[tuple[int, int]]:
        """Yields each comment's span, from its `#` to the end of its line."""
        return iter(())
