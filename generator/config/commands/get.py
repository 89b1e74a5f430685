"""`get`: one value of a config."""

from argparse import Namespace

from ..formats import PYTHON
from ..packages import require_current
from ..reader import Reader
from ..report import refusing
from ..writing import write


def run(reader: Reader, given: Namespace) -> int:
    config = reader.read(given.file)
    require_current(config.package, "`get`")
    format = reader.formats.target or reader.formats.of_input(given.file)
    format = "text" if format in (PYTHON, "binary") else format
    with refusing(given.file):
        text = config.bridge.excerpt(
            config.message, given.path, format, given.json_names
        )
    reader.warn_of_unused_flags()
    reader.report.finish()
    write(config.bridge, "-", text.encode())
    return 0
