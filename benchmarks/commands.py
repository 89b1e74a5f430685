"""How fast `protobuilders-config` checks, edits and upgrades a repository of files."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from .processes import BenchmarkError, progress, run, timed
from .report import Table, duration
from .workspace import BUILD, Workspace, emptied

_COMMAND = [sys.executable, "-P", "-m", "generator.config"]
_FOLDER = BUILD / "commands"
_SCHEMA = """
syntax = "proto3";
package repo;
message Model { string name = 1; int32 max_batch = 2; repeated Tensor input = 3; }
message Tensor { string name = 1; repeated int64 dims = 2; }
message Probe { string name = 1; int32 timeout_ms = 2; map<string, string> labels = 3; }
message Service { string name = 1; repeated Route routes = 2; }
message Route { string prefix = 1; string host = 2; int32 retries = 3; }
"""
_TABLE = """
inputs = ["protos"]
files = [
  { match = ["models/*/config.pbtxt"], type = "repo.Model" },
  { match = ["probes/**/*.json"], type = "repo.Probe" },
  { match = ["deploy/*.yaml"], when = { kind = "Service" }, at = "spec", type = "repo.Service" },
]
"""
_MODEL = (
    'name: "m{0}"\nmax_batch: 8\n'
    + 'input {{\n  name: "x"  # Its input.\n  dims: [1, {0}]\n}}\n' * 10
)
_PROBE = (
    '{{\n  "name": "p{0}",\n  "timeoutMs": 500,\n  "labels": {{"zone": "z{0}"}}\n}}\n'
)
_SERVICE = "kind: Other\n---\nkind: Service\nspec:\n  name: s{0}\n  routes:\n"
_SERVICE += "  - prefix: /{0}  # A route.\n    host: h{0}\n    retries: 2\n" * 10
_FILES = [
    ("models/{}/config.pbtxt", _MODEL),
    ("probes/{}.json", _PROBE),
    ("deploy/{}.yaml", _SERVICE),
]

# What an Envoy config of some years ago has in it.
_OLD_ENVOY = {
    "admin:\n": "admin:\n  access_log_path: /dev/null  # No log.\n",
    "    lb_policy:": "    # gRPC needs this.\n    http2_protocol_options: {}\n    lb_policy:",
}


def _write(folder: Path, files: dict[str, str]) -> Path:
    emptied(folder)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def _repository(count: int) -> Path:
    files = {"protos/repo.proto": _SCHEMA, "protobuilders.toml": _TABLE}
    for number in range(count):
        name, text = _FILES[number % 3]
        files[name.format(number)] = text.format(number)
    return _write(_FOLDER / "repo", files)


def _time(folder: Path, *arguments: str) -> float:
    return timed([*_COMMAND, *arguments], folder, XDG_CACHE_HOME=_FOLDER / "cache")


def _require(folder: Path, ending: str, *arguments: str) -> None:
    output = run([*_COMMAND, *arguments], folder, XDG_CACHE_HOME=_FOLDER / "cache")
    if not output.rstrip().endswith(ending):
        raise BenchmarkError(f"expected {ending!r} of {arguments}, got {output[-300:]}")


def _checks(rounds: int) -> Iterator[tuple[str, float, str, float, float | None]]:
    folder, cold = _repository(500), []
    for _ in range(rounds):
        shutil.rmtree(_FOLDER / "cache", ignore_errors=True)
        cold.append(_time(folder, "check"))
    _require(folder, "500 files checked, no errors.", "check")
    warm = min(_time(folder, "check") for _ in range(rounds))
    yield "`check` 500 files, cold cache", min(cold), "warm", warm, None
    folder = _repository(5000)
    _require(folder, "5,000 files checked, no errors.", "check")
    large = min(_time(folder, "check") for _ in range(rounds))
    yield "`check` 5,000 files, warm", large, "500 files", warm, 10


def _renames(rounds: int) -> tuple[float, float]:
    checks, upgrades = [], []
    for _ in range(rounds + 1):  # The first fills the cache.
        folder = _repository(500)
        shutil.copytree(folder / "protos", folder / "old")
        renamed = _SCHEMA.replace("string name", "string title")
        (folder / "protos/repo.proto").write_text(renamed, "utf-8")
        upgrades.append(_time(folder, "upgrade", "--old-schema=old"))
        checks.append(_time(folder, "check"))
    return min(upgrades), min(checks)


def _envoy(
    workspace: Workspace, count: int, rounds: int, *command: str
) -> tuple[float, float]:
    """The times of a command on old Envoy configs, and of checking those."""
    text = (workspace.envoy.parent / "envoy-configs/local_ratelimit.yaml").read_text(
        "utf-8"
    )
    for old, new in _OLD_ENVOY.items():
        text = text.replace(old, new)
    flags = f"--schema={workspace.envoy}", "--type=envoy.config.bootstrap.v3.Bootstrap"
    checks, edits = [], []
    for _ in range(rounds):
        folder = _write(_FOLDER / "envoy", {f"{n}.yaml": text for n in range(count)})
        _require(folder, "warnings.", "check", "0.yaml", *flags)
        checks.append(_time(folder, "check", ".", *flags))
        edits.append(_time(folder, command[0], ".", *command[1:], *flags))
        if (folder / "0.yaml").read_text("utf-8") == text:
            raise BenchmarkError(f"{command[0]} changed nothing")
    return min(edits), min(checks)


def measure(workspace: Workspace) -> Iterator[Table]:
    rounds, more_rounds = workspace.rounds(3), workspace.rounds(9)
    progress("Checking and editing repositories")
    rows = [*_checks(rounds)]
    assignment = "static_resources.clusters[*].connect_timeout=7s"
    for label, (seconds, base), limit in [
        (
            "`set` in 40 Envoy files",
            _envoy(workspace, 40, rounds, "set", assignment),
            2.5,
        ),
        ("`upgrade` 500 files by numbers", _renames(more_rounds), 3),
        ("`upgrade` 500 Envoy files", _envoy(workspace, 500, rounds, "upgrade"), 3),
    ]:
        rows.append((label, seconds, "`check`", base, limit))
    table = Table(
        "A repository of files",
        f"Wall time of one command without a generated package; best of {rounds}, "
        f"or of {more_rounds} for the upgrade by numbers, which varies most. The "
        "files are text, JSON and YAML of three types, listed in a table of files. Each "
        "Envoy file has about 135 lines, and deprecated fields with comments.",
        ["time", "against", "its time", "ratio", "limit"],
    )
    for label, seconds, against, base, most in rows:
        cells = table.judge(label, seconds / base, most)
        table.add(label, duration(seconds), against, duration(base), *cells)
    yield table
