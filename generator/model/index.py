"""An index of all files: where each type lives in Python, and what uses it.

It is cheap to build, and gives each file a `CompilationUnit` that renders on its own.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from google.protobuf import descriptor_pb2 as pb
from google.protobuf import descriptor_pool

from . import rule_options, scopes
from .names import FileNames, Key, module_stem
from .scopes import join


class TypeRef(NamedTuple):
    """A message or enum, as other files see it."""

    full_name: str
    is_enum: bool
    package: tuple[str, ...]  # The public package, below the root.
    module: str  # The private module, dotted, from the root.
    path: str  # Such as `Job.Restart`.
    or_builder: str  # Such as `Job.StepOrBuilder`. Empty for an enum.
    top_level: str  # The full name of the outermost type around it.
    deprecated: bool
    extern: str = ""  # The extern that has it, if any.


class ExternTypes(NamedTuple):
    """The files and types that come from `--extern` packages."""

    files: Container[str] = ()
    types: Mapping[str, TypeRef] = {}
    base: str = ""  # The extern that has the support code.


class Use(NamedTuple):
    """A field, extension or method that refers to a type."""

    kind: str  # "field", "extension" or "rpc"
    scope: str  # The full name of the message, package or service that declares it.
    name: str


@dataclass(frozen=True)
class CompilationUnit:
    """One `.proto` file, with all that its output needs from the other files."""

    data: bytes = field(repr=False)  # A FileDescriptorProto.
    package: tuple[str, ...]
    import_path: str  # The `module` of its types.
    schema_module: str
    names: dict[Key, str]  # The Python names of its top-level declarations.
    types: dict[str, TypeRef]  # The types that it declares or refers to.
    presence: tuple[str, ...]  # The full names of the fields that have presence.
    required: tuple[str, ...]
    closed_enums: tuple[str, ...]
    rule_options: bytes = field(repr=False)  # From `rule_options.declarations`.
    base: str  # The extern that has the support code, if any.


@dataclass
class Package:
    """A Python package of the output, which stands for one proto package."""

    path: tuple[str, ...]
    proto_name: str
    exports: dict[str, list[str]] = field(default_factory=dict)  # By module.
    has_deprecated: bool = False
    base: str = ""

    def relative(self, module: str) -> str:
        return relative(self.path, module)

    @property
    def support(self) -> str:
        return support_package(self.path, self.base)


@dataclass
class Index:
    """All files, packages and types of one run."""

    units: dict[str, CompilationUnit]  # By file name.
    packages: list[Package]
    types: dict[str, TypeRef]
    uses: dict[str, list[Use]]  # By the full name of the type that is used.
    messages: dict[str, list[str]]  # The top-level messages, by file name.
    # The files that extend a message, by its full name.
    extenders: dict[str, list[str]]


def relative(package: Sequence[str], module: str) -> str:
    """How a file in the folder `package` imports `module`."""
    target = module.split(".")
    shared = 0
    while shared < len(package) and package[shared] == target[shared]:
        shared += 1
    return "." * (len(package) - shared + 1) + ".".join(target[shared:])


def support_package(package: Sequence[str], base: str) -> str:
    """How a file in the folder `package` imports the support code."""
    prefix = f"{base}." if base else "." * (len(package) + 1)
    return f"{prefix}protobuilders"


def walk(file: pb.FileDescriptorProto) -> Iterator[tuple[str, pb.DescriptorProto]]:
    """Every message of a file with its full name, parents first, no map entries."""
    pending = [(join(file.package, m.name), m) for m in file.message_type]
    for name, message in pending:
        yield name, message
        pending += [(f"{name}.{m.name}", m) for m in scopes.nested_messages(message)]


def build_index(files: list[pb.FileDescriptorProto], external: ExternTypes) -> Index:
    """`files` has imports before importers."""
    pool: Any = descriptor_pool.DescriptorPool()
    loaded = {}
    for file in files:
        data = file.SerializeToString(deterministic=True)
        loaded[file.name] = data, pool.AddSerializedFile(data)

    declared = rule_options.declarations(files)
    files = [file for file in files if file.name not in external.files]
    files.sort(key=lambda file: file.name)
    packages, package_names = _packages(files, external.base)
    module_names = {
        name: FileNames(names.values()) for name, names in package_names.items()
    }
    schema_names = FileNames(["index"])
    index = Index(
        {}, list(packages.values()), {**external.types}, defaultdict(list), {}, {}
    )
    needs = {}
    for file in files:
        package = packages[file.package]
        data, descriptor = loaded[file.name]
        unit = index.units[file.name] = CompilationUnit(
            data,
            package.path,
            _module(file, package, module_names),
            schema_names.take(f"_{module_stem(file.name)}"),
            _own_names(file, package_names[file.package]),
            {},
            *_features(descriptor),
            declared,
            external.base,
        )
        own = list(_declared_types(file, unit))
        index.types.update((ref.full_name, ref) for ref in own)
        needs[file.name] = {ref.full_name for ref in own}
        for target, use in _uses(file):
            index.uses[target].append(use)
            needs[file.name].add(target)
        for _, extension in _extensions(file):
            extenders = index.extenders.setdefault(extension.extendee[1:], [])
            if file.name not in extenders:
                extenders.append(file.name)
        if unit.names:
            package.exports[unit.import_path] = sorted(unit.names.values())
        package.has_deprecated |= any(ref.deprecated for ref in own)
        package.has_deprecated |= any(s.options.deprecated for s in file.service)
        if file.message_type:
            index.messages[file.name] = [
                join(file.package, message.name) for message in file.message_type
            ]
    for name, unit in index.units.items():
        unit.types.update((used, index.types[used]) for used in sorted(needs[name]))
    return index


def _module(
    file: pb.FileDescriptorProto, package: Package, names: dict[str, FileNames]
) -> str:
    # Well-known types go in the root package. mypy reads all of a module's package,
    # and in `google.protobuf` that would include the large `descriptor.proto`.
    if file.package == "google.protobuf" and not file.service:
        return names[""].take(f"_{module_stem(file.name)}")
    stem = module_stem(file.name.rpartition("/")[2])
    return ".".join([*package.path, names[file.package].take(f"_{stem}")])


def _packages(
    files: list[pb.FileDescriptorProto], base: str
) -> tuple[dict[str, Package], dict[str, dict[Key, str]]]:
    members: dict[str, list[pb.FileDescriptorProto]] = {"": []}
    children = defaultdict(list)
    for file in files:
        name = file.package
        while name not in members:
            members[name] = []
            name, _, child = name.rpartition(".")
            children[name].append(child)
        members[file.package].append(file)
    packages: dict[str, Package] = {}
    names: dict[str, dict[Key, str]] = {}
    for name in sorted(members):
        parent, _, child = name.rpartition(".")
        path = (*packages[parent].path, names[parent]["package", child]) if name else ()
        packages[name] = Package(path, name, base=base)
        names[name] = scopes.package_names(name, members[name], children[name])
    return packages, names


def _own_names(file: pb.FileDescriptorProto, names: dict[Key, str]) -> dict[Key, str]:
    keys = [
        (role, m.name) for m in file.message_type for role in ("type", "or_builder")
    ]
    keys += [("type", enum.name) for enum in file.enum_type]
    keys += [("extension", extension.name) for extension in file.extension]
    keys += [(role, s.name) for s in file.service for role in scopes.SERVICE_CLASSES]
    return {key: names[key] for key in keys}


def _features(file: Any) -> tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]:
    """Presence, required fields and closed enums, as the runtime resolves them."""
    fields = list(file.extensions_by_name.values())
    enums = list(file.enum_types_by_name.values())
    messages = list(file.message_types_by_name.values())
    for message in messages:
        fields += [*message.fields, *message.extensions]
        enums += message.enum_types
        messages += message.nested_types
    return (
        tuple(field.full_name for field in fields if field.has_presence),
        tuple(field.full_name for field in fields if field.is_required),
        tuple(enum.full_name for enum in enums if enum.is_closed),
    )


def _declared_types(
    file: pb.FileDescriptorProto, unit: CompilationUnit
) -> Iterator[TypeRef]:
    presence = frozenset(unit.presence)

    def visit(
        messages: list[pb.DescriptorProto],
        enums: list[pb.EnumDescriptorProto],
        names: dict[Key, str],
        outer: TypeRef | None,
    ) -> Iterator[TypeRef]:
        prefix = f"{outer.path}." if outer else ""
        declarations: list[pb.DescriptorProto | pb.EnumDescriptorProto]
        declarations = [*messages, *enums]
        for proto in declarations:
            full_name = join(outer.full_name if outer else file.package, proto.name)
            is_enum = isinstance(proto, pb.EnumDescriptorProto)
            ref = TypeRef(
                full_name,
                is_enum,
                unit.package,
                unit.import_path,
                prefix + names["type", proto.name],
                "" if is_enum else prefix + names["or_builder", proto.name],
                outer.top_level if outer else full_name,
                proto.options.deprecated,
            )
            yield ref
            if isinstance(proto, pb.DescriptorProto):
                nested = scopes.nested_messages(proto)
                if nested or proto.enum_type:
                    inner = scopes.message_names(proto, full_name, presence)
                    yield from visit(nested, list(proto.enum_type), inner, ref)

    return visit(list(file.message_type), list(file.enum_type), unit.names, None)


def _extensions(
    file: pb.FileDescriptorProto,
) -> Iterator[tuple[str, pb.FieldDescriptorProto]]:
    yield from ((file.package, extension) for extension in file.extension)
    for name, message in walk(file):
        yield from ((name, extension) for extension in message.extension)


def _uses(file: pb.FileDescriptorProto) -> Iterator[tuple[str, Use]]:
    for name, message in walk(file):
        entries = scopes.map_entries(message, name)
        for member in message.field:
            target = member.type_name
            if target in entries:
                target = entries[target].field[1].type_name
            if target:
                yield target[1:], Use("field", name, member.name)
    for scope, extension in _extensions(file):
        for target in sorted({extension.extendee, extension.type_name} - {""}):
            yield target[1:], Use("extension", scope, extension.name)
    for service in file.service:
        for method in service.method:
            use = Use("rpc", join(file.package, service.name), method.name)
            for target in sorted({method.input_type, method.output_type}):
                yield target[1:], use
