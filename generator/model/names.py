"""Gives every declaration a Python name that is free in its scope."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

# Not `keyword.kwlist`, so that the output does not depend on the Python version.
KEYWORDS = frozenset("""
    False None True and as assert async await break class continue def del elif else
    except finally for from global if import in is lambda nonlocal not or pass raise
    return try while with yield
    """.split())

MESSAGE_MEMBERS = frozenset("""
    Builder DESCRIPTOR byte_size default_instance find_initialization_errors from_bytes
    from_dict from_json from_pb2 from_text is_initialized new_builder read_delimited
    replace to_builder to_bytes to_dict to_json to_pb2 to_text write_delimited
    build build_partial clear clone copy_from merge_from merge_from_bytes
    merge_from_json merge_from_text
    """.split())

ENUM_MEMBERS = frozenset("""
    name value mro as_integer_ratio bit_count bit_length conjugate denominator
    from_bytes imag is_integer numerator real to_bytes
    """.split())

SERVICE_MEMBERS = frozenset(["add_to_server"])
ROOT_MEMBERS = frozenset(["protobuilders"])

NO_NUMBER = 2**31

Key = tuple[str, str]
"""A role, such as "set" or "type", and the proto name that the claim comes from."""


class Claim(NamedTuple):
    """A request for a Python name. Claims sort by precedence."""

    tier: int
    derived: bool
    number: int
    source: str
    role: str
    wanted: str


def declared(role: str, name: str, number: int = NO_NUMBER) -> Claim:
    return Claim(0, False, number, name, role, name)


def derived(role: str, source: str, wanted: str, number: int = NO_NUMBER) -> Claim:
    return Claim(0, True, number, source, role, wanted)


def allocate(
    claims: Iterable[Claim], fixed: frozenset[str], private: str = "__"
) -> dict[Key, str]:
    """Returns a distinct name for each claim of one scope.

    Each tier is fully named before the next. So a release that adds a kind of derived
    name, in a new tier, changes no older name. A name that starts with `private` would
    be mangled or special in Python, so it gains an `x`.
    """
    taken = set(KEYWORDS | fixed)
    names: dict[Key, str] = {}
    for _, tier in groupby(sorted(claims), key=lambda claim: claim.tier):
        names |= _allocate_tier(tier, taken, private)
    return names


def _allocate_tier(
    claims: Iterable[Claim], taken: set[str], private: str
) -> dict[Key, str]:
    names = {}
    clashing = []
    for claim in claims:
        if claim.wanted in taken or claim.wanted.startswith(private):
            clashing.append(claim)
        else:
            taken.add(claim.wanted)
            names[claim.role, claim.source] = claim.wanted
    # Names that only need the `x` go before those that clash with another claim.
    clashing.sort(key=lambda claim: not claim.wanted.startswith(private))
    for claim in clashing:
        name = claim.wanted
        while name in taken or name.startswith(private):
            name = f"x{name}" if name.startswith(private) else f"{name}_"
        taken.add(name)
        names[claim.role, claim.source] = name
    return names


def free_name(wanted: str, *taken: set[str] | frozenset[str]) -> str:
    """Appends underscores to a name of our own until it is not in `taken`."""
    while any(wanted in names for names in taken):
        wanted += "_"
    return wanted


class FileNames:
    """Hands out names for files, distinct even where the disk ignores case."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {name.lower() for name in taken}
        self._counts: dict[str, int] = {}

    def take(self, wanted: str) -> str:
        name = wanted = wanted[:100]
        while name.lower() in self._taken:
            count = self._counts.get(wanted.lower(), 1) + 1
            self._counts[wanted.lower()] = count
            name = f"{wanted}_{count}"
        self._taken.add(name.lower())
        return name


def module_stem(path: str) -> str:
    """`a/front-wheel.proto` gives `a_front_wheel`."""
    stem = re.sub(r"\.proto$", "", path.lower())
    return re.sub(r"[^a-z0-9]+", "_", stem).strip("_") or "file"


def snake_case(name: str) -> str:
    """`GetHTTPStatus` gives `get_http_status`."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()
