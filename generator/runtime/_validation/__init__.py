"""`validate` and `violations`: checks a message against rules and policies."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from .._errors import DecodeError, did_you_mean, located, mismatch
from .._loading import OnDemand, loading
from .._messages.message import M, Message, require_message
from .._operations.path_resolver import parse_path
from .._protobuf.types import DescriptorPool
from .._reflect.fields import Field, members_of, reaches
from .._reflect.path import Path
from .._reflect.registry import REGISTRIES, open_any, type_name
from .._reflect.walk import Node, walk
from .._reflect.well_known import ANY
from .policies import Policy, ValidationError, Violation
from .redaction import Secrets
from .rule_options import DIALECTS, Dialect

if TYPE_CHECKING:
    from .rule_engine import BrokenRule, RuleEngine

T = TypeVar("T")


class Finding(NamedTuple):
    """A violation with its path as steps, from which a command finds its line."""

    path: Path
    violation: Violation


class Report(NamedTuple):
    """The result of checking one message."""

    findings: list[Finding]
    unchecked: list[tuple[Path, str]]
    """Each `Any` of a type that the package lacks, with its URL."""


class Checker:
    """Checks messages against their schema's rules and the given policies.

    Raises `ValueError` if a name in `allow` matches nothing.
    """

    dialects: Iterable[Dialect] = DIALECTS

    def __init__(
        self,
        policies: Iterable[Policy] = (),
        allow: Iterable[str] = (),
        rules: bool = True,
    ) -> None:
        given = _checked_list("policies", policies, Policy, "made by @policy")
        self._allow = frozenset(_checked_list("allow", allow, str, "a str"))
        for name in sorted(self._allow):
            if cause := allow_error(name, [policy.name for policy in given]):
                raise ValueError(cause)
        self._rules = rules
        # Keyed by name, because each package has its own descriptor of an extern's type.
        self._policies: dict[str, list[Policy]] = {}
        for policy in dict.fromkeys(given):
            if policy.name not in self._allow:
                full_name = policy._descriptor.full_name
                self._policies.setdefault(full_name, []).append(policy)
        self._enter = _field_filter(frozenset(self._policies))

    def check(self, message: Message) -> Report:
        root = require_message(message)
        report, secrets = Report([], []), Secrets(root)

        def add(path: Path, text: str, rule: str) -> None:
            path = path.before_secrets
            report.findings.append(Finding(path, Violation(str(path), text, rule)))

        for node in walk(root, self._enter):
            if node.name == ANY and node.payload is None:
                url = node.raw.type_url
                if _is_corrupt(node):
                    text = f"is not a valid {type_name(url)}"
                    add(node.path, text, "invalid_payload")
                elif url or node.raw.value:
                    report.unchecked.append((node.path.before_secrets, url))
            if self._rules:
                # A schema may state one rule in both dialects, so drop duplicates.
                for broken in dict.fromkeys(_broken_rules(node, self.dialects)):
                    path, owner, text, rule, may_show_value = broken
                    if owner.descriptor.full_name not in self._allow:
                        text = secrets.redact(text, path) if may_show_value else text
                        add(path, text, rule)
            for policy in self._policies.get(node.name, ()):
                for path, found in _run_policy(policy, node):
                    text = secrets.redact(found.message, node.path)
                    add(secrets.full_path(node, path), text, found.rule or policy.name)
        return report


def _is_corrupt(node: Node) -> bool:
    try:
        open_any(node.raw)
    except (KeyError, DecodeError) as error:
        return isinstance(error, DecodeError)
    return False


def _is_root(node: Node) -> bool:
    """Whether the engine must start here. It skips payloads and extensions itself."""
    return node.field is None or node.field.is_extension


def _broken_rules(node: Node, dialects: Iterable[Dialect]) -> Iterator["BrokenRule"]:
    descriptor = node.raw.DESCRIPTOR
    is_extended = members_of(descriptor).is_extended
    for dialect in dialects if is_extended or _is_root(node) else ():
        if dialect.applies_to(descriptor):
            engine = _ENGINES[dialect, descriptor.file.pool]
            if _is_root(node):
                yield from engine.check_tree(node)
            if is_extended:
                yield from engine.check_extensions(node)


def _make_engine(key: tuple[Dialect, DescriptorPool]) -> "RuleEngine":
    with loading():
        from .rule_engine import RuleEngine  # It needs protovalidate.

        return RuleEngine(key[0], REGISTRIES[key[1]])


_ENGINES = OnDemand(_make_engine)


def _run_policy(policy: Policy, node: Node) -> list[tuple[Path, Violation]]:
    try:
        found = policy._apply(node.raw)
        return [(parse_path(node.raw, v.path), v) for v in found]
    except Exception as error:
        error.add_note(f"in the policy {policy.name}, on {node.path or node.name}")
        raise


@lru_cache(maxsize=64)
def _field_filter(policy_types: frozenset[str]) -> Callable[[Node, Field], bool]:
    """Limits the walk to fields that lead to a policy's type, `Any` or an extension."""
    leads_to_check = reaches(
        lambda d: d.full_name in policy_types | {ANY} or members_of(d).is_extended
    )
    known = OnDemand[Field, bool](
        lambda field: field.is_extension
        or bool(field.message and leads_to_check(field.message))
    )
    return lambda node, field: known[field]


def _checked_list(parameter: str, given: Iterable[T], cls: type, what: str) -> list[T]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise located(parameter, mismatch("a list", given))
    items = list(given)
    for item in items:
        if not isinstance(item, cls):
            raise located(parameter, mismatch(f"each to be {what}", item))
    return items


def allow_error(name: str, policies: list[str]) -> str | None:
    """Returns the error for a name in `allow` that matches nothing, or `None`."""
    known = list(policies)
    for registry in list(REGISTRIES.values()):
        owners = [name, name.rpartition(".")[0], *registry.extenders]
        for owner in owners:
            with suppress(KeyError):
                message = registry.find_message(owner)
                parts = [message, *message.oneofs, *members_of(message).descriptors]
                known += [part.full_name for part in parts]
            if name in known:
                return None
        known += registry.messages
    return (
        f"allow: {name!r} is not the name of a policy, nor the full name of a field, "
        f"oneof or message{did_you_mean(name, known)}"
    )


def violations(
    m: Message, *, policies: Iterable[Policy] = (), allow: Iterable[str] = ()
) -> list[Violation]:
    """All that breaks the schema's rules or the policies, at any depth and in `Any`.

    `allow` holds what to leave out: names of policies, and full names of fields,
    oneofs and messages. Raises `ImportError` if rules need `protovalidate`.
    """
    return [found.violation for found in Checker(policies, allow).check(m).findings]


def validate(m: M, *, policies: Iterable[Policy] = (), allow: Iterable[str] = ()) -> M:
    """Returns `m`, or raises a `ValidationError` that holds its `violations`."""
    if found := violations(m, policies=policies, allow=allow):
        raise ValidationError(found)
    return m
