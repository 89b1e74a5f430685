"""Ties the classes of a generated module to their descriptors."""

from collections.abc import Mapping
from typing import Any

from ._classes import CLASSES
from ._descriptors import is_map_entry
from ._pool import load_file
from ._types import MessageType


def bind(
    namespace: dict[str, Any], file: str, renames: Mapping[str, str] | None = None
) -> None:
    """`renames` has the Python name, by full name, of all that did not keep its own."""
    names = renames or {}
    package = namespace["__name__"].rpartition(".")[0]
    found: dict[str, Any] = {}

    def visit(scope: Mapping[str, Any], descriptor: Any) -> Any:
        cls = scope[names.get(descriptor.full_name, descriptor.name)]
        cls.__module__ = package
        found[descriptor.full_name] = cls
        return cls

    def visit_message(scope: Mapping[str, Any], descriptor: Any) -> None:
        cls = visit(scope, descriptor)
        cls.DESCRIPTOR = descriptor
        # Not on `Message`, where a checker would let any keyword through.
        cls.replace = cls.__replace__
        cls.__type__ = cls.Builder.__type__ = MessageType(cls, descriptor, names)
        cls.Builder.__module__ = package
        for enum in descriptor.enum_types:
            visit(vars(cls), enum)
        for nested in descriptor.nested_types:
            if not is_map_entry(nested):
                visit_message(vars(cls), nested)

    descriptor = load_file(file)
    for enum in descriptor.enum_types_by_name.values():
        visit(namespace, enum)
    for message in descriptor.message_types_by_name.values():
        visit_message(namespace, message)
    # Published together: another thread may look a class up during this import.
    CLASSES.update(found)
