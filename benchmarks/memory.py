"""Whether one builder can be reused without end.

The official runtime frees nothing that is overwritten until the message dies, so
`_pb2` shows what growth looks like.
"""

from collections.abc import Iterator

from .processes import progress, run
from .report import Table
from .timing import check
from .workspace import JOB, Library, Workspace

_BUILDS, _BATCH = 1_000_000, 10_000
_FLAT_MB, _GIVE_UP_MB = 10, 200

_SCRIPT = """
import psutil
{setup}
resident = lambda: psutil.Process().memory_info().rss / 1e6
start, growth, done = resident(), 0, 0
while done < {builds} and growth < {give_up}:
    for done in range(done + 1, done + {batch} + 1):
        text = str(done).rjust(1024)
        {step}
    growth = max(growth, resident() - start)
print(growth, done, {value})
"""
_BUILDER = "from generated.demo.job import Job\nb = Job.new_builder()\nb.build()"
_RAW = "from demo.job.job_pb2 import Job\njob = Job()"
_CASES = [
    (
        "set, `build()`",
        (Library.OURS, _BUILDER, "job = b.set_name(text).build()", "job.name"),
    ),
    (
        "`clear()`, set, `build()`",
        (Library.OURS, _BUILDER, "job = b.clear().set_name(text).build()", "job.name"),
    ),
    (
        "set through a kept sub-builder, `build()`",
        (
            Library.OURS,
            f"{_BUILDER}\nruntime = b.runtime_builder()",
            "runtime.set_zone(text); job = b.build()",
            "job.runtime.zone",
        ),
    ),
    (
        "one `_pb2` message: `Clear()`, set",
        (Library.PB2, _RAW, "job.Clear(); job.name = text", "job.name"),
    ),
]


def measure(workspace: Workspace) -> Iterator[Table]:
    table = Table(
        "Memory of a reused builder",
        "The most that the process's resident memory grew while one builder was given "
        f"a new 1 KB string {_BUILDS:,} times. A run stops early once it has grown by "
        f"{_GIVE_UP_MB} MB.",
        ["repeats", "growth", "limit"],
    )
    for label, (library, setup, step, value) in _CASES:
        script = _SCRIPT.format(
            setup=setup,
            step=step,
            value=value,
            builds=_BUILDS,
            batch=_BATCH,
            give_up=_GIVE_UP_MB,
        )
        folder = workspace.code(library, JOB)
        progress(f"Watching memory: {label}")
        growth, done, last = run([workspace.python, "-c", script], cwd=folder).split()
        check(label, last, done)
        limit = _FLAT_MB if library is Library.OURS else None
        table.add(
            label, f"{int(done):,}", *table.judge(label, float(growth), limit, " MB")
        )
    yield table
