"""Describes validation rules in English, for docstrings, the reference and JSON Schema.

A phrase is text with `code spans`. Any of it may come from the schema's author.
"""

import json
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import NamedTuple

from google.protobuf import descriptor_pb2 as pb

from .bounds import UNITS
from .rule_options import OptionValues
from .rules import Constant, MessageRules, Rules

_PHRASES = {
    "pattern": "matches {}",
    "prefix": "starts with {}",
    "suffix": "ends with {}",
    "contains": "contains {}",
    "not_contains": "does not contain {}",
    "paths": "exactly the paths {}",
    "within": "within {} of now",
    "lt_now": "in the past",
    "gt_now": "in the future",
    "finite": "finite",
    "defined_only": "a value that the enum declares",
    "unique": "no duplicates",
    "email": "an email address",
    "hostname": "a host name",
    "address": "a host name or IP address",
    "host_and_port": "a host and port",
    "ip": "an IP address",
    "ipv4": "an IPv4 address",
    "ipv6": "an IPv6 address",
    "ip_with_prefixlen": "an IP address with a prefix length",
    "ipv4_with_prefixlen": "an IPv4 address with a prefix length",
    "ipv6_with_prefixlen": "an IPv6 address with a prefix length",
    "ip_prefix": "an IP network in CIDR form",
    "ipv4_prefix": "an IPv4 network in CIDR form",
    "ipv6_prefix": "an IPv6 network in CIDR form",
    "uri": "an absolute URI",
    "uri_ref": "a URI, absolute or relative",
    "uuid": "a UUID",
    "tuuid": "a UUID without dashes",
    "ulid": "a ULID",
    "protobuf_fqn": "a full protobuf name",
    "protobuf_dot_fqn": "a full protobuf name with a leading dot",
}
_HEADERS = {"NAME": "an HTTP header name", "VALUE": "an HTTP header value"}
_BEHAVIORS = {"NON_EMPTY_DEFAULT": "non-empty default"}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class RuleText(NamedTuple):
    """The phrases that describe a declaration's rules and field behaviors."""

    rules: tuple[str, ...] = ()
    """Such as `("required", "1 to 65535")`."""
    behaviors: tuple[str, ...] = ()
    """Such as `("output only",)`. Nothing enforces these."""

    @property
    def text(self) -> str:
        """One paragraph, or nothing."""
        rules = f"Rules: {'; '.join(self.rules)}." if self.rules else ""
        marks = f"Marked: {', '.join(self.behaviors)}." if self.behaviors else ""
        return f"{rules} {marks}".strip()


def of_message(message: MessageRules) -> RuleText:
    choices = (
        f"{'exactly' if required else 'at most'} one of"
        f" {', '.join(map(_code, fields))} {'must' if required else 'may'} be set"
        for fields, required in message.choices
    )
    return RuleText((*choices, *map(_expression, message.expressions)))


def of_oneof(message: MessageRules, name: str) -> RuleText:
    is_required = name in message.required_oneofs
    return RuleText(("exactly one must be set",) if is_required else ())


def of_field(
    message: MessageRules, name: str, enum: Mapping[int, str] | None = None
) -> RuleText:
    """`enum` has the names of the field's enum, where they are known."""
    marks = (
        _BEHAVIORS.get(mark, mark.lower().replace("_", " "))
        for mark in message.behaviors.get(name, ())
        if mark != "FIELD_BEHAVIOR_UNSPECIFIED"
    )
    phrases = _phrases(message.fields[name], enum or {})
    return RuleText(tuple(phrases), tuple(sorted(set(marks))))


def enum_names(file: pb.FileDescriptorProto) -> dict[str, dict[int, str]]:
    """Returns the value names of a file's own enums, by `type_name` and number."""
    scope = f".{file.package}" if file.package else ""
    scopes = [(scope, file.enum_type, file.message_type)]
    names = {}
    for scope, enums, messages in scopes:
        scopes += [(f"{scope}.{m.name}", m.enum_type, m.nested_type) for m in messages]
        for enum in enums:
            values = reversed(enum.value)  # Of two aliases, the first.
            names[f"{scope}.{enum.name}"] = {v.number: v.name for v in values}
    return names


def _phrases(rules: Rules, enum: Mapping[int, str]) -> Iterator[str]:
    if rules == Rules(rules.kind):  # Most fields have none.
        return
    if rules.required:
        yield "required"
    checks = list(_checks(rules, enum))
    if checks and rules.zero_passes:
        zero = "empty" if rules.kind in UNITS else "zero"
        checks = [f"{', '.join(checks)} (or {zero})"]
    yield from checks
    each = "each value" if rules.keys else "each item"
    for label, part in ("each key", rules.keys), (each, rules.values):
        if part and (phrases := list(_phrases(part, enum))):
            yield f"{label}: {', '.join(phrases)}"
    if rules.skips_inside and rules.kind == "message":
        yield "its own rules do not apply here"


def _checks(rules: Rules, enum: Mapping[int, str]) -> Iterator[str]:
    format_value = partial(_format_value, rules.kind, enum)
    if limits := rules.range.words(format_value):
        if rules.kind == "timestamp":
            limits = limits.replace("more than", "after").replace("less than", "before")
            limits = limits.replace("at least", "from").replace("at most", "until")
        yield limits
    for kind, bounds in (rules.kind, rules.length), ("utf8", rules.utf8_length):
        if bounds.stated():
            yield bounds.length_words(kind)
    subject = {"any": "its type is ", "field_mask": "each path is "}.get(rules.kind, "")
    for values, one, many in (
        (rules.allowed, "exactly", "one of"),
        (rules.refused, "not", "none of"),
    ):
        if values:
            listed = ", ".join(map(format_value, values))
            yield f"{subject}{one if len(values) == 1 else many} {listed}"
    for name, value in rules.others.items():
        if name == "pattern":
            yield _PHRASES[name].format(_code(str(value)))
        elif name in _PHRASES:
            yield _PHRASES[name].format(_format_value("", {}, value))
        elif name == "well_known_regex":
            if header := _HEADERS.get(str(value).rpartition("_")[2]):
                strict = rules.others.get("strict", True)
                yield header if strict else "no line break or NUL"
        elif name != "strict":  # A custom rule, or one newer than this code.
            shown = isinstance(value, Constant) and value is not True
            yield _code(name) + (f" {_format_value('', {}, value)}" if shown else "")
    yield from map(_expression, rules.expressions)


def _expression(rule: OptionValues) -> str:
    message = " ".join(str(rule.get("message", "")).split()).rstrip(".")
    return message or _code(" ".join(str(rule.get("expression", "")).split()))


def _format_value(kind: str, enum: Mapping[int, str], value: Constant) -> str:
    if isinstance(value, Decimal):
        if kind == "timestamp" and -62135596800 <= value < 253402300799:
            moment = _EPOCH + timedelta(microseconds=int(value * 10**6))
            return moment.isoformat().replace("+00:00", "Z")
        return f"{value.normalize():f}s"
    if isinstance(value, str):
        return _code(json.dumps(value, ensure_ascii=False))
    if isinstance(value, bytes):
        return _code(repr(value))
    if kind == "enum" and value in enum:
        return _code(enum[int(value)])
    return str(value).lower().removesuffix(".0")


def _code(text: str) -> str:
    """Writes a Markdown code span, with backticks and line ends escaped."""
    escaped = (c if c.isprintable() and c != "`" else _escape(c) for c in text)
    return f"`{''.join(escaped)}`"


def _escape(character: str) -> str:
    return r"\x60" if character == "`" else ascii(character)[1:-1]
