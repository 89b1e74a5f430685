# mypy: disable-error-code="import-untyped, import-not-found"
"""Finds the data that a format cannot hold, so that none is dropped in silence."""

import math
from collections.abc import Iterator
from typing import Any

from google.protobuf import unknown_fields

from .._classes import ROOT
from .._descriptors import ANY, is_map, is_repeated, valid_keys
from .._errors import UninitializedError
from .._text import MAX_DEPTH
from .._typing import Raw
from . import shapes
from .causes import unsupported_in_json
from .problems import TOO_DEEP, join, name_of, subscript

TITLES = {"text": "the text format", "json": "JSON", "yaml": "YAML", "python": "Python"}


def refusal(raw: Raw, format: str, lines: list[str]) -> str:
    title = f"cannot write this {raw.DESCRIPTOR.full_name} in {TITLES[format]}:"
    return "\n  ".join([title, *lines])


def refuse_losses(raw: Raw, format: str) -> None:
    lost: list[str] = []
    missing: list[str] = []
    for path, part in _messages(raw):
        for inner, cause in _own_losses(part, path, format in ("json", "yaml")):
            lost.append(f"{inner}: {cause}" if inner else cause)
        missing += [join(path, name) for name in shapes.missing_fields(part)]
    if lost:
        raise ValueError(refusal(raw, format, lost))
    if missing:
        raise UninitializedError(
            f"{raw.DESCRIPTOR.full_name} is missing required fields: "
            + ", ".join(missing)
        )


def unknown_paths(raw: Raw) -> list[str]:
    """Where `raw` has fields that its schema does not declare, as `a.b.15`."""
    return [
        join(path, str(number))
        for path, part in _messages(raw)
        for number in _unknown_numbers(part)
    ]


def _unknown_numbers(raw: Raw) -> list[int]:
    fields: Any = unknown_fields.UnknownFieldSet(raw)
    return sorted({field.field_number for field in fields})


def _values(field: Any, value: Any, path: str) -> list[tuple[str, Any]]:
    if is_map(field):
        return [(subscript(path, key), value[key]) for key in valid_keys(value)]
    if is_repeated(field):
        return [(f"{path}[{index}]", item) for index, item in enumerate(value)]
    return [(path, value)]


def _messages(root: Raw) -> Iterator[tuple[str, Raw]]:
    """Every message in `root` with its path, `Any` payloads included."""
    pending = [("", root, 1)]
    while pending:
        path, raw, depth = pending.pop()
        if depth > MAX_DEPTH:
            raise ValueError(f"{root.DESCRIPTOR.full_name}: {TOO_DEEP}")
        yield path, raw
        name, children = raw.DESCRIPTOR.full_name, []
        if name == ANY and (payload := shapes.payload_of(raw)) is not None:
            children.append((path, payload, depth + 1))
        for field, value in raw.ListFields():
            element = shapes.entry_field(field, "value") if is_map(field) else field
            if element.message_type:
                inner = path if name in shapes.FREE_FORM else join(path, name_of(field))
                below = depth + 1 + is_map(field)
                children += [(*item, below) for item in _values(field, value, inner)]
        pending += reversed(children)


def _own_losses(raw: Raw, path: str, is_json: bool) -> Iterator[tuple[str, str]]:
    if numbers := _unknown_numbers(raw):
        yield path, (
            f"unknown field{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}; "
            "regenerate from a newer schema, or use discard_unknown_fields"
        )
    for field, value in raw.ListFields():
        inner = join(path, name_of(field))
        element = shapes.entry_field(field, "value") if is_map(field) else field
        if is_map(field) and len(valid_keys(value)) < len(value):
            yield inner, "a key that is not UTF-8"
        if is_json and (cause := unsupported_in_json(field)):
            yield inner, cause
        if element.type == element.TYPE_STRING:
            for place, item in _values(field, value, inner):
                if type(item) is bytes:
                    yield place, "a string that is not UTF-8"
    if is_json and (cause := _no_json_form(raw)):
        yield path, cause


def _no_json_form(raw: Raw) -> str | None:
    name = raw.DESCRIPTOR.full_name
    if name == ANY and raw.ListFields() and shapes.payload_of(raw) is None:
        return f"an Any of {raw.type_url!r}, which {ROOT} cannot decode"
    if name == shapes.VALUE and raw.WhichOneof("kind") is None:
        return "a Value that holds nothing, not even null"
    if name == shapes.VALUE and not math.isfinite(raw.number_value):
        return f"a Value that holds {raw.number_value}"
    if name in shapes.STRINGS:
        try:
            raw.ToJsonString()
        except (ValueError, OverflowError) as error:
            return str(error)
    return None
