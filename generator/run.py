"""One run of the `protobuilders` command, from its settings to what it prints."""

import ctypes
import gc
import os
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from .errors import InputError
from .inputs import load, read_externs
from .model.extern import Extern, externs_by_file
from .output import package_name, report, up_to_date, update
from .output.progress import Progress
from .pipeline import Options, key_of, plan
from .settings import Settings

_LARGE_OUTPUT = 100 * 10**6


def run(settings: Settings, notes: list[str], *, check: bool) -> tuple[int, list[str]]:
    """Returns the exit code and the lines to print. Adds to `notes` even if it fails."""
    out = settings.out
    package_name.check_name(out)
    with Progress() as progress:
        progress.status = "Reading schemas"
        with _gc_paused():
            externs = read_externs(settings.externs, settings.python, out)
            options = Options(
                settings.docs, settings.only, externs, settings.config_tools
            )
            files = _load(settings, externs, notes.append)
            schemas = len({f.name for f in files} - externs_by_file(externs).keys())
            key = key_of(files, options)
            changes = up_to_date.unchanged(out, key)
            tasks = [] if changes else plan(files, options)
            del files
        if not changes and check:
            changes = update.check(out, tasks, progress, report.MAX_DIFFS)
        elif not changes:
            changes = update.write(out, tasks, progress)
            up_to_date.record(out, key, changes)
    if not check:
        notes += report.notes(out, changes)
        notes += _size_note(settings, changes.differing, changes.files)
        return 0, [report.summary(out, changes, schemas)]
    if lines := report.differences(out, changes):
        return 1, lines
    return 0, [f"{out} is up to date ({report.count(len(changes.files), 'file')})."]


@contextmanager
def _gc_paused() -> Iterator[None]:
    """Pauses garbage collection during planning, then releases the memory."""
    gc.disable()
    try:
        yield
        gc.collect(0)
        gc.freeze()  # What survives is never scanned again, even in forked workers.
    finally:
        gc.enable()
    # glibc does not return freed memory by itself, and that is half of the total.
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)


def _load(
    settings: Settings, externs: list[Extern], note: Callable[[str], None]
) -> list[FileDescriptorProto]:
    try:
        return load(
            settings.inputs,
            include=settings.include,
            exclude=settings.exclude,
            modules=settings.modules,
            python=settings.python,
            only=settings.only,
            externs=externs,
            skip=settings.out,
            note=note,
        )
    except InputError as error:
        lines = [str(error)]
    for flag, key in ((" -I", "include"), (" --exclude", "exclude")):
        if flag in lines[0] and key in settings.from_project:
            lines.append(f"A flag replaces `{key}` in pyproject.toml, so add it there.")
    raise InputError("\n".join(lines))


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
