"""The errors for imports that are missing or ambiguous, with what to do about them."""

import os
import re
import shlex
from collections import defaultdict
from pathlib import Path

from ...paths import Root, display
from ..discover.compiled_files import is_valid_name
from ..file_errors import FileErrors, Problem
from .find_import import ImportFinder
from .import_graph import Edge, ImportGraph

_BUF_EXPORT_FOLDER = ".buf-deps"  # It is hidden so that it does not become an input.
# Distributions to suggest, each with a pattern for the start of the imports that it has.
_DISTRIBUTIONS = {
    "googleapis-common-protos": r"google/(api|logging/type|longrunning|rpc|type)/"
    r"|google/cloud/(common_resources\.|extended_operations\.|location/)",
    "grpc-google-iam-v1": "google/iam/v1/",
    "opentelemetry-proto": "opentelemetry/proto/",
    "xds-protos": r"(envoy|udpa|xds)/|validate/validate\.",
}


def check_imports(graph: ImportGraph) -> None:
    """Raises `FileErrors` unless every import means exactly one file."""
    missing = defaultdict(list)
    problems = []
    hints: dict[str, str] = {}
    for edge in graph.edges:
        name = edge.statement.name
        if not edge.matches:
            if name not in hints:
                hints[name] = _hint(edge, graph)
            # Imports with the same remedy, or else the same first folder, share a line.
            missing[hints[name], "" if hints[name] else name.split("/")[0]].append(edge)
        elif len(edge.matches) > 1 and name not in hints:
            hints[name] = ""
            problems += _ambiguous(edge, graph.inputs)
    for (hint, _), edges in missing.items():
        text = _not_found(edges, graph.finder, hint)
        problems += [Problem(text, () if hint else (e.importer,)) for e in edges]
    if problems:
        raise FileErrors(problems)


def _ambiguous(edge: Edge, inputs: set[Path]) -> list[Problem]:
    first, *others = (match.file for match in edge.matches)
    text = (
        f"{display(edge.importer)}{edge.statement.place}: the import"
        f' "{edge.statement.name}" could be {display(first)} or {display(others[0])}'
    )
    text += f", or {len(others) - 1} more." if others[1:] else "."
    if first in inputs:
        return [Problem(text, (first, other)) for other in others]
    flags = (_flag(root) for _, root in edge.matches[:2] if root)
    return [Problem(f"{text} Try {' or '.join(flags)}")]


def _not_found(edges: list[Edge], finder: ImportFinder, hint: str) -> str:
    importer, (name, _, place, _), _ = edges[0]
    others = len({edge.statement.name for edge in edges}) - 1
    more = f", nor {others:,} more like it" if others else ""
    if file := finder.compiled.get(importer.as_posix()):
        what = f"the import {name} (imported by {file.proto.name} in {file.origin})"
        hint = hint or (
            "Make the set with `protoc --include_imports`, or name the folder of its"
            " source with -I."
        )
    else:
        what = f'{display(importer)}{place}: the import "{name}"'
        hint = hint or "Name the folder that it is relative to with -I."
    return f"{what} was not found{more}. {hint}"


def _hint(edge: Edge, graph: ImportGraph) -> str:
    """A flag or a command that would supply a missing import, or "" if none is known."""
    name, finder = edge.statement.name, graph.finder
    if not is_valid_name(name):
        return 'An import is a path from a root, with "/" and without "." or "..".'
    root = _likely_root(edge, finder)
    package = next((d for d, s in _DISTRIBUTIONS.items() if re.match(s, name)), None)
    required = (path for each in finder.go_modules for path in each.requires)
    module = max((m for m in required if name.startswith(f"{m}/")), default=None)
    if module and not package:
        # The required module may be checked out beside the one that requires it.
        last = module.rpartition("/")[2]
        beside = {each.root.folder.parent / last for each in finder.go_modules}
        roots = (each.root for each in finder.inputs.go_modules_in(beside))
        root = next((each for _, each in finder.in_roots(roots, name)), root)
    # If a known package or module has the import, a similar local path is chance.
    if root and (root.prefix in ("", module) or not (package or module)):
        return f"Try {_flag(root)}"
    if module and not package:
        return (
            f"go.mod requires {module}: give its folder with -I {module}=DIR."
            f" `go list -m -f {{{{.Dir}}}} {module}` prints it, after `go mod download`."
        )
    pip = [graph.installed.environment.python, "-m", "pip", "install"]
    ways = [f"Run `{shlex.join([*pip, package])}`"] if package else []
    if deps := _likely_buf_deps(edge, finder):
        exports = (f"buf export {shlex.quote(d)} -o {_BUF_EXPORT_FOLDER}" for d in deps)
        ways.append(
            f"{'or' if ways else 'It may be in the deps of buf.yaml:'} run"
            f" `{' && '.join(exports)}` and add -I {_BUF_EXPORT_FOLDER}"
        )
    return ", ".join(ways)


def _flag(root: Root) -> str:
    folder = os.path.relpath(root.folder)
    return "-I " + shlex.quote(f"{root.prefix}={folder}" if root.prefix else folder)


def _likely_buf_deps(edge: Edge, finder: ImportFinder) -> list[str]:
    """The deps that are named like the import, or else all."""
    configs = finder.selection.buf_configs
    around = (c for c in configs if c.file.parent in edge.importer.parents)
    deps = dict.fromkeys(dep for config in around for dep in config.remote_deps())
    start = edge.statement.name.split("/")[0]
    return [dep for dep in deps if start in dep.partition("/")[2]] or list(deps)


def _likely_root(edge: Edge, finder: ImportFinder) -> Root | None:
    """A root for the nearby file whose path ends most like the import."""
    steps = edge.statement.name.split("/")
    files = finder.with_base_name(edge.statement.name)
    if not files and any(map(os.path.exists, (".git", "pyproject.toml"))):
        files = [f for f in finder.sources_under(Path.cwd()) if f.name == steps[-1]]
    best_size, best = 0, None
    for file in files:
        size = len(os.path.commonprefix([steps[::-1], [*file.parts[::-1]]]))
        root = Root(file.parents[size - 1], "/".join(steps[:-size]))
        # A base name alone says little, unless the file lies at the top of an input.
        if size > 1 or not root.prefix or Root(root.folder) in finder.given_roots:
            if file != edge.importer and size > best_size:
                best_size, best = size, root
    return best
