# ruff: noqa: F401
"""Support code for the generated package: base classes, errors and functions."""

# These imports declare the public names. The generator writes a package's own
# `protobuilders/__init__.py` and its stub from them, and nothing runs them here.
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._compare import Change, diff
    from ._errors import DecodeError, UninitializedError
    from ._messages.builder import Builder
    from ._messages.extensions import (
        Extension,
        RepeatedExtension,
        add_extension,
        clear_extension,
        get_extension,
        get_option,
        has_extension,
        set_extension,
    )
    from ._messages.masks import changed_fields, select_fields, update_fields
    from ._messages.message import Message
    from ._messages.reflection import (
        add_repeated_field,
        clear_field,
        clear_oneof,
        discard_unknown_fields,
        get_field,
        has_field,
        list_fields,
        merge_unknown_fields,
        set_field,
        set_repeated_field,
        set_unknown_fields,
        to_array,
        unknown_fields,
        which_oneof,
    )
    from ._operations.find import edit_all, find_all
    from ._operations.load_save import load, save
    from ._operations.overlay import overlay
    from ._operations.override import override
    from ._operations.paths import clear_path, get_path, set_path
    from ._operations.to_source import to_source
    from ._typing import (
        AnyMessage,
        BoolLike,
        BytesLike,
        FloatLike,
        GeneratedMessage,
        IntLike,
        JsonValue,
        ListLike,
        NumberArray,
        NumpyScalar,
        Pb2Message,
        Repeated,
    )
    from ._validation import validate, violations
    from ._validation.policies import (
        Policy,
        ValidationError,
        Violation,
        migration,
        policy,
    )
