"""The signature of every generated method of a message and its builder."""

from . import symbols as s
from .comments import paragraphs
from .mutators import MUTATORS
from .names import KEYWORDS, Key, free_name
from .nodes import Field, Method
from .scopes import PATTERNS

_SIGNED_32 = f"{s.TYPE}(value) is not {s.INT} or not -(2**31) <= value < 2**31"
_SIGNED_64 = f"{s.TYPE}(value) is not {s.INT} or not -(2**63) <= value < 2**63"
_UNSIGNED_32 = f"{s.TYPE}(value) is not {s.INT} or not 0 <= value < 2**32"
_UNSIGNED_64 = f"{s.TYPE}(value) is not {s.INT} or not 0 <= value < 2**64"
_GUARDS = {
    "bool": f"{s.TYPE}(value) is not {s.BOOL}",
    "bytes": f"{s.TYPE}(value) is not {s.BYTES}",
    "double": f"{s.TYPE}(value) is not {s.FLOAT}",
    "float": f"{s.TYPE}(value) is not {s.FLOAT} or not -1e38 < value < 1e38",
    "string": f"{s.TYPE}(value) is not {s.STR} or not value.isascii()",
    **dict.fromkeys(["int32", "sint32", "sfixed32"], _SIGNED_32),
    **dict.fromkeys(["int64", "sint64", "sfixed64"], _SIGNED_64),
    **dict.fromkeys(["uint32", "fixed32"], _UNSIGNED_32),
    **dict.fromkeys(["uint64", "fixed64"], _UNSIGNED_64),
}

# The getter and whatever writes a value repeat the comment; the rest stay lean.
_DETAILED = frozenset(
    "get set set_at add add_all insert put put_all merge edit".split()
)


def details(comment: str, declaration: str) -> str:
    return paragraphs(comment, f"`{declaration}`")


def deprecation(full_name: str, deprecated: bool) -> str:
    return f"{full_name} is deprecated" if deprecated else ""


def _is_direct(name: str) -> bool:
    """Whether `raw.name` is sure to parse and to mean the field, not a method."""
    return name[0].islower() and name not in KEYWORDS


def _whole(field: Field) -> str:
    return f"{field.accepts} | None" if field.has_presence else field.accepts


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


def field_methods(
    field: Field,
    index: int,
    roles: list[str],
    names: dict[Key, str],
    *,
    validated: bool,
) -> tuple[tuple[Method, ...], tuple[Method, ...]]:
    """A field's methods on the message and on the builder.

    `validated` says that the parser refuses strings which are not UTF-8.
    """
    source, number, quoted = field.proto_name, str(field.number), f"`{field.name}`"
    doc = details(field.comment, field.declaration)
    warning = deprecation(field.full_name, field.deprecated)

    def method(
        role: str,
        parameters: str,
        returns: str,
        summary: str,
        body: str,
        function: str = "",
        arguments: str = number,
        guard: str = "",
    ) -> Method:
        name = names[role, source]
        wanted = PATTERNS.get(role, "{}").format(source)
        return Method(
            name,
            parameters,
            returns,
            summary.format(quoted),
            doc if role in _DETAILED else "",
            body,
            function,
            arguments,
            source,
            guard,
            index,
            is_property=role in ("get", "or_none"),
            deprecation=warning,
            wanted="" if name == wanted else wanted,
        )

    on_message, on_builder = _getter_bodies(field, validated)
    getter = method("get", "self", field.reads, "", on_message, "read")
    shared, mutators = [], []
    builder = f"{field.value.reads}.Builder"
    types = {
        "whole": _whole(field),
        "item": field.value.accepts,
        "index": s.INT,
        "key": field.key.reads if field.key else "",
        "edit": f"{s.CALLABLE}[[{builder}], {s.BUILDER} | None]",
    }
    for role in roles:
        if role == "has":
            shared.append(method(role, "self", s.BOOL, "Whether {} is set.", "has"))
        elif role == "or_none":
            optional, summary = f"{field.reads} | None", "{}, or `None` if it is unset."
            shared.append(
                method(role, "self", optional, summary, "call", "read_or_none")
            )
        elif role == "clear":
            mutators.append(
                method(
                    role, "self", s.SELF, "Unsets {}.", "call", "clear", f'"{source}"'
                )
            )
        else:
            function, parameters, returns, summary = MUTATORS[field.shape, role]
            guard = _guard(field) if role == "set" else ""
            mutators.append(
                method(
                    role,
                    (
                        ", ".join(["self", *parameters, "/"]).format_map(types)
                        if parameters
                        else "self"
                    ),
                    s.SELF if returns == "self" else builder,
                    summary,
                    "guarded" if guard else "call",
                    function,
                    ", ".join([number, *[p.partition(":")[0] for p in parameters]]),
                    guard,
                )
            )
    return (getter, *shared), (getter._replace(body=on_builder), *shared, *mutators)


def _guard(field: Field) -> str:
    plain = field.shape == "single" and not field.value.ref and not field.deprecated
    return _GUARDS[field.value.label] if plain and _is_direct(field.proto_name) else ""


def oneof_methods(
    source: str, members: list[Field], doc: str, names: dict[Key, str]
) -> tuple[tuple[Method, ...], tuple[Method, ...]]:
    """A oneof's methods on the message and on the builder."""

    def method(role: str, returns: str, summary: str, function: str) -> Method:
        name, wanted = names[role, source], PATTERNS.get(role, "{}").format(source)
        return Method(
            name,
            "self",
            returns,
            summary.format(f"`{names['get', source]}`"),
            doc if role == "get" else "",
            "call",
            function,
            f'"{source}"',
            is_property=role != "clear",
            wanted="" if name == wanted else wanted,
        )

    pairs = [f'{s.TUPLE}[{s.LITERAL}["{m.name}"], {m.reads}]' for m in members]
    tags = ", ".join(f'"{member.name}"' for member in members)
    getters = (
        method(
            "get",
            " | ".join([*pairs, "None"]),
            "The name and value of the member that is set.",
            "oneof_value",
        ),
        method(
            "case",
            f"{s.LITERAL}[{tags}] | None",
            "Which member of {} is set.",
            "oneof_case",
        ),
    )
    clear = method("clear", s.SELF, "Unsets whichever member of {} is set.", "clear")
    return getters, (*getters, clear)


def own_methods(
    full_name: str, fields: list[Field]
) -> tuple[tuple[Method, ...], tuple[Method, ...]]:
    """The fixed members whose types depend on the message. Base classes run them."""
    message, either = s.generated(full_name), s.or_builder(full_name)
    builder = f"{message}.Builder"
    keywords = {field.name for field in fields}
    this = free_name("_self", keywords) if "self" in keywords else "self"

    def signature(required_is_optional: bool) -> str:
        parameters = [
            (
                f"{f.name}: {f.accepts}{' = ...' if required_is_optional else ''}"
                if f.required
                else f"{f.name}: {_whole(f)} = ..."
            )
            for f in fields
        ]
        return ", ".join([this, "/", "*", *parameters]) if fields else this

    other = f"self, other: {either}, /"
    return (
        Method("__init__", signature(False), "None", "Takes each field as a keyword."),
        Method(
            "replace", signature(True), message, "A copy with whole fields replaced."
        ),
        Method("to_builder", "self", builder, "A builder that starts as a copy."),
        Method(
            "new_builder",
            f"cls, prototype: {either} | None = None",
            builder,
            "A builder that is empty, or starts as a copy of `prototype`.",
            is_classmethod=True,
        ),
    ), (
        Method("build", "self", message, "A snapshot. Checks required fields."),
        Method("build_partial", "self", message, "A snapshot, with no check."),
        Method("copy_from", other, s.SELF, "Replaces the contents with `other`'s."),
        Method("merge_from", other, s.SELF, "Merges `other` by protobuf's rules."),
    )
