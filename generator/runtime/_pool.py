# mypy: disable-error-code="import-untyped, import-not-found"
"""The package's own descriptor pool, filled file by file as types are used."""

import binascii
import sys
import threading
from importlib import import_module
from typing import Any

import google.protobuf
from google.protobuf import descriptor_pool, message, reflection

from ._descriptors import is_required
from ._typing import Raw

POOL: Any = descriptor_pool.DescriptorPool()

_lock = threading.RLock()
_files: dict[str, Any] = {}
_classes: dict[str, Any] = {}
_homes: dict[str, str] = {}
_never_incomplete: set[str] = set()

_METHODS = {name: sys.intern(name) for name in [*dir(message.Message), "Extensions"]}


def schema(module: str) -> Any:
    """A module of `_schema/`, which the generator writes beside this one."""
    return import_module(f"{__package__}._schema.{module}")


INDEX: Any = schema("index")


def load_file(name: str) -> Any:
    """The descriptor of a `.proto` file, loaded after its imports."""
    if name not in INDEX.FILES:
        raise ImportError(
            f"{name} is left over from another run of the generator; "
            "generate all of a package's files in one run"
        )
    with _lock:
        pending = [name]
        while pending:
            current = pending[-1]
            if current not in _files:
                source = schema(INDEX.FILES[current][0])
                missing = [file for file in source.IMPORTS if file not in _files]
                if missing:
                    pending += missing
                    continue
                _require_runtime(current, source.NEEDS_PROTOBUF)
                data = binascii.a2b_base64("".join(source.DESCRIPTOR))
                _files[current] = POOL.AddSerializedFile(data)
            pending.pop()
        return _files[name]


def _require_runtime(file: str, needed: tuple[int, int]) -> None:
    found = google.protobuf.__version__
    if tuple(map(int, found.split(".")[:2])) < needed:
        raise ImportError(
            f"{file} needs protobuf {needed[0]}.{needed[1]} or newer, "
            f"and {found} is installed"
        )


def top_level_messages() -> dict[str, str]:
    """The file of each top-level message of the package, by full name."""
    if not _homes:
        messages = schema("messages").MESSAGES.items()
        _homes.update({name: file for file, names in messages for name in names})
    return _homes


def find_message(full_name: str) -> Any:
    """The descriptor of one of the package's messages. Raises `KeyError`."""
    if full_name not in _classes:
        files = top_level_messages()
        outer = full_name
        while outer and outer not in files:
            outer = outer.rpartition(".")[0]
        if not outer or not full_name.replace(".", "_").isidentifier():
            raise KeyError(full_name)
        load_file(files[outer])
        raw_class(POOL.FindMessageTypeByName(full_name))
    return _classes[full_name].DESCRIPTOR


class LazyPool:
    """Stands in for the pool where the JSON and text code resolves an `Any`."""

    @staticmethod
    def FindMessageTypeByName(full_name: str) -> Any:
        return find_message(full_name)


def _members(descriptor: Any) -> list[Any]:
    """A message's fields and all of its extensions in the package."""
    extenders = INDEX.EXTENDERS.get(descriptor.full_name, ())
    for file in extenders:
        load_file(file)
    extensions = POOL.FindAllExtensions(descriptor) if extenders else ()
    return [*descriptor.fields, *extensions]


def raw_class(descriptor: Any) -> Any:
    """The official class of a message, with all that it reaches ready to parse."""
    with _lock:
        made: dict[str, Any] = {}
        pending = [descriptor]
        while pending:
            current = pending.pop()
            name = current.full_name
            if name not in _classes and name not in made:
                made[name] = _make_class(current)
                pending += filter(None, [f.message_type for f in _members(current)])
        # Published together, because `find_message` reads without the lock.
        _classes.update(made)
        return _classes[descriptor.full_name]


def _make_class(descriptor: Any) -> Any:
    # message_factory would do, but it recurses and overflows on long type chains.
    cls = getattr(descriptor, "_concrete_class", None)
    if cls is None:
        make: Any = reflection.GeneratedProtocolMessageType  # type: ignore[attr-defined, unused-ignore]
        body = {"DESCRIPTOR": descriptor, "__module__": None}
        cls = make(descriptor.name, (message.Message,), body)
    if not _METHODS.keys().isdisjoint(descriptor.fields_by_name):
        cls.__getattribute__ = _prefer_methods(cls.__mro__[1].__getattribute__)
    return cls


def _prefer_methods(upb_lookup: Any) -> Any:
    """An attribute lookup for messages with a field such as `Clear` or `ListFields`.

    upb lets the field hide the method, which also breaks the official JSON and text
    code. The two uses can be told apart: a name written in source is interned, and
    one that a descriptor hands to `getattr` is not.
    """

    def lookup(raw: Raw, name: str) -> Any:
        if _METHODS.get(name) is name:
            return object.__getattribute__(raw, name)
        return upb_lookup(raw, name)

    return lookup


def reaches_required(descriptor: Any) -> bool:
    """Whether a message can be incomplete. If not, the slow check is skipped."""
    seen = {descriptor.full_name}
    pending = [descriptor]
    while pending:
        for field in _members(pending.pop()):
            if is_required(field):
                return True
            target = field.message_type
            if target and not (
                target.full_name in seen or target.full_name in _never_incomplete
            ):
                seen.add(target.full_name)
                pending.append(target)
    _never_incomplete.update(seen)
    return False
