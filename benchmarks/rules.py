"""What `validate` costs beside the engine that it runs on."""

from collections.abc import Iterator
from functools import partial

from .envoy import PACKAGE, Configs
from .processes import run
from .report import ABSENT, Table, duration
from .timing import Snippet, Worker, best, check
from .workspace import Library, Workspace

_TO_BARE, _FIRST_SECONDS, _TO_A_TENTH = 3, 1, 15

_LOAD = f"""
from generated.{PACKAGE} import Bootstrap
from generated import protobuilders as pb
configs = [pb.load(Bootstrap, path) for path in paths]
"""
# The engine gets each config and each payload ready parsed, with translated rules.
_UNPACK = """
import protovalidate
from generated.protobuilders._messages.storage import raw_of
from generated.protobuilders._reflect.registry import REGISTRY
from generated.protobuilders._reflect.walk import walk
from generated.protobuilders._validation.rule_options import pgv_rules
from generated.protobuilders._validation.protovalidate_adapter import ProtovalidateAdapter
shadow = ProtovalidateAdapter(REGISTRY, pgv_rules, may_rename=True)
messages = [
    shadow.copy_of(node.raw.DESCRIPTOR).FromString(node.raw.SerializeToString())
    for config in configs
    for node in walk(raw_of(config))
    if node.field is None
]
validator = protovalidate.Validator()
"""
_BARE = "found = [validator.collect_violations(m) for m in messages]"
_OURS = "valid = [pb.validate(config) for config in configs]"
_FIRST = """
from time import process_time
start = process_time()
pb.validate(configs[0])
print(process_time() - start)
"""


def _repeated(setup: str, times: int, broken: bool) -> Snippet:
    """One config with the listeners and clusters of all, `times` times over."""
    edit = "pb.edit_all(c, Cluster, lambda x: x.replace(name=''))" if broken else "c"
    setup += f"""
from generated.envoy.config.cluster.v3 import Cluster
data = b"".join({edit}.to_bytes() for c in configs)
large = Bootstrap.from_bytes(data * {times})
"""
    expected = "len(large.static_resources.clusters)" if broken else "0"
    return Snippet(setup, "found = pb.violations(large)", f"len(found) == {expected}")


def measure(workspace: Workspace) -> Iterator[Table]:
    configs, folder = Configs(workspace), workspace.code(Library.OURS, workspace.envoy)
    setup = f"paths = {[str(path) for path in configs.paths]}{_LOAD}"
    snippets = {
        "bare": Snippet(setup + _UNPACK, _BARE, "len(found) > len(configs)"),
        "ours": Snippet(setup, _OURS, "valid == configs"),
    }
    for broken, label in enumerate(["valid", "broken"]):
        for times in (5, 50):
            snippets[f"{label} {times}"] = _repeated(setup, times, bool(broken))
    samplers, rounds = {}, workspace.rounds(30)
    with Worker(workspace, folder) as worker:
        for label, snippet in snippets.items():
            samplers[label], answer = worker.define(snippet)
            check(f"rules, {label}", answer, True)
        took = best(samplers, rounds, seconds=3)

    code = f"paths = [{str(configs.longest)!r}]{_LOAD}{_FIRST}"
    once = partial(run, [workspace.python, "-P", "-c", code], PYTHONPATH=folder)
    first = min(float(once()) for _ in range(workspace.rounds(5)))

    count = len(configs.paths)
    table = Table(
        "Rules",
        f"CPU time, best of up to {rounds} interleaved samples, on Envoy's {count} "
        "examples. Bare protovalidate gets each config and each `Any` payload in it "
        "ready parsed, with its rules already translated. The first call, in a new "
        "process, imports protovalidate and translates and compiles the rules. Growth "
        "is from 5 to 50 copies of all the examples in one config; where it is broken, "
        "every cluster lacks its name.",
        ["base", "time", "figure", "limit"],
    )
    rows = [
        (
            "`validate` an example, to bare protovalidate",
            "bare",
            "ours",
            count,
            _TO_BARE,
        ),
        ("ten times the size, valid", "valid 5", "valid 50", 1, _TO_A_TENTH),
        ("ten times the size, broken", "broken 5", "broken 50", 1, _TO_A_TENTH),
    ]
    for label, base, ours, share, limit in rows:
        cells = table.judge(label, took[ours] / took[base], limit)
        table.add(
            label, duration(took[base] / share), duration(took[ours] / share), *cells
        )
    label = "the first call"
    table.add(
        label, ABSENT, duration(first), *table.judge(label, first, _FIRST_SECONDS, " s")
    )
    yield table
