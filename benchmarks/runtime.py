"""Single operations on the job schema."""

from collections.abc import Iterator
from typing import Any

from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message_factory import GetMessageClass

from .idioms import PARSE, module, serialize
from .processes import run
from .report import Table
from .timing import Case, Snippet, ratio_table, time_in_three_processes
from .workspace import BUILD, JOB, Library, Workspace, read_set

_FILE = "demo/job/job.proto"
_SCALARS = {
    "name": "train",
    "replicas": 4,
    "learning_rate": 0.01,
    "preemptible": True,
    "token": b"secret",
}
_VOLUMES = [{"path": f"/d/{n}", "read_only": n % 2 == 1} for n in range(100)]
_CONSTRUCT = f"Job({', '.join(f'{k}={v!r}' for k, v in _SCALARS.items())})"
_WALK = """
for volume in {}.volumes:
    path = volume.path
    read_only = volume.read_only
"""


def official_class(workspace: Workspace) -> Any:
    """`Job` in this process, to make the inputs and to read the outputs."""
    out = BUILD / "job.binpb"
    out.parent.mkdir(parents=True, exist_ok=True)
    protoc = ["-m", "grpc_tools.protoc", "--include_imports"]
    run([workspace.python, *protoc, f"-I{JOB}", f"-o{out}", _FILE])
    pool = DescriptorPool()
    for file in read_set(out).file:
        pool.Add(file)
    return GetMessageClass(pool.FindMessageTypeByName("demo.job.Job"))


def _setters(library: Library) -> str:
    if library is Library.PB2:
        return f"result = {_CONSTRUCT}"
    if library is Library.OURS:
        calls = "".join(f".set_{k}({v!r})" for k, v in _SCALARS.items())
        return f"result = Job.new_builder(){calls}.build()"
    return "result = Job()" + "".join(
        f"; result.{k} = {v!r}" for k, v in _SCALARS.items()
    )


def _cases(official: Any) -> list[Case]:
    small = official(**_SCALARS)
    large = official(
        **_SCALARS, volumes=_VOLUMES, runtime={"resources": {"gpu": {"count": 8}}}
    )
    walked = [100, *_VOLUMES[-1].values()]

    def case(
        label: str, limit: float, statement: str, answer: str, expected: object
    ) -> Case:
        snippets = {}
        for library in Library:
            parse = f"Job.{PARSE[library]}(data)"
            spellings = {
                "parse": parse,
                "setters": _setters(library),
                "job_bytes": serialize(library, "job", "Job"),
                "result_bytes": serialize(library, "result", "Job"),
            }
            setup = (
                f"from {module(library, 'demo.job', _FILE)} import Job\n"
                f"data = {large.SerializeToString()!r}\n"
                f"job = {parse}"
            )
            snippets[library] = Snippet(
                setup, statement.format(**spellings), answer.format(**spellings)
            )

        def decode(answer: Any) -> object:
            if isinstance(expected, official):
                return official.FromString(bytes.fromhex(answer))
            return answer

        # A read takes no longer than a turn of the timing loop.
        copies = 20 if label.startswith("read") else 1
        return Case(label, limit, snippets, expected, decode, copies)

    built = "{result_bytes}"
    last = "len(job.volumes), path, read_only"
    deep = "job.runtime.resources.gpu.count"
    return [
        case("parse 100 sub-messages", 1.2, "result = {parse}", built, large),
        case("serialize 100 sub-messages", 1.2, "out = {job_bytes}", "out", large),
        case("read a scalar", 2.5, "value = job.replicas", "value", 4),
        case(f"read `{deep}` again", 1.0, f"value = {deep}", "value", 8),
        case("walk a list of 100 again", 1.0, _WALK.format("job"), last, walked),
        case("parse, then walk it once", 2.5, _WALK.format("{parse}"), last, walked),
        case(
            "construct with five scalars", 2.2, f"result = {_CONSTRUCT}", built, small
        ),
        case("five setters and `build()`", 2.2, "{setters}", built, small),
        case(
            "the same, and serialize",
            1.8,
            "{setters}; out = {result_bytes}",
            "out",
            small,
        ),
    ]


def measure(workspace: Workspace) -> Iterator[Table]:
    cases = _cases(official_class(workspace))
    rounds = workspace.rounds(150)
    yield ratio_table(
        "Run time",
        f"Multiples of `_pb2`'s CPU time, on the job schema; best of {rounds} interleaved "
        "samples of a few milliseconds, from three processes for each library, with the "
        "garbage collector on. Here and below, a sample under 20 ms follows an untimed "
        "one, which warms the CPU's caches. A walk reads two fields of each element. In "
        "the last two rows `_pb2` uses its constructor, and the other peers, which have no "
        "builders, assign five attributes.",
        [(case.label, case.limit) for case in cases],
        time_in_three_processes(workspace, JOB, cases, rounds),
    )
