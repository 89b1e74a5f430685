"""Interleaved timing: many short, alternating samples, of which the best counts.

Other work on the machine can only add time, so the best sample is the steadiest.
"""

import json
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

from .processes import BenchmarkError, environment, progress
from .report import ABSENT, Table, duration, figure
from .workspace import Library, Workspace

Key = TypeVar("Key")

_SAMPLE_SECONDS = 0.002
# The sample before left the CPU's caches cold. That would weigh on a short sample, and
# the more the fewer loops it has, so an untimed one goes first.
_WARMED_SECONDS = 0.02
# What is slow stops early, once it has had this many samples and seconds.
_ENOUGH_SAMPLES, _ENOUGH_SECONDS = 3, 5


def best(
    samplers: Mapping[Key, Callable[[], float]], rounds: int, seconds: float = 1e9
) -> dict[Key, float]:
    """Each sampler's lowest result. They take turns, in alternating order."""
    samples: dict[Key, list[float]] = {key: [] for key in samplers}
    order = list(samplers)
    for _ in range(rounds):
        for key in order:
            taken = samples[key]
            if len(taken) < _ENOUGH_SAMPLES or sum(taken) < seconds:
                taken.append(samplers[key]())
        order.reverse()
    return {key: min(taken) for key, taken in samples.items()}


@dataclass(frozen=True)
class Snippet:
    """Code to time. `answer` is evaluated once, after `statement`, as a check."""

    setup: str
    statement: str
    answer: str


class Worker:
    """A process that imports from `folder` and times snippets."""

    def __init__(self, workspace: Workspace, folder: Path) -> None:
        self._folder = folder
        self._process = subprocess.Popen(
            [workspace.python, "-P", Path(__file__).with_name("worker.py")],
            env=environment({"PYTHONPATH": folder}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate()

    def _ask(self, *request: object) -> Any:
        assert self._process.stdin and self._process.stdout
        print(json.dumps(request), file=self._process.stdin, flush=True)
        if reply := self._process.stdout.readline():
            return json.loads(reply)
        raise BenchmarkError(f"the code in {self._folder} failed, as shown above")

    def define(self, code: Snippet, copies: int = 1) -> tuple[Callable[[], float], Any]:
        """A sampler of the seconds that one run takes, and the snippet's answer.

        The timed loop holds `copies` of the statement, to hide its own cost.
        """
        number, answer = self._ask(
            "define", code.setup, code.statement, code.answer, copies
        )
        loops = 1
        while (
            self._ask("time", number, loops) < _SAMPLE_SECONDS
            # Again, in case that was a pause.
            or (seconds := self._ask("time", number, loops)) < _SAMPLE_SECONDS
        ):
            loops *= 2
        request = "time", number, loops, seconds < _WARMED_SECONDS
        return lambda: self._ask(*request) / (loops * copies), answer


@dataclass(frozen=True)
class Case:
    """One task, in the idiom of each library that can do it."""

    label: str
    limit: float | None
    snippets: Mapping[Library, Snippet]
    expected: object
    decode: Callable[[Any], object] = lambda answer: answer
    copies: int = 1


def check(label: str, answer: object, expected: object) -> None:
    if answer != expected:
        raise BenchmarkError(f"{label}: got {answer!r:.500}, not {expected!r:.500}")


def time_cases(
    workspace: Workspace, schema: Path, cases: Sequence[Case], rounds: int
) -> list[dict[Library, float]]:
    """The seconds that each case takes in each library, once its answer is right."""
    samplers: dict[tuple[int, Library], Callable[[], float]] = {}
    with ExitStack() as stack:
        workers = {
            library: stack.enter_context(
                Worker(workspace, workspace.code(library, schema))
            )
            for library in workspace.libraries
            if any(library in case.snippets for case in cases)
        }
        for index, case in enumerate(cases):
            progress(f"Checking: {case.label}")
            for library, worker in workers.items():
                if snippet := case.snippets.get(library):
                    sampler, answer = worker.define(snippet, case.copies)
                    label = f"{case.label}, with {library}"
                    check(label, case.decode(answer), case.expected)
                    samplers[index, library] = sampler
        progress("Timing")
        times = best(samplers, rounds, _ENOUGH_SECONDS)
    return [
        {library: time for (at, library), time in times.items() if at == index}
        for index in range(len(cases))
    ]


def time_in_three_processes(
    workspace: Workspace, schema: Path, cases: Sequence[Case], rounds: int
) -> list[dict[Library, float]]:
    """For short cases, which a process's layout in memory can slow by a tenth."""
    runs = [time_cases(workspace, schema, cases, -(-rounds // 3)) for _ in range(3)]
    return [
        {library: min(times[library] for times in case) for library in case[0]}
        for case in zip(*runs, strict=True)
    ]


def ratio_table(
    title: str,
    method: str,
    rows: Sequence[tuple[str, float | None]],
    times: Sequence[Mapping[Library, float]],
) -> Table:
    """Times as multiples of `_pb2`'s. `rows` are labels with their limits."""
    peers = [
        library
        for library in Library
        if library not in (Library.OURS, Library.PB2)
        and any(library in row for row in times)
    ]
    table = Table(title, method, ["`_pb2`", Library.OURS, "limit", *peers])
    for (label, limit), row in zip(rows, times, strict=True):
        raw = row[Library.PB2]
        table.add(
            label,
            duration(raw),
            *table.judge(label, row[Library.OURS] / raw, limit),
            *(figure(row[peer] / raw) if peer in row else ABSENT for peer in peers),
        )
    return table
