"""Which file an import means.

The first of these places that has it counts:

1. the given roots: the inputs' own, then each `-I`, then the well-known files;
2. the compiled inputs;
3. the roots that the repository states, in buf's configs and in `go.mod`;
4. the folders above the importing file;
5. the folders below the given ones;
6. the installed packages, which `graph.py` asks for all that is left at once.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..paths import Root
from . import bundled, go, outline
from .merge import is_valid_name
from .search import Found


class Hit(NamedTuple):
    file: Path  # relative for a compiled file, and then its name
    root: Root | None
    is_given: bool = False  # found where protoc would look too


class Lookup:
    def __init__(
        self,
        found: Found,
        compiled: Collection[str],
        listing: Callable[[Path], list[Path]],
        note: Callable[[str], None],
    ) -> None:
        self.note = note
        self.found = found
        self._compiled = compiled
        self._listing = listing
        self.outline = cache(outline.read)
        self.homes = self._homes()
        self.own = set(self.homes.values())
        self.given = list(
            dict.fromkeys(
                [*sorted(self.own), *found.includes, Root(bundled.root_folder())]
            )
        )
        self.in_given = cache(lambda name: _hits(self.given, name, is_given=True))
        self._in_stated = cache(lambda name: _hits(self._stated, name))

    def candidates(self, name: str, importer: Path) -> Iterator[list[Hit]]:
        """What each place has, in order. Within one, no file comes before another."""
        if not is_valid_name(name):
            return
        yield self.in_given(name)[:1]  # As in protoc, the first shadows the others.
        yield [Hit(Path(name), None, True)] if name in self._compiled else []
        yield self._in_stated(name)
        above = _hits(map(Root, importer.parents if importer.root else ()), name)
        yield [hit for hit in above if hit.file != importer]
        depth = name.count("/")
        yield [
            Hit(file, Root(file.parents[depth]))
            for file in self.namesakes(name)
            if file.as_posix().endswith(f"/{name}") and file != importer
        ]

    def listing(self, folder: Path) -> list[Path]:
        """Of a folder that is no input, so one that cannot be searched is no error."""
        try:
            return self._listing(folder)
        except (InputError, OSError):
            return []

    def namesakes(self, name: str) -> list[Path]:
        """The files under the given folders that have this import's last part."""
        return self._by_base_name.get(name.rpartition("/")[2], [])

    @cached_property
    def _by_base_name(self) -> dict[str, list[Path]]:
        files = {*self.found.files, *self.found.left_out}
        files.update(*(self.listing(root.folder) for root in self.found.includes))
        table = defaultdict(list)
        for file in sorted(filter(os.path.isfile, files)):
            table[file.name].append(file)
        return table

    @cached_property
    def go_modules(self) -> list[go.Module]:
        inner = {file.parent for file in (*self.found.files, *self.found.left_out)}
        inner.update(root.folder for root in self.found.includes)
        return go.modules_in(inner.union(*(f.parents for f in inner)), self.note)

    @cached_property
    def _stated(self) -> list[Root]:
        roots = [Root(m.folder) for w in self.found.workspaces for m in w.modules]
        return [*dict.fromkeys(roots), *(module.root for module in self.go_modules)]

    def _homes(self) -> dict[Path, Root]:
        """The root of each input. One that was named by itself has to be given one."""
        homes = {file: root for file, root in self.found.files.items() if root}
        homeless = []
        for file in sorted(self.found.files.keys() - homes.keys()):
            around = (r for r in self.found.includes if r.folder in file.parents)
            if root := next(around, None):
                homes[file] = root
            else:
                homeless.append(file)
        implied = {folder for file in homeless for folder in self._implied(file)}
        for file in homeless:
            homes[file] = Root(min(implied & {*file.parents}, default=file.parent))
        return homes

    def _implied(self, file: Path) -> list[Path]:
        """The folders above a file that hold its imports, or else start its package."""
        package, imports, *_ = self.outline(file)
        above = [Root(folder) for folder in file.parents]
        names = filter(is_valid_name, (each.name for each in imports))
        nearest = [next((r for r in above if r.find(name)), None) for name in names]
        if not any(nearest) and package:
            nearest = [r for r in above if fits_package(r.name_of(file), package)]
        return [root.folder for root in nearest if root]


def fits_package(name: str, package: str) -> bool:
    """Whether a file of this name lies where its package says."""
    return name.split("/")[:-1] == package.split(".")


def _hits(roots: Iterable[Root], name: str, is_given: bool = False) -> list[Hit]:
    return [Hit(file, root, is_given) for root in roots if (file := root.find(name))]
