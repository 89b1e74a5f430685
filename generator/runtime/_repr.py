"""Writes a message as the constructor call that makes it."""

import math
from collections.abc import Mapping
from typing import Any

from ._descriptors import is_map
from ._scalars import round_to_float

_TYPE_FLOAT = 2


def constructor_call(message: Any) -> str:
    kind = message.__type__
    arguments = []
    for field, _ in message.__pb__.ListFields():
        if not field.is_extension:
            value = kind.fields[field.number].get(message.__pb__)
            arguments.append(f"{kind.python_name(field)}={_literal(field, value)}")
    return f"{type(message).__qualname__}({', '.join(arguments)})"


def _literal(field: Any, value: Any) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join([_literal(field, item) for item in value])}]"
    if isinstance(value, Mapping) and is_map(field):
        inner = field.message_type.fields_by_name["value"]
        entries = [f"{key!r}: {_literal(inner, item)}" for key, item in value.items()]
        return f"{{{', '.join(entries)}}}"
    if isinstance(value, float):
        if not math.isfinite(value):
            return f"float('{value}')"
        return repr(shortest_float(value) if field.type == _TYPE_FLOAT else value)
    return repr(value)


def shortest_float(value: float) -> float:
    """The number with the fewest digits that rounds to the same 32-bit float."""
    candidates = (float(f"{value:.{digits}g}") for digits in range(1, 10))
    return next((c for c in candidates if round_to_float(c) == value), value)
