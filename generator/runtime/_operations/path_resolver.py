"""Follows a `Path` into a message."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from .._errors import (
    REDACTED,
    DecodeError,
    brief,
    closest,
    did_you_mean,
    listed,
    without_value,
)
from .._messages.message import Message
from .._messages.storage import (
    Data,
    data_of,
    descriptor_of,
    has,
    official,
    source_of,
    stored,
    which_oneof,
)
from .._protobuf.binary import recast
from .._protobuf.types import OneofDescriptor, RawMessage
from .._reflect import writes
from .._reflect.fields import Field, Key, Type, map_order, members_of
from .._reflect.path import EVERY, At, Path, PathSyntaxError, Step, Where, with_path
from .._reflect.registry import open_any, raw_class
from .._reflect.scalars import round_to_float, scalar_codec
from .._reflect.secrets import declares_secrets
from .._reflect.well_known import ANY, FREE_FORM, LIST_VALUE, STRUCT, VALUE, WRAPPERS


class _Wildcard(ValueError):
    """A route has come to a `[*]`, which stands for these keys."""

    def __init__(self, keys: list[Key]) -> None:
        super().__init__(
            "[*] names several values; `override` and the commands take it"
        )
        self.keys = keys


class Route:
    """A path resolved in a message: a `field` of `owner`, one `key` of it, or a `oneof`.

    If none of these is set, the path names the message itself. Do not change `owner`.
    """

    field: Field | None = None
    key: Key | None = None
    oneof: OneofDescriptor | None = None
    exists = True
    """Whether all messages on the way are set."""
    switches_oneof = False
    """Whether a message on the way is in a oneof of which another member is set."""

    def __init__(self, owner: Any, path: Path) -> None:
        self.owner = owner
        """An official message or a `Patch`."""
        self._given = list(path)
        self.steps: list[Step] = []
        self.hops: list[tuple[Field | None, Key | None]] = []
        """From the root to `owner`. A hop without a field opens an `Any`."""
        self.classes = [type(source_of(owner))]
        """The official class of the root, and of the message after each hop."""

    @property
    def path(self) -> Path:
        """The path as `diff` would write it, with no selector and no negative index."""
        return Path(self.steps)

    @property
    def redacted(self) -> bool:
        return self.path.redacted

    @property
    def given(self) -> Path:
        """The path as the user wrote it, but safe to print, since it knows its fields."""
        return Path(self._given)

    def value(self) -> Any:
        """The value at the end, or its data if it is a message. `None` for an absent key."""
        assert self.field
        value = stored(self.owner, self.field)
        if self.key is not None:
            if self.field.key and self.key not in value:
                return None
            value = value[self.key]
        return data_in_pool(value, self.field)

    def follow(self, creating: bool = False) -> None:
        """Raises `ValueError` at the first step that leads nowhere."""
        for step in self._given:
            writes.require_nesting(len(self.hops))
            self._take(step, creating)

    def enter_list(self) -> None:
        """Goes on from a `ListValue`, or a `Value` that can hold one, to its list."""
        try:
            self._descend()
            self.field = self._free_form(At(0))
        except ValueError as error:
            raise ValueError(f"{self.given}: {error}") from None

    def _descend(self) -> None:
        """Steps into the message at the end of the route, which becomes `owner`."""
        field, key = self.field, self.key
        if field:
            if not field.message:
                raise ValueError(f"{field.full_name} holds no message to step into")
            value = stored(self.owner, field)
            if key is None:
                self.exists &= has(self.owner, field)
                member = field.oneof and which_oneof(self.owner, field.oneof)
                self.switches_oneof |= member not in (None, field.name)
            elif field.key and key not in value:
                self.exists, value = False, raw_class(field.message)()
            else:
                value = value[key]
            self._hop(field, key, data_in_pool(value, field))
            self.field = self.key = None
        while descriptor_of(self.owner).full_name == ANY:
            self._hop(None, None, _opened(official(self.owner)))

    def _hop(self, field: Field | None, key: Key | None, target: Data) -> None:
        self.hops.append((field, key))
        self.classes.append(type(source_of(target)))
        self.owner = target

    def _take(self, step: Step, creating: bool) -> None:
        if self.oneof:
            members = ", ".join(field.name for field in self.oneof.fields)
            raise ValueError(f"{self.oneof.name} is a oneof; name one of {members}")
        field = self.field
        if field is None or field.shape == "single" or self.key is not None:
            self._descend()
            if isinstance(step, str):
                self._name(step)
                return
            field = self._free_form(step)
        elif isinstance(step, str):
            example = f'["{self._stray_key(step)}"]' if field.key else f"[0].{step}"
            raise ValueError(
                f"{field.full_name} is a {field.shape}; did you mean "
                f"{field.step}{example}?"
            )
        inner = members_of(field.message).by_step if field.message else {}
        if isinstance(step, Where) and step.field in inner:
            self._given[len(self.steps)] = step._replace(
                field=inner[step.field].path_step
            )
        self.field, self.key = field, self._key(field, step, creating)
        self.steps.append(At(self.key))

    def _key(self, field: Field, step: At | Where, creating: bool) -> Key:
        container = stored(self.owner, field)
        if step == EVERY:
            keys = container if field.key else range(len(container))
            raise _Wildcard(sorted(keys, key=map_order))
        if isinstance(step, Where):
            if field.key or not field.message:
                raise ValueError("a selector needs a list of messages")
            return _selected(
                [data_in_pool(item, field) for item in container[:]],
                step,
                self.redacted,
            )
        key = step.key
        if not field.key:
            if type(key) is not int:
                is_name = type(key) is str and field.message and not self.redacted
                hint = f"; did you mean {Path([Where('name', key)])}?"
                raise ValueError(f"a list takes an index{hint if is_name else ''}")
            if not -len(container) <= key < len(container):
                raise ValueError(
                    f"index {key} is out of range for {len(container)} elements"
                )
            return key % len(container)
        try:
            scalar_codec(field.key).accept(key)
        except TypeError as error:
            raise ValueError(f"as the key, {error}") from None
        if not (creating or key in container):
            hint = "" if self.redacted else _nearest(key, [*container])
            raise ValueError(f"no such key{hint}")
        return key

    def _name(self, name: str) -> None:
        descriptor = descriptor_of(self.owner)
        fields = members_of(descriptor).by_step
        self.field = fields.get(name)
        self.oneof = None if self.field else descriptor.oneofs_by_name.get(name)
        if not (self.field or self.oneof):
            hint = did_you_mean(name, [*fields, *descriptor.oneofs_by_name])
            if descriptor.full_name in FREE_FORM:
                name = self._stray_key(name)
                hint = f'; did you mean ["{name}"]?'
            hint = hint or f"; its fields are {listed([*fields][:12], len(fields))}"
            raise ValueError(f"{descriptor.full_name} has no field {brief(name)}{hint}")
        step = self.field.path_step if self.field else name
        self._given[len(self.steps)] = step
        self.steps.append(step)

    def _stray_key(self, name: str) -> str:
        """How an error shows a key that is given after a dot, as if it were a field."""
        if self.redacted:
            name = self._given[len(self.steps)] = REDACTED
        return name

    def _free_form(self, step: At | Where) -> Field:
        """The field of a `Struct` or `ListValue` that brackets stand for."""
        descriptor = descriptor_of(self.owner)
        if descriptor.full_name == VALUE:
            is_key = isinstance(step, At) and isinstance(step.key, str)
            held = official(self.owner).WhichOneof("kind")
            is_key |= step == EVERY and held == "struct_value"
            wanted = "struct_value" if is_key else "list_value"
            if held not in (None, wanted):
                raise ValueError(f"the Value holds a {held}, not a {wanted}")
            self.field = members_of(descriptor).by_step[wanted]
            self._descend()
        elif descriptor.full_name not in (STRUCT, LIST_VALUE):
            raise ValueError(f"{descriptor.full_name} is no list or map")
        return members_of(descriptor_of(self.owner)).fields[0]


def data_in_pool(value: Any, field: Field) -> Any:
    """A stored value, with a `Message` turned into data in the pool of its field."""
    if not (field.message and isinstance(value, Message)):
        return value
    if value.__type__.descriptor is field.message:
        return data_of(value)
    return recast(raw_class(field.message), official(data_of(value)))


def resolve(root: Data, path: Path, *, creating: bool = False) -> Route:
    """Raises `ValueError` for a step that leads nowhere. `creating` allows new keys."""
    route = Route(root, path)
    try:
        route.follow(creating)
    except ValueError as error:
        place = str(Path(route.given[: len(route.steps) + 1]))
        place = "..." * (len(place) > 300) + place[-300:]
        cause = without_value(error) if route.redacted else error
        raise ValueError(f"{place}: {cause}") from None
    return route


def expand(root: Data, path: Path, *, creating: bool = False) -> list[Path]:
    """The paths that a path with `[*]` stands for.

    An element is left out if the rest of the path leads nowhere in it, or into another
    member of a oneof than the one that is set. If it leads nowhere in any, that is an error.
    """
    if EVERY not in path:
        return [path]
    found, failed, pending = [], [], [path]
    while pending:
        route = Route(root, current := pending.pop())
        try:
            route.follow(creating)
        except _Wildcard as wildcard:
            before, after = current[: len(route.steps)], current[len(route.steps) + 1 :]
            pending += [Path((*before, At(k), *after)) for k in reversed(wildcard.keys)]
        except ValueError:
            failed.append(current)
        else:
            found += [] if route.switches_oneof else [route.path]
    if failed and not found:
        resolve(root, failed[0], creating=creating)
    return found


def printable(root: Data, path: Path) -> Path:
    """A parsed path as `Route.given`, even if it leads nowhere."""
    route = Route(root, path)
    with suppress(ValueError):
        route.follow(creating=True)
    return route.given


@contextmanager
def parsing_paths(root: Data) -> Iterator[None]:
    """Keeps the error about a malformed path into `root` from quoting a secret."""
    try:
        yield
    except PathSyntaxError as error:
        route = Route(root, error.start)
        with suppress(ValueError):
            route.follow(creating=True)
        # What follows a list may be a selector with the value of a redacted field.
        target = route.field.message if route.field else descriptor_of(root)
        if not (route.given.redacted or target and declares_secrets(target)):
            raise ValueError(str(error)) from None
        expected = 'expected .name, [index], ["key"] or [name="value"]'
        raise ValueError(
            with_path(route.given, f"{expected}, got {REDACTED}")
        ) from None


def parse_path(root: Data, text: object) -> Path:
    with parsing_paths(root):
        return Path.parse(text)


def _opened(raw: RawMessage) -> RawMessage:
    try:
        return open_any(raw)
    except KeyError:
        held = f"{brief(raw.type_url)}, which the package lacks"
        raise ValueError(
            f"the Any holds {held if raw.type_url else 'nothing'}"
        ) from None
    except DecodeError as error:
        raise ValueError(f"the Any's bytes are corrupt: {error}") from None


def _nearest(wanted: object, choices: list[object]) -> str:
    def literal(value: Key) -> str:
        return str(Path([At(value)]))[1:-1][:200]

    spelled = [literal(choice) for choice in choices if isinstance(choice, str | int)]
    if close := closest(literal(str(wanted)), spelled, cutoff=0.6):
        return f"; did you mean {close}?"
    verb = "is" if len(spelled) == 1 else "are"
    return f"; there {verb} {listed(spelled[:8], len(spelled))}" if spelled else ""


def _selected(items: list[Data], step: Where, is_secret: bool) -> int:
    found: list[object] = []
    matches, error = [], None
    for index, item in enumerate(items):
        is_data = descriptor_of(item).full_name in FREE_FORM
        route = Route(item, Path([At(step.field) if is_data else step.field]))
        try:
            route.follow()
            value, wanted = _comparable(route, step.value)
        except ValueError as caught:  # An `Any` or a `Value` need not be like the rest.
            error = None if is_secret and is_data else caught  # It lists their keys.
            continue
        found.append(None if is_secret or route.redacted else value)
        if value == wanted and isinstance(value, bool) == isinstance(wanted, bool):
            matches.append(index)
    if len(matches) > 1:
        raise ValueError(
            f"{len(matches)} elements match; use an index, such as [{matches[0]}]"
        )
    if not matches:
        if error and not found:
            raise error
        raise ValueError(f"no element matches{_nearest(step.value, found)}")
    return matches[0]


def _comparable(route: Route, wanted: object) -> tuple[object, object]:
    """The value at the end of a route, and a selector's literal, in one form."""
    field = route.field
    if not field or field.shape != "single" and route.key is None:
        raise ValueError("a selector needs a field that holds one scalar")
    value = official(route.value()) if field.message else route.value()
    if field.message and field.message.full_name == VALUE:
        return getattr(value, value.WhichOneof("kind") or "struct_value"), wanted
    if field.message and field.message.full_name in WRAPPERS:
        value = value.value if has(route.owner, field) else None
        field = members_of(field.message).fields[0]
    if field.message:
        raise ValueError("a selector needs a field that holds one scalar")
    if field.enum and isinstance(wanted, str):
        names = [v.name for v in field.enum.values if v.number == value]
        return wanted if wanted in names else next(iter(names), value), wanted
    if field.type is Type.FLOAT and type(wanted) is float:
        return value, round_to_float(wanted)
    return value, wanted
