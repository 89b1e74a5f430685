"""Where everything is in the reference. This is planning: cheap, and without Jinja.

Anchors are the ones that a code host and MkDocs both derive from a heading. The two
number repeated headings differently, so no page repeats one.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from google.protobuf import descriptor_pb2 as pb

from ..model.index import Index, Use, walk

ROOT = "api-docs"
INDEX = "README.md"
SUPPORT = "protobuilders.md"

_MAX_NAME = 100
_NOT_FOLDERS = "readme.md index.html protobuilders.md protobuilders.html site.css"
_NOT_FOLDERS += " sitemap.xml sitemap.xml.gz"
# The names of index pages, and of devices on Windows.
_NOT_PAGES = "readme index con prn aux nul".split()
_NOT_PAGES += [f"{port}{n}" for port in ("com", "lpt") for n in range(10)]

_Declaration = pb.DescriptorProto | pb.EnumDescriptorProto | pb.ServiceDescriptorProto


class Entry(NamedTuple):
    """One page of a package."""

    kind: str  # "message", "enum", "service" or "extensions"
    name: str
    page: str
    file: str
    path: tuple[int, ...]  # of its comment in the file's source info
    deprecated: bool


class Section(NamedTuple):
    """A package's folder."""

    proto_name: str
    path: tuple[str, ...]  # in Python
    folder: str
    entries: list[Entry]


class Links(NamedTuple):
    """All that one file's pages take from the other files."""

    folder: str
    extensions_page: str
    places: dict[str, str]  # `folder/Page.md#anchor`, by full name
    uses: dict[str, list[Use]]  # of this file's types


class Layout(NamedTuple):
    sections: list[Section]
    links: dict[str, Links]  # by file name


class _Names:
    """Distinct even where case is ignored. No proto name has the suffix's dash."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._counts = dict.fromkeys(taken, 1)

    def take(self, name: str) -> str:
        key = name.lower()
        count = self._counts[key] = self._counts.get(key, 0) + 1
        return name if count == 1 else f"{name}-{count}"


def full_name(scope: str, name: str) -> str:
    return f"{scope}.{name}" if scope else name


def slug(heading: str) -> str:
    return heading.lower().replace(".", "").replace(" ", "-")


def member_title(owner: str, name: str) -> str:
    """`owner` is a Python path. A nested type's members share a page with others."""
    if "." in owner:
        name = f"{owner.rpartition('.')[2]}.{name}"
    # The site's theme keeps such ids for itself.
    return f"Member {name}" if name.startswith("__") else name


def lay_out(files: list[pb.FileDescriptorProto], index: Index) -> Layout:
    files = sorted(files, key=lambda file: file.name)
    folders = _Names(_NOT_FOLDERS.split())
    sections: dict[str, tuple[Section, _Names]] = {}
    links: dict[str, Links] = {}
    for file in sorted(files, key=lambda file: file.package):
        if file.package not in sections:
            folder = folders.take(file.package[:_MAX_NAME].rstrip(".") or "no-package")
            section = Section(file.package, index.units[file.name].package, folder, [])
            sections[file.package] = section, _Names(_NOT_PAGES)
        links[file.name] = _place_file(file, index, *sections[file.package])

    places = {name: url for own in links.values() for name, url in own.places.items()}
    for file in files:
        own, types = links[file.name], index.units[file.name].types
        own.uses.update(
            (name, index.uses[name])
            for name in types
            if name in own.places and name in index.uses
        )
        users = [full_name(u.scope, u.name) for uses in own.uses.values() for u in uses]
        own.places.update((name, places[name]) for name in [*types, *users])
    for section, _ in sections.values():
        section.entries.sort(key=lambda entry: (entry.name.lower(), entry.name))
    return Layout([s for s, _ in sections.values() if s.entries], links)


class _Page:
    def __init__(self, url: str, title: str, places: dict[str, str]) -> None:
        self.url = url
        self._anchors = _Names([slug(title)])
        self._places = places

    def add(self, scope: str, name: str, title: str) -> None:
        anchor = self._anchors.take(slug(title))
        self._places[full_name(scope, name)] = f"{self.url}#{anchor}"


def _place_file(
    file: pb.FileDescriptorProto, index: Index, section: Section, names: _Names
) -> Links:
    places: dict[str, str] = {}

    def new_page(
        kind: str, name: str, stem: str, path: tuple[int, ...], old: bool
    ) -> _Page:
        page = f"{names.take(stem[:_MAX_NAME])}.md"
        section.entries.append(Entry(kind, name, page, file.name, path, old))
        return _Page(f"{section.folder}/{page}", f"{kind} {name}", places)

    pages = {}
    # The numbers are those of the lists in descriptor.proto.
    groups: list[tuple[str, int, Iterable[_Declaration]]] = [
        ("message", 4, file.message_type),
        ("enum", 5, file.enum_type),
        ("service", 6, file.service),
    ]
    for kind, number, protos in groups:
        for i, proto in enumerate(protos):
            name = full_name(file.package, proto.name)
            title = proto.name if kind == "service" else index.types[name].path
            deprecated = proto.options.deprecated
            pages[name] = new_page(kind, title, proto.name, (number, i), deprecated)
            places[name] = pages[name].url
    for name, message in walk(file):
        _place_message(name, message, index, pages[index.types[name].top_level])
    for service in file.service:
        name = full_name(file.package, service.name)
        for method in service.method:
            pages[name].add(name, method.name, member_title("", method.name))
    if not file.extension:
        return Links(section.folder, "", places, {})
    base = file.name.rpartition("/")[2]
    stem = re.sub(r"[^A-Za-z0-9]+", "_", base.removesuffix(".proto"))
    page = new_page("extensions", base, f"extensions-in-{stem}", (), False)
    for extension in file.extension:
        page.add(file.package, extension.name, member_title("", extension.name))
    return Links(section.folder, page.url, places, {})


def _place_message(
    name: str, message: pb.DescriptorProto, index: Index, page: _Page
) -> None:
    ref = index.types[name]
    if ref.top_level != name:
        page.add("", name, f"Message {ref.path}")
    for enum in message.enum_type:
        page.add(name, enum.name, f"Enum {index.types[f'{name}.{enum.name}'].path}")
    for fields in message.field, message.extension, message.oneof_decl:
        for member in fields:
            page.add(name, member.name, member_title(ref.path, member.name))
