"""Compiles the sources in an import graph, with their imports rewritten to one name."""

from pathlib import Path

from ...paths import display
from ..discover import bundled_files
from ..discover.compiled_files import CompiledFile
from ..file_errors import FileErrors, Problem
from ..resolve.import_errors import check_imports
from ..resolve.import_graph import ImportGraph
from .file_names import name_sources
from .protoc import import_statement, run_protoc


def compile_graph(graph: ImportGraph, given: list[CompiledFile]) -> list[CompiledFile]:
    """The descriptors of all files in the graph. `given` were compiled already."""
    errors = ((graph.finder.source(file).error, file) for file in graph.sources)
    if problems := [Problem(text, (f,), is_local=True) for text, f in errors if text]:
        raise FileErrors(problems)
    check_imports(graph)
    taken = graph.installed.compiled
    files = given + [
        f for name, f in taken.items() if name not in graph.finder.compiled
    ]
    files = [file for file in files if Path(file.proto.name) in graph.imports]
    if not graph.sources:
        return files

    names = name_sources(graph)
    paths = {name: path for path, name in reversed(names.items())}
    texts = {name: _rewritten(path, graph, names) for name, path in paths.items()}
    needed = {file.as_posix() for file in graph.reached_from(graph.sources)} - {*paths}
    imports = {f.proto.name: f.proto for f in files if f.proto.name in needed}
    for proto in run_protoc(paths, texts, [*imports.values()]):
        path = paths.get(proto.name)
        if path and not path.is_relative_to(bundled_files.ROOT.folder):
            files.append(CompiledFile(proto, str(display(path)), path))
        elif proto.name in bundled_files.NAMES:
            files.append(CompiledFile(proto, bundled_files.ORIGIN))
    return files


def _rewritten(file: Path, graph: ImportGraph, names: dict[Path, str]) -> bytes:
    """A source that imports each file once, by its chosen name. No line moves."""
    imports = [
        (statement, names.get(graph.copy_to_read(match.file), statement.name))
        for _, statement, (match,) in graph.imports[file]
        if statement.place
    ]
    kept = {name: each for each, name in imports}
    kept |= {name: each for each, name in imports if each.kind == "public"}
    text = graph.finder.source(file).text
    for each, name in reversed(imports):
        if each.name != name or kept[name].name != name:
            start, end = each.span
            new = import_statement(name, each.kind) if kept[name] is each else b""
            new += b"\n" * text.count(b"\n", start, end)
            text = text[:start] + new + text[end:]
    return text
