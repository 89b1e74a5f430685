"""Removes what only tells one compiler, or one way in, from another."""

from google.protobuf import descriptor_pb2 as pb
from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet

from .declarations import Node, declarations


def normalize(file: pb.FileDescriptorProto) -> None:
    if len(UnknownFieldSet(file)):  # buf adds notes of its own.
        known = {field.name: value for field, value in file.ListFields()}
        file.CopyFrom(pb.FileDescriptorProto(**known))
    if file.syntax == "proto2":
        file.ClearField("syntax")
    if not file.package:
        file.ClearField("package")
    _strip_options(file)
    for item in declarations(file):
        node = item.node
        if file.edition:
            _strip_options(node)
        if isinstance(node, pb.DescriptorProto):
            for span in node.extension_range:
                _strip_options(span)
        elif isinstance(node, pb.FieldDescriptorProto):
            # protoc fills this in for sets and plugins, but not for `_pb2` modules.
            if not node.HasField("json_name"):
                first, *rest = str(node.name).split("_")
                node.json_name = first + "".join(w[:1].upper() + w[1:] for w in rest)


def _strip_options(
    holder: Node | pb.FileDescriptorProto | pb.DescriptorProto.ExtensionRange,
) -> None:
    if holder.HasField("options"):
        _strip_source_only(holder.options)
        if not holder.options.ByteSize():
            holder.ClearField("options")


def _strip_source_only(options: Message) -> None:
    """protoc leaves these out of sets, but buf and a plugin's imports have them."""
    for field, value in options.ListFields():
        if field.GetOptions().retention == pb.FieldOptions.RETENTION_SOURCE:
            options.ClearField(field.name)
        elif isinstance(value, Message):
            _strip_source_only(value)
