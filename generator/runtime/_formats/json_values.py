"""How the JSON mapping spells numbers, bytes and times. Both JSON readers use these."""

import base64
import re
from decimal import Decimal

from .._reflect.well_known import DURATION, FIELD_MASK, TIMESTAMP

DECIMAL = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,9})?")
NOT_FINITE = frozenset(["NaN", "Infinity", "-Infinity"])
STRING_FORMS = {
    DURATION: ("a duration in seconds, such as 1.5s", r"-?[0-9]+(\.[0-9]{1,9})?s"),
    TIMESTAMP: (
        "a time with a zone, such as 2024-01-05T10:00:00Z",
        r"[0-9-]{10}T[0-9:]{8}(\.[0-9]{1,9})?(Z|[-+][0-9]{2}:[0-9]{2})",
    ),
    FIELD_MASK: ("lowerCamelCase paths joined by commas", r"\S*"),
}
"""For each message that is written as a string: its description and its pattern."""

_LOOSE_TIME = re.compile(r"([0-9-]+)[T ]([0-9:.]+) ?(?:Z|([-+][0-9]{2}):?([0-9]{2})?)")
_LOOSE_DURATION = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,6})?) ?(ms|m|h|d|)")
_SECONDS: dict[str, Decimal | int] = {
    "ms": Decimal("0.001"),
    "": 1,
    "m": 60,
    "h": 3600,
    "d": 86400,
}


def from_base64(text: str) -> bytes | None:
    """Takes both alphabets, with or without padding. `None` if it is not base64."""
    text = text.replace("\n", "").rstrip("=")
    try:
        return base64.b64decode(text + "=" * (-len(text) % 4), b"-_", validate=True)
    except ValueError:
        return None


def standard_time(text: str) -> str | None:
    """Respells a time that has a space for its `T`, or a zone such as `+0100`."""
    if not (found := _LOOSE_TIME.fullmatch(text.upper())):
        return None
    day, time, hours, minutes = found.groups()
    return f"{day}T{time}" + (f"{hours}:{minutes or '00'}" if hours else "Z")


def string_form_hint(full_name: str, text: str) -> str:
    """The end of an error, with the right spelling of a time or duration if it is clear."""
    meant = standard_time(text) if full_name == TIMESTAMP else None
    if full_name == DURATION and (found := _LOOSE_DURATION.fullmatch(text)):
        meant = f"{(Decimal(found[1]) * _SECONDS[found[2]]).normalize():f}s"
    return f"; did you mean '{meant}'?" if meant and meant != text else ""
