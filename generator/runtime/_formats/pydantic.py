# mypy: disable-error-code="import-untyped, import-not-found"
"""Lets pydantic and FastAPI read and write messages in protobuf's JSON mapping."""

from collections.abc import Mapping
from typing import Any

from pydantic_core import (
    PydanticCustomError,
    PydanticSerializationUnexpectedValue,
    ValidationError,
)
from pydantic_core import core_schema as core

from .._errors import REDACTED, mismatch
from .._protobuf import is_map_entry
from .._protobuf.types import MessageDescriptor
from .._reflect import well_known
from .._reflect.fields import Field, Type, members_of, reachable
from .._reflect.registry import class_of
from .._reflect.scalars import Integer, scalar_codec
from .._reflect.secrets import may_hold_secrets


def core_schema(cls: Any) -> object:
    is_special = cls.DESCRIPTOR.full_name in well_known.SPECIAL

    def read(value: object) -> object:
        try:
            if type(value) is cls:
                return value
            if isinstance(value, cls.Builder):
                return cls.Builder.build(value)
            if not (is_special or isinstance(value, Mapping)):
                raise mismatch(f"{cls.__qualname__} or a mapping of its fields", value)
            return cls.from_dict(value)
        except (TypeError, ValueError) as error:
            problem = PydanticCustomError("protobuf", "{cause}", {"cause": str(error)})
        # pydantic prints an error's input, unless a nested error gives it another.
        shown = REDACTED if may_hold_secrets(cls.DESCRIPTOR) else value
        raise ValidationError.from_exception_data(
            cls.__qualname__, [{"type": problem, "input": shown}]
        )

    def write(value: object) -> object:
        if not isinstance(value, cls):  # A union tries its next member.
            raise PydanticSerializationUnexpectedValue(f"expected {cls.__qualname__}")
        return cls.to_dict(value)

    writer = core.plain_serializer_function_ser_schema(write)
    return core.no_info_plain_validator_function(read, serialization=writer)


def json_shape(root: MessageDescriptor, mode: str) -> object:
    """A core schema only for the JSON Schema, in which pydantic names each message."""
    shapes = _Shapes(is_input=mode == "validation")
    types = reachable(root, lambda other: other.full_name not in well_known.SPECIAL)
    named = [shapes.definition(t) for t in types if _has_a_name(t)]
    return core.definitions_schema(shapes.message(root), named)


def _has_a_name(descriptor: MessageDescriptor) -> bool:
    return not (descriptor.full_name in well_known.SPECIAL or is_map_entry(descriptor))


def _ref(descriptor: MessageDescriptor) -> str:
    cls = class_of(descriptor)
    return f"{cls.__module__}.{cls.__qualname__}:{id(cls)}"


class _Shapes:
    def __init__(self, is_input: bool) -> None:
        self.is_input = is_input

    def definition(self, descriptor: MessageDescriptor) -> core.CoreSchema:
        fields = {}
        for field in members_of(descriptor).fields:
            key = field.step if field.is_extension else field.descriptor.json_name
            fields[key] = core.typed_dict_field(
                self.whole(field), required=field.required
            )
        return core.typed_dict_schema(
            fields, cls=class_of(descriptor), ref=_ref(descriptor)
        )

    def whole(self, field: Field) -> core.CoreSchema:
        if field.shape == "map":
            return core.dict_schema(core.str_schema(), self.single(field))
        one = self.single(field)
        return core.list_schema(one) if field.shape == "list" else one

    def single(self, field: Field) -> core.CoreSchema:
        if field.message:
            return self.message(field.message)
        if field.enum:
            if field.enum.full_name == well_known.NULL_VALUE:
                return core.none_schema()
            return core.literal_schema([value.name for value in field.enum.values])
        if isinstance(codec := scalar_codec(field), Integer):
            if codec.high < 2**32:
                return core.int_schema(ge=codec.low, le=codec.high)
            digits = core.str_schema(pattern="^-?[0-9]+$" if codec.low else "^[0-9]+$")
            either = core.union_schema([digits, core.int_schema()])
            return either if self.is_input else digits
        if field.type is Type.BYTES:
            return core.str_schema(pattern="^[A-Za-z0-9+/_-]*={0,2}$")
        if field.type is Type.BOOL:
            return core.bool_schema()
        if field.type is Type.STRING:
            return core.str_schema()
        words = core.literal_schema(["NaN", "Infinity", "-Infinity"])
        return core.union_schema([core.float_schema(), words])

    def message(self, descriptor: MessageDescriptor) -> core.CoreSchema:
        match descriptor.full_name:
            case name if name in well_known.WRAPPERS:
                return self.single(members_of(descriptor).fields[0])
            case well_known.TIMESTAMP:
                return core.datetime_schema()
            case well_known.DURATION:
                return core.str_schema(pattern=r"^-?[0-9]+(\.[0-9]{1,9})?s$")
            case well_known.FIELD_MASK:
                return core.str_schema()
            case well_known.STRUCT:
                return core.dict_schema(core.str_schema())
            case well_known.LIST_VALUE:
                return core.list_schema()
            case well_known.VALUE:
                return core.any_schema()
            case well_known.ANY:
                url = core.typed_dict_field(core.str_schema(), required=False)
                return core.typed_dict_schema({"@type": url}, extra_behavior="allow")
        return core.definition_reference_schema(_ref(descriptor))
