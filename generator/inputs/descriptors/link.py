"""Checks the names and references in descriptors, as protoc does in sources."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from google.protobuf import descriptor_pb2 as pb
from google.protobuf.descriptor_pool import DescriptorPool

from ...errors import InputError
from ...paths import display
from ..file_errors import FileErrors, Problem
from .declarations import Declaration, declarations, references
from .normalize import Normalizer

NEWEST_EDITION = pb.EDITION_2024

_Field = pb.FieldDescriptorProto
_File = pb.FileDescriptorProto
_Paths = Mapping[str, Path]  # by name, the files that were compiled from sources


def link(files: list[_File], paths: _Paths, normalizer: Normalizer) -> None:
    """Normalizes and checks files, and spells each reference in full, in place."""
    exports: dict[str, set[str]] = {}
    declared = {}
    for file in files:
        _check_file(file)
        public = (file.dependency[index] for index in file.public_dependency)
        exports[file.name] = {file.name}.union(*(exports[name] for name in public))
        declared[file.name] = normalizer.normalize(file)
        for item in declared[file.name]:
            if not _is_identifier(item.node.name):
                place = _place(item, paths)
                raise InputError(f"{place}: {item.name!a} is not a valid name")
    named = ((item.name, item) for items in declared.values() for item in items)
    known = _check_unique(named, '"{}"', paths)
    for file in files:
        visible = {file.name}.union(*(exports[name] for name in file.dependency))
        for item in declared[file.name]:
            for attribute in references(item.node):
                if not _resolve(item, attribute, known, visible):
                    raise InputError(
                        f"{_place(item, paths)}: {item.name} uses"
                        f' "{str(getattr(item.node, attribute)).lstrip(".")}", which is'
                        " not defined in this file or in one that it imports"
                    )


def _is_identifier(name: object) -> bool:
    return isinstance(name, str) and name.isascii() and name.isidentifier()


def _check_file(file: _File) -> None:
    if file.package and not all(map(_is_identifier, file.package.split("."))):
        raise InputError(f"{file.name}: {file.package!a} is not a valid package name")
    if file.edition > NEWEST_EDITION:
        raise InputError(f"{file.name}: editions after 2024 are not supported")
    for index in (*file.public_dependency, *file.weak_dependency):
        if not 0 <= index < len(file.dependency):
            raise InputError(f"{file.name}: is corrupt: it has no import {index}")


def _check_unique(
    items: Iterable[tuple[str, Declaration]], wording: str, paths: _Paths
) -> dict[str, Declaration]:
    """Returns the items by key, or reports one repeated key for each pair of files."""
    known: dict[str, Declaration] = {}
    problems = {}
    for key, item in items:
        if (first := known.setdefault(key, item)) is not item:
            if (names := (first.file.name, item.file.name)) not in problems:
                files = (paths.get(name, Path(name)) for name in names)
                problems[names] = Problem(
                    f"{_place(item, paths)}: {wording.format(key)} is already defined"
                    f" at {_place(first, paths)}",
                    () if first.file is item.file else tuple(files),
                )
    if problems:
        raise FileErrors([*problems.values()])
    return known


def _resolve(
    item: Declaration, attribute: str, known: dict[str, Declaration], visible: set[str]
) -> bool:
    """Spells a reference in full, and says whether it names a type that is imported."""
    written = str(getattr(item.node, attribute))
    if written.startswith("."):
        candidates = [written[1:]]
    else:  # descriptor.proto allows relative names, and some tools write them.
        scopes = item.name.split(".")
        candidates = [".".join([*scopes[:n], written]) for n in range(len(scopes))]
    for name in reversed(candidates):
        if (target := known.get(name)) and target.file.name in visible:
            is_enum = isinstance(target.node, pb.EnumDescriptorProto)
            if is_enum or isinstance(target.node, pb.DescriptorProto):
                if written != f".{name}":
                    setattr(item.node, attribute, f".{name}")
                if attribute == "type_name" and isinstance(field := item.node, _Field):
                    if not field.HasField("type"):
                        field.type = field.TYPE_ENUM if is_enum else field.TYPE_MESSAGE
                return True
    return False


def check_runtime(files: list[_File], paths: _Paths) -> None:
    """Refuses what would fail when the generated package is imported."""
    pool = DescriptorPool()
    for file in files:
        try:
            pool.Add(file)
        except (TypeError, ValueError) as error:
            # protoc only warns when two files use one extension number.
            extensions = (
                (f"{node.number} of {node.extendee[1:]}", item)
                for each in files
                for item in declarations(each)
                if isinstance(node := item.node, _Field) and node.extendee
            )
            _check_unique(extensions, "extension {}", paths)
            cause = str(error).rpartition("into descriptor pool: ")[2]
            item = _declaration_named_in(cause, file)
            place = _place(item, paths) if item else file.name
            text = f"{place}: the protobuf runtime refuses this schema: {cause}"
            raise InputError(text) from None


def _declaration_named_in(text: str, file: _File) -> Declaration | None:
    """The declaration that an error of the runtime is most likely about."""
    words = set(re.findall(r"\w+(?:\.\w+)+", text))
    quoted = set(re.findall(r"""[('"](\w+)[)'"]""", text))
    declared = declarations(file)
    if named := [item for item in declared if item.name in words]:
        return named[-1]
    # The runtime names members without their scope, so take the scope with most of them.
    scopes: dict[tuple[int, ...], list[Declaration]] = {}
    for item in declared:
        if {item.node.name, getattr(item.node, "json_name", "")} & quoted:
            scopes.setdefault(item.path[:-2], []).append(item)
    return max(scopes.values(), key=len)[-1] if scopes else None


def _place(item: Declaration, paths: _Paths) -> str:
    """`file:line:column`, or the file alone if it came without source info."""
    file = display(paths.get(item.file.name, Path(item.file.name)))
    for location in item.file.source_code_info.location:
        if tuple(location.path) == item.path and len(location.span) > 1:
            return f"{file}:{location.span[0] + 1}:{location.span[1] + 1}"
    return str(file)
