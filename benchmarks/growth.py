"""The cost of ten times the work: about 10 if growth is linear, 100 if quadratic."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from textwrap import indent

from .processes import Command, progress, run
from .report import Table, duration
from .timing import Snippet, Worker, best, check
from .workspace import BUILD, JOB, Library, Workspace, emptied

# Linear, with room for noise and for data that outgrows the CPU's caches.
_LIMIT = 15
_SCRATCH = BUILD / "growth"
_FILES, _FIELDS, _USED_FIELDS, _CALLS = 100, 1000, 100, 1000

Samplers = dict[tuple[str, int], Callable[[], float]]

_JOB_SETUP = """
from generated.demo.job import Job, Volume
keys = [str(i) for i in range(n)]
volume = Volume(path="/data")
data = Job(volumes=[volume] * n, mounts=dict.fromkeys(keys, volume)).to_bytes()
"""
_ADD = "b = Job.new_builder()\nfor key in keys: b.{}\ncount = len(b.build().{})"
_INDEX = (
    "job = Job.from_bytes(data)\ncount = 0\nfor {}: count += job.{}.path == '/data'"
)
_ON_JOB = {
    "`add_x` calls, strings": _ADD.format("add_args(key)", "args"),
    "`add_x` calls, messages": _ADD.format("add_volumes(volume)", "volumes"),
    "`add_x_builder` calls": _ADD.format(
        "add_volumes_builder().set_path(key)", "volumes"
    ),
    "`build()` ten times on each sub-builder": "b = Job.new_builder()\n"
    "subs = [b.add_volumes_builder() for key in keys]\n"
    "count = sum(len([sub.build() for _ in range(10)]) for sub in subs) // 10",
    "index a list in a loop": _INDEX.format("i in range(n)", "volumes[i]"),
    "index a map in a loop": _INDEX.format("key in keys", "mounts[key]"),
}

_WIDE_SETUP = """
from sys import intern
from generated.wide import Wide
names = [intern(f"field_{i}") for i in range(1, n + 1)]
setters = [intern(f"set_{name}") for name in names]
accessors = (
    f" def set_{x}(self, v): self._{x} = v; return self\\n"
    f" @property\\n def {x}(self): return self._{x}\\n"
    for x in names
)
exec("class Plain:\\n" + "".join(accessors))
"""
_READ_ALL = "\ncount = sum(getattr(wide, name) for name in names)"
_SET_ALL = "\nfor setter in setters: getattr(b, setter)(1)\n"
# Any class is slower for each call when it has more methods, as they outgrow Python's
# and the CPU's caches. The plain one shows by how much, and the limit allows for that.
_WIDE, _PLAIN = "fields in a message: set and read each", "the same on a plain class"
_ON_WIDE = {
    _WIDE: f"b = Wide.new_builder(){_SET_ALL}wide = b.build(){_READ_ALL}",
    _PLAIN: f"wide = b = Plain(){_SET_ALL}{_READ_ALL}",
}


def _write(folder: Path, name: str, package: str, body: str) -> None:
    text = f'syntax = "proto3";\npackage {package};\n{body}'
    (folder / f"{name}.proto").write_text(text, "utf-8")


def _numbered_fields(count: int) -> str:
    return "".join(
        f"// Field {n}.\nint32 field_{n} = {n};\n" for n in range(1, count + 1)
    )


def _many_files(count: int) -> Path:
    """Files that import each other as a tree, ten to a package."""
    folder = emptied(_SCRATCH / f"files{count}")
    for n in range(count):
        parent = n // 2
        body = f'import "file{parent}.proto";\n' if n else ""
        link = f".part{parent // 10}.Item{parent} parent = 100;"
        body += f"// An item.\nmessage Item{n} {{\n{_numbered_fields(10)}{link}\n}}\n"
        _write(folder, f"file{n}", f"part{n // 10}", body)
    return folder


def _wide_message(count: int) -> Path:
    folder = emptied(_SCRATCH / f"fields{count}")
    _write(folder, "wide", "wide", f"message Wide {{\n{_numbered_fields(count)}}}\n")
    return folder


# Start-up costs more than a small schema, so a first run in the process pays for it.
# CPU time, workers' too, since more cores for the larger size would hide its growth.
_GENERATE = """
import os, sys
from generator.cli import main
for schema in sys.argv[1:]:
    start = os.times()
    assert main([schema, "--out", f"out_{os.path.basename(schema)}"]) == 0
print(sum(os.times()[:4]) - sum(start[:4]))
"""


def _generation(rounds: int) -> dict[tuple[str, int], float]:
    tiny = _wide_message(1)

    def cold(schema: Path) -> float:
        command: Command = [sys.executable, "-c", _GENERATE, tiny, schema]
        return float(run(command, cwd=emptied(_SCRATCH / "out")).split()[-1])

    samplers: Samplers = {}
    for label, make, size in (
        ("files: generate", _many_files, _FILES),
        ("fields in a message: generate", _wide_message, _FIELDS),
    ):
        for n in (size, size * 10):
            samplers[label, n] = partial(cold, make(n))
    progress("Timing generation at two sizes")
    return best(samplers, rounds)


def _sampler(
    worker: Worker, label: str, code: Snippet, size: int, runs: int
) -> Callable[[], float]:
    """Times one of several runs, whose variables all stay alive until the last ends."""
    body = indent(f"{code.statement}\nreturn locals()", " ")
    setup = f"n = {size}{code.setup}def run():\n{body}"
    statement, answer = f"[run() for _ in range({runs})]", f"run()[{code.answer!r}]"
    sample, found = worker.define(Snippet(setup, statement, answer))
    check(label, found, size)
    return lambda: sample() / runs


def _run_time(workspace: Workspace, rounds: int) -> dict[tuple[str, int], float]:
    groups = [
        (_wide_message(n), _WIDE_SETUP, _ON_WIDE, n, 1)
        for n in (_USED_FIELDS, _USED_FIELDS * 10)
    ]
    # One small run would fit in the CPU's cache, and make the large one look slow.
    groups += [
        (JOB, _JOB_SETUP, _ON_JOB, n, runs)
        for n, runs in ((_CALLS, 10), (_CALLS * 10, 1))
    ]
    samplers: Samplers = {}
    with ExitStack() as stack:
        for schema, setup, statements, n, runs in groups:
            folder = workspace.code(Library.OURS, schema)
            worker = stack.enter_context(Worker(workspace, folder))
            for label, statement in statements.items():
                code = Snippet(setup, statement, "count")
                samplers[label, n] = _sampler(worker, label, code, n, runs)
        progress("Timing calls at two sizes")
        return best(samplers, rounds, seconds=5)


def measure(workspace: Workspace) -> Iterator[Table]:
    slow, quick = workspace.rounds(3), workspace.rounds(40)
    times = _generation(slow) | _run_time(workspace, quick)
    table = Table(
        "Growth",
        "CPU time at one size and at ten times that size: a ratio of 10 is linear, and "
        f"100 is quadratic. Generation is the best of {slow} cold runs, each in a "
        f"process that has already started up. The rest is the best of up to {quick} "
        "interleaved samples. A sample of a list or a map is one large run or ten small "
        "ones, so that both fill as much memory. "
        "A call costs more on any class that has more methods, so "
        "the limit for a message's fields grows with that of a plain Python class.",
        ["size", "time", "at ten times", "ratio", "limit"],
    )
    plain = times[_PLAIN, _USED_FIELDS * 10] / times[_PLAIN, _USED_FIELDS]
    wide = round(_LIMIT * max(plain / 10, 1), 1)
    limits = {_PLAIN: None, _WIDE: wide}
    for (label, n), small in times.items():
        if large := times.get((label, n * 10)):
            verdict = table.judge(label, large / small, limits.get(label, _LIMIT))
            table.add(label, f"{n:,}", duration(small), duration(large), *verdict)
    yield table
