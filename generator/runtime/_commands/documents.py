# mypy: disable-error-code="import-untyped, import-not-found"
"""Splits a data file into documents, and finds the messages in each of them."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeAlias

from .._files import decode
from .._files.error_lines import LINE_END, InvalidFile
from .._files.formats import Format, Syntax
from .._files.syntax import document as tree
from .._files.syntax import require_pyyaml

Keys: TypeAlias = tuple[str | int, ...]
"""The keys and indices that lead to a value in a JSON or YAML document."""

_MARKER = re.compile(r"[\r\n](---|\.\.\.)")


@dataclass(frozen=True, eq=False)
class Source:
    """One document of a data file. Only YAML can have more than one."""

    file: str
    format: Format
    documents: tuple[bytes, ...]
    """All of the file's documents, which joined are the file."""
    number: int = 0
    first_line: int = 1

    @property
    def data(self) -> bytes:
        return self.documents[self.number]

    @cached_property
    def text(self) -> str:
        return "" if self.format == "binary" else self.data.decode()


def sources_in(file: str, format: Format) -> list[Source]:
    if format == "binary":
        return [Source(file, format, (decode.read_bytes(file, format),))]
    text = decode.read_text(file, format)
    starts = _document_starts(text) if format == "yaml" and _MARKER.search(text) else []
    texts = [text[a:b] for a, b in zip([0, *starts], [*starts, None], strict=True)]
    documents, sources, line = tuple(map(str.encode, texts)), [], 1
    for number, part in enumerate(texts):
        sources.append(Source(file, format, documents, number, line))
        line += len(LINE_END.findall(part)) if starts else 0
    return sources


def _document_starts(text: str) -> list[int]:
    """Where each document after the first starts. An empty one joins its neighbour."""
    require_pyyaml()
    import yaml

    bom, starts = int(text.startswith("\ufeff")), []
    events = yaml.parse(text[bom:], getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    with suppress(yaml.YAMLError):  # Parsing the last document reports it, with a hint.
        for event in events:
            if isinstance(event, yaml.DocumentStartEvent) and event.start_mark:
                starts.append(bom + event.start_mark.index)
                if getattr(next(events), "value", None) == "":
                    starts.pop()
    return starts[1:]


@lru_cache(maxsize=1)  # Several entries of the table of files may look at one document.
def parsed(text: str, format: Syntax, file: str, first_line: int) -> tree.Document:
    return decode.parse(text, format, file, first_line)


def has_values(document: tree.Document, values: Mapping[Keys, str]) -> bool:
    """Whether each sequence of keys leads to a scalar with the given text."""
    for keys, wanted in values.items():
        entry = tree.entry_at(document.root, keys)
        if getattr(entry and tree.resolved(entry.value), "text", None) != wanted:
            return False
    return True


def places_of(document: tree.Document, at: Keys, file: str) -> Iterator[Keys]:
    """The places that `at` leads to, where the index -1 stands for every element."""

    def follow(node: tree.Node | None, done: Keys) -> Iterator[Keys]:
        if len(done) == len(at):
            yield done
            return
        key, value = at[len(done)], node and tree.resolved(node)
        entries = value.entries if isinstance(value, tree.Sequence) else None
        if isinstance(key, str):
            if value and (entry := tree.entry_named(value, key)):
                yield from follow(entry.value, (*done, key))
                return
        elif entries is not None and key < len(entries):
            for index in range(len(entries)) if key < 0 else [key]:
                yield from follow(entries[index].value, (*done, index))
            return
        wanted = f"the key {key!r}" if isinstance(key, str) else "a longer list"
        cause = f"expected {wanted} here, as `at` in the table of files says"
        start = value.start if value else document.start
        raise InvalidFile.of(file, document.error_at(start, cause))

    return follow(document.root, ())


def node_at(document: tree.Document, at: Keys) -> tree.Node | None:
    entry = tree.entry_at(document.root, at)
    return tree.resolved(entry.value) if entry else document.root
