"""The YAML that readers disagree on, and the spellings that they all share.

Envoy's reader, YAML 1.1 and YAML 1.2 each type a bare scalar by its looks, in their
own way, and only then does the JSON mapping see it.
"""

import json
import re

from ..._protobuf.types import RawMessage
from ..._reflect.fields import Field
from ..encode.json_data import JsonData
from ..syntax.document import Scalar, is_null
from . import json_scalars

MERGE_KEY = "Envoy and YAML 1.2 readers have no merge keys; write the entries out"
NOT_STANDARD = "this is not the standard JSON mapping, so other readers may refuse it"
ONE_FOR_A_LIST = f"{NOT_STANDARD}; write a list of one, with - or in [ ]"

_ONE_DIGIT = re.compile(r"[-+]?0+[0-7]")  # The same in octal and in decimal.
_NOT_SHARED = re.compile(r"_|^[-+]?0[0-9ob]")


def standard_form(raw: RawMessage) -> str:
    """Of a well-known type that was given field by field."""
    try:
        data = JsonData(bare_int64=True).message(raw)
    except ValueError:
        return ""
    is_duration = raw.DESCRIPTOR.name == "Duration"
    return str(data) if is_duration else json.dumps(data, ensure_ascii=False)[:120]


def disputed(
    node: Scalar, value: object, field: Field | None
) -> tuple[str, str] | None:
    """Why, and what to write. Inside a `Struct` there is no `field`."""
    text = node.text
    is_name = field and field.enum and not text.lstrip("-").isdigit()
    if is_name or isinstance(value, str | bytes):
        if node.style == "bare" and (kind := _looks_like(node)):
            return f"other readers take this for {kind}", f'"{text}"'
    elif standard := json_scalars.not_finite(text):
        return NOT_STANDARD, f'"{standard}"'
    elif _NOT_SHARED.search(text) or (node.style != "bare" and "x" in text):
        if not (node.style == "bare" and _ONE_DIGIT.fullmatch(text)):
            number = json_scalars.number_in(text, yaml=True)
            return "other readers refuse this spelling of a number", str(number)
    return None


def _looks_like(node: Scalar) -> str | None:
    text = node.text
    spellings = (text.lower(), text.upper(), text.title())
    if text.lower() in json_scalars.YAML_BOOLS and text in spellings:
        return "true or false"
    if is_null(node):
        return "null"
    return None if json_scalars.number_in(text, yaml=True) is None else "a number"
