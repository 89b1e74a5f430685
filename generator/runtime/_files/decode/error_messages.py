# mypy: disable-error-code="import-untyped, import-not-found"
"""The checks and wording that every format shares, with "did you mean"."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar, cast

from ..._errors import closest, suggest
from ..._loading import OnDemand
from ..._protobuf.types import EnumDescriptor, MessageDescriptor
from ..._reflect.fields import Field, Type, members_of
from ..._reflect.registry import TYPE_PREFIX, Registry
from ..._reflect.scalars import Integer, scalar_codec
from ..formats import Syntax
from ..syntax.document import Mapping, Scalar, Sequence, is_null

_Function = TypeVar("_Function", bound=Callable[..., str])

LONE_SURROGATES = "expected text without lone surrogates, got one"
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_MOST_LISTED = 8
_NOUNS = {Type.BOOL: "true or false", Type.STRING: "a string", Type.BYTES: "bytes"}


def is_unicode(text: str) -> bool:
    """Whether it has no lone surrogates, which UTF-8 cannot hold."""
    return text.isascii() or not _SURROGATE.search(text)


def is_enum_number(enum: EnumDescriptor, number: int) -> bool:
    if not -(2**31) <= number < 2**31:
        return False
    return not enum.is_closed or any(value.number == number for value in enum.values)


def quote(text: str) -> str:
    """A piece of the user's file, short and on one line."""
    return repr(text if len(text) <= 120 else text[:117] + "...")


def wrong(
    expected: str, node: Scalar | Sequence | Mapping, format: Syntax, hint: str = ""
) -> ValueError:
    if isinstance(node, Sequence):
        got = "a list"
    elif isinstance(node, Mapping):
        got = "a message" if format == "text" else "a mapping"
    elif format != "text" and is_null(node):
        got = "null" if node.text else "nothing"
    elif format == "json" and node.style == "bare":
        got = quote(node.text)[1:-1]
    else:
        got = "the string " * (format != "yaml" and node.style != "bare")
        got += quote(node.text)
    return ValueError(f"expected {expected}, got {got}{hint}")


def in_brackets(source: str, is_bare: bool) -> str:
    """A hint for one scalar where a list belongs."""
    if len(source) > 120 or "\n" in source or "\r" in source:
        return ""
    if is_bare and re.search(r"[\[\]{}?:]", source):  # They would end it, in brackets.
        source = "'" + source.replace("'", "''") + "'"
    return f"; write [{source}]"


def expected_scalar(field: Field) -> str:
    """What one value of a field that is not a message looks like."""
    if field.enum:
        return f"a value of {field.enum.full_name}"
    if isinstance(scalar_codec(field), Integer):
        return "an integer"
    return _NOUNS.get(field.type, "a number")


def out_of_range(codec: Integer) -> str:
    return f"an integer from {codec.low} to {codec.high}"


def oneof_clash(field: Field, other: str, line: int) -> str:
    assert field.oneof
    return (
        f"oneof {field.oneof.name} takes one member, and {other} is set on line {line}"
    )


def _remembered(function: _Function) -> _Function:
    """Suggestions are slow, and a large file repeats its mistakes."""
    return cast(_Function, lru_cache(function))


def _listed(noun: str, names: list[str]) -> str:
    return f"; its {noun} are {', '.join(names)}" * (1 < len(names) <= _MOST_LISTED)


def _reserved(descriptor: MessageDescriptor) -> frozenset[str]:
    from google.protobuf.descriptor_pb2 import FileDescriptorProto

    # Descriptors do not tell, and the pure-Python ones cannot `CopyToProto`.
    file = FileDescriptorProto.FromString(descriptor.file.serialized_pb)
    choices = file.message_type
    for name in descriptor.full_name.removeprefix(f"{file.package}.").split("."):
        found = next(choice for choice in choices if choice.name == name)
        choices = found.nested_type
    return frozenset(found.reserved_name)


RESERVED = OnDemand(_reserved)


@_remembered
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
    if name in RESERVED[descriptor]:
        return f"{cause}; the name is reserved, as that of a removed field"
    if close := closest(name, names, cutoff=0.85):
        return cause + suggest(close)
    if parent is not None and name in parent.fields_by_name:
        return f"{cause}; it belongs one level up, in {parent.name}"
    holders = [
        field.step
        for field in members.fields
        if field.message
        and not (field.key or field.message.file.package == "google.protobuf")
        and name in field.message.fields_by_name
    ]
    close = closest(name, names, cutoff=0.65)
    if len(holders) == 1:
        inside = f"inside {holders[0]!r}"
        if close:
            return f"{cause}{suggest(close)} Or it belongs {inside}"
        return f"{cause}; it belongs {inside}"
    return cause + (suggest(close) or _listed("fields", names))


@_remembered
def unknown_enum_value(enum: EnumDescriptor, name: str) -> str:
    names = [value.name for value in enum.values]
    # People leave out the prefix that the values share, as in HIGH for PRIORITY_HIGH.
    by_ending = {full.rpartition("_")[2]: full for full in names}
    close = closest(name, names, cutoff=0.65)
    if close is None and (ending := closest(name, by_ending)):
        close = by_ending[ending]
    hint = suggest(close) or _listed("values", names)
    return f"{enum.full_name} has no value {quote(name)}{hint}"


def _is_near(name: str, other: str) -> bool:
    """Long names are alike anyway, so only the parts that differ are compared."""
    ours, theirs = (re.sub(r"\.v\d\w*\.", ".", n).split(".") for n in (name, other))
    if theirs[-len(ours) :] == ours:
        return True
    for end in (0, -1):
        while ours and theirs and ours[end] == theirs[end]:
            del ours[end], theirs[end]
    return bool(closest(".".join(ours), [".".join(theirs)], cutoff=0.8))


def similar_message(registry: Registry, name: str) -> str | None:
    """The package's message that `name` is a slip for."""
    names = list(registry.messages)
    outer, _, short = name.rpartition(".")
    try:
        names += [
            inner.full_name for inner in registry.find_message(outer).nested_types
        ]
    except KeyError:
        pass
    likely = [full for full in names if full.rpartition(".")[2] == short]
    likely += filter(None, [closest(name, names, cutoff=0.8)])
    return closest(name, [full for full in likely if _is_near(name, full)], cutoff=0)


@_remembered
def unknown_type(registry: Registry, name: str) -> str:
    hint = suggest(similar_message(registry, name[:300]))
    hint = hint or "; generate its .proto file too, as one more input of the same run"
    return f"{registry.root} has no message {quote(name)}{hint}"


def not_a_url(name: str) -> str:
    return (
        f"expected a type URL, got {quote(name)}; did you mean '{TYPE_PREFIX}{name}'?"
    )
