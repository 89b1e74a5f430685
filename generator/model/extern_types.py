"""Finds the Python names of the types that come from `--extern` packages."""

from collections.abc import Sequence
from graphlib import TopologicalSorter

from .extern import Extern, externs_by_file
from .index import ExternTypes, TypeRef, build_index


def extern_types(externs: Sequence[Extern]) -> ExternTypes:
    """Names the externs' types again, which gives the same names in one version."""
    types: dict[str, TypeRef] = {}
    for position in reversed(range(len(externs))):
        extern, owners = externs[position], externs_by_file(externs[position:])
        files = {name: owner.files[name] for name, owner in owners.items()}
        imports = {name: file.dependency for name, file in files.items()}
        ordered = [files[name] for name in TopologicalSorter(imports).static_order()]
        below = ExternTypes(files.keys() - extern.files.keys(), types)
        for name, ref in build_index(ordered, below).types.items():
            if not ref.extern:
                types[name] = ref._replace(extern=extern.name)
    all_files = externs_by_file(externs).keys()
    return ExternTypes(all_files, types, externs[-1].name if externs else "")
