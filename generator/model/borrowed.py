"""The Python names of the types that come from externs."""

from collections.abc import Sequence
from graphlib import TopologicalSorter

from .extern import Extern, externs_by_file
from .index import Borrowed, TypeRef, build_index


def borrow(externs: Sequence[Extern]) -> Borrowed:
    """The version that named them is this one, so naming them again gives the same."""
    lent = externs_by_file(externs)
    types: dict[str, TypeRef] = {}
    for at in reversed(range(len(externs))):
        extern, further = externs[at], externs_by_file(externs[at:])
        files = {name: owner.files[name] for name, owner in further.items()}
        imports = {name: file.dependency for name, file in files.items()}
        ordered = [files[name] for name in TopologicalSorter(imports).static_order()]
        index = build_index(
            ordered, Borrowed(files.keys() - extern.files.keys(), types)
        )
        for name, ref in index.types.items():
            if not ref.extern:
                types[name] = ref._replace(extern=extern.name)
    return Borrowed(lent.keys(), types, externs[-1].name if externs else "")
