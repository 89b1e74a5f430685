# mypy: disable-error-code="import-untyped, import-not-found"
"""The wording of decoding errors, with their "did you mean" suggestions."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar, cast

from ..._errors import closest, suggest
from ..._loading import OnDemand
from ..._protobuf.types import EnumDescriptor, MessageDescriptor
from ..._reflect.fields import Field, Type, members_of
from ..._reflect.registry import Registry
from ..._reflect.scalars import Integer, scalar_codec
from ..formats import Syntax
from ..syntax.document import Mapping, Scalar, Sequence, is_null

_Function = TypeVar("_Function", bound=Callable[..., str])

LONE_SURROGATES = "expected text without lone surrogates, got one"
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_MAX_CHOICES = 8
_NOUNS = {Type.BOOL: "true or false", Type.STRING: "a string", Type.BYTES: "bytes"}


def is_unicode(text: str) -> bool:
    """Whether it has no lone surrogates, which UTF-8 cannot hold."""
    return text.isascii() or not _SURROGATE.search(text)


def is_enum_number(enum: EnumDescriptor, number: int) -> bool:
    if not -(2**31) <= number < 2**31:
        return False
    return not enum.is_closed or any(value.number == number for value in enum.values)


def quote(text: str) -> str:
    """Quotes a piece of the user's file, shortened and on one line."""
    return repr(text if len(text) <= 120 else text[:117] + "...")


def unexpected(
    expected: str, node: Scalar | Sequence | Mapping, format: Syntax, hint: str = ""
) -> ValueError:
    """Makes the error "expected ..., got ..." for a node."""
    if isinstance(node, Sequence):
        got = "a list"
    elif isinstance(node, Mapping):
        got = "a message" if format == "text" else "a mapping"
    elif format != "text" and is_null(node):
        got = "null" if node.text else "nothing"
    elif format == "json" and node.style == "bare":
        got = quote(node.text)[1:-1]
    elif format != "yaml" and node.style != "bare":
        got = f"the string {quote(node.text)}"
    else:
        got = quote(node.text)
    return ValueError(f"expected {expected}, got {got}{hint}")


def list_hint(source: str, is_bare: bool) -> str:
    """Suggests brackets around a scalar that stands where a list belongs."""
    if len(source) > 120 or "\n" in source or "\r" in source:
        return ""
    if is_bare and re.search(r"[\[\]{}?:]", source):  # Special inside brackets.
        source = "'" + source.replace("'", "''") + "'"
    return f"; write [{source}]"


def expected_scalar(field: Field) -> str:
    """Describes the values of a scalar or enum field, as in "an integer"."""
    if field.enum:
        return f"a value of {field.enum.full_name}"
    if isinstance(scalar_codec(field), Integer):
        return "an integer"
    return _NOUNS.get(field.type, "a number")


def out_of_range(codec: Integer) -> str:
    return f"an integer from {codec.low} to {codec.high}"


def _cached(function: _Function) -> _Function:
    """A typed `lru_cache`. Suggestions are slow, and large files repeat mistakes."""
    return cast(_Function, lru_cache(function))


def _choices_hint(noun: str, names: list[str]) -> str:
    is_short = 1 < len(names) <= _MAX_CHOICES
    return f"; its {noun} are {', '.join(names)}" if is_short else ""


def _reserved_names(descriptor: MessageDescriptor) -> frozenset[str]:
    from google.protobuf.descriptor_pb2 import FileDescriptorProto

    # Descriptors hide reserved names, and pure-Python ones cannot `CopyToProto`.
    file = FileDescriptorProto.FromString(descriptor.file.serialized_pb)
    choices = file.message_type
    for name in descriptor.full_name.removeprefix(f"{file.package}.").split("."):
        found = next(choice for choice in choices if choice.name == name)
        choices = found.nested_type
    return frozenset(found.reserved_name)


RESERVED_NAMES = OnDemand(_reserved_names)


@_cached
def unknown_field(
    descriptor: MessageDescriptor, name: str, parent: MessageDescriptor | None = None
) -> str:
    """`parent` is the type of the enclosing message, for a field at the wrong level."""
    cause = f"{descriptor.full_name} has no field {quote(name)}"
    members = members_of(descriptor)
    names = list(members.by_step)
    if name in descriptor.oneofs_by_name:
        choices = ", ".join(f.name for f in descriptor.oneofs_by_name[name].fields)
        return f"{cause}; that is a oneof, so set one of {choices}"
    if name in RESERVED_NAMES[descriptor]:
        return f"{cause}; the name is reserved, as that of a removed field"
    if close := closest(name, names, cutoff=0.85):
        return cause + suggest(close)
    if parent is not None and name in parent.fields_by_name:
        return f"{cause}; it belongs one level up, in {parent.name}"
    containers = [
        field.step
        for field in members.fields
        if field.message
        and not (field.key or field.message.file.package == "google.protobuf")
        and name in field.message.fields_by_name
    ]
    close = closest(name, names, cutoff=0.65)
    if len(containers) == 1:
        inside = f"inside {containers[0]!r}"
        if close:
            return f"{cause}{suggest(close)} Or it belongs {inside}"
        return f"{cause}; it belongs {inside}"
    return cause + (suggest(close) or _choices_hint("fields", names))


@_cached
def unknown_enum_value(enum: EnumDescriptor, name: str) -> str:
    names = [value.name for value in enum.values]
    # People leave out the prefix that the values share, as in HIGH for PRIORITY_HIGH.
    by_ending = {full.rpartition("_")[2]: full for full in names}
    close = closest(name, names, cutoff=0.65)
    if close is None and (ending := closest(name, by_ending)):
        close = by_ending[ending]
    hint = suggest(close) or _choices_hint("values", names)
    return f"{enum.full_name} has no value {quote(name)}{hint}"


def _is_similar(name: str, other: str) -> bool:
    """Compares only the parts of two full names that differ, ignoring versions."""
    ours, theirs = (re.sub(r"\.v\d\w*\.", ".", n).split(".") for n in (name, other))
    if theirs[-len(ours) :] == ours:
        return True
    for end in (0, -1):
        while ours and theirs and ours[end] == theirs[end]:
            del ours[end], theirs[end]
    return bool(closest(".".join(ours), [".".join(theirs)], cutoff=0.8))


def _similar_message(registry: Registry, name: str) -> str | None:
    """Returns the message of the package that `name` may be a typo for."""
    names = list(registry.messages)
    outer, _, short = name.rpartition(".")
    with suppress(KeyError):
        names += [each.full_name for each in registry.find_message(outer).nested_types]
    likely = [full for full in names if full.rpartition(".")[2] == short]
    likely += filter(None, [closest(name, names, cutoff=0.8)])
    return closest(name, [full for full in likely if _is_similar(name, full)], cutoff=0)


@_cached
def unknown_type(registry: Registry, name: str) -> str:
    hint = suggest(_similar_message(registry, name[:300]))
    if registry.title == registry.root:
        hint = (
            hint or "; generate its .proto file too, as one more input of the same run"
        )
    hint = hint or "; add its .proto file with --schema, or a `# proto-import:` line"
    return f"{registry.title} has no message {quote(name)}{hint}"
