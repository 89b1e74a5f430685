"""The text format for people to read: what `str` gives, with secrets hidden."""

from collections.abc import Iterator

from .._errors import REDACTED
from .._reflect.fields import set_fields
from .._reflect.registry import payload_of
from .._reflect.secrets import holds_secret
from .._reflect.well_known import ANY
from .._reflect.writes import copy_field
from .._upb.binary import TOO_DEEP
from .._upb.types import RawMessage
from .official import write_scalar, write_text


def redacted_text(raw: RawMessage, *, one_line: bool = False) -> str:
    if not holds_secret(raw):
        return write_text(raw, one_line)
    try:
        lines = list(_lines(raw))
    except RecursionError:
        raise ValueError(f"{raw.DESCRIPTOR.full_name}: {TOO_DEEP}") from None
    return " ".join(map(str.strip, lines)) if one_line else "\n".join([*lines, ""])


def _lines(raw: RawMessage) -> Iterator[str]:
    """The official printer cannot redact, so it gets only the parts without secrets."""
    is_any = raw.DESCRIPTOR.full_name == ANY
    if not holds_secret(raw):
        yield from write_text(raw).split("\n")[:-1]
        return
    if is_any and (payload := payload_of(raw)) is not None:
        yield from _block(f"[{raw.type_url}]", *_lines(payload))
        return
    for field in set_fields(raw):
        if field.redacted or (is_any and field.name == "value"):
            yield f"{field.step}: {REDACTED}"
        elif not field.message:
            yield from _lines(copy_field(type(raw)(), field, raw))
        elif field.shape == "single":
            yield from _block(field.step, *_lines(field.get(raw)))
        else:
            for key, item in field.items(raw):
                lines = [*_lines(item)]
                if field.key:
                    key_line = f"key: {write_scalar(field.key, key)}"
                    lines = [key_line, *_block("value", *lines)]
                yield from _block(field.step, *lines)


def _block(name: str, *lines: str) -> list[str]:
    return [f"{name} {{", *(f"  {line}" for line in lines), "}"]
