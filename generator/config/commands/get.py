"""`get`: values of configs."""

import textwrap
from argparse import Namespace

from ..configs import Config
from ..data_files.formats import PYTHON
from ..data_files.output import write
from ..reader import Reader
from ..report import user_errors
from ..runtime import Syntax
from ..selection import require_matches, select, split_arguments


def run(reader: Reader, given: Namespace) -> int:
    report, (names, paths) = reader.report, split_arguments(given.file, given.rest)
    files = select(reader, names, python=False).files
    is_one_file = len(names) == 1 and files[0].is_named
    texts, matched = [], set()
    for file, is_named in files:
        with report.catching(file):
            configs = reader.read(file, required=is_named and is_one_file)
            for config in configs:
                title = "" if is_one_file and len(configs) == 1 else config.title
                for number, path in enumerate(paths, 1):
                    values = _values(reader, config, path, given.json_names)
                    matched |= {number} if values else set()
                    for exact, text in values:
                        # Values of one line each need no label to tell them apart.
                        is_bare = (
                            not title and text.count("\n") == 1 and len(paths) == 1
                        )
                        label = "" if is_bare else exact or path * (len(paths) > 1)
                        texts.append(_labelled([title, label], text))
    if not report.failures:
        require_matches(paths, matched, "path")
    reader.warn_of_unused_flags()
    report.finish()
    write("-", "".join(texts).encode())
    return int(bool(report.failures))


def _values(
    reader: Reader, config: Config, path: str, json_names: bool
) -> list[tuple[str, str]]:
    format = reader.formats.target or reader.format_of(config.file)
    syntax: Syntax = "text" if format == PYTHON or format == "binary" else format
    with user_errors(config.title):
        return config.runtime.excerpts(config.message, path, syntax, json_names)


def _labelled(labels: list[str], text: str) -> str:
    label = "".join(f"{each}: " for each in labels if each)
    if not label or text.count("\n") == 1:
        return label + text
    return f"{label.rstrip()}\n{textwrap.indent(text, '  ')}"
