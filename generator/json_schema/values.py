"""The JSON Schemas of scalars, enums and well-known types.

Each accepts `null`, which leaves a field unset.
"""

from google.protobuf.descriptor import EnumDescriptor

from ..model.bounds import INTEGERS
from .descriptions import Descriptions
from .keywords import Schema, with_description

_NUMBER = r"-?[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]+)?"
_FLOAT = {
    "type": ["number", "string", "null"],
    "pattern": f"^({_NUMBER}|NaN|-?Infinity)$",
}
_FLOAT_LIMIT = 2.0**128 - 2.0**103  # From here on, it rounds to infinity.
_TIME = r"[0-9]{4}(-[0-9]{2}){2}T[0-9]{2}(:[0-9]{2}){2}(\.[0-9]{1,9})?"


def _text(pattern: str, description: str) -> Schema:
    return {"description": description, "type": ["string", "null"], "pattern": pattern}


SCALARS: dict[str, Schema] = {
    **{
        kind: {
            "type": ["integer", "string", "null"],
            "minimum": bounds.gte,
            "maximum": bounds.lte,
            "pattern": f"^{_NUMBER}$",
        }
        for kind, bounds in INTEGERS.items()
    },
    "double": {**_FLOAT},
    "float": {
        **_FLOAT,
        "exclusiveMinimum": -_FLOAT_LIMIT,
        "exclusiveMaximum": _FLOAT_LIMIT,
    },
    "bool": {"type": ["boolean", "null"]},
    "string": {"type": ["string", "null"]},
    "bytes": _text(r"^[A-Za-z0-9+/_\n-]*[=\n]*$", "Bytes in base64."),
    "duration": _text(r"^-?[0-9]+(\.[0-9]{1,9})?s$", "Seconds, such as 1.5s."),
    "timestamp": _text(
        f"^{_TIME}(Z|[-+][0-9]{{2}}:[0-9]{{2}})$",
        "A time with a zone, such as 2024-01-05T10:00:00Z.",
    ),
    "field_mask": _text("^[^_ ]*$", "Paths in lowerCamelCase, joined by commas."),
}
"""By `Rules.kind`, which is the same for a scalar and its wrapper."""

FREE_FORM: dict[str, Schema] = {
    "google.protobuf.Struct": {"type": ["object", "null"]},
    "google.protobuf.ListValue": {"type": ["array", "null"]},
    "google.protobuf.Value": {},
}


def key(kind: str) -> Schema:
    """A map's number or bool key, which JSON writes as a string."""
    return {"pattern": "^(true|false)$" if kind == "bool" else f"^{_NUMBER}$"}


def enum_names(enum: EnumDescriptor, numbers: set[int]) -> list[str]:
    """The names of those values, and the same in lower case unless that is a name."""
    names = [value.name for value in enum.values if value.number in numbers]
    lower = (name.lower() for name in names)
    return names + [name for name in lower if name not in enum.values_by_name]


def enum(enum: EnumDescriptor, descriptions: Descriptions) -> Schema:
    # An editor offers the constants, each with its description.
    names = [
        with_description({"const": value.name}, descriptions.of(enum, value.name))
        for value in enum.values
    ]
    numbers = sorted(enum.values_by_number)
    # Much of Envoy's own documentation writes them in lower case, which `load` takes.
    lower = [value.name.lower() for value in enum.values]
    quoted = list(map(str, numbers)) if enum.is_closed else ["-?[0-9]+"]
    others: Schema = {
        "type": ["integer", "string", "null"],
        "pattern": f"^({'|'.join([*lower, *quoted])})$",
    }
    if enum.is_closed:
        others |= {"if": {"type": "integer"}, "then": {"enum": numbers}}
    else:
        others |= {"minimum": INTEGERS["int32"].gte, "maximum": INTEGERS["int32"].lte}
    return with_description({"anyOf": [*names, others]}, descriptions.of(enum))
