"""Builds the model of one `.proto` file from its descriptor."""

from collections.abc import Iterable

from google.protobuf import descriptor_pb2 as pb

from ..markup.plain import plain
from . import comments, methods, rule_words, scopes, stub_facts, well_known
from . import symbols as s
from .comments import Path, paragraphs, rename_note
from .fields import Context, build_field
from .index import CompilationUnit
from .methods import deprecation, details
from .names import MESSAGE_MEMBERS, Key
from .nodes import Enum, EnumValue, Extension, Field, File, Message, Oneof
from .rules import MessageRules, read_message
from .scopes import join
from .services import build_service


def build_file(unit: CompilationUnit, proto: pb.FileDescriptorProto) -> File:
    """`proto` is `unit.data`, parsed."""
    context = Context(
        proto.syntax or "proto2",
        unit.types,
        frozenset(unit.presence),
        frozenset(unit.required),
        frozenset(unit.closed_enums),
        comments.collect(proto),
        proto.package,
        unit.rule_options,
        rule_words.enum_names(proto),
    )
    # The numbers in paths are field numbers of descriptor.proto.
    builder, scope, names = _DeclarationBuilder(context), proto.package, unit.names
    messages = builder.messages(proto.message_type, scope, (4,), names)
    enums = builder.enums(proto.enum_type, scope, (5,), names)
    services = tuple(
        build_service(service, (6, i), names, context)
        for i, service in enumerate(proto.service)
    )
    rpc_names = [rpc.name for service in services for rpc in service.rpcs]
    return File(
        name=proto.name,
        proto_package=proto.package,
        package=unit.package,
        module=unit.import_path,
        messages=messages,
        enums=enums,
        extensions=builder.extensions(proto.extension, scope, (7,), names),
        services=services,
        types=unit.types,
        renames=builder.renames,
        top_level_names=frozenset(names.values()),
        member_names=MESSAGE_MEMBERS.union(builder.member_names, rpc_names),
    )


class _DeclarationBuilder:
    """Builds messages, enums and extensions, and collects the names they take."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.renames: dict[str, str] = {}
        self.member_names: set[str] = set()

    def _name(self, names: dict[Key, str], role: str, scope: str, source: str) -> str:
        if names[role, source] != source:
            self.renames[join(scope, source)] = names[role, source]
        return names[role, source]

    def messages(
        self,
        protos: Iterable[pb.DescriptorProto],
        scope: str,
        path: Path,
        names: dict[Key, str],
    ) -> tuple[Message, ...]:
        return tuple(
            self._message(proto, scope, (*path, i), names)
            for i, proto in enumerate(protos)
            if not proto.options.map_entry
        )

    def _message(
        self, proto: pb.DescriptorProto, scope: str, path: Path, outer: dict[Key, str]
    ) -> Message:
        full_name = join(scope, proto.name)
        name = self._name(outer, "type", scope, proto.name)
        or_builder = outer["or_builder", proto.name]
        names = scopes.message_names(proto, full_name, self.context.presence)
        self.member_names.update(names.values())
        rules = read_message(
            proto, full_name, self.context.presence, self.context.rule_options
        )
        words = rule_words.of_message(rules)
        fields = self._fields(proto, full_name, path, names, rules)
        own, own_builder = methods.own_methods(full_name, fields)
        comment = self.context.comments.get(path, "")
        return Message(
            name=name,
            proto_name=proto.name,
            ref=self.context.types[full_name],
            base=well_known.base_class(full_name),
            or_builder=or_builder,
            fields=tuple(fields),
            oneofs=self._oneofs(proto, fields, path, names, rules),
            messages=self.messages(proto.nested_type, full_name, (*path, 3), names),
            enums=self.enums(proto.enum_type, full_name, (*path, 4), names),
            extensions=self.extensions(proto.extension, full_name, (*path, 6), names),
            own_methods=own,
            own_builder_methods=own_builder,
            rules=words,
            checks=stub_facts.of_message(proto, full_name, rules, names),
            comment=comment,
            doc=paragraphs(
                details(comment, f"message {full_name}", words.text),
                rename_note(name, proto.name),
                rename_note(or_builder, f"{proto.name}OrBuilder"),
            ),
            deprecation=deprecation(full_name, proto.options.deprecated),
        )

    def _fields(
        self,
        message: pb.DescriptorProto,
        scope: str,
        path: Path,
        names: dict[Key, str],
        rules: MessageRules,
    ) -> list[Field]:
        entries = scopes.map_entries(message, scope)
        fields = []
        for i, proto in enumerate(message.field):
            entry = entries.get(proto.type_name)
            in_oneof = proto.HasField("oneof_index") and not proto.proto3_optional
            field = build_field(
                proto,
                entry,
                scope,
                (*path, 2, i),
                self.context,
                name=self._name(names, "get", scope, proto.name),
                number_constant=names["number", proto.name],
                oneof=message.oneof_decl[proto.oneof_index].name if in_oneof else "",
                rules=rule_words.of_field(
                    rules, proto.name, self.context.enum_names.get(proto.type_name)
                ),
            )
            getters, on_builder = methods.field_methods(
                field, i, names, validated=self.context.syntax == "proto3"
            )
            fields.append(field._replace(getters=getters, builder_methods=on_builder))
        return fields

    def _oneofs(
        self,
        message: pb.DescriptorProto,
        fields: list[Field],
        path: Path,
        names: dict[Key, str],
        rules: MessageRules,
    ) -> tuple[Oneof, ...]:
        by_number = {field.number: field for field in fields}
        oneofs = []
        for i, protos in scopes.real_oneofs(message).items():
            source = message.oneof_decl[i].name
            members = [by_number[proto.number] for proto in protos]
            comment = self.context.comments.get((*path, 8, i), "")
            declaration, words = f"oneof {source}", rule_words.of_oneof(rules, source)
            doc = details(comment, declaration, words.text)
            oneofs.append(
                Oneof(
                    names["get", source],
                    source,
                    tuple(members),
                    comment,
                    declaration,
                    words,
                    *methods.oneof_methods(source, members, doc, names),
                )
            )
        return tuple(oneofs)

    def enums(
        self,
        protos: Iterable[pb.EnumDescriptorProto],
        scope: str,
        path: Path,
        names: dict[Key, str],
    ) -> tuple[Enum, ...]:
        enums = []
        for i, proto in enumerate(protos):
            full_name = join(scope, proto.name)
            name = self._name(names, "type", scope, proto.name)
            closed = full_name in self.context.closed_enums
            comment = self.context.comments.get((*path, i), "")
            doc = details(comment, f"enum {full_name}")
            values = self._values(proto, (*path, i, 2))
            enums.append(
                Enum(
                    name=name,
                    proto_name=proto.name,
                    ref=self.context.types[full_name],
                    closed=closed,
                    base=s.Annotation(
                        "._messages.enums", "ClosedEnum" if closed else "OpenEnum"
                    ),
                    values=values,
                    checks=stub_facts.of_enum(full_name, values),
                    comment=comment,
                    doc=paragraphs(doc, rename_note(name, proto.name)),
                    deprecation=deprecation(full_name, proto.options.deprecated),
                )
            )
        return tuple(enums)

    def _values(
        self, enum: pb.EnumDescriptorProto, path: Path
    ) -> tuple[EnumValue, ...]:
        names = scopes.enum_names(enum)
        values = []
        for i, proto in enumerate(enum.value):
            name, deprecated = names["value", proto.name], proto.options.deprecated
            comment = self.context.comments.get((*path, i), "")
            doc = paragraphs(
                plain(comment),
                "Deprecated." if deprecated else "",
                rename_note(name, proto.name),
            )
            values.append(
                EnumValue(name, proto.name, proto.number, deprecated, comment, doc)
            )
        return tuple(values)

    def extensions(
        self,
        protos: Iterable[pb.FieldDescriptorProto],
        scope: str,
        path: Path,
        names: dict[Key, str],
    ) -> tuple[Extension, ...]:
        extensions = []
        for i, proto in enumerate(protos):
            name = names["extension", proto.name]
            field = build_field(proto, None, scope, (*path, i), self.context, name=name)
            owner = self.context.types[proto.extendee[1:]]
            is_list = field.shape == "list"
            class_name = "RepeatedExtension" if is_list else "Extension"
            constructor = s.Annotation(".", class_name)
            accepts = field.value.accepts if is_list else field.value.accepts | s.NONE
            annotation = constructor.of(
                s.or_builder(owner.full_name), field.value.reads, accepts
            )
            declaration = f"extend {owner.full_name} {{ {field.declaration} }}"
            doc = paragraphs(
                details(field.comment, declaration), rename_note(name, proto.name)
            )
            extensions.append(Extension(field, owner, constructor, annotation, doc))
        return tuple(extensions)
