"""Collects each declaration's comment and rules, for `protobuilders-config schema`.

They are stored apart so that a package's descriptors stay small and quick to load.
"""

from ..markup.plain import plain
from .comments import paragraphs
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
