"""Renders the reference. Each public function gives `{path: text}`."""

import functools

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from ..model import comments
from ..model.nodes import File
from ..render.environment import environment
from . import shared, support
from .describe import Describer
from .layout import INDEX, PACKAGE, ROOT, SUPPORT, Links, Section, relative
from .markdown import escape, literal
from .menu import menu
from .prose import Prose
from .views import Type


def _render(template: str, **values: object) -> str:
    return environment().get_template(f"docs/{template}.j2").render(values)


def _python_package(path: tuple[str, ...]) -> str:
    return ".".join([PACKAGE, *path])


@functools.cache
def _inherited(base: str, own: frozenset[str]) -> list[str]:
    methods = support.definition("", base).methods
    return [m.name for m in methods if m.name not in own and m.name[0] != "_"]


def file_pages(file: File, links: Links) -> dict[str, str]:
    describe = Describer(file, links)
    pages = {}

    def add(place: str, view: Type, names: list[str], **more: object) -> None:
        pages[f"{ROOT}/{place}"] = _render(
            f"{view.kind}.md",
            top=view,
            package=escape(file.proto_package or "(no package)"),
            python_package=_python_package(file.package),
            source=literal(file.name),
            imports=names,
            **more,
        )

    for message in file.messages:
        own = [*message.own_methods, *message.own_builder_methods]
        names = frozenset(method.name for method in own)
        add(
            links.places[message.ref.full_name],
            describe.message(message),
            [message.name],
            inherited={b: _inherited(b, names) for b in ("Message", "Builder")},
        )
    for enum in file.enums:
        add(links.places[enum.ref.full_name], describe.enum(enum), [enum.name])
    for service in file.services:
        classes = [cls.name for cls in service.classes]
        add(links.places[service.full_name], describe.service(service), classes)
    if file.extensions:
        constants = [extension.field.name for extension in file.extensions]
        add(links.extensions_page, describe.extensions(file), constants)
    return pages


def _top_level_comments(data: bytes) -> dict[tuple[int, ...], str]:
    file, top = FileDescriptorProto.FromString(data), FileDescriptorProto()
    top.source_code_info.location.extend(
        [place for place in file.source_code_info.location if len(place.path) == 2]
    )
    return comments.collect(top)


def package_page(
    section: Section, files: dict[str, bytes], mentions: dict[str, str]
) -> dict[str, str]:
    """`files` has the section's serialized descriptors, and `mentions` theirs."""
    found = {name: _top_level_comments(data) for name, data in files.items()}
    prose = Prose(lambda name: relative(mentions.get(name), section.folder))
    tables: dict[str, list[tuple[str, str, bool, str]]] = {
        kind: [] for kind in ("service", "message", "enum", "extensions")
    }
    for entry in section.entries:
        summary = prose.summary(found[entry.file].get(entry.path, ""))
        row = literal(entry.name), entry.page, entry.deprecated, summary
        tables[entry.kind].append(row)
    parts = zip(section.path, section.proto_name.split("."), strict=False)
    text = _render(
        "package.md",
        package=escape(section.title),
        python_package=_python_package(section.path),
        renames=[note for part in parts if (note := comments.rename_note(*part))],
        tables=tables,
    )
    return {f"{ROOT}/{section.folder}/{INDEX}": text}


def site_index(sections: list[Section]) -> dict[str, str]:
    """The front page and the settings of the site."""
    packages = [
        (
            escape(section.title),
            section.folder,
            [(literal(entry.name), entry.page) for entry in section.entries],
        )
        for section in sections
    ]
    return {
        f"{ROOT}/{INDEX}": _render("index.md", packages=packages),
        f"{ROOT}/site.css": _render("site.css"),
        f"{ROOT}/site.js": _render("site.js"),
        "mkdocs.yml": _render("mkdocs.yml", menu=menu(sections)),
    }


def support_page() -> dict[str, str]:
    text = _render(
        "support.md",
        topics=shared.topics(),
        anchors=support.anchors(),
        accessors=shared.accessors(),
    )
    return {f"{ROOT}/{SUPPORT}": text}
