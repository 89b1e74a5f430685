"""Finds the broken rules of one dialect, each with its holder and its path."""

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
from .rule_options import INVALID, Dialect, Holder


class Breach(NamedTuple):
    path: Path
    holder: Holder
    message: str
    rule: str
    quotes: bool
    """Whether the message may hold a value. Those of the standard rules never do."""


class _Step(NamedTuple):
    field: Field
    key: Key | None

    @property
    def order(self) -> tuple[Key, ...]:
        return (self.field.number,) + (() if self.key is None else (self.key,))


class Engine:
    def __init__(self, dialect: Dialect, registry: Registry) -> None:
        self.dialect, self.registry = dialect, registry
        self.whole = ProtovalidateAdapter(registry, dialect.rules)

    @cached_property
    def bare(self) -> ProtovalidateAdapter:
        return ProtovalidateAdapter(self.registry, lambda holder: b"")

    def check_tree(self, node: Node) -> list[Breach]:
        """All in a message, short of payloads and extensions, which the engine omits."""
        cls = self.whole.copy_of(node.raw.DESCRIPTOR)
        try:
            found = self.whole.run(node.raw, cls)
        except DecodeError:
            raise ValueError(f"cannot check {node.name}: {TOO_DEEP}") from None
        except Exception:
            # One bad rule ends the engine's run, so try each rule apart.
            return list(self._one_by_one(node))
        return self._breaches(node, found) if found else []

    def _one_by_one(self, root: Node) -> Iterator[Breach]:
        for node in walk(root.raw, lambda _, f: not f.is_extension, payloads=False):
            if node.parent is None:
                node.parent, node.field, node.key = root.parent, root.field, root.key
            for holder in self.dialect.holders[node.raw.DESCRIPTOR]:
                if not holder.is_extension:
                    yield from self._check_holder(node, holder)

    def check_extensions(self, node: Node) -> Iterator[Breach]:
        """The rules on a message's extension fields, which the engine never reads."""
        for holder in self.dialect.holders[node.raw.DESCRIPTOR]:
            if holder.is_extension:
                yield from self._check_holder(node, holder)

    def _check_holder(self, node: Node, holder: Holder) -> list[Breach]:
        """The rules of one declaration, in a message that has it."""
        bare = self.bare  # Threads that race may each make one.
        cls = bare.probe(holder, self.dialect.rules(holder))
        try:
            found = bare.run(node.raw, cls)
        except Exception as error:  # It has many kinds, `Exception` itself among them.
            path = node.path_to(field_of(holder.field)) if holder.field else node.path
            reason = str(error).partition("\n")[0]
            reason = reason.replace(cls.DESCRIPTOR.full_name, holder.message.full_name)
            breach = Breach(path, holder, reason, INVALID, True)
            return [] if self._is_skipped(node, []) else [breach]
        return [b for b in self._breaches(node, found, holder) if b.holder == holder]

    def _is_skipped(self, node: Node, below: list[_Step]) -> bool:
        fields = [n.field for n in node.lineage() if n.field] + [s.field for s in below]
        return any(self.dialect.skips(Holder.of_field(field)) for field in fields)

    def _breaches(
        self, node: Node, found: list[RawMessage], probed: Holder | None = None
    ) -> list[Breach]:
        breaches = []
        for violation in found:
            proto = violation.proto
            parts = proto.rule.elements if proto.rule else []
            rule = [part.field_name for part in parts]
            steps, holder = _locate(node, proto, probed)
            if self._is_skipped(node, steps[:-1] if holder.field else steps):
                continue
            if rule and self.dialect.waives(holder, rule, violation.field_value):
                continue
            path = node.path
            for field, key in steps:
                path = path.to(field.path_step)
                path = path if key is None else path.at(key)
            if holder.kind == "oneof":
                path = path.to(holder.descriptor.name)
            text = "key " * proto.for_key + proto.message
            is_custom = not rule or rule[-1].startswith(("cel", "["))
            breach = Breach(path, holder, text, proto.rule_id, is_custom)
            breaches.append(([step.order for step in steps], breach))
        # The engine takes a map's entries in an order that differs between runs.
        return [breach for _, breach in sorted(breaches, key=lambda pair: pair[0])]


def _locate(
    node: Node, violation: RawMessage, probed: Holder | None
) -> tuple[list[_Step], Holder]:
    """The fields that lead to a violation, and whose rule it is."""
    steps: list[_Step] = []
    message = node.raw.DESCRIPTOR
    holder = Holder.of(message)
    for part in violation.field.elements if violation.field else ():
        if not part.field_number:
            oneof = message.oneofs_by_name[part.field_name]
            return steps, Holder("oneof", oneof, message)
        extension = probed and probed.is_extension and probed.field
        field = field_of(extension or message.fields_by_number[part.field_number])
        steps.append(_Step(field, part.subscript.value if part.subscript else None))
        holder, message = Holder.of_field(field), field.message or message
    # A message's own rules are the ones without a path among the options.
    if violation.rule and violation.rule.elements:
        return steps, holder
    return steps, Holder.of(message)
