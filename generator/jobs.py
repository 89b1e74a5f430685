"""What the pipeline's tasks run. Each gives `{path: text}`.

Each imports its renderer when it runs, so that planning loads neither Jinja nor black.
"""

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from .model.index import Package, Unit
from .reference.layout import FileLinks, PackagePages

Outputs = dict[str, str]


def file_outputs(unit: Unit, links: FileLinks | None) -> Outputs:
    """Without `links`, there are no pages."""
    from .model.build import build_file
    from .reference import pages
    from .render import python

    file = build_file(unit, FileDescriptorProto.FromString(unit.data))
    return python.file_modules(file, unit) | (
        pages.file_pages(file, links) if links else {}
    )


def package_inits(packages: list[Package]) -> Outputs:
    from .render import python

    return python.package_inits(packages)


def schema_tables(
    files: dict[str, list[str]],
    extenders: dict[str, list[str]],
    messages: dict[str, list[str]],
    externs: list[str],
    only: list[str],
) -> Outputs:
    from .render import python

    return python.schema_tables(files, extenders, messages, externs, only)


def support_code(externs: list[str]) -> Outputs:
    from .render import support

    return support.forwarders(externs) if externs else support.support_code()


def package_page(
    section: PackagePages, files: dict[str, bytes], mentions: dict[str, str]
) -> Outputs:
    from .reference import pages

    return pages.package_page(section, files, mentions)


def site_index(sections: list[PackagePages]) -> Outputs:
    from .reference import pages

    return pages.site_index(sections)


def support_page() -> Outputs:
    from .reference import pages

    return pages.support_page()
