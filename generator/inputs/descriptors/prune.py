"""Applies `--only`: keeps the named types, services and packages, and what they reach.

A top-level declaration is kept or dropped whole, so a class never lacks a field or a
nested type.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from typing import Any

from google.protobuf import descriptor_pb2 as pb
from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet

from ...errors import InputError
from ..resolve.import_graph import reachable
from .declarations import FILE_MEMBERS, Declaration, declarations, references

# What is kept or dropped: a file's name, and the path of a top-level declaration in it.
# An empty path stands for the file itself, with its options.
_Unit = tuple[str, tuple[int, ...]]

_File = pb.FileDescriptorProto
_IMPORT_FIELDS = (3, 10, 11, 15)  # of FileDescriptorProto
_TYPES = (pb.DescriptorProto, pb.EnumDescriptorProto, pb.ServiceDescriptorProto)


def prune(
    files: list[_File], only: Sequence[str], whole: Container[str]
) -> list[_File]:
    """Cuts linked files down in place, and returns those that are still needed.

    The files named in `whole` are kept or dropped as they are, with their imports.
    """
    declared = [item for file in files for item in declarations(file)]
    uses, brings = _dependencies(files, declared, whole)
    named = [_unit(item) for name in only for item in _select(name, declared)]
    kept = reachable(named, lambda unit: [(unit[0], ()), *uses[unit], *brings[unit]])
    imports: dict[str, set[str]] = defaultdict(set)
    for unit in kept:
        imports[unit[0]].update(name for name, _ in uses[unit])
    files = [file for file in files if file.name in imports]
    for file in files:
        if file.name not in whole:
            _cut(file, kept)
            _set_imports(file, imports[file.name] - {file.name})
    return files


def _unit(item: Declaration) -> _Unit:
    return item.file.name, item.path[:2]


def _can_be_named(item: Declaration) -> bool:
    return isinstance(item.node, _TYPES) or bool(getattr(item.node, "extendee", ""))


def _select(name: str, declared: list[Declaration]) -> list[Declaration]:
    """The declarations that one `--only` names."""
    name = name.removeprefix(".")
    choices = [*filter(_can_be_named, declared)]
    if found := [item for item in choices if f"{item.name}.".startswith(f"{name}.")]:
        return found
    from difflib import get_close_matches

    names = sorted({n for item in choices for n in (item.name, item.file.package)})
    close = [other for other in names if other.endswith(f".{name}")]
    close = close or get_close_matches(name, names, n=1)
    hint = f" Did you mean {' or '.join(close[:3])}?" if close else ""
    raise InputError(
        f"--only {name}: the inputs have no such type, service or package.{hint}"
    )


def _dependencies(
    files: list[_File], declared: list[Declaration], whole: Container[str]
) -> tuple[dict[_Unit, set[_Unit]], dict[_Unit, set[_Unit]]]:
    """By unit, those that it refers to, and the others that are kept if it is."""
    units = {f".{item.name}": _unit(item) for item in declared}
    uses: dict[_Unit, set[_Unit]] = defaultdict(set)
    brings: dict[_Unit, set[_Unit]] = defaultdict(set)
    options: dict[tuple[str, int], _Unit] = {}
    holders: list[tuple[_Unit, Any]] = [((file.name, ()), file) for file in files]
    for item in declared:
        node, unit = item.node, _unit(item)
        uses[unit].update(units[getattr(node, a)] for a in references(node))
        holders += [(unit, h) for h in (node, *getattr(node, "extension_range", ()))]
        if isinstance(node, pb.FieldDescriptorProto) and node.extendee:
            if units[node.extendee][0] == "google/protobuf/descriptor.proto":
                options[node.extendee[1:], node.number] = unit
            else:
                brings[units[node.extendee]].add(unit)
        if item.file.name in whole:
            brings[item.file.name, ()].add(unit)
    for file in (file for file in files if file.name in whole):
        brings[file.name, ()].update((name, ()) for name in file.dependency)
    for unit, holder in holders:
        if holder.HasField("options"):
            keys = options.keys() & _custom_options(holder.options)
            uses[unit].update(options[key] for key in keys)
    return uses, brings


def _custom_options(options: Message) -> Iterator[tuple[str, int]]:
    """The extended type and number of each custom option. They are unknown fields here."""
    unknown = UnknownFieldSet(options)
    for index in range(len(unknown)):
        yield options.DESCRIPTOR.full_name, unknown[index].field_number
    for _, value in options.ListFields():
        if isinstance(value, Message):
            yield from _custom_options(value)


def _cut(file: _File, kept: set[_Unit]) -> None:
    """Removes the declarations that are not kept, and renumbers the comments' paths."""
    moved: dict[tuple[int, ...], int] = {}
    for number, attribute in FILE_MEMBERS.items():
        nodes = getattr(file, attribute)
        stay = [i for i in range(len(nodes)) if (file.name, (number, i)) in kept]
        moved.update(((number, old), new) for new, old in enumerate(stay))
        for index in reversed(range(len(nodes))):
            if (number, index) not in moved:
                del nodes[index]

    info = pb.SourceCodeInfo()
    for location in file.source_code_info.location:
        head = tuple(location.path[:2])
        if head in moved:
            location.path[1] = moved[head]
        elif head and (head[0] in FILE_MEMBERS or head[0] in _IMPORT_FIELDS):
            continue
        info.location.append(location)
    if file.HasField("source_code_info"):
        file.source_code_info.CopyFrom(info)


def _set_imports(file: _File, needed: set[str]) -> None:
    """Imports each needed file directly, as one that re-exported it may be gone."""
    file.option_dependency[:] = [n for n in file.option_dependency if n in needed]
    direct = [name for name in file.dependency if name in needed]
    indirect = needed - {*direct, *file.option_dependency}
    file.dependency[:] = [*direct, *sorted(indirect)]
    del file.public_dependency[:]
    del file.weak_dependency[:]
