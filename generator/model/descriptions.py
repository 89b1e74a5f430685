"""Collects each declaration's comment and rules, for the config commands.

They are stored apart so that a package's descriptors stay small and quick to load.
"""

from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorProto

from ..markup.plain import plain
from .comments import paragraphs, text_of
from .nodes import File


def descriptions(file: File) -> dict[str, str]:
    """Returns the texts by full name. An enum value's key is `Enum.VALUE`."""
    found = {}
    messages, enums = list(file.messages), list(file.enums)
    for message in messages:
        messages += message.messages
        enums += message.enums
        found[message.ref.full_name] = paragraphs(
            plain(message.comment), message.rules.text
        )
        for field in message.fields:
            found[field.full_name] = paragraphs(plain(field.comment), field.rules.text)
    for enum in enums:
        found[enum.ref.full_name] = plain(enum.comment)
        for value in enum.values:
            note = "Deprecated." if value.deprecated else ""
            text = paragraphs(plain(value.comment), note)
            found[f"{enum.ref.full_name}.{value.proto_name}"] = text
    return {name: text for name, text in found.items() if text}


def reserved_names(file: FileDescriptorProto) -> dict[str, str]:
    """The comment on each reserved name, which often says what replaced the field."""
    names: dict[tuple[int, ...], str] = {}
    pending: list[tuple[tuple[int, ...], str, DescriptorProto]]
    pending = [((4, i), file.package, each) for i, each in enumerate(file.message_type)]
    for path, scope, message in pending:
        scope = f"{scope}.{message.name}".lstrip(".")
        pending += [
            ((*path, 3, i), scope, m) for i, m in enumerate(message.nested_type)
        ]
        for index, name in enumerate(message.reserved_name):
            names[(*path, 10, index)] = f"{scope}.{name}"
    found, comment, line = {}, "", 0
    for location in file.source_code_info.location if names else ():
        if len(location.path) % 2 and location.path[-1] in (9, 10):
            # `reserved "name";` shares the comment of `reserved 3;` just above it.
            own = text_of(location.leading_comments or location.trailing_comments)
            is_pair = location.path[-1] == 10 and location.span[0] - line < 2
            comment, line = own or comment * is_pair, location.span[0]
        elif comment and (name := names.get(tuple(location.path), "")):
            found[name] = " ".join(comment.split())
    return found
