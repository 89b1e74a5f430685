"""Markdown tables that put each figure beside its limit."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field

ABSENT = "–"


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size:
            return f"{figure(seconds / size)} {unit}"
    return f"{figure(seconds * 1e9)} ns"


def figure(number: float) -> str:
    """About three significant digits, never with an exponent."""
    return f"{number:,.{0 if number >= 100 else 1 if number >= 10 else 2}f}"


@dataclass
class Table:
    title: str
    method: str
    columns: Sequence[str]
    rows: list[Sequence[str]] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)

    def add(self, label: str, *cells: str) -> None:
        self.rows.append((label, *cells))

    def judge(
        self, label: str, value: float, limit: float | None, unit: str = ""
    ) -> tuple[str, str]:
        """The cells for a figure and for its limit. Records a miss."""
        shown = figure(value) + unit
        if limit is None:
            return shown, ABSENT
        if value > limit:
            self.missed.append(f"{label} ({shown})")
            shown = f"**{shown} (missed)**"
        return shown, f"{limit:,.4g}{unit}"

    def __str__(self) -> str:
        rows = [("", *self.columns), *self.rows]
        first, *widths = (max(map(len, cells)) for cells in zip(*rows, strict=True))
        rows.insert(1, ("-" * first, *(":".rjust(width, "-") for width in widths)))
        lines = [
            f"| {' | '.join([label.ljust(first), *map(str.rjust, cells, widths)])} |"
            for label, *cells in rows
        ]
        method = textwrap.fill(self.method, 100, break_on_hyphens=False)
        return "\n".join([f"## {self.title}", "", method, "", *lines, ""])
