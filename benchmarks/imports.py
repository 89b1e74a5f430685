"""Importing one class of a large package, in a new process each time."""

from collections import defaultdict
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
    in_use: dict[Library, list[float]] = defaultdict(list)

    def sample(library: Library, folder: Path) -> float:
        script = _SCRIPT.format(
            module=module(library, PACKAGE, FILE),
            parse=PARSE[library],
            data=config.SerializeToString(),
        )
        output = run([workspace.python, "-c", script], cwd=folder)
        imported, used, name = output.split()
        check(f"import, with {library}", name, config.static_resources.clusters[0].name)
        in_use[library].append(float(used))
        return float(imported)

    folders = {
        library: workspace.code(library, workspace.envoy)
        for library in LIBRARIES
        if library in workspace.libraries
    }
    progress("Timing imports")
    for library, folder in folders.items():
        sample(library, folder)  # writes the bytecode
    rounds = workspace.rounds(30)
    samplers = {lib: partial(sample, lib, folder) for lib, folder in folders.items()}
    times = best(samplers, rounds, seconds=4)
    yield ratio_table(
        "Import time",
        f"Multiples of `_pb2`'s time, on Envoy's API; best of up to {rounds} "
        "interleaved processes, with bytecode cached. The time includes importing the "
        "library's runtime, but not starting Python.",
        _ROWS,
        [times, {library: min(used) for library, used in in_use.items()}],
    )
