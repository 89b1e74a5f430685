# mypy: disable-error-code="import-untyped, import-not-found"
"""A generated package's types: its own descriptor pool, filled as they are used."""

import binascii
import threading
from collections.abc import Sequence
from types import ModuleType
from typing import Self, cast

from google.protobuf import __version__, descriptor_pool

from .._errors import ROOT, DecodeError
from .._loading import cached_property, import_module, loading
from .._protobuf import VERSION, binary
from .._protobuf.classes import make_class
from .._protobuf.types import (
    Declaration,
    DescriptorPool,
    EnumDescriptor,
    FieldDescriptor,
    FileDescriptor,
    MessageDescriptor,
    RawMessage,
)


def empty_pool() -> DescriptorPool:
    return cast(DescriptorPool, descriptor_pool.DescriptorPool())


TYPE_PREFIX = "type.googleapis.com/"
REGISTRIES: dict[DescriptorPool, "Registry"] = {}


class Registry:
    """Finds the descriptors and classes of one generated package and of its externs.

    It holds a copy of the externs' files, as a pool cannot refer to another pool.
    """

    def __init__(self, root: str, externs: Sequence[Self] = ()) -> None:
        self.root, self.descriptors = root, empty_pool()
        self.title = root
        """What errors call it."""
        self.index = self.table("index")
        self.modules: dict[str, list[str]] = dict(self.index.FILES)
        """By file name: the module of its descriptor, and that of its classes."""
        self.extenders: dict[str, list[str]] = dict(self.index.EXTENDERS)
        """By a message's full name, the files that extend it."""
        self.extern_of: dict[str, Self] = {}
        """For each file that this package lacks, the first extern that has it."""
        for extern in externs:
            for file in extern.index.FILES.keys() - self.modules.keys():
                self.modules[file] = extern.index.FILES[file]
                self.extern_of[file] = extern
            for name, files in extern.index.EXTENDERS.items():
                self.extenders[name] = [*self.extenders.get(name, ()), *files]
        self.raw_classes: dict[str, type[RawMessage]] = {}
        self.classes: dict[str, type] = {}
        self.renames: dict[str, str] = {}
        """The Python name of each declaration that could not keep its own."""
        self._chain = [self, *externs]
        self._lock = threading.RLock()
        self._files: dict[str, FileDescriptor] = {}
        REGISTRIES[self.descriptors] = self

    def table(self, module: str) -> ModuleType:
        """A module of `_schema/`, which the generator writes."""
        return import_module(f"{self.root}.protobuilders._schema.{module}")

    def load_file(self, name: str) -> FileDescriptor:
        """The descriptor of a `.proto` file, loaded after its imports."""
        if name not in self.modules:
            raise ImportError(
                f"{name} is left over from another run of the generator; "
                "generate all of a package's files in one run"
            )
        with loading(), self._lock:
            pending = [name]
            while pending:
                current = pending[-1]
                if current not in self._files:
                    if current not in self.modules:
                        raise ImportError(
                            f"{self.root} needs {current}, which its externs no longer "
                            f"have; regenerate {self.root}"
                        )
                    owner = self.extern_of.get(current, self)
                    source = owner.table(self.modules[current][0])
                    if missing := [f for f in source.IMPORTS if f not in self._files]:
                        pending += missing
                        continue
                    _require_runtime(current, source.NEEDS_PROTOBUF)
                    data = binascii.a2b_base64("".join(source.DESCRIPTOR))
                    self._files[current] = self.descriptors.AddSerializedFile(data)
                pending.pop()
            return self._files[name]

    def extensions(self, descriptor: MessageDescriptor) -> list[FieldDescriptor]:
        """All of a message's extensions in the package, by number."""
        files = [*map(self.load_file, self.extenders.get(descriptor.full_name, ()))]
        found = self.descriptors.FindAllExtensions(descriptor) if files else ()
        return sorted(found, key=lambda extension: extension.number)

    def raw_class(self, descriptor: MessageDescriptor) -> type[RawMessage]:
        """The official class of a message, with all that it reaches ready to parse."""
        if descriptor.full_name not in self.raw_classes:
            with loading(), self._lock:
                made: dict[str, type[RawMessage]] = {}
                pending = [descriptor]
                while pending:
                    current = pending.pop()
                    name = current.full_name
                    if name not in self.raw_classes and name not in made:
                        made[name] = make_class(current)
                        fields = [*current.fields, *self.extensions(current)]
                        pending += filter(None, [f.message_type for f in fields])
                self.raw_classes.update(made)  # At once, as readers take no lock.
        return self.raw_classes[descriptor.full_name]

    @cached_property
    def messages(self) -> dict[str, str]:
        """The file of each top-level message, by full name."""
        tables = (each.index for each in reversed(self._chain))
        by_file = (item for table in tables for item in table.MESSAGES.items())
        return {name: file for file, names in by_file for name in names}

    def file_of(self, message: str) -> str | None:
        """The file that would declare a message, which may be a nested one."""
        while message and message not in self.messages:
            message = message.rpartition(".")[0]
        return self.messages.get(message)

    def find_message(self, full_name: str) -> MessageDescriptor:
        """Raises `KeyError` if the package lacks it."""
        if full_name not in self.raw_classes:
            file = self.file_of(full_name)
            if not file or not full_name.replace(".", "_").isidentifier():
                raise KeyError(full_name)
            self.load_file(file)
            self.raw_class(self.descriptors.FindMessageTypeByName(full_name))
        return self.raw_classes[full_name].DESCRIPTOR

    def find_payload(self, full_name: str) -> MessageDescriptor:
        """The type that an `Any` names: ours, or else another imported package's."""
        if full_name in self.raw_classes or self.file_of(full_name):
            return self.find_message(full_name)
        owners = [
            other
            for other in list(_BY_ROOT.values())
            if (file := other.file_of(full_name)) and file not in other.extern_of
        ]
        if len(owners) > 1:
            first, second, *_ = sorted(owner.root for owner in owners)
            raise ValueError(
                f"an Any holds {full_name}, which both {first} and {second} declare; "
                "generate it in a package that is an extern of both"
            )
        return (owners[0] if owners else self).find_message(full_name)

    # So that it can stand in for a pool where the official code resolves an `Any`.
    FindMessageTypeByName = find_payload

    def python_name(self, declaration: Declaration) -> str:
        """The Python name of a type or field. Its module must have been imported."""
        for registry in self._chain:
            if renamed := registry.renames.get(declaration.full_name):
                return renamed
        return declaration.name

    def module_of(self, file: str) -> str:
        """The private module that holds a file's classes."""
        return f"{self.extern_of.get(file, self).root}.{self.modules[file][1]}"


def _require_runtime(file: str, needed: tuple[int, int]) -> None:
    if VERSION < needed:
        raise ImportError(
            f"{file} needs protobuf {needed[0]}.{needed[1]} or newer, "
            f"and {__version__} is installed"
        )


REGISTRY = Registry(ROOT)
_BY_ROOT = {ROOT: REGISTRY}
"""The package that holds this support code, and the imported ones that build on it."""


def register(root: str) -> None:
    """Adds a package that was generated with `--extern`, once those are imported."""
    externs = import_module(f"{root}.protobuilders._schema.index").EXTERNS
    if missing := [extern for extern in externs if extern not in _BY_ROOT]:
        raise ImportError(
            f"{missing[0]} no longer builds on {ROOT}, as {root} expects; "
            f"regenerate {root}"
        )
    _BY_ROOT[root] = Registry(root, [_BY_ROOT[extern] for extern in externs])


def registry_for(module: str) -> Registry:
    """The registry of the package that a generated module is in."""
    while module and module not in _BY_ROOT:
        module = module.rpartition(".")[0]
    return _BY_ROOT[module]


def registry_of(of: MessageDescriptor | EnumDescriptor | FieldDescriptor) -> Registry:
    return REGISTRIES[of.file.pool]


def raw_class(descriptor: MessageDescriptor) -> type[RawMessage]:
    return registry_of(descriptor).raw_class(descriptor)


def class_of(descriptor: MessageDescriptor | EnumDescriptor) -> type:
    """The generated class, whose module is imported on first use."""
    registry = registry_of(descriptor)
    if descriptor.full_name not in registry.classes:
        import_module(registry.module_of(descriptor.file.name))
        owner = registry.extern_of.get(descriptor.file.name, registry)
        registry.classes[descriptor.full_name] = owner.classes[descriptor.full_name]
    return registry.classes[descriptor.full_name]


def type_name(url: str) -> str:
    """The full name in a type URL; empty if it is not one."""
    _, slash, name = url.rpartition("/")
    return name if slash else ""


def open_any(raw: RawMessage) -> RawMessage:
    """A copy of the payload. Raises `KeyError` for its type, or `DecodeError`."""
    descriptor = registry_of(raw.DESCRIPTOR).find_payload(type_name(raw.type_url))
    return binary.parse(raw_class(descriptor), raw.value)


def payload_of(raw: RawMessage) -> RawMessage | None:
    """`open_any`, or `None` if the type is unknown or the bytes are corrupt."""
    try:
        return open_any(raw)
    except (KeyError, DecodeError):
        return None


def packed(payload: RawMessage) -> dict[str, object]:
    """The fields of an `Any` that holds `payload`."""
    url = TYPE_PREFIX + payload.DESCRIPTOR.full_name
    return {"type_url": url, "value": binary.canonical(payload)}


def repack(raw: RawMessage, payload: RawMessage) -> None:
    """Puts a changed payload back into its `Any`, which keeps its URL."""
    raw.value = binary.canonical(payload)
