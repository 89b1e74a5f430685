"""Gives every run the same well-known files, whichever input brought them."""

from pathlib import Path

from google.protobuf import descriptor_pb2 as pb

from ..compile.protoc import run_protoc
from ..discover import bundled_files
from ..discover.compiled_files import CompiledFile
from .declarations import declarations

_Field = pb.FieldDescriptorProto
_SOURCE_ONLY = pb.FieldOptions.RETENTION_SOURCE


def with_bundled_files(files: list[CompiledFile]) -> list[CompiledFile]:
    """Puts our copy of each well-known file in place of the inputs' copies.

    Every descriptor set and module carries the copies of the protoc that made it, so
    two inputs would seldom agree. A copy that declares more than ours is kept.
    """
    best = {f.proto.name: f for f in files if f.origin == bundled_files.ORIGIN}
    used = {n for file in files for n in (file.proto.name, *file.proto.dependency)}
    if lacking := bundled_files.NAMES & used - best.keys():
        for proto in run_protoc({name: Path(name) for name in lacking}, {}):
            best[proto.name] = CompiledFile(proto, bundled_files.ORIGIN)
    copies = [file for file in files if best.get(file.proto.name, file) is not file]
    for copy in sorted(copies, key=CompiledFile.rank, reverse=True):
        if _declares_more(copy.proto, best[copy.proto.name].proto):
            best[copy.proto.name] = copy
    return [*(file for file in files if file.proto.name not in best), *best.values()]


def _declares_more(copy: pb.FileDescriptorProto, ours: pb.FileDescriptorProto) -> bool:
    known = {item.name: item.node for item in declarations(ours)}
    declared = declarations(copy)
    # buf's descriptor.proto is often a release ahead, by an option that only the
    # compiler reads. Neither such an option nor its type counts.
    fields = {name: node for name, node, _, _ in declared if isinstance(node, _Field)}
    hidden = {n for n, f in fields.items() if f.options.retention == _SOURCE_ONLY}
    types = {fields[name].type_name[1:] for name in hidden}
    for name, node, _, _ in declared:
        if name in hidden or any(_one_holds_the_other(name, kind) for kind in types):
            continue
        other = known.get(name)
        if not isinstance(node, _Field):
            is_known = other is not None
        elif isinstance(other, _Field):
            keys = ("number", "type", "type_name", "label")
            is_known = all(getattr(node, key) == getattr(other, key) for key in keys)
        else:  # An older copy may have a field that has since been removed.
            owner = known.get(name.rpartition(".")[0])
            reserved = getattr(owner, "reserved_range", ())
            is_known = any(span.start <= node.number < span.end for span in reserved)
        if not is_known:
            return True
    return False


def _one_holds_the_other(one: str, other: str) -> bool:
    return f"{one}.".startswith(f"{other}.") or other.startswith(f"{one}.")
