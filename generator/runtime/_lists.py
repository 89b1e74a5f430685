"""Reads and writes of repeated fields."""

import operator
from collections.abc import Iterable, Iterator, KeysView, Sequence, ValuesView
from typing import Any

from ._codecs import MessageCodec
from ._errors import mismatch
from ._fields import Field
from ._typing import Raw

_ORDERED = (Sequence, Iterator, KeysView, ValuesView)
_TEXT = (str, bytes, bytearray, memoryview)


class ListField(Field):
    def get(self, raw: Raw) -> Any:
        return self.codec.wrap_all(getattr(raw, self.name))

    def check(self, value: Any) -> list[Any]:
        if type(value) is not list and type(value) is not tuple:
            if isinstance(value, _TEXT) or not isinstance(value, _ORDERED):
                raise self.blame(mismatch("a list or another sequence", value))
        accept = self.codec.accept
        checked: list[Any] = []
        for item in value:
            try:
                checked.append(accept(item))
            except (TypeError, ValueError) as error:
                raise self.blame(error, f"[{len(checked)}]") from None
        if self.deprecated and checked:
            self.warn()
        return checked

    def store(self, raw: Raw, checked: list[Any]) -> None:
        raw.ClearField(self.name)
        self.extend(raw, checked)

    def extend(self, raw: Raw, checked: list[Any]) -> None:
        getattr(raw, self.name).extend(checked)

    def append(self, raw: Raw, checked: Any) -> None:
        getattr(raw, self.name).append(checked)

    def insert(self, raw: Raw, position: int, checked: Any) -> None:
        getattr(raw, self.name).insert(position, checked)

    def replace(self, raw: Raw, position: int, checked: Any) -> None:
        getattr(raw, self.name)[position] = checked

    def position(self, raw: Raw, index: Any, *, or_end: bool = False) -> int:
        """A checked index. Negative ones count from the end, as in a list."""
        if isinstance(index, bool) or not hasattr(type(index), "__index__"):
            raise self.blame(mismatch("an int index", index))
        size, number = len(getattr(raw, self.name)), operator.index(index)
        if not -size <= number < size + or_end:
            text = f"index {number} is out of range for {size} elements"
            raise self.blame(IndexError(text))
        return number + size if number < 0 else number


class MessageListField(ListField):
    """Copies with `CopyFrom`: upb's `append` and `insert` go through bytes."""

    codec: MessageCodec

    def snapshot(self, raw: Raw) -> Any:
        items = getattr(raw, self.name)
        return self.codec.wrap_all([item.__deepcopy__(None) for item in items])

    def extend(self, raw: Raw, checked: list[Any]) -> None:
        add = getattr(raw, self.name).add
        for item in checked:
            add().CopyFrom(item)

    def append(self, raw: Raw, checked: Any) -> None:
        getattr(raw, self.name).add().CopyFrom(checked)

    def insert(self, raw: Raw, position: int, checked: Any) -> None:
        items = getattr(raw, self.name)
        items.insert(position, type(checked)())
        items[position].CopyFrom(checked)

    def replace(self, raw: Raw, position: int, checked: Any) -> None:
        # A new element, so that the old one's sub-builder is detached.
        del getattr(raw, self.name)[position]
        self.insert(raw, position, checked)

    def children(self, raw: Raw) -> Iterable[Raw]:
        items: list[Raw] = getattr(raw, self.name)[:]
        return items
