"""Reads one JSON or YAML scalar by the type of its field, or raises `ValueError`.

It also finds the YAML scalars that other readers would refuse or read differently.
"""

import math
import re
from collections.abc import Callable
from decimal import Decimal

from ..._formats.json_format import (
    DECIMAL,
    NOT_FINITE,
    STRING_FORMS,
    from_base64,
    standard_time,
    string_form_hint,
)
from ..._protobuf.types import EnumDescriptor, EnumValueDescriptor, RawMessage
from ..._reflect.fields import Field, Type
from ..._reflect.scalars import Integer, round_to_float, scalar_codec
from ..._reflect.well_known import NULL_VALUE, TIMESTAMP
from ..syntax.document import Mapping, Scalar, Sequence, is_null
from . import error_messages
from .error_messages import unexpected

_Value = Scalar | Sequence | Mapping

_PREFIXED = re.compile(r"[-+]?0(?:[xX][0-9a-fA-F]+|o[0-7]+|b[01]+)")
_OCTAL = re.compile(r"[-+]?0[0-7]{1,100}")
_DIGIT_SEPARATOR = re.compile(r"(?<=[0-9a-fA-F])_(?=[0-9a-fA-F])")
_PADDED_DIGIT = re.compile(r"[-+]?0+[0-7]")  # The same in octal and in decimal.
_STRING_IN_CPP = re.compile(r"(?i)[-+]?(\.inf|\.nan|\d{16,}|\d+e\d{3,})")
_UNPORTABLE_NUMBER = re.compile(r"_|^[-+]?0[0-9obX]")

NOT_STANDARD = "this is not the standard JSON mapping, so other readers may refuse it"
YAML_NOT_FINITE = {
    ".nan": "NaN",
    ".inf": "Infinity",
    "+.inf": "Infinity",
    "-.inf": "-Infinity",
}
YAML_BOOLS = {
    **dict.fromkeys(["true", "yes", "on", "y"], True),
    **dict.fromkeys(["false", "no", "off", "n"], False),
}
_CPP_BOOLS = {
    **dict.fromkeys(["true", "t", "yes", "y", "1"], "true"),
    **dict.fromkeys(["false", "f", "no", "n", "0"], "false"),
}


def respelled(node: Scalar, field: Field | None, yaml: bool) -> Scalar:
    """The usual spelling of what a C++ program reads. `field` is `None` in a `Struct`."""
    text, style = node.text, node.style
    if not field:
        if yaml and style == "bare" and _guessed_type(node) == "true or false":
            text = str(YAML_BOOLS[text.lower()])
        elif yaml and style == "bare" and _STRING_IN_CPP.fullmatch(text):
            style = "quoted"
    elif field.type is Type.BOOL and (style != "bare" or yaml and text.isalpha()):
        text, style = _CPP_BOOLS.get(text.lower(), text), "bare"
    return Scalar(node.start, node.end, text, style)


def _unexpected(expected: str, node: _Value, yaml: bool, hint: str = "") -> ValueError:
    return unexpected(expected, node, "yaml" if yaml else "json", hint)


def _is_literal(node: Scalar, yaml: bool) -> bool:
    """Whether it is a JSON number, bool or null. Bare YAML can also be a string."""
    return not yaml and node.style == "bare"


def is_enum_name(field: Field, node: _Value, yaml: bool) -> bool:
    """Whether a YAML scalar, even one such as `NULL`, names a value of the enum."""
    if not (yaml and field.enum and isinstance(node, Scalar)):
        return False
    return bool(_enum_values_named(field.enum, node.text))


def read(field: Field, node: _Value, yaml: bool) -> object:
    if isinstance(node, Scalar):
        if is_null(node) and not is_enum_name(field, node, yaml):
            if field.enum and field.enum.full_name == NULL_VALUE:
                return 0
            hint = "; put it in quotes" if field.type is Type.STRING else ""
            raise _unexpected(error_messages.expected_scalar(field), node, yaml, hint)
        if yaml and field.type not in (Type.STRING, Type.BYTES, Type.BOOL):
            _refuse_octal(node)
        if (value := _READERS.get(field.type, _integer)(field, node, yaml)) is not None:
            return value
    raise _unexpected(error_messages.expected_scalar(field), node, yaml)


def _refuse_octal(node: Scalar, advice: str = "") -> None:
    """Refuses `0644`, which YAML 1.2 reads as 644, and YAML 1.1 as 420."""
    digits = node.text.replace("_", "")
    is_octal = node.style == "bare" and _OCTAL.fullmatch(digits)
    if is_octal and int(digits) != int(digits, 8):
        hint = f"; write {int(digits)}, or {int(digits, 8)} for the octal{advice}"
        expected = "a number without a leading zero, on which YAML readers disagree"
        raise _unexpected(expected, node, True, hint)


def read_key(field: Field, node: Scalar) -> object:
    """Reads a map's key. JSON quotes all keys, so YAML's looser rules apply."""
    if field.type is not Type.STRING:
        _refuse_octal(node)
    return read(field, Scalar(node.start, node.end, node.text, "quoted"), True)


def parse_number(text: str, yaml: bool) -> Decimal | None:
    if yaml and "_" in text:
        text = _DIGIT_SEPARATOR.sub("", text)
    if DECIMAL.fullmatch(text):
        return Decimal(text)
    if yaml and len(text) < 100 and _PREFIXED.fullmatch(text):
        return Decimal(int(text, 0))
    return None


def _integer(field: Field, node: Scalar, yaml: bool) -> int | None:
    number, codec = parse_number(node.text, yaml), scalar_codec(field)
    assert isinstance(codec, Integer)
    if number is None:
        return None
    if not codec.low <= number <= codec.high:
        raise _unexpected(error_messages.out_of_range(codec), node, yaml)
    return int(number) if number == int(number) else None


def json_not_finite(text: str) -> str | None:
    """Returns JSON's spelling of `.inf`, `.nan`, `inf` or `nan`."""
    return YAML_NOT_FINITE.get(re.sub(r"^(-?)(inf|nan)$", r"\1.\2", text.lower()))


def _float(field: Field, node: Scalar, yaml: bool) -> float | None:
    if (number := parse_number(node.text, yaml)) is None:
        name = (json_not_finite(node.text) or node.text) if yaml else node.text
        if name in NOT_FINITE and _is_literal(node, yaml):
            raise _unexpected("a number", node, yaml, "; put it in quotes")
        return float(name) if name in NOT_FINITE else None
    bits = 32 if field.type is Type.FLOAT else 64
    value = round_to_float(float(number)) if bits == 32 else float(number)
    if math.isinf(value):
        raise _unexpected(f"a number that fits in {bits} bits", node, yaml)
    return value


def _bool(field: Field, node: Scalar, yaml: bool) -> bool | None:
    return YAML_BOOLS.get(node.text.lower()) if yaml or node.style == "bare" else None


def _text(node: Scalar) -> str:
    if not error_messages.is_unicode(node.text):
        raise ValueError(error_messages.LONE_SURROGATES)
    return node.text


def _string(field: Field, node: Scalar, yaml: bool) -> str | None:
    return None if _is_literal(node, yaml) else _text(node)


def _bytes(field: Field, node: Scalar, yaml: bool) -> bytes | None:
    if _is_literal(node, yaml):
        return None
    if (data := from_base64(node.text)) is None:
        raise _unexpected("bytes in base64", node, yaml)
    return data


def _enum_values_named(enum: EnumDescriptor, text: str) -> list[EnumValueDescriptor]:
    if text in enum.values_by_name:
        return [enum.values_by_name[text]]
    return [value for value in enum.values if value.name.lower() == text.lower()]


def _enum(field: Field, node: Scalar, yaml: bool) -> int | None:
    assert field.enum
    if re.fullmatch("-?[0-9]{1,10}", node.text):
        if error_messages.is_enum_number(field.enum, int(node.text)):
            return int(node.text)
    elif _is_literal(node, yaml):
        return None
    matches = _enum_values_named(field.enum, _text(node))
    numbers = {value.number for value in matches}
    if len(numbers) > 1:
        raise _unexpected(" or ".join(value.name for value in matches), node, yaml)
    if not numbers:
        raise ValueError(error_messages.unknown_enum_value(field.enum, node.text))
    return numbers.pop()


# Every other type is an integer.
_READERS: dict[Type, Callable[[Field, Scalar, bool], object]] = {
    Type.DOUBLE: _float,
    Type.FLOAT: _float,
    Type.BOOL: _bool,
    Type.STRING: _string,
    Type.BYTES: _bytes,
    Type.ENUM: _enum,
}


def read_string_form(raw: RawMessage, node: _Value, yaml: bool) -> str | None:
    """Fills a `Duration`, `Timestamp` or `FieldMask`.

    Returns the standard spelling if the file has another.
    """
    name = raw.DESCRIPTOR.full_name
    expected, pattern = STRING_FORMS[name]
    if not isinstance(node, Scalar) or is_null(node):
        raise _unexpected(expected, node, yaml)
    text = node.text
    if name == TIMESTAMP and yaml:
        text = standard_time(text) or text
    if not _is_literal(node, yaml) and re.fullmatch(pattern, text):
        try:
            raw.FromJsonString(text)
            return None if text == node.text else text
        except (ValueError, OverflowError):
            pass
    raise _unexpected(expected, node, yaml, string_form_hint(name, node.text))


def read_free_form(node: Scalar, yaml: bool) -> tuple[str, object]:
    """Returns the member of a `Value` and its value, typed as YAML 1.2 does."""
    text = node.text
    if node.style != "bare":
        return "string_value", _text(node)
    if is_null(node):
        return "null_value", 0
    if text in ("true", "True", "TRUE", "false", "False", "FALSE"):
        return "bool_value", text.lower() == "true"
    _refuse_octal(node, ", or put it in quotes if it is a string")
    number = None if re.search("_|^[-+]?0[bX]", text) else parse_number(text, yaml)
    hint = "; put it in quotes to keep it as a string"
    if number is None:
        if not yaml or text.lower() in YAML_NOT_FINITE:
            raise _unexpected("a finite number", node, yaml, hint)
        return "string_value", text
    value = float(number)
    is_integer = text.lstrip("+-").isdigit() or "x" in text
    if math.isinf(value) or is_integer and Decimal(value) != number:
        raise _unexpected("a number that a double holds exactly", node, yaml, hint)
    return "number_value", value


def yaml_warning(
    node: Scalar, value: object, field: Field | None
) -> tuple[str, str] | None:
    """Returns a warning and a better spelling, if YAML readers disagree on a scalar.

    YAML's versions and libraries each guess a bare scalar's type in their own way,
    before they look at the schema. `field` is `None` inside a `Struct`.
    """
    text, is_bare = node.text, node.style == "bare"
    is_name = field and field.enum and not text.lstrip("-").isdigit()
    if is_name or isinstance(value, str | bytes):
        kind = is_bare and _guessed_type(node)
        return (f"other readers take this for {kind}", f'"{text}"') if kind else None
    if standard := json_not_finite(text):
        return NOT_STANDARD, f'"{standard}"'
    is_unportable = _UNPORTABLE_NUMBER.search(text) or (not is_bare and "x" in text)
    if is_unportable and not (is_bare and _PADDED_DIGIT.fullmatch(text)):
        number = parse_number(text, yaml=True)
        return "other readers refuse this spelling of a number", str(number)
    return None


def _guessed_type(node: Scalar) -> str | None:
    text = node.text
    spellings = (text.lower(), text.upper(), text.title())
    if text.lower() in YAML_BOOLS and text in spellings:
        return "true or false"
    if is_null(node):
        return "null"
    return None if parse_number(text, yaml=True) is None else "a number"
