"""Field masks: dotted names through singular messages, as in `FieldMask`."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeAlias

from .._errors import brief, did_you_mean, mismatch
from .._protobuf.types import MessageDescriptor
from .._reflect.fields import Field, members_of, set_fields
from .._reflect.well_known import SPECIAL
from .._reflect.writes import child, copy_field
from .._typing import ListLike
from .message import M, require_message, require_same, wrap


class HasPaths(Protocol):
    """A `FieldMask`, of this package or of a `_pb2` module."""

    @property
    def paths(self) -> Iterable[str]: ...


Mask: TypeAlias = HasPaths | ListLike[str]
"""A `FieldMask`, or its paths. `*` alone names all fields, and an empty mask none."""


def changed_fields(old: M, new: M) -> list[str]:
    """The deepest fields that differ, sorted. `update_fields` takes them as a mask.

    A list, a map or a well-known type counts as one field.
    """
    paths, pairs = [], [("", *require_same(old, new))]
    for prefix, a, b in pairs:
        in_a, in_b = set(set_fields(a)), set(set_fields(b))
        for field in in_a | in_b:
            if field.is_extension:
                continue
            if field not in in_a or field not in in_b:
                paths.append(prefix + field.name)
            elif (
                field.shape == "single"
                and field.message
                and field.message.full_name not in SPECIAL
            ):
                pairs.append((f"{prefix}{field.name}.", field.get(a), field.get(b)))
            # As messages, in which NaN equals NaN.
            elif copy_field(type(a)(), field, a) != copy_field(type(a)(), field, b):
                paths.append(prefix + field.name)
    return sorted(paths)


def update_fields(target: M, source: M, mask: Mask) -> M:
    """`target` with each masked field as `source` has it: whole, or unset."""
    old, new = require_same(target, source)
    paths = _paths(mask)
    if paths == ["*"]:
        return source
    result = old.__deepcopy__(None)
    for path in paths:
        *outer, last = _fields(type(old).DESCRIPTOR, path)
        to, origin = result, new
        for field in outer:
            origin = field.get(origin)
        is_set = last in set_fields(origin)
        for field in outer:
            if not (is_set or field.has(to)):
                break  # Nothing to unset, and no reason to make its parent.
            to = child(to, field)
        else:
            if is_set:
                copy_field(to, last, origin)
            else:
                last.clear(to)
    return wrap(type(target), result)


def select_fields(m: M, mask: Mask) -> M:
    """Only the masked fields of `m`."""
    require_message(m)
    return update_fields(m.default_instance(), m, mask)


def _paths(mask: object) -> list[str]:
    paths = getattr(mask, "paths", mask)
    if isinstance(paths, str | bytes) or not isinstance(paths, Sequence):
        raise mismatch("a FieldMask or a list of paths", paths)
    for path in paths:
        if not isinstance(path, str):
            raise mismatch("a str for each path of a mask", path)
    return list(paths)


def _fields(root: MessageDescriptor, path: str) -> list[Field]:
    if path == "*":
        raise ValueError("the mask path '*' must stand alone")
    chain: list[Field] = []
    for name in path.split("."):
        owner = root
        if chain:
            if not chain[-1].message or chain[-1].shape != "single":
                cause = f"{chain[-1].full_name} is not a singular message, so it must be last"
                raise ValueError(f"mask path {brief(path)}: {cause}")
            owner = chain[-1].message
        if name not in owner.fields_by_name:
            hint = did_you_mean(name, owner.fields_by_name)
            cause = f"{owner.full_name} has no field {brief(name)}{hint}"
            raise ValueError(f"mask path {brief(path)}: {cause}")
        chain.append(members_of(owner).by_step[name])
    return chain
