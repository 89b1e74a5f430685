"""The limits that a rule puts on a number or a length."""

from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

Number = int | float | Decimal


class Bounds(NamedTuple):
    """A range, named as in the rules. A low limit above the high one inverts it."""

    gt: Number | None = None
    gte: Number | None = None
    lt: Number | None = None
    lte: Number | None = None

    def stated(self) -> dict[str, Number]:
        pairs = zip(self._fields, self, strict=True)
        return {name: n for name, n in pairs if n is not None}

    @property
    def is_outside(self) -> bool:
        low = self.gte if self.gt is None else self.gt
        high = self.lte if self.lt is None else self.lt
        return low is not None and high is not None and low > high

    def admits(self, value: Number) -> bool:
        above = (self.gt is None or value > self.gt) and (
            self.gte is None or value >= self.gte
        )
        below = (self.lt is None or value < self.lt) and (
            self.lte is None or value <= self.lte
        )
        return above or below if self.is_outside else above and below

    def words(self, format: Callable[[Number], str] = str) -> str:
        """Such as "1 to 65535" or "more than 0". Empty if there is no limit."""
        parts = [f"{_WORDS[name]} {format(n)}" for name, n in self.stated().items()]
        if self.is_outside:
            return " or ".join(reversed(parts))
        if self.gte is None or self.lte is None:
            return " and ".join(parts)
        if self.gte == self.lte:
            return f"exactly {format(self.gte)}"
        return f"{format(self.gte)} to {format(self.lte)}"

    def length_words(self, kind: str) -> str:
        """Such as "at most 3 items". `kind` is a key of `UNITS`."""
        if self == Bounds(gte=1):
            return "not empty"
        one, many = UNITS[kind]
        last = self.gte if self.lte is None else self.lte
        return f"{self.words()} {one if last == 1 else many}"


INTEGERS = {
    f"{name}{bits}": Bounds(gte=low, lte=low + 2**bits - 1)
    for bits in (32, 64)
    for name in ("int", "sint", "sfixed", "uint", "fixed")
    for low in [0 if name in ("uint", "fixed") else -(2 ** (bits - 1))]
}
"""The range of each integer type."""

UNITS = {
    "string": ("character", "characters"),
    "bytes": ("byte", "bytes"),
    "repeated": ("item", "items"),
    "map": ("entry", "entries"),
    "utf8": ("byte in UTF-8", "bytes in UTF-8"),
}
_WORDS = {"gt": "more than", "gte": "at least", "lt": "less than", "lte": "at most"}
