"""Files and pieces of text to messages.

Bad data raises `DecodeError`, with a line `file:line:column: path: cause` for each
error, or `UninitializedError` if only required fields are missing.
"""

import os
from collections.abc import Container

from ..._errors import DecodeError, UninitializedError, located
from ..._protobuf import binary
from ..._protobuf.types import MessageDescriptor, RawMessage
from ..._reflect.fields import Field
from ..._reflect.path import Path
from ..._reflect.registry import raw_class
from .. import syntax
from ..encode.losses import refuse_incomplete
from ..error_lines import Position
from ..formats import FORMATS, Format, Syntax, header_of
from ..syntax.document import (
    BOM,
    LINE_END,
    TOO_DEEP,
    Entry,
    Malformed,
    Scalar,
    resolved,
)
from .decoder import Decoder
from .json_decoder import JsonDecoder
from .locations import DecodedFile, Location
from .text_decoder import TextDecoder


def read_bytes(path: str | os.PathLike[str], format: Format) -> bytes:
    facts = FORMATS[format]
    with open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size
        if size <= facts.max_size:
            data = file.read(-1 if size or format == "binary" else facts.max_size + 1)
            if len(data) <= facts.max_size:  # A pipe has no size to ask for.
                return data
    raise DecodeError(f"{os.fspath(path)}: {facts.too_large}")


def read_text(path: str | os.PathLike[str], format: Syntax) -> str:
    """With its BOM and line ends."""
    data = read_bytes(path, format)
    try:
        if b"\0" not in data[:2]:  # ASCII in UTF-16 would decode, as NULs and letters.
            return data.decode()
        good = ""
    except UnicodeDecodeError as error:
        good = data[: error.start].decode()
    place = f"{os.fspath(path)}:{_place_after(good)}"
    raise DecodeError(f"{place}: not UTF-8; save it as UTF-8")


def _place_after(text: str) -> str:
    lines = LINE_END.split(text.removeprefix(BOM))
    return f"{len(lines)}:{len(lines[-1]) + 1}"


def load(
    descriptor: MessageDescriptor, path: str | os.PathLike[str], format: Format
) -> RawMessage:
    """Just the message, which is faster than `read`."""
    file = os.fspath(path)
    if format == "binary":
        return read_binary(descriptor, read_bytes(path, format), file)
    return read(descriptor, read_text(path, format), format, file, thorough=False).raw


def read_binary(
    descriptor: MessageDescriptor, data: bytes, file: str, *, partial: bool = False
) -> RawMessage:
    try:
        raw = binary.parse(raw_class(descriptor), data)
    except DecodeError as error:
        hint = '; it looks like text, so name its format: format="text", or --from text'
        raise DecodeError(f"{file}: {error}{hint * is_text(data)}") from None
    if not partial:
        try:
            refuse_incomplete(raw)
        except UninitializedError as error:
            raise located(file, error) from None
    return raw


def is_text(data: bytes) -> bool:
    """Whether the bytes are in the text format, and set a field."""
    try:
        root = syntax.parse(data[: FORMATS["text"].max_size].decode(), "text").root
    except (UnicodeDecodeError, Malformed):
        return False
    return bool(getattr(root, "entries", None))


def read(
    descriptor: MessageDescriptor,
    text: str,
    format: Syntax,
    file: str,
    *,
    patch: bool = False,
    thorough: bool = True,
    skipped: Container[str] = (),
) -> DecodedFile:
    """The message, where each value stands, and what other readers would object to.

    A `patch` may lack required fields, and may give null for a map's value. An `Any`
    of a type that is in `skipped`, and not in the package, is read without its payload.
    """
    raw, header = raw_class(descriptor)(), header_of(text)
    if header.message and not header.names(descriptor.full_name):
        cause = f"its header names {header.message}, not {descriptor.full_name}"
        raise DecodeError(f"{file}:{_place_after(text[: header.offset])}: {cause}")
    try:
        decoder, root = bind(raw, text, format, thorough, patch, skipped)
    except Malformed as error:
        raise DecodeError(f"{file}:{error}") from None
    decoder.raise_errors(file, partial=patch)
    if not thorough:
        return DecodedFile(raw, decoder.document, root, [], [])
    notes = decoder.notes("warning"), decoder.notes("flaw")
    return DecodedFile(raw, decoder.document, root, *notes)


def bind(
    raw: RawMessage,
    text: str,
    format: Syntax,
    thorough: bool,
    patch: bool,
    skipped: Container[str],
) -> tuple[Decoder, Location]:
    """Fills `raw` as far as it can. Raises only `Malformed`."""
    try:
        document = syntax.parse(text, format)
        decoder = (TextDecoder if format == "text" else JsonDecoder)(
            document, thorough, patch
        )
        decoder.skipped = skipped
        root = Location(
            None, "", None, None, resolved(document.root) if document.root else None
        )
        decoder.message(raw, type(raw).DESCRIPTOR, root, 0)
    except RecursionError:
        raise Malformed(Position(1, 1), TOO_DEEP) from None
    for start, cause in document.flaws:
        decoder.note(start, root, cause, "flaw")
    return decoder, root


def read_value(field: Field, text: str, path: Path, *, element: bool) -> object:
    """A YAML value of a field, as `writes.replace` takes it; `None` for a null.

    With `element`, one value of a list or a map. Errors start with `path`, and show
    no value if that is redacted. Required fields are not checked.
    """
    raw = raw_class(field.descriptor.containing_type)()
    try:
        document = syntax.parse(text, "yaml")
        for start, _ in document.comment_spans():
            cause = "YAML would drop all from the # on; put that text in quotes"
            raise document.malformed(start, cause)
        decoder = JsonDecoder(document, thorough=False, patch=False)
        parent = Location(None, "", None, None, None)
        for step in path[:-1]:
            parent = Location(parent, step, None, None, None)
        entry = Entry(0, None, document.root or Scalar(0, 0, "", "bare"))
        location = decoder.open(parent, field, entry, None)
        location.step = path[-1]
        if location.is_null:
            return None
        key = field.key.descriptor.default_value if field.key else 0
        assert isinstance(key, str | int)
        if element:
            decoder.store(raw, field, location, 1, key)
        else:
            decoder.field(raw, field, location, entry, 1)
    except (Malformed, RecursionError) as error:
        cause = error.cause if isinstance(error, Malformed) else TOO_DEEP
        raise DecodeError(f"{path}: {cause}") from None
    decoder.raise_errors(None, partial=True)
    return field.get(raw)[key] if element else field.get(raw)
