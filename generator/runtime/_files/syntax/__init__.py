# mypy: disable-error-code="import-untyped, import-not-found"
"""Parses text into a tree of nodes with exact spans, without knowing a schema."""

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


def parse(text: str, format: Syntax, first_line: int = 1) -> Document:
    """Raises `SourceError` for bad syntax."""
    if format == "yaml":
        require_pyyaml()
        from .yaml_reader import YamlDocument

        return YamlDocument(text, first_line)
    return JsonDocument(text) if format == "json" else TextDocument(text)
