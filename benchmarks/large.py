"""Passes over a large message, in the shape of an ONNX model."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

from .idioms import PARSE, module, serialize
from .processes import run
from .report import ABSENT, Table, duration
from .timing import check
from .workspace import BUILD, Library, Workspace

_SCHEMA = Path(__file__).parent / "schemas" / "model"
_PROCESSES = 8

# Of each ten nodes, one has the first of these types and one the second.
_MAKE = """
from model_pb2 import Model
model = Model()
for n in range({nodes}):
    kind = ["{removed}", "LeakyRelu", *["Add"] * 8][n % 10]
    node = model.graph.node.add(name=f"n{{n}}", op_type=kind, input=[f"t{{n}}"], output=[f"t{{n + 1}}"])
    if kind == "LeakyRelu":
        node.attribute.add(name="alpha", f=0.5)
    if n % 50 == 0:
        model.graph.initializer.add(name=f"w{{n}}", raw_data=bytes([n % 251]) * 1_030_000)
open({path!r}, "wb").write(model.SerializeToString())
"""
_BY_INDEX = """
for i in reversed(range(len(graph.node))):
    if graph.node[i].op_type == "Identity":
        {remove}
"""
_PASSES = {
    "remove nodes by index": {
        Library.PB2: "graph = model.graph"
        + _BY_INDEX.format(remove="del graph.node[i]"),
        Library.OURS: "builder = model.to_builder()\ngraph = builder.graph_builder()"
        + _BY_INDEX.format(remove="graph.remove_node(i)")
        + "model = builder.build()",
    },
    "rename, remove and edit": {
        Library.PB2: "graph = model.graph"
        + _BY_INDEX.format(remove="del graph.node[i]")
        + """for node in graph.node:
    node.name = "opt/" + node.name
    if node.op_type == "LeakyRelu":
        node.attribute[0].f = 0.25
""",
        Library.OURS: """builder = model.to_builder()
graph = builder.graph_builder()
graph.remove_node_if(lambda node: node.op_type == "Identity")
for node in graph.node_builders():
    node.set_name("opt/" + node.name)
    if node.op_type == "LeakyRelu":
        node.attribute_builder(0).set_f(0.25)
model = builder.build()
""",
    },
}
_LIMITS = {"remove nodes by index": 100, "rename, remove and edit": 5}

# `_pb2` changes its message, so each sample parses anew, outside the timed part.
_SAMPLE = """
import gc, hashlib, resource, time
from {module} import Model
best = [1e9, 1e9]
for _ in range({rounds}):
    with open({path!r}, "rb") as file:
        data = file.read()
    gc.collect()
    start = time.process_time()
    model = Model.{parse}(data)
    parsed = time.process_time()
    def edit(model):
{edit}
        return model
    model = edit(model)
    edited = time.process_time()
    data = {serialize}
    best = [min(best[0], edited - parsed), min(best[1], time.process_time() - start)]
    digest = hashlib.sha256(data).hexdigest()
    del model, data
print(digest, *best, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024)
"""


_Case = tuple[str, Library, str]
"""A pass, a library and a model's file."""


class _Result(NamedTuple):
    digest: str
    edit: float
    whole: float
    memory: float


def _model(workspace: Workspace, nodes: int, removed: str) -> str:
    path = str(BUILD / f"model-{nodes}-{removed}.binpb")
    code = _MAKE.format(nodes=nodes, removed=removed, path=path)
    run(
        [workspace.python, "-P", "-c", code],
        PYTHONPATH=workspace.code(Library.PB2, _SCHEMA),
    )
    return path


def _sample(workspace: Workspace, label: str, library: Library, path: str) -> _Result:
    code = _SAMPLE.format(
        module=module(library, "nets", "model.proto"),
        rounds=workspace.rounds(3),
        path=path,
        parse=PARSE[library],
        edit=indent(_PASSES[label][library], " " * 8),
        serialize=serialize(library, "model", "Model"),
    )
    folder = workspace.code(library, _SCHEMA)
    digest, *figures = run(
        [workspace.python, "-P", "-c", code], PYTHONPATH=folder
    ).split()
    return _Result(digest, *map(float, figures))


def _best(workspace: Workspace, cases: list[_Case]) -> dict[_Case, _Result]:
    """All cases take turns, so that a busy half minute cannot spoil one of them."""
    runs = [[_sample(workspace, *case) for case in cases] for _ in range(_PROCESSES)]
    found = {}
    for case, *results in zip(cases, *runs, strict=True):
        digests, *figures = zip(*results, strict=True)
        found[case] = _Result(digests[0], *map(min, figures))
    return found


def measure(workspace: Workspace) -> Iterator[Table]:
    table = Table(
        "A large message",
        "A model in the shape of ONNX's, with 5,000 nodes and 103 MB of weights. A pass "
        "removes a tenth of the nodes, and the second also renames each node and edits a "
        "tenth. Ours includes `to_builder` and `build`. CPU time, best of "
        f"{_PROCESSES * workspace.rounds(3)}, interleaved; memory is the process's peak while it parses, edits "
        "and serializes. Growth is from 500 nodes to 5,000, with none to remove.",
        ["`_pb2`", Library.OURS, "figure", "limit"],
    )
    model = _model(workspace, 5000, "Identity")
    small, large = (_model(workspace, nodes, "Relu") for nodes in (500, 5000))
    sides = [(Library.PB2, model), *((Library.OURS, m) for m in (model, small, large))]
    found = _best(workspace, [(label, *side) for label in _LIMITS for side in sides])
    for label, limit in _LIMITS.items():
        theirs, ours, first, second = (found[label, *side] for side in sides)
        check(label, ours.digest, theirs.digest)
        rows = [
            (label, theirs.edit, ours.edit, limit),
            ("with parsing and serializing", theirs.whole, ours.whole, 2),
        ]
        for name, base, time, most in rows:
            table.add(
                name,
                duration(base),
                duration(time),
                *table.judge(name, time / base, most),
            )
        sizes = (f"{each.memory / 1e6:,.0f} MB" for each in (theirs, ours))
        table.add(
            "peak memory",
            *sizes,
            *table.judge(f"{label}: memory", ours.memory / theirs.memory, 1.2),
        )
        table.add(
            "growth",
            ABSENT,
            ABSENT,
            *table.judge(f"{label}: growth", second.edit / first.edit, 15),
        )
    yield table
