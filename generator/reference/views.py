"""What the templates print. Every string here is Markdown, unless it says otherwise."""

from collections.abc import Sequence
from typing import NamedTuple

Entry = tuple[str, str]
"""A signature and what it does, both as HTML."""


class Accessors(NamedTuple):
    """Folded away until the reader asks."""

    title: str  # HTML
    groups: dict[str, list[Entry]]  # by what has them
    search_words: str  # the Python names alone, as signatures would swell the index


class Choices(NamedTuple):
    """What an `Any` may hold."""

    title: str
    items: list[str]
    example: str = ""  # Python


class Definition(NamedTuple):
    """A name of the support code."""

    heading: str
    code: str  # Python
    body: str
    groups: dict[str, list[Entry]]


class Member(NamedTuple):
    """A field, oneof, extension or RPC."""

    heading: str
    link: str
    type: str
    number: str
    summary: str
    declaration: str
    body: str
    accessors: Accessors
    facts: Sequence[str]
    choices: Choices | None = None


class Type(NamedTuple):
    """A message, enum or service, or the extensions of a file."""

    kind: str
    heading: str
    link: str
    summary: str
    body: str
    facts: Sequence[str] = ()
    members: Sequence[Member] = ()
    extensions: Sequence[Member] = ()
    rows: Sequence[tuple[str, str, str]] = ()  # an enum's values, a service's classes
    nested: Sequence["Type"] = ()
    name: str = ""  # plain text, as are the keywords
    keywords: Sequence[str] = ()
    methods: Accessors | None = None
    is_closed: bool = False
    used_by: Sequence[str] = ()

    def descendants(self) -> list["Type"]:
        return [t for child in self.nested for t in (child, *child.descendants())]
