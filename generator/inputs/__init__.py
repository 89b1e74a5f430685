"""Reads folders, .proto files, descriptor sets and `_pb2` modules as one checked set.

The steps are `discover/`, `resolve/`, `compile/` and `descriptors/`, in that order. They
look at the disk only through a `Snapshot`, so that a caller can tell when to load again.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from ..errors import InputError
from ..model.extern import Extern
from ..paths import Pattern, Root
from ..snapshot import Snapshot
from .compile.sources import compile_graph
from .descriptors.link import NEWEST_EDITION
from .descriptors.merge import merge
from .discover import bundled_files
from .discover.compiled_files import CompiledFile, checked_files, extern_files
from .discover.extern_packages import read_externs
from .discover.input_files import InputFiles
from .discover.python_environment import PythonEnvironment
from .exclude_advice import with_advice
from .file_errors import FileErrors
from .resolve.find_import import ImportFinder
from .resolve.import_graph import ImportGraph
from .resolve.installed_packages import InstalledPackages

__all__ = ["NEWEST_EDITION", "load", "load_compiled", "read_externs", "search_path"]


def load(
    inputs: Sequence[Path],
    *,
    include: Sequence[Root] = (),
    exclude: Sequence[Pattern] = (),
    modules: Sequence[str] = (),
    sibling_packages: bool = False,
    python: str | None = None,
    only: Sequence[str] = (),
    externs: Sequence[Extern] = (),
    skip: Path | None = None,
    note: Callable[[str], None] = lambda text: None,
    snapshot: Snapshot | None = None,
) -> list[FileDescriptorProto]:
    """Returns one complete, valid set of files, with imports before importers.

    Most arguments are the command's flags. `skip` is the output folder, which is not
    searched. `snapshot` records what the result depends on. If there are externs, give
    the same one to `read_externs`.

    With `sibling_packages`, a package in `modules` also brings the `_pb2` modules in the
    other top-level packages of its distribution, except those that fail to import or
    that conflict with another file.
    """
    snapshot = snapshot or Snapshot()
    for library in ("google.protobuf", "grpc_tools", "yaml"):
        snapshot.library(library)
    snapshot.watch(bundled_files.ROOT.folder / n for n in bundled_files.NAMES)
    environment = PythonEnvironment(python, snapshot)
    files = InputFiles(inputs, include, skip, snapshot, note)
    siblings: list[CompiledFile] = []
    if modules:
        installed, siblings = environment.read_modules(modules, sibling_packages)
        files.compiled += installed
    given = [*extern_files(externs).values(), *files.compiled]

    def resolve(more: Sequence[Pattern] = (), obey_buf: bool = True) -> ImportGraph:
        selection = files.select([*exclude, *more], obey_buf=obey_buf)
        finder = ImportFinder(files, selection, {f.proto.name: f for f in given})
        return ImportGraph(finder, InstalledPackages(environment))

    def build(graph: ImportGraph) -> list[FileDescriptorProto]:
        return merge(compile_graph(graph, given), only, externs, siblings)

    def finish(graph: ImportGraph) -> list[FileDescriptorProto]:
        result = build(graph)
        for text in graph.notes():
            note(text)
        return result

    graph = resolve()
    if graph.finder.selection.omitted_by_buf:
        # A folder that protoc could compile as it is loses no files to a buf config.
        with suppress(InputError, OSError):
            if (whole := resolve(obey_buf=False)).is_as_protoc_reads():
                return finish(whole)
    try:
        return finish(graph)
    except FileErrors as error:
        message = with_advice(error.problems, graph, resolve, build)
    except InputError as error:
        message = str(error)
    raise _with_extern_hint(message, externs)


def load_compiled(
    files: Iterable[FileDescriptorProto],
    *,
    only: Sequence[str] = (),
    externs: Sequence[Extern] = (),
) -> list[FileDescriptorProto]:
    """Does what `load` does, for the files that a compiler hands to a plugin."""
    try:
        return merge(checked_files(files, "the request"), only, externs)
    except InputError as error:
        raise _with_extern_hint(str(error), externs) from None


def search_path(python: str) -> list[Path]:
    """The `sys.path` of the interpreter or virtual environment that `--python` names."""
    return PythonEnvironment(python, Snapshot()).search_path


def _with_extern_hint(message: str, externs: Sequence[Extern]) -> InputError:
    """Adds that a missing type or file may have been dropped by an extern's `--only`."""
    if "not defined" in message or "not found" in message:
        message += "".join(
            f"\nThe extern {extern.name} has only what {', '.join(extern.only)} reaches."
            f" If it should have this too, regenerate {extern.name} with another --only."
            for extern in externs
            if extern.only
        )
    return InputError(message)
