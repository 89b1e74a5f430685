"""The tools that go over a whole config, at one size and at ten times that size."""

from collections.abc import Callable, Iterator

import yaml

from .files import routes_config
from .processes import progress
from .report import Table, duration
from .timing import Snippet, Worker, best, check
from .workspace import BUILD, Library, Workspace, emptied

_ROUTES = 300
_LIMIT = 15  # Linear, with room for noise.
_FORMATS = {"YAML": "yaml", "text": "txtpb", "JSON": "json"}

_SETUP = """
from datetime import timedelta
from pathlib import Path
from generated.envoy.config.bootstrap.v3 import Bootstrap
from generated.envoy.config.route.v3 import RouteAction
from generated.protobuilders import diff, edit_all, find_all, load, overlay, save
from generated.protobuilders import override, to_source

source = Path({source!r})
# With names all the way down, an overlay has to visit every route.
at = "static_resources.listeners[0]"
config = override(load(Bootstrap, source), [at + ".name=a", at + ".filter_chains[0].name=a"])
def slower(action):
    return action.replace(timeout=timedelta(seconds=30), prefix_rewrite="/")
changed = edit_all(config, RouteAction, slower)
def count(message):
    return sum(a.prefix_rewrite == "/" for _, a in find_all(message, RouteAction))
"""
_IN_PLACE = """
path = source.with_name("edited." + suffix)
save(config, path)
data = path.read_bytes()
if suffix != "json":
    data = data.replace(b"\\n", b"  # why\\n")
"""
# Each answer is the number of routes.
_TOOLS = {
    "`to_source`": ("text = to_source(config)", "text.count('RouteAction(')"),
    "`diff`": ("found = diff(config, changed)", "len(found) // 2"),
    "`edit_all`": ("new = edit_all(config, RouteAction, slower)", "count(new)"),
    "`overlay`": ("new = overlay(config, changed)", "count(new)"),
}


def _snippets(setup: str) -> dict[str, Snippet]:
    found = {label: Snippet(setup, *code) for label, code in _TOOLS.items()}
    for title, suffix in _FORMATS.items():
        found[f"edit {title} in place"] = Snippet(
            f"{setup}suffix = {suffix!r}{_IN_PLACE}",
            "path.write_bytes(data)\nsave(changed, path, keep_comments=True)",
            "count(load(Bootstrap, path))",
        )
    return found


def measure(workspace: Workspace) -> Iterator[Table]:
    rounds = workspace.rounds(3)
    samplers: dict[tuple[str, int], Callable[[], float]] = {}
    with Worker(workspace, workspace.code(Library.OURS, workspace.envoy)) as worker:
        for routes in (_ROUTES, 10 * _ROUTES):
            source = emptied(BUILD / "edits" / str(routes)) / "source.yaml"
            source.write_text(yaml.safe_dump(routes_config(routes)))
            for label, snippet in _snippets(_SETUP.format(source=str(source))).items():
                progress(f"Checking: {label}, {routes} routes")
                # Or only a short sample could slip between pauses and collections.
                copies = 10 * _ROUTES // routes
                samplers[label, routes], answer = worker.define(snippet, copies)
                check(label, answer, routes)
        progress("Timing")
        times = best(samplers, rounds)
    table = Table(
        "Tools on a large config",
        "CPU time on an Envoy config in which every route changes: a ratio of 10 is "
        "linear, and 100 is quadratic. The edited text and YAML files have a comment "
        f"on every line. Best of {rounds} interleaved samples, each of which is one run "
        "on the large config or ten on the small one.",
        [f"{_ROUTES} routes", f"{10 * _ROUTES:,} routes", "ratio", "limit"],
    )
    for (label, routes), small in times.items():
        if large := times.get((label, 10 * routes)):
            verdict = table.judge(label, large / small, _LIMIT)
            table.add(label, duration(small), duration(large), *verdict)
    yield table
