"""Applies migrations to every message of their types in a config."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from .._errors import DecodeError, mismatch
from .._formats import json_format
from .._messages.message import Message, wrap
from .._messages.storage import raw_of
from .._protobuf.binary import canonical, recast
from .._protobuf.types import RawMessage
from .._reflect.fields import set_fields
from .._reflect.path import Path
from .._reflect.registry import repack
from .._reflect.walk import Node, children_first, outside_free_form, walk

_MOST_PASSES = 5


class Migration(NamedTuple):
    """A function that brings messages of one type up to date."""

    name: str
    type_name: str
    apply: Callable[[RawMessage], RawMessage]
    """It must not change its argument, and may return it."""
    is_final: bool = False
    """Whether its result is known to need no further migration."""


class MigrationError(ValueError):
    """A migration cannot be applied to the value at `path`."""

    def __init__(self, path: Path, cause: str, name: str = "") -> None:
        super().__init__(cause)
        self.path, self.name = path, name


def of_function(function: Any) -> Migration:
    """Makes a migration of a function that `@migration` has marked."""
    cls: type[Message] = function.__migrates__

    def apply(raw: RawMessage) -> RawMessage:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            result = function(wrap(cls, raw.__deepcopy__(None)))
        if type(result) is not cls:
            raise mismatch(f"the migration to return a {cls.__qualname__}", result)
        return recast(type(raw), raw_of(result))

    return Migration(function.__name__, cls.__type__.descriptor.full_name, apply)


def of_data_function(
    type_name: str, fields: Sequence[str], function: Callable[[Any], None]
) -> Migration:
    """Makes a migration of a function that edits a message's JSON data, with proto names.

    It runs if the schema deprecates one of `fields` and that is set, or if there are none.
    A `ValueError` from it says why the message cannot be migrated.
    """

    def apply(raw: RawMessage) -> RawMessage:
        used = [f for f in set_fields(raw) if f.name in fields and f.deprecated]
        if fields and not used:
            return raw
        path = Path([field.path_step for field in used[:1]])
        data = json_format.write_dict(raw, proto_names=True)
        before = repr(data)
        try:
            function(data)
            return (
                raw
                if repr(data) == before
                else json_format.read_dict(type(raw)(), data)
            )
        except DecodeError:
            cause = "the schema lacks what replaces this; use a newer one, or one without --only"
            raise MigrationError(path, cause) from None
        except ValueError as error:
            raise MigrationError(path, str(error)) from None

    return Migration(function.__name__, type_name, apply, is_final=True)


def migrated(raw: RawMessage, migrations: Iterable[Migration]) -> RawMessage | None:
    """The message once no migration changes it any more; `None` if none ever did."""
    by_type: dict[str, list[Migration]] = {}
    for migration in migrations:
        by_type.setdefault(migration.type_name, []).append(migration)
    result = raw.__deepcopy__(None)
    for count in range(_MOST_PASSES if by_type else 1):
        if not (last := _one_pass(result, by_type)):
            return result if count else None
        if all(each.is_final for group in by_type.values() for each in group):
            return result
    assert last
    cause = "the migration keeps changing its own result; it must leave a current message as it is"
    raise MigrationError(last[0], cause, last[1])


def _one_pass(
    root: RawMessage, by_type: dict[str, list[Migration]]
) -> tuple[Path, str] | None:
    """Changes `root`, inner messages first. Returns the last change's path and migration."""
    last, changed = None, set[Node]()
    for node in children_first(walk(root, outside_free_form)):
        if node.payload is not None and node in changed:
            repack(node.raw, node.payload)
        for migration in by_type.get(node.name, ()):
            try:
                new = migration.apply(node.raw)
            except MigrationError as error:
                path = Path((*node.path, *error.path))
                raise MigrationError(path, str(error), migration.name) from None
            except Exception as error:
                error.add_note(
                    f"in the migration {migration.name}, on {node.path or node.name}"
                )
                raise
            if new is not node.raw and canonical(new) != canonical(node.raw):
                node.raw.CopyFrom(new)
                last = node.path, migration.name
                changed.update(node.with_ancestors())
    return last
