"""The validation rules that a schema declares, as data.

`buf.validate` kept the rule names of protoc-gen-validate's `validate`, so one reader
serves both. They differ only in how rules are required or skipped.
"""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from google.protobuf import descriptor_pb2 as pb

from .bounds import Bounds, Number
from .rule_options import OptionValues, parse
from .scopes import holds_messages, map_entries

Constant = Number | str | bytes
"""An enum value is its number, and a `Duration` or `Timestamp` its seconds."""

_Field = pb.FieldDescriptorProto
SCALAR_KINDS: dict[int, str] = {
    n: name.removeprefix("TYPE_").lower() for name, n in _Field.Type.items()
}
_WRAPPED = ("Double", "Float", "Int64", "UInt64", "Int32", "UInt32", "Bool")
_WELL_KNOWN = {
    **{f"{name}Value": name.lower() for name in (*_WRAPPED, "String", "Bytes")},
    "Any": "any",
    "Duration": "duration",
    "FieldMask": "field_mask",
    "Timestamp": "timestamp",
}
_LENGTHS = {"repeated": "items", "map": "pairs"}


class Rules(NamedTuple):
    """What a field, or each of its items, keys or values, must be."""

    kind: str
    """Such as "uint32" (for its wrapper too), "duration", "message" or "repeated"."""
    required: bool = False
    """The field must be set or, if it has no presence, not be zero or empty."""
    zero_passes: bool = False
    skips_inside: bool = False
    """The rules of the messages in it, at any depth, do not apply here."""
    range: Bounds = Bounds()
    length: Bounds = Bounds()
    """In characters, bytes, items or entries."""
    utf8_length: Bounds = Bounds()
    allowed: tuple[Constant, ...] = ()
    refused: tuple[Constant, ...] = ()
    others: Mapping[str, Constant] = {}
    """The rest by name, such as `pattern`, `email` or `unique`."""
    expressions: tuple[OptionValues, ...] = ()
    """CEL rules, each with an `expression` and perhaps a `message`."""
    keys: "Rules | None" = None
    values: "Rules | None" = None
    """A list's items, or a map's values."""


class Choice(NamedTuple):
    """Fields of which at most one may be set, though they are in no oneof."""

    fields: tuple[str, ...]
    required: bool


@dataclass(frozen=True)
class MessageRules:
    """The rules of one message and of its fields and oneofs."""

    fields: dict[str, Rules]
    """Every field, by its proto name."""
    required_oneofs: frozenset[str]
    choices: tuple[Choice, ...]
    expressions: tuple[OptionValues, ...]
    behaviors: dict[str, tuple[str, ...]]
    """The `google.api.field_behavior` marks of the fields that have any."""


def read_message(
    message: pb.DescriptorProto,
    full_name: str,
    presence: Container[str],
    declared: bytes,
) -> MessageRules:
    """`presence` holds fields' full names. `declared` is from `declarations`."""
    options = parse(message.options, declared)
    own = options.get("buf.validate.message", {})
    is_disabled = any(map(options.get, ("validate.disabled", "validate.ignored")))
    is_disabled = is_disabled or own.get("disabled", False)
    own = {} if is_disabled else own
    choices = tuple(
        Choice(rule.get("fields", ()), rule.get("required", False))
        for rule in own.get("oneof", ())
    )
    in_choices = {name for choice in choices for name in choice.fields}
    entries = map_entries(message, full_name)
    fields, behaviors = {}, {}
    for proto in message.field:
        options = parse(proto.options, declared)
        if marks := options.get("google.api.field_behavior"):
            behaviors[proto.name] = marks
        stated = options.get("buf.validate.field", {})
        if is_disabled:
            stated = {"ignore": "IGNORE_ALWAYS"}
        elif not stated:
            stated = _with_buf_switches(options.get("validate.rules", {}), proto)
        elif proto.name in in_choices:
            stated = {"ignore": "IGNORE_IF_ZERO_VALUE"} | stated
        present = f"{full_name}.{proto.name}" in presence
        entry = entries.get(proto.type_name)
        fields[proto.name] = _field(proto, entry, stated, present)
    required = frozenset(
        oneof.name
        for oneof in message.oneof_decl
        for options in [parse(oneof.options, declared)]
        if options.get("validate.required")
        or options.get("buf.validate.oneof", {}).get("required")
    )
    return MessageRules(
        fields, frozenset() if is_disabled else required, choices, _cel(own), behaviors
    )


def _with_buf_switches(stated: OptionValues, proto: _Field) -> OptionValues:
    """Moves protoc-gen-validate's `required` to where `buf.validate` has it."""
    required = any(rules.get("required") for rules in stated.values())
    # It looks at a member of a oneof only when that member is set.
    applies = proto.label != _Field.LABEL_REPEATED and not proto.HasField("oneof_index")
    return stated | {"required": True} if required and applies else stated


def _field(
    proto: _Field, entry: pb.DescriptorProto | None, stated: OptionValues, present: bool
) -> Rules:
    if proto.label != _Field.LABEL_REPEATED:
        return _rules(_kind(proto), stated, present)
    whole = _rules("map" if entry else "repeated", stated, False)
    inner = {} if _is_ignored(stated) else stated.get(whole.kind, {})

    def part(proto: _Field, name: str) -> Rules:
        rules = _rules(_kind(proto), inner.get(name, {}), False)
        skips = rules.skips_inside or whole.skips_inside
        return rules._replace(required=False, skips_inside=skips)

    if entry is None:
        return whole._replace(values=part(proto, "items"))
    key, value = entry.field
    return whole._replace(keys=part(key, "keys"), values=part(value, "values"))


def _kind(proto: _Field) -> str:
    if not holds_messages(proto):
        return SCALAR_KINDS[proto.type]
    return kind_of_message(proto.type_name[1:])


def kind_of_message(full_name: str) -> str:
    package, _, name = full_name.rpartition(".")
    is_google = package == "google.protobuf"
    return _WELL_KNOWN.get(name, "message") if is_google else "message"


def _is_ignored(stated: OptionValues) -> bool:
    return stated.get("ignore") == "IGNORE_ALWAYS" or stated.get("skipped", False)


def _rules(kind: str, stated: OptionValues, present: bool) -> Rules:
    if not stated:
        return Rules(kind)
    if _is_ignored(stated):
        return Rules(kind, skips_inside=True)
    # Ignore rules for another type than the field's. `validate` reports those.
    rest = {} if kind == "message" else dict(stated.get(kind, {}))
    for name in ("example", "required", "no_sparse", "items", "keys", "values"):
        rest.pop(name, None)
    if kind == "field_mask" and "const" in rest:
        rest["paths"] = ",".join(rest.pop("const").get("paths", ()))
    ignore = stated.get("ignore", "IGNORE_UNSPECIFIED")
    if_unset = ignore != "IGNORE_UNSPECIFIED" or stated.get("ignore_empty", False)
    allowed = rest.pop("in", ())
    return Rules(
        kind,
        required=stated.get("required", False),
        zero_passes=rest.pop("ignore_empty", False) or (if_unset and not present),
        skips_inside=stated.get("message", {}).get("skip", False),
        range=Bounds(*(rest.pop(name, None) for name in Bounds._fields)),
        length=_length(rest, "len", _LENGTHS.get(kind, "len")),
        utf8_length=_length(rest, "len_bytes", "bytes"),
        allowed=(rest.pop("const"),) if "const" in rest else allowed,
        refused=rest.pop("not_in", ()),
        # A false flag is no rule, except `strict`, which is true by default.
        others={k: v for k, v in rest.items() if v is not False or k == "strict"},
        expressions=_cel(stated),
    )


def _length(rest: OptionValues, exact: str, unit: str) -> Bounds:
    low, high = rest.pop(f"min_{unit}", None), rest.pop(f"max_{unit}", None)
    if exact in rest:
        low = high = rest.pop(exact)
    return Bounds(gte=low or None, lte=high)


def _cel(stated: OptionValues) -> tuple[OptionValues, ...]:
    bare = ({"expression": text} for text in stated.get("cel_expression", ()))
    return (*stated.get("cel", ()), *bare)
