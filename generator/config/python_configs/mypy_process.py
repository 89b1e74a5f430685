"""Runs mypy in its own process, with a JSON request on stdin and the result on stdout.

mypy's own command would refuse two files of one name, and would not say which file
imports one that has errors.
"""

import json
import os
import sys

from mypy.build import BuildResult, build
from mypy.errors import CompileError
from mypy.main import process_options


def main() -> None:
    request = json.load(sys.stdin)
    sys.setrecursionlimit(2**14)  # As mypy's command does.
    sys.path += request["packages"]  # mypy looks for installed packages there.
    sources, options = process_options([*request["flags"], "--", *request["modules"]])
    for source in sources:
        source.module = request["modules"].get(source.path) or source.module
    answer: dict[str, object]
    try:
        result = build(sources, options)
    except CompileError as error:
        answer = {"lines": error.messages, "imports": None}
    else:
        answer = {"lines": result.errors, "imports": _imports(result)}
    print(json.dumps(answer), flush=True)
    os._exit(0)  # Freeing mypy's objects would take longer than a warm run.


def _imports(result: BuildResult) -> dict[str, list[str]]:
    """Returns the files that each file imports, if there are errors to assign."""
    states = result.graph if result.errors else {}
    paths = {name: os.path.abspath(s.path) for name, s in states.items() if s.path}
    return {
        path: [paths[other] for other in states[name].dependencies if other in paths]
        for name, path in paths.items()
    }
