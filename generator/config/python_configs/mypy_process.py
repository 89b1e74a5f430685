"""One run of mypy, as a process of its own: a request on stdin, the answer on stdout.

mypy's command would refuse two files of one name, and would not say which file imports
a faulty one.
"""

import json
import os
import sys

from mypy.build import BuildResult, build
from mypy.errors import CompileError
from mypy.main import process_options


def main() -> None:
    request = json.load(sys.stdin)
    sys.setrecursionlimit(2**14)  # as mypy's command does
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
    """The files that each file imports; needed only to blame one."""
    states = result.graph if result.errors else {}
    paths = {name: os.path.abspath(s.path) for name, s in states.items() if s.path}
    return {
        path: [paths[other] for other in states[name].dependencies if other in paths]
        for name, path in paths.items()
    }
