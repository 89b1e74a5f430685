"""Where the generator's own files are, and digests of them."""

import hashlib
import os
import sys
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from io import FileIO
from pathlib import Path

from . import __version__

PACKAGE = Path(__file__).parent
RUNTIME = PACKAGE / "runtime"

# A wheel carries the templates inside the package; a checkout has them beside it.
_INSTALLED = PACKAGE / "_templates"
TEMPLATES = _INSTALLED if _INSTALLED.is_dir() else PACKAGE.parent / "templates"


@cache
def support_version() -> str:
    """Packages can share support code only if this is the same for them."""
    paths = _files_under(RUNTIME, skip="_commands")
    texts = sorted(_read(path) for path in paths if path.endswith(".py"))
    code = b"".join(texts)
    if b"\r" in code:  # Git may check files out with CRLF.
        code = code.replace(b"\r\n", b"\n")
    return f"{__version__}+{hashlib.sha256(code).hexdigest()[:12]}"


@cache
def fingerprint() -> str:
    """Changes when the generator or its templates do, or the version of Python or black."""
    paths = {*_files_under(PACKAGE), *_files_under(TEMPLATES)}
    if (black := find_spec("_black_version")) and black.origin:
        paths.add(black.origin)
    digest = hashlib.sha256(sys.version.encode())
    for path in sorted(paths):
        digest.update(os.fsencode(f"\0{os.path.basename(path)}\0") + _read(path))
    return digest.hexdigest()


# Every command runs the next two, and pathlib would take twice as long.
def _files_under(folder: str | Path, skip: str = "") -> Iterator[str]:
    for entry in os.scandir(folder):
        if entry.is_file():
            yield entry.path
        elif entry.is_dir() and entry.name not in ("__pycache__", skip):
            yield from _files_under(entry.path, skip)


def _read(path: str) -> bytes:
    with FileIO(path) as file:
        return file.readall()
