"""Where the generator's own files are."""

import hashlib
from functools import cache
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
    copied = (path for path in RUNTIME.rglob("*.py") if path.parent.name != "_commands")
    texts = sorted(path.read_text("utf-8") for path in copied)
    return f"{__version__}+{hashlib.sha256(''.join(texts).encode()).hexdigest()[:12]}"


@cache
def fingerprint() -> str:
    """Changes when the generator or its templates do."""
    paths = sorted([*PACKAGE.rglob("*.py"), *TEMPLATES.rglob("*.j2")])
    return hashlib.sha256(b"".join(map(Path.read_bytes, paths))).hexdigest()
