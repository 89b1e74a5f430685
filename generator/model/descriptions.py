"""What a file says of each declaration, as data for the config commands.

A package's descriptors have no comments, so that they stay small and quick to load.
"""

from ..markup.plain import plain
from .comments import paragraphs
from .nodes import File


def descriptions(file: File) -> dict[str, str]:
    """The comment and the rules in words, by full name. A value's is its enum's and its own."""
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
            text = paragraphs(plain(value.comment), "Deprecated." * value.deprecated)
            found[f"{enum.ref.full_name}.{value.proto_name}"] = text
    return {name: text for name, text in found.items() if text}
