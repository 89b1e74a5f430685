"""Whether a folder's name is one that a package can have."""

import keyword
import os
import re
import sys
import unicodedata
from pathlib import Path

from ..errors import InputError

_NEEDED = {"google": "protobuf", "grpc": "grpcio", "yaml": "PyYAML"}


def check_name(out: Path) -> None:
    full = Path(os.path.abspath(out))
    name = full.name
    plain = unicodedata.normalize("NFKC", name)  # as the import statement reads it
    if not name.isidentifier() or keyword.iskeyword(name) or name != plain:
        better = re.sub(r"\W+", "_", plain).strip("_")
        if not better.isidentifier() or keyword.iskeyword(better):
            better = f"pb_{better}"
        raise InputError(
            f'{out}: Python cannot import a package called "{name}".'
            f" Give --out another name, such as {better}."
        )
    if (full.parent / "__init__.py").is_file():
        return  # Inside another package, a name hides nothing.
    if name in _NEEDED:
        hidden = f'the package "{name}" of {_NEEDED[name]}'
    elif name in sys.stdlib_module_names:
        hidden = f'the standard module "{name}"'
    else:
        return
    raise InputError(
        f"{out}: this package would hide {hidden}. Give --out another name, or a"
        " place inside a package (a folder with an __init__.py)."
    )
