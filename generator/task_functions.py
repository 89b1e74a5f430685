"""The functions that the pipeline's tasks run. Each returns `{path: text}`.

Each imports its renderer when it runs, so that planning loads neither Jinja nor black.
"""

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from .model.index import CompilationUnit, Package
from .reference.layout import FileLinks, PackagePages

Outputs = dict[str, str]


def file_outputs(
    unit: CompilationUnit, links: FileLinks | None, config_tools: bool
) -> Outputs:
    """Renders one `.proto` file. Without `links`, it gets no reference pages."""
    from .model.build import build_file
    from .reference import pages
    from .render import python

    proto = FileDescriptorProto.FromString(unit.data)
    file = build_file(unit, proto)
    outputs = python.file_modules(file, unit)
    if config_tools:
        outputs |= python.file_descriptions(file, proto, unit)
    return outputs | (pages.file_pages(file, links) if links else {})


def package_inits(packages: list[Package]) -> Outputs:
    from .render import python

    return python.package_inits(packages)


def schema_tables(tables: dict[str, object]) -> Outputs:
    from .render import python

    return python.schema_tables(tables)


def support_code(externs: list[str], *parts: bool) -> Outputs:
    from .render import support

    return support.support_code(externs, *parts)


def git_attributes() -> Outputs:
    """Makes code hosts fold the package in diffs, and leave it out of statistics."""
    return {".gitattributes": "* linguist-generated gitlab-generated\n"}


def package_page(
    section: PackagePages, files: dict[str, bytes], mentions: dict[str, str]
) -> Outputs:
    from .reference import pages

    return pages.package_page(section, files, mentions)


def site_index(sections: list[PackagePages]) -> Outputs:
    from .reference import pages

    return pages.site_index(sections)


def support_page(config_tools: bool) -> Outputs:
    from .reference import pages

    return pages.support_page(config_tools)
