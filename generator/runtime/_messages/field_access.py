"""A field as the public API sees it: what it reads as, and what it accepts.

Checks change nothing, so a write that is refused leaves its builder as it was.
"""

import operator
import sys
import warnings
from collections.abc import ItemsView, Iterator, KeysView, Mapping, Sequence, ValuesView
from typing import Self

from .._errors import brief, located, mismatch, without_value
from .._loading import OnDemand
from .._protobuf.binary import Packed
from .._protobuf.types import RawMessage
from .._reflect.fields import Field, Key, Type
from .._reflect.registry import REGISTRIES
from .._reflect.scalars import scalar_codec
from . import numbers
from .codecs import MessageCodec, codec_for
from .message import wrap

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


class Access:
    """A singular field, and what all fields share."""

    def __init__(self, field: Field) -> None:
        self.field, self.name = field, field.name
        self.slot = field.descriptor.index
        self.codec = codec = codec_for(field)
        self._accept = (
            codec.accept_made if isinstance(codec, MessageCodec) else codec.accept
        )
        self.default = codec.kind.default if isinstance(codec, MessageCodec) else None

    def get(self, raw: RawMessage) -> object:
        """The public value. It shares memory with `raw`, which must not change."""
        if self.default and not self.field.has(raw):
            return self.default
        return self.codec.wrap(self.field.get(raw))

    def snapshot(self, raw: RawMessage) -> object:
        """The public value, safe from later changes to `raw`."""
        if self.field.message and self.field.has(raw):
            return self.copied(self.field.get(raw))
        return self.get(raw)

    def copied(self, stored: RawMessage) -> object:
        """One public value, safe from later changes to where it is stored."""
        if isinstance(self.codec, MessageCodec):
            return wrap(self.codec.cls, stored.__deepcopy__(None))
        return self.codec.wrap(stored)

    def has(self, raw: RawMessage) -> bool:
        if not self.field.has_presence:
            raise self.blame(ValueError("the field has no presence; test its value"))
        return self.field.has(raw)

    def check(self, value: object) -> object:
        """What `writes.replace` takes for a value of the whole field."""
        if value is None and self.field.has_presence:
            return None
        try:
            stored = self.codec.accept(value)
        except (TypeError, ValueError) as error:
            raise self.blame(error) from None
        if self.field.deprecated:
            self.warn_if_deprecated()
        return stored

    def accept(self, value: object, key: Key | None = None) -> object:
        """What to store for one value: an element, an entry's, or the field's."""
        try:
            return self._accept(value)
        except (TypeError, ValueError) as error:
            raise self.blame(error, key) from None

    def blame(self, error: Exception, key: Key | None = None) -> Exception:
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
    def get(self, raw: RawMessage) -> object:
        return self.codec.wrap_all(self.field.get(raw))

    def snapshot(self, raw: RawMessage) -> object:
        if self.field.message:
            return tuple(map(self.copied, self.field.get(raw)))
        return self.get(raw)

    def check(self, value: object) -> object:
        if type(value) is not list and type(value) is not tuple:
            checked = self._check_other(value)
        else:
            checked = self._checked(value)
        if checked and self.field.deprecated:
            self.warn_if_deprecated()
        return checked

    def _check_other(self, value: object) -> Packed | list[object]:
        try:
            found = numbers.from_array(self.field, value)
        except ValueError as error:
            raise self.blame(error) from None
        if found is not None:
            return found if isinstance(found, Packed) else self._checked(found)
        if isinstance(value, _TEXT) or not isinstance(value, _ORDERED):
            raise self.blame(mismatch("a list or another sequence", value))
        if self.field.message or self.field.type is Type.BYTES:
            # One by one, since an iterator may yield one builder or buffer many times.
            return [self.accept(item, index) for index, item in enumerate(value)]
        return self._checked(list(value))

    def _checked(self, values: Sequence[object]) -> Packed | list[object]:
        if len(values) > 32 and (packed := numbers.packed_list(self.field, values)):
            return packed
        checked: list[object] = []
        accept = self.codec.accept
        try:
            for item in values:
                checked.append(accept(item))
        except (TypeError, ValueError) as error:
            raise self.blame(error, len(checked)) from None
        return checked

    def position(self, raw: RawMessage, index: object, *, or_end: bool = False) -> int:
        """A checked index. Negative ones count from the end, as in a list."""
        if isinstance(index, bool | type) or not hasattr(index, "__index__"):
            raise self.blame(mismatch("an int index", index))
        size, number = len(self.field.get(raw)), operator.index(index)
        if not -size <= number < size + or_end:
            text = f"index {brief(number)} is out of range for {size} elements"
            raise self.blame(IndexError(text))
        return number + size if number < 0 else number


class MapAccess(Access):
    def __init__(self, field: Field, key: Field) -> None:
        super().__init__(field)
        self.keys = scalar_codec(key)

    def get(self, raw: RawMessage) -> object:
        key, wrap = self.keys.wrap, self.codec.wrap
        return MapView({key(k): wrap(v) for k, v in self.field.items(raw)})

    def snapshot(self, raw: RawMessage) -> object:
        key, items = self.keys.wrap, self.field.items(raw)
        return MapView({key(k): self.copied(v) for k, v in items})

    def check(self, value: object) -> object:
        if type(value) is not dict and not isinstance(value, Mapping):
            raise self.blame(mismatch("a mapping", value))
        checked = {self.check_key(k): self.accept(v, k) for k, v in value.items()}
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
