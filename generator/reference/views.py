"""What the templates print. Every string here is Markdown, unless it says otherwise."""

from collections.abc import Sequence
from typing import NamedTuple

Row = tuple[str, str, str]
"""A signature, the classes that have it, and what it does."""


class Member(NamedTuple):
    """A field, oneof, extension or RPC."""

    heading: str
    link: str
    type: str
    number: str
    summary: str
    declaration: str
    body: str
    rows: list[Row]


class Type(NamedTuple):
    """A message, enum or service, or the extensions of a file."""

    kind: str
    heading: str
    link: str
    summary: str
    body: str
    members: Sequence[Member] = ()
    extensions: Sequence[Member] = ()
    values: Sequence[Row] = ()  # name, number and comment
    nested: Sequence["Type"] = ()
    name: str = ""  # plain text, as are the keywords
    keywords: Sequence[str] = ()
    rows: Sequence[Row] = ()
    is_closed: bool = False
    used_by: Sequence[str] = ()

    def descendants(self) -> list["Type"]:
        return [t for child in self.nested for t in (child, *child.descendants())]
