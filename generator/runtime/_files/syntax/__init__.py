# mypy: disable-error-code="import-untyped, import-not-found"
"""Files as trees of nodes with exact spans and comments. Nothing here knows a schema."""

from ..formats import Syntax
from .document import Document
from .json_reader import JsonDocument
from .text_reader import TextDocument


def require_pyyaml() -> None:
    try:
        import yaml  # noqa: F401
    except ImportError:
        raise ImportError(
            "YAML files need PyYAML: pip install PyYAML", name="yaml"
        ) from None


def parse(text: str, format: Syntax) -> Document:
    """Raises `Malformed`."""
    if format == "yaml":
        require_pyyaml()
        from .yaml_reader import YamlDocument

        return YamlDocument(text)
    return JsonDocument(text) if format == "json" else TextDocument(text)
