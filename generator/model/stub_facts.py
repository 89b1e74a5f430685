"""What a stub tells the mypy plugin that types cannot: JSON, in each message's class.

There it is part of what mypy caches, so an edited rule is seen on the next run. A plugin
of another release may read it: keys may be added, but none may change its meaning.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from google.protobuf import descriptor_pb2 as pb
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

from .nodes import EnumValue
from .rules import MessageRules, Rules

# `debug_redact`, and `sensitive` of udpa.annotations and xds.annotations.v3.
_SECRET_OPTIONS = (16, 76569463, 61008053)
_NOT_SCALAR = ("message", "any", "duration", "timestamp", "field_mask", "enum", "bool")


def of_message(
    message: pb.DescriptorProto,
    full_name: str,
    rules: MessageRules,
    names: Mapping[tuple[str, str], str],
) -> str:
    """A line for each keyword that has something to check, or nothing if none has.

    `names` holds the message's Python names, by role and proto name.
    """
    renamed: dict[str, dict[str, str]] = defaultdict(dict)
    for (role, source), name in names.items():
        if name.endswith("_") or source.startswith("__"):
            renamed[source][role] = name
    lines = []
    for field in message.field:
        facts = _value(rules.fields[field.name], _is_secret(field))
        if field.HasField("oneof_index") and not field.proto3_optional:
            facts["oneof"] = message.oneof_decl[field.oneof_index].name
        if field.options.deprecated:
            facts["deprecated"] = f"{full_name}.{field.name}"
        if field.name in renamed and (facts or names["get", field.name] != field.name):
            facts |= {"name": field.name, "renamed": renamed[field.name]}
        if facts:
            text = json.dumps(facts, separators=(",", ":"))
            lines.append(f'"{names["get", field.name]}":{text}')
    return "{" + ",\n".join(lines) + "}" if lines else ""


def of_enum(full_name: str, values: Sequence[EnumValue]) -> str:
    """A line for each deprecated member, or nothing if there is none."""
    lines = [
        f'"{value.name}":{{"deprecated":"{full_name}.{value.proto_name}"}}'
        for value in values
        if value.deprecated
    ]
    return "{" + ",\n".join(lines) + "}" if lines else ""


def _is_secret(field: pb.FieldDescriptorProto) -> bool:
    if not field.HasField("options"):
        return False
    options: Any = UnknownFieldSet(Empty.FromString(field.options.SerializeToString()))
    return any(each.field_number in _SECRET_OPTIONS and each.data for each in options)


def _value(rules: Rules | None, is_secret: bool) -> dict[str, object]:
    if rules is None or rules.kind in _NOT_SCALAR:
        return {}
    facts: dict[str, object] = {
        "range": rules.range.stated(),
        "length": rules.length.stated(),
        "utf8_length": rules.utf8_length.stated(),
        "keys": _value(rules.keys, is_secret),
        "values": _value(rules.values, is_secret),
    }
    if rules.kind != "bytes":
        for key, values in ("allowed", rules.allowed), ("refused", rules.refused):
            # Text that is not UTF-8 comes as bytes, and equals no literal.
            facts[key] = [value for value in values if not isinstance(value, bytes)]
    facts = {key: value for key, value in facts.items() if value}
    if facts and rules.zero_passes:
        facts["zero_passes"] = True
    is_number = rules.kind not in ("string", "bytes", "repeated", "map")
    if is_number and is_secret:
        facts["secret"] = True
    return {"type": rules.kind, **facts} if facts or is_number else {}
