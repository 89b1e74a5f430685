"""`overlay`: applies a patch, such as one environment's changes, to a base message."""

import os
from collections import Counter

from .._errors import REDACTED, brief
from .._files import decode
from .._files.decode.locations import Location
from .._files.encode.losses import refuse_incomplete
from .._files.formats import format_of
from .._messages.message import M, require_message, require_same, wrap
from .._protobuf.binary import TOO_DEEP, canonical
from .._protobuf.types import RawMessage
from .._reflect import writes
from .._reflect.fields import Field, Type, members_of, set_fields
from .._reflect.path import At, Path, Step, with_path
from .._reflect.registry import payload_of, repack, type_name
from .._reflect.well_known import ANY, SPECIAL, STRUCT, VALUE

_Written = Location | None
"""Where the patch's file writes a value; `None` if there is no file or no value."""


def overlay(base: M, patch: M | str | os.PathLike[str]) -> M:
    """`base` with the changes in `patch`, which is a message or a config file.

    Messages, maps and lists of named messages are overlaid; all else is replaced. In a
    file all that is written counts: zeros, `[]`, and `null`, which clears.
    """
    if not isinstance(patch, str | os.PathLike):
        return overlaid(base, require_same(base, patch)[1], None)
    descriptor, file = type(require_message(base)).DESCRIPTOR, os.fspath(patch)
    format, written = format_of(file), None
    if format == "binary":
        data = decode.read_bytes(file, format)
        raw = decode.read_binary(descriptor, data, file, partial=True)
    else:
        with decode.public_errors():
            text = decode.read_text(file, format)
            decoded = decode.read(descriptor, text, format, file, patch=True)
        raw, written = decoded.raw, decoded.root
    try:
        return overlaid(base, raw, written)
    except ValueError as error:
        raise type(error)(f"{file}: {error}") from None


def overlaid(base: M, patch: RawMessage, written: _Written) -> M:
    """Applies a patch. `written` has the zeros and nulls of its file, if it has one."""
    result = require_message(base).__deepcopy__(None)
    try:
        _message(result, patch, written, Path())
    except RecursionError:
        raise ValueError(f"{type(result).DESCRIPTOR.full_name}: {TOO_DEEP}") from None
    refuse_incomplete(result)
    return wrap(type(base), result)


def _inside(written: _Written, step: Step) -> Location | None:
    return written and written.children.get(step)


def _message(
    base: RawMessage, patch: RawMessage, written: _Written, path: Path
) -> None:
    descriptor = type(patch).DESCRIPTOR
    name, fields = descriptor.full_name, members_of(descriptor).by_step
    if name == ANY:
        _any(base, patch, written, path)
    elif name == STRUCT:
        _map(base, patch, fields["fields"], written, path)
    elif name == VALUE and patch.HasField("struct_value"):
        inner = writes.child(base, fields["struct_value"])
        _message(inner, patch.struct_value, written, path)
    elif name in SPECIAL:
        if not (written and written.is_empty_mapping and name != VALUE):
            base.CopyFrom(patch)
    else:
        steps = written.children if written else ()
        written_fields = [fields[step] for step in steps if isinstance(step, str)]
        for field in dict.fromkeys([*set_fields(patch), *written_fields]):
            step = field.path_step
            _field(base, patch, field, _inside(written, step), path.to(step))
        unknown = writes.own_unknown(patch)
        if unknown and unknown not in writes.own_unknown(base):
            base.MergeFromString(unknown)


def _field(
    base: RawMessage, patch: RawMessage, field: Field, written: _Written, path: Path
) -> None:
    value = field.get(patch)
    if written and written.is_null:
        field.clear(base)
    elif field.shape == "map":
        _map(base, patch, field, written, path)
    elif field.shape == "list" and _is_by_name(field, field.get(base), value, path):
        _list_by_name(base, field, value, written, path)
    elif field.shape == "single" and field.message:
        _message(writes.child(base, field), value, written, path)
    else:
        writes.copy_field(base, field, patch)


def _map(
    base: RawMessage, patch: RawMessage, field: Field, written: _Written, path: Path
) -> None:
    for key, value in field.items(patch):
        if field.message and type(key) is not bytes:
            inner = _inside(written, At(key))
            _message(field.get(base)[key], value, inner, path.at(key))
        else:
            writes.put(base, field, key, value)
    for step, entry in written.children.items() if written else ():
        if entry.is_null and isinstance(step, At):
            writes.remove(base, field, step.key)


def _is_by_name(
    field: Field, base: list[RawMessage], patch: list[RawMessage], path: Path
) -> bool:
    """Whether to overlay a list by its elements' names, and not to replace it."""
    name = field.message and members_of(field.message).by_step.get("name")
    if not (patch and name and name.type is Type.STRING and name.shape == "single"):
        return False
    if (index := _first_without_unique_name(patch)) is None:
        return True
    if not base or _first_without_unique_name(base) is not None:
        return False
    problem = "repeats an earlier name" if patch[index].name else "has no name"
    advice = "the base's list is overlaid by name; give each element its own"
    raise ValueError(with_path(path.at(index), f"{problem}, and {advice}"))


def _first_without_unique_name(items: list[RawMessage]) -> int | None:
    seen = {""}
    for index, item in enumerate(items):
        if item.name in seen:
            return index
        seen.add(item.name)
    return None


def _list_by_name(
    base: RawMessage,
    field: Field,
    items: list[RawMessage],
    written: _Written,
    path: Path,
) -> None:
    elements = field.get(base)
    counts = Counter(element.name for element in elements)
    indices = {element.name: index for index, element in enumerate(elements)}
    # Go backwards, so that a new element can go before the next existing one.
    following, new = len(elements), []
    for index, item in reversed(list(enumerate(items))):
        if counts[item.name] > 1:
            member = members_of(type(item).DESCRIPTOR).by_step["name"]
            name = REDACTED if path.redacted or member.redacted else brief(item.name)
            cause = f"the base has {counts[item.name]} elements named {name}"
            raise ValueError(with_path(path, cause))
        following = indices.get(item.name, following)
        element = elements[following] if item.name in indices else type(item)()
        _message(element, item, _inside(written, At(index)), path.at(following))
        if item.name not in indices:
            new.append((following, index, element))
    for count, (before, _, element) in enumerate(sorted(new, key=lambda n: n[:2])):
        writes.insert(base, field, before + count, element)


def _any(base: RawMessage, patch: RawMessage, written: _Written, path: Path) -> None:
    if not patch.ListFields():
        return
    if written and written.message and written.message.full_name == ANY:
        written = None  # The file gave the payload as bytes.
    new = payload_of(patch)
    is_same = type_name(base.type_url) == type_name(patch.type_url)
    old = payload_of(base) if is_same else None
    if old is None or new is None:
        base.CopyFrom(patch)
        if new is None or not written:
            return
        # Go on, so that the file's nulls remove keys from the new payload too.
        old, before = type(new)(), None
    else:
        before = canonical(old)
    _message(old, new, written, path)
    if canonical(old) != before:
        repack(base, old)
