"""What is certain about an argument, and what is wrong with a value that is certain."""

import math
import struct
from collections.abc import Iterator

from mypy.constant_fold import constant_fold_expr
from mypy.nodes import BytesExpr, Expression, RefExpr, Var
from mypy.types import (
    Instance,
    LiteralType,
    NoneType,
    ProperType,
    TupleType,
    Type,
    TypedDictType,
    flatten_nested_unions,
    get_proper_type,
    get_proper_types,
)

from ..model.bounds import INTEGERS, Bounds, Number
from .facts import Facts

Constant = int | float | str | bytes

_PYTHON: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(INTEGERS, int),
    **dict.fromkeys(("float", "double"), (int, float)),
    "string": str,
    "bytes": bytes,
}


def constant(expression: Expression, module: str) -> Constant | None:
    """The value of a literal, of arithmetic on literals, or of a `Final` name."""
    if isinstance(expression, BytesExpr):  # mypy keeps its repr, without the quotes.
        return expression.value.encode().decode("unicode_escape").encode("latin-1")
    value = constant_fold_expr(expression, module)
    if isinstance(expression, RefExpr) and isinstance(expression.node, Var):
        variable = expression.node
        if variable.is_final and not (variable.info and variable.info.is_enum):
            value = variable.final_value
    return None if isinstance(value, complex) else value


def _alternatives(given: Type) -> list[ProperType]:
    return get_proper_types(flatten_nested_unions([given]))


def is_bool(given: Type) -> bool:
    """`bool | None` too: whatever that sets is a `bool`."""
    classes = [
        item.fallback if isinstance(item, LiteralType) else item
        for item in _alternatives(given)
        if not isinstance(item, NoneType)
    ]
    return bool(classes) and all(
        isinstance(item, Instance) and item.type.fullname == "builtins.bool"
        for item in classes
    )


def is_none(given: Type) -> bool:
    return isinstance(get_proper_type(given), NoneType)


def is_never_none(given: Type) -> bool:
    classes = Instance | LiteralType | TupleType | TypedDictType
    items = _alternatives(given)
    return bool(items) and all(isinstance(item, classes) for item in items)


def is_number(facts: Facts) -> bool:
    return facts.get("type") in (*INTEGERS, "float", "double")


def is_of_type(value: Constant, facts: Facts) -> bool:
    """If not, mypy has said so already."""
    return isinstance(value, _PYTHON.get(facts.get("type", ""), ()))


def overflow(value: Constant, facts: Facts) -> str | None:
    """The end of a sentence about the field, if its type cannot hold the value."""
    kind = facts["type"]
    if isinstance(value, str | bytes):
        return None
    if kind in INTEGERS:
        if INTEGERS[kind].admits(value):
            return None
        return f"({kind}) holds {INTEGERS[kind].words()}, not {_given(value, facts)}"
    if math.isinf(_stored(value, kind)) and abs(value) != math.inf:
        return f"({kind}) cannot hold {_given(value, facts)}"
    return None


def broken_rules(value: Constant, facts: Facts) -> Iterator[str]:
    """Ends of sentences about the field. Text is not repeated: it may be a secret."""
    if facts.get("zero_passes") and not value:
        return
    kind = facts["type"]
    allowed, refused = facts.get("allowed", []), facts.get("refused", [])
    if isinstance(value, str | bytes):
        yield from wrong_length(len(value), facts)
        if isinstance(value, str):
            size = len(value.encode(errors="surrogatepass"))
            yield from _outside(size, facts.get("utf8_length", {}), "utf8")
        is_allowed, is_refused, got = value in allowed, value in refused, ""
    else:
        number, got = _stored(value, kind), f", not {_given(value, facts)}"
        stated = facts.get("range", {})
        bounds = Bounds(**{name: _stored(n, kind) for name, n in stated.items()})
        if not bounds.admits(number):
            yield f"must be {Bounds(**stated).words(_spell)}{got}"
        is_allowed, is_refused = (
            any(number == _stored(n, kind) for n in listed if not isinstance(n, str))
            for listed in (allowed, refused)
        )
    if allowed and not is_allowed:
        yield f"must be {' or '.join(map(_spell, allowed))}{got}"
    if is_refused:
        yield f"must not be {' or '.join(map(_spell, refused))}"


def wrong_length(length: int, facts: Facts) -> Iterator[str]:
    if length or not facts.get("zero_passes"):
        yield from _outside(length, facts.get("length", {}), facts["type"])


def _outside(length: int, stated: dict[str, Number], kind: str) -> Iterator[str]:
    low, high = stated.get("gte", 0), stated.get("lte", math.inf)
    if length == 0 and low == 1:
        yield "must not be empty"
    elif not low <= length <= high:
        yield f"must have {Bounds(**stated).length_words(kind)}, not {length}"


def _stored(number: Number, kind: str) -> Number:
    """The number as a field of that type keeps it."""
    try:
        if kind == "float":
            return float(struct.unpack("<f", struct.pack("<f", float(number)))[0])
        return float(number) if kind == "double" else number
    except OverflowError:
        return math.inf


def _given(value: Number, facts: Facts) -> str:
    return "<redacted>" if facts.get("secret") else _spell(value)


def _spell(value: Number | str) -> str:
    if isinstance(value, int) and value.bit_length() > 128:
        return f"a number of {value.bit_length()} bits"
    return repr(value) if isinstance(value, str) else str(value).removesuffix(".0")
