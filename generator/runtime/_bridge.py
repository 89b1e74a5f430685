"""All that `protobuilders-config` uses of a generated package.

The command may be newer than the package. So no name here goes or changes its
signature, and `VERSION` rises when one is added, for the command to ask.
"""

import re
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Literal, NamedTuple

from ._core.codecs import message_class
from ._core.drafts import raw_of
from ._core.message import Message, wrap
from ._errors import REDACTED, ROOT
from ._formats import causes, losses, read
from ._formats import write as writer
from ._formats.catalog import Format
from ._formats.header import header_of as header_of
from ._formats.read import is_text as is_text
from ._formats.replace_file import replace_file as write
from ._formats.spots import Note, Reading
from ._formats.syntax.document import Syntax
from ._reflect import secrets
from ._reflect.fields import members_of
from ._reflect.path import Path
from ._reflect.registry import REGISTRIES, REGISTRY, registry_for, type_name
from ._rules import Checker as Checker
from ._rules import Policy as Policy
from ._rules.checker import allow_error as allow_error
from ._rules.redaction import Secrets
from ._tools import excerpt as excerpts
from ._tools import overlay as overlays
from ._tools.comments import commented, comments_of
from ._tools.diff import diff as diff
from ._tools.files import load as load
from ._tools.in_place import edited
from ._tools.in_place.assigned import Assigned
from ._tools.origins import Origins as Origins
from ._tools.override import override as override
from ._tools.source import commented_source
from ._upb.types import FileDescriptor, MessageDescriptor

VERSION = 3  # The first is `_config/tool.py` of the first release.


class DataFile(NamedTuple):
    message: Message
    reading: Reading | None
    """`None` for the binary format."""

    @property
    def warnings(self) -> Sequence[Note]:
        """What other readers may refuse or misread. Each prints as `line:column: ...`."""
        return self.reading.warnings if self.reading else ()

    @property
    def flaws(self) -> Sequence[Note]:
        """What the format's own reader refuses."""
        return self.reading.flaws if self.reading else ()

    @property
    def has_comments(self) -> bool:
        return bool(self.reading and comments_of(self.reading))

    def place(self, path: Path) -> tuple[int, ...]:
        """Line and column, if the format has them."""
        return self.reading.place(path) if self.reading else ()


def read_file(
    cls: type[Message],
    file: str,
    format: Format,
    *,
    patch: bool = False,
    skipped: Sequence[str] = (),
) -> DataFile:
    descriptor = cls.__type__.descriptor
    if format == "binary":
        data = read.read_bytes(file, format)
        raw = read.read_binary(descriptor, data, file, partial=patch)
        return DataFile(wrap(cls, raw), None)
    text = read.read_text(file, format)
    reading = read.read(descriptor, text, format, file, patch=patch, skipped=skipped)
    return DataFile(wrap(cls, reading.raw), reading)


def overlay(base: Message, patch: Message | DataFile) -> Message:
    if isinstance(patch, Message):
        return overlays.overlay(base, patch)
    written = patch.reading.root if patch.reading else None
    return overlays.overlaid(base, raw_of(patch.message), written)


def encode(
    message: Message, format: Format, *, json_names: bool = False, header: str = ""
) -> bytes:
    return writer.encode(raw_of(message), format, json_names=json_names, header=header)


def excerpt(message: Message, path: str, format: Syntax, json_names: bool) -> str:
    return excerpts.excerpt(raw_of(message), path, format, json_names)


def class_named(name: str, file: str = "", package: str = ROOT) -> type[Message]:
    """The class of a proto name, which may be relative to `file`'s package."""
    name, registry = name.lstrip("."), registry_for(package)
    candidates = [name, name.removeprefix(f"{package}.")]
    for known in registry.modules:
        if f"/{file}".endswith(f"/{known}"):
            candidates.insert(0, f"{registry.load_file(known).package}.{name}")
    namesakes = [full for full in registry.messages if full.endswith(f".{name}")]
    for candidate in candidates + namesakes * (len(namesakes) == 1):
        try:
            return message_class(registry.find_message(candidate))
        except KeyError:
            continue
    if namesakes:
        raise LookupError(f"could be any of {', '.join(sorted(namesakes)[:10])}")
    raise LookupError(causes.unknown_type(registry, candidates[-1]))


def convert(
    message: Message,
    format: Format | Literal["python"],
    source: DataFile | None,
    json_names: bool,
) -> tuple[bytes, list[tuple[tuple[int, int], str]]]:
    """A file with the comments of `source`, and those that found no place in it."""
    raw, remarks = raw_of(message), []
    if source and source.reading:
        changed = None if message is source.message else raw
        remarks = comments_of(source.reading, changed)
    if format == "python":
        text, lost = commented_source(raw, remarks)
        data = text.encode()
    else:
        data, lost = commented(raw, format, remarks, json_names=json_names)
    return data, [
        (
            remark.place,
            REDACTED if remark.path and remark.path.redacted else remark.line,
        )
        for remark in lost
    ]


def edit(old: DataFile, file: str, new: Message, assignments: list[str]) -> bool:
    """Makes a file hold `new`, which `override` has made. Says whether it changed."""
    if old.reading:
        said = Assigned(old.reading, assignments)
        data = edited(
            old.reading,
            raw_of(new),
            file,
            explicit=said.explicit,
            elements=said.elements,
        )
        is_changed = data != old.reading.document.text.encode()
    else:
        data, is_changed = encode(new, "binary"), new != old.message
    if is_changed:
        write(file, data)
    return is_changed


def unknown_paths(message: Message) -> list[str]:
    return losses.unknown_paths(raw_of(message))


def holds_secret(message: Message) -> bool:
    return secrets.holds_secret(raw_of(message))


def names_a_secret(cls: type[Message], text: str) -> bool:
    """Whether any kind of text has the name of a redacted field that `cls` can hold."""
    descriptor = cls.__type__.descriptor
    if not secrets.may_hold_secrets(descriptor):
        return False
    types = [descriptor, *top_level_types()]
    for each in types:
        types += each.nested_types
    fields = [f for each in types for f in members_of(each).fields if f.redacted]
    names = {name.lower() for f in fields for name in (f.name, f.descriptor.json_name)}
    words = {word.rstrip("_") for word in re.findall(r"\w+", text.lower())}
    return "type_url" in words or not words.isdisjoint(n.rstrip("_") for n in names)


def without_secrets(message: Message, text: str) -> str:
    return Secrets(raw_of(message)).hidden(text, Path())


def unknown_type(url: str) -> str:
    return causes.unknown_type(REGISTRY, type_name(f"/{url}"))


def top_level_types() -> list[MessageDescriptor]:
    """Those that an `Any` may name, all loaded."""
    owners = {name: each for each in REGISTRIES.values() for name in each.messages}
    return [registry.find_message(name) for name, registry in owners.items()]


def stub_of(file: FileDescriptor) -> str:
    """The `.pyi` that holds a file's classes and comments."""
    spec = find_spec(REGISTRIES[file.pool].module_of(file.name))
    return f"{spec.origin}i" if spec else ""
