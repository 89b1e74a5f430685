# mypy: disable-error-code="import-untyped, import-not-found"
"""Access to the official runtime, which hides the differences between its versions."""

import google.protobuf
from google.protobuf import descriptor_pool, message

from .types import Declaration, FieldDescriptor, MessageDescriptor

VERSION = tuple(map(int, google.protobuf.__version__.split(".")[:2]))
IS_PURE_PYTHON = type(descriptor_pool.Default()) is descriptor_pool.DescriptorPool  # type: ignore[no-untyped-call, unused-ignore]

RawDecodeError: type[Exception] = message.DecodeError
RawError: type[Exception] = message.Error

_REQUIRED, _REPEATED = 2, 3


def _has_label(field: object, name: str, label: int) -> bool:
    # `is_repeated` and `is_required` came in protobuf 6.31, and `label` went in 7.
    found = getattr(field, name, None)
    return bool(getattr(field, "label", 0) == label if found is None else found)


def is_repeated(field: FieldDescriptor) -> bool:
    return _has_label(field, "is_repeated", _REPEATED)


def is_required(field: FieldDescriptor) -> bool:
    return _has_label(field, "is_required", _REQUIRED)


def is_deprecated(declaration: Declaration) -> bool:
    return bool(declaration.has_options and declaration.GetOptions().deprecated)


def is_map_entry(descriptor: MessageDescriptor) -> bool:
    return bool(descriptor.has_options and descriptor.GetOptions().map_entry)
