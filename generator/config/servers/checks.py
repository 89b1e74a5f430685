"""`Server`, which holds a program's checks, and helpers for writing them."""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from ..runtime import Fault, OpenedStructs, Part, Spellings

Faults: TypeAlias = "Iterator[Fault]"
Check: TypeAlias = "Callable[[Part], Faults]"
SpellingCheck: TypeAlias = "Callable[[Spellings], Faults]"
Migration: TypeAlias = Callable[[dict[str, Any]], None]
_Named: TypeAlias = "Iterator[tuple[str, Fault]]"

TYPED_STRUCT_CHECK = "typed_structs_fit_their_type"


@dataclass
class Server:
    """A program that reads configs of one type, and what it refuses in them."""

    top_level: str
    skipped: Container[str] = ()
    """The full names of fields whose messages the program does not look at."""
    whole_patterns: bool = False
    """Whether a `pattern` of protoc-gen-validate must match a whole string, as in C++."""
    is_lenient: bool = False
    """Whether it reads files with protobuf's C++ parser, which takes more spellings than
    the standard. Its spelling checks then take the place of the general warnings."""
    removed: Mapping[str, str] = field(default_factory=dict)
    """What became of fields that the schema no longer has, by their full names."""
    checks: dict[str, list[tuple[str, Check]]] = field(default_factory=dict)
    """By the full name of a message or a field, each with the name that `allow` takes."""
    spelling_checks: list[SpellingCheck] = field(default_factory=list)
    migrations: list[tuple[str, tuple[str, ...], Migration]] = field(
        default_factory=list
    )
    """A message's full name, the deprecated fields that call for a function, and that function."""

    def check(self, *targets: str, name: str = "") -> Callable[[Check], Check]:
        """Runs a function on each message of these types, or value of these fields."""

        def register(check: Check) -> Check:
            for target in targets:
                self.checks.setdefault(target, []).append(
                    (name or check.__name__, check)
                )
            return check

        return register

    def spelling(self, check: SpellingCheck) -> SpellingCheck:
        """Runs a function on each JSON or YAML document."""
        self.spelling_checks.append(check)
        return check

    def migration(self, message: str, *fields: str) -> Callable[[Migration], Migration]:
        """`upgrade` runs the function on the JSON data of each message of this type that
        sets one of these deprecated fields, or on every one if there are none."""

        def register(function: Migration) -> Migration:
            self.migrations.append((message, fields, function))
            return function

        return register

    @property
    def names(self) -> list[str]:
        names = {name for checks in self.checks.values() for name, _ in checks}
        names.update(check.__name__ for check in self.spelling_checks)
        names.update(function.__name__ for *_, function in self.migrations)
        return sorted(names)

    def faults(self, config: Part, allow: Container[str]) -> _Named:
        """Each fault once, and no warning about a value that has an error."""
        found = dict.fromkeys(
            (name, fault)
            for part in config.walk(self.skipped, scalars=self.checks)
            for target in (part.place, part.type)
            for name, check in self.checks.get(target, ())
            if name not in allow
            for fault in check(part)
        )
        wrong = {fault.path for _, fault in found if fault.severity == "error"}
        return (p for p in found if p[1].severity == "error" or p[1].path not in wrong)

    def spelling_faults(self, file: Spellings, allow: Container[str]) -> _Named:
        for check in self.spelling_checks:
            if check.__name__ not in allow:
                yield from ((check.__name__, fault) for fault in check(file))

    def struct_faults(self, structs: OpenedStructs, allow: Container[str]) -> _Named:
        """What does not fit the type that a `TypedStruct` names."""
        if TYPED_STRUCT_CHECK in allow:
            return
        yield from ((TYPED_STRUCT_CHECK, fault) for fault in structs.faults)
        for start, file in structs.spellings():
            for _, fault in self.spelling_faults(file, allow):
                path = structs.original_path(type(start)((*start, *fault.path)))
                yield TYPED_STRUCT_CHECK, fault._replace(path=path)


def unique(what: str, owner: Part, items: Iterable[tuple[Part, Hashable]]) -> Faults:
    """Takes parts of `owner` with their keys, and reports each key that has been seen."""
    seen: dict[Hashable, Part] = {}
    for part, key in items:
        if (first := seen.setdefault(key, part)) is not part:
            yield part.error(f"repeats the {what} of {first.path_from(owner)}")


def unique_values(what: str, owner: Part, parts: Iterable[Part]) -> Faults:
    return unique(what, owner, ((part, part.content) for part in parts))
