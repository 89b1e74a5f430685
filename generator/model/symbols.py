"""Annotations as trees of symbols, which each output spells in its own way.

Whether `str` can be spelled `str` depends on the names around it, and the reference
spells it differently again, so the model leaves that open.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

PROTO, OR_BUILDER, _NESTED_BUILDER = "proto", "proto_or_builder", "proto_builder"
"""The modules of a generated type, its `OrBuilder` and its builder, by full name."""


class Annotation(NamedTuple):
    """`name[arguments]`, or the union of `arguments`."""

    # A standard module, `.` plus a module of the support code, one of the three
    # above, or empty where `name` stands as it is.
    module: str
    name: str
    arguments: tuple[Annotation, ...] = ()

    @property
    def is_union(self) -> bool:
        return self.name == "|"

    @property
    def head(self) -> Annotation:
        return Annotation(self.module, self.name)

    def of(self, *arguments: Annotation) -> Annotation:
        return Annotation(self.module, self.name, arguments)

    def __or__(self, other: Annotation) -> Annotation:
        return union(self, other)


class Spelled(dict[Annotation, str]):
    """Maps an annotation to its text. Symbols are spelled once, in reading order."""

    def __init__(self, spell_symbol: Callable[[Annotation], str]) -> None:
        self._spell_symbol = spell_symbol

    def __missing__(self, annotation: Annotation) -> str:
        module, name, arguments = annotation
        if name == "|":
            text = " | ".join(map(self.__getitem__, arguments))
        elif arguments:
            head = self[annotation.head]
            text = f"{head}[{', '.join(map(self.__getitem__, arguments))}]"
        elif module == _NESTED_BUILDER:
            text = f"{self[generated(name)]}.Builder"
        else:
            text = self._spell_symbol(annotation) if module else name
        self[annotation] = text
        return text


def verbatim(text: str) -> Annotation:
    return Annotation("", text)


def union(*members: Annotation) -> Annotation:
    flat = [part for m in members for part in (m.arguments if m.is_union else [m])]
    return Annotation("", "|", tuple(flat))


def literal(*texts: str) -> Annotation:
    return Annotation("typing", "Literal", tuple(verbatim(f'"{t}"') for t in texts))


def function(takes: Annotation, gives: Annotation) -> Annotation:
    return Annotation("collections.abc", "Callable", (verbatim("").of(takes), gives))


def generated(full_name: str) -> Annotation:
    return Annotation(PROTO, full_name)


def or_builder(full_name: str) -> Annotation:
    return Annotation(OR_BUILDER, full_name)


def builder_of(full_name: str) -> Annotation:
    return Annotation(_NESTED_BUILDER, full_name)


NONE, ELLIPSIS = verbatim("None"), verbatim("...")
BOOL, BYTES, FLOAT, INT, STR, TUPLE = (
    Annotation("builtins", name)
    for name in ("bool", "bytes", "float", "int", "str", "tuple")
)
ASYNC_ITERABLE, ASYNC_ITERATOR, ITERABLE, ITERATOR, MAPPING = (
    Annotation("collections.abc", name)
    for name in ("AsyncIterable", "AsyncIterator", "Iterable", "Iterator", "Mapping")
)
SELF = Annotation("typing", "Self")
DATETIME, TIMEDELTA = (Annotation("datetime", n) for n in ("datetime", "timedelta"))
OBJECT = Annotation("builtins", "object")

# Names of the support code.
ANY_MESSAGE, BUILDER = Annotation(".", "AnyMessage"), Annotation(".", "Builder")
JSON_VALUE, LIST_LIKE = Annotation(".", "JsonValue"), Annotation(".", "ListLike")
MESSAGE, REPEATED = Annotation(".", "Message"), Annotation(".", "Repeated")
NUMBER_ARRAY = Annotation(".", "NumberArray")
BOOL_LIKE, BYTES_LIKE, FLOAT_LIKE, INT_LIKE = (
    Annotation(".", f"{name}Like") for name in ("Bool", "Bytes", "Float", "Int")
)
