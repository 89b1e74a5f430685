"""One value on one line, as people read it in a change."""

import json

from .._core.conversions import python_data
from .._errors import REDACTED
from .._formats.official import write_dict
from .._formats.redacted_text import redacted_text
from .._reflect.fields import Field, Type, members_of
from .._reflect.scalars import shortest_float
from .._reflect.well_known import FREE_FORM, STRINGS, WRAPPERS
from .._upb.types import RawMessage


def shown(field: Field, stored: object) -> str:
    """`stored` is one value of `field`."""
    if field.redacted:
        return REDACTED
    if field.message:
        return shown_message(stored)  # type: ignore[arg-type]
    if field.enum and isinstance(stored, int) and stored in field.enum.values_by_number:
        return field.enum.values_by_number[stored].name
    if isinstance(stored, float):
        return repr(shortest_float(stored) if field.type is Type.FLOAT else stored)
    if type(stored) is bytes:
        return repr(stored)
    return json.dumps(stored, ensure_ascii=False)


def shown_message(raw: RawMessage) -> str:
    name = raw.DESCRIPTOR.full_name
    if name in WRAPPERS:
        return shown(members_of(raw.DESCRIPTOR).fields[0], raw.value)
    try:
        if name in STRINGS:
            return str(write_dict(raw))
        if name in FREE_FORM and raw.ListFields():
            return json.dumps(python_data(raw), ensure_ascii=False)
    except (ValueError, RecursionError):
        pass  # It has no JSON form.
    try:
        text = redacted_text(raw, one_line=True)
    except ValueError:
        text = "..."  # Too deep to print.
    return f"{{ {text} }}" if text else "{}"
