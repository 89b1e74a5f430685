"""How a written file differs from what its config gives now."""

from pathlib import Path

from ..output.report import text_diff
from .configs import Config
from .formats import PYTHON


def changes(path: Path, format: str, config: Config, data: bytes) -> list[str]:
    """The changed paths; or the changed lines, if it means the same as `data`."""
    bridge, message = config.bridge, config.message
    if format != PYTHON:
        try:
            stale = bridge.load(type(message), path, format=format)
        except ValueError as error:
            return str(error).split("\n")
        if lines := [str(change) for change in bridge.diff(stale, message)]:
            return lines
    if format == "binary" or bridge.holds_secret(message):
        return []
    # The old file may have a secret that the new one lacks.
    if bridge.names_a_secret(type(message), path.read_text("utf-8", "replace")):
        return []
    return text_diff(path, data)
