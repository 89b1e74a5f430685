"""`load` and `save`: reading and writing config files."""

import os
from os import PathLike
from typing import Literal

from .._errors import located
from .._files import decode
from .._files.encode import encode
from .._files.encode.json_data import JsonNames
from .._files.formats import format_of
from .._files.replace_file import replace_file
from .._messages.message import M, Message, require_class, require_message, wrap


def load(
    cls: type[M],
    path: str | PathLike[str],
    *,
    format: Literal["text", "json", "yaml", "binary"] | None = None,
) -> M:
    """Reads a text, JSON, YAML or binary file; by its suffix unless `format` is given.

    Raises `DecodeError`, with a line `file:line:column: path: cause` for each error,
    or `UninitializedError` if only required fields are missing.
    """
    descriptor = require_class(cls).descriptor
    with decode.public_errors():
        return wrap(cls, decode.load(descriptor, path, format_of(path, format)))


def save(
    message: Message,
    path: str | PathLike[str],
    *,
    format: Literal["text", "json", "yaml", "binary"] | None = None,
    json_names: bool | None = None,
    keep_comments: bool = False,
) -> None:
    """Writes a file atomically, with the same bytes for the same message.

    `json_names` gives JSON and YAML camelCase names, which by default only a gRPC service
    config gets. `keep_comments` edits an existing text, JSON or YAML file, and leaves all
    that does not change as it is. Raises `ValueError`, and writes nothing, if `load`
    would not give the message back.
    """
    raw, format = require_message(message), format_of(path, format)
    if keep_comments and format != "binary" and os.path.isfile(path):
        from .._editing import edited, gc_paused  # Only this case needs the import.

        with decode.public_errors(), gc_paused():
            file, text = os.fspath(path), decode.read_text(path, format)
            decoded = decode.read(type(raw).DESCRIPTOR, text, format, file)
            data = edited(decoded, raw, file, json_names=bool(json_names))
            del decoded  # So that the first collection frees it.
        if data != text.encode():
            replace_file(path, data)
        return
    names: JsonNames = "never" if json_names is False else bool(json_names)
    try:
        data = encode(raw, format, json_names=names)
    except ValueError as error:
        raise located(os.fspath(path), error) from None
    replace_file(path, data)
