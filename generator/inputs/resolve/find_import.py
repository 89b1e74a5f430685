"""Finds the file that an import means.

The first of these places that has it counts:

1. the given roots: the inputs' own, then each `-I`, then the well-known files;
2. the descriptor sets and modules among the inputs, and the externs;
3. the roots that buf's configs and `go.mod` files state;
4. the folders above the importing file;
5. the folders below the inputs and the `-I` folders;
6. the installed packages, which `import_graph.py` asks for all that is left at once.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...paths import Root
from ..discover import bundled_files
from ..discover.compiled_files import CompiledFile, is_valid_name
from ..discover.go_mod import GoModule
from ..discover.input_files import InputFiles, Selection
from .scan_source import scan


class Match(NamedTuple):
    """A file that an import may mean, and the root that it was found from."""

    file: Path  # for a compiled file, its name
    root: Root | None = None


class ImportFinder:
    """Looks for imports in places 1 to 5, for one selection of the inputs."""

    def __init__(
        self,
        inputs: InputFiles,
        selection: Selection,
        compiled: Mapping[str, CompiledFile],
    ) -> None:
        self.inputs = inputs
        self.selection = selection
        self.compiled = compiled
        self.source = cache(lambda file: scan(file, inputs.snapshot.read(file)))
        self.input_roots = self._input_roots()
        own = sorted({*self.input_roots.values()})
        self.given_roots = dict.fromkeys([*own, *inputs.includes, bundled_files.ROOT])
        self.in_given_roots = cache(lambda name: self.in_roots(self.given_roots, name))

    def candidates(self, name: str, importer: Path) -> Iterator[list[Match]]:
        """What each place has, in order. Several matches in one place rank equally."""
        if not is_valid_name(name):
            return
        yield self.in_given_roots(name)[:1]  # As in protoc, the first root wins.
        yield [Match(Path(name))] if name in self.compiled else []
        yield self.in_roots(self._stated_roots, name)
        above = map(Root, importer.parents if importer.is_absolute() else ())
        yield [match for match in self.in_roots(above, name) if match.file != importer]
        yield [
            Match(file, Root(file.parents[name.count("/")]))
            for file in self.with_base_name(name)
            if file.as_posix().endswith(f"/{name}") and file != importer
        ]

    def in_roots(self, roots: Iterable[Root], name: str) -> list[Match]:
        """The file that `import "name"` reads from each of the roots that has one."""
        matches = []
        for root in roots:
            if name.startswith(start := root.prefix and f"{root.prefix}/"):
                path = os.path.join(root.folder, name.removeprefix(start))
                if self.inputs.snapshot.kind(path) == "file":
                    matches.append(Match(Path(path), root))
        return matches

    def with_base_name(self, name: str) -> list[Path]:
        """The files under the given folders that are called as an import's last part."""
        files = self._by_base_name[name.rpartition("/")[2]]
        return sorted(f for f in files if self.inputs.snapshot.kind(f) == "file")

    def sources_under(self, folder: Path) -> list[Path]:
        """Lists a folder that is not an input, so failing to is no error."""
        try:
            return self.inputs.sources_under(folder)
        except (InputError, OSError):
            return []

    @cached_property
    def _by_base_name(self) -> dict[str, list[Path]]:
        included = (self.sources_under(root.folder) for root in self.inputs.includes)
        table = defaultdict(list)
        for file in self.selection.importable.union(*included):
            table[file.name].append(file)
        return table

    @cached_property
    def go_modules(self) -> list[GoModule]:
        inner = {file.parent for file in self.selection.importable}
        inner.update(root.folder for root in self.inputs.includes)
        return self.inputs.go_modules_in(inner.union(*(f.parents for f in inner)))

    @cached_property
    def _stated_roots(self) -> list[Root]:
        roots = {Root(m.folder) for c in self.selection.buf_configs for m in c.modules}
        return [*sorted(roots), *(module.root for module in self.go_modules)]

    def _input_roots(self) -> dict[Path, Root]:
        """The root of each input source. One that was named by itself came with none."""
        roots = {}
        for file, root in self.selection.sources.items():
            around = (r for r in self.inputs.includes if r.folder in file.parents)
            if root := root or next(around, None):
                roots[file] = root
        rest = sorted(self.selection.sources.keys() - roots.keys())
        implied = {root.folder for file in rest for root in self._implied_roots(file)}
        for file in rest:
            roots[file] = Root(min(implied & {*file.parents}, default=file.parent))
        return roots

    def _implied_roots(self, file: Path) -> list[Root]:
        """The folders above a file that hold its imports, or else start its package."""
        source = self.source(file)
        above = [Root(folder) for folder in file.parents]
        names = filter(is_valid_name, (each.name for each in source.imports))
        nearest = [r for n in names for _, r in self.in_roots(above, n)[:1] if r]
        return nearest or [
            root for root in above if fits_package(root.name_of(file), source.package)
        ]


def fits_package(name: str, package: str) -> bool:
    """Whether a file's folders spell its package, as `a/b/c.proto` does for `a.b`."""
    return name.split("/")[:-1] == package.split(".")
