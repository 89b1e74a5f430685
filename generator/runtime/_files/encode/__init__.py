"""Messages to text and bytes.

What a format cannot hold raises `ValueError`, so whatever is written reads back.
"""

import json

from ..._errors import DecodeError
from ..._formats import text_format
from ..._protobuf import binary
from ..._protobuf.types import RawMessage
from ..formats import FORMATS, Format, Syntax
from ..syntax import require_pyyaml
from ..syntax.document import TOO_DEEP
from . import losses
from .json_data import JsonData


def encode(
    raw: RawMessage, format: Format, *, json_names: bool = False, header: str = ""
) -> bytes:
    """A whole file. `header` goes first, as a comment, where the format has those."""
    if format == "binary":
        losses.refuse_incomplete(raw)
        data = binary.canonical(raw)
        try:
            binary.parse(type(raw), data)
        except DecodeError:
            raise losses.refusal(raw, format, [TOO_DEEP]) from None
    else:
        losses.refuse_losses(raw, format)
        text = write_message(raw, format, json_names=json_names)
        if format != "json":
            text = _header(raw, header) + "\n" * bool(text) + text
        data = text.encode()
    return within_limit(raw, format, data)


def within_limit(raw: RawMessage, format: Format, data: bytes) -> bytes:
    if len(data) > FORMATS[format].max_size:
        raise losses.refusal(raw, format, [f"it is {FORMATS[format].too_large}"])
    return data


def _header(raw: RawMessage, header: str) -> str:
    descriptor = type(raw).DESCRIPTOR
    lines = header.splitlines() + [
        f"proto-file: {descriptor.file.name}",
        f"proto-message: {descriptor.full_name}",
    ]
    safe = (line if line.isprintable() else ascii(line) for line in lines)
    return "".join(f"# {line}".rstrip() + "\n" for line in safe)


def data_for(format: Syntax, json_names: bool = False) -> JsonData:
    """What turns messages and values into the data that `dump` takes."""
    return JsonData(bare_int64=format == "yaml", json_names=json_names)


def dump(data: object, format: Syntax) -> str:
    """JSON-like data as JSON or block YAML, with a last line end."""
    if format == "yaml":
        require_pyyaml()
        from . import yaml_writer

        return yaml_writer.dump(data)
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"


def write_message(raw: RawMessage, format: Syntax, *, json_names: bool = False) -> str:
    """It does not look for losses: `losses.refuse_losses` does."""
    if format == "text":
        return text_format.write_text(raw)
    return dump(data_for(format, json_names).message(raw), format)
