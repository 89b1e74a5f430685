"""Measures protobuilders beside other protobuf libraries and prints Markdown."""

import argparse
import os
import platform
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from . import (
    bulk,
    check_speed,
    commands,
    copies,
    edits,
    files,
    fleet,
    generation,
    growth,
    imports,
    jobs,
    large,
    memory,
    rules,
    runtime,
    scale,
    typecheck,
)
from .processes import BenchmarkError
from .report import Table
from .workspace import Workspace, pinned_versions

SECTIONS: dict[str, Callable[[Workspace], Iterator[Table]]] = {
    "runtime": runtime.measure,
    "copies": copies.measure,
    "jobs": jobs.measure,
    "large": large.measure,
    "bulk": bulk.measure,
    "files": files.measure,
    "edits": edits.measure,
    "rules": rules.measure,
    "fleet": fleet.measure,
    "commands": commands.measure,
    "check": check_speed.measure,
    "import": imports.measure,
    "generation": generation.measure,
    "scale": scale.measure,
    "growth": growth.measure,
    "memory": memory.measure,
    "mypy": typecheck.measure,
}
NEED_CORPUS = (
    "jobs",
    "fleet",
    "commands",
    "check",
    "rules",
    "files",
    "edits",
    "import",
    "generation",
    "scale",
    "mypy",
)
NAMED_VERSIONS = (
    "protobuf",
    "protobuf-py",
    "proto-plus",
    "betterproto2",
    "mypy-protobuf",
    "mypy",
)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description=__doc__,
        epilog=f"The sections {', '.join(NEED_CORPUS)} read real schemas from the "
        "folder that PROTOBUILDERS_CORPUS names. Exits 1 if a limit is missed, and "
        "2 if something could not be measured.",
    )
    parser.add_argument(
        "sections",
        nargs="*",
        metavar="SECTION",
        help=f"any of {', '.join(SECTIONS)} (default: all)",
    )
    parser.add_argument(
        "--baselines-only",
        action="store_true",
        help="leave out the peers that no limit refers to",
    )
    parser.add_argument(
        "--effort",
        type=float,
        default=1,
        help="multiplies the number of rounds: 0.3 for a look, 3 on a busy machine",
    )
    return parser


def main() -> int:
    parser = _parser()
    args = parser.parse_intermixed_args()
    for name in args.sections:
        if name not in SECTIONS:
            parser.error(f"no section {name!r}; choose from {', '.join(SECTIONS)}")
    sections = args.sections or list(SECTIONS)
    corpus = Path(os.environ.get("PROTOBUILDERS_CORPUS", "")).resolve()
    if not (corpus / "envoy.binpb").is_file():
        if wanting := [name for name in sections if name in NEED_CORPUS]:
            others = " ".join(name for name in SECTIONS if name not in NEED_CORPUS)
            parser.error(
                f"for {', '.join(wanting)}, set PROTOBUILDERS_CORPUS to the folder "
                f"that holds envoy.binpb; these need no corpus: {others}"
            )

    versions = pinned_versions()
    print(
        f"Python {platform.python_version()} on {platform.system()} "
        f"{platform.machine()}, {os.cpu_count()} cores; "
        + ", ".join(f"{name} {versions[name]}" for name in NAMED_VERSIONS)
        + ".\n"
    )
    missed: list[str] = []
    try:
        workspace = Workspace(corpus, args.effort, args.baselines_only)
        for name in sections:
            for table in SECTIONS[name](workspace):
                print(table, flush=True)
                missed += table.missed
    except BenchmarkError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print("Missed: " + "; ".join(missed) if missed else "No limit was missed.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
