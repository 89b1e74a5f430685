"""Reads the rules in a schema's options, in either of two dialects.

`buf.validate` rules are used as they are. Those of protoc-gen-validate (`pgv`) are
translated to `buf.validate`.
"""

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


class RuleOwner(NamedTuple):
    """A declaration that can have rules: a message, oneof, field or extension."""

    kind: Literal["message", "oneof", "field"]
    descriptor: Declaration
    message: MessageDescriptor

    @staticmethod
    def of(message: MessageDescriptor) -> "RuleOwner":
        return RuleOwner("message", message, message)

    @staticmethod
    def of_field(field: Field) -> "RuleOwner":
        return RuleOwner("field", field.descriptor, field.descriptor.containing_type)

    @property
    def field(self) -> FieldDescriptor | None:
        return cast(FieldDescriptor, self.descriptor) if self.kind == "field" else None

    @property
    def is_extension(self) -> bool:
        return bool(self.field and self.field.is_extension)

    def option(self, name: str) -> RawMessage | None:
        """Returns the value of a custom option, by its full name."""
        return _options[self].get(name) if self.descriptor.has_options else None

    def levels(self, name: str) -> list[RawMessage]:
        """Returns the rules for a field, for its elements and for its map's values."""
        rules = self.option(name)
        return [rules, rules.repeated.items, rules.map.values] if rules else []


def _read_options(owner: RuleOwner) -> dict[str, RawMessage]:
    # Only the package's own copy of the options' type knows its extensions.
    options, registry = owner.descriptor.GetOptions(), registry_of(owner.message)
    try:
        cls = registry.raw_class(registry.find_message(options.DESCRIPTOR.full_name))
    except KeyError:
        return {}
    fields = cls.FromString(options.SerializePartialToString()).ListFields()
    return {field.full_name: cast(RawMessage, value) for field, value in fields}


_options = OnDemand(_read_options)


def owners(message: MessageDescriptor) -> list[RuleOwner]:
    """Returns a message's declarations that have options, in protovalidate's order."""
    found = [
        RuleOwner.of(message),
        *(RuleOwner("oneof", oneof, message) for oneof in message.oneofs),
        *(RuleOwner("field", f, message) for f in members_of(message).descriptors),
    ]
    return [owner for owner in found if owner.descriptor.has_options]


Rules: TypeAlias = dict[str, object]
"""The constructor arguments of a `buf.validate` rules message."""

INVALID = "invalid_rule"
_IGNORE_IF_ZERO_VALUE = 1
# Both dialects allow only one upper bound and one lower bound.
_BOUNDS = ({"lt", "lte", "lt_now"}, {"gt", "gte", "gt_now"})


def pgv_rules(owner: RuleOwner) -> Rules:
    """Returns a declaration's protoc-gen-validate rules, translated."""
    if _pgv_is_disabled(owner):
        return {}
    if owner.field is None:
        return {"required": True} if owner.option("validate.required") else {}
    declared = owner.option("validate.rules")
    if declared is None:
        return {}
    field = field_of(owner.field)
    result, required = _translate(declared)
    if required and not field.message and field.shape == "single":
        return untranslatable(result, "`required` is for message fields")
    # protoc-gen-validate checks a oneof member or an `optional` field only if set.
    if required and field.shape == "single" and not field.oneof:
        result["required"] = True
    return result


def untranslatable(rules: Rules, reason: str) -> Rules:
    """Returns a rule that always fails with `reason`, so nothing passes unchecked."""
    report = f"the rule cannot be translated: {reason}"
    always = {"id": INVALID, "message": report, "expression": "false"}
    return {"cel": [always]} | ({"required": True} if "required" in rules else {})


def _translate(declared: RawMessage) -> tuple[Rules, bool]:
    """Returns the rules of one value, and whether it is required."""
    result: Rules = {}
    required = False
    for kind, group in declared.ListFields():
        typed = _to_arguments(cast(RawMessage, group))
        required |= bool(typed.pop("required", False))
        typed.pop("skip", None)
        typed.pop("no_sparse", None)  # In Python a map's value is never unset.
        if typed.pop("ignore_empty", False):
            result["ignore"] = _IGNORE_IF_ZERO_VALUE
        for names in _BOUNDS:
            if len(both := sorted(names & typed.keys())) > 1:
                return untranslatable({}, f"it has both {' and '.join(both)}"), required
        if typed:
            result[kind.name] = typed
    return result, required


def _to_arguments(message: RawMessage) -> Rules:
    result: Rules = {}
    for descriptor, value in message.ListFields():
        field = field_of(descriptor)
        if field.name in ("items", "keys", "values"):
            value = _translate(cast(RawMessage, value))[0]  # These are always set.
        elif field.shape == "list":
            items = [item for _, item in field.items(message)]
            value = [*map(_to_arguments, items)] if field.message else items
        elif field.message:
            value = _to_arguments(cast(RawMessage, value))
        if value is not False or field.name in ("const", "strict"):
            result[field.name] = value
    return result


def _pgv_is_disabled(owner: RuleOwner) -> bool:
    parent = RuleOwner.of(owner.message)
    return bool(parent.option("validate.disabled") or parent.option("validate.ignored"))


def _pgv_skips(owner: RuleOwner) -> bool:
    """Whether the messages in a field go unchecked."""
    levels = owner.levels("validate.rules")
    return _pgv_is_disabled(owner) or any(level.message.skip for level in levels)


def _pgv_allows_empty(owner: RuleOwner, rule: Sequence[str], value: object) -> bool:
    """Whether the value is empty and the original rule, unlike its translation, allows it.

    `ignore_empty` also covers a field with presence, and a header name that is not
    `strict` may be empty.
    """
    scalar = getattr(value, "value", value)  # That of a wrapper.
    if scalar or len(rule) < 2:
        return False
    level = pgv_rules(owner)
    for name in rule[:-2]:
        level = cast(Rules, level[name])
    is_loose = cast(Rules, level.get("string", {})).get("strict") is False
    return "ignore" in level or (is_loose and rule[-1] == "well_known_regex")


_IGNORE_ALWAYS = 3


class Dialect:
    """One way to declare rules.

    `rules` gives an owner's rules in `buf.validate` form. `skips` says whether the
    messages in a field go unchecked. `allows_empty` drops a false violation.
    """

    def __init__(
        self,
        rules: Callable[[RuleOwner], Rules | bytes],
        skips: Callable[[RuleOwner], bool],
        allows_empty: Callable[[RuleOwner, Sequence[str], object], bool],
        has_cel: bool = False,
    ) -> None:
        self.rules, self.skips, self.allows_empty = rules, skips, allows_empty
        self.has_cel = has_cel
        self.owners: OnDemand[MessageDescriptor, list[RuleOwner]]
        self.owners = OnDemand(lambda type_: [*filter(rules, owners(type_))])
        """For each message type, its declarations that have rules."""
        self.applies_to = reaches(self.owners.__getitem__)


def _buf_rules(owner: RuleOwner) -> bytes:
    declared = owner.option(f"buf.validate.{owner.kind}")
    return declared.SerializePartialToString() if declared else b""


def _buf_skips(owner: RuleOwner) -> bool:
    levels = owner.levels("buf.validate.field")
    return any(getattr(level, "ignore", 0) == _IGNORE_ALWAYS for level in levels)


DIALECTS = (
    Dialect(_buf_rules, _buf_skips, lambda owner, rule, value: False, has_cel=True),
    Dialect(pgv_rules, _pgv_skips, _pgv_allows_empty),
)
