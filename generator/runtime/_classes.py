"""Finds the generated class of a descriptor, importing its module on first use."""

from importlib import import_module
from typing import Any

from ._pool import INDEX

ROOT = __name__.rsplit(".", 2)[0]
"""The generated package, wherever it is nested."""

CLASSES: dict[str, Any] = {}


def class_of(descriptor: Any) -> Any:
    """The class of a message or enum descriptor of this package."""
    if descriptor.full_name not in CLASSES:
        module = INDEX.FILES[descriptor.file.name][1]
        import_module(f"{ROOT}.{module}")
    return CLASSES[descriptor.full_name]
