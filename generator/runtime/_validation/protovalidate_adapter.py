# mypy: disable-error-code="import-untyped, import-not-found"
"""Runs protovalidate on a copy of the schema that has just the rules to be checked."""

import itertools
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from graphlib import TopologicalSorter
from types import ModuleType
from typing import TYPE_CHECKING, cast

from google.protobuf import (
    descriptor_pb2,
    duration_pb2,
    field_mask_pb2,
    message_factory,
    timestamp_pb2,
)

from .._loading import loading
from .._protobuf import binary
from .._protobuf.types import (
    EnumDescriptor,
    FieldDescriptor,
    FileDescriptor,
    MessageDescriptor,
    RawMessage,
)
from .._reflect.registry import Registry, empty_pool
from .rule_options import RuleOwner, Rules, untranslatable

if TYPE_CHECKING:
    protovalidate: ModuleType  # So a type checker need not find or read it.
else:
    try:
        import protovalidate
    except ImportError as error:
        raise ImportError(
            "this schema has validation rules, and checking them needs the "
            "protovalidate package: pip install 'protovalidate>=2.1'",
            name="protovalidate",
        ) from error

_VALIDATE = "buf/validate/validate.proto"


class ProtovalidateAdapter:
    """A descriptor pool with copies of a package's files, made on demand.

    In the copies, each declaration has the rules that the `rules` function gives it.
    `may_rename` says that no rule can depend on the name of a type, as CEL can.
    """

    def __init__(
        self,
        registry: Registry,
        rules: Callable[[RuleOwner], Rules | bytes],
        may_rename: bool = False,
    ) -> None:
        self._rules, self._may_rename = rules, may_rename
        self._scopes: dict[FileDescriptor, str] = {}
        """For each file in `_load_as_one`, the message that holds its types."""
        self._lock = threading.RLock()
        self._pool = empty_pool()
        self._files: set[str] = set()
        self._numbers = itertools.count()
        self._classes: dict[MessageDescriptor | RuleOwner, type[RawMessage]] = {}
        self._validator = protovalidate.Validator()
        for module in (descriptor_pb2, duration_pb2, field_mask_pb2, timestamp_pb2):
            self._add(module.DESCRIPTOR.serialized_pb)
        self._add(protovalidate.ViolationPb.desc().file.proto.to_binary())
        self._File = self._class_named("google.protobuf.FileDescriptorProto")
        # protovalidate sees only imported files, and `--only` or `import option` can
        # leave the file of a predefined rule unimported.
        if files := _predefined_rule_files(registry):
            cls = self._add_scratch_file(self._new_file(), files)
            self._validator.collect_violations(cls())

    def run(self, raw: RawMessage, cls: type[RawMessage]) -> list[RawMessage]:
        """Returns protovalidate's violations for `raw`, copied into a `cls`."""
        copy = binary.parse(cls, raw.SerializePartialToString())
        return cast(list[RawMessage], self._validator.collect_violations(copy))

    def copy_of(self, message: MessageDescriptor) -> type[RawMessage]:
        if message not in self._classes:
            with loading(), self._lock:
                if not self._can_join(message.file):
                    self._load(message.file)
                elif message.file not in self._scopes:
                    self._load_as_one(message.file)
                self._classes[message] = self._class_named(self._name_of(message))
        return self._classes[message]

    def isolate(self, owner: RuleOwner, rules: Rules | bytes) -> type[RawMessage]:
        """Returns a copy of the owner's message type that has only these rules."""
        if owner not in self._classes:
            with loading(), self._lock:
                self._classes[owner] = self._make_isolated(owner, rules)
        return self._classes[owner]

    def _make_isolated(
        self, owner: RuleOwner, rules: Rules | bytes
    ) -> type[RawMessage]:
        own_file = (owner.field or owner.message).file
        source = self._File.FromString(own_file.serialized_pb)
        protos = dict(_declarations(own_file, source))
        parent = RuleOwner.of(owner.message)
        for other, proto in protos.items():
            if other == parent and owner.field and isinstance(rules, bytes):
                # A message's `oneof` rule decides when its members' rules apply.
                kept = proto.options.Extensions[self._option(parent)]
                del kept.cel[:], kept.cel_expression[:]
            else:
                self._set_rules(other, proto, rules if other == owner else b"")
        file = self._new_file(syntax=source.syntax or None, options=source.options)
        if source.edition:
            file.edition = source.edition
        if owner.is_extension:
            protos[owner].ClearField("extendee")
            protos[owner].ClearField("json_name")
            file.message_type.add(field=[protos[owner]])
        else:
            file.message_type.append(protos[parent])
            _keep_only_map_entries(file, owner.message.full_name)
        return self._add_scratch_file(file, _with_imports(own_file))

    def _new_file(self, **fields: object) -> RawMessage:
        package = f"protobuilders_scratch{next(self._numbers)}"
        return self._File(name=f"{package}.proto", package=package, **fields)

    def _add_scratch_file(
        self, file: RawMessage, imports: list[FileDescriptor]
    ) -> type[RawMessage]:
        """Adds a file with at most one message, and returns that message's class."""
        for imported in imports:
            self._load(imported)
        file.dependency.extend(imported.name for imported in imports)
        (file.message_type or [file.message_type.add()])[0].name = "Scratch"
        self._add(file.SerializePartialToString())
        return self._class_named(f"{file.package}.Scratch")

    def _load(self, start: FileDescriptor) -> None:
        for file in _with_imports(start):
            if file.name in self._files:
                continue
            if file.package in ("buf.validate", "buf.validate.priv"):
                # The package's own copy of validate.proto gives way to protovalidate's.
                proto = self._File(
                    name=file.name, dependency=[_VALIDATE], public_dependency=[0]
                )
            else:
                proto = self._File.FromString(file.serialized_pb)
                for owner, declared in _declarations(file, proto):
                    self._set_rules(owner, declared, self._rules(owner))
            self._add(proto.SerializePartialToString())

    def _can_join(self, file: FileDescriptor) -> bool:
        is_known_by_name = file.package == "google.protobuf"
        return self._may_rename and not is_known_by_name and _is_proto3(file)

    def _load_as_one(self, start: FileDescriptor) -> None:
        """Copies a file, and those that its fields lead to, into a single file.

        protovalidate's start takes time that grows with the square of the number of files.
        """
        joined, files, imports = self._new_file(syntax="proto3"), [start], set()
        self._scopes[start] = f"{joined.package}.File0"
        for number, file in enumerate(files):
            proto = self._File.FromString(file.serialized_pb)
            for owner, declared in _declarations(file, proto):
                if owner.is_extension:
                    continue
                if owner.descriptor.has_options:
                    self._set_rules(owner, declared, self._rules(owner))
                if owner.kind == "message":
                    declared.ClearField("extension")
                field = owner.field
                if not (target := field and (field.message_type or field.enum_type)):
                    continue
                if target.file in self._scopes or not self._can_join(target.file):
                    imports.add(target.file)
                else:
                    self._scopes[target.file] = f"{joined.package}.File{len(files)}"
                    files.append(target.file)
                declared.type_name = f".{self._name_of(target)}"
            types = {"nested_type": proto.message_type, "enum_type": proto.enum_type}
            joined.message_type.add(name=f"File{number}", **types)
        joined.dependency.extend({*map(self._import_of, imports - {*files})})
        self._add(joined.SerializePartialToString())

    def _import_of(self, file: FileDescriptor) -> str:
        """The name of the file that holds a file's copy, which this loads if need be."""
        if scope := self._scopes.get(file):
            return f"{scope.partition('.')[0]}.proto"
        self._load(file)
        return file.name

    def _name_of(self, type_: MessageDescriptor | EnumDescriptor) -> str:
        """The full name of a type's copy."""
        if scope := self._scopes.get(type_.file):
            return f"{scope}.{type_.full_name.removeprefix(f'{type_.file.package}.')}"
        return type_.full_name

    def _set_rules(
        self, owner: RuleOwner, proto: RawMessage, rules: Rules | bytes
    ) -> None:
        if proto.HasField("options"):
            proto.options.ClearExtension(self._option(owner))
        if not rules:
            return
        target = proto.options.Extensions[self._option(owner)]
        if isinstance(rules, bytes):
            target.MergeFromString(rules)
            rules = {}
            # protovalidate would silently ignore an option that it has since removed.
            if owner.kind != "oneof" and binary.unknown_in(target):
                rules = untranslatable({}, "protovalidate has no such option")
        try:
            target.MergeFrom(type(target)(**rules))
        except (TypeError, ValueError) as error:  # A rule of a newer `validate.proto`.
            target.MergeFrom(type(target)(**untranslatable(rules, str(error))))

    def _option(self, owner: RuleOwner) -> FieldDescriptor:
        return self._pool.FindExtensionByName(f"buf.validate.{owner.kind}")

    def _add(self, data: bytes) -> None:
        name = self._pool.AddSerializedFile(data).name
        message_factory.GetMessageClassesForFiles([name], self._pool)  # type: ignore[arg-type, unused-ignore]
        self._files.add(name)

    def _class_named(self, name: str) -> type[RawMessage]:
        descriptor = self._pool.FindMessageTypeByName(name)
        return cast(type[RawMessage], message_factory.GetMessageClass(descriptor))  # type: ignore[arg-type, unused-ignore]


def _predefined_rule_files(registry: Registry) -> list[FileDescriptor]:
    """The files that add rules of their own to `buf.validate`."""
    files: dict[FileDescriptor, None] = {}
    with suppress(KeyError):
        for field in registry.find_message("buf.validate.FieldRules").fields:
            if field.message_type:
                files |= {e.file: None for e in registry.extensions(field.message_type)}
    return list(files)


@cache
def _is_proto3(file: FileDescriptor) -> bool:
    syntax = descriptor_pb2.FileDescriptorProto.FromString(file.serialized_pb).syntax
    return bool(syntax == "proto3")


def _with_imports(start: FileDescriptor) -> list[FileDescriptor]:
    """A file and all that it imports, each after its own imports."""
    graph, pending = {}, [start]
    while pending:
        if (file := pending.pop()) not in graph:
            graph[file] = list(file.dependencies)
            pending += graph[file]
    return list(TopologicalSorter(graph).static_order())


def _declarations(
    file: FileDescriptor, proto: RawMessage
) -> Iterator[tuple[RuleOwner, RawMessage]]:
    """Yields each declaration of a file, with its part of the file's proto."""
    scopes = [(file.package, proto.message_type, proto.extension)]
    for scope, messages, extensions in scopes:
        prefix = f"{scope}." if scope else ""
        for declared in extensions:
            field = file.pool.FindExtensionByName(prefix + declared.name)
            yield RuleOwner("field", field, field.containing_type), declared
        for declared in messages:
            message = file.pool.FindMessageTypeByName(prefix + declared.name)
            scopes.append((message.full_name, declared.nested_type, declared.extension))
            yield RuleOwner.of(message), declared
            for oneof, part in zip(message.oneofs, declared.oneof_decl, strict=True):
                yield RuleOwner("oneof", oneof, message), part
            for field, part in zip(message.fields, declared.field, strict=True):
                yield RuleOwner("field", field, message), part


def _keep_only_map_entries(file: RawMessage, full_name: str) -> None:
    """Points a copied message at its original's nested types, except map entries."""
    message = file.message_type[0]
    entries = [nested for nested in message.nested_type if nested.options.map_entry]
    own = {f".{full_name}.{entry.name}": entry.name for entry in entries}
    for field in message.field:
        if field.type_name in own:
            field.type_name = f".{file.package}.Scratch.{own[field.type_name]}"
    for name in ("nested_type", "enum_type", "extension"):
        message.ClearField(name)
    message.nested_type.extend(entries)
