"""Support code for the generated package: base classes, errors and functions."""

from typing import TYPE_CHECKING

from ._builder import Builder
from ._errors import DecodeError, UninitializedError
from ._extensions import (
    Extension,
    RepeatedExtension,
    add_extension,
    clear_extension,
    get_extension,
    get_option,
    has_extension,
    set_extension,
)
from ._message import Message
from ._reflection import (
    add_repeated_field,
    clear_field,
    clear_oneof,
    get_field,
    has_field,
    list_fields,
    set_field,
    set_repeated_field,
    which_oneof,
)
from ._typing import JsonValue, ListLike, Repeated
from ._unknown import (
    discard_unknown_fields,
    merge_unknown_fields,
    set_unknown_fields,
    unknown_fields,
)

if TYPE_CHECKING:
    from ._config import Change, diff, load, save, to_source
else:
    # Out of checkers' sight, or they would accept any misspelt name.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import _config

        return getattr(_config, name)

    def __dir__():
        return sorted({*globals(), *__all__})


__all__ = [
    "Builder",
    "Change",
    "DecodeError",
    "Extension",
    "JsonValue",
    "ListLike",
    "Message",
    "Repeated",
    "RepeatedExtension",
    "UninitializedError",
    "add_extension",
    "add_repeated_field",
    "clear_extension",
    "clear_field",
    "clear_oneof",
    "diff",
    "discard_unknown_fields",
    "get_extension",
    "get_field",
    "get_option",
    "has_extension",
    "has_field",
    "list_fields",
    "load",
    "merge_unknown_fields",
    "save",
    "set_extension",
    "set_field",
    "set_repeated_field",
    "set_unknown_fields",
    "to_source",
    "unknown_fields",
    "which_oneof",
]

# Tracebacks and pickles name this package, never a private module.
for _cls in (Builder, DecodeError, Extension, Message, UninitializedError):
    _cls.__module__ = __name__
