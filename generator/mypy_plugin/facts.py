"""Reads what `model/stub_facts.py` wrote into a message's stub."""

import json
from functools import lru_cache
from typing import NamedTuple, TypedDict

from mypy.nodes import TypeInfo, Var

from ..model.accessors import ACCESSORS, Kind
from ..model.bounds import Number

_ATTRIBUTE = "__checks__"
_KINDS = {"repeated": Kind.SCALAR_LIST, "map": Kind.SCALAR_MAP | Kind.MESSAGE_MAP}
_SINGLE = Kind.PLAIN | Kind.OPTIONAL | Kind.MESSAGE


class Facts(TypedDict, total=False):
    """About a field, or its keys or values. `Rules` explains the first nine."""

    type: str
    range: dict[str, Number]
    length: dict[str, Number]
    utf8_length: dict[str, Number]
    allowed: list[Number | str]
    refused: list[Number | str]
    zero_passes: bool
    keys: "Facts"
    values: "Facts"
    secret: bool  # errors must not show its value
    oneof: str
    deprecated: str  # the field's full name
    name: str  # its proto name, if any of its Python names is irregular
    renamed: dict[str, str]  # those names, by role


class Setter(NamedTuple):
    """A builder's method: its field, its row of the accessor table, and what it takes."""

    keyword: str
    role: str
    takes: tuple[str, ...]


class MessageFacts(NamedTuple):
    """All that a stub's `__checks__` says of one message."""

    name: str
    source: str  # the full name of the attribute that held them
    fields: dict[str, Facts]  # by keyword
    setters: dict[str, Setter]  # by the builder's method


def facts_of(info: TypeInfo) -> MessageFacts | None:
    symbol = info.names.get(_ATTRIBUTE)
    node = symbol.node if symbol else None
    if not isinstance(node, Var):
        return None
    # In an enum, mypy keeps a constant's value only in its type.
    literal = getattr(node.type, "last_known_value", None)
    if not isinstance(text := literal.value if literal else node.final_value, str):
        return None
    if not any(".protobuilders." in base.fullname for base in info.mro[1:]):
        return None
    name = info.fullname.removeprefix(f"{info.module_name}.")
    return _parse(name, f"{info.fullname}.{_ATTRIBUTE}", text)


@lru_cache(maxsize=4096)
def _parse(name: str, source: str, text: str) -> MessageFacts:
    fields: dict[str, Facts] = json.loads(text)
    setters = {}
    for keyword, facts in fields.items():
        kinds = _KINDS.get(facts.get("type", ""), _SINGLE)
        for row in ACCESSORS if "type" in facts else ():
            if row.kinds & kinds and row.takes and row.role != "remove":
                regular = row.pattern.format(facts.get("name", keyword))
                method = facts.get("renamed", {}).get(row.role, regular)
                takes = tuple(what for _, what in row.takes)
                setters[method] = Setter(keyword, row.role, takes)
    return MessageFacts(name, source, fields, setters)
