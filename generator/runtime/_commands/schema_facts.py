"""What the commands need to know of a whole schema: its types, comments and history."""

import json
from functools import cache
from pathlib import Path

from .._files.decode.error_messages import unknown_type
from .._protobuf.types import FileDescriptor, MessageDescriptor
from .._reflect.registry import REGISTRIES, Registry
from .._validation.rule_options import RuleOwner


@cache
def message_types(registry: Registry) -> list[MessageDescriptor]:
    """All of a package's messages, with nested ones and the entry types of maps."""
    types = [*map(registry.find_message, registry.messages)]
    for outer in types:
        types += outer.nested_types
    return types


def message_named(registry: Registry, name: str) -> MessageDescriptor | None:
    try:
        return registry.find_message(name)
    except KeyError:
        return None


def message_for(registry: Registry, name: str, file: str = "") -> MessageDescriptor:
    """The message of a name, which may be short or relative to the package of `file`.

    Raises `LookupError` if there is none, or more than one.
    """
    candidates = [name := name.lstrip(".")]
    for known in registry.modules if file else ():
        if f"/{file}".endswith(f"/{known}") or known.endswith(f"/{file}"):
            candidates.insert(0, f"{registry.load_file(known).package}.{name}")
    namesakes = [full for full in registry.messages if full.endswith(f".{name}")]
    for candidate in candidates + namesakes * (len(namesakes) == 1):
        if found := message_named(registry, candidate):
            return found
    if namesakes:
        raise LookupError(f"could be any of {', '.join(sorted(namesakes)[:10])}")
    if found := renamed_types(registry).get(name):
        raise LookupError(f"{name} is the earlier name of {found.full_name}")
    raise LookupError(unknown_type(registry, name))


@cache
def renamed_types(registry: Registry) -> dict[str, MessageDescriptor]:
    """By each earlier name that one message declares with `udpa.annotations.versioning`."""
    found: dict[str, list[MessageDescriptor]] = {}
    for message in message_types(registry):
        if option := RuleOwner.of(message).option("udpa.annotations.versioning"):
            found.setdefault(option.previous_message_type, []).append(message)
    return {name: messages[0] for name, messages in found.items() if len(messages) == 1}


def descriptions_of(file: FileDescriptor) -> Path:
    """The JSON file with the comments of a `.proto` file. It may not exist."""
    registry = REGISTRIES[file.pool]
    owner = registry.extern_of.get(file.name, registry)
    folder = Path(str(owner.index.__file__)).parent
    return folder / f"{registry.modules[file.name][0]}.json"


@cache
def comments_in(file: FileDescriptor) -> dict[str, str]:
    """By full name. That of an enum value is its enum's, a dot and its own."""
    path = descriptions_of(file)
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}
