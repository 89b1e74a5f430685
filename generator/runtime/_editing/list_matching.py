"""Matches a list's old and new elements, so that each keeps its text and comments."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import cast

from .._compare.align import Pair, aligned
from .._protobuf.binary import canonical
from .._protobuf.types import RawMessage
from .._reflect.fields import Field

_MAX_KEYS = 8


def fingerprint(value: object, is_message: bool) -> Hashable:
    """Returns a key that is equal for equal values, even NaN."""
    return canonical(cast(RawMessage, value)) if is_message else repr(value)


def known_pairs(count: int, old_indices: Sequence[int | None]) -> list[Pair]:
    """Pairs the indices of a list of `count` elements, of which none has moved."""
    kept = {old: new for new, old in enumerate(old_indices)}
    added = [(None, new) for new, old in enumerate(old_indices) if old is None]
    return [*((old, kept.get(old)) for old in range(count)), *added]


def match_elements(
    field: Field,
    old: Sequence[object],
    new: Sequence[object],
    data_of: Callable[[object], object],
) -> tuple[list[Pair], dict[int, int]]:
    """Returns the pairs of indices that stay in order, and each move as `{new: old}`.

    Elements match by content, then by `name`, then by other fields, and last by index.
    """
    a = [fingerprint(value, bool(field.message)) for value in old]
    b = [fingerprint(value, bool(field.message)) for value in new]
    pairs = aligned(a, b)
    same = [
        (i, j) for i, j in pairs if i is not None and j is not None and a[i] == b[j]
    ]
    left = sorted({*range(len(a))} - {i for i, _ in same})
    right = sorted({*range(len(b))} - {j for _, j in same})
    matches = _match_by_key({i: a[i] for i in left}, {j: b[j] for j in right})
    if field.message and left and right and tuple(left + right) not in pairs:
        # `data_of` is slow, so it gets only the elements that no name has matched.
        for convert in _name_only, data_of:
            before = {i: convert(old[i]) for i in sorted({*left} - {*matches.values()})}
            after = {j: convert(new[j]) for j in right if j not in matches}
            for key in _common_keys([*before.values(), *after.values()]):
                old_values = _unique_values(before, key, {*matches.values()})
                new_values = _unique_values(after, key, {*matches})
                matches |= _match_by_key(old_values, new_values)
    # Matched elements get equal keys, so they pair up unless their order has changed.
    matches.update({j: i for i, j in same})
    keys = [matches.get(j, -1 - j) for j in range(len(b))]
    taken = set(matches.values())
    is_free = [i not in taken or -1 - i for i in range(len(a))]
    pairs = aligned(range(len(a)), keys, (is_free, [key < 0 for key in keys]))
    result: list[Pair] = []
    moved = {}
    for i, j in pairs:
        if j is not None and matches.get(j, i) != i:
            moved[j] = matches[j]
        elif i not in taken or j is None or j in matches:
            result.append((i, j))
            continue
        result += [(None, j)] if i is None else [(i, None), (None, j)]
    return result, moved


def _name_only(element: object) -> object:
    name = getattr(element, "name", None)
    return {"name": name} if name and isinstance(name, str) else {}


def _match_by_key(old: dict[int, Hashable], new: dict[int, Hashable]) -> dict[int, int]:
    """Maps each new index to an old one that has the same key."""
    waiting: dict[Hashable, list[int]] = {}
    for index, key in reversed(old.items()):
        waiting.setdefault(key, []).append(index)
    return {j: waiting[key].pop() for j, key in new.items() if waiting.get(key)}


def _common_keys(items: list[object]) -> list[str]:
    """Returns the keys that the elements have most often, `name` first."""
    counts = Counter(key for item in items if isinstance(item, dict) for key in item)
    common = [key for key, _ in counts.most_common(_MAX_KEYS)]
    return sorted(common, key=lambda key: key != "name")


def _unique_values(
    items: dict[int, object], key: str, taken: set[int]
) -> dict[int, Hashable]:
    """Returns each element's value for `key`, unless another has it too."""
    values = {
        index: repr(item[key])
        for index, item in items.items()
        if isinstance(item, dict) and key in item and index not in taken
    }
    counts = Counter(values.values())
    return {index: value for index, value in values.items() if counts[value] == 1}
