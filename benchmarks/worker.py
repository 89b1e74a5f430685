"""Times snippets of code on request. Runs as a script in the peers' environment.

Each library gets a process of its own, so none pays for another's heap and no two
share protobuf's default pool. Requests and replies are lines of JSON.
"""

import gc
import json
import sys
import timeit
from time import process_time
from typing import Any

_timers: list[timeit.Timer] = []


def define(setup: str, statement: str, answer: str, copies: int) -> tuple[int, Any]:
    """Runs a snippet once. Returns its number and the value of `answer`."""
    names: dict[str, Any] = {"gc": gc}
    exec(setup, names)
    trial = dict(names)
    exec(statement, trial)
    # timeit stops the collector, which would flatter whoever allocates most.
    body = "\n".join([statement] * copies)
    # CPU time: on a busy machine, a long sample waits for a core and a short one not.
    _timers.append(timeit.Timer(body, "gc.enable()", process_time, names))
    return len(_timers) - 1, eval(answer, trial)


def time(snippet: int, loops: int, warmed: bool = False) -> float:
    if warmed:
        _timers[snippet].timeit(loops)
    return _timers[snippet].timeit(loops)


if __name__ == "__main__":
    for line in sys.stdin:
        action, *arguments = json.loads(line)
        reply = define(*arguments) if action == "define" else time(*arguments)
        print(json.dumps(reply, default=bytes.hex), flush=True)
