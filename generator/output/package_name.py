"""Checks that the output folder's name can be imported, and hides no other module."""

import keyword
import os
import re
import sys
import unicodedata
from pathlib import Path

from ..errors import InputError

_DEPENDENCIES = {"google": "protobuf", "grpc": "grpcio", "yaml": "PyYAML"}


def check_name(out: Path) -> None:
    full = Path(os.path.abspath(out))
    name = full.name
    normalized = unicodedata.normalize("NFKC", name)  # As `import` reads it.
    if not name.isidentifier() or keyword.iskeyword(name) or name != normalized:
        better = re.sub(r"\W+", "_", normalized).strip("_")
        if not better.isidentifier() or keyword.iskeyword(better):
            better = f"pb_{better}"
        raise InputError(
            f'{out}: Python cannot import a package called "{name}".'
            f" Give --out another name, such as {better}."
        )
    if (full.parent / "__init__.py").is_file():
        return  # Inside another package, a name hides nothing.
    if name in _DEPENDENCIES:
        hidden = f'the package "{name}" of {_DEPENDENCIES[name]}'
    elif name in sys.stdlib_module_names:
        hidden = f'the standard module "{name}"'
    else:
        return
    raise InputError(
        f"{out}: this package would hide {hidden}. Give --out another name, or a"
        " place inside a package (a folder with an __init__.py)."
    )
