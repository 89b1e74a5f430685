"""Rewrites the names in a document for a new schema, by the numbers of the old one."""

import re
from collections.abc import Callable, Container, Mapping
from functools import cache, cached_property

from .._editing import FORMATTERS
from .._editing.editor import Editor
from .._editing.line_layout import LineLayout, key_of
from .._files import decode
from .._files.decode.decoder import Decoder
from .._files.decode.json_yaml_decoder import JsonYamlDecoder
from .._files.decode.locations import Location
from .._files.decode.text_decoder import TextDecoder
from .._files.error_lines import ErrorList
from .._files.formats import header_of
from .._files.syntax import document as tree
from .._protobuf.types import EnumDescriptor, MessageDescriptor, RawMessage
from .._reflect.fields import Field, Type, members_of
from .._reflect.path import At
from .._reflect.registry import raw_class, registry_of, type_name
from .._reflect.scalars import Integer, scalar_codec
from .._reflect.well_known import ANY, SPECIAL
from .documents import Keys
from .schema_facts import message_named, renamed_types

_YAML_WORDS = re.compile("y|n|yes|no|on|off|true|false|null", re.IGNORECASE)


class _LenientDecoder(Decoder):
    """Notes unknown keys instead of refusing them, and where each type URL is."""

    @cached_property
    def unknown(self) -> dict[Location, list[tree.Scalar]]:
        return {}

    @cached_property
    def urls(self) -> dict[int, tuple[str, MessageDescriptor, Location]]:
        """By offset: the name that is written, and the type that it stands for."""
        return {}

    def report_unknown(
        self, descriptor: MessageDescriptor, location: Location, key: tree.Scalar
    ) -> None:
        self.unknown.setdefault(location, []).append(key)

    def payload(
        self, raw: RawMessage, url: str, start: int, location: Location
    ) -> RawMessage | None:
        name, registry = type_name(url), registry_of(raw.DESCRIPTOR)
        current = (
            None if message_named(registry, name) else renamed_types(registry).get(name)
        )
        found = (
            raw_class(current)()
            if current
            else super().payload(raw, url, start, location)
        )
        if found is not None:
            self.urls[start] = name, type(found).DESCRIPTOR, location
        return found

    def pack(self, raw: RawMessage, url: str, payload: RawMessage) -> None:
        super().pack(raw, f"/{type(payload).DESCRIPTOR.full_name}", payload)


class _Text(_LenientDecoder, TextDecoder):
    pass


class _JsonYaml(_LenientDecoder, JsonYamlDecoder):
    def check_spelling(
        self, location: Location, value: object, field: Field | None
    ) -> None:
        """Renaming reports no warnings."""


class Renamer:
    """Reads a document as a message of one schema, and edits it to suit another.

    The two may be the same. `successor` gives the new type of an old one, and `is_dropped`
    says whether to remove a field, given its full name and whether it has a place.
    """

    def __init__(
        self,
        document: tree.Document,
        successor: Callable[[MessageDescriptor], MessageDescriptor | None],
        is_dropped: Callable[[str, bool], bool],
        skipped: Container[str],
    ) -> None:
        self._document, self._lines = document, LineLayout(document)
        self._successor, self._is_dropped = successor, is_dropped
        self._is_text = document.format == "text"
        self._decoder = (_Text if self._is_text else _JsonYaml)(
            document, True, False, skipped
        )
        self._editor = Editor(FORMATTERS[document.format](self._lines))
        self._edited: set[object] = set()  # An anchor's text is edited once.
        self.changes, self.errors = ErrorList(document), ErrorList(document)
        self.dropped: set[str] = set()
        """The full names of the fields that have been removed."""
        self.has_new_names = False
        """Whether the document has a name that only the new schema knows."""
        self.has_reused_names = False
        """Whether a name that was changed, or written, means something else in the other."""

    def read(self, old: MessageDescriptor, file: str, at: Keys) -> RawMessage:
        """Raises `InvalidFile` for any error but an unknown key."""
        self._decoded = decode.decode_with(self._decoder, old, file, at)
        return self._decoded.raw

    @property
    def has_unknown_keys(self) -> bool:
        return bool(self._decoder.unknown)

    def rename(self, new: MessageDescriptor) -> str:
        """The new text, which counts only if `errors` stays empty."""
        for start, (name, held, location) in self._decoder.urls.items():
            self._type_url(start, name, held, location)
        self._message(self._decoded.root, new)
        if not self._decoded.at:
            self._header(type(self._decoded.raw).DESCRIPTOR, new)
        text = self._editor.result(0, len(self._lines.text))
        is_longer = self._lines.lacks_final_newline
        return text.removesuffix("\n").removesuffix("\r") if is_longer else text

    # Messages

    def _header(self, old: MessageDescriptor, new: MessageDescriptor) -> None:
        text, root = self._document.text, self._decoded.root
        header = header_of(text)
        if header.message and not header.names(new.full_name):
            is_short = "." not in header.message
            name = new.full_name.removeprefix(f"{new.file.package}." * is_short)
            self._replace_name(header.offset, header.message, name, root)
            self.has_reused_names |= bool(
                message_named(registry_of(old), new.full_name)
            )
        before, after = old.file.name, new.file.name
        if before != after and f"/{header.file}".endswith(f"/{before}"):
            start = text.index(header.file) + len(header.file) - len(before)
            self._replace_name(start, before, after, root)

    def _type_url(
        self, start: int, name: str, old: MessageDescriptor, location: Location
    ) -> None:
        if not (new := self._successor(old)):
            cause = f"the new schema has no {name}, and does not show what became of it"
            self.errors.add(start, location.path, cause, "error")
        elif new.full_name != name:
            pattern = re.compile(rf"(?<=/){re.escape(name)}(?![\w./])")
            if found := pattern.search(self._document.text, start):
                self._replace_name(found.start(), name, new.full_name, location)
            self.has_reused_names |= bool(
                message_named(registry_of(old), new.full_name)
            )

    def _message(self, location: Location, new: MessageDescriptor | None) -> None:
        old = location.message
        if old and new and new.full_name == ANY:
            url = location.children.get("type_url") if old.full_name == ANY else None
            if url and isinstance(url.node, tree.Scalar):  # It is written as bytes.
                name = type_name(url.node.text)
                if held := message_named(registry_of(old), name):
                    self._type_url(url.node.start, name, held, url)
            new = self._successor(old)
        if not (old and new) or old.full_name in SPECIAL:
            return
        keys = self._decoder.fields_by_key(new)
        for key in self._decoder.unknown.get(location, ()):
            if key.text in keys:
                self.has_new_names = True
            elif entry := self._entries.get(key):
                name = f"{new.full_name}.{key.text}"
                self._remove(Location(location, key.text, entry=entry), name, "")
        by_number = _fields_by_number(new)
        for inner in location.children.values():
            if field := inner.field:
                self._field(inner, field, by_number.get(field.number), keys)

    @cached_property
    def _entries(self) -> dict[object, tree.Entry]:
        return {tree.resolved(e.key): e for e in self._lines.slots if e.key}

    # Fields

    def _field(
        self,
        location: Location,
        old: Field,
        new: Field | None,
        keys: Mapping[str, Field],
    ) -> None:
        if not new:
            self._remove(
                location, old.full_name, f"nothing has its number, {old.number}"
            )
        elif not _has_room(old, new):
            cause = f"its number is that of {new.name}, which has another type"
            self._remove(location, old.full_name, cause)
        elif self._is_dropped(old.full_name, True):
            self._remove(location, old.full_name, "")
        else:
            for entry in location.entries:
                self._key(location, entry, old, new, keys)
            if old.shape == "single" and new.shape == "list":
                self._make_list(location)
            values = [location] if old.shape == "single" else location.children.values()
            for value in values:
                if old.enum and new.enum:
                    self._enum_value(value, old.enum, new.enum)
                elif new.message:
                    self._message(value, new.message)

    def _remove(self, location: Location, name: str, reason: str) -> None:
        """Removes a field that `--drop` names, and otherwise reports that it has no place."""
        start = location.entries[0].start
        if not self._is_dropped(name, False):
            cause = "has no place in the schema" + f", where {reason}" * bool(reason)
            self.errors.add(
                start, location.path, f"{cause}; --drop {name} removes it", "error"
            )
            return
        self.dropped.add(name)
        self.changes.add(start, location.path, "dropped", "warning")
        for entry in location.entries:
            self._editor.remove(entry)

    def _key(
        self,
        location: Location,
        entry: tree.Entry,
        old: Field,
        new: Field,
        keys: Mapping[str, Field],
    ) -> None:
        node = entry.key and tree.resolved(entry.key)
        if not isinstance(node, tree.Scalar) or keys.get(node.text) is new:
            return
        name = new.step
        if self._is_text and new.type is Type.GROUP and not new.is_extension:
            name = next(key for key in keys if keys[key] is new)  # Its message's name.
        elif not (self._is_text or new.is_extension):
            is_either = old.name == old.descriptor.json_name
            if self._prefers_json_names if is_either else node.text != old.name:
                name = new.descriptor.json_name
        before = self._decoder.fields_by_key(old.descriptor.containing_type)
        self.has_reused_names |= node.text in keys or name in before
        self._replace_scalar(node, name, location)

    @cached_property
    def _prefers_json_names(self) -> bool:
        """Whether most keys that have two spellings have the camelCase one."""
        votes = [
            key_of(each.entry) != each.field.name
            for each in self._decoded.root.tree()
            if each.field and each.entry and not isinstance(each.step, At)
            if each.field.name != each.field.descriptor.json_name
        ]
        return 2 * sum(votes) > len(votes)

    def _enum_value(
        self, location: Location, old: EnumDescriptor, new: EnumDescriptor
    ) -> None:
        node = location.node
        if not isinstance(node, tree.Scalar) or location.is_null:
            return
        if (number := _number_of(old, node.text)) is None:
            return  # It is written as a number.
        if _number_of(new, node.text) == number:
            return
        if not (
            names := [value.name for value in new.values if value.number == number]
        ):
            cause = f"has no place in the schema, where no value of {new.full_name} has its number"
            field = location.field.full_name if location.field else ""
            cause += f"; choose another, or --drop {field} removes the field"
            self.errors.add(node.start, location.path, cause, "error")
            return
        is_lower = node.text not in old.values_by_name and node.text.islower()
        is_clear = is_lower and _number_of(new, names[0].lower()) == number
        name = names[0].lower() if is_clear else names[0]
        reused = _number_of(new, node.text), _number_of(old, name)
        self.has_reused_names |= reused != (None, None)
        self._replace_scalar(node, name, location, is_value=True)

    def _make_list(self, location: Location) -> None:
        """Puts the value of a field that has become repeated into a list of one."""
        entry, lines, out = location.entries[0], self._lines, self._editor
        if self._is_text or location.is_null or entry in self._edited:
            return
        self._edited.add(entry)
        self.changes.add(entry.start, location.path, "is now a list", "warning")
        node, properties = entry.value, self._document.properties.get(entry.value)
        start = properties.start if properties else node.start
        source = lines.text[start : node.end]
        is_block = isinstance(node, tree.Mapping | tree.Sequence) and not node.flow
        if isinstance(node, tree.Scalar) and node.style != "quoted":
            is_block = node.style == "block" or bool(re.search(r"[][{},:?\n]", source))
        if not is_block or lines.layout(lines.slots[entry][0].value) != "block":
            out.insert(start, "[")
            out.insert(node.end, "]")
            return
        indent = lines.indent_to(entry.start)
        if not lines.starts_line(start):
            out.splice(lines.before_blanks(start), start, f"\n{indent}- ")
        elif len(lines.line_indent(start)) >= len(indent) + 2:
            out.splice(start - 2, start, "- ")
        else:
            out.insert(lines.line_start(start), f"{indent}-\n")

    # Text

    def _replace_scalar(
        self, node: tree.Scalar, name: str, location: Location, is_value: bool = False
    ) -> None:
        if node in self._edited:
            return
        self._edited.add(node)
        first = self._document.text[node.start]
        needs_quotes = self._document.format == "yaml" and _YAML_WORDS.fullmatch(name)
        quote = first if first in "'\"" else '"' if needs_quotes else ""
        self._editor.splice(node.start, node.end, f"{quote}{name}{quote}")
        is_secret = is_value and location.path.redacted
        text = "has a new name" if is_secret else f"{node.text} -> {name}"
        self.changes.add(node.start, location.path, text, "warning")

    def _replace_name(self, start: int, old: str, new: str, location: Location) -> None:
        if start not in self._edited:
            self._edited.add(start)
            self._editor.splice(start, start + len(old), new)
            self.changes.add(start, location.path, f"{old} -> {new}", "warning")


@cache
def _fields_by_number(message: MessageDescriptor) -> dict[int, Field]:
    return {field.number: field for field in members_of(message).fields}


def _number_of(enum: EnumDescriptor, name: str) -> int | None:
    """JSON and YAML may write a name in another letter case, if that is unambiguous."""
    if name in enum.values_by_name:
        return enum.values_by_name[name].number
    found = {
        value.number for value in enum.values if value.name.lower() == name.lower()
    }
    return found.pop() if len(found) == 1 else None


def _kind(field: Field) -> str:
    """Fields of one kind can hold the same values, within their ranges."""
    if field.message:
        return (
            field.message.full_name if field.message.full_name in SPECIAL else "message"
        )
    if field.enum:
        return "enum"
    if field.type in (Type.FLOAT, Type.DOUBLE):
        return "float"
    return "integer" if isinstance(scalar_codec(field), Integer) else field.type.name


@cache
def _has_room(old: Field, new: Field) -> bool:
    keys = [field.key and _kind(field.key) for field in (old, new)]
    return _kind(old) == _kind(new) and keys[0] == keys[1]
