"""Ties the classes of a generated module to their descriptors."""

from collections.abc import Mapping
from typing import Any

from .._loading import import_for_annotations
from .._reflect.registry import registry_for
from .._upb.types import EnumDescriptor, MessageDescriptor
from .._upb.versions import is_map_entry
from . import signatures
from .message_types import MessageType


def bind(
    namespace: dict[str, object],
    file: str,
    renames: Mapping[str, str] | None = None,
    package: str = "",
    imports: dict[str, str] | None = None,
) -> None:
    """`renames` has the Python name, by full name, of all that did not keep its own.

    `package` leads from the module's parent to the public package, if they differ.
    `imports` has the `module:class` of each name that only annotations use.
    """
    registry = registry_for(str(namespace["__name__"]))
    registry.renames.update(renames or {})
    parent = str(namespace["__name__"]).rpartition(".")[0]
    package = f"{parent}.{package}" if package else parent
    found: dict[str, type] = {}

    def visit(
        scope: Mapping[str, Any], descriptor: MessageDescriptor | EnumDescriptor
    ) -> Any:
        cls = found[descriptor.full_name] = scope[registry.python_name(descriptor)]
        make_public(cls, package)
        return cls

    def visit_extensions(scope: Mapping[str, object]) -> None:
        for value in scope.values():
            if tie := getattr(type(value), "__bind__", None):
                tie(value, registry.descriptors)

    def visit_message(
        scope: Mapping[str, object], descriptor: MessageDescriptor
    ) -> None:
        cls = visit(scope, descriptor)
        make_public(cls.Builder, package)
        cls.DESCRIPTOR = descriptor
        cls.__type__ = cls.Builder.__type__ = MessageType(cls, descriptor)
        # Not on `Message`, where a checker would let any keyword through.
        cls.replace = signatures.Replace(cls.__type__)
        cls.__signature__ = signatures.CONSTRUCTOR
        if descriptor.extensions:
            visit_extensions(vars(cls))
        for enum in descriptor.enum_types:
            visit(vars(cls), enum)
        for nested in descriptor.nested_types:
            if not is_map_entry(nested):
                visit_message(vars(cls), nested)

    descriptor = registry.load_file(file)
    for enum in descriptor.enum_types_by_name.values():
        visit(namespace, enum)
    for message in descriptor.message_types_by_name.values():
        visit_message(namespace, message)
    if descriptor.extensions_by_name:
        visit_extensions(namespace)
    # Published together: another thread may look a class up during this import.
    registry.classes.update(found)
    if imports:
        import_for_annotations(namespace, imports)


def make_public(cls: type, module: str) -> None:
    """Makes tracebacks and pickles name `module`, and never a private one."""
    cls.__module__ = module
    # They are for checkers, and `get_type_hints` would look their names up there.
    cls.__annotations__ = {}
