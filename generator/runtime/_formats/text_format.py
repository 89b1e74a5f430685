# mypy: disable-error-code="import-untyped, import-not-found"
"""The text format, through the official reader and writer."""

import contextlib
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from .._errors import REDACTED, DecodeError
from .._protobuf import RawDecodeError
from .._protobuf.binary import TOO_DEEP
from .._protobuf.types import RawMessage
from .._reflect.fields import Field, set_fields
from .._reflect.registry import empty_pool, payload_of
from .._reflect.secrets import declares_secrets, holds_secret
from .._reflect.well_known import ANY
from .._reflect.writes import copy_field
from . import as_str, failing_as, pool_of, repack_payloads, untyped

# The escapes that the official text reader gets wrong, and a pattern for all escapes.
_ODD_ESCAPE = r"\\(?:[?X]|u00[0-7]|U000000[0-7]|[^\0-\xff])"
_ESCAPE = r"\\(?:(?:X|(?:u|U0000)00(?=[0-7][0-9a-fA-F]))([0-9a-fA-F])|.)"
# The official text reader's complaints that quote no value.
_ABOUT_NAMES = (
    r'Message type "[\w.]+" (?:should not have multiple|has no field named "(\w+)").*'
    r'|Field "\w+" is specified along with .*|Expected "\W"\.|Type [\w.]+ not found .*'
)


def _without_secrets(raw: RawMessage, text: str, cause: str) -> str:
    """Cuts an error of the official reader, which quotes a line, if `text` can hold secrets."""
    types = [type(raw).DESCRIPTOR]
    for name in set(re.findall(r"/\s*([\w.]+)", text)):  # What each `Any` holds.
        with contextlib.suppress(KeyError):
            types.append(pool_of(raw).find_payload(name))
    if not any(map(declares_secrets, types)):
        return cause
    place = re.match(r"(\d+:\d+ : )?", cause)
    found = re.search(f"(?:{_ABOUT_NAMES})$", cause)
    # An unknown name without a value after it may be a piece of a badly quoted string.
    is_safe = found and (not found[1] or re.search(rf"\b{found[1]}\s*[:{{<]", text))
    said = found[0] if found and is_safe else f"expected another value, got {REDACTED}"
    return f"{place[0] if place else ''}{said}"


def _with_plain_escapes(text: str) -> str:
    """Text format in which the escapes that the official reader misreads are respelled."""

    def escape(match: re.Match[str]) -> str:
        if match[1]:  # It decodes \u005c first, and the result again.
            return f"\\x{match[1]}"
        found = match[0]
        return "?" if found == "\\?" else "\\" * (found[1] > "\xff") + found

    return re.sub(_ESCAPE, escape, text)


def read_text(
    raw: RawMessage, text: object, ignore_unknown: bool = False, *, merge: bool = False
) -> RawMessage:
    from google.protobuf import text_format

    text = as_str(raw, text)
    if re.search(_ODD_ESCAPE, text):
        text = _with_plain_escapes(text)
    with failing_as(DecodeError, raw, partial(_without_secrets, raw, text)):
        (text_format.Merge if merge else text_format.Parse)(
            text,
            untyped(raw),
            allow_unknown_extension=ignore_unknown,
            allow_unknown_field=ignore_unknown,
            descriptor_pool=pool_of(raw),
        )
        # Before protobuf 7 the text parser has no depth limit, so it is checked here.
        # A payload can be corrupt only if the text spelled out its bytes.
        if not merge:
            repack_payloads(raw, limited=True, lenient="type_url" in text)
    return raw


def write_text(raw: RawMessage, one_line: bool = False) -> str:
    from google.protobuf import text_format

    def write(pool: Any) -> str:
        text: str = text_format.MessageToString(
            untyped(raw), as_utf8=True, as_one_line=one_line, descriptor_pool=pool
        )
        return text

    try:
        return write(pool_of(raw))
    except (RawDecodeError, RecursionError):
        # An `Any` holds a corrupt payload. With no types to find, it prints as bytes.
        with failing_as(ValueError, raw):
            return write(empty_pool())


def write_scalar(field: Field, value: object) -> str:
    """One value in the text format."""
    import io

    from google.protobuf import text_format

    entry, out = field.key and field.descriptor.message_type, io.StringIO()
    descriptor: Any = entry.fields_by_name["value"] if entry else field.descriptor
    text_format.PrintFieldValue(descriptor, value, out, as_utf8=True)
    return out.getvalue()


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
