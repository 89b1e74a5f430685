"""Importing one class of a large package, in a new process each time."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .envoy import FILE, PACKAGE, Configs
from .idioms import PARSE, module
from .jobs import LIBRARIES
from .processes import progress, run
from .report import Table
from .timing import best, check, ratio_table
from .workspace import Library, Workspace

_SCRIPT = """
from time import perf_counter
start = perf_counter()
from {module} import Bootstrap
imported = perf_counter()
name = Bootstrap.{parse}({data!r}).static_resources.clusters[0].name
print(imported - start, perf_counter() - start, name)
"""
# The second row shows any work that a lazy import only puts off.
_ROWS = [("import `Bootstrap`", 1.5), ("import it, parse a config, read a field", None)]


def measure(workspace: Workspace) -> Iterator[Table]:
    configs = Configs(workspace)
    config = configs.merged([configs.longest])

    def sample(library: Library, folder: Path, row: int) -> float:
        script = _SCRIPT.format(
            module=module(library, PACKAGE, FILE),
            parse=PARSE[library],
            data=config.SerializeToString(),
        )
        *times, name = run([workspace.python, "-c", script], cwd=folder).split()
        check(f"import, with {library}", name, config.static_resources.clusters[0].name)
        return float(times[row])

    folders = {
        library: workspace.code(library, workspace.envoy)
        for library in LIBRARIES
        if library in workspace.libraries
    }
    progress("Timing imports")
    for library, folder in folders.items():
        sample(library, folder, 0)  # writes the bytecode
    rounds = workspace.rounds(25)
    samplers = {
        (row, library): partial(sample, library, folder, row)
        for row in range(len(_ROWS))
        for library, folder in folders.items()
    }
    times = best(samplers, rounds, seconds=4)
    yield ratio_table(
        "Import time",
        f"Multiples of `_pb2`'s time, on Envoy's API; best of up to {rounds} "
        "interleaved processes, with bytecode cached. The time includes importing the "
        "library's runtime, but not starting Python.",
        _ROWS,
        [{lib: times[row, lib] for lib in folders} for row in range(len(_ROWS))],
    )
