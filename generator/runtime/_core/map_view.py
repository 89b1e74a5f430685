"""The value of a map field."""

from collections.abc import ItemsView, Iterator, KeysView, Mapping, ValuesView
from typing import Self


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
