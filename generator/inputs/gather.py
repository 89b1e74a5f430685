"""One attempt to collect the files of a run, compiled."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import InputError
from ..paths import Pattern, shown
from . import bundled, protoc, well_known
from .conflicts import Cause, Conflict
from .environment import Environment
from .graph import Graph
from .hints import check_imports
from .installed import Installed
from .lookup import Lookup
from .merge import Offer, check_offers
from .names import name_sources
from .search import Found, Search


class Gathering:
    """The files that some inputs reach. Making it compiles nothing yet.

    `given` are the compiled inputs, and `lent` are only there to be imported.
    """

    def __init__(
        self,
        search: Search,
        found: Found,
        given: list[Offer],
        lent: list[Offer],
        exclude: Sequence[Pattern],
        environment: Environment,
    ) -> None:
        self._given = [*lent, *given]
        self._environment = environment
        self._installed = Installed(environment)
        self._compiled = {offer.file.name: offer for offer in self._given}
        names = {offer.file.name for offer in given}
        wanted = set(names)
        for pattern in exclude:
            if covered := {n for n in names if pattern.covers(Path(n))}:
                found.used_patterns.add(pattern)
                wanted -= covered
        if not wanted and not found.files:
            raise InputError("--exclude leaves no input")
        self._unused = [p for p in exclude if p not in found.used_patterns]
        lookup = Lookup(found, self._compiled, search.listing, search.note)
        self.graph = Graph(lookup, self._installed, self._compiled, wanted)

    def compile(self) -> list[Offer]:
        if causes := [
            Cause(error, (file,), is_slip=True)
            for file in sorted(filter(Path.is_absolute, self.graph.edges))
            if (error := self.graph.lookup.outline(file).error)
        ]:
            raise Conflict(causes)
        check_imports(self.graph, self._compiled, self._environment)
        fetched = self._installed.compiled
        offers = [
            *self._given,
            *(fetched[n] for n in fetched.keys() - self._compiled.keys()),
        ]
        offers = [o for o in offers if Path(o.file.name) in self.graph.edges]
        check_offers(offers)
        at_hand = []
        # Only a source needs protoc; a set's own files are taken as they came.
        if sources := name_sources(self.graph, self._compiled):
            needed = self._imported_by_sources() - sources.keys()
            compiled = {o.file.name: o.file for o in offers if o.file.name in needed}
            for file in protoc.compile_files(sources, sources, [*compiled.values()]):
                path = sources[file.name].path if file.name in sources else None
                if path and not path.is_relative_to(bundled.root_folder()):
                    offers.append(Offer(file, str(shown(path)), path))
                elif file.name in bundled.names():
                    at_hand.append(file)
        return well_known.supply(offers, at_hand)

    def _imported_by_sources(self) -> set[str]:
        """The compiled files that protoc needs."""
        reached = set()
        pending = [file for file in self.graph.edges if file.is_absolute()]
        while pending:
            for edge in self.graph.edges[pending.pop()]:
                file = edge.hits[0].file
                if not file.is_absolute() and file not in reached:
                    reached.add(file)
                    pending.append(file)
        return {file.as_posix() for file in reached}

    def notes(self) -> Iterator[str]:
        """What a user may not expect of a run that worked."""
        graph, lookup = self.graph, self.graph.lookup
        for pattern in self._unused:
            yield f"--exclude {pattern.text} matches no input"
        for config, files in lookup.found.omitted.items():
            if count := len({*files} - graph.edges.keys()):
                yield f"{shown(config)} leaves out {count:,} of the .proto files"
        edges = [edge for edge in graph.all_edges() if edge.statement.place]
        for name in sorted({edge.statement.name for edge in edges}):
            hits = lookup.in_given(name)
            if hits and hits[0].root not in lookup.own:
                for other in hits[1:]:
                    if graph.identity(hits[0].file) != graph.identity(other.file):
                        yield (
                            f'"{name}" is read from {shown(hits[0].file)}, whose -I'
                            f" comes first; {shown(other.file)} differs"
                        )
        yield from self._installed.notes(
            name for name, file in graph.fetched.items() if file in graph.edges
        )
