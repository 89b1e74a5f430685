"""Reads files and command-line values into messages.

Bad data raises `InvalidFile`, which has the line, column, path and cause of each error.
"""

import os
from collections.abc import Container, Iterator
from contextlib import contextmanager

from ..._errors import DecodeError, UninitializedError, located
from ..._protobuf import binary
from ..._protobuf.binary import TOO_DEEP
from ..._protobuf.types import MessageDescriptor, RawMessage
from ..._reflect.fields import Field
from ..._reflect.path import Path
from ..._reflect.registry import raw_class
from .. import syntax
from ..encode.losses import refuse_incomplete
from ..error_lines import InvalidFile, SourceError, SourceText
from ..formats import FORMATS, Format, Syntax, header_of
from ..syntax.document import Document, Entry, Scalar, entries_of, entry_at, resolved
from .decoder import Decoder
from .json_yaml_decoder import JsonYamlDecoder
from .locations import DecodedFile, Location
from .text_decoder import TextDecoder


@contextmanager
def public_errors() -> Iterator[None]:
    """Turns `InvalidFile` into `DecodeError` or `UninitializedError`."""
    try:
        yield
    except InvalidFile as error:
        raise error.as_public() from None


def read_bytes(path: str | os.PathLike[str], format: Format) -> bytes:
    info = FORMATS[format]
    with open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size
        if size <= info.max_size:
            data = file.read(-1 if size or format == "binary" else info.max_size + 1)
            if len(data) <= info.max_size:  # A pipe has no size to ask for.
                return data
    raise DecodeError(f"{os.fspath(path)}: {info.too_large}")


def read_text(path: str | os.PathLike[str], format: Syntax) -> str:
    """Returns a UTF-8 file's text, with its BOM and line ends unchanged."""
    data = read_bytes(path, format)
    try:
        if b"\0" not in data[:2]:  # ASCII in UTF-16 would decode, as NULs and letters.
            return data.decode()
        good = ""
    except UnicodeDecodeError as error:
        good = data[: error.start].decode()
    cause = SourceText(good).error_at(len(good), "not UTF-8; save it as UTF-8")
    raise InvalidFile.of(os.fspath(path), cause)


def load(
    descriptor: MessageDescriptor, path: str | os.PathLike[str], format: Format
) -> RawMessage:
    """Reads a file's message alone, which is faster than `read`."""
    file = os.fspath(path)
    if format == "binary":
        return read_binary(descriptor, read_bytes(path, format), file)
    return read(descriptor, read_text(path, format), format, file, details=False).raw


def read_binary(
    descriptor: MessageDescriptor, data: bytes, file: str, *, partial: bool = False
) -> RawMessage:
    try:
        raw = binary.parse(raw_class(descriptor), data)
    except DecodeError as error:
        hint = '; it looks like text, so name its format: format="text", or --from text'
        raise DecodeError(f"{file}: {error}{hint if is_text(data) else ''}") from None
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
    except (UnicodeDecodeError, SourceError):
        return False
    return bool(entries_of(root))


def parse(text: str, format: Syntax, file: str, first_line: int = 1) -> Document:
    try:
        return syntax.parse(text, format, first_line)
    except SourceError as error:
        raise InvalidFile.of(file, error) from None
    except RecursionError:
        too_deep = SourceText(text, first_line).error_at(0, TOO_DEEP)
        raise InvalidFile.of(file, too_deep) from None


def read(
    descriptor: MessageDescriptor,
    text: str,
    format: Syntax,
    file: str,
    *,
    patch: bool = False,
    details: bool = True,
) -> DecodedFile:
    """Decodes the text of a whole file, and raises the public errors."""
    with public_errors():
        require_header_fits(descriptor, text, file)
        document = parse(text, format, file)
        return decode(descriptor, document, file, patch=patch, details=details)


def require_header_fits(descriptor: MessageDescriptor, text: str, file: str) -> None:
    header = header_of(text)
    if header.message and not header.names(descriptor.full_name):
        cause = f"its header names {header.message}, not {descriptor.full_name}"
        raise InvalidFile.of(file, SourceText(text).error_at(header.offset, cause))


def decode(
    descriptor: MessageDescriptor,
    document: Document,
    file: str,
    at: tuple[str | int, ...] = (),
    *,
    patch: bool = False,
    details: bool = True,
    skipped: Container[str] = (),
) -> DecodedFile:
    """Decodes the message that the keys `at` lead to. `Decoder` describes the options."""
    cls = TextDecoder if document.format == "text" else JsonYamlDecoder
    return decode_with(cls(document, details, patch, skipped), descriptor, file, at)


def decode_with(
    decoder: Decoder,
    descriptor: MessageDescriptor,
    file: str,
    at: tuple[str | int, ...],
) -> DecodedFile:
    document = decoder.document
    raw, entry = raw_class(descriptor)(), entry_at(document.root, at)
    node = entry.value if entry else document.root
    root = Location(None, "", entry=entry, node=resolved(node) if node else None)
    try:
        decoder.message(raw, root, 0)
    except SourceError as error:
        raise InvalidFile.of(file, error) from None
    except RecursionError:
        raise InvalidFile.of(file, document.error_at(0, TOO_DEEP)) from None
    errors = decoder.errors
    errors.raise_if_any(file, partial=decoder.patch)
    for offset, cause in document.strict_errors:
        errors.add(offset, Path(), cause, "strict")
    warnings, strict_errors = errors.notes("warning"), errors.notes("strict")
    return DecodedFile(raw, document, root, warnings, strict_errors, at)


def read_value(field: Field, text: str, path: Path, *, element: bool) -> object:
    """Reads a field's value from YAML, for `writes.replace`. A null gives `None`.

    With `element`, it reads one value of a list or a map. Errors start with `path`.
    Required fields are not checked.
    """
    raw = raw_class(field.descriptor.containing_type)()
    try:
        document = syntax.parse(text, "yaml")
        for start, _ in document.comment_spans():
            cause = "YAML would drop all from the # on; put that text in quotes"
            raise document.error_at(start, cause)
        decoder = JsonYamlDecoder(document, details=False, patch=False)
        parent = Location(None, "")
        for step in path[:-1]:
            parent = Location(parent, step)
        entry = Entry(0, None, document.root or Scalar(0, 0, "", "bare"))
        location = decoder.locate(parent, field, entry, None)
        location.step = path[-1]
        if location.is_null:
            return None
        key = field.key.descriptor.default_value if field.key else 0
        assert isinstance(key, str | int)
        if element:
            decoder.store(raw, field, location, 1, key)
        else:
            decoder.field(raw, field, location, entry, 1)
    except (SourceError, RecursionError) as error:
        cause = error.cause if isinstance(error, SourceError) else TOO_DEEP
        raise DecodeError(f"{path}: {cause}") from None
    with public_errors():
        decoder.errors.raise_if_any("", partial=True)
    return field.get(raw)[key] if element else field.get(raw)
