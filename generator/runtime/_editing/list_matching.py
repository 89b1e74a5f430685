"""Which element of a list became which, so that each keeps its text and its comments."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import cast

from .._compare.align import Pair, aligned
from .._protobuf.binary import canonical
from .._protobuf.types import RawMessage
from .._reflect.fields import Field

_MOST_CLUES = 8


def fingerprint(value: object, is_message: bool) -> Hashable:
    """Equal for equal values, NaN too."""
    return canonical(cast(RawMessage, value)) if is_message else repr(value)


def known_pairs(count: int, old_indices: Sequence[int | None]) -> list[Pair]:
    """Pairs for a list of `count` elements that were only changed, removed or added to."""
    kept = {old: new for new, old in enumerate(old_indices)}
    added = [(None, new) for new, old in enumerate(old_indices) if old is None]
    return [*((old, kept.get(old)) for old in range(count)), *added]


def match_elements(
    field: Field,
    old: Sequence[object],
    new: Sequence[object],
    data_of: Callable[[object], object],
) -> tuple[list[Pair], dict[int, int]]:
    """Pairs that keep their order, and the old index of each element that has moved.

    It goes by content, then by `name`, then by other fields, and last by place.
    """
    a, b = ([fingerprint(v, bool(field.message)) for v in vs] for vs in (old, new))
    pairs = aligned(a, b)
    same = [
        (i, j) for i, j in pairs if i is not None and j is not None and a[i] == b[j]
    ]
    left = sorted({*range(len(a))} - {i for i, _ in same})
    right = sorted({*range(len(b))} - {j for _, j in same})
    partners = _partners({i: a[i] for i in left}, {j: b[j] for j in right})
    if field.message and left and right and tuple(left + right) not in pairs:
        sides = {i: data_of(old[i]) for i in left}, {j: data_of(new[j]) for j in right}
        for clue in _clues([*sides[0].values(), *sides[1].values()]):
            taken = set(partners.values())
            found = _partners(
                _telling(sides[0], clue, taken), _telling(sides[1], clue, set(partners))
            )
            partners.update(found)
    # Partners get one key, and so pair unless their order has changed.
    partners.update({j: i for i, j in same})
    keys = [partners.get(j, -1 - j) for j in range(len(b))]
    taken = set(partners.values())
    is_free = [i not in taken or -1 - i for i in range(len(a))]
    pairs = aligned(range(len(a)), keys, (is_free, [key < 0 for key in keys]))
    result: list[Pair] = []
    moved = {}
    for i, j in pairs:
        if j is not None and partners.get(j, i) != i:
            moved[j] = partners[j]
        elif i not in taken or j is None or j in partners:
            result.append((i, j))
            continue
        result += [(i, None)] * (i is not None) + [(None, j)]
    return result, moved


def _partners(old: dict[int, Hashable], new: dict[int, Hashable]) -> dict[int, int]:
    """For each new index, an old one with the same key."""
    waiting: dict[Hashable, list[int]] = {}
    for index, key in reversed(old.items()):
        waiting.setdefault(key, []).append(index)
    return {j: waiting[key].pop() for j, key in new.items() if waiting.get(key)}


def _clues(items: list[object]) -> list[str]:
    """The keys that elements have most often, `name` first."""
    counts = Counter(key for item in items if isinstance(item, dict) for key in item)
    common = [key for key, _ in counts.most_common(_MOST_CLUES)]
    return sorted(common, key=lambda key: key != "name")


def _telling(
    items: dict[int, object], clue: str, taken: set[int]
) -> dict[int, Hashable]:
    """The values under `clue` that only one element has."""
    values = {
        index: repr(item[clue])
        for index, item in items.items()
        if isinstance(item, dict) and clue in item and index not in taken
    }
    counts = Counter(values.values())
    return {index: value for index, value in values.items() if counts[value] == 1}
