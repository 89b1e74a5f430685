"""A message as the data of the JSON mapping, in a fixed order.

`losses` says beforehand what the mapping cannot hold.
"""

import base64
import math
from operator import itemgetter
from typing import cast

from ..._loading import OnDemand
from ..._protobuf.types import FieldDescriptor, RawMessage
from ..._reflect import well_known
from ..._reflect.fields import Field, Type, field_of
from ..._reflect.registry import open_any
from ..._reflect.scalars import round_to_float

_EXACT = 2**53  # Readers that hold numbers as doubles round larger integers.
_MAX_FLOAT = (2 - 2**-23) * 2.0**127
_LONG = frozenset([Type.INT64, Type.UINT64, Type.SINT64, Type.FIXED64, Type.SFIXED64])


def key_of(field: Field, json_names: bool) -> str:
    is_renamed = json_names and not field.is_extension
    return field.descriptor.json_name if is_renamed else field.step


class JsonData:
    def __init__(self, *, bare_int64: bool = False, json_names: bool = False) -> None:
        self.bare_int64 = bare_int64

        def plan(descriptor: FieldDescriptor) -> tuple[object, str, Field]:
            field = field_of(descriptor)
            return field.order, key_of(field, json_names), field

        self._plans = OnDemand(plan)

    def message(self, raw: RawMessage) -> object:
        descriptor = type(raw).DESCRIPTOR
        name = descriptor.full_name
        if name not in well_known.SPECIAL:
            return self._fields(raw)
        if name in well_known.STRINGS:
            return raw.ToJsonString()
        if name == well_known.ANY:
            return self._packed(raw) if raw.type_url else {}
        if name != well_known.VALUE:  # A wrapper, a Struct or a ListValue.
            return self.field(field_of(descriptor.fields[0]), raw)
        member = raw.WhichOneof("kind") or "null_value"
        value = getattr(raw, member)
        if member == "number_value" and value.is_integer() and abs(value) <= _EXACT:
            return value if repr(value) == "-0.0" else int(value)
        return self.value(field_of(descriptor.fields_by_name[member]), value)

    def _fields(self, raw: RawMessage) -> dict[str, object]:
        plans = [self._plans[descriptor] for descriptor, _ in raw.ListFields()]
        plans.sort(key=itemgetter(0))
        return {key: self.field(field, raw) for _, key, field in plans}

    def _packed(self, raw: RawMessage) -> dict[str, object]:
        payload = open_any(raw)
        if type(payload).DESCRIPTOR.full_name in well_known.SPECIAL:
            return {"@type": raw.type_url, "value": self.message(payload)}
        return {"@type": raw.type_url, **self._fields(payload)}

    def field(self, field: Field, raw: RawMessage) -> object:
        """A field of `raw`, set or not."""
        if field.shape == "single":
            return self.value(field, field.get(raw))
        if field.shape == "list":
            return [self.value(field, item) for item in field.get(raw)[:]]
        return {
            key if isinstance(key, str) else str(key).lower(): self.value(field, item)
            for key, item in field.items(raw)
        }

    def value(self, field: Field, value: object) -> object:
        """A singular field's stored value, an element, or a map's value."""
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
        is_quoted = field.type in _LONG and not (
            self.bare_int64 and abs(value) <= _EXACT
        )
        return str(value) if is_quoted else value


def _float(value: float, is_single: bool) -> float | str:
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "-" * (value < 0) + "Infinity"
    if is_single:
        # From six digits on, as the official writer does.
        short = (float(f"{value:.{digits}g}") for digits in range(6, 10))
        found = next(number for number in short if round_to_float(number) == value)
        # The largest float's shortest form is above it, and official readers refuse it.
        return max(-_MAX_FLOAT, min(found, _MAX_FLOAT))
    return value
