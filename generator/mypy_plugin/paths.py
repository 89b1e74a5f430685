"""Follows a path through the stubs' classes, as the runtime follows it through a message."""

from typing import NamedTuple

from mypy.nodes import Decorator, FuncDef, TypeInfo
from mypy.types import (
    CallableType,
    Instance,
    NoneType,
    Type,
    UnionType,
    flatten_nested_unions,
    get_proper_type,
    get_proper_types,
)

from ..runtime._errors import did_you_mean
from ..runtime._reflect.path import EVERY, At, Path, Step, Where
from .facts import facts_of

_WELL_KNOWN = ".protobuilders._well_known."


class PathError(Exception):
    """A step that leads nowhere in any message of the class."""


class Target(NamedTuple):
    """Where a path leads."""

    reads: Type
    """What `get_path` gives."""
    accepts: Type | None = None
    """What `set_path` takes, if that is known."""
    owner: TypeInfo | None = None
    """The class with the last field. `None` if the path is empty."""
    keyword: str = ""
    is_element: bool = False
    is_oneof: bool = False


def message_class(given: Type) -> TypeInfo | None:
    """The one generated class of a message or builder, or of a union of the two."""
    found = set()
    for item in get_proper_types(flatten_nested_unions([given])):
        if not (isinstance(item, Instance) and item.type.is_final):
            return None
        built = _method(item.type, "build")
        result = get_proper_type(built.ret_type) if built else item
        found.add(result.type if isinstance(result, Instance) else None)
    cls = found.pop() if len(found) == 1 else None
    is_ours = cls and any(
        base.fullname.endswith(".protobuilders.Message") for base in cls.mro
    )
    return cls if is_ours else None


def _method(cls: TypeInfo, name: str) -> CallableType | None:
    """The signature of one of a class's own methods or properties."""
    node = cls.names[name].node if name in cls.names else None
    node = node.func if isinstance(node, Decorator) else node
    signature = node.type if isinstance(node, FuncDef) else None
    return signature if isinstance(signature, CallableType) else None


def well_known(cls: TypeInfo) -> str:
    """The name of a well-known type that has methods of its own, such as "Any"."""
    return cls.mro[1].fullname.partition(_WELL_KNOWN)[2]


def _keywords(cls: TypeInfo) -> dict[str, tuple[str, Type]]:
    """The constructor's keyword and its type, by the proto name of each field."""
    signature, facts = _method(cls, "__init__"), facts_of(cls)
    if not signature:
        return {}
    named = facts.fields if facts else {}
    pairs = zip(signature.arg_names[1:], signature.arg_types[1:], strict=True)
    return {named.get(k, {}).get("name", k): (k, accepts) for k, accepts in pairs if k}


def follow(root: TypeInfo, path: Path, visited: list[TypeInfo]) -> Target | None:
    """`None` where only the data can tell: in an `Any`, a `Struct` or an extension.

    Adds each class that it looks at to `visited`. Raises `PathError`.
    """
    target = Target(Instance(root, []))
    for step in path:
        if target.is_oneof:
            raise PathError(f'"{target.keyword}" is a oneof; name one of its members')
        holder = get_proper_type(target.reads)
        if not isinstance(holder, Instance):
            return None
        if cls := message_class(holder):
            visited.append(cls)
            if well_known(cls) == "Any" or str(step).startswith("["):
                return None
            if isinstance(step, str):
                target = _field(cls, step)
                continue
            if well_known(cls) in ("Struct", "ListValue", "Value"):
                return None
        target = _element(target, holder, step, visited)
    return target


def _field(cls: TypeInfo, name: str) -> Target:
    fields = _keywords(cls)
    if name in fields and (getter := _method(cls, fields[name][0])):
        return Target(getter.ret_type, fields[name][1], cls, fields[name][0])
    oneofs = {
        member.removesuffix("_case")
        for member in (each.rstrip("_") for each in cls.names)
        if member.endswith("_case") and member not in fields
    }
    if name in oneofs:
        # If a field has taken its name, the oneof's property has gained underscores.
        taken = {keyword for keyword, _ in fields.values()}
        for member in (name + "_" * count for count in range(4)):
            getter = _method(cls, member)
            if (
                getter
                and member not in taken
                and isinstance(get_proper_type(getter.ret_type), UnionType)
            ):
                return Target(getter.ret_type, NoneType(), cls, name, is_oneof=True)
    raise PathError(
        f'"{cls.name}" has no field "{name}"' + _hint(name, [*fields, *oneofs])
    )


def _hint(name: str, choices: list[str]) -> str:
    return did_you_mean(name, choices).replace("'", '"')


def _element(
    target: Target, holder: Instance, step: Step, visited: list[TypeInfo]
) -> Target:
    is_map = holder.type.fullname == "typing.Mapping"
    subject = f'"{target.keyword or holder.type.name}"'
    if not (is_map or holder.type.fullname == "builtins.tuple"):
        what = (
            "holds no message to step into"
            if isinstance(step, str)
            else "is no list or map"
        )
        raise PathError(f"{subject} {what}")
    if isinstance(step, str):
        example = f'["{step}"]' if is_map else f"[0].{step}"
        raise PathError(
            f"{subject} is a {'map' if is_map else 'list'}; did you mean {target.keyword}{example}?"
        )
    if isinstance(step, Where):
        if is_map or not (cls := message_class(holder.args[0])):
            raise PathError("a selector needs a list of messages")
        is_key = well_known(cls) in ("Struct", "Value")
        follow(cls, Path([At(step.field) if is_key else step.field]), visited)
    else:
        key = get_proper_type(holder.args[0])
        wanted = key.type.name if is_map and isinstance(key, Instance) else "int"
        if type(step.key).__name__ != wanted and step != EVERY:
            raise PathError(
                f"{subject} takes {f'a key of type {wanted}' if is_map else 'an index'}"
            )
    return target._replace(
        reads=holder.args[-1], accepts=_element_accepts(target.accepts), is_element=True
    )


def _element_accepts(whole: Type | None) -> Type | None:
    """The `T` of `Repeated[T]` or of `Mapping[K, T]`."""
    first = get_proper_types(flatten_nested_unions([whole]))[0] if whole else None
    return first.args[-1] if isinstance(first, Instance) and first.args else None
