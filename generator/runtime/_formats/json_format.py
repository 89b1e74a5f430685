# mypy: disable-error-code="import-untyped, import-not-found"
"""JSON, through the official reader and writer.

The official reader silently misreads some input, such as 1.5 for an enum or text that is
not base64, so `JsonCheck` goes over the data first.
"""

import base64
import math
import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from .._errors import REDACTED, DecodeError, brief
from .._loading import OnDemand
from .._protobuf import VERSION
from .._protobuf.binary import MAX_DEPTH
from .._protobuf.types import MessageDescriptor, RawMessage
from .._reflect import well_known
from .._reflect.fields import Field, Type, field_of, members_of
from .._reflect.path import Path, with_path
from .._reflect.registry import raw_class, registry_of, type_name
from .._reflect.walk import walk
from .._reflect.well_known import DURATION, FIELD_MASK, TIMESTAMP
from . import as_str, failing_as, pool_of, repack_payloads, untyped


def read_json(
    raw: RawMessage, text: object, ignore_unknown: bool = False
) -> RawMessage:
    text = as_str(raw, text)
    with failing_as(DecodeError, raw):
        data = loads(text)
    return read_dict(raw, data, ignore_unknown)


def read_dict(
    raw: RawMessage, data: object, ignore_unknown: bool = False
) -> RawMessage:
    from google.protobuf import json_format

    def parse(data: Any, raw: Any) -> None:
        json_format.ParseDict(data, raw, ignore_unknown, pool_of(raw), MAX_DEPTH)

    with failing_as(DecodeError, raw):
        parse(JsonCheck(parse).message(type(raw).DESCRIPTOR, data, Path()), raw)
        repack_payloads(raw)
    return raw


def write_dict(
    raw: RawMessage, proto_names: bool = False, defaults: bool = False
) -> Any:
    from google.protobuf import json_format

    with failing_as(ValueError, raw):
        if VERSION < (6, 33) and registry_of(raw.DESCRIPTOR).extenders:
            _refuse_repeated_extensions(raw)
        return json_format.MessageToDict(
            untyped(raw),
            always_print_fields_with_no_presence=defaults,
            preserving_proto_field_name=proto_names,
            descriptor_pool=pool_of(raw),
        )


def _refuse_repeated_extensions(raw: RawMessage) -> None:
    """Older versions of protobuf write one under a name that no reader knows."""
    for node in walk(raw):
        for descriptor, _ in node.raw.ListFields():
            if descriptor.is_extension and field_of(descriptor).shape == "list":
                path = node.path_to(field_of(descriptor))
                raise ValueError(f"{path}: in JSON, this extension needs protobuf 6.33")


def write_json(
    raw: RawMessage, proto_names: bool, defaults: bool, indent: int | None
) -> str:
    import json

    return json.dumps(write_dict(raw, proto_names, defaults), indent=indent)


DECIMAL = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,9})?")
NOT_FINITE = frozenset(["NaN", "Infinity", "-Infinity"])
STRING_FORMS = {
    DURATION: ("a duration in seconds, such as 1.5s", r"-?[0-9]+(\.[0-9]{1,9})?s"),
    TIMESTAMP: (
        "a time with a zone, such as 2024-01-05T10:00:00Z",
        r"[0-9-]{10}T[0-9:]{8}(\.[0-9]{1,9})?(Z|[-+][0-9]{2}:[0-9]{2})",
    ),
    FIELD_MASK: ("lowerCamelCase paths joined by commas", r"\S*"),
}
"""For each message that is written as a string: its description and its pattern."""

_LOOSE_TIME = re.compile(r"([0-9-]+)[T ]([0-9:.]+) ?(?:Z|([-+][0-9]{2}):?([0-9]{2})?)")
_LOOSE_DURATION = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,6})?) ?(ms|m|h|d|)")
_SECONDS: dict[str, Decimal | int] = {
    "ms": Decimal("0.001"),
    "": 1,
    "m": 60,
    "h": 3600,
    "d": 86400,
}


def from_base64(text: str) -> bytes | None:
    """Takes both alphabets, with or without padding. `None` if it is not base64."""
    text = text.replace("\n", "").rstrip("=")
    try:
        return base64.b64decode(text + "=" * (-len(text) % 4), b"-_", validate=True)
    except ValueError:
        return None


def standard_time(text: str) -> str | None:
    """Respells a time that has a space for its `T`, or a zone such as `+0100`."""
    if not (found := _LOOSE_TIME.fullmatch(text.upper())):
        return None
    day, time, hours, minutes = found.groups()
    return f"{day}T{time}" + (f"{hours}:{minutes or '00'}" if hours else "Z")


def string_form_hint(full_name: str, text: str) -> str:
    """The end of an error, with the right spelling of a time or duration if it is clear."""
    meant = standard_time(text) if full_name == TIMESTAMP else None
    if full_name == DURATION and (found := _LOOSE_DURATION.fullmatch(text)):
        meant = f"{(Decimal(found[1]) * _SECONDS[found[2]]).normalize():f}s"
    return f"; did you mean '{meant}'?" if meant and meant != text else ""


@OnDemand
def FIELDS_BY_KEY(descriptor: MessageDescriptor) -> dict[str, Field]:
    """A message's fields, by their proto names and their JSON names."""
    members = members_of(descriptor)
    own = (field for field in members.fields if not field.is_extension)
    return members.by_step | {field.descriptor.json_name: field for field in own}


def loads(text: str) -> object:
    """Like `json.loads`, but numbers stay exact, and a key may not come twice."""
    import json

    def mapping(pairs: list[tuple[str, object]]) -> object:
        found = dict(pairs)
        return found if len(found) == len(pairs) else _REPEATS

    def integer(digits: str) -> object:
        return Decimal(digits) if digits == "-0" or len(digits) > 400 else int(digits)

    return json.loads(
        text,
        object_pairs_hook=mapping,
        parse_int=integer,
        parse_float=Decimal,
        parse_constant=lambda name: _BARE_CONSTANT,
    )


_REPEATS, _BARE_CONSTANT = object(), object()
_KINDS = {id(_REPEATS): "a duplicate key", id(_BARE_CONSTANT): "a bare NaN or Infinity"}


def _wrong(expected: str, value: object, path: Path, hint: str = "") -> DecodeError:
    if isinstance(value, Mapping | list | tuple):
        got = "a mapping" if isinstance(value, Mapping) else "a list"
    elif path.redacted:
        got = REDACTED
    else:
        got = str(value)[:70] if isinstance(value, Decimal) else brief(value) + hint
    return DecodeError(
        with_path(path, f"expected {expected}, got {_KINDS.get(id(value), got)}")
    )


class JsonCheck:
    """Checks JSON data. Each method returns a copy for the official reader, `parse`."""

    def __init__(self, parse: Callable[[object, RawMessage], object]) -> None:
        self._parse = parse

    def message(self, descriptor: MessageDescriptor, data: Any, path: Path) -> object:
        name = descriptor.full_name
        if name in well_known.WRAPPERS:
            return _scalar(members_of(descriptor).fields[0], data, path)
        if name in well_known.STRINGS:
            expected, pattern = STRING_FORMS[name]
            if not (isinstance(data, str) and re.fullmatch(pattern, data)):
                raise _wrong(expected, data, path, string_form_hint(name, str(data)))
            return data
        if name == well_known.LIST_VALUE and not isinstance(data, list | tuple):
            raise _wrong("a list", data, path)
        if name in (well_known.VALUE, well_known.LIST_VALUE):
            return _free_form(data, path)
        if not isinstance(data, Mapping):
            raise _wrong(f"a mapping of {name}'s fields", data, path)
        if name == well_known.STRUCT:
            return _free_form(data, path)
        if name == well_known.ANY:
            return self._any(descriptor, data, path)
        return self._fields(descriptor, data, path)

    def _any(self, owner: MessageDescriptor, data: Any, path: Path) -> object:
        rest = dict(data)
        try:
            url = rest.pop("@type")
            descriptor = registry_of(owner).find_payload(type_name(f"/{url}"))
        except KeyError:
            return dict(data)  # It is empty, or the official reader says what is wrong.
        if descriptor.full_name not in well_known.SPECIAL:
            return {"@type": url, **self._fields(descriptor, rest, path)}
        if list(rest) != ["value"]:
            cause = f'an Any of {descriptor.full_name} has just "@type" and "value"'
            raise DecodeError(with_path(path, cause))
        return {"@type": url, "value": self.message(descriptor, rest["value"], path)}

    def _fields(
        self, descriptor: MessageDescriptor, data: Mapping[str, object], path: Path
    ) -> dict[str, object]:
        fields, result, seen = FIELDS_BY_KEY[descriptor], dict(data), set()
        for key, value in data.items():
            if (field := fields.get(key)) is None:
                continue
            inner = path.to(field.path_step)
            if field in seen:
                raise DecodeError(f"{inner}: duplicate key, under its other spelling")
            seen.add(field)
            if value is not None:
                result[key] = self._whole(field, value, inner)
            if field.redacted:
                try:
                    self._parse({key: result[key]}, raw_class(descriptor)())
                except Exception:  # noqa: BLE001  (Its text would show the secret.)
                    cause = f"expected another value, got {REDACTED}"
                    raise DecodeError(f"{inner}: {cause}") from None
        return result

    def _whole(self, field: Field, data: Any, path: Path) -> object:
        if field.shape == "single":
            return self._one(field, data, path)
        if not field.key:
            if not isinstance(data, list | tuple):
                raise _wrong("a list", data, path)
            return [self._one(field, item, path.at(i)) for i, item in enumerate(data)]
        if not isinstance(data, Mapping):
            raise _wrong("a mapping", data, path)
        is_number = field.key.type not in (Type.STRING, Type.BOOL)
        keys = [_scalar(field.key, key, path) if is_number else key for key in data]
        if len(set(keys)) < len(keys):
            raise _wrong("a mapping", _REPEATS, path)
        pairs = zip(keys, data.values(), strict=True)
        return {key: self._one(field, item, path.at(key)) for key, item in pairs}

    def _one(self, field: Field, data: object, path: Path) -> object:
        if field.message:
            return self.message(field.message, data, path)
        return _scalar(field, data, path)


def _scalar(field: Field, data: Any, path: Path) -> Any:
    if field.type is Type.STRING or field.type is Type.BOOL:
        expected = "a string" if field.type is Type.STRING else "true or false"
        if isinstance(data, str if field.type is Type.STRING else bool):
            return data
    elif field.type is Type.BYTES:
        expected = "bytes in base64"
        text = data.decode("latin-1") if isinstance(data, bytes) else data
        if isinstance(text, str) and from_base64(text) is not None:
            return text.replace("\n", "")
    elif field.enum:
        expected = f"a value of {field.enum.full_name}"
        if data is None or isinstance(data, str) and data.isidentifier():
            return data
        if re.fullmatch("-?[0-9]{1,10}", str(data)) and -(2**31) <= int(data) < 2**31:
            return int(data)
    else:
        is_float = field.type is Type.FLOAT or field.type is Type.DOUBLE
        expected = "a number" if is_float else "an integer"
        if type(data) is int or is_float and str(data) in NOT_FINITE:
            return data
        if DECIMAL.fullmatch(str(data)) and not isinstance(data, bool):
            number = Decimal(str(data))
            if is_float:
                return float(number)
            if abs(number) < 2**64 and number == int(number):
                return int(number)
    raise _wrong(expected, data, path)


def _free_form(data: Any, path: Path) -> object:
    if isinstance(data, Mapping):
        return {key: _free_form(item, path.at(key)) for key, item in data.items()}
    if isinstance(data, list | tuple):
        return [_free_form(item, path.at(i)) for i, item in enumerate(data)]
    if data is None or isinstance(data, str | bool):
        return data
    if isinstance(data, int | float | Decimal):
        number = float(Decimal(data))
        if math.isfinite(number) and (number == data or not isinstance(data, int)):
            return number
    raise _wrong("JSON data, with numbers that a double holds exactly", data, path)
