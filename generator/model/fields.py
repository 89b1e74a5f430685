"""The types and the declaration of a field."""

import json
from dataclasses import dataclass

from google.protobuf import descriptor_pb2 as pb

from . import symbols as s
from .comments import Path, text_of
from .index import TypeRef
from .nodes import Field, Value
from .rule_words import RuleText
from .scopes import FD, join, kind_of
from .well_known import ALSO_ACCEPTS

_NO_RULES = RuleText()
_PYTHON = {"double": s.FLOAT, "float": s.FLOAT, "bool": s.BOOL}
_PYTHON |= {"string": s.STR, "bytes": s.BYTES}
_ACCEPTS = {
    s.INT: s.INT_LIKE,
    s.FLOAT: s.FLOAT_LIKE,
    s.BOOL: s.BOOL_LIKE,
    s.BYTES: s.BYTES_LIKE,
}
_SCALARS = {
    number: Value(label, None, python, _ACCEPTS.get(python, python))
    for name, number in FD.Type.items()
    for label in [name.removeprefix("TYPE_").lower()]
    for python in [_PYTHON.get(label, s.INT)]
}


@dataclass(frozen=True)
class Context:
    """What the declarations of one file share."""

    syntax: str
    types: dict[str, TypeRef]
    presence: frozenset[str]
    required: frozenset[str]
    closed_enums: frozenset[str]
    comments: dict[Path, str]
    package: str
    rule_options: bytes
    enum_names: dict[str, dict[int, str]]

    def relative(self, full_name: str, scope: str) -> str:
        """A type's name as it would be written inside `scope`."""
        while len(scope) >= len(self.package) and scope:
            if full_name.startswith(f"{scope}."):
                return full_name[len(scope) + 1 :]
            scope = scope.rpartition(".")[0]
        return full_name


def _value(proto: FD, scope: str, context: Context) -> Value:
    if not proto.type_name:
        return _SCALARS[proto.type]
    ref = context.types[proto.type_name[1:]]
    reads = accepts = s.generated(ref.full_name)
    if not ref.is_enum:
        accepts = s.or_builder(ref.full_name)
        if ref.full_name == "google.protobuf.Any":
            accepts = ALSO_ACCEPTS[ref.full_name]
        elif ref.full_name in ALSO_ACCEPTS:
            accepts = ALSO_ACCEPTS[ref.full_name] | accepts
    return Value(context.relative(ref.full_name, scope), ref, reads, accepts)


def build_field(
    proto: FD,
    entry: pb.DescriptorProto | None,
    scope: str,
    path: Path,
    context: Context,
    *,
    name: str,
    number_constant: str = "",
    oneof: str = "",
    rules: RuleText = _NO_RULES,
) -> Field:
    full_name = join(scope, proto.name)
    key = _value(entry.field[0], scope, context) if entry else None
    value = _value(entry.field[1] if entry else proto, scope, context)
    if key:
        shape, label = "map", f"map<{key.label}, {value.label}>"
        reads = s.MAPPING.of(key.reads, value.reads)
        accepts = s.MAPPING.of(key.reads, value.accepts)
    elif proto.label == FD.LABEL_REPEATED:
        shape, label = "list", f"repeated {value.label}"
        reads = s.TUPLE.of(value.reads, s.ELLIPSIS)
        accepts = s.REPEATED.of(value.accepts)
        if value.reads in (s.INT, s.FLOAT):
            accepts |= s.NUMBER_ARRAY
    else:
        shape, label = "single", _cardinality(proto, oneof, context) + value.label
        reads, accepts = value.reads, value.accepts
    default = _default(proto)
    return Field(
        name=name,
        proto_name=proto.name,
        full_name=full_name,
        number=proto.number,
        number_constant=number_constant,
        kind=kind_of(proto, entry, full_name in context.presence),
        shape=shape,
        value=value,
        key=key,
        reads=reads,
        accepts=accepts,
        has_presence=full_name in context.presence,
        required=full_name in context.required,
        default=default,
        oneof=oneof,
        deprecated=proto.options.deprecated,
        comment=context.comments.get(path, ""),
        declaration=_declaration(proto, label, value, default),
        rules=rules,
    )


def _cardinality(proto: FD, oneof: str, context: Context) -> str:
    if proto.label == FD.LABEL_REQUIRED:
        return "required "
    if proto.proto3_optional or (context.syntax == "proto2" and not oneof):
        return "optional "
    return ""


def _default(proto: FD) -> str:
    if not proto.HasField("default_value"):
        return ""
    text = text_of(proto.default_value)
    if proto.type == FD.TYPE_STRING:
        return json.dumps(text, ensure_ascii=False)
    return f'"{text}"' if proto.type == FD.TYPE_BYTES else text


def _declaration(proto: FD, label: str, value: Value, default: str) -> str:
    options = [f"default = {default}"] if default else []
    if proto.HasField("options"):
        options += [
            f"features.{feature.name} = {feature.enum_type.values_by_number[n].name}"
            for feature, n in proto.options.features.ListFields()
            if feature.enum_type and not feature.is_extension
        ]
        options += ["deprecated = true"] if proto.options.deprecated else []
    head = f"{label} {proto.name}"
    if proto.type == FD.TYPE_GROUP:
        head = f"{label.removesuffix(value.label)}group {value.label}"
    tail = f" [{', '.join(options)}]" if options else ""
    return f"{head} = {proto.number}{tail};"
