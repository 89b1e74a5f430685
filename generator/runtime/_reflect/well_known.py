"""The names of the well-known types, and the groups that they fall into."""

ANY = "google.protobuf.Any"
DURATION = "google.protobuf.Duration"
TIMESTAMP = "google.protobuf.Timestamp"
FIELD_MASK = "google.protobuf.FieldMask"
STRUCT = "google.protobuf.Struct"
LIST_VALUE = "google.protobuf.ListValue"
VALUE = "google.protobuf.Value"
NULL_VALUE = "google.protobuf.NullValue"

_WRAPPED = "Double Float Int64 UInt64 Int32 UInt32 Bool String Bytes"
WRAPPERS = frozenset(f"google.protobuf.{name}Value" for name in _WRAPPED.split())
STRINGS = frozenset([DURATION, TIMESTAMP, FIELD_MASK])
"""The messages that JSON writes as a string."""
FREE_FORM = frozenset([STRUCT, LIST_VALUE, VALUE])
"""The messages that hold JSON-like data. A path names none of their fields."""
SPECIAL = STRINGS | FREE_FORM | WRAPPERS | {ANY}
"""The messages that JSON does not write field by field."""
