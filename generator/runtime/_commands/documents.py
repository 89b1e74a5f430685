# mypy: disable-error-code="import-untyped, import-not-found"
"""Splits a data file into documents, and finds the messages in each of them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

from .._files import decode
from .._files.decode.locations import DecodedFile
from .._files.error_lines import LINE_END, InvalidFile, Note
from .._files.formats import Format, Place, Syntax
from .._files.syntax import document as tree
from .._files.syntax import require_pyyaml
from .._messages.message import Message
from .._reflect.path import Path

Keys: TypeAlias = tuple[str | int, ...]
"""The keys and indices that lead to a value in a JSON or YAML document."""

_MARKER = re.compile(r"[\r\n](---|\.\.\.)")


@dataclass(frozen=True, eq=False)
class Source:
    """One document of a data file. Only YAML can have more than one."""

    file: str
    format: Format
    documents: tuple[bytes, ...]
    """All of the file's documents as they were read, which joined are the file."""
    data: bytes
    number: int = 0
    first_line: int = 1

    @cached_property
    def text(self) -> str:
        return "" if self.format == "binary" else self.data.decode()

    @property
    def document(self) -> tree.Document:
        assert self.format != "binary"
        return _parsed(self.text, self.format, self.file, self.first_line)

    def with_text(self, text: str) -> "Source":
        """The same document after an edit."""
        return replace(self, data=text.encode())


class FileMessage(NamedTuple):
    """A message that has been read from a text, JSON, YAML or binary file."""

    source: Source
    message: Message
    decoded: DecodedFile | None
    """`None` for the binary format, which has no lines or comments."""

    @property
    def warnings(self) -> Sequence[Note]:
        """Spellings that other readers may refuse or misread."""
        return self.decoded.warnings if self.decoded else ()

    @property
    def strict_errors(self) -> Sequence[Note]:
        """Spellings that `load` takes, and the format's own reader refuses."""
        return self.decoded.strict_errors if self.decoded else ()

    @property
    def has_comments(self) -> bool:
        from .convert_comments import comments_of

        return bool(self.decoded and comments_of(self.decoded))

    def place(self, path: Path) -> Place:
        return Place(
            self.source.file, *self.decoded.place(path) if self.decoded else ()
        )


def sources_in(file: str, format: Format) -> list[Source]:
    if format == "binary":
        data = decode.read_bytes(file, format)
        return [Source(file, format, (data,), data)]
    text = decode.read_text(file, format)
    starts = _document_starts(text) if format == "yaml" and _MARKER.search(text) else []
    texts = [text[a:b] for a, b in zip([0, *starts], [*starts, None], strict=True)]
    documents, sources, line = tuple(map(str.encode, texts)), [], 1
    for number, part in enumerate(texts):
        sources.append(Source(file, format, documents, documents[number], number, line))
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
def _parsed(text: str, format: Syntax, file: str, first_line: int) -> tree.Document:
    return decode.parse(text, format, file, first_line)


def has_values(document: tree.Document, values: Mapping[Keys, str]) -> bool:
    """Whether each sequence of keys leads to a scalar with the given text."""
    for keys, wanted in values.items():
        # A key with dots may be one key, such as a label, or a path.
        split = tuple(part for key in keys for part in str(key).split("."))
        entry = tree.entry_at(document.root, keys) or tree.entry_at(
            document.root, split
        )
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
