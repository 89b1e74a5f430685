# mypy: disable-error-code="import-untyped, import-not-found"
"""JSON and the text format, through the official code. This module has shared helpers."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from .._errors import DecodeError, located, mismatch
from .._protobuf.binary import MAX_DEPTH, TOO_DEEP
from .._protobuf.types import RawMessage
from .._reflect.registry import open_any, registry_of, repack
from .._reflect.walk import children_first, walk
from .._reflect.well_known import ANY


def pool_of(raw: RawMessage) -> Any:
    """Where the official code looks up extensions and what an `Any` holds."""
    return registry_of(raw.DESCRIPTOR)


def untyped(raw: RawMessage) -> Any:
    """Hides the type, for official functions that `types-protobuf` may annotate."""
    return raw


@contextlib.contextmanager
def failing_as(
    kind: type[Exception], raw: RawMessage, reword: Callable[[str], str] = str
) -> Iterator[None]:
    """Turns the official code's errors into `kind`, with their text through `reword`."""
    name = raw.DESCRIPTOR.full_name
    try:
        yield
    except RecursionError:
        raise kind(f"{name}: {TOO_DEEP}") from None
    except (ImportError, MemoryError):
        raise
    except Exception as error:  # noqa: BLE001  (Bad data raises many kinds.)
        cause = reword(str(error))
        if len(cause) > 1000:  # It quotes a whole value; its reason may come last.
            cause = f"{cause[:400]} ... {cause[-600:]}"
        raise kind(f"{name}: {cause}") from None


def as_str(raw: RawMessage, text: object) -> str:
    if isinstance(text, bytes):
        with failing_as(DecodeError, raw):
            return text.decode()
    if not isinstance(text, str):
        raise located(raw.DESCRIPTOR.full_name, mismatch("str", text))
    return text


def repack_payloads(
    raw: RawMessage, *, limited: bool = False, lenient: bool = True
) -> None:
    """Serializes each `Any` payload deterministically, and may limit the depth."""
    for node in children_first(walk(raw)):
        if limited and node.depth > MAX_DEPTH:
            raise RecursionError
        if node.payload is not None:
            repack(node.raw, node.payload)
        elif node.name == ANY and not lenient:
            try:
                open_any(node.raw)
            except KeyError:
                pass
            except DecodeError:
                raise RecursionError from None
