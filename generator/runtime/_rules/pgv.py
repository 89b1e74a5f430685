"""Says protoc-gen-validate's options in the terms of `buf.validate`.

The two share the names of most rules. What `buf.validate` cannot say, `skips` and
`waives` take out of the result.
"""

from collections.abc import Sequence
from typing import TypeAlias, cast

from .._reflect.fields import field_of
from .._upb.types import RawMessage
from .holders import Holder

Rules: TypeAlias = dict[str, object]
"""A message of `buf.validate`, as arguments for its constructor."""

INVALID = "invalid_rule"
_IGNORE_IF_ZERO_VALUE = 1
# `buf.validate` has room for one of each, and protoc-gen-validate refuses more.
_BOUNDS = ({"lt", "lte", "lt_now"}, {"gt", "gte", "gt_now"})


def rules(holder: Holder) -> Rules:
    if _is_off(holder):
        return {}
    if holder.field is None:
        return {"required": True} if holder.option("validate.required") else {}
    declared = holder.option("validate.rules")
    if declared is None:
        return {}
    field = field_of(holder.field)
    result, required = _translate(declared)
    if required and not field.message and field.shape == "single":
        return refused(result, "`required` is for message fields")
    # A member of a oneof, or an `optional` field, is looked at only once it is set.
    if required and field.shape == "single" and not field.oneof:
        result["required"] = True
    return result


def refused(rules: Rules, reason: str) -> Rules:
    """Rules that report `reason` of every value, so that nothing passes unchecked."""
    report = f"the rule cannot be translated: {reason}"
    always = {"id": INVALID, "message": report, "expression": "false"}
    return {"cel": [always]} | ({"required": True} if "required" in rules else {})


def _translate(declared: RawMessage) -> tuple[Rules, bool]:
    """The rules of one value, and whether it is required."""
    result: Rules = {}
    required = False
    for kind, group in declared.ListFields():
        typed = _plain(cast(RawMessage, group))
        required |= bool(typed.pop("required", False))
        typed.pop("skip", None)
        typed.pop("no_sparse", None)  # In Python a map's value is never unset.
        if typed.pop("ignore_empty", False):
            result["ignore"] = _IGNORE_IF_ZERO_VALUE
        for names in _BOUNDS:
            if len(both := sorted(names & typed.keys())) > 1:
                return refused({}, f"it has both {' and '.join(both)}"), required
        if typed:
            result[kind.name] = typed
    return result, required


def _plain(message: RawMessage) -> Rules:
    result: Rules = {}
    for descriptor, value in message.ListFields():
        field = field_of(descriptor)
        if field.name in ("items", "keys", "values"):
            value = _translate(cast(RawMessage, value))[0]  # These are always set.
        elif field.shape == "list":
            value = [_plain(v) if field.message else v for _, v in field.items(message)]
        elif field.message:
            value = _plain(cast(RawMessage, value))
        if value is not False or field.name in ("const", "strict"):
            result[field.name] = value
    return result


def _is_off(holder: Holder) -> bool:
    owner = Holder.of(holder.message)
    return bool(owner.option("validate.disabled") or owner.option("validate.ignored"))


def skips(holder: Holder) -> bool:
    """Whether the messages in a field go unchecked."""
    levels = holder.levels("validate.rules")
    return _is_off(holder) or any(level.message.skip for level in levels)


def waives(holder: Holder, rule: Sequence[str], value: object) -> bool:
    """Whether an empty value that breaks the translated rule keeps the declared one.

    `ignore_empty` also holds for a field with presence, and a header name that is
    not `strict` may be empty.
    """
    scalar = getattr(value, "value", value)  # That of a wrapper.
    if scalar or len(rule) < 2:
        return False
    level = rules(holder)
    for name in rule[:-2]:
        level = cast(Rules, level[name])
    is_loose = cast(Rules, level.get("string", {})).get("strict") is False
    return "ignore" in level or (is_loose and rule[-1] == "well_known_regex")
