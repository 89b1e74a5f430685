"""The declarations that can carry rules, and their custom options."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeAlias, cast

from .._loading import OnDemand
from .._protobuf.types import (
    Declaration,
    FieldDescriptor,
    MessageDescriptor,
    RawMessage,
)
from .._reflect.fields import Field, field_of, members_of, reaches
from .._reflect.registry import registry_of


class Holder(NamedTuple):
    """A message, or one of its oneofs, fields or extensions."""

    kind: Literal["message", "oneof", "field"]
    descriptor: Declaration
    message: MessageDescriptor

    @staticmethod
    def of(message: MessageDescriptor) -> "Holder":
        return Holder("message", message, message)

    @staticmethod
    def of_field(field: Field) -> "Holder":
        return Holder("field", field.descriptor, field.descriptor.containing_type)

    @property
    def field(self) -> FieldDescriptor | None:
        return cast(FieldDescriptor, self.descriptor) if self.kind == "field" else None

    @property
    def is_extension(self) -> bool:
        return bool(self.field and self.field.is_extension)

    def option(self, name: str) -> RawMessage | None:
        """The value of a custom option, by its full name."""
        return _options[self].get(name) if self.descriptor.has_options else None

    def levels(self, name: str) -> list[RawMessage]:
        """The rules in a field's option: its own, its elements' and its map's values'."""
        rules = self.option(name)
        return [rules, rules.repeated.items, rules.map.values] if rules else []


def _read_options(holder: Holder) -> dict[str, RawMessage]:
    # Only the package's own copy of the options' type knows its extensions.
    options, registry = holder.descriptor.GetOptions(), registry_of(holder.message)
    try:
        cls = registry.raw_class(registry.find_message(options.DESCRIPTOR.full_name))
    except KeyError:
        return {}
    fields = cls.FromString(options.SerializePartialToString()).ListFields()
    return {field.full_name: cast(RawMessage, value) for field, value in fields}


_options = OnDemand(_read_options)


def holders(message: MessageDescriptor) -> list[Holder]:
    """Those that have options, in the order in which protovalidate checks them."""
    found = [
        Holder.of(message),
        *(Holder("oneof", oneof, message) for oneof in message.oneofs),
        *(Holder("field", field, message) for field in members_of(message).descriptors),
    ]
    return [holder for holder in found if holder.descriptor.has_options]


Rules: TypeAlias = dict[str, object]
"""A message of `buf.validate`, as arguments for its constructor."""

INVALID = "invalid_rule"
_IGNORE_IF_ZERO_VALUE = 1
# `buf.validate` has room for one of each, and protoc-gen-validate refuses more.
_BOUNDS = ({"lt", "lte", "lt_now"}, {"gt", "gte", "gt_now"})


def pgv_rules(holder: Holder) -> Rules:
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


def pgv_skips(holder: Holder) -> bool:
    """Whether the messages in a field go unchecked."""
    levels = holder.levels("validate.rules")
    return _is_off(holder) or any(level.message.skip for level in levels)


def pgv_waives(holder: Holder, rule: Sequence[str], value: object) -> bool:
    """Whether an empty value that breaks the translated rule keeps the declared one.

    `ignore_empty` also holds for a field with presence, and a header name that is
    not `strict` may be empty.
    """
    scalar = getattr(value, "value", value)  # That of a wrapper.
    if scalar or len(rule) < 2:
        return False
    level = pgv_rules(holder)
    for name in rule[:-2]:
        level = cast(Rules, level[name])
    is_loose = cast(Rules, level.get("string", {})).get("strict") is False
    return "ignore" in level or (is_loose and rule[-1] == "well_known_regex")


_IGNORE_ALWAYS = 3


class Dialect:
    def __init__(
        self,
        rules: Callable[[Holder], Rules | bytes],
        skips: Callable[[Holder], bool],
        waives: Callable[[Holder, Sequence[str], object], bool],
    ) -> None:
        self.rules, self.skips, self.waives = rules, skips, waives
        self.holders: OnDemand[MessageDescriptor, list[Holder]]
        self.holders = OnDemand(lambda type_: [*filter(rules, holders(type_))])
        """Those of a message type that have rules."""
        self.applies_to = reaches(self.holders.__getitem__)


def _buf_rules(holder: Holder) -> bytes:
    declared = holder.option(f"buf.validate.{holder.kind}")
    return declared.SerializePartialToString() if declared else b""


def _buf_skips(holder: Holder) -> bool:
    levels = holder.levels("buf.validate.field")
    return any(getattr(level, "ignore", 0) == _IGNORE_ALWAYS for level in levels)


DIALECTS = (
    Dialect(_buf_rules, _buf_skips, lambda holder, rule, value: False),
    Dialect(pgv_rules, pgv_skips, pgv_waives),
)
