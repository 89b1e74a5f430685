"""How fast `protobuilders-config build` checks and writes a fleet of Envoy configs."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import yaml

from .processes import ROOT, BenchmarkError, progress, run, timed
from .report import Table, duration, figure
from .workspace import BUILD, Library, Workspace, emptied

_CONFIGS, _LIMIT = 500, 10  # Seconds, which is 50 configs a second.
_EXAMPLE = ROOT / "examples" / "envoy"
_COMMAND = [sys.executable, "-P", "-m", "generator.config"]

_SERVICES = 'services = [Service(f"app{n}", f"/app{n}", 8090 + n) for n in range(3)] + SERVICES\n'
_FLEET = f"""from proxy import SERVICES, Service, proxy

{_SERVICES}
configs = {{f"zone-{{n}}.yaml": proxy(f"zone-{{n}}", services) for n in range({_CONFIGS})}}
"""


def _one_file(folder: Path) -> None:
    shutil.copy(_EXAMPLE / "proxy.py", folder)
    (folder / "fleet.py").write_text(_FLEET, "utf-8")


def _many_files(folder: Path) -> None:
    source = (_EXAMPLE / "proxy.py").read_text("utf-8") + _SERVICES
    for n in range(_CONFIGS):
        last = f'configs = {{"zone-{n}.yaml": proxy("zone-{n}", services)}}\n'
        (folder / f"zone_{n}.py").write_text(source + last, "utf-8")


def _lines_of_each(out: Path) -> int:
    """Also makes sure that each file is there, and is its own zone's."""
    for n in range(_CONFIGS):
        text = (out / f"zone-{n}.yaml").read_text("utf-8")
        if yaml.load(text, yaml.CSafeLoader)["node"]["id"] != f"edge-zone-{n}":
            raise BenchmarkError(f"{out}/zone-{n}.yaml is another zone's config")
    return text.count("\n")


def measure(workspace: Workspace) -> Iterator[Table]:
    project, rounds = workspace.code(Library.OURS, workspace.envoy), workspace.rounds(3)
    cache, out = emptied(BUILD / "fleet") / "mypy", BUILD / "fleet" / "out"
    rows = []
    for label, write, flags in [
        ("from one Python file", _one_file, []),
        ("from a Python file each", _many_files, []),
        ("from one file, with policies", _one_file, [_EXAMPLE / "policies.py"]),
    ]:
        progress(f"Building a fleet {label}")
        write(folder := emptied(BUILD / "fleet" / "configs"))
        command = [*_COMMAND, "build", str(folder), f"--out={out}"]
        command += [f"--policy={shutil.copy(file, folder)}" for file in flags]
        run(command, project, MYPY_CACHE_DIR=cache)
        samples = []
        for _ in range(rounds):
            shutil.rmtree(out)
            samples.append(timed(command, project, MYPY_CACHE_DIR=cache))
        rows.append((label, min(samples), None if flags else _LIMIT))
    table = Table(
        "Fleets",
        f"`build` of {_CONFIGS} Envoy configs, each {_lines_of_each(out)} lines of YAML, "
        "into an empty folder: mypy with a warm cache, the schema's rules, Envoy's own checks, and writing. "
        f"The last row adds the example's policies. Wall time, best of {rounds}.",
        ["configs a second", "each", "all", "limit"],
    )
    for label, seconds, limit in rows:
        cells = table.judge(f"a fleet {label}", seconds, limit, " s")
        table.add(
            label, figure(_CONFIGS / seconds), duration(seconds / _CONFIGS), *cells
        )
    yield table
