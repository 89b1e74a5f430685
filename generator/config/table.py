"""The table of files: the `[[files]]` of the settings, which give files their types."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from ..errors import InputError
from ..paths import matched_lengths
from ..settings import Settings, require_known
from .runtime import FORMATS, Format, Keys, steps_of

_KEYS = ("match", "type", "format", "when", "at")


@dataclass(frozen=True, eq=False)
class Entry:
    """One `[[files]]`. Without any argument, it stands for a file that has no entry."""

    title: str = ""
    """How errors name it."""
    base: Path = Path()
    match: tuple[str, ...] = ()
    type: str = ""
    format: Format | None = None
    when: Mapping[Keys, str] = field(default_factory=dict)
    at: Keys = ()

    def matches(self, file: str) -> bool:
        parts = _lower_suffix(os.path.relpath(file, self.base)).parts
        globs = (_lower_suffix(pattern).parts for pattern in self.match)
        return any(len(parts) in matched_lengths(parts, steps) for steps in globs)

    def tops(self) -> Iterator[tuple[Path, bool]]:
        """Where to look for its files, and whether to go into the folders there."""
        for pattern in self.match:
            *folders, _ = PurePath(pattern).parts
            depth = folders.index("**") if "**" in folders else len(folders)
            fixed = "/".join(folders[:depth])
            for top in sorted(self.base.glob(fixed)) if fixed else [self.base]:
                if top.is_dir():
                    yield top, depth < len(folders)


def _lower_suffix(path: str) -> PurePath:
    stem, suffix = os.path.splitext(path)
    return PurePath(stem + suffix.lower())


def entries_of(settings: Settings) -> list[Entry]:
    return [
        _entry(
            values,
            f"{settings.file}: entry {number} of [[files]]",
            settings.file.parent,
        )
        for number, values in enumerate(settings.files, 1)
        if settings.file
    ]


def _entry(values: dict[str, Any], title: str, base: Path) -> Entry:
    def require(key: str, is_valid: object, expected: str) -> None:
        if key not in values:
            raise InputError(f"{title} needs `{key}`: {expected}")
        if not is_valid:
            raise InputError(f"{title}: {key} must be {expected}, not {values[key]!r}")

    for key in values:
        require_known(key, _KEYS, title)
    match, name, format, when, at = map(values.get, _KEYS)
    globs: Any = [match] if isinstance(match, str) else match
    is_valid = isinstance(globs, list) and globs and all(map(_is_glob, globs))
    require("match", is_valid, 'a list of relative globs, such as ["deploy/**/*.yaml"]')
    require("type", isinstance(name, str) and name, "the name of a message")
    if format is not None:
        require("format", format in list(FORMATS), f"one of {', '.join(FORMATS)}")
    wanted = _scalars(when, ()) if isinstance(when, dict) else None
    if when is not None:
        require("when", wanted, 'keys with plain values, such as { kind = "Service" }')
    keys = _keys(at) if isinstance(at, str) else None
    if at is not None:
        require("at", keys, 'a path such as "spec" or "items[*].spec"')
    if (when or at) and format in ("text", "binary"):
        raise InputError(
            f"{title}: `when` and `at` are for YAML and JSON, not {format}"
        )
    # A last `**` alone would match only folders.
    globs = (os.path.normpath(glob) + "/*" * glob.endswith("**") for glob in globs)
    return Entry(title, base, (*globs,), str(name), format, wanted or {}, keys or ())


def _is_glob(text: object) -> bool:
    if not isinstance(text, str) or os.path.isabs(text) or "\0" in text:
        return False
    parts = PurePath(text).parts
    return bool(parts) and all(part == "**" or "**" not in part for part in parts)


def _scalars(table: dict[str, Any], above: Keys) -> dict[Keys, str] | None:
    """Each value of nested tables, as YAML would spell it."""
    found: dict[Keys, str] = {}
    for key, value in table.items():
        if isinstance(value, str | int | float):
            found[(*above, key)] = (
                str(value).lower() if type(value) is bool else str(value)
            )
        elif isinstance(value, dict) and (inner := _scalars(value, (*above, key))):
            found |= inner
        else:
            return None
    return found


def _keys(text: str) -> Keys | None:
    """The steps of `at`. A name may have dashes, as keys in YAML often do."""
    if re.fullmatch(r"[\w-]+(\.[\w-]+)*", text):
        return tuple(text.split("."))
    return steps_of(text)
