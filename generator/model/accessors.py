"""The one table of accessors: which each kind of field has, and what they look like.

A new accessor is a row here, with a `tier` above that of every released row, and
its function in the runtime's `_messages/ops.py`.
"""

import functools
from enum import Flag, auto
from typing import NamedTuple


class Kind(Flag):
    """The kinds of field, each of which has its own set of accessors."""

    PLAIN = auto()  # a scalar or enum without presence
    OPTIONAL = auto()  # one with presence
    MESSAGE = auto()
    SCALAR_LIST = auto()
    MESSAGE_LIST = auto()
    SCALAR_MAP = auto()
    MESSAGE_MAP = auto()
    ONEOF = auto()


_PRESENT = Kind.OPTIONAL | Kind.MESSAGE
_SINGLE = Kind.PLAIN | _PRESENT
_LIST = Kind.SCALAR_LIST | Kind.MESSAGE_LIST
_MAP = Kind.SCALAR_MAP | Kind.MESSAGE_MAP
_FIELD = _SINGLE | _LIST | _MAP


class Accessor(NamedTuple):
    """`takes` and `gives` name the types that `methods.py` works out for a field."""

    kinds: Kind
    pattern: str  # its name, around the proto name
    function: str  # what it calls in `_messages/ops.py`
    summary: str
    takes: tuple[tuple[str, str], ...] = ()  # each parameter's name and type
    gives: str = "self"
    body: str = "call"  # a branch of `_definitions.j2`
    reads: bool = False  # a message has it too
    is_property: bool = False
    shows_comment: bool = False
    tier: int = 0  # see `names.allocate`

    @property
    def role(self) -> str:
        """`set_{}_at` gives `set_at`."""
        return self.pattern.replace("{}", "").replace("__", "_").strip("_") or "get"


_WHOLE, _ITEM, _EDIT = ("value", "whole"), ("value", "item"), ("fn", "edit")
_INDEX, _KEY = ("index", "index"), ("key", "key")

_reader = functools.partial(Accessor, reads=True, is_property=True)
_writer = functools.partial(Accessor, shows_comment=True)
_sub_builder = functools.partial(Accessor, gives="builder")

# fmt: off
ACCESSORS = (
    _reader(_FIELD, "{}", "read", "", gives="value", body="get", shows_comment=True),
    _reader(_PRESENT, "has_{}", "", "Whether {} is set.",
            gives="bool", body="has", is_property=False),
    _reader(_PRESENT, "{}_or_none", "read_or_none", "{}, or `None` if it is unset.",
            gives="optional"),

    _writer(_SINGLE, "set_{}", "set_value", "Sets {}.", (_WHOLE,), body="set"),
    _writer(Kind.MESSAGE, "merge_{}", "merge_value", "Merges into {}.", (_ITEM,)),
    _sub_builder(Kind.MESSAGE, "{}_builder", "sub_builder",
                 "The live builder of {}, which marks it present."),
    _writer(Kind.MESSAGE, "edit_{}", "edit", "Calls `fn` with {}'s builder.", (_EDIT,)),

    _writer(_LIST | _MAP, "set_{}", "set_value", "Replaces all of {}.", (_WHOLE,)),

    _writer(_LIST, "add_{}", "add", "Appends to {}.", (_ITEM,)),
    _writer(_LIST, "add_all_{}", "add_all", "Extends {}.", (("values", "whole"),)),
    _writer(_LIST, "set_{}_at", "set_at", "Replaces one element of {}.",
            (_INDEX, _ITEM)),
    _writer(_LIST, "insert_{}", "insert", "Inserts into {} before `index`.",
            (_INDEX, _ITEM)),
    Accessor(_LIST, "remove_{}", "remove_at", "Removes one element of {}.", (_INDEX,)),
    _sub_builder(Kind.MESSAGE_LIST, "add_{}_builder", "sub_builder",
                 "Appends an empty element to {} and returns its live builder."),
    _sub_builder(Kind.MESSAGE_LIST, "{}_builder", "sub_builder",
                 "The live builder of one element of {}.", (_INDEX,)),
    _writer(Kind.MESSAGE_LIST, "edit_{}", "edit_at",
            "Calls `fn` with the builder of one element of {}.", (_INDEX, _EDIT)),

    _sub_builder(Kind.MESSAGE_LIST, "{}_builders", "sub_builders",
                 "The live builders of all elements of {}.", gives="builders", tier=1),
    Accessor(_LIST, "remove_{}_if", "remove_if",
             "Removes each element of {} for which `predicate` is true.",
             (("predicate", "predicate"),), tier=1),
    _writer(_MAP, "put_{}", "put", "Adds or replaces one entry of {}.", (_KEY, _ITEM)),
    _writer(_MAP, "put_all_{}", "put_all", "Adds or replaces entries of {}.",
            (("mapping", "whole"),)),
    Accessor(_MAP, "remove_{}", "remove_key", "Removes an entry of {}, if it is there.",
             (_KEY,)),
    _sub_builder(Kind.MESSAGE_MAP, "{}_builder", "sub_builder",
                 "The live builder of one entry of {}, inserted if absent.", (_KEY,)),
    _writer(Kind.MESSAGE_MAP, "edit_{}", "edit_at",
            "Calls `fn` with the builder of one entry of {}, inserted if absent.",
            (_KEY, _EDIT)),

    Accessor(_FIELD, "clear_{}", "clear", "Unsets {}.", body="call_by_name"),

    _reader(Kind.ONEOF, "{}", "oneof_value",
            "The name and value of the member that is set.",
            gives="value", body="call_by_name", shows_comment=True),
    _reader(Kind.ONEOF, "{}_case", "oneof_case", "Which member of {} is set.",
            gives="case", body="call_by_name"),
    Accessor(Kind.ONEOF, "clear_{}", "clear", "Unsets whichever member of {} is set.",
             body="call_by_name"),
)
# fmt: on


@functools.cache
def accessors_of(kind: Kind) -> dict[str, Accessor]:
    """By role, in the order in which they are listed."""
    return {row.role: row for row in ACCESSORS if kind in row.kinds}
