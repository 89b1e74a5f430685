"""Pairs the elements of two lists, so that an insertion does not change all after it."""

from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

_MOST_MATCHED = 2000  # Matching is quadratic; longer runs are paired by position.


def aligned(a: list[Any], b: list[Any]) -> Iterator[tuple[int | None, int | None]]:
    """An index into each list, or `None` where an element has no partner."""

    def pair(
        old: range, new: range, keys: list[Callable[[Any], object]]
    ) -> Iterator[tuple[int | None, int | None]]:
        if not (keys and old and new):
            yield from zip_longest(old, new)
            return
        key = keys[0]
        while old and new and key(a[old[0]]) == key(b[new[0]]):
            yield old[0], new[0]
            old, new = old[1:], new[1:]
        tail = []
        while old and new and key(a[old[-1]]) == key(b[new[-1]]):
            tail.append((old[-1], new[-1]))
            old, new = old[:-1], new[:-1]
        if max(len(old), len(new)) > _MOST_MATCHED:
            yield from zip_longest(old, new)
        else:
            sides = [key(a[i]) for i in old], [key(b[j]) for j in new]
            for tag, i, i_end, j, j_end in SequenceMatcher(None, *sides).get_opcodes():
                looser = [] if tag == "equal" else keys[1:]
                yield from pair(old[i:i_end], new[j:j_end], looser)
        yield from reversed(tail)

    return pair(range(len(a)), range(len(b)), [_content, _name])


def _content(item: Any) -> object:
    if hasattr(type(item), "ListFields"):
        return item.SerializePartialToString(deterministic=True)
    return repr(item)


def _name(item: Any) -> object:
    """Messages that share a `name` are most likely one element, edited."""
    name = getattr(item, "name", None)
    return name if isinstance(name, str) else None
