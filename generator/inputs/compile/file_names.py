"""Chooses the one name under which each source is compiled.

A file has the name by which it is imported. One that nothing imports is named from a
root that holds it. No choice depends on the order of the arguments.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ...errors import InputError
from ...paths import Root, display
from ..discover.compiled_files import is_valid_name
from ..file_errors import FileErrors, Problem
from ..resolve.find_import import fits_package
from ..resolve.import_graph import ImportGraph


def name_sources(graph: ImportGraph) -> dict[Path, str]:
    """The name of every source that is read. All imports must have been found."""
    files: dict[str, Path] = {}
    names: dict[Path, str] = {}
    problems = []
    source = graph.finder.source
    imported = _imported_names(graph)
    for file, choices in _choices(graph, imported):
        # Files of two packages that only happen to be called alike need not clash.
        first = files.get(choices[0], file)
        if first not in imported and source(first).package != source(file).package:
            choices += [Root(folder).name_of(file) for folder in file.parents[1:]]
        name = names[file] = next((n for n in choices if n not in files), choices[0])
        if not is_valid_name(name):
            path = str(display(file))
            raise InputError(f"{path!a}: protoc cannot take this file name")
        other = files.setdefault(name, file)
        if source(other).digest != source(file).digest:
            both = f"{display(other)} and {display(file)}"
            text = f'{both} differ, but both are "{name}".'
            problems.append(Problem(text, (other, file)))
    if problems:
        raise FileErrors(problems)
    return names


def _imported_names(graph: ImportGraph) -> dict[Path, str]:
    """The name of each imported source. Of several, the one that fits its package."""
    ranks = defaultdict(list)
    for importer, (name, *_), (match,) in graph.edges:
        if (file := graph.copy_to_read(match.file)).is_absolute():
            fits = fits_package(name, graph.finder.source(file).package)
            # An import in a source can be rewritten, but not one in a compiled file.
            ranks[file].append((importer.is_absolute(), not fits, -len(name), name))
    return {file: min(own)[-1] for file, own in ranks.items()}


def _choices(
    graph: ImportGraph, imported: dict[Path, str]
) -> Iterator[tuple[Path, list[str]]]:
    """Each source with the names that it may have, best first."""
    yield from ((file, [name]) for file, name in sorted(imported.items()))
    finder, resolve = graph.finder, graph.finder.inputs.snapshot.resolve
    used = {edge.matches[0].root for edge in graph.edges}
    roots = defaultdict(list)
    for root in {*filter(None, used), *finder.given_roots}:
        for folder in {root.folder, resolve(root.folder)}:
            roots[folder].append((Root(folder, root.prefix), root in used))

    for file in (file for file in graph.sources if file not in imported):
        package = finder.source(file).package
        # If a descriptor set has this file too, other files import it by that name.
        name = "/".join([*package.split("."), file.name])
        first = [name] if name in finder.compiled and file.match(f"*/{name}") else []
        own = finder.selection.sources.get(file)
        choices = []
        for path in {file, resolve(file.parent) / file.name}:
            for root, is_used in (r for at in path.parents for r in roots.get(at, ())):
                name = root.name_of(path)
                is_below = own and not is_used and own.folder in root.folder.parents
                fits = fits_package(name, package) and not is_below
                rank = not is_used, not root.prefix, not fits, root != own, len(name)
                choices.append((rank, name))
        yield file, first + [name for _, name in sorted(choices)]
