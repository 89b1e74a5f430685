"""Writes messages as files.

Data that a format cannot hold raises `ValueError`, so every file can be read back.
"""

import json

from ..._errors import DecodeError
from ..._formats import text_format
from ..._protobuf import binary
from ..._protobuf.types import RawMessage
from ..formats import FORMATS, Format, Syntax
from ..syntax import require_pyyaml
from . import losses
from .json_data import JsonData, JsonNames


def encode(
    raw: RawMessage, format: Format, *, json_names: JsonNames = False, header: str = ""
) -> bytes:
    """Returns a file's bytes. `header` becomes a comment, if the format has comments."""
    if format == "binary":
        losses.refuse_incomplete(raw)
        data = binary.canonical(raw)
        try:
            binary.parse(type(raw), data)
        except DecodeError:
            raise losses.cannot_write(raw, format, [binary.TOO_DEEP]) from None
    else:
        losses.refuse_losses(raw, format)
        text = write_message(raw, format, json_names=json_names)
        if format != "json":
            text = _header(raw, header) + (f"\n{text}" if text else "")
        data = text.encode()
    return within_limit(raw, format, data)


def within_limit(raw: RawMessage, format: Format, data: bytes) -> bytes:
    """Returns `data`, or raises if `load` would refuse its size."""
    if len(data) > FORMATS[format].max_size:
        raise losses.cannot_write(raw, format, [f"it is {FORMATS[format].too_large}"])
    return data


def _header(raw: RawMessage, header: str) -> str:
    descriptor = type(raw).DESCRIPTOR
    lines = header.splitlines() + [
        f"proto-file: {descriptor.file.name}",
        f"proto-message: {descriptor.full_name}",
    ]
    safe = (line if line.isprintable() else ascii(line) for line in lines)
    return "".join(f"# {line}".rstrip() + "\n" for line in safe)


def data_for(format: Syntax, json_names: JsonNames = False) -> JsonData:
    """Returns the converter from messages to the data that `dump` takes."""
    return JsonData(bare_int64=format == "yaml", json_names=json_names)


def dump(data: object, format: Syntax) -> str:
    """Writes JSON-like data as JSON or block YAML, ending in a newline."""
    if format == "yaml":
        require_pyyaml()
        from . import yaml_writer

        return yaml_writer.dump(data)
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"


def write_message(
    raw: RawMessage, format: Syntax, *, json_names: JsonNames = False
) -> str:
    """Writes a message without a header. Call `losses.refuse_losses` first."""
    if format == "text":
        return text_format.write_text(raw)
    return dump(data_for(format, json_names).message(raw), format)
