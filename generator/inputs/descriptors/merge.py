"""Merges compiled files into one valid set, with one version of each file."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.descriptor_pool import DescriptorPool

from ...errors import InputError
from ...model.extern import Extern, externs_by_file
from ..discover import bundled_files, limits
from ..discover.compiled_files import CompiledFile, extern_files
from ..resolve.import_graph import reachable
from .declarations import FILE_MEMBERS, has_extensions
from .link import NEWEST_EDITION, check_runtime, link
from .normalize import Normalizer
from .prune import prune
from .well_known import with_bundled_files


def merge(
    files: list[CompiledFile],
    only: Sequence[str],
    externs: Sequence[Extern],
    optional: Sequence[CompiledFile] = (),
) -> list[FileDescriptorProto]:
    """The files that `only` reaches, normalized and checked, with imports first.

    Each of `optional`, which has imports first too, is added if it causes no error.
    """
    well_known = [file for file in optional if file.proto.name in bundled_files.NAMES]
    files = with_bundled_files(files + well_known)
    chosen: dict[str, CompiledFile] = {}
    for file in files:
        if (other := chosen.setdefault(file.proto.name, file)) is not file:
            chosen[file.proto.name] = max(other, file, key=CompiledFile.rank)
    external = extern_files(externs)
    # The package will load the externs' extensions, so those must not clash with its own.
    start = (n for n, f in external.items() if n in chosen or has_extensions(f.proto))
    used = reachable(start, lambda name: external[name].proto.dependency)
    chosen |= {name: external[name] for name in used}
    limits.check_count(len(chosen))
    protos = _in_import_order(chosen)
    normalizer = Normalizer(protos)
    files += [CompiledFile(f, e.name) for e in externs for f in e.files.values()]
    _check_copies(files, chosen, externs_by_file(externs), normalizer)
    if optional:
        chosen |= _compatible(optional, protos, external, normalizer)
        normalizer = Normalizer(protos := _in_import_order(chosen))
    paths = {name: file.source for name, file in chosen.items() if file.source}
    link(protos, paths, normalizer)
    if only:
        protos = prune(protos, only, whole=bundled_files.NAMES.union(external))
    check_runtime(protos, paths)
    _lower_suffixes(protos)
    return protos


def _in_import_order(files: Mapping[str, CompiledFile]) -> list[FileDescriptorProto]:
    """Imports before importers, in an order that depends on the files alone."""
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for name, (proto, origin, _) in sorted(files.items()):
        for other in proto.dependency:
            if other not in files:
                raise InputError(f"{origin}: lacks {other}, which {name} imports")
        # The runtime does without a file that is imported with `import option`.
        imports = (*proto.dependency, *proto.option_dependency)
        sorter.add(name, *(other for other in imports if other in files))
    try:
        return [files[name].proto for name in sorter.static_order()]
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise InputError(
            f"{files[cycle[0]].origin}: files import each other in a circle: "
            + " -> ".join(cycle)
        ) from None


def _check_copies(
    copies: list[CompiledFile],
    chosen: Mapping[str, CompiledFile],
    owners: Mapping[str, Extern],
    normalizer: Normalizer,
) -> None:
    """Every copy of a file must declare the same as the one that was chosen."""
    for copy in copies:
        kept = chosen.get(name := copy.proto.name, copy)
        # An extern may have the well-known files of another protoc.
        if kept.proto is copy.proto or name in bundled_files.NAMES:
            continue
        ours, theirs = map(normalizer.without_comments, (copy.proto, kept.proto))
        if not (extern := owners.get(name)) and ours != theirs:
            first, second = sorted([copy, kept], key=copies.index)
            raise InputError(
                f"{name}: {first.origin} and {second.origin} hold different versions of"
                " this file. Leave one out, or generate two packages."
            )
        if extern and not (_includes(ours, theirs) if extern.only else ours == theirs):
            raise InputError(
                f"{name}: the version in {copy.origin} differs from that in the extern"
                f" {extern.name}. Regenerate {extern.name} from the same file."
            )


def _includes(whole: FileDescriptorProto, part: FileDescriptorProto) -> bool:
    lists = ((getattr(whole, a), getattr(part, a)) for a in FILE_MEMBERS.values())
    return whole.package == part.package and all(n in w for w, p in lists for n in p)


def _compatible(
    optional: Sequence[CompiledFile],
    required: list[FileDescriptorProto],
    external: Mapping[str, CompiledFile],
    normalizer: Normalizer,
) -> dict[str, CompiledFile]:
    """The optional files that the runtime accepts beside the required ones."""
    pool = DescriptorPool()
    for proto in required:
        with suppress(TypeError, ValueError):  # `check_runtime` reports it.
            pool.Add(proto)
    present = {n: f.proto for n, f in external.items()} | {p.name: p for p in required}
    schema = normalizer.without_comments
    added = {}
    conflicting: set[str] = set()
    for file in (f for f in optional if f.proto.name not in bundled_files.NAMES):
        name, proto = file.proto.name, file.proto
        differs = name in present and schema(present[name]) != schema(proto)
        is_too_new = proto.edition > NEWEST_EDITION
        if differs or is_too_new or conflicting.intersection(proto.dependency):
            conflicting.add(name)
        elif name in external or name not in present:
            with suppress(TypeError, ValueError):
                pool.Add(present.get(name, proto))  # It fails if an import is missing.
                added[name] = external.get(name, file)
    return added


def _lower_suffixes(files: list[FileDescriptorProto]) -> None:
    """Makes `job.PROTO` give the same package as `job.proto`."""
    taken = {file.name for file in files}
    renamed = {}
    for file in files:
        stem, _, suffix = file.name.rpartition(".")
        if suffix.lower() == "proto" and (name := f"{stem}.proto") not in taken:
            taken.add(name)
            renamed[file.name] = name
            file.name = name
    for file in files if renamed else ():
        for imports in (file.dependency, file.option_dependency):
            imports[:] = [renamed.get(name, name) for name in imports]
