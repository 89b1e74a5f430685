"""`get`: one value of a config."""

from argparse import Namespace

from ..data_files.formats import PYTHON
from ..data_files.output import write
from ..reader import Reader
from ..report import refusing


def run(reader: Reader, given: Namespace) -> int:
    config = reader.read(given.file)
    format = reader.formats.target or reader.formats.of_input(given.file)
    if format == PYTHON or format == "binary":
        format = "text"
    with refusing(given.file):
        text = config.runtime.excerpt(
            config.message, given.path, format, given.json_names
        )
    reader.warn_of_unused_flags()
    reader.report.finish()
    write("-", text.encode())
    return 0
