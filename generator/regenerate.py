"""Reads the schemas, and writes the output folder or compares it with them."""

import ctypes
import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from .errors import InputError
from .inputs import load, read_externs
from .model.extern import Extern, externs_by_file
from .output import report, update
from .output.progress import Progress
from .output.up_to_date import Inputs
from .pipeline import Options, plan
from .settings import Settings
from .snapshot import Snapshot


def regenerate(
    settings: Settings, notes: list[str], *, check: bool
) -> tuple[Inputs, update.Changes]:
    """With `check`, it writes nothing. Adds to `notes` even if it fails."""
    out, snapshot = settings.out, Snapshot()
    with Progress() as progress:
        progress.status = "Reading schemas"
        with _gc_paused():
            externs = read_externs(settings.externs, settings.python, out, snapshot)
            options = Options(
                settings.docs, settings.only, externs, settings.config_tools
            )
            files = _load(settings, externs, notes.append, snapshot)
            count = len({f.name for f in files} - externs_by_file(externs).keys())
            tasks = plan(files, options)
            del files
        inputs = Inputs(snapshot.record(), notes.copy(), count)
        if check:
            return inputs, update.check(out, tasks, progress, report.MAX_DIFFS)
        return inputs, update.write(out, tasks, progress)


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
    settings: Settings,
    externs: list[Extern],
    note: Callable[[str], None],
    snapshot: Snapshot,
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
            snapshot=snapshot,
        )
    except InputError as error:
        lines = [str(error)]
    for flag, key in ((" -I", "include"), (" --exclude", "exclude")):
        if flag in lines[0] and key in settings.from_project and settings.file:
            name = settings.file.name
            lines.append(f"A flag replaces `{key}` in {name}, so add it there.")
    raise InputError("\n".join(lines))
