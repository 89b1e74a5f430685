"""Follows the imports from the inputs to every file that they reach.

A source is known by its absolute path, and a compiled file by its name as a relative
path. Links to a source and copies of it count as one file, and only one of them is read.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

from ...paths import display
from ..discover import bundled_files
from ..discover.compiled_files import is_valid_name
from .find_import import ImportFinder, Match
from .installed_packages import InstalledPackages
from .scan_source import Import

_T = TypeVar("_T")
# Each vendored copy of a well-known file gets an import of its own name, of this kind.
# The copy that is read is then the one that any other import of that name would find.
_SELF_IMPORT = "self"


class Edge(NamedTuple):
    """An import in one file, and what it was found to mean."""

    importer: Path
    statement: Import
    matches: list[Match]  # none if it is missing, and several if it is ambiguous


class ImportGraph:
    """The files that one selection of the inputs reaches, and their imports."""

    def __init__(self, finder: ImportFinder, installed: InstalledPackages) -> None:
        self.finder = finder
        self.installed = installed
        self.inputs = {*finder.selection.sources, *finder.selection.compiled}
        self.identity = cache(self._identity)
        self._from_installed: dict[str, Path] = {}
        self._compiled_match = cache(lambda name: Match(Path(name)))
        self._all_imports = self._follow_imports()
        edges = (edge for own in self._all_imports.values() for edge in own)
        imported = {match.file for edge in edges for match in edge.matches}

        def rank(file: Path) -> tuple[object, ...]:
            parts = file.parts
            return file not in imported, file not in self.inputs, len(parts), parts

        self._copies: dict[Hashable, list[Path]] = {}  # The first is the one to read.
        for file in sorted(self._all_imports, key=rank):
            self._copies.setdefault(self.identity(file), []).append(file)
        files = sorted(self.reached_from(self.inputs), key=lambda file: file.parts)
        # The files that are read, each with its imports.
        self.imports = {file: self._all_imports[file] for file in files}
        self.edges = [edge for own in self.imports.values() for edge in own]
        self.sources = [file for file in files if file.is_absolute()]

    def reached_from(self, files: Iterable[Path]) -> set[Path]:
        """The files that are read for these. What only an unread copy imports is not."""
        copy, imports = self.copy_to_read, self._all_imports
        return reachable(map(copy, files), lambda f: map(copy, _targets(imports[f])))

    def copy_to_read(self, file: Path) -> Path:
        """Of a file and its copies and links, the one that is read."""
        return self._copies[self.identity(file)][0]

    def _identity(self, file: Path) -> Hashable:
        """A key that is equal for a file, its copies and the links to it."""
        if not file.is_absolute():
            return file
        source = self.finder.source(file)
        real = self.finder.inputs.snapshot.resolve(file)
        key = (real.name.lower(), source.digest) if source.has_declarations else real
        return self._well_known_name(file) or key

    def _well_known_name(self, file: Path) -> str | None:
        """The name of the well-known file that a source is a version of, if it is."""
        package = self.finder.source(file).package
        if package.startswith(("google.protobuf", "pb")):
            ends = ("/".join(file.parts[-size:]) for size in (3, 4))
            for name in bundled_files.NAMES.intersection(ends):
                bundled = self.finder.source(bundled_files.ROOT.folder / name)
                if bundled.package == package:
                    return name
        return None

    def _follow_imports(self) -> dict[Path, list[Edge]]:
        imports: dict[Path, list[Edge]] = {}
        pending = sorted(self.inputs, key=lambda file: file.parts)
        while pending:
            missing = []
            while pending:
                if (file := pending.pop()) not in imports:
                    imports[file] = [*self._edges_of(file)]
                    pending += _targets(imports[file])
                    missing += [edge for edge in imports[file] if not edge.matches]
            # Asking the environment starts a process, so ask for many imports at once.
            names = {e.statement.name for e in missing} - self._from_installed.keys()
            self._from_installed |= self.installed.find([*filter(is_valid_name, names)])
            for edge in missing:
                if found := self._from_installed.get(edge.statement.name):
                    edge.matches.append(Match(found))
                    pending.append(found)
        return imports

    def _edges_of(self, file: Path) -> Iterator[Edge]:
        if file.is_absolute():
            statements = self.finder.source(file).imports
            if name := self._well_known_name(file):
                statements = [*statements, Import(name, _SELF_IMPORT)]
            # The folders above an installed file are not searched for its imports.
            start = Path(file.name) if file in self._from_installed.values() else file
            yield from (Edge(file, s, self._find(s.name, start)) for s in statements)
            return
        name = file.as_posix()
        proto = (self.finder.compiled.get(name) or self.installed.compiled[name]).proto
        for other in (*proto.dependency, *proto.option_dependency):
            if other in self.finder.compiled:
                yield Edge(file, Import(other), [self._compiled_match(other)])
            elif other in proto.dependency and other not in bundled_files.NAMES:
                yield Edge(file, Import(other), self._find(other, file))

    def _find(self, name: str, importer: Path) -> list[Match]:
        """The different files that an import may mean. Inputs win over other files."""
        matches = next(filter(None, self.finder.candidates(name, importer)), [])
        matches = [match for match in matches if match.file in self.inputs] or matches
        distinct: dict[Hashable, Match] = {}
        for match in sorted(matches, key=lambda m: (len(m.file.parts), m.file)):
            distinct.setdefault(self.identity(match.file), match)
        return list(distinct.values())

    def dependent_inputs(self, file: Path) -> set[Path]:
        """The inputs that must be excluded for this file not to be read."""
        keys = reachable([self.identity(file)], self._importers.__getitem__)
        return self.inputs & {f for key in keys for f in self._copies.get(key, ())}

    @cached_property
    def _importers(self) -> dict[Hashable, list[Hashable]]:
        """By a file's identity, those of the files that import it."""
        importers = defaultdict(list)
        for file, edges in self.imports.items():
            for target in _targets(edges):
                importers[self.identity(target)].append(self.identity(file))
        return importers

    def is_as_protoc_reads(self) -> bool:
        """Whether protoc, given the same roots, would find the same files, each once."""
        names: dict[Hashable, str] = {}
        for _, (name, kind, _, _), matches in self.edges:
            is_given = self.finder.in_given_roots(name) or name in self.finder.compiled
            if not matches or not is_given:
                return False
            if kind != _SELF_IMPORT:
                if names.setdefault(self.identity(matches[0].file), name) != name:
                    return False
        for file, root in sorted(self.finder.input_roots.items()):
            known = names.setdefault(self.identity(file), name := root.name_of(file))
            # An -I above the input makes the name in an import longer.
            if not f"/{known}".endswith(f"/{name}"):
                return False
        return True

    def notes(self) -> Iterator[str]:
        """What a user may not expect of a run that worked."""
        for pattern in self.finder.selection.unused_patterns:
            if not pattern.may_be_unused:
                yield f"--exclude {pattern.text} matches no input"
        for config, files in self.finder.selection.omitted_by_buf.items():
            if count := len(files - self.imports.keys()):
                yield f"{display(config)} leaves out {count:,} of the .proto files"
        own_roots = {*self.finder.input_roots.values()}
        for name in sorted({e.statement.name for e in self.edges if e.statement.place}):
            matches = self.finder.in_given_roots(name)
            if matches and matches[0].root not in own_roots:
                first, *others = (match.file for match in matches)
                yield from (
                    f'"{name}" is read from {display(first)}, whose -I comes first;'
                    f" {display(other)} differs"
                    for other in others
                    if self.identity(other) != self.identity(first)
                )
        used = (n for n, file in self._from_installed.items() if file in self.imports)
        yield from self.installed.notes(used)


def _targets(edges: Iterable[Edge]) -> list[Path]:
    """The files of the imports that are neither missing nor ambiguous."""
    return [edge.matches[0].file for edge in edges if len(edge.matches) == 1]


def reachable(start: Iterable[_T], neighbors: Callable[[_T], Iterable[_T]]) -> set[_T]:
    """The nodes of a graph that can be reached from `start`, which is among them."""
    seen = set()
    pending = [*start]
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            pending += neighbors(node)
    return seen
