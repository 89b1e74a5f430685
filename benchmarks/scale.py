"""Generating as many files as all of googleapis has."""

import shutil
import sys
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from google.protobuf.descriptor_pb2 import (
    FileDescriptorProto,
    FileDescriptorSet,
)

from generator.inputs.descriptors.declarations import declarations, references

from .processes import Command, progress, run
from .report import ABSENT, Table, duration
from .timing import check
from .workspace import BUILD, Workspace, emptied, our_command, read_set

_SCRATCH = BUILD / "scale"
_SMALL, _LARGE = 700, 7000
_CAP = 3 * 10**9  # bytes of address space for each process


class Result(NamedTuple):
    cold: float
    unchanged: float
    peak: int
    files: int
    size: int


def copies(schema: Path, size: int) -> FileDescriptorSet:
    """`size` files: the set, and then copies of it in `copy1.`, `copy2.` and so on."""
    result = read_set(schema)
    originals = list(result.file)
    # Two options cannot have one number, so all copies use the same ones.
    shared: set[str] = set()
    for file in reversed(originals):
        if file.extension or file.name in shared or file.package == "google.protobuf":
            shared.update([file.name, *file.dependency])
    own = [file for file in originals if file.name not in shared]
    types = {f".{item.name}" for file in own for item in declarations(file)}
    for copy, file in ((f"copy{n}", file) for n in count(1) for file in own):
        if len(result.file) >= size:
            break
        result.file.append(file)
        _rename(result.file[-1], copy, shared, types)
    return result


def _rename(
    file: FileDescriptorProto, copy: str, shared: set[str], types: set[str]
) -> None:
    file.name = f"{copy}/{file.name}"
    file.package = f"{copy}.{file.package}"
    file.dependency[:] = [n if n in shared else f"{copy}/{n}" for n in file.dependency]
    for item in declarations(file):
        for attribute in references(item.node):
            if (name := getattr(item.node, attribute)) in types:
                setattr(item.node, attribute, f".{copy}{name}")


def _watched(workspace: Workspace, schema: Path) -> tuple[float, int]:
    """A run's seconds, and its peak memory."""
    watcher = Path(__file__).with_name("peak_memory.py")
    command: Command = [workspace.python, "-P", watcher, f"--cap={_CAP}"]
    start = time.perf_counter()
    peak = int(run([*command, *our_command(schema, schema.parent)]))
    return time.perf_counter() - start, peak


def _generate(workspace: Workspace, size: int) -> Result:
    progress(f"Generating {size:,} files")
    schema = emptied(_SCRATCH) / "apis.binpb"
    try:
        files = copies(workspace.corpus / "google-apis.binpb", size)
        schema.write_bytes(files.SerializeToString())
        del files
        cold, first_peak = _watched(workspace, schema)
        unchanged, second_peak = _watched(workspace, schema)
        script = (
            "from generated.copy1.google.pubsub.v1 import Topic\n"
            "print(Topic(name='t').to_bytes())"
        )
        answer = run([sys.executable, "-B", "-c", script], cwd=_SCRATCH)
        check("a copy's message", answer.strip(), r"b'\n\x01t'")
        written = (path for path in (_SCRATCH / "generated").rglob("*"))
        sizes = [path.stat().st_size for path in written if path.is_file()]
    finally:
        shutil.rmtree(_SCRATCH)
    return Result(cold, unchanged, max(first_peak, second_peak), len(sizes), sum(sizes))


def measure(workspace: Workspace) -> Iterator[Table]:
    small, large = (_generate(workspace, size) for size in (_SMALL, _LARGE))
    table = Table(
        "Scale",
        "`google-apis.binpb` and copies of it under other package names, with stubs and "
        "docs; one run each. Memory is the peak of the sum over all processes, and each "
        f"is capped at {_CAP / 1e9:.0f} GB of address space.",
        [f"{_SMALL:,} files", f"{_LARGE:,} files", "result", "limit"],
    )
    label = "Cold, and its growth"
    times = duration(small.cold), duration(large.cold)
    table.add(label, *times, *table.judge(label, large.cold / small.cold, 12))
    label = "Nothing changed, against cold"
    times = duration(small.unchanged), duration(large.unchanged)
    share = max(each.unchanged / each.cold for each in (small, large))
    table.add(label, *times, *table.judge(label, share, 1 / 5))
    label = "Peak memory"
    peaks = (f"{each.peak / 1e6:,.0f} MB" for each in (small, large))
    table.add(label, *peaks, *table.judge(label, large.peak / 1e6, 1500, " MB"))
    outputs = (f"{r.size / 1e6:,.0f} MB in {r.files:,} files" for r in (small, large))
    table.add("Output", *outputs, ABSENT, ABSENT)
    yield table
