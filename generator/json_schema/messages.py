"""Builds the JSON Schema definitions of a message and of all types that it reaches."""

from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.descriptor_pb2 import DescriptorProto

from ..model import rules as declared_rules
from ..model.rules import MessageRules, Rules
from . import constraints, values
from .descriptions import Descriptions
from .keywords import NOT_NULL, Schema, all_of, reference, with_description
from .payloads import any_schema

_NULL_IS_A_VALUE = ("google.protobuf.Value", "google.protobuf.NullValue")
# A message's definition also serves as an `Any`'s payload, so it has to admit the key.
_TYPE_KEY: Schema = {"patternProperties": {"^@type$": True}}
_NO_TYPE_KEY: Schema = {"dependentSchemas": {"@type": False}}


class _Member(NamedTuple):
    """A field, with its rules and the JSON keys that can name it."""

    field: FieldDescriptor
    rules: Rules
    keys: list[str]


class Definitions:
    """The `$defs` of a schema, each built once something refers to it.

    In its methods, `checked` is false below a field that turns off the rules inside it.
    """

    def __init__(
        self, types: list[Descriptor], options: bytes, descriptions: Descriptions
    ) -> None:
        self._types, self._options, self._descriptions = types, options, descriptions
        self._makers: dict[str, Callable[[], Schema]] = {}

    def finish(self) -> dict[str, Schema]:
        """Builds every definition. A loop, since recursion could go too deep."""
        made: dict[str, Schema] = {}
        while names := self._makers.keys() - made.keys():
            made |= {name: self._makers[name]() for name in names}
        return dict(sorted(made.items()))

    def _define(self, name: str, make: Callable[[], Schema]) -> Schema:
        self._makers.setdefault(name, make)
        return reference(name)

    def message(self, descriptor: Descriptor, checked: bool = True) -> Schema:
        special = self._special(descriptor, checked)
        if special is None:
            return self._by_fields(descriptor, checked) | _NO_TYPE_KEY
        return special

    def _special(self, descriptor: Descriptor, checked: bool) -> Schema | None:
        """Returns the schema of a type that JSON does not write field by field."""
        kind = declared_rules.kind_of_message(descriptor.full_name)
        if kind == "any":
            types = self._types if checked else []
            return self._define(
                _name(descriptor, checked),
                lambda: any_schema({t.full_name: self._payload(t) for t in types}),
            )
        if kind == "message":
            return values.FREE_FORM.get(descriptor.full_name)
        return self._scalar(kind)

    def _payload(self, descriptor: Descriptor) -> Schema:
        special = self._special(descriptor, True)
        if special is None:
            return self._by_fields(descriptor, True)
        return {
            "properties": {"@type": True, "value": special},
            "required": ["value"],
            "additionalProperties": False,
        }

    def _scalar(self, kind: str) -> Schema:
        schema = values.SCALARS[kind]
        if len(schema) == 1:
            return schema
        # The dash keeps it apart from every type's name.
        return self._define(f"scalar-{kind}", lambda: schema)

    def _by_fields(self, descriptor: Descriptor, checked: bool) -> Schema:
        name = _name(descriptor, checked)
        return self._define(name, lambda: self._object(descriptor, name, checked))

    def _object(self, descriptor: Descriptor, name: str, checked: bool) -> Schema:
        members, rules = self._members(descriptor, self._options if checked else b"")
        properties: dict[str, Schema] = {}
        not_both: dict[str, Schema] = {}
        conditions: list[Schema] = []
        required = []
        for member in members.values():
            field, (key, *others) = member.field, member.keys
            schema = self._field(member, checked and not member.rules.skips_inside)
            if _must_be_written(member):
                unset = _unset(member) if member.rules.required else _nulls(field)
                schema = all_of(schema, _none_of(unset))
                if others:
                    either = [{"required": [k]} for k in member.keys]
                    conditions.append({"anyOf": either})
                else:
                    required.append(key)
            if field.GetOptions().deprecated:
                schema = schema | {"deprecated": True}
            text = self._descriptions.of(descriptor, field.name)
            properties[key] = with_description(schema, text)
            for other in others:
                properties[other] = reference(f"{name}/properties/{_pointer(key)}")
                not_both[other] = {"not": {"required": [key]}}
        for oneof in descriptor.oneofs:
            fields = [members[field.name] for field in oneof.fields]
            conditions += _one_of(fields, oneof.name in rules.required_oneofs)
        for names, is_required in rules.choices:
            fields = [members[name] for name in names if name in members]
            conditions += _one_of(fields, is_required)
        optional = {"required": required, "dependentSchemas": not_both}
        schema = {
            "type": ["object", "null"],
            "properties": properties,
            **_TYPE_KEY,
            "additionalProperties": False,
            **{keyword: value for keyword, value in optional.items() if value},
        }
        if conditions:
            schema |= {"if": {"type": "null"}, "else": all_of(*conditions)}
        return with_description(schema, self._descriptions.of(descriptor))

    def _members(
        self, descriptor: Descriptor, options: bytes
    ) -> tuple[dict[str, _Member], MessageRules]:
        proto = DescriptorProto()
        descriptor.CopyToProto(proto)
        fields = descriptor.fields
        presence = {field.full_name for field in fields if field.has_presence}
        rules = declared_rules.read_message(
            proto, descriptor.full_name, presence, options
        )
        # Where one field's JSON name is another's proto name, the JSON name wins.
        owners = {f.name: f for f in fields} | {f.json_name: f for f in fields}
        members = {}
        for field in fields:
            keys = dict.fromkeys([field.name, field.json_name])
            if own := [key for key in keys if owners[key] is field]:
                members[field.name] = _Member(field, rules.fields[field.name], own)
        extensions = descriptor.file.pool.FindAllExtensions(descriptor)
        for field in sorted(extensions, key=lambda field: field.number):
            key = f"[{field.full_name}]"
            members[key] = _Member(field, Rules("message"), [key])
        return members, rules

    def _field(self, member: _Member, checked: bool) -> Schema:
        field, rules, _ = member
        if not field.is_repeated:
            return self._value(field, rules, checked)
        each = rules.values or Rules("message")
        if rules.keys and field.message_type:
            field = field.message_type.fields_by_name["value"]
        checked = checked and not each.skips_inside
        item = all_of(self._value(field, each, checked), _none_of(_nulls(field)))
        schema: Schema = {"type": ["array", "null"], "items": item}
        if rules.keys:
            schema = {"type": ["object", "null"], "additionalProperties": item}
            if rules.keys.kind == "string":
                names = constraints.of_value(rules.keys)
            else:
                names = values.key(rules.keys.kind)
            schema |= {"propertyNames": names} if names else {}
        return all_of(schema, constraints.of_value(rules))

    def _value(self, field: FieldDescriptor, rules: Rules, checked: bool) -> Schema:
        if enum := field.enum_type:
            schema = self._define(
                enum.full_name, lambda: values.enum(enum, self._descriptions)
            )
        elif field.message_type:
            schema = self.message(field.message_type, checked)
        else:
            schema = self._scalar(declared_rules.SCALAR_KINDS[field.type])
        return all_of(schema, constraints.of_value(rules, enum))


def _name(descriptor: Descriptor, checked: bool) -> str:
    return descriptor.full_name + ("" if checked else "-unchecked")


def _pointer(key: str) -> str:
    return quote(key.replace("~", "~0").replace("/", "~1"))


def _must_be_written(member: _Member) -> bool:
    field, rules, _ = member
    if field.is_required or (rules.required and not rules.zero_passes):
        return True
    return not field.has_presence and constraints.refuses_zero(rules)


def _nulls(field: FieldDescriptor) -> list[object]:
    """Returns `[None]` if `null` leaves the field unset, or else `[]`."""
    target = field.message_type or field.enum_type
    return [] if target and target.full_name in _NULL_IS_A_VALUE else [None]


def _unset(member: _Member) -> list[object]:
    """Returns the JSON values that leave a field unset."""
    field, rules, _ = member
    if field.has_presence:
        return _nulls(field)
    return [None, *constraints.zeros(rules, field.enum_type)]


def _none_of(unwanted: list[object]) -> Schema:
    if unwanted == [None]:
        return NOT_NULL
    return {"not": {"enum": unwanted}} if unwanted else {}


def _one_of(members: list[_Member], required: bool) -> list[Schema]:
    """Returns the condition that at most one is set or, if `required`, exactly one."""
    cases: list[Schema] = [
        {"required": [key], "properties": {key: _none_of(_unset(member))}}
        for member in members
        for key in member.keys
    ]
    if required and cases:
        return [{"oneOf": cases}]
    return [{"oneOf": [*cases, {"not": {"anyOf": cases}}]}] if len(members) > 1 else []
