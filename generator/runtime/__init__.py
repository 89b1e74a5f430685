"""Support code for the generated package: base classes, errors and functions."""

from typing import TYPE_CHECKING

from ._core.bind import make_public as _make_public
from ._core.builder import Builder
from ._core.extensions import (
    Extension,
    RepeatedExtension,
    add_extension,
    clear_extension,
    get_extension,
    get_option,
    has_extension,
    set_extension,
)
from ._core.message import Message
from ._core.number_array import NumberArray
from ._core.reflection import (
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
from ._core.unknown import (
    discard_unknown_fields,
    merge_unknown_fields,
    set_unknown_fields,
    unknown_fields,
)
from ._errors import DecodeError, UninitializedError
from ._exports import lazy as _lazy
from ._typing import AnyMessage, JsonValue, ListLike, Repeated

if TYPE_CHECKING:
    from ._rules.checker import validate, violations
    from ._rules.violation import Policy, ValidationError, Violation, policy
    from ._tools.arrays import to_array
    from ._tools.diff import Change, diff
    from ._tools.files import load, save
    from ._tools.find import edit_all, find_all
    from ._tools.masks import changed_fields, select_fields, update_fields
    from ._tools.overlay import overlay
    from ._tools.override import override
    from ._tools.paths import clear_path, get_path, set_path
    from ._tools.source import to_source
else:
    # Loaded on first use; out of checkers' sight, or they would accept any name.
    __getattr__, __dir__, _ = _lazy(
        __name__,
        {
            "_rules.checker": ["validate", "violations"],
            "_rules.violation": ["Policy", "ValidationError", "Violation", "policy"],
            "_tools.arrays": ["to_array"],
            "_tools.diff": ["Change", "diff"],
            "_tools.files": ["load", "save"],
            "_tools.find": ["edit_all", "find_all"],
            "_tools.masks": ["changed_fields", "select_fields", "update_fields"],
            "_tools.overlay": ["overlay"],
            "_tools.override": ["override"],
            "_tools.paths": ["clear_path", "get_path", "set_path"],
            "_tools.source": ["to_source"],
        },
    )


__all__ = [
    "AnyMessage",
    "Builder",
    "Change",
    "DecodeError",
    "Extension",
    "JsonValue",
    "ListLike",
    "Message",
    "NumberArray",
    "Policy",
    "Repeated",
    "RepeatedExtension",
    "UninitializedError",
    "ValidationError",
    "Violation",
    "add_extension",
    "add_repeated_field",
    "changed_fields",
    "clear_extension",
    "clear_field",
    "clear_oneof",
    "clear_path",
    "diff",
    "discard_unknown_fields",
    "edit_all",
    "find_all",
    "get_extension",
    "get_field",
    "get_option",
    "get_path",
    "has_extension",
    "has_field",
    "list_fields",
    "load",
    "merge_unknown_fields",
    "overlay",
    "override",
    "policy",
    "save",
    "select_fields",
    "set_extension",
    "set_field",
    "set_path",
    "set_repeated_field",
    "set_unknown_fields",
    "to_array",
    "to_source",
    "unknown_fields",
    "update_fields",
    "validate",
    "violations",
    "which_oneof",
]

for _cls in (
    Builder,
    DecodeError,
    Extension,
    Message,
    RepeatedExtension,
    UninitializedError,
):
    _make_public(_cls, __name__)
