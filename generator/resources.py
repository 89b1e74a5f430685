"""Where the generator's own files are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
RUNTIME = PACKAGE / "runtime"

# A wheel carries the templates inside the package; a checkout has them beside it.
_INSTALLED = PACKAGE / "_templates"
TEMPLATES = _INSTALLED if _INSTALLED.is_dir() else PACKAGE.parent / "templates"
