"""The methods of a message and its builder: `accessors.py`, filled in."""

from collections.abc import Iterator
from functools import cache

from ..markup.plain import plain
from . import symbols as s
from .accessors import Accessor, Kind, accessors_of
from .comments import paragraphs
from .names import KEYWORDS, Key, free_name
from .nodes import Field
from .signatures import CLS, THIS, Guard, Method, Parameter, positional
from .symbols import Annotation

Methods = tuple[tuple[Method, ...], tuple[Method, ...]]
"""Those of the message, and those of the builder."""

# No `float`: the runtime has to round it to 32 bits.
_GUARDS = {
    "bool": Guard(s.BOOL),
    "bytes": Guard(s.BYTES),
    "double": Guard(s.FLOAT),
    "string": Guard(s.STR, "not value.isascii()"),
    **{
        label: Guard(s.INT, f"not {low} <= value < {high}")
        for low, high, labels in [
            ("-(2**31)", "2**31", "int32 sint32 sfixed32"),
            ("-(2**63)", "2**63", "int64 sint64 sfixed64"),
            ("0", "2**32", "uint32 fixed32"),
            ("0", "2**64", "uint64 fixed64"),
        ]
        for label in labels.split()
    },
}


_BUILD = "A snapshot. Checks only proto2's `required`; `validate` checks rules."


def details(comment: str, declaration: str, rules: str = "") -> str:
    return paragraphs(plain(comment), rules, f"`{declaration}`")


def deprecation(full_name: str, deprecated: bool) -> str:
    return f"{full_name} is deprecated" if deprecated else ""


def _is_direct(name: str) -> bool:
    """Whether `raw.name` is sure to parse and to mean the field, not a method."""
    return name[0].islower() and name not in KEYWORDS


def _whole(field: Field) -> Annotation:
    return field.accepts | s.NONE if field.has_presence else field.accepts


def _accessors(
    kind: Kind,
    source: str,
    names: dict[Key, str],
    types: dict[str, Annotation],
    doc: str,
    declaration: str,
    *,
    number: int = 0,
    warning: str = "",
) -> Iterator[tuple[Accessor, Method]]:
    types = {"self": s.SELF, "bool": s.BOOL, "index": s.INT_LIKE, **types}
    quoted, declared = f"`{names['get', source]}`", f"`{declaration}`"
    for role, row, arguments, shows_declaration in _rows(kind):
        name, wanted = names[role, source], row.pattern.format(source)
        takes = [(parameter, types[key]) for parameter, key in row.takes]
        yield row, Method(
            name,
            positional(takes) if takes else (THIS,),
            types[row.gives],
            row.summary.format(quoted),
            doc if row.shows_comment else "",
            declared if shows_declaration or name != wanted else "",
            row.body,
            row.function,
            f"{number}{arguments}",
            source,
            row.is_property,
            warning,
            "" if name == wanted else wanted,
        )


@cache
def _rows(kind: Kind) -> list[tuple[str, Accessor, str, bool]]:
    """Each role and row, its arguments as text, and whether it has the declaration."""
    rows = accessors_of(kind)
    # The other mutators take the declaration from the first, at import.
    declaring = "get", next(role for role, row in rows.items() if not row.reads)
    return [
        (role, row, "".join(f", {name}" for name, _ in row.takes), role in declaring)
        for role, row in rows.items()
    ]


def _field_types(field: Field) -> dict[str, Annotation]:
    types = {
        "value": field.reads,
        "optional": field.reads | s.NONE,
        "whole": _whole(field),
        "item": field.value.accepts,
        "predicate": s.function(field.value.reads, s.OBJECT),
    }
    if field.key:
        types["key"] = field.key.accepts
    if field.value.ref:
        builder = types["builder"] = s.builder_of(field.value.ref.full_name)
        types["builders"] = s.TUPLE.of(builder, s.ELLIPSIS)
        types["edit"] = s.function(builder, s.BUILDER | s.NONE)
    return types


def _getter_bodies(field: Field, validated: bool) -> tuple[str, str]:
    """How the message and the builder read a field."""
    if field.shape != "single" or field.value.is_message:
        return "kept", "call"
    if not _is_direct(field.proto_name):
        return "call", "call"
    if field.value.ref:
        return "enum", "enum"
    if field.value.label == "string" and not validated:
        return "text", "text"
    return "scalar", "scalar"


def _guard(field: Field) -> Guard | None:
    """A member of a oneof has none, since setting it must also clear the others."""
    if field.value.ref or field.oneof or field.deprecated:
        return None
    return _GUARDS.get(field.value.label) if _is_direct(field.proto_name) else None


def field_methods(
    field: Field, index: int, names: dict[Key, str], *, validated: bool
) -> Methods:
    """`validated` says that the parser refuses strings which are not UTF-8."""
    on_message, on_builder = [], []
    for row, method in _accessors(
        field.kind,
        field.proto_name,
        names,
        _field_types(field),
        details(field.comment, field.declaration, field.rules.text),
        field.declaration,
        number=field.number,
        warning=deprecation(field.full_name, field.deprecated),
    ):
        shared = method
        if row.body == "get":
            first, second = _getter_bodies(field, validated)
            shared = method._replace(body=first, slot=index)
            # A builder's writers have the comment, and a module's getter gets its doc.
            method = method._replace(body=second, details=method.brief, brief="")
        elif row.body == "set":
            guard = _guard(field)
            method = method._replace(body="guarded" if guard else "call", guard=guard)
        on_message += [shared] * row.reads
        on_builder.append(method)
    return tuple(on_message), tuple(on_builder)


def oneof_methods(
    source: str, members: list[Field], doc: str, names: dict[Key, str]
) -> Methods:
    pairs = [s.TUPLE.of(s.literal(m.name), m.reads) for m in members]
    types = {
        "value": s.union(*pairs, s.NONE),
        "case": s.literal(*[m.name for m in members]) | s.NONE,
    }
    found = list(_accessors(Kind.ONEOF, source, names, types, doc, f"oneof {source}"))
    return tuple(m for row, m in found if row.reads), tuple(m for _, m in found)


def own_methods(full_name: str, fields: list[Field]) -> Methods:
    """The fixed members whose types depend on the message. Base classes run them."""
    message, either = s.generated(full_name), s.or_builder(full_name)
    builder = s.builder_of(full_name)
    taken = {field.name for field in fields}
    this = free_name("_self", taken) if "self" in taken else "self"

    def keywords(if_required: str) -> tuple[Parameter, ...]:
        return Parameter(this, kind="positional" if fields else "either"), *[
            (
                Parameter(f.name, f.accepts, "keyword", if_required)
                if f.required
                else Parameter(f.name, _whole(f), "keyword", "...")
            )
            for f in fields
        ]

    other = positional([("other", either)])
    return (
        Method("__init__", keywords(""), s.NONE, "Takes each field as a keyword."),
        Method(
            "replace", keywords("..."), message, "A copy with whole fields replaced."
        ),
        Method("to_builder", (THIS,), builder, "A builder that starts as a copy."),
        Method(
            "new_builder",
            (CLS, Parameter("prototype", either | s.NONE, default="None")),
            builder,
            "A builder that is empty, or starts as a copy of `prototype`.",
            is_classmethod=True,
        ),
    ), (
        Method("build", (THIS,), message, _BUILD),
        Method("build_partial", (THIS,), message, "A snapshot, with no check."),
        Method("copy_from", other, s.SELF, "Replaces the contents with `other`'s."),
        Method("merge_from", other, s.SELF, "Merges `other` by protobuf's rules."),
    )
