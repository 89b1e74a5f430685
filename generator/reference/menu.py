"""Writes the site's menu. Packages nest, so that a page need only carry its own branch."""

import json
from collections.abc import Iterator
from itertools import groupby

from .layout import INDEX, PackagePages

# Each page of a package repeats the package's menu, so their total size grows as the square.
_MAX_PAGES = 150


def menu_lines(packages: list[PackagePages]) -> Iterator[str]:
    """The menu as the lines of a YAML list."""
    named = [(package.title.split("."), package) for package in packages]
    return _branches(sorted(named, key=lambda pair: pair[0]), 0, "")


def _branches(
    packages: list[tuple[list[str], PackagePages]], depth: int, indent: str
) -> Iterator[str]:
    for _, pairs in groupby(packages, key=lambda pair: pair[0][depth]):
        group = list(pairs)
        (first, package), last = group[0], group[-1][0]
        end = depth + 1
        # Parts that the whole group shares make one entry, such as `cluster.v3`.
        while end < len(first) and first[: end + 1] == last[: end + 1]:
            end += 1
        yield f"{indent}- {json.dumps('.'.join(first[depth:end]))}:"
        if len(first) == end:
            yield from (f"{indent}  - {line}" for line in _pages(package))
            del group[0]
        yield from _branches(group, end, f"{indent}  ")


def _pages(package: PackagePages) -> Iterator[str]:
    yield f"{package.folder}/{INDEX}"
    for page in package.pages if len(package.pages) <= _MAX_PAGES else ():
        # The theme prints a title as HTML, and a `.proto` file's name may hold any.
        title = page.file_name[:-3] if page.kind == "extensions" else page.name
        yield f"{json.dumps(title)}: {package.folder}/{page.file_name}"
