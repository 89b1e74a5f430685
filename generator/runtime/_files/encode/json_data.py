"""Converts a message to the dicts, lists and scalars of protobuf's JSON mapping."""

import base64
import json
import math
from operator import itemgetter
from typing import Literal, TypeAlias, cast

from ..._loading import OnDemand
from ..._protobuf.types import FieldDescriptor, RawMessage
from ..._reflect import well_known
from ..._reflect.fields import Field, Type, field_of
from ..._reflect.registry import open_any
from ..._reflect.scalars import round_to_float

_MAX_EXACT = 2**53  # Readers that hold numbers as doubles round larger integers.
_MAX_FLOAT = (2 - 2**-23) * 2.0**127
_64_BIT_TYPES = {Type.INT64, Type.UINT64, Type.SINT64, Type.FIXED64, Type.SFIXED64}


# gRPC silently ignores proto names in a service config.
_NEED_JSON_NAMES = "grpc.service_config.", "grpc.lookup."

JsonNames: TypeAlias = bool | Literal["never"]
"""Whether to write camelCase names. `False` still does where a program needs them."""


def key_of(field: Field, json_names: JsonNames) -> str:
    wanted = json_names or field.full_name.startswith(_NEED_JSON_NAMES)
    is_renamed = wanted is True and not field.is_extension
    return field.descriptor.json_name if is_renamed else field.step


class JsonData:
    """A converter that lists fields in the schema's order.

    `bare_int64` leaves 64-bit integers unquoted, if a double holds them exactly.
    """

    def __init__(
        self, *, bare_int64: bool = False, json_names: JsonNames = False
    ) -> None:
        self.bare_int64 = bare_int64

        def order_and_key(descriptor: FieldDescriptor) -> tuple[object, str, Field]:
            field = field_of(descriptor)
            return field.order, key_of(field, json_names), field

        self._keys = OnDemand(order_and_key)

    def message(self, raw: RawMessage) -> object:
        descriptor = type(raw).DESCRIPTOR
        name = descriptor.full_name
        if name not in well_known.SPECIAL:
            return self._fields(raw)
        if name in well_known.STRINGS:
            return raw.ToJsonString()
        if name == well_known.ANY:
            return self._any(raw) if raw.type_url else {}
        if name != well_known.VALUE:  # A wrapper, a Struct or a ListValue.
            return self.field(field_of(descriptor.fields[0]), raw)
        member = raw.WhichOneof("kind") or "null_value"
        value = getattr(raw, member)
        if member == "number_value" and value.is_integer() and abs(value) <= _MAX_EXACT:
            return value if repr(value) == "-0.0" else int(value)
        return self.value(field_of(descriptor.fields_by_name[member]), value)

    def _fields(self, raw: RawMessage) -> dict[str, object]:
        keys = [self._keys[descriptor] for descriptor, _ in raw.ListFields()]
        keys.sort(key=itemgetter(0))
        return {key: self.field(field, raw) for _, key, field in keys}

    def _any(self, raw: RawMessage) -> dict[str, object]:
        payload = open_any(raw)
        if type(payload).DESCRIPTOR.full_name in well_known.SPECIAL:
            return {"@type": raw.type_url, "value": self.message(payload)}
        return {"@type": raw.type_url, **self._fields(payload)}

    def field(self, field: Field, raw: RawMessage) -> object:
        """Converts a whole field of `raw`, set or not."""
        if field.shape == "single":
            return self.value(field, field.get(raw))
        if field.shape == "list":
            return [self.value(field, item) for item in field.get(raw)[:]]
        return {
            key if isinstance(key, str) else str(key).lower(): self.value(field, item)
            for key, item in field.items(raw)
        }

    def value(self, field: Field, value: object) -> object:
        """Converts a singular field's value, a list element or a map's value."""
        if field.message:
            return self.message(cast(RawMessage, value))
        if isinstance(value, str | bool):
            return value
        if isinstance(value, bytes):
            return base64.b64encode(value).decode()
        if isinstance(value, float):
            return _float(value, field.type is Type.FLOAT)
        assert isinstance(value, int)
        if field.enum:
            if field.enum.full_name == well_known.NULL_VALUE and not value:
                return None
            member = field.enum.values_by_number.get(value)
            return member.name if member else value
        is_bare = self.bare_int64 and abs(value) <= _MAX_EXACT
        return str(value) if field.type in _64_BIT_TYPES and not is_bare else value


def _float(value: float, is_single: bool) -> float | str:
    if not math.isfinite(value):
        return json.dumps(value)  # NaN, Infinity or -Infinity
    if is_single:
        # The official writer also tries six digits first.
        short = (float(f"{value:.{digits}g}") for digits in range(6, 10))
        found = next(number for number in short if round_to_float(number) == value)
        # The largest float's shortest form is above it, and official readers refuse it.
        return max(-_MAX_FLOAT, min(found, _MAX_FLOAT))
    return value
