"""Lists the Python names that each package, message, enum and service needs."""

from collections.abc import Iterator

from google.protobuf import descriptor_pb2 as pb

from . import names
from .accessors import Kind, accessors_of
from .names import Claim, Key, declared, derived
from .well_known import EXTRA_MEMBERS

FD = pb.FieldDescriptorProto

SERVICE_CLASSES = ("Client", "AsyncClient", "Servicer", "AsyncServicer")


def join(scope: str, name: str) -> str:
    return f"{scope}.{name}" if scope else name


def nested_messages(message: pb.DescriptorProto) -> list[pb.DescriptorProto]:
    return [nested for nested in message.nested_type if not nested.options.map_entry]


def map_entries(
    message: pb.DescriptorProto, name: str
) -> dict[str, pb.DescriptorProto]:
    """The entry types of a message's maps, by the `type_name` that fields use."""
    return {
        f".{name}.{nested.name}": nested
        for nested in message.nested_type
        if nested.options.map_entry
    }


def real_oneofs(message: pb.DescriptorProto) -> dict[int, list[FD]]:
    """The members of each oneof by its index, without those made for `optional`."""
    members: dict[int, list[FD]] = {}
    for field in message.field:
        if field.HasField("oneof_index") and not field.proto3_optional:
            members.setdefault(field.oneof_index, []).append(field)
    return members


def holds_messages(field: FD) -> bool:
    return field.type in (FD.TYPE_MESSAGE, FD.TYPE_GROUP)


def kind_of(field: FD, entry: pb.DescriptorProto | None, has_presence: bool) -> Kind:
    if entry is not None:
        return Kind.MESSAGE_MAP if holds_messages(entry.field[1]) else Kind.SCALAR_MAP
    if field.label == FD.LABEL_REPEATED:
        return Kind.MESSAGE_LIST if holds_messages(field) else Kind.SCALAR_LIST
    if holds_messages(field):
        return Kind.MESSAGE
    return Kind.OPTIONAL if has_presence else Kind.PLAIN


def _accessor_claims(kind: Kind, name: str, number: int) -> list[Claim]:
    return [
        Claim(row.tier, role != "get", number, name, role, row.pattern.format(name))
        for role, row in accessors_of(kind).items()
    ]


def _type_claims(
    messages: list[pb.DescriptorProto],
    scope: pb.DescriptorProto | pb.FileDescriptorProto,
) -> Iterator[Claim]:
    for message in messages:
        yield declared("type", message.name)
        yield derived("or_builder", message.name, f"{message.name}OrBuilder")
    for enum in scope.enum_type:
        yield declared("type", enum.name)
    for extension in scope.extension:
        yield declared("extension", extension.name, extension.number)


def message_names(
    message: pb.DescriptorProto, full_name: str, presence: frozenset[str]
) -> dict[Key, str]:
    """The names in a message and its builder. `presence` holds full field names."""
    claims = list(_type_claims(nested_messages(message), message))
    entries = map_entries(message, full_name)
    for field in message.field:
        name, number = field.name, field.number
        claims.append(derived("number", name, f"{name.upper()}_FIELD_NUMBER", number))
        entry, present = entries.get(field.type_name), f"{full_name}.{name}" in presence
        claims += _accessor_claims(kind_of(field, entry, present), name, number)
    for index, members in real_oneofs(message).items():
        name = message.oneof_decl[index].name
        number = min(member.number for member in members)
        claims += _accessor_claims(Kind.ONEOF, name, number)
    fixed = names.MESSAGE_MEMBERS.union(EXTRA_MEMBERS.get(full_name, ()))
    return names.allocate(claims, fixed)


def package_names(
    package: str, files: list[pb.FileDescriptorProto], children: list[str]
) -> dict[Key, str]:
    claims = [declared("package", child) for child in children]
    for file in files:
        claims += _type_claims(list(file.message_type), file)
        for service in file.service:
            claims += [
                derived(r, service.name, service.name + r) for r in SERVICE_CLASSES
            ]
    return names.allocate(claims, frozenset() if package else names.ROOT_MEMBERS)


def enum_names(enum: pb.EnumDescriptorProto) -> dict[Key, str]:
    claims = [declared("value", value.name, value.number) for value in enum.value]
    return names.allocate(claims, names.ENUM_MEMBERS, private="_")


def service_names(service: pb.ServiceDescriptorProto) -> dict[Key, str]:
    claims = [derived("rpc", m.name, names.snake_case(m.name)) for m in service.method]
    return names.allocate(claims, names.SERVICE_MEMBERS)
