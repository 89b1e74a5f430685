"""The JSON Schema of an `Any`, whose `@type` selects the schema of its other keys.

The choice is a tree over the parts of the type's name. With a flat list, a validator
would try thousands of types on each `Any`, and name them all in an error.
"""

from collections import defaultdict
from os.path import commonprefix

from .keywords import Schema, escape_pattern

_PREFIX = "type.googleapis.com/"
_END = "$"


def any_schema(payloads: dict[str, Schema]) -> Schema:
    """`payloads` has the schema of the whole object, by the full name of its type."""
    url: Schema = {"type": "string"}
    schema: Schema = {
        "type": ["object", "null"],
        "if": {"type": "object", "required": ["@type"], "properties": {"@type": url}},
        "else": {"if": {"minProperties": 1}, "then": {"required": ["@type"]}},
    }
    if payloads:
        schema["then"] = _choice({name + _END: s for name, s in payloads.items()})
    suggestions = {
        "description": "The type of the message that the other keys describe.",
        "examples": [_PREFIX + name for name in payloads],
    }
    return schema | {"properties": {"@type": url | suggestions}}


def _choice(payloads: dict[str, Schema]) -> Schema:
    shared = commonprefix(list(payloads))
    shared = shared[: shared.rfind(".") + 1]
    branches: dict[str, dict[str, Schema]] = defaultdict(dict)
    for name, schema in payloads.items():
        part, dot, _ = name.removeprefix(shared).partition(".")
        branches[part + dot][name] = schema
    cases, steps = [], []
    for step, inside in branches.items():
        if len(inside) == 1:  # A lone type needs no further step.
            ((name, then),) = inside.items()
            step = name.removeprefix(shared)
        else:
            then = _choice(inside)
        steps.append(step)
        cases.append({"if": _type_starts_with(shared, [step]), "then": then})
    return _type_starts_with(shared, steps) | {"allOf": cases}


def _type_starts_with(shared: str, steps: list[str]) -> Schema:
    """Requires the type's name to start with `shared` and then one of `steps`."""
    patterns = [_END.join(map(escape_pattern, step.split(_END))) for step in steps]
    rest = patterns[0] if len(patterns) == 1 else f"({'|'.join(patterns)})"
    tail = "" if all(_END in step for step in steps) else "[^/]*$"
    pattern = f"/{escape_pattern(shared)}{rest}{tail}"
    return {"properties": {"@type": {"pattern": pattern}}}
