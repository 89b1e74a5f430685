"""Translates validation rules to JSON Schema keywords.

A rule that cannot be stated exactly is weakened or left out, since the schema must
accept all that the rules do. Each keyword lets values of other JSON types pass, such as
`null` and a number in quotes.
"""

import math
import re
import struct
from collections.abc import Iterator

from google.protobuf.descriptor import EnumDescriptor

from ..model.bounds import INTEGERS, Bounds
from ..model.rules import Constant, Rules
from . import values
from .keywords import Schema, all_of, escape_pattern, is_portable

_LIMITS = {
    "gt": "exclusiveMinimum",
    "gte": "minimum",
    "lt": "exclusiveMaximum",
    "lte": "maximum",
}
_SIZES = {
    "string": "Length",
    "bytes": "Length",
    "repeated": "Items",
    "map": "Properties",
}
_ZEROS: dict[str, object] = {
    **dict.fromkeys([*INTEGERS, "float", "double", "enum"], 0),
    **{"string": "", "bytes": "", "bool": False, "repeated": [], "map": {}},
}
_HEX, _IPV4 = "[0-9a-fA-F]", r"[0-9]{1,3}(\.[0-9]{1,3}){3}"
_IPV6 = "[0-9a-fA-F]*:[0-9a-fA-F:.]+"
_FORMATS = {
    "email": "@",
    "hostname": "^[0-9a-zA-Z.-]+$",
    "address": "^[0-9a-zA-Z.:-]+(%|$)",
    "host_and_port": ":[0-9]+$",
    "ip": f"^({_IPV4}$|{_IPV6}(%|$))",
    "ipv4": f"^{_IPV4}$",
    "ipv6": f"^{_IPV6}(%|$)",
    **{
        f"ip{version}_{form}": f"^({address})/[0-9]{{1,3}}$"
        for version, address in (("", f"{_IPV4}|{_IPV6}"), ("v4", _IPV4), ("v6", _IPV6))
        for form in ("prefix", "with_prefixlen")
    },
    "uri": "^[a-zA-Z][0-9a-zA-Z+.-]*:",
    "uuid": f"^{_HEX}{{8}}(-{_HEX}{{4}}){{3}}-{_HEX}{{12}}$",
    "tuuid": f"^{_HEX}{{32}}$",
    "ulid": "^[0-9a-zA-Z]{26}$",
}
_SUBSTRING_PATTERNS = {"prefix": "^{}", "suffix": "{}$", "contains": "{}"}
_HEADERS = {
    "NAME": "^:?[0-9a-zA-Z!#$%&'*+,.^_|~`-]+$",
    "VALUE": r"^[^\x00-\x08\x0a-\x1f\x7f]*$",
}


def of_value(rules: Rules, enum: EnumDescriptor | None = None) -> Schema:
    """Returns the keywords for a value itself, without its items, keys or values."""
    stated = all_of(*_keywords(rules, enum))
    if stated and rules.zero_passes and rules.kind in _ZEROS:
        return {"if": {"enum": zeros(rules, enum)}, "else": stated}
    return stated


def zeros(rules: Rules, enum: EnumDescriptor | None) -> list[object]:
    """The ways to write the value that a field without presence has when unset."""
    zero = _ZEROS[rules.kind]
    if type(zero) is not int:
        return [zero]
    return [0, "0", *(values.enum_names(enum, {0}) if enum else ())]


def refuses_zero(rules: Rules) -> bool:
    """Whether a field without presence must be written, for the rules to hold."""
    if rules.zero_passes:
        return False
    zero = {"string": "", "bytes": b""}.get(rules.kind, 0)
    return (
        not all(b.admits(0) for b in (rules.range, rules.length, rules.utf8_length))
        or (bool(rules.allowed) and zero not in rules.allowed)
        or zero in rules.refused
        or not all(re.search(pattern, "") for pattern in _patterns(rules))
    )


def _keywords(rules: Rules, enum: EnumDescriptor | None) -> Iterator[Schema]:
    kind, allowed, refused = rules.kind, list(rules.allowed), list(rules.refused)
    yield from _sizes(rules)
    for pattern in _patterns(rules):
        yield {"pattern": pattern}
    if rules.others.get("unique"):
        yield {"uniqueItems": True}
    if kind == "duration":
        yield from _duration_sign(rules.range)
    elif kind in (*INTEGERS, "float", "double"):
        yield _range(rules.range, kind)
        if rules.others.get("finite"):
            refused += ["NaN", "Infinity", "-Infinity"]
    elif enum:
        declared = set(enum.values_by_number)
        if rules.others.get("defined_only"):
            allowed = allowed or list(declared)
        unwanted = {n for n in declared if n in refused or n not in (allowed or [n])}
        refused += values.enum_names(enum, unwanted)
    elif kind == "string":
        if isinstance(part := rules.others.get("not_contains"), str):
            yield {"not": {"type": "string", "pattern": escape_pattern(part)}}
    if kind == "any":
        if listed := all_of(*_allowed_and_refused("string", allowed, refused)):
            yield {"allOf": [{"properties": {"@type": listed}}]}
    elif kind in (*INTEGERS, "float", "double", "enum", "string", "bool"):
        yield from _allowed_and_refused(kind, allowed, refused)


def _allowed_and_refused(kind: str, *lists: list[Constant]) -> Iterator[Schema]:
    allowed, refused = ([v for v in listed if _is_json(v)] for listed in lists)
    if allowed and kind in ("string", "bool"):
        yield {"enum": [*allowed, None]}
    elif allowed and kind != "float":  # Many numbers round to one `float`.
        yield {"anyOf": [{"enum": allowed}, {"type": ["string", "null"]}]}
    if refused:
        yield {"not": {"enum": refused}}


def _is_json(value: object) -> bool:
    return isinstance(value, int | str) or (
        isinstance(value, float) and math.isfinite(value)
    )


def _range(bounds: Bounds, kind: str) -> Schema:
    limits: Schema = {}
    for name, limit in bounds.stated().items():
        if _is_json(limit):
            if kind == "float" and name in ("gte", "lte"):
                # A writer may print the limit with a double's digits.
                (exact,) = struct.unpack("f", struct.pack("f", limit))
                limit = (min if name == "gte" else max)(limit, exact)
            limits[_LIMITS[name]] = limit
    if bounds.is_outside:
        return {"anyOf": [{name: n} for name, n in limits.items()]} if limits else {}
    return limits


def _duration_sign(bounds: Bounds) -> Iterator[Schema]:
    """Of a duration's bounds, a pattern can only rule out zero and negatives."""
    if not bounds.admits(0):
        yield {"pattern": "[1-9]"}
    low = bounds.gte if bounds.gt is None else bounds.gt
    if low is not None and low >= 0 and not bounds.is_outside:
        yield {"pattern": "^([^-]|[^1-9]*$)"}


def _sizes(rules: Rules) -> Iterator[Schema]:
    low, high = rules.length.gte, rules.length.lte
    if rules.kind == "bytes":  # The length in base64, with or without padding.
        low, high = low and -(-low * 4 // 3), high and (high + 2) // 3 * 4
    utf8 = rules.utf8_length  # A character has one to four bytes.
    lows = [n for n in (low, utf8.gte and (utf8.gte + 3) // 4) if n]
    highs = [n for n in (high, utf8.lte) if n is not None]
    if lows:
        yield {f"min{_SIZES[rules.kind]}": max(lows)}
    if highs:
        yield {f"max{_SIZES[rules.kind]}": min(highs)}


def _patterns(rules: Rules) -> Iterator[str]:
    for name, value in rules.others.items() if rules.kind == "string" else ():
        if name in _FORMATS:
            yield _FORMATS[name]
        elif not isinstance(value, str):
            continue
        elif name in _SUBSTRING_PATTERNS:
            yield _SUBSTRING_PATTERNS[name].format(escape_pattern(value))
        elif name == "pattern" and is_portable(value):
            yield value
        elif name == "well_known_regex":
            if strict := _HEADERS.get(value.rpartition("_")[2]):
                yield strict if rules.others.get("strict", True) else r"^[^\x00\n\r]*$"
