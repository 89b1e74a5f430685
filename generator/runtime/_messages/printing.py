"""Writes a message as the constructor call that makes it."""

import math
from collections import defaultdict

from .._errors import REDACTED, brief, listed
from .._protobuf.types import RawMessage
from .._reflect.fields import Field, Type, set_fields
from .._reflect.registry import class_of, registry_of
from .._reflect.scalars import scalar_codec, shortest_float
from .._reflect.secrets import holds_secret
from .._reflect.walk import Node, children_first, walk
from .._reflect.well_known import ANY


def constructor_call(raw: RawMessage) -> str:
    def is_shown(node: Node, field: Field) -> bool:
        return not (field.is_extension or field.redacted)

    calls: dict[tuple[Node | None, Field | None], list[str]] = defaultdict(list)
    for node in children_first(walk(raw, is_shown, payloads=False)):
        descriptor, arguments = type(node.raw).DESCRIPTOR, []
        name = class_of(descriptor).__qualname__
        hidden = "value" if node.name == ANY and holds_secret(node.raw) else None
        for field in set_fields(node.raw):
            if field.is_extension:
                continue
            if field.redacted or field.name == hidden:
                text = REDACTED
            else:
                text = _whole(node.raw, field, calls.pop((node, field), []))
            arguments.append(
                f"{registry_of(descriptor).python_name(field.descriptor)}={text}"
            )
        calls[node.parent, node.field].append(f"{name}({', '.join(arguments)})")
    return calls[None, None][0]


def outline(raw: RawMessage) -> str:
    """The start of the call, for an error: a few scalars, and nothing nested."""
    descriptor, fields = type(raw).DESCRIPTOR, set_fields(raw)
    name, parts = class_of(descriptor).__qualname__, []
    for field in fields[:4]:
        is_plain = field.shape == "single" and not field.message
        if field.redacted:
            text = REDACTED
        elif is_plain and field.type is not Type.BYTES:  # Bytes may be a payload.
            text = brief(scalar_codec(field).wrap(field.get(raw)))
        else:
            text = "..."
        parts.append(f"{registry_of(descriptor).python_name(field.descriptor)}={text}")
    return f"{name}({listed(parts, len(fields))})"


def _whole(raw: RawMessage, field: Field, calls: list[str]) -> str:
    """`calls` are those of the field's messages, if it holds any."""
    if field.shape == "single":
        return calls[0] if calls else _scalar(field, field.get(raw))
    items = field.items(raw)
    texts = calls or [_scalar(field, item) for _, item in items]
    if not field.key:
        return f"[{', '.join(texts)}]"
    keys = [_scalar(field.key, key) for key, _ in items]
    return f"{{{', '.join(map(': '.join, zip(keys, texts, strict=True)))}}}"


def _scalar(field: Field, stored: object) -> str:
    if not isinstance(stored, float):
        return repr(scalar_codec(field).wrap(stored))
    if not math.isfinite(stored):
        return f"float('{stored}')"
    return repr(shortest_float(stored) if field.type is Type.FLOAT else stored)
