"""Operations that copy a parsed message, or a part of one, on the job schema."""

from collections.abc import Iterator
from typing import Any

from google.protobuf import text_format

from .idioms import PARSE, module
from .report import Table
from .runtime import official_class
from .timing import Case, Snippet, ratio_table, time_in_three_processes
from .workspace import JOB, Library, Workspace

_JOB: dict[str, Any] = {
    "name": "train",
    "replicas": 4,
    "learning_rate": 0.01,
    "preemptible": True,
    "token": b"secret",
    "args": ["a", "b"],
    "ports": {"a": 1},
    "volumes": [{"path": f"/d/{n}"} for n in range(10)],
    "runtime": {"zone": "z", "resources": {"gpu": {"count": 8}}},
}
# A call alone may take a tenth more than it did when it copied at once.
_LIMITS = {
    "`replace`": 1.55,
    "`replace`, and serialize": 2.6,
    "`copy_from`": 1.65,
    "`copy_from`, and serialize": 1.2,
    "set a message": 2.5,
    "set a message, and serialize": 4.3,
    "set a list of ten": 1.4,
    "set a list of ten, and serialize": 2.3,
    "`repr`": 19.3,
}
# Our expression, what turns it into a message, what `_pb2` does to a new `result`, and
# the fields of the outcome.
_COPIES = {
    "`replace`": (
        "job.replace(replicas=3)",
        "",
        "result.CopyFrom(job); result.replicas = 3",
        _JOB | {"replicas": 3},
    ),
    "`copy_from`": (
        "Job.Builder().copy_from(job)",
        ".build()",
        "result.CopyFrom(job)",
        _JOB,
    ),
    "set a message": (
        "Job.Builder().set_runtime(runtime)",
        ".build()",
        "result.runtime.CopyFrom(runtime)",
        {"runtime": _JOB["runtime"]},
    ),
    "set a list of ten": (
        "Job.Builder().set_volumes(volumes)",
        ".build()",
        "result.volumes.extend(volumes)",
        {"volumes": _JOB["volumes"]},
    ),
}


def _cases(official: Any) -> Iterator[Case]:
    job = official(**_JOB)

    def snippet(library: Library, statement: str, answer: str) -> Snippet:
        setup = (
            f"from {module(library, 'demo.job', 'demo/job/job.proto')} import *\n"
            f"job = Job.{PARSE[library]}({job.SerializeToString()!r})\n"
            "runtime, volumes = job.runtime, list(job.volumes)"
        )
        return Snippet(setup, statement, answer)

    def parse(answer: str) -> object:
        if answer.startswith("name:"):  # `_pb2`'s `repr` is the text format.
            return text_format.Parse(answer, official())
        return official.FromString(bytes.fromhex(answer))

    def case(
        label: str, ours: tuple[str, str], theirs: tuple[str, str], expected: object
    ) -> Case:
        both = {Library.OURS: ours, Library.PB2: theirs}
        snippets = {library: snippet(library, *both[library]) for library in both}
        return Case(label, _LIMITS[label], snippets, expected, parse)

    for label, (ours, build, theirs, fields) in _COPIES.items():
        theirs = f"result = Job(); {theirs}"
        yield case(
            label,
            (f"result = {ours}", f"result{build}.to_bytes()"),
            (theirs, "result.SerializeToString()"),
            official(**fields),
        )
        yield case(
            f"{label}, and serialize",
            (f"data = {ours}{build}.to_bytes()", "data"),
            (f"{theirs}; data = result.SerializeToString()", "data"),
            official(**fields),
        )
    statement = "text = repr(job)"
    yield case("`repr`", (statement, "eval(text).to_bytes()"), (statement, "text"), job)


def measure(workspace: Workspace) -> Iterator[Table]:
    cases = list(_cases(official_class(workspace)))
    rounds = workspace.rounds(150)
    yield ratio_table(
        "Copies",
        f"Multiples of `_pb2`'s CPU time; best of {rounds} interleaved samples, from three "
        "processes for each library. The source is a parsed job with nine fields set and "
        "13 sub-messages, and the target a new builder, or for `_pb2` a new message. "
        "`_pb2` copies at once. We put the copy off until something needs it, so a row "
        "for a call alone times only its checks. The row after it adds `build()` and "
        "`to_bytes()`, and so includes the copy.",
        [(case.label, case.limit) for case in cases],
        time_in_three_processes(workspace, JOB, cases, rounds),
    )
