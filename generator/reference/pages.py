"""Renders the files of the reference. Each public function returns `{path: text}`."""

import functools

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from ..model import comments
from ..model.nodes import File
from ..render.environment import environment
from . import support, support_views, type_views
from .comment_markdown import CommentRenderer
from .formatter import PageFormatter
from .layout import INDEX, PACKAGE, ROOT, SUPPORT, FileLinks, PackagePages, relative
from .markdown import as_code, escape
from .menu import menu_lines
from .views import TypeView


def _render(template: str, **values: object) -> str:
    return environment().get_template(f"docs/{template}.j2").render(values)


@functools.cache
def _inherited_methods(base: str, own: frozenset[str]) -> list[str]:
    methods = support.definition("", base).methods
    return [m.name for m in methods if m.name not in own and m.name[0] != "_"]


def file_pages(file: File, links: FileLinks) -> dict[str, str]:
    """The pages of one file's messages, enums, services and extensions."""
    page, pages = PageFormatter(file.types, links), {}

    def add(address: str, view: TypeView, imports: list[str], **more: object) -> None:
        pages[f"{ROOT}/{address}"] = _render(
            f"{view.kind}.md",
            top=view,
            package=escape(file.proto_package or "(no package)"),
            python_package=".".join([PACKAGE, *file.package]),
            source=as_code(file.name),
            imports=imports,
            **more,
        )

    for message in file.messages:
        own = frozenset(
            m.name for m in message.own_methods + message.own_builder_methods
        )
        inherited = {b: _inherited_methods(b, own) for b in ("Message", "Builder")}
        view = type_views.message_view(page, message)
        add(
            links.addresses[message.ref.full_name],
            view,
            [message.name],
            inherited=inherited,
        )
    for enum in file.enums:
        view = type_views.enum_view(page, enum)
        add(links.addresses[enum.ref.full_name], view, [enum.name])
    for service in file.services:
        view = type_views.service_view(page, service)
        add(links.addresses[service.full_name], view, [c.name for c in service.classes])
    if file.extensions:
        view = type_views.extensions_view(page, file)
        add(links.extensions_page, view, [e.field.name for e in file.extensions])
    return pages


def _top_level_comments(data: bytes) -> dict[tuple[int, ...], str]:
    file, top = FileDescriptorProto.FromString(data), FileDescriptorProto()
    locations = [at for at in file.source_code_info.location if len(at.path) == 2]
    top.source_code_info.location.extend(locations)
    return comments.collect(top)


def package_page(
    package: PackagePages, files: dict[str, bytes], references: dict[str, str]
) -> dict[str, str]:
    """A package's list of types, from its serialized files and their `references`."""
    found = {name: _top_level_comments(data) for name, data in files.items()}
    renderer = CommentRenderer(lambda n: relative(references.get(n), package.folder))
    rows: dict[str, list[tuple[str, str, bool, str]]] = {}
    for page in package.pages:
        summary = renderer.summary(found[page.proto_file].get(page.comment_path, ""))
        row = as_code(page.name), page.file_name, page.deprecated, summary
        rows.setdefault(page.kind, []).append(row)
    parts = zip(package.python_path, package.proto_name.split("."), strict=False)
    text = _render(
        "package.md",
        package=escape(package.title),
        python_package=".".join([PACKAGE, *package.python_path]),
        renames=[note for part in parts if (note := comments.rename_note(*part))],
        rows=rows,
    )
    return {f"{ROOT}/{package.folder}/{INDEX}": text}


def site_index(packages: list[PackagePages]) -> dict[str, str]:
    """The front page, and the settings, styles and script of the site."""
    rows = [
        (escape(p.title), p.folder, [(as_code(g.name), g.file_name) for g in p.pages])
        for p in packages
    ]
    return {
        f"{ROOT}/{INDEX}": _render("index.md", packages=rows),
        f"{ROOT}/site.css": _render("site.css"),
        f"{ROOT}/site.js": _render("site.js"),
        "mkdocs.yml": _render("mkdocs.yml", menu=menu_lines(packages)),
    }


def support_page(config_tools: bool) -> dict[str, str]:
    """The page of the support code."""
    text = _render(
        "support.md",
        topics=support.topics(config_tools),
        anchors=support.anchors(),
        definitions={n: support_views.definition_view(n) for n in support.anchors()},
        accessors=support_views.accessor_rows(),
    )
    return {f"{ROOT}/{SUPPORT}": text}
