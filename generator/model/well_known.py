"""What sets the well-known types apart."""

from . import symbols as s

_GOOGLE = "google.protobuf."

EXTRA_MEMBERS = {
    _GOOGLE + "Any": ("holds", "pack", "unpack"),
    _GOOGLE + "Duration": ("from_timedelta", "to_timedelta"),
    _GOOGLE + "ListValue": ("from_python", "to_python"),
    _GOOGLE + "Struct": ("from_python", "to_python"),
    _GOOGLE + "Timestamp": ("from_datetime", "to_datetime"),
    _GOOGLE + "Value": ("from_python", "to_python"),
}
"""Methods that come from a base class of the support code."""

ALSO_ACCEPTS = {
    _GOOGLE + "Any": s.ANY_MESSAGE | s.BUILDER,
    _GOOGLE + "BoolValue": s.BOOL_LIKE,
    _GOOGLE + "BytesValue": s.BYTES_LIKE,
    _GOOGLE + "DoubleValue": s.FLOAT_LIKE,
    _GOOGLE + "Duration": s.TIMEDELTA,
    _GOOGLE + "FloatValue": s.FLOAT_LIKE,
    _GOOGLE + "Int32Value": s.INT_LIKE,
    _GOOGLE + "Int64Value": s.INT_LIKE,
    _GOOGLE + "ListValue": s.LIST_LIKE.of(s.JSON_VALUE),
    _GOOGLE + "StringValue": s.STR,
    _GOOGLE + "Struct": s.MAPPING.of(s.STR, s.JSON_VALUE),
    _GOOGLE + "Timestamp": s.DATETIME,
    _GOOGLE + "UInt32Value": s.INT_LIKE,
    _GOOGLE + "UInt64Value": s.INT_LIKE,
    _GOOGLE + "Value": s.JSON_VALUE,
}


def base_class(full_name: str) -> s.Annotation:
    if full_name in EXTRA_MEMBERS:
        return s.Annotation("._well_known", full_name.removeprefix(_GOOGLE))
    return s.MESSAGE
