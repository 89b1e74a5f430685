"""All that `protobuilders-config` asks of a generated package.

This folder is not copied into packages. The command imports it as a part of the user's
`protobuilders`, so its relative imports reach that package's classes and types. It
imports what only some commands need when they need it, to start quickly.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path as FilePath
from typing import TYPE_CHECKING, Literal, NamedTuple

from .._errors import REDACTED
from .._files import decode
from .._files.decode import error_messages
from .._files.decode.locations import DecodedFile
from .._files.encode import encode, losses
from .._files.error_lines import Note
from .._files.formats import Format, Place, Syntax
from .._files.replace_file import replace_file
from .._messages.codecs import message_class
from .._messages.message import Message, wrap
from .._messages.storage import raw_of
from .._protobuf.types import FileDescriptor, MessageDescriptor
from .._reflect import secrets
from .._reflect.fields import members_of
from .._reflect.path import Path
from .._reflect.registry import REGISTRIES, registry_for, type_name
from .._validation import Checker, allow_error
from .._validation.policies import Policy
from .._validation.redaction import Secrets

if TYPE_CHECKING:
    from .._compare import Change
    from .origins import Origins


class DataFile(NamedTuple):
    """A text, JSON, YAML or binary file that has been read."""

    file: str
    message: Message
    decoded: DecodedFile | None
    """`None` for the binary format, which has no lines or comments."""

    @property
    def warnings(self) -> Sequence[Note]:
        """Spellings that other readers may refuse or misread."""
        return self.decoded.warnings if self.decoded else ()

    @property
    def strict_errors(self) -> Sequence[Note]:
        """Spellings that `load` takes, and the format's own reader refuses."""
        return self.decoded.strict_errors if self.decoded else ()

    @property
    def has_comments(self) -> bool:
        from .convert_comments import comments_of

        return bool(self.decoded and comments_of(self.decoded))

    def place(self, path: Path) -> Place:
        return Place(self.file, *self.decoded.place(path) if self.decoded else ())


class Runtime:
    """One generated package. Its methods raise `ValueError` for bad data."""

    is_text = staticmethod(decode.is_text)
    allow_error = staticmethod(allow_error)

    def __init__(self, package: str) -> None:
        self.package, self._registry = package, registry_for(package)

    # Types

    def class_named(self, name: str, file: str = "") -> type[Message]:
        """The class of a proto name, which may be short or relative to `file`'s package.

        Raises `LookupError` if there is none, or more than one.
        """
        name, registry = name.lstrip("."), self._registry
        candidates = [name, name.removeprefix(f"{self.package}.")]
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
        raise LookupError(error_messages.unknown_type(registry, candidates[-1]))

    def message_types(self) -> list[MessageDescriptor]:
        """Every message that an `Any` may name, and the entry types of their maps."""
        owners = {name: each for each in REGISTRIES.values() for name in each.messages}
        types = [registry.find_message(name) for name, registry in owners.items()]
        for outer in types:
            types += outer.nested_types
        return types

    def descriptions_of(self, file: FileDescriptor) -> FilePath:
        """The JSON file with the comments of a `.proto` file. It may not exist."""
        registry = REGISTRIES[file.pool]
        owner = registry.extern_of.get(file.name, registry)
        folder = FilePath(str(owner.index.__file__)).parent
        return folder / f"{registry.modules[file.name][0]}.json"

    def unknown_type(self, url: str) -> str:
        """Says that the package lacks a type, with a "did you mean"."""
        return error_messages.unknown_type(self._registry, type_name(f"/{url}"))

    # Reading and writing

    def read(
        self,
        cls: type[Message],
        file: str,
        format: Format,
        *,
        patch: bool = False,
        skipped: Sequence[str] = (),
    ) -> DataFile:
        descriptor = cls.__type__.descriptor
        if format == "binary":
            data = decode.read_bytes(file, format)
            raw = decode.read_binary(descriptor, data, file, partial=patch)
            return DataFile(file, wrap(cls, raw), None)
        text = decode.read_text(file, format)
        found = decode.read(
            descriptor, text, format, file, patch=patch, skipped=skipped
        )
        return DataFile(file, wrap(cls, found.raw), found)

    def encode(
        self, message: Message, format: Format, *, json_names: bool, header: str
    ) -> bytes:
        return encode(raw_of(message), format, json_names=json_names, header=header)

    def convert(
        self,
        message: Message,
        format: Format | Literal["python"],
        source: DataFile | None,
        json_names: bool,
    ) -> tuple[bytes, list[tuple[Sequence[int], str]]]:
        """A file with the comments of `source`; and each comment that it has no place for."""
        from .convert_comments import commented, comments_of
        from .python_comments import commented_source

        raw, comments = raw_of(message), []
        if source and source.decoded:
            changed = None if message is source.message else raw
            comments = comments_of(source.decoded, changed)
        if format == "python":
            text, lost = commented_source(raw, comments)
            data = text.encode()
        else:
            data, lost = commented(raw, format, comments, json_names=json_names)
        return data, [
            (each.place, REDACTED if each.path and each.path.redacted else each.line)
            for each in lost
        ]

    def excerpt(
        self, message: Message, path: str, format: Syntax, json_names: bool
    ) -> str:
        from .excerpt import excerpt

        return excerpt(raw_of(message), path, format, json_names)

    def edit(self, old: DataFile, new: Message, assignments: list[str]) -> bool:
        """Makes a file hold `new`, the result of `assignments`. Says whether it changed."""
        from .._editing import edited
        from .assignments import Assigned

        if old.decoded:
            said = Assigned(old.decoded, assignments)
            data = edited(
                old.decoded,
                raw_of(new),
                old.file,
                explicit=said.explicit,
                elements=said.elements,
            )
            is_changed = data != old.decoded.document.text.encode()
        else:
            data, is_changed = encode(raw_of(new), "binary"), new != old.message
        if is_changed:
            replace_file(old.file, data)
        return is_changed

    # Comparing and changing messages

    def diff(self, old: Message, new: Message) -> list["Change"]:
        from .._compare import diff

        return diff(old, new)

    def override(self, message: Message, assignments: list[str]) -> Message:
        from .._operations.override import override

        return override(message, assignments)

    def overlay(self, base: Message, patch: Message | DataFile) -> Message:
        from .._operations.overlay import overlaid, overlay

        if isinstance(patch, Message):
            return overlay(base, patch)
        return overlaid(
            base, raw_of(patch.message), patch.decoded and patch.decoded.root
        )

    # Checking

    def policies_in(self, values: Iterable[object]) -> list[Policy]:
        return [value for value in values if isinstance(value, Policy)]

    def checker(self, policies: list[Policy], allow: list[str], rules: bool) -> Checker:
        return Checker(policies, allow, rules)

    def origins(self, is_users: Callable[[str], bool]) -> "Origins":
        from .origins import Origins

        return Origins(is_users)

    def unknown_fields(self, message: Message) -> list[str]:
        return losses.unknown_paths(raw_of(message))

    # Secrets

    def holds_secret(self, message: Message) -> bool:
        return secrets.holds_secret(raw_of(message))

    def without_secrets(self, message: Message, text: str) -> str:
        return Secrets(raw_of(message)).redact(text, Path())

    def names_a_secret(self, cls: type[Message], text: str) -> bool:
        """Whether text of any kind has the name of a redacted field that `cls` can hold."""
        if not secrets.may_hold_secrets(cls.__type__.descriptor):
            return False
        fields = (f for each in self.message_types() for f in members_of(each).fields)
        names = {
            n for f in fields if f.redacted for n in (f.name, f.descriptor.json_name)
        }
        words = {word.rstrip("_") for word in re.findall(r"\w+", text.lower())}
        return any(name.lower().rstrip("_") in words for name in [*names, "type_url"])
