"""Follows the imports from the inputs to every file that they reach.

A source is known by its absolute path, and a compiled file by its name as a relative
one. Links to a source and copies of it are one file, and one path stands for them all.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from . import bundled
from .installed import Installed
from .lookup import Hit, Lookup
from .merge import Offer, is_valid_name
from .outline import Import


class Edge(NamedTuple):
    importer: Path
    statement: Import
    hits: list[Hit]  # none if the import is missing, and several if it is ambiguous


class Graph:
    def __init__(
        self,
        lookup: Lookup,
        installed: Installed,
        compiled: Mapping[str, Offer],
        wanted: Iterable[str],
    ) -> None:
        """`wanted` names the compiled files that are inputs."""
        self.lookup = lookup
        self.inputs = {*lookup.found.files, *map(Path, wanted)}
        self.identity = cache(self._identity)
        self._installed = installed
        self._compiled = compiled
        self._edges: dict[Path, list[Edge]] = {}
        self.fetched: dict[str, Path] = {}  # from installed packages, by name
        self._follow(sorted(self.inputs))
        self._stand_ins = self._choose_stand_ins()
        # A copy that is not read has no say in what else is.
        self.edges: dict[Path, list[Edge]] = {}
        pending = sorted(self.inputs, reverse=True)
        while pending:
            if (file := self.stand_in(pending.pop())) not in self.edges:
                edges = self.edges[file] = self._edges[file]
                pending += [e.hits[0].file for e in edges if len(e.hits) == 1]

    def stand_in(self, file: Path) -> Path:
        """The path that is read for this one."""
        return self._stand_ins[self.identity(file)]

    def well_known_name(self, file: Path) -> str | None:
        """For any version of a well-known file, wherever it was vendored."""
        if (package := self.lookup.outline(file).package).startswith(
            ("google.protobuf", "pb")
        ):
            ends = ("/".join(file.parts[-size:]) for size in (3, 4))
            for name in bundled.names().intersection(ends):
                if self.lookup.outline(bundled.root_folder() / name).package == package:
                    return name
        return None

    def _identity(self, file: Path) -> Hashable:
        if not file.is_absolute():
            return file
        outline, real = self.lookup.outline(file), file.resolve()
        copy = (real.name.lower(), outline.digest) if outline.declares else real
        return self.well_known_name(file) or copy

    def _follow(self, pending: list[Path]) -> None:
        while pending:
            unmet = []
            while pending:
                if (file := pending.pop()) not in self._edges:
                    edges = self._edges[file] = self._imports(file)
                    pending += [e.hits[0].file for e in edges if len(e.hits) == 1]
                    unmet += [edge for edge in edges if not edge.hits]
            names = {edge.statement.name for edge in unmet} - self.fetched.keys()
            self.fetched |= self._installed.fetch([*filter(is_valid_name, names)])
            for edge in unmet:
                if there := self.fetched.get(edge.statement.name):
                    edge.hits.append(Hit(there, None))
                    pending.append(there)

    def _imports(self, file: Path) -> list[Edge]:
        if file.is_absolute():
            statements = self.lookup.outline(file).imports
            if name := self.well_known_name(file):
                # Of its versions, the one that an import would find is the one to read.
                statements = [*statements, Import(name, "itself")]
            # What an installed file imports is not looked for beside it first.
            origin = Path(file.name) if file in self.fetched.values() else file
            return [Edge(file, s, self._find(s.name, origin)) for s in statements]
        name = file.as_posix()
        schema = (self._compiled.get(name) or self._installed.compiled[name]).file
        edges = []
        for other in (*schema.dependency, *schema.option_dependency):
            if other in self._compiled:
                edges.append(Edge(file, Import(other), [Hit(Path(other), None, True)]))
            elif other in schema.dependency and other not in bundled.names():
                edges.append(Edge(file, Import(other), self._find(other, file)))
        return edges

    def _find(self, name: str, importer: Path) -> list[Hit]:
        hits = next(filter(None, self.lookup.candidates(name, importer)), [])
        hits = [hit for hit in hits if hit.file in self.inputs] or hits
        distinct: dict[Hashable, Hit] = {}
        for hit in sorted(hits, key=lambda hit: (len(hit.file.parts), hit.file)):
            distinct.setdefault(self.identity(hit.file), hit)
        return list(distinct.values())

    def _choose_stand_ins(self) -> dict[Hashable, Path]:
        imported = {hit.file for edge in _all(self._edges) for hit in edge.hits}

        def rank(file: Path) -> tuple[bool, bool, int, Path]:
            return file not in imported, file not in self.inputs, len(file.parts), file

        ranked = sorted(self._edges, key=rank, reverse=True)
        return {self.identity(file): file for file in ranked}

    def all_edges(self) -> list[Edge]:
        return [edge for file in sorted(self.edges) for edge in self.edges[file]]

    def dependents(self, file: Path) -> set[Path]:
        """The inputs that would have to go for this file not to be read."""
        seen = set()
        pending = [file]
        while pending:
            if (key := self.identity(pending.pop())) not in seen:
                seen.add(key)
                pending += self._importers[key]
        return {each for key in seen for each in self._copies[key]}

    @cached_property
    def _importers(self) -> dict[Hashable, list[Path]]:
        importers = defaultdict(list)
        for edge in _all(self.edges):
            if len(edge.hits) == 1:
                importers[self.identity(edge.hits[0].file)].append(edge.importer)
        return importers

    @cached_property
    def _copies(self) -> dict[Hashable, list[Path]]:
        copies = defaultdict(list)
        for file in self.inputs:
            copies[self.identity(file)].append(file)
        return copies


def _all(edges: Mapping[Path, list[Edge]]) -> Iterable[Edge]:
    return (edge for own in edges.values() for edge in own)
