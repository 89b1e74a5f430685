"""The value at a path, as `protobuilders-config get` prints it."""

import json

from .._files import encode
from .._files.encode import losses
from .._files.formats import Syntax
from .._operations.path_resolver import expand, parse_path, resolve
from .._protobuf.types import RawMessage
from .._reflect import writes
from .._reflect.fields import Field, field_of
from .._reflect.path import EVERY, Path


def excerpts(
    root: RawMessage, path: str, format: Syntax, json_names: bool
) -> list[tuple[str, str]]:
    """The text of each value, after its path if a `[*]` has led to it."""
    given = parse_path(root, path)
    return [
        (each.exact if EVERY in given else "", _excerpt(root, each, format, json_names))
        for each in expand(root, given)
    ]


def _excerpt(root: RawMessage, path: Path, format: Syntax, json_names: bool) -> str:
    """A scalar is bare, as `override` takes it. A oneof shows its member by name."""
    route = resolve(root, path)
    owner, field = route.owner, route.field
    if route.oneof:
        field, owner = None, type(route.owner)()
        for descriptor, value in route.owner.ListFields():
            if descriptor.containing_oneof is route.oneof:
                writes.replace(owner, field_of(descriptor), value)
    data = encode.data_for("yaml", json_names)
    if field and field.shape != "single" and route.key is None:
        for _, item in field.items(owner) if field.message else ():
            losses.refuse_losses(item, format)
        return _collection(owner, field, format, json_names)
    if field:
        stored = field.get(owner)
        stored = stored if route.key is None else stored[route.key]
        if not field.message:
            return _bare(data.value(field, stored))
        owner = stored
    losses.refuse_losses(owner, format)
    # JSON and YAML write a wrapper, a `Duration` and the like as a scalar.
    if format != "text" and not isinstance(plain := data.message(owner), dict | list):
        return _bare(plain)
    return encode.write_message(owner, format, json_names=json_names)


def _collection(raw: RawMessage, field: Field, format: Syntax, json_names: bool) -> str:
    """A list or a map. In the text format that is its entries, with names."""
    if format != "text":
        return encode.dump(
            encode.data_for(format, json_names).field(field, raw), format
        )
    alone = type(raw)()
    writes.replace(alone, field, field.get(raw))
    return encode.write_message(alone, format)


def _bare(scalar: object) -> str:
    return f"{scalar if isinstance(scalar, str) else json.dumps(scalar)}\n"
