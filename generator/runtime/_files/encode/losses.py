"""Finds the data that a format cannot hold, so that none is silently dropped."""

import math
from collections.abc import Iterator
from typing import Literal

from ..._errors import UninitializedError
from ..._protobuf.binary import MAX_DEPTH, TOO_DEEP, unknown_in
from ..._protobuf.types import RawMessage
from ..._reflect.fields import Field, Type, can_be_incomplete, field_of
from ..._reflect.path import with_path
from ..._reflect.registry import registry_of
from ..._reflect.secrets import missing_fields
from ..._reflect.walk import Node, walk
from ..._reflect.well_known import ANY, FIELD_MASK, STRINGS, TIMESTAMP, VALUE
from ..formats import FORMATS, Format
from ..syntax.text_reader import TYPE_URL


def cannot_write(
    raw: RawMessage, format: Format | Literal["python"], lines: list[str]
) -> ValueError:
    name = type(raw).DESCRIPTOR.full_name
    title = "Python" if format == "python" else FORMATS[format].title
    return ValueError("\n  ".join([f"cannot write this {name} in {title}:", *lines]))


def _incomplete(raw: RawMessage, paths: list[str]) -> UninitializedError:
    name = type(raw).DESCRIPTOR.full_name
    return UninitializedError(f"{name} is missing required fields: {', '.join(paths)}")


def refuse_incomplete(raw: RawMessage) -> None:
    """Raises for missing required fields, except inside an `Any`."""
    if can_be_incomplete(type(raw).DESCRIPTOR) and not raw.IsInitialized():
        raise _incomplete(raw, missing_fields(raw))


def refuse_losses(raw: RawMessage, format: Format | Literal["python"]) -> None:
    """Raises `ValueError` if the format would lose data, or fields are missing."""
    lost: list[str] = []
    missing: list[str] = []
    for node in _messages(raw):
        lost += _own_losses(node, format)
        missing += node.missing()
    if lost:
        raise cannot_write(raw, format, lost)
    if missing:
        raise _incomplete(raw, missing)


def unknown_paths(raw: RawMessage) -> list[str]:
    """Returns the paths, such as `a.b.15`, of fields that the schema lacks."""
    nodes = _messages(raw)
    return [str(node.path.to(n)) for node in nodes for n in _unknown_numbers(node)]


def _unknown_numbers(node: Node) -> list[str]:
    found = unknown_in(node.raw)
    return [*map(str, sorted({field.field_number for field in found}))] if found else []


def _messages(root: RawMessage) -> Iterator[Node]:
    for node in walk(root):
        if node.depth > MAX_DEPTH:
            raise ValueError(f"{root.DESCRIPTOR.full_name}: {TOO_DEEP}")
        yield node


def _own_losses(node: Node, format: str) -> list[str]:
    lost = []
    if numbers := _unknown_numbers(node):
        cause = f"unknown field{'s' if len(numbers) > 1 else ''} {', '.join(numbers)}"
        advice = "regenerate from a newer schema, or use discard_unknown_fields"
        lost.append(with_path(node.path, f"{cause}; {advice}"))
    for descriptor, stored in node.raw.ListFields():
        field = field_of(descriptor)
        if field.key or (field.type is Type.STRING and type(stored) is not str):
            lost += _field_losses(node, field, format)
    if node.name in _RESTRICTED_TYPES and (why := _why_unwritable(node, format)):
        lost.append(with_path(node.path, why))
    return lost


def _field_losses(node: Node, field: Field, format: str) -> Iterator[str]:
    stored = field.get(node.raw)
    if field.key and bytes in map(type, stored):
        yield with_path(node.path_to(field), "a key that is not UTF-8")
    if field.key and format == "text" and node.depth == MAX_DEPTH:
        yield with_path(node.path_to(field), TOO_DEEP)  # A map entry is one more level.
    if field.type is Type.STRING:
        items = [(0, stored)] if field.shape == "single" else field.items(node.raw)
        for key, item in items:
            if type(item) is bytes:
                path = node.path_to(field)
                path = path if field.shape == "single" else path.at(key)
                yield with_path(path, "a string that is not UTF-8")


_RESTRICTED_TYPES = STRINGS | {ANY, VALUE}


def _why_unwritable(node: Node, format: str) -> str | None:
    raw, name = node.raw, node.name
    is_expanded = format == "text" and node.payload is not None
    if is_expanded and not TYPE_URL.fullmatch(raw.type_url):
        return f"an Any of {raw.type_url!r}, which is not a type URL there"
    if format not in ("json", "yaml"):
        return None
    if name == ANY and raw.ListFields() and node.payload is None:
        root = registry_of(raw.DESCRIPTOR).root
        return f"an Any of {raw.type_url!r}, which {root} cannot decode"
    if name == VALUE and (raw.WhichOneof("kind") is None or raw.null_value):
        return "a Value that holds nothing, not even null"
    if name == VALUE and not math.isfinite(raw.number_value):
        return f"a Value that holds {raw.number_value}"
    if name in STRINGS:
        try:
            _require_string_form(raw)
        except (ValueError, OverflowError) as error:
            return f"an invalid {raw.DESCRIPTOR.name}" if node.redacted else str(error)
    return None


def _require_string_form(raw: RawMessage) -> None:
    text, name = raw.ToJsonString(), raw.DESCRIPTOR.full_name
    if name == TIMESTAMP and not 0 <= raw.nanos < 10**9:
        raise ValueError("a Timestamp whose nanos are out of range")
    if name == FIELD_MASK:
        again = type(raw)()
        again.FromJsonString(text)
        if again.paths != raw.paths or any(map(str.isspace, text)):
            raise ValueError("a FieldMask whose paths are not names")
