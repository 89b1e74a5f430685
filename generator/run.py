"""One run of the `protobuilders` command, from its settings to what it prints."""

import os
from collections.abc import Collection, Iterable

from .output import package_name, report, up_to_date
from .resources import fingerprint
from .settings import Settings

_LARGE_OUTPUT = 100 * 10**6


def run(settings: Settings, notes: list[str], *, check: bool) -> tuple[int, list[str]]:
    """Returns the exit code and the lines to print. Adds to `notes` even if it fails."""
    out = settings.out
    package_name.check_name(out)
    # Where a setting came from changes no output, and a set has no fixed order.
    key = fingerprint() + ascii(settings._replace(from_project=frozenset()))
    if last_run := up_to_date.unchanged(out, key):
        inputs, changes = last_run
        notes += inputs.notes
    else:
        from .regenerate import regenerate  # It takes long to import.

        inputs, changes = regenerate(settings, notes, check=check)
        if not check:
            up_to_date.record(out, key, inputs, changes)
    if not check:
        notes += report.notes(out, changes)
        notes += _size_note(settings, changes.differing, changes.files)
        return 0, [report.summary(out, changes, inputs.proto_files)]
    if lines := report.differences(out, changes):
        return 1, lines
    return 0, [f"{out} is up to date ({report.count(len(changes.files), 'file')})."]


def _size_note(
    settings: Settings, written: Collection[str], files: Iterable[str]
) -> list[str]:
    paths = (os.path.join(settings.out, name) for name in (files if written else ()))
    if (size := sum(map(os.path.getsize, paths))) <= _LARGE_OUTPUT:
        return []
    docs = ", and --no-docs leaves out the reference" if settings.docs else ""
    return [
        f"{settings.out} holds {size / 1e6:,.0f} MB. --only NAME generates just a type"
        f" or package and what it reaches{docs}."
    ]
