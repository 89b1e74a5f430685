"""Says which imports lead nowhere, or to two places, and what to do about it."""

import os
import shlex
from collections import defaultdict
from pathlib import Path

from ..paths import Root, shown
from . import go
from .conflicts import Cause, Conflict
from .environment import Environment
from .graph import Edge, Graph
from .installed import package_for
from .lookup import Lookup
from .merge import Offer, is_valid_name

_EXPORTED = ".buf-deps"  # Hidden, so that it does not become an input.
_NAME_A_ROOT = "Name the folder that it is relative to with -I."


def check_imports(
    graph: Graph, compiled: dict[str, Offer], environment: Environment
) -> None:
    missing = defaultdict(list)
    causes = []
    hints: dict[str, str] = {}
    for edge in graph.all_edges():
        name = edge.statement.name
        if not edge.hits:
            if name not in hints:
                hints[name] = _hint(edge, graph.lookup, environment)
            # One line for all the imports that one remedy brings.
            missing[hints[name], "" if hints[name] else name.split("/")[0]].append(edge)
        elif len(edge.hits) > 1 and name not in hints:
            hints[name] = ""
            causes += _ambiguous(edge, graph.inputs)
    for (hint, _), edges in missing.items():
        text = _not_found(edges, compiled, hint)
        if hint:
            causes.append(Cause(text))
        else:
            causes += [Cause(text, (edge.importer,)) for edge in edges]
    if causes:
        raise Conflict(causes)


def _ambiguous(edge: Edge, inputs: set[Path]) -> list[Cause]:
    first, *others = (hit.file for hit in edge.hits)
    text = (
        f"{shown(edge.importer)}{edge.statement.place}: the import"
        f' "{edge.statement.name}" could be {shown(first)} or {shown(others[0])}'
    )
    text += f", or {len(others) - 1} more." if others[1:] else "."
    if first in inputs:
        return [Cause(text, (first, other)) for other in others]
    flags = (_flag(hit.root) for hit in edge.hits[:2] if hit.root)
    return [Cause(f"{text} Try {' or '.join(flags)}")]


def _not_found(edges: list[Edge], compiled: dict[str, Offer], hint: str) -> str:
    importer, statement, _ = edges[0]
    others = len({edge.statement.name for edge in edges}) - 1
    more = f", nor {others:,} more like it" if others else ""
    if offer := compiled.get(importer.as_posix()):
        return (
            f"the import {statement.name} (imported by {offer.file.name} in"
            f" {offer.origin}) was not found{more}. "
        ) + (
            hint
            or "Make the set with `protoc --include_imports`, or name the folder of its"
            " source with -I."
        )
    return (
        f'{shown(importer)}{statement.place}: the import "{statement.name}" was not'
        f" found{more}. {hint or _NAME_A_ROOT}"
    )


def _hint(edge: Edge, lookup: Lookup, environment: Environment) -> str:
    name = edge.statement.name
    if not is_valid_name(name):
        return 'An import is a path from a root, with "/" and without "." or "..".'
    root = _root_for(edge, lookup)
    package, module = package_for(name), _required_module(name, lookup)
    if module and not package:
        beside = (
            m.root.folder.parent / module.rpartition("/")[2] for m in lookup.go_modules
        )
        roots = (each.root for each in go.modules_in(beside, lookup.note))
        root = next((each for each in roots if each.find(name)), root)
    # A file that merely ends as a well-known import does is another one.
    if root and (root.prefix in ("", module) or not (package or module)):
        return f"Try {_flag(root)}"
    ways = [f"Run `{environment.install_command(package)}`"] if package else []
    if module and not package:
        return (
            f"go.mod requires {module}: give its folder with -I {module}=DIR."
            f" `go list -m -f {{{{.Dir}}}} {module}` prints it, after `go mod download`."
        )
    if deps := _deps_for(edge, lookup):
        commands = (shlex.join(["buf", "export", d, "-o", _EXPORTED]) for d in deps)
        ways.append(
            f"{'or' if ways else 'It may be in the deps of buf.yaml:'} run"
            f" `{' && '.join(commands)}` and add -I {_EXPORTED}"
        )
    return ", ".join(ways)


def _flag(root: Root) -> str:
    folder = os.path.relpath(root.folder)
    return "-I " + shlex.quote(f"{root.prefix}={folder}" if root.prefix else folder)


def _required_module(name: str, lookup: Lookup) -> str | None:
    required = (path for module in lookup.go_modules for path in module.requires)
    return max((m for m in required if name.startswith(f"{m}/")), default=None)


def _deps_for(edge: Edge, lookup: Lookup) -> list[str]:
    """The deps that are named like the import, or else all."""
    deps = {
        dep: None
        for workspace in lookup.found.workspaces
        if workspace.file.parent in edge.importer.parents
        for dep in workspace.deps
    }
    start = edge.statement.name.split("/")[0]
    return [dep for dep in deps if start in dep.partition("/")[2]] or list(deps)


def _root_for(edge: Edge, lookup: Lookup) -> Root | None:
    """A root for the file nearby whose path has most in common with the import."""
    steps = edge.statement.name.split("/")
    best: tuple[int, Root] | None = None
    for file in lookup.namesakes(edge.statement.name) or _nearby(steps[-1], lookup):
        size = len(os.path.commonprefix([steps[::-1], [*file.parts[::-1]]]))
        root = Root(file.parents[size - 1], "/".join(steps[:-size]))
        # A base name alone says little, unless the file lies at the top of an input.
        is_likely = size > 1 or not root.prefix or Root(root.folder) in lookup.given
        if is_likely and file != edge.importer and (best is None or size > best[0]):
            best = size, root
    return best[1] if best else None


def _nearby(base_name: str, lookup: Lookup) -> list[Path]:
    """In a checkout, its files of this name, although they were not among the inputs."""
    here = Path.cwd()
    is_project = any((here / mark).exists() for mark in (".git", "pyproject.toml"))
    files = lookup.listing(here) if is_project else []
    return [file for file in files if file.name == base_name]
