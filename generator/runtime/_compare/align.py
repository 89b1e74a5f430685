"""Pairs the elements of two lists, so that an insertion does not change all after it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import takewhile, zip_longest

Keys = Sequence[Hashable]
Pair = tuple[int | None, int | None]
_Matches = list[tuple[int, int]]

# The search is quadratic in the number of edits. After this many, it keeps its best
# partial result and starts again from there.
_MAX_EDITS = 128


def aligned(a: Keys, b: Keys, *fallbacks: tuple[Keys, Keys]) -> list[Pair]:
    """Returns pairs of indices, with `None` where an element has no partner.

    Equal keys pair first. In the gaps, each pair of key lists in `fallbacks` is tried,
    and what is left pairs by position.
    """
    pairs = list(_pairs(range(len(a)), range(len(b)), [(a, b), *fallbacks], False))
    if len(set(a)) == len(a):
        return pairs

    def edits(pairs: list[Pair]) -> int:
        return sum(i is None or j is None or a[i] != b[j] for i, j in pairs)

    # Among repeats, the longest match may turn one replacement into two edits.
    other = list(_pairs(range(len(a)), range(len(b)), [(a, b), *fallbacks], True))
    return min(pairs, other, key=edits)


def _pairs(
    old: range, new: range, kinds: list[tuple[Keys, Keys]], replacing: bool
) -> Iterator[Pair]:
    if not (kinds and old and new):
        yield from zip_longest(old, new)
        return
    a, b = kinds[0][0][old.start : old.stop], kinds[0][1][new.start : new.stop]
    i = j = 0
    for x, y in _matches(a, b, replacing):
        yield from _pairs(old[i:x], new[j:y], kinds[1:], replacing)
        yield old[x], new[y]
        i, j = x + 1, y + 1
    yield from _pairs(old[i:], new[j:], kinds[1:], replacing)


def _matches(a: Keys, b: Keys, replacing: bool) -> _Matches:
    """Returns the positions of equal keys, in increasing order on both sides.

    With `replacing`, changing an element counts as one edit instead of two.
    """
    if replacing:
        return _search(a, b, range(len(a)), range(len(b)), replacing)
    # A key that only one side has cannot match, so leave it out of the search.
    in_a, in_b = Counter(a), Counter(b)
    old = [i for i, key in enumerate(a) if key in in_b]
    new = [j for j, key in enumerate(b) if key in in_a]
    found, x, y = _fewest_edits(a, b, old, new, replacing)
    if (x, y) == (len(old), len(new)):
        return found
    # There are too many edits for one search. First match the common start and end.
    head = [*takewhile(lambda p: a[p[0]] == b[p[1]], zip(old, new, strict=False))]
    old, new = old[len(head) :], new[len(head) :]
    ends = zip(old[::-1], new[::-1], strict=False)
    tail = [*takewhile(lambda p: a[p[0]] == b[p[1]], ends)][::-1]
    old, new = old[: len(old) - len(tail)], new[: len(new) - len(tail)]
    # Then split the rest at keys that occur once on each side, as patience diff does.
    once = {b[j]: y for y, j in enumerate(new) if in_a[b[j]] == in_b[b[j]] == 1}
    unique = [(x, once[a[i]]) for x, i in enumerate(old) if a[i] in once]
    found, x, y = head, 0, 0
    for i, j in _longest_increasing(unique):
        found += [*_search(a, b, old[x:i], new[y:j], replacing), (old[i], new[j])]
        x, y = i + 1, j + 1
    return found + _search(a, b, old[x:], new[y:], replacing) + tail


def _search(
    a: Keys, b: Keys, old: Sequence[int], new: Sequence[int], replacing: bool
) -> _Matches:
    found: _Matches = []
    while old and new:
        more, x, y = _fewest_edits(a, b, old, new, replacing)
        found += more
        old, new = old[x:], new[y:]
    return found


def _fewest_edits(
    a: Keys, b: Keys, old: Sequence[int], new: Sequence[int], replacing: bool
) -> tuple[_Matches, int, int]:
    """Runs Myers' diff. Returns the matches, and how far it got in `old` and `new`."""
    n, m = len(old), len(new)
    # A run of matches on one diagonal: its end, diagonal, start and previous run.
    Run = tuple[int, int, int, object]
    starts: dict[int, tuple[int, object]] = {0: (0, None)}
    moves = [(1, 1), (0, -1), (1, 0)] if replacing else [(1, 1), (0, -1)]
    for _ in range(_MAX_EDITS):
        runs: list[Run] = []
        for shift, (start, before) in starts.items():
            x = start
            while x < n and x - shift < m and a[old[x]] == b[new[x - shift]]:
                x += 1
            runs.append((x, shift, start, before))
        best = max(runs, key=lambda run: 2 * run[0] - run[1])
        if best[:2] == (n, n - m):
            break
        starts = {}
        for run in runs:
            for advance, shift_by in moves:
                x, shift = run[0] + advance, run[1] + shift_by
                if x <= n and x - shift <= m and x > starts.get(shift, (-1,))[0]:
                    starts[shift] = x, run
    found: _Matches = []
    last: object = best
    while isinstance(last, tuple):
        end, shift, start, last = last
        found += [(old[x], new[x - shift]) for x in range(end - 1, start - 1, -1)]
    return found[::-1], best[0], best[0] - best[1]


def _longest_increasing(pairs: _Matches) -> _Matches:
    """Returns the longest subsequence of `pairs` whose second members increase."""
    ends: list[int] = []
    lengths = []
    for _, j in pairs:
        lengths.append(place := bisect_left(ends, j))
        ends[place : place + 1] = [j]
    chosen: _Matches = []
    for pair, length in zip(pairs[::-1], lengths[::-1], strict=True):
        if length == len(ends) - 1 - len(chosen):
            chosen.append(pair)
    return chosen[::-1]
