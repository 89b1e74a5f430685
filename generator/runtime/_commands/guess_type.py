"""Tells which message types a document could be, by its top-level keys."""

from functools import cache

from .._errors import closest
from .._files import decode
from .._files.decode.error_messages import RESERVED_NAMES
from .._files.error_lines import InvalidFile, Note
from .._files.syntax.document import Document, Entry, Scalar, entries_of
from .._formats.json_format import FIELDS_BY_KEY
from .._protobuf import is_map_entry
from .._protobuf.types import MessageDescriptor
from .._reflect.path import Path
from .._reflect.registry import Registry
from .._reflect.well_known import SPECIAL
from .documents import Keys, node_at
from .schema_facts import message_types

_MOST_SHOWN = 3
# To choose among types that have all the keys, a small document is decoded as each.
_MOST_TRIED, _LARGEST_TRIED = 30, 100_000


def _keys(document: Document, at: Keys) -> list[str]:
    entries = entries_of(node_at(document, at))
    keys = (e.key.text for e in entries if type(e) is Entry and type(e.key) is Scalar)
    return [key for key in dict.fromkeys(keys) if not key.startswith("[")]


@cache
def _having(registry: Registry, keys: frozenset[str]) -> list[MessageDescriptor]:
    """The types with the most of these keys, if that is over half. Likelier ones first."""
    types = [each for each in message_types(registry) if not is_map_entry(each)]
    counts = {each: len(keys & _names(each)) for each in types}
    best = max(counts.values(), default=0)
    found = [each for each in types if counts[each] == best > len(keys) / 2]
    # A whole file is seldom a message that is a part of another.
    parts = {field.message_type for each in types for field in each.fields}
    found.sort(key=lambda each: each.full_name, reverse=True)  # v3 before v2.
    return sorted(found, key=parts.__contains__)


def _names(message: MessageDescriptor) -> set[str]:
    return {name for field in message.fields for name in (field.name, field.json_name)}


def fitting_types(registry: Registry, document: Document, at: Keys = ()) -> list[str]:
    """The full names of the few messages that fit a document best."""
    found = _having(registry, frozenset(_keys(document, at)))[:_MOST_TRIED]
    if len(found) > 1 and len(document.text) <= _LARGEST_TRIED:
        errors = {each: _count_errors(each, document, at) for each in found}
        found = [each for each in found if errors[each] == min(errors.values())]
    return [each.full_name for each in found[:_MOST_SHOWN]]


def _count_errors(descriptor: MessageDescriptor, document: Document, at: Keys) -> int:
    try:
        decode.decode(descriptor, document, "", at, details=False)
    except InvalidFile as error:
        return len(error.notes)
    return 0


def wrong_type_note(
    registry: Registry, descriptor: MessageDescriptor, document: Document, at: Keys
) -> Note | None:
    """Says that a document is another kind of file, if most of its keys are strange."""
    node, keys = node_at(document, at), _keys(document, at)
    if not node or descriptor.full_name in SPECIAL:
        return None
    known = FIELDS_BY_KEY[descriptor]
    unknown = [key for key in keys[:100] if key not in known]
    strange = [
        key
        for key in unknown
        if key not in RESERVED_NAMES[descriptor] and not closest(key, known, cutoff=0.8)
    ]
    if 2 * len(strange) <= len(keys[:100]):
        return None
    name = descriptor.full_name
    others = [each for each in fitting_types(registry, document, at) if each != name]
    if len(entries_of(node)) < 3 and not (others and len(unknown) == len(keys)):
        return None  # The ordinary errors are few, and say more.
    cause = f"this file seems to be of the wrong type: {name} lacks "
    cause += "all" if len(unknown) == len(keys) else "most"
    cause += " of its top-level keys"
    if others:
        cause += f"; it fits {' or '.join(others)}"
    return Note(document.place(node.start), Path(), cause)
