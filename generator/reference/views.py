"""The values that the templates print. A string is Markdown, unless a comment says not."""

from collections.abc import Sequence
from typing import NamedTuple

SignatureGroups = dict[str, list[tuple[str, str]]]
"""Signatures, each with what it does, as HTML. A key says which class has them."""


class AccessorList(NamedTuple):
    """The signatures under a field or a message, which are folded away at first."""

    title: str  # HTML
    groups: SignatureGroups
    search_words: str  # the Python names alone, as signatures would swell the index


class AnyHint(NamedTuple):
    """A list of what an `Any` may hold."""

    title: str
    items: list[str]
    example: str = ""  # Python


class MemberView(NamedTuple):
    """A field, oneof, extension or RPC: its row in a table, and then its own section."""

    heading: str
    link: str
    summary: str
    body: str
    type: str
    declaration: str
    accessors: AccessorList
    facts: Sequence[str]  # lines such as `**Default:** 0`
    number: int | str = ""
    hint: AnyHint | None = None


class TypeView(NamedTuple):
    """A message, enum or service, or the extensions of a file."""

    kind: str
    heading: str
    summary: str = ""
    body: str = ""
    link: str = ""
    facts: Sequence[str] = ()
    members: Sequence[MemberView] = ()
    extensions: Sequence[MemberView] = ()
    rows: Sequence[tuple[str, ...]] = ()  # an enum's values, or a service's classes
    nested: Sequence["TypeView"] = ()  # at every depth, parents first
    name: str = ""  # plain text
    keywords: Sequence[str] = ()  # the constructor's, as plain text
    methods: AccessorList | None = None
    is_closed: bool = False
    used_by: Sequence[str] = ()
