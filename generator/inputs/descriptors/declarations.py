"""Lists what a file declares: messages, fields, enums, services and their members."""

from collections.abc import Iterator
from typing import NamedTuple

from google.protobuf import descriptor_pb2 as pb

Node = (
    pb.DescriptorProto
    | pb.FieldDescriptorProto
    | pb.OneofDescriptorProto
    | pb.EnumDescriptorProto
    | pb.EnumValueDescriptorProto
    | pb.ServiceDescriptorProto
    | pb.MethodDescriptorProto
)

# The fields in which a descriptor holds declarations, by their numbers.
FILE_MEMBERS = {4: "message_type", 5: "enum_type", 6: "service", 7: "extension"}
_MEMBERS: dict[type, dict[int, str]] = {
    pb.FileDescriptorProto: FILE_MEMBERS,
    pb.DescriptorProto: {
        2: "field",
        3: "nested_type",
        4: "enum_type",
        6: "extension",
        8: "oneof_decl",
    },
    pb.EnumDescriptorProto: {2: "value"},
    pb.ServiceDescriptorProto: {2: "method"},
}


class Declaration(NamedTuple):
    """One named thing in a file."""

    name: str  # in full, with no leading dot
    node: Node
    file: pb.FileDescriptorProto
    path: tuple[int, ...]  # as in SourceCodeInfo


def declarations(file: pb.FileDescriptorProto) -> list[Declaration]:
    """Everything in the file, each thing before its members."""
    return [*_members(file, file, f"{file.package}." if file.package else "", ())]


def _members(
    file: pb.FileDescriptorProto, parent: object, prefix: str, path: tuple[int, ...]
) -> Iterator[Declaration]:
    for number, attribute in _MEMBERS[type(parent)].items():
        for index, node in enumerate(getattr(parent, attribute)):
            name, here = f"{prefix}{node.name}", (*path, number, index)
            yield Declaration(name, node, file, here)
            if type(node) in _MEMBERS:
                yield from _members(file, node, f"{name}.", here)


def references(node: Node) -> list[str]:
    """The attributes in which a declaration names a type."""
    if isinstance(node, pb.FieldDescriptorProto):
        return [name for name in ("type_name", "extendee") if getattr(node, name)]
    if isinstance(node, pb.MethodDescriptorProto):
        return ["input_type", "output_type"]
    return []


def has_extensions(scope: pb.FileDescriptorProto | pb.DescriptorProto) -> bool:
    is_file = isinstance(scope, pb.FileDescriptorProto)
    messages = getattr(scope, "message_type" if is_file else "nested_type")
    return bool(scope.extension) or any(map(has_extensions, messages))
