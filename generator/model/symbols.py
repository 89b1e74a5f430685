"""Annotations as text with `${module:name}` holes, which each output fills in.

Whether `str` can be spelled `str` depends on the names around it, and the reference
spells it differently again, so the model leaves that open. The module is a standard
one, `.` plus a module of the support code, or `proto` for a generated type.
"""

import re

HOLE = re.compile(r"\$\{([\w.]+):([\w.]+)\}")


def symbol(module: str, name: str) -> str:
    return f"${{{module}:{name}}}"


def generated(full_name: str) -> str:
    return symbol("proto", full_name)


def or_builder(full_name: str) -> str:
    return symbol("proto_or_builder", full_name)


BOOL, BYTES, FLOAT, INT, STR, TUPLE, TYPE = (
    symbol("builtins", name)
    for name in ("bool", "bytes", "float", "int", "str", "tuple", "type")
)
ASYNC_ITERABLE, ASYNC_ITERATOR, CALLABLE, ITERABLE, ITERATOR, MAPPING = (
    symbol("collections.abc", name)
    for name in (
        "AsyncIterable",
        "AsyncIterator",
        "Callable",
        "Iterable",
        "Iterator",
        "Mapping",
    )
)
LITERAL, SELF = symbol("typing", "Literal"), symbol("typing", "Self")
DATETIME, TIMEDELTA = symbol("datetime", "datetime"), symbol("datetime", "timedelta")
BUILDER, JSON_VALUE, LIST_LIKE, MESSAGE, REPEATED = (
    symbol(".", name)
    for name in ("Builder", "JsonValue", "ListLike", "Message", "Repeated")
)
