"""The summary, notes and diffs that a run prints."""

from collections.abc import Callable, Iterator
from pathlib import Path

from .update import EDITED, Changes

MAX_DIFFS = 5
_MAX_DIFF_LINES = 30
_MAX_LISTED = 50


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def summary(
    root: Path, changes: Changes, sources: int, noun: str = ".proto file"
) -> str:
    written = len(changes.differing)
    return (
        f"{root}: {count(written, 'file')} written,"
        f" {len(changes.files) - written:,} unchanged, {len(changes.stale):,} removed,"
        f" from {count(sources, noun)}."
    )


def notes(root: Path, changes: Changes) -> Iterator[str]:
    """Says what the run did with files that were edited by hand."""
    for name, copy in sorted(changes.backups.items()):
        yield (
            f"{root / name}: was edited by hand, and has been generated again;"
            f" the edited file is now {copy}"
        )
    for name in changes.stale_but_edited:
        yield f"{root / name}: is no longer generated, but is kept as it was edited"


def text_diff(path: Path, data: bytes) -> list[str]:
    from difflib import unified_diff

    old, new = (
        content.removesuffix("\n").split("\n")
        for content in (path.read_text("utf-8", "replace"), data.decode())
    )
    labels = str(path), f"{path} (as generated now)"
    return list(unified_diff(old, new, *labels, n=2, lineterm=""))


def differences(
    root: Path, changes: Changes, diff: Callable[[Path, bytes], list[str]] = text_diff
) -> list[str]:
    """The lines that `--check` prints; none if the folder is up to date."""
    reasons = {
        **changes.differing,
        **dict.fromkeys(changes.stale, "stale"),
        **dict.fromkeys(changes.stale_but_edited, f"stale, and {EDITED}"),
    }
    if not reasons:
        return []
    lines = []
    for name, data in sorted(changes.samples.items()):
        lines += _shorten(diff(root / name, data), _MAX_DIFF_LINES, "line")
    listed = [f"{root / name}: {reason}" for name, reason in sorted(reasons.items())]
    return [
        *lines,
        *_shorten(listed, _MAX_LISTED, "file"),
        f"{root} is not up to date ({count(len(reasons), 'file')})."
        " Run the same command without --check.",
    ]


def _shorten(lines: list[str], limit: int, noun: str) -> list[str]:
    if len(lines) <= limit:
        return lines
    return [*lines[:limit], f"... and {count(len(lines) - limit, f'more {noun}')}"]
