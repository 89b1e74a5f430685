"""A read-only view of how a JSON or YAML file spells its values, for a server's checks."""

from collections.abc import Iterator
from typing import Literal

from .._files.decode.locations import DecodedFile, Location
from .._files.syntax.document import Merge, Scalar, entries_of, resolved
from .._reflect.fields import Field, Type, members_of
from .._reflect.path import Path
from .._reflect.well_known import FREE_FORM, WRAPPERS
from .parts import Fault

Kind = Literal["string", "bytes", "bool", "enum", "float", "integer", "message", "free"]
_KINDS: dict[Type, Kind] = {
    Type.STRING: "string",
    Type.BYTES: "bytes",
    Type.BOOL: "bool",
    Type.ENUM: "enum",
    Type.FLOAT: "float",
    Type.DOUBLE: "float",
}


def _kind_of(field: Field | None) -> Kind:
    if not field or field.message and field.message.full_name in FREE_FORM:
        return "free"
    if field.message and field.message.full_name in WRAPPERS:
        return _kind_of(members_of(field.message).fields[0])
    return "message" if field.message else _KINDS.get(field.type, "integer")


class Spelling:
    """One value as it is written: a field, an element of a list, or the whole message."""

    def __init__(self, file: DecodedFile, location: Location) -> None:
        self._document, self._location = file.document, location
        node, self.field = location.node, location.field
        self.kind = _kind_of(self.field) if location.parent else "message"
        """What the schema expects. `free` is for a `Struct` and all that is in it."""
        self.is_null = location.is_null
        is_scalar = isinstance(node, Scalar) and not location.children
        self.text = getattr(node, "text", "") if is_scalar else None
        """`None` for a list or a mapping."""
        self.is_bare = getattr(node, "style", "") == "bare"
        properties = self._document.properties.get(node) if node else None
        self.tag = properties.tag if properties else None

    @property
    def key(self) -> str:
        """The name under which a field is written. An element has none."""
        entry, is_field = self._location.entry, isinstance(self._location.step, str)
        key = entry and self._location.parent and is_field and entry.key
        return getattr(resolved(key), "text", "") if key else ""

    def is_in(self, *types: str) -> bool:
        """Whether a message of one of these types is around it."""
        around = (each.message for each in self._location.with_ancestors())
        return any(message and message.full_name in types for message in around)

    def merge_keys(self, message: str) -> Iterator[Fault]:
        """A fault for each `<<` of a mapping."""
        for entry in entries_of(self._location.node):
            if type(entry) is Merge:
                yield self._fault(entry.start, message)

    def error(self, message: str, better: str = "") -> Fault:
        """`better` is a way to write the value, which is left out for a secret."""
        node, is_secret = self._location.node, self._location.path.redacted
        advice = f"; write {better}" if better and not is_secret else ""
        return self._fault(node.start if node else 0, message + advice)

    def key_error(self, message: str) -> Fault:
        entry = self._location.entry
        return self._fault(entry.start if entry else 0, message)

    def _fault(self, offset: int, message: str) -> Fault:
        position = self._document.place(offset)
        return Fault(self._location.path, message, position=position)


class Spellings:
    """One JSON or YAML document."""

    def __init__(self, file: DecodedFile, number: int = 0) -> None:
        document = self._document = file.document
        self.format, self.number = document.format, number
        self.values = [Spelling(file, each) for each in file.root.tree()]
        self.has_bom = bool(document.start)
        root = document.root
        self.preamble = document.text[document.start : root.start] if root else None
        """The text before the message; `None` if there is no message."""

    def error(self, message: str) -> Fault:
        return Fault(Path(), message, position=self._document.place(0))
