"""Generating large APIs, with stubs and docs."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from google.protobuf.descriptor_pb2 import DescriptorProto, FieldDescriptorProto

from .processes import progress, run
from .report import ABSENT, Table, duration, figure
from .timing import best, check
from .workspace import BUILD, Library, Workspace, emptied, our_command, read_set

_SCRATCH = BUILD / "generation"
# One of the largest files of the set, and one that many others import.
_EDITED = "envoy/config/route/v3/route_components.proto"
_NEW_FIELD = "added_by_the_benchmark"
_PEERS = {
    Library.PB2: "`_pb2` and mypy-protobuf",
    Library.BETTERPROTO: "betterproto2",
}


def _count(messages: Iterable[DescriptorProto]) -> int:
    return sum(
        len(message.field) + _count(message.nested_type)
        for message in messages
        if not message.options.map_entry
    )


def _fields(schema: Path) -> int:
    return sum(_count(file.message_type) for file in read_set(schema).file)


def _with_one_more_field(schema: Path) -> bytes:
    files = read_set(schema)
    (file,) = (file for file in files.file if file.name == _EDITED)
    file.message_type[0].field.add(
        name=_NEW_FIELD,
        number=9999,
        type=FieldDescriptorProto.TYPE_STRING,
        label=FieldDescriptorProto.LABEL_OPTIONAL,
    )
    return files.SerializeToString()


def _ours_on_envoy(workspace: Workspace) -> dict[str, float]:
    """A cold run, then one with nothing changed, then one after an edit."""
    folder = emptied(_SCRATCH / "envoy")
    schema = folder / "envoy.binpb"
    schema.write_bytes(workspace.envoy.read_bytes())
    times = {
        state: workspace.generate(Library.OURS, schema, folder)
        for state in ("cold", "unchanged")
    }
    schema.write_bytes(_with_one_more_field(schema))
    times["edited"] = workspace.generate(Library.OURS, schema, folder)
    script = (
        "import generated.envoy.config.route.v3 as route\n"
        f"print(route.VirtualHost({_NEW_FIELD}='here').{_NEW_FIELD})"
    )
    answer = run([workspace.python, "-c", script], cwd=folder)
    check("the field added to Envoy", answer.strip(), "here")
    return times


def measure(workspace: Workspace) -> Iterator[Table]:
    envoy, compute = workspace.envoy, workspace.corpus / "google-compute.binpb"
    runs: list[dict[str, float]] = []

    def cold(library: Library, schema: Path) -> float:
        progress(f"Generating {schema.name} with {library}")
        return workspace.generate(library, schema, emptied(_SCRATCH / "cold"))

    def ours() -> float:
        progress(f"Generating {envoy.name} three times with {Library.OURS}")
        runs.append(_ours_on_envoy(workspace))
        return runs[-1]["cold"]

    rounds = workspace.rounds(5)
    times = best(
        {
            "ours": ours,
            "peer": lambda: cold(Library.PROTOBUF_PY, envoy),
            "compute": lambda: cold(Library.OURS, compute),
        },
        rounds,
    )
    progress("Measuring peak memory")
    watcher = Path(__file__).with_name("peak_memory.py")
    command = our_command(compute, emptied(_SCRATCH / "cold"))
    peak = int(run([workspace.python, "-P", watcher, *command]))

    envoy_fields, compute_fields = _fields(envoy), _fields(compute)
    table = Table(
        "Generation",
        f"Wall time of the whole command; best of {rounds}, interleaved. protobuilders "
        "also writes stubs and docs, and uses up to 8 cores. The edit adds a field to "
        f"`{Path(_EDITED).name}`. Envoy has {envoy_fields:,} fields and Compute "
        f"{compute_fields:,}. Memory is the sum over all of a run's processes, sampled "
        "in a separate run.",
        ["time", "against", "result", "limit"],
    )

    def add(label: str, time: float, against: str, base: float, limit: float) -> None:
        table.add(
            label, duration(time), against, *table.judge(label, time / base, limit)
        )

    add("Envoy, cold", times["ours"], "protoc-gen-py", times["peer"], 1)
    for state, label, limit in (
        ("unchanged", "nothing", 0.07),
        ("edited", "one file", 0.4),
    ):
        time = min(each[state] for each in runs)
        add(f"Envoy, {label} changed", time, "cold", times["ours"], limit)
    at_envoys_rate = times["ours"] / envoy_fields * compute_fields
    add("Compute, cold", times["compute"], "Envoy, per field", at_envoys_rate, 1.5)
    label = "Compute, peak memory"
    table.add(label, ABSENT, ABSENT, *table.judge(label, peak / 1e6, 1000, " MB"))

    peers = {"protoc-gen-py": times["peer"]}
    if not workspace.baselines_only:
        peers |= {f"{name} (one run)": cold(lib, envoy) for lib, name in _PEERS.items()}
    for name, time in peers.items():
        ratio = figure(time / times["peer"])
        table.add(f"Envoy with {name}", duration(time), "protoc-gen-py", ratio, ABSENT)
    yield table
