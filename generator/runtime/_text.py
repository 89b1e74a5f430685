# mypy: disable-error-code="import-untyped, import-not-found"
"""JSON and the text format, through the official code, which is imported on use."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from google.protobuf import descriptor_pool, message

from ._descriptors import ANY, is_map, is_repeated, sub_messages, unset
from ._errors import DecodeError, located, mismatch
from ._pool import LazyPool, find_message, raw_class
from ._typing import Raw

MAX_DEPTH = 100
_TOO_DEEP = f"messages are nested more than {MAX_DEPTH} deep"
_POOL: Any = LazyPool


@contextlib.contextmanager
def _failing_as(kind: type[Exception], raw: Raw) -> Iterator[None]:
    name = raw.DESCRIPTOR.full_name
    try:
        yield
    except RecursionError:
        raise kind(f"{name}: {_TOO_DEEP}") from None
    except (ImportError, MemoryError):
        raise
    except Exception as error:
        # The official code lets KeyError, OverflowError and more escape on bad data.
        raise kind(f"{name}: {error}") from error


def _decoded(raw: Raw, text: object) -> str:
    if isinstance(text, bytes):
        with _failing_as(DecodeError, raw):
            return text.decode()
    if not isinstance(text, str):
        raise located(raw.DESCRIPTOR.full_name, mismatch("str", text))
    return text


def read_json(raw: Raw, text: object, ignore_unknown: bool = False) -> Raw:
    from google.protobuf import json_format

    text = _decoded(raw, text)
    with _failing_as(DecodeError, raw):
        json_format.Parse(text, raw, ignore_unknown, _POOL, MAX_DEPTH)
        _repack(raw, sys.maxsize, lenient=True)
    return raw


def read_dict(raw: Raw, data: Any, ignore_unknown: bool = False) -> Raw:
    from google.protobuf import json_format

    with _failing_as(DecodeError, raw):
        json_format.ParseDict(_plain(data), raw, ignore_unknown, _POOL, MAX_DEPTH)
        _repack(raw, sys.maxsize, lenient=True)
    return raw


def _plain(data: Any) -> Any:
    """A copy in dicts and lists; the official reader edits what it is given."""
    if isinstance(data, Mapping):
        return {key: _plain(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [_plain(item) for item in data]
    return data


def read_text(
    raw: Raw, text: object, ignore_unknown: bool = False, *, merge: bool = False
) -> Raw:
    from google.protobuf import text_format

    text = _decoded(raw, text)
    with _failing_as(DecodeError, raw):
        (text_format.Merge if merge else text_format.Parse)(
            text,
            raw,
            allow_unknown_extension=ignore_unknown,
            allow_unknown_field=ignore_unknown,
            descriptor_pool=_POOL,
        )
        # Before protobuf 7 the text parser has no depth limit, so it is checked here.
        # A payload can be corrupt only if the text spelled out its bytes.
        if not merge:
            _repack(raw, MAX_DEPTH, lenient="type_url" in text)
    return raw


def _repack(raw: Raw, levels: int, *, lenient: bool) -> None:
    """Serializes each `Any` payload deterministically, and limits the depth."""
    if levels < 1:
        raise RecursionError
    if raw.DESCRIPTOR.full_name != ANY:
        for field, child in sub_messages(raw):
            _repack(child, levels - 1 - is_map(field), lenient=lenient)
        return
    try:
        payload_class = raw_class(find_message(raw.type_url.rpartition("/")[2]))
        payload = payload_class.FromString(raw.value)
    except KeyError:
        return
    except message.DecodeError:
        if lenient:
            return
        raise RecursionError from None
    _repack(payload, levels - 1, lenient=lenient)
    raw.value = payload.SerializePartialToString(deterministic=True)


def overlay_text(raw: Raw, text: object) -> None:
    _overlay(
        raw, read_text(type(raw)(), text), lambda c: read_text(c, text, merge=True)
    )


def overlay_json(raw: Raw, text: object) -> None:
    _overlay(raw, read_json(type(raw)(), text), lambda copy: read_json(copy, text))


def _overlay(raw: Raw, parsed: Raw, read_onto: Callable[[Raw], Raw]) -> None:
    """Merges `parsed` into `raw`, and then applies the zeros that were written out.

    `parsed` cannot show those zeros, but reading the same input onto a copy does.
    """
    witness = read_onto(raw.__deepcopy__(None))
    with _failing_as(DecodeError, raw):
        type(raw)().MergeFrom(parsed)  # Fails here, if at all, and not half-way.
    raw.MergeFrom(parsed)
    _apply_zeros(raw, witness)


def _apply_zeros(raw: Raw, witness: Raw) -> None:
    survivors = dict(witness.ListFields())
    for field, value in raw.ListFields():
        if is_repeated(field):
            continue
        if field not in survivors:
            unset(raw, field)
        elif field.message_type:
            _apply_zeros(value, survivors[field])


def write_dict(raw: Raw, proto_names: bool = False, defaults: bool = False) -> Any:
    from google.protobuf import json_format

    with _failing_as(ValueError, raw):
        return json_format.MessageToDict(
            raw,
            always_print_fields_with_no_presence=defaults,
            preserving_proto_field_name=proto_names,
            descriptor_pool=_POOL,
        )


def write_json(raw: Raw, proto_names: bool, defaults: bool, indent: int | None) -> str:
    import json

    return json.dumps(write_dict(raw, proto_names, defaults), indent=indent)


def write_text(raw: Raw, one_line: bool = False) -> str:
    from google.protobuf import text_format

    def write(pool: Any) -> str:
        text: str = text_format.MessageToString(
            raw, as_utf8=True, as_one_line=one_line, descriptor_pool=pool
        )
        return text

    try:
        return write(_POOL)
    except (message.DecodeError, RecursionError):
        # An `Any` holds a corrupt payload. With no types to find, it prints as bytes.
        with _failing_as(ValueError, raw):
            return write(descriptor_pool.DescriptorPool())
