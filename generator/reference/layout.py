"""Gives every declaration its page and anchor. This is a part of planning, without Jinja.

An anchor is the one that both a code host and MkDocs derive from a heading. The two
number repeated headings differently, so no page repeats a heading.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from google.protobuf import descriptor_pb2 as pb

from ..markup.inline import reference_targets
from ..model.index import Index, Use, walk
from ..model.scopes import join
from .any_types import AnyField, AnyTypes, PluginUse

ROOT = "api-docs"
INDEX = "README.md"
SUPPORT = "protobuilders.md"
PACKAGE = "generated"  # What imports say, as the output does not depend on its folder.

_MAX_NAME = 100
# The files beside the packages' folders, in `api-docs/` or in the built site.
_RESERVED_FOLDERS = "readme.md index.html protobuilders.md protobuilders.html".split()
_RESERVED_FOLDERS += "site.css site.js sitemap.xml sitemap.xml.gz".split()
# The names of index pages, and of devices on Windows.
_RESERVED_PAGES = "readme index con prn aux nul".split()
_RESERVED_PAGES += [f"{port}{n}" for port in ("com", "lpt") for n in range(10)]
# The fields of a file that declare pages, with their numbers in descriptor.proto.
_PAGE_KINDS = {
    "message": ("message_type", 4),
    "enum": ("enum_type", 5),
    "service": ("service", 6),
}

_T = TypeVar("_T")


class Page(NamedTuple):
    """One page in a package's folder."""

    kind: str  # "message", "enum", "service" or "extensions"
    name: str
    file_name: str
    proto_file: str
    comment_path: tuple[int, ...]  # in the source info of `proto_file`
    deprecated: bool


class PackagePages(NamedTuple):
    """The folder of one proto package, with its pages."""

    proto_name: str
    python_path: tuple[str, ...]
    folder: str
    pages: list[Page]

    @property
    def title(self) -> str:
        return self.proto_name or "(no package)"


class FileLinks(NamedTuple):
    """The addresses on one file's pages, and all else that they take from other files.

    It holds nothing more, so that an edit elsewhere leaves the file's task unchanged.
    """

    folder: str
    addresses: dict[str, str]  # `folder/Page.md#anchor`, by full name
    extensions_page: str = ""
    first_values: dict[str, str] = {}  # the default of each enum that the file uses
    uses: dict[str, list[Use]] = {}  # what refers to each of the file's types
    references: dict[str, str] = {}  # addresses, by the names in the file's comments
    any_fields: dict[str, AnyField] = {}
    plugin_uses: dict[str, PluginUse] = {}


class UniqueNames:
    """Hands out names that differ even where case is ignored, by adding `-2` and so on."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._counts = dict.fromkeys(taken, 1)

    def take(self, name: str) -> str:
        # No proto name has a dash, so a numbered name cannot be another's.
        count = self._counts[name.lower()] = self._counts.get(name.lower(), 0) + 1
        return name if count == 1 else f"{name}-{count}"


def candidate_names(name: str, scope: str) -> Iterator[str]:
    """The full names that a name may stand for in a scope, the nearest first."""
    while scope:
        yield f"{scope}.{name}"
        scope = scope.rpartition(".")[0]
    yield name


def relative(address: str | None, folder: str) -> str | None:
    """An address as a link from a page in `folder`."""
    if address and address.startswith(f"{folder}/"):
        return address[len(folder) + 1 :]
    return address and f"../{address}"


def slug(heading: str) -> str:
    """The anchor of a heading that is made of names."""
    return heading.lower().replace(".", "").replace(" ", "-")


def member_title(owner: str, name: str) -> str:
    """The heading of a field or RPC. `owner` is the Python path of its message."""
    if "." in owner:  # A nested type shares its page with others.
        name = f"{owner.rpartition('.')[2]}.{name}"
    # The site's theme keeps the anchors that start with `__` for itself.
    return f"Member {name}" if name.startswith("__") else name


def lay_out(
    files: list[pb.FileDescriptorProto], index: Index
) -> tuple[list[PackagePages], dict[str, FileLinks]]:
    """The packages that have pages, and each file's links by the file's name."""
    files = sorted(files, key=lambda file: file.name)
    folders = UniqueNames(_RESERVED_FOLDERS)
    packages: dict[str, tuple[PackagePages, UniqueNames]] = {}
    links: dict[str, FileLinks] = {}
    for file in sorted(files, key=lambda file: file.package):
        if file.package not in packages:
            folder = folders.take(file.package[:_MAX_NAME].rstrip(".") or "no-package")
            package = PackagePages(
                file.package, index.units[file.name].package, folder, []
            )
            packages[file.package] = package, UniqueNames(_RESERVED_PAGES)
        links[file.name] = _own_links(file, index, *packages[file.package])
    for package, _ in packages.values():
        package.pages.sort(key=lambda page: (page.name.lower(), page.name))
    return [p for p, _ in packages.values() if p.pages], _cross_link(
        files, index, links
    )


def _own_links(
    file: pb.FileDescriptorProto,
    index: Index,
    package: PackagePages,
    names: UniqueNames,
) -> FileLinks:
    """Adds a file's pages to its package, and gives each declaration its address."""
    addresses: dict[str, str] = {}
    anchors: dict[str, UniqueNames] = {}  # by page

    def add_page(stem: str, page: Page) -> str:
        package.pages.append(
            page._replace(file_name=f"{names.take(stem[:_MAX_NAME])}.md")
        )
        address = f"{package.folder}/{package.pages[-1].file_name}"
        anchors[address] = UniqueNames([slug(f"{page.kind} {page.name}")])
        return address

    def add_heading(page: str, name: str, title: str) -> None:
        addresses[name] = f"{page}#{anchors[page].take(slug(title))}"

    for kind, (field, number) in _PAGE_KINDS.items():
        for i, proto in enumerate(getattr(file, field)):
            name = join(file.package, proto.name)
            title = proto.name if kind == "service" else index.types[name].path
            entry = Page(
                kind, title, "", file.name, (number, i), proto.options.deprecated
            )
            addresses[name] = add_page(proto.name, entry)
            for rpc in proto.method if kind == "service" else ():
                add_heading(
                    addresses[name], f"{name}.{rpc.name}", member_title("", rpc.name)
                )
    first_values = {join(file.package, e.name): e.value[0].name for e in file.enum_type}
    for name, message in walk(file):
        ref = index.types[name]
        page = addresses[ref.top_level]
        if ref.top_level != name:
            add_heading(page, name, f"Message {ref.path}")
        for enum in message.enum_type:
            nested = index.types[f"{name}.{enum.name}"]
            add_heading(page, nested.full_name, f"Enum {nested.path}")
            first_values[nested.full_name] = enum.value[0].name
        for members in message.field, message.extension, message.oneof_decl:
            for member in members:
                add_heading(
                    page, f"{name}.{member.name}", member_title(ref.path, member.name)
                )
    page = ""
    if file.extension:
        base = file.name.rpartition("/")[2]
        stem = "extensions-in-" + re.sub(
            r"[^A-Za-z0-9]+", "_", base.removesuffix(".proto")
        )
        page = add_page(stem, Page("extensions", base, "", file.name, (), False))
    for member in file.extension:
        add_heading(
            page, join(file.package, member.name), member_title("", member.name)
        )
    return FileLinks(package.folder, addresses, page, first_values)


def _cross_link(
    files: list[pb.FileDescriptorProto], index: Index, links: dict[str, FileLinks]
) -> dict[str, FileLinks]:
    """Adds to each file's own links what its pages show of the other files."""
    any_types = AnyTypes(files, index)
    addresses = {n: a for own in links.values() for n, a in own.addresses.items()}
    first_values = {n: v for own in links.values() for n, v in own.first_values.items()}
    # A comment may also name a file, an extension or a category of extensions.
    others = {n: f"{own.folder}/{INDEX}" for n, own in links.items() if own.addresses}
    others |= {name: addresses[at] for name, at in any_types.link_targets.items()}
    by_lower_case = {name.lower(): name for name in index.types}

    def resolve(name: str, package: str) -> str | None:
        owner, _, member = name.rpartition(".")
        # Sphinx ignores the case of a label.
        corrected = f"{by_lower_case.get(owner.lower(), owner)}.{member}"
        for candidate in *candidate_names(name, package), corrected:
            enum = candidate.rpartition(".")[0]  # An enum's values have no anchors.
            if address := addresses.get(enum if enum in first_values else candidate):
                return address
        return others.get(name)

    def complete(file: pb.FileDescriptorProto, own: FileLinks) -> FileLinks:
        unit = index.units[file.name]
        uses = _only(index.uses, [name for name in unit.types if name in own.addresses])
        any_fields = _only(any_types.fields, own.addresses)
        plugin_uses = _only(any_types.uses, own.addresses)
        linked = [
            *unit.types,
            *(join(u.scope, u.name) for of in uses.values() for u in of),
        ]
        linked += [name for use in plugin_uses.values() for name in use.fields]
        for field in any_fields.values():
            linked += [*field.decided_by, *(p.type.full_name for p in field.plugins)]
        targets = sorted(reference_targets(unit.data))
        return own._replace(
            addresses=own.addresses | _only(addresses, linked),
            first_values=_only(first_values, unit.types),
            uses=uses,
            references={n: a for n in targets if (a := resolve(n, file.package))},
            any_fields=any_fields,
            plugin_uses=plugin_uses,
        )

    return {file.name: complete(file, links[file.name]) for file in files}


def _only(values: dict[str, _T], names: Iterable[str]) -> dict[str, _T]:
    return {name: values[name] for name in names if name in values} if values else {}
