"""Finds secrets: the values of fields marked `debug_redact` or `sensitive`."""

from .._protobuf.types import MessageDescriptor, RawMessage
from .fields import members_of, reaches, set_fields
from .registry import registry_of, type_name
from .walk import Node, walk
from .well_known import ANY


def _has_secret_field(descriptor: MessageDescriptor) -> bool:
    return any(field.redacted for field in members_of(descriptor).fields)


declares_secrets = reaches(_has_secret_field)
"""Whether a type, or one that its fields reach, has a redacted field."""

may_hold_secrets = reaches(lambda d: d.full_name == ANY or _has_secret_field(d))
"""The same, but also true if a secret could come inside an `Any`."""


def holds_secret(raw: RawMessage) -> bool:
    """Whether anything in `raw` must be kept out of printed text."""
    return may_hold_secrets(type(raw).DESCRIPTOR) and any(
        _is_unreadable_secret(node) or any(f.redacted for f in set_fields(node.raw))
        for node in walk(raw)
    )


def _is_unreadable_secret(node: Node) -> bool:
    is_unreadable = node.name == ANY and node.payload is None and node.raw.value
    return bool(is_unreadable) and payload_may_be_secret(node.raw)


def payload_may_be_secret(raw: RawMessage) -> bool:
    """Whether an `Any` is of a type that can hold secrets, or of an unknown one."""
    try:
        return may_hold_secrets(
            registry_of(raw.DESCRIPTOR).find_payload(type_name(raw.type_url))
        )
    except KeyError:
        return True


def missing_fields(raw: RawMessage) -> list[str]:
    """The paths of missing required fields, for an error: secret map keys are hidden."""
    if not holds_secret(raw):
        return raw.FindInitializationErrors()
    return [path for node in walk(raw, payloads=False) for path in node.missing()]
