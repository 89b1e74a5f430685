"""Runs protovalidate for one dialect of rules, and gives each broken rule its path."""

from collections.abc import Iterator
from typing import NamedTuple

from .._errors import DecodeError
from .._loading import cached_property
from .._protobuf.binary import TOO_DEEP
from .._protobuf.types import RawMessage
from .._reflect.fields import Field, Key, field_of
from .._reflect.path import Path
from .._reflect.registry import Registry
from .._reflect.walk import Node, walk
from .protovalidate_adapter import ProtovalidateAdapter
from .rule_options import INVALID, Dialect, RuleOwner


class BrokenRule(NamedTuple):
    """A rule of the schema that the value at `path` breaks."""

    path: Path
    owner: RuleOwner
    message: str
    rule: str
    may_show_value: bool
    """Whether `message` may quote a value. The standard rules never do."""


class _PathStep(NamedTuple):
    field: Field
    key: Key | None

    @property
    def order(self) -> tuple[Key, ...]:
        return (self.field.number,) + (() if self.key is None else (self.key,))


class RuleEngine:
    """Checks the rules of one dialect in the messages of one package."""

    def __init__(self, dialect: Dialect, registry: Registry) -> None:
        self.dialect, self.registry = dialect, registry
        self.with_rules = ProtovalidateAdapter(
            registry, dialect.rules, may_rename=not dialect.has_cel
        )

    @cached_property
    def without_rules(self) -> ProtovalidateAdapter:
        return ProtovalidateAdapter(self.registry, lambda owner: b"")

    def check_tree(self, node: Node) -> list[BrokenRule]:
        """Checks a message at any depth, except for payloads and extensions."""
        cls = self.with_rules.copy_of(node.raw.DESCRIPTOR)
        try:
            found = self.with_rules.run(node.raw, cls)
        except DecodeError:
            raise ValueError(f"cannot check {node.name}: {TOO_DEEP}") from None
        except Exception:  # noqa: BLE001
            # One invalid rule stops protovalidate, so check each rule separately.
            return list(self._one_by_one(node))
        return self._broken_rules(node, found) if found else []

    def _one_by_one(self, root: Node) -> Iterator[BrokenRule]:
        for node in walk(root.raw, lambda _, f: not f.is_extension, payloads=False):
            if node.parent is None:
                node.parent, node.field, node.key = root.parent, root.field, root.key
            for owner in self.dialect.owners[node.raw.DESCRIPTOR]:
                if not owner.is_extension:
                    yield from self._check_owner(node, owner)

    def check_extensions(self, node: Node) -> Iterator[BrokenRule]:
        """Checks the rules on extension fields, which protovalidate ignores."""
        for owner in self.dialect.owners[node.raw.DESCRIPTOR]:
            if owner.is_extension:
                yield from self._check_owner(node, owner)

    def _check_owner(self, node: Node, owner: RuleOwner) -> list[BrokenRule]:
        """Checks only the rules of one message, oneof or field."""
        adapter = self.without_rules  # Read once: racing threads may each make one.
        cls = adapter.isolate(owner, self.dialect.rules(owner))
        try:
            found = adapter.run(node.raw, cls)
        except Exception as error:  # noqa: BLE001  (It raises even `Exception` itself.)
            path = node.path_to(field_of(owner.field)) if owner.field else node.path
            reason = str(error).partition("\n")[0]
            reason = reason.replace(cls.DESCRIPTOR.full_name, owner.message.full_name)
            broken = BrokenRule(path, owner, reason, INVALID, True)
            return [] if self._is_skipped(node, []) else [broken]
        return [b for b in self._broken_rules(node, found, owner) if b.owner == owner]

    def _is_skipped(self, node: Node, below: list[_PathStep]) -> bool:
        fields = [n.field for n in node.with_ancestors() if n.field] + [
            s.field for s in below
        ]
        return any(self.dialect.skips(RuleOwner.of_field(field)) for field in fields)

    def _broken_rules(
        self, node: Node, found: list[RawMessage], isolated: RuleOwner | None = None
    ) -> list[BrokenRule]:
        result = []
        for violation in found:
            proto = violation.proto
            parts = proto.rule.elements if proto.rule else []
            rule = [part.field_name for part in parts]
            steps, owner = _locate(node, proto, isolated)
            if self._is_skipped(node, steps[:-1] if owner.field else steps):
                continue
            if rule and self.dialect.allows_empty(owner, rule, violation.field_value):
                continue
            path = node.path
            for field, key in steps:
                path = path.to(field.path_step)
                path = path if key is None else path.at(key)
            if owner.kind == "oneof":
                path = path.to(owner.descriptor.name)
            text = f"key {proto.message}" if proto.for_key else proto.message
            is_custom = not rule or rule[-1].startswith(("cel", "["))
            broken = BrokenRule(path, owner, text, proto.rule_id, is_custom)
            result.append(([step.order for step in steps], broken))
        # protovalidate's order of map entries differs between runs.
        return [broken for _, broken in sorted(result, key=lambda pair: pair[0])]


def _locate(
    node: Node, violation: RawMessage, isolated: RuleOwner | None
) -> tuple[list[_PathStep], RuleOwner]:
    """Returns the fields that lead to a violation, and the owner of its rule."""
    steps: list[_PathStep] = []
    message = node.raw.DESCRIPTOR
    owner = RuleOwner.of(message)
    for part in violation.field.elements if violation.field else ():
        if not part.field_number:
            oneof = message.oneofs_by_name[part.field_name]
            return steps, RuleOwner("oneof", oneof, message)
        extension = isolated and isolated.is_extension and isolated.field
        field = field_of(extension or message.fields_by_number[part.field_number])
        steps.append(_PathStep(field, part.subscript.value if part.subscript else None))
        owner, message = RuleOwner.of_field(field), field.message or message
    # Only a field's rules have a rule path.
    if violation.rule and violation.rule.elements:
        return steps, owner
    return steps, RuleOwner.of(message)
