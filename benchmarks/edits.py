"""The tools that go over a whole config: how they scale, and what an edit costs."""

from collections.abc import Callable, Iterator

import yaml

from .files import routes_config
from .processes import progress
from .report import Table, duration
from .timing import Snippet, Worker, best, check
from .workspace import BUILD, Library, Workspace, emptied

_ROUTES = 300
_LIMIT = 15  # Linear, with room for noise.
_IN_PLACE_LIMIT = 3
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
_EDIT = "save(changed, path, keep_comments=True)"
_REWRITE = "load(Bootstrap, path)\nsave(changed, path)"
# Each answer is the number of routes.
_TOOLS = {
    "`to_source`": ("text = to_source(config)", "text.count('RouteAction(')"),
    "`diff`": ("found = diff(config, changed)", "len(found) // 2"),
    "`edit_all`": ("new = edit_all(config, RouteAction, slower)", "count(new)"),
    "`overlay`": ("new = overlay(config, changed)", "count(new)"),
}


def _in_place(setup: str, suffix: str, statement: str) -> Snippet:
    return Snippet(
        f"{setup}suffix = {suffix!r}{_IN_PLACE}",
        f"path.write_bytes(data)\n{statement}",
        "count(load(Bootstrap, path))",
    )


def _snippets(setup: str) -> dict[str, Snippet]:
    found = {label: Snippet(setup, *code) for label, code in _TOOLS.items()}
    for title, suffix in _FORMATS.items():
        found[f"edit {title} in place"] = _in_place(setup, suffix, _EDIT)
    return found


def measure(workspace: Workspace) -> Iterator[Table]:
    rounds = workspace.rounds(3)
    samplers: dict[tuple[str, int], Callable[[], float]] = {}
    with Worker(workspace, workspace.code(Library.OURS, workspace.envoy)) as worker:
        for routes in (_ROUTES, 10 * _ROUTES):
            source = emptied(BUILD / "edits" / str(routes)) / "source.yaml"
            source.write_text(yaml.safe_dump(routes_config(routes)))
            setup = _SETUP.format(source=str(source))
            snippets = _snippets(setup)
            for title, suffix in _FORMATS.items() if routes > _ROUTES else ():
                snippets[f"load and save {title}"] = _in_place(setup, suffix, _REWRITE)
            for label, snippet in snippets.items():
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
    table = Table(
        "Editing in place",
        "The same edits of the large config, as a multiple of the CPU time to `load` "
        "that file and `save` the changed message without keeping comments.",
        ["load and save", "edit in place", "ratio", "limit"],
    )
    for title in _FORMATS:
        plain = times[f"load and save {title}", 10 * _ROUTES]
        edit = times[f"edit {title} in place", 10 * _ROUTES]
        cells = table.judge(f"cost to edit {title}", edit / plain, _IN_PLACE_LIMIT)
        table.add(title, duration(plain), duration(edit), *cells)
    yield table
