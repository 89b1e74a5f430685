# mypy: disable-error-code="import-untyped, import-not-found"
"""JSON and the text format, through the official code, which is imported on use."""

import contextlib
import re
from collections.abc import Callable, Iterator
from typing import Any

from .._errors import REDACTED, DecodeError, located, mismatch
from .._reflect import writes
from .._reflect.fields import Field, set_fields
from .._reflect.path import Path
from .._reflect.registry import registry_of
from .._reflect.secrets import declares_secrets
from .._upb.binary import MAX_DEPTH, TOO_DEEP
from .._upb.pool import empty_pool
from .._upb.types import RawMessage
from .._upb.versions import RawDecodeError
from .payloads import settle

# The escapes that the official text reader gets wrong, and a pattern for all escapes.
_ODD_ESCAPE = r"\\(?:[?X]|u00[0-7]|U000000[0-7]|[^\0-\xff])"
_ESCAPE = r"\\(?:(?:X|(?:u|U0000)00(?=[0-7][0-9a-fA-F]))([0-9a-fA-F])|.)"
# The official text reader's complaints that quote no value.
_ABOUT_NAMES = (
    r'Message type "[\w.]+" (?:should not have multiple|has no field named "(\w+)").*'
    r'|Field "\w+" is specified along with .*|Expected "\W"\.|Type [\w.]+ not found .*'
)


def _pool(raw: RawMessage) -> Any:
    """Where the official code looks up extensions and what an `Any` holds."""
    return registry_of(raw.DESCRIPTOR)


def _any(raw: RawMessage) -> Any:
    """For functions that `types-protobuf` may type with its own class."""
    return raw


@contextlib.contextmanager
def _failing_as(
    kind: type[Exception], raw: RawMessage, text: str | None = None
) -> Iterator[None]:
    """Turns the official code's errors into `kind`. `text` is text format being read."""
    name = raw.DESCRIPTOR.full_name
    try:
        yield
    except RecursionError:
        raise kind(f"{name}: {TOO_DEEP}") from None
    except (ImportError, MemoryError):
        raise
    except Exception as error:  # KeyError, OverflowError and more escape on bad data.
        cause = str(error)
        if text is not None and _may_be_secret(raw, text):
            raise kind(f"{name}: {_without_values(cause, text)}") from None
        if len(cause) > 1000:  # It quotes a whole value; its reason may come last.
            cause = f"{cause[:400]} ... {cause[-600:]}"
        raise kind(f"{name}: {cause}") from None


def _may_be_secret(raw: RawMessage, text: str) -> bool:
    """Whether the message's type, or that of an `Any` in the text, has secrets."""
    types = [type(raw).DESCRIPTOR]
    for name in set(re.findall(r"/\s*([\w.]+)", text)):
        with contextlib.suppress(KeyError):
            types.append(_pool(raw).find_payload(name))
    return any(map(declares_secrets, types))


def _without_values(cause: str, text: str) -> str:
    """An error of the official text reader, which may quote a line and a value."""
    place = re.match(r"(\d+:\d+ : )?", cause)
    found = re.search(f"(?:{_ABOUT_NAMES})$", cause)
    # An unknown name without a value after it may be a piece of a badly quoted string.
    is_safe = found and (not found[1] or re.search(rf"\b{found[1]}\s*[:{{<]", text))
    said = found[0] if found and is_safe else f"expected another value, got {REDACTED}"
    return f"{place[0] if place else ''}{said}"


def _decoded(raw: RawMessage, text: object) -> str:
    if isinstance(text, bytes):
        with _failing_as(DecodeError, raw):
            return text.decode()
    if not isinstance(text, str):
        raise located(raw.DESCRIPTOR.full_name, mismatch("str", text))
    return text


def read_json(
    raw: RawMessage, text: object, ignore_unknown: bool = False
) -> RawMessage:
    from .json_check import loads

    text = _decoded(raw, text)
    with _failing_as(DecodeError, raw):
        data = loads(text)
    return read_dict(raw, data, ignore_unknown)


def read_dict(
    raw: RawMessage, data: object, ignore_unknown: bool = False
) -> RawMessage:
    from google.protobuf import json_format

    from .json_check import JsonCheck

    def parse(data: Any, raw: Any) -> None:
        json_format.ParseDict(data, raw, ignore_unknown, _pool(raw), MAX_DEPTH)

    with _failing_as(DecodeError, raw):
        parse(JsonCheck(parse).message(type(raw).DESCRIPTOR, data, Path()), raw)
        settle(raw)
    return raw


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

    text = _decoded(raw, text)
    if re.search(_ODD_ESCAPE, text):
        text = _with_plain_escapes(text)
    with _failing_as(DecodeError, raw, text):
        (text_format.Merge if merge else text_format.Parse)(
            text,
            _any(raw),
            allow_unknown_extension=ignore_unknown,
            allow_unknown_field=ignore_unknown,
            descriptor_pool=_pool(raw),
        )
        # Before protobuf 7 the text parser has no depth limit, so it is checked here.
        # A payload can be corrupt only if the text spelled out its bytes.
        if not merge:
            settle(raw, limited=True, lenient="type_url" in text)
    return raw


def overlay_text(raw: RawMessage, text: object) -> None:
    _overlay(
        raw, read_text(type(raw)(), text), lambda c: read_text(c, text, merge=True)
    )


def overlay_json(raw: RawMessage, text: object) -> None:
    _overlay(
        raw,
        read_json(type(raw)(), text),
        lambda copy: read_json(copy, text),
    )


def _overlay(
    raw: RawMessage, parsed: RawMessage, read_onto: Callable[[RawMessage], RawMessage]
) -> None:
    """Merges `parsed` into `raw`, and then applies the zeros that were written out.

    `parsed` cannot show those zeros, but reading the same input onto a copy does.
    """
    witness = read_onto(raw.__deepcopy__(None))
    with _failing_as(DecodeError, raw):
        writes.merge(raw, parsed.SerializePartialToString())
    _apply_zeros(raw, witness)


def _apply_zeros(raw: RawMessage, witness: RawMessage) -> None:
    pairs = [(raw, witness)]
    for raw, witness in pairs:
        survivors = set_fields(witness)
        for field in set_fields(raw):
            if field.shape != "single":
                continue
            if field not in survivors:
                field.clear(raw)
            elif field.message:
                pairs.append((field.get(raw), field.get(witness)))


def write_dict(
    raw: RawMessage, proto_names: bool = False, defaults: bool = False
) -> Any:
    from google.protobuf import json_format

    with _failing_as(ValueError, raw):
        return json_format.MessageToDict(
            _any(raw),
            always_print_fields_with_no_presence=defaults,
            preserving_proto_field_name=proto_names,
            descriptor_pool=_pool(raw),
        )


def write_json(
    raw: RawMessage, proto_names: bool, defaults: bool, indent: int | None
) -> str:
    import json

    return json.dumps(write_dict(raw, proto_names, defaults), indent=indent)


def write_text(raw: RawMessage, one_line: bool = False) -> str:
    from google.protobuf import text_format

    def write(pool: Any) -> str:
        text: str = text_format.MessageToString(
            _any(raw), as_utf8=True, as_one_line=one_line, descriptor_pool=pool
        )
        return text

    try:
        return write(_pool(raw))
    except (RawDecodeError, RecursionError):
        # An `Any` holds a corrupt payload. With no types to find, it prints as bytes.
        with _failing_as(ValueError, raw):
            return write(empty_pool())


def write_scalar(field: Field, value: object) -> str:
    """One value in the text format."""
    import io

    from google.protobuf import text_format

    entry, out = field.key and field.descriptor.message_type, io.StringIO()
    descriptor: Any = entry.fields_by_name["value"] if entry else field.descriptor
    text_format.PrintFieldValue(descriptor, value, out, as_utf8=True)
    return out.getvalue()
