"""A field as the public API sees it: what it reads as, and what it accepts.

Checks change nothing, so a write that is refused leaves its builder as it was.
"""

import operator
import sys
import warnings
from collections.abc import (
    Callable,
    ItemsView,
    Iterator,
    KeysView,
    Mapping,
    Sequence,
    ValuesView,
)
from typing import Any, Self

from .._errors import brief, located, mismatch, without_value
from .._loading import OnDemand
from .._protobuf.binary import Packed
from .._protobuf.types import RawMessage
from .._reflect.fields import Field, Key, Type
from .._reflect.registry import REGISTRIES
from .._reflect.scalars import scalar_codec
from . import numbers
from .codecs import MessageCodec, codec_for
from .storage import Data, Patch, holder_of, stored

_ORDERED = (Sequence, Iterator, KeysView, ValuesView)
_TEXT = (str, bytes, bytearray, memoryview)


class MapView(Mapping[object, object]):
    """A read-only mapping. Unlike `MappingProxyType`, it can be copied and pickled."""

    __slots__ = ("_entries",)

    def __init__(self, entries: dict[object, object]) -> None:
        self._entries = entries

    def __getitem__(self, key: object) -> object:
        return self._entries[key]

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def __iter__(self) -> Iterator[object]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def keys(self) -> KeysView[object]:
        return self._entries.keys()

    def values(self) -> ValuesView[object]:
        return self._entries.values()

    def items(self) -> ItemsView[object, object]:
        return self._entries.items()

    def __or__(self, other: Mapping[object, object]) -> dict[object, object]:
        return {**self, **other}

    def __ror__(self, other: Mapping[object, object]) -> dict[object, object]:
        return {**other, **self}

    def __repr__(self) -> str:
        return repr(self._entries)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[object, ...]:
        """A pickle holds a plain `dict`, so that it names no private class."""
        return dict, (self._entries,)


_Accept = Callable[[object], object]


class Access:
    """Reads and checks a singular field. Lists and maps have subclasses."""

    def __init__(self, field: Field) -> None:
        self.field, self.name = field, field.name
        self.slot = field.descriptor.index
        members = field.oneof.fields if field.oneof else [field.descriptor]
        self.slots = [member.index for member in members]
        """The places in a message's `__cache__` that a write to this field outdates."""
        self.codec = codec = codec_for(field)
        self.default = codec.kind.default if isinstance(codec, MessageCodec) else None
        self._accept_argument = getattr(codec, "accept_argument", codec.accept)

    def get(self, data: Any) -> object:
        """The value that the field's getter gives."""
        if type(data) is Patch:
            if (raw := holder_of(data, self.field)) is None:
                return self.from_patch(stored(data, self.field))
            data = raw
        return self.from_official(data)

    def from_official(self, raw: RawMessage) -> object:
        if self.default and not self.field.has(raw):
            return self.default
        return self.codec.wrap(self.field.get(raw))

    def from_patch(self, value: Any) -> object:
        return value if self.default else self.codec.wrap(value)

    def editable(self, data: Data) -> Any:
        """The value as a list or a `dict` that a `FieldEditor` may change."""
        return [self.get(data)]

    def from_editable(self, items: Any) -> object:
        return items[0] if self.field.shape == "single" else self.from_patch(items)

    def check(self, value: object, accept: _Accept | None = None) -> object:
        """What a `Patch` stores for a value of the whole field."""
        if value is None and self.field.has_presence:
            return None
        try:
            checked = (accept or self.codec.accept)(value)
        except (TypeError, ValueError) as error:
            raise self.field_error(error) from None
        if self.field.deprecated:
            self.warn_if_deprecated()
        return checked

    def check_argument(self, value: object) -> object:
        """What the official constructor takes for a value of the whole field."""
        return self.check(value, self._accept_argument)

    def accept(
        self, value: object, key: Key | None = None, accept: _Accept | None = None
    ) -> object:
        """What to store for one element, one entry's value, or a singular field's value."""
        try:
            return (accept or self.codec.accept)(value)
        except (TypeError, ValueError) as error:
            raise self.field_error(error, key) from None

    def field_error(self, error: Exception, key: Key | None = None) -> Exception:
        """The same error, naming the field, and without the value if that is a secret."""
        place = self.field.full_name
        if self.field.redacted:
            return located(place, without_value(error))
        return located(place if key is None else f"{place}[{brief(key)}]", error)

    def warn_if_deprecated(self) -> None:
        """Reports the use of a deprecated field at the caller's own line."""
        if not self.field.deprecated:
            return
        ours = tuple(f"{registry.root}." for registry in REGISTRIES.values())
        frame, level = sys._getframe(), 1
        while frame.f_back and frame.f_globals.get("__name__", "").startswith(ours):
            frame, level = frame.f_back, level + 1
        text = f"{self.field.full_name} is deprecated"
        warnings.warn(text, DeprecationWarning, stacklevel=level)


class ListAccess(Access):
    """Reads and checks a repeated field."""

    def from_official(self, raw: RawMessage) -> object:
        return self.codec.wrap_all(self.field.get(raw))

    def from_patch(self, value: Any) -> object:
        return tuple(value) if self.default else self.codec.wrap_all(value)

    def editable(self, data: Data) -> Any:
        # A string that is not UTF-8 must stay the bytes that it is.
        values: Any = self.get(data) if self.default else stored(data, self.field)[:]
        return list(values)

    def check(self, value: Any, accept: _Accept | None = None) -> object:
        if type(value) is list or type(value) is tuple:
            checked = self._check_sequence(value, accept)
        else:
            checked = self._check_other(value, accept)
        if checked and self.field.deprecated:
            self.warn_if_deprecated()
        return checked

    def _check_other(self, value: object, accept: _Accept | None) -> object:
        try:
            found = numbers.from_array(self.field, value)
        except ValueError as error:
            raise self.field_error(error) from None
        if found is not None:
            return found if type(found) is Packed else self._check_sequence(found, accept)  # type: ignore[arg-type]
        if isinstance(value, _TEXT) or not isinstance(value, _ORDERED):
            raise self.field_error(mismatch("a list or another sequence", value))
        if self.field.message or self.field.type is Type.BYTES:
            # One by one, since an iterator may yield one builder or buffer many times.
            return [self.accept(item, i, accept) for i, item in enumerate(value)]
        return self._check_sequence(list(value), accept)

    def _check_sequence(
        self, values: Sequence[object], accept: _Accept | None
    ) -> object:
        if len(values) > 32 and (packed := numbers.packed_list(self.field, values)):
            return packed
        checked: list[object] = []
        accept = accept or self.codec.accept
        try:
            for item in values:
                checked.append(accept(item))
        except (TypeError, ValueError) as error:
            raise self.field_error(error, len(checked)) from None
        return checked

    def position(self, size: int, index: object, *, or_end: bool = False) -> int:
        """A checked index. Negative ones count from the end, as in a list."""
        if type(index) is int:
            number = index
        elif isinstance(index, bool | type) or not hasattr(index, "__index__"):
            raise self.field_error(mismatch("an int index", index))
        else:
            number = operator.index(index)
        if not -size <= number < size + or_end:
            text = f"index {brief(number)} is out of range for {size} elements"
            raise self.field_error(IndexError(text))
        return number + size if number < 0 else number


class MapAccess(Access):
    """Reads and checks a map."""

    def __init__(self, field: Field, key: Field) -> None:
        super().__init__(field)
        self.keys = scalar_codec(key)

    def from_official(self, raw: RawMessage) -> object:
        key, wrap = self.keys.wrap, self.codec.wrap
        return MapView({key(k): wrap(v) for k, v in self.field.items(raw)})

    def from_patch(self, value: Any) -> object:
        key, wrap = self.keys.wrap, super().from_patch
        entries = {key(k): wrap(v) for k, v in value.items()}
        return MapView({k: entries[k] for k in sorted(entries)})  # type: ignore[type-var]

    def editable(self, data: Data) -> Any:
        if (raw := holder_of(data, self.field)) is None:
            return dict(stored(data, self.field))
        if self.default:
            return {k: self.codec.wrap(v) for k, v in self.field.items(raw)}
        return dict(self.field.items(raw))

    def check(self, value: object, accept: _Accept | None = None) -> object:
        if type(value) is not dict and not isinstance(value, Mapping):
            raise self.field_error(mismatch("a mapping", value))
        checked = {
            self.check_key(k): self.accept(v, k, accept) for k, v in value.items()
        }
        if checked:
            self.warn_if_deprecated()
        return checked

    def check_key(self, key: object) -> Key:
        try:
            return self.keys.accept(key)  # type: ignore[return-value]
        except (TypeError, ValueError) as error:
            shown = without_value(error) if self.field.redacted else error
            raise located(f"{self.field.full_name} key", shown) from None


def _access(field: Field) -> Access:
    if field.key:
        return MapAccess(field, field.key)
    return ListAccess(field) if field.shape == "list" else Access(field)


access_of = OnDemand(_access).__getitem__
