"""Where everything is in the reference. This is planning: cheap, and without Jinja.

Anchors are the ones that a code host and MkDocs both derive from a heading. The two
number repeated headings differently, so no page repeats one.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from google.protobuf import descriptor_pb2 as pb

from ..markup.inline import reference_targets
from ..model.index import Index, Use, walk
from .any_types import AnyField, AnyTypes, PluginUse

ROOT = "api-docs"
INDEX = "README.md"
SUPPORT = "protobuilders.md"
PACKAGE = "generated"  # in imports, as the output does not depend on its folder

_MAX_NAME = 100
_NOT_FOLDERS = "readme.md index.html protobuilders.md protobuilders.html"
_NOT_FOLDERS += " site.css site.js sitemap.xml sitemap.xml.gz"
# The names of index pages, and of devices on Windows.
_NOT_PAGES = "readme index con prn aux nul".split()
_NOT_PAGES += [f"{port}{n}" for port in ("com", "lpt") for n in range(10)]

_T = TypeVar("_T")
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

    @property
    def title(self) -> str:
        return self.proto_name or "(no package)"


class Links(NamedTuple):
    """All that one file's pages take from the other files."""

    folder: str
    extensions_page: str
    places: dict[str, str]  # `folder/Page.md#anchor`, by full name
    uses: dict[str, list[Use]] = {}  # of this file's types
    mentions: dict[str, str] = {}  # places, by what this file's comments call them
    first_values: dict[str, str] = {}  # of the enums that it uses
    any_fields: dict[str, AnyField] = {}  # of its fields
    plugin_uses: dict[str, PluginUse] = {}  # of its messages


class Layout(NamedTuple):
    sections: list[Section]
    links: dict[str, Links]  # by file name


class Names:
    """Distinct even where case is ignored. No proto name has the suffix's dash."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._counts = dict.fromkeys(taken, 1)

    def take(self, name: str) -> str:
        key = name.lower()
        count = self._counts[key] = self._counts.get(key, 0) + 1
        return name if count == 1 else f"{name}-{count}"


def full_name(scope: str, name: str) -> str:
    return f"{scope}.{name}" if scope else name


def in_scopes(name: str, scope: str) -> Iterator[str]:
    """The full names that a name may stand for in a scope, the nearest first."""
    while scope:
        yield f"{scope}.{name}"
        scope = scope.rpartition(".")[0]
    yield name


def relative(place: str | None, folder: str) -> str | None:
    """The address of a place from a page in `folder`."""
    if place and place.startswith(f"{folder}/"):
        return place[len(folder) + 1 :]
    return place and f"../{place}"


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
    folders = Names(_NOT_FOLDERS.split())
    sections: dict[str, tuple[Section, Names]] = {}
    links: dict[str, Links] = {}
    for file in sorted(files, key=lambda file: file.package):
        if file.package not in sections:
            folder = folders.take(file.package[:_MAX_NAME].rstrip(".") or "no-package")
            section = Section(file.package, index.units[file.name].package, folder, [])
            sections[file.package] = section, Names(_NOT_PAGES)
        links[file.name] = _place_file(file, index, *sections[file.package])

    whole = _Whole(files, index, links)
    links = {file.name: whole.share(file, links[file.name]) for file in files}
    for section, _ in sections.values():
        section.entries.sort(key=lambda entry: (entry.name.lower(), entry.name))
    return Layout([s for s, _ in sections.values() if s.entries], links)


class _Whole:
    """What all files offer, from which each takes only what its pages show."""

    def __init__(
        self, files: list[pb.FileDescriptorProto], index: Index, links: dict[str, Links]
    ) -> None:
        self._index = index
        self._any = AnyTypes(files, index)
        self._places = {
            n: url for own in links.values() for n, url in own.places.items()
        }
        self._first_values = {
            name: value
            for own in links.values()
            for name, value in own.first_values.items()
        }
        # A comment may also refer to a file or to a plugin.
        self._aliases = {
            name: f"{own.folder}/{INDEX}" for name, own in links.items() if own.places
        }
        self._aliases |= {
            n: self._places[at] for n, at in self._any.link_targets.items()
        }
        self._folded = {name.lower(): name for name in index.types}

    def share(self, file: pb.FileDescriptorProto, own: Links) -> Links:
        unit = self._index.units[file.name]
        uses = _only(self._index.uses, [t for t in unit.types if t in own.places])
        any_fields = _only(self._any.fields, own.places)
        plugin_uses = _only(self._any.uses, own.places)
        named = [*unit.types]
        named += [full_name(u.scope, u.name) for of in uses.values() for u in of]
        named += [name for use in plugin_uses.values() for name in use.fields]
        for field in any_fields.values():
            named += [*field.decided_by, *(p.type.full_name for p in field.plugins)]
        targets = sorted(reference_targets(unit.data))
        found = {name: self._find(name, file.package) for name in targets}
        return own._replace(
            places=own.places | _only(self._places, named),
            uses=uses,
            mentions={name: place for name, place in found.items() if place},
            first_values=_only(self._first_values, unit.types),
            any_fields=any_fields,
            plugin_uses=plugin_uses,
        )

    def _find(self, name: str, package: str) -> str | None:
        owner, _, member = name.rpartition(".")
        # Sphinx ignores the case of a label.
        respelt = f"{self._folded.get(owner.lower(), owner)}.{member}"
        for candidate in *in_scopes(name, package), respelt:
            enum = candidate.rpartition(".")[0]  # Its values have no anchors.
            if place := self._places.get(
                enum if enum in self._first_values else candidate
            ):
                return place
        return self._aliases.get(name)


def _only(values: dict[str, _T], names: Iterable[str]) -> dict[str, _T]:
    return {name: values[name] for name in names if name in values} if values else {}


class _Page:
    def __init__(self, url: str, title: str, places: dict[str, str]) -> None:
        self.url = url
        self._anchors = Names([slug(title)])
        self._places = places

    def add(self, scope: str, name: str, title: str) -> None:
        anchor = self._anchors.take(slug(title))
        self._places[full_name(scope, name)] = f"{self.url}#{anchor}"


def _place_file(
    file: pb.FileDescriptorProto, index: Index, section: Section, names: Names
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
    enums = {full_name(file.package, enum.name): enum for enum in file.enum_type}
    for name, message in walk(file):
        _place_message(name, message, index, pages[index.types[name].top_level])
        enums.update((f"{name}.{enum.name}", enum) for enum in message.enum_type)
    first_values = {name: enum.value[0].name for name, enum in enums.items()}
    links = Links(section.folder, "", places, first_values=first_values)
    for service in file.service:
        name = full_name(file.package, service.name)
        for method in service.method:
            pages[name].add(name, method.name, member_title("", method.name))
    if not file.extension:
        return links
    base = file.name.rpartition("/")[2]
    stem = re.sub(r"[^A-Za-z0-9]+", "_", base.removesuffix(".proto"))
    page = new_page("extensions", base, f"extensions-in-{stem}", (), False)
    for extension in file.extension:
        page.add(file.package, extension.name, member_title("", extension.name))
    return links._replace(extensions_page=page.url)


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
