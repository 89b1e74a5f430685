"""Tells which message of a new schema each message of an old one has become."""

from collections import defaultdict
from functools import cached_property

from .._protobuf import is_repeated
from .._protobuf.types import MessageDescriptor as Descriptor
from .._reflect.registry import Registry
from .schema_facts import message_named, message_types, renamed_types


class TypeChanges:
    """Pairs the messages of two schemas, as far as the schemas show which is which."""

    def __init__(self, old: Registry, new: Registry) -> None:
        self.old, self.new = old, new
        self._successors: dict[Descriptor, Descriptor | None] = {}

    def successor(self, old: Descriptor) -> Descriptor | None:
        if old not in self._successors:
            self._successors[old] = self._find(old)
        return self._successors[old]

    def predecessor(self, new: Descriptor) -> Descriptor | None:
        same = message_named(self.old, new.full_name)
        if same and self.successor(same) is new:
            return same
        found = _only(
            [old for old in message_types(self.old) if self.successor(old) is new]
        )
        return found or same

    def _find(self, old: Descriptor) -> Descriptor | None:
        same = message_named(self.new, old.full_name)
        by_number = _only([*self._by_number[old]])
        if same:
            # Its name may have gone to another message, as when two swap theirs.
            is_taken = any(
                same in found for o, found in self._by_number.items() if o is not old
            )
            is_exchanged = by_number and is_taken and by_number not in self._unchanged
            return by_number if is_exchanged else same
        return (
            renamed_types(self.new).get(old.full_name) or by_number or self._alike(old)
        )

    @cached_property
    def _by_number(self) -> dict[Descriptor, set[Descriptor]]:
        """For each old type, the new types of the fields that had it."""
        found: dict[Descriptor, set[Descriptor]] = defaultdict(set)
        types, seen = message_types(self.old), set()
        parts = {field.message_type for each in types for field in each.fields}
        # A type that no field has can only go by its name, so those are the starts.
        for start in sorted(types, key=parts.__contains__):
            same = None if found.get(start) else self._start_for(start)
            pending = [(start, same)] if same else []
            for old, new in pending:
                for field in old.fields:
                    other = new.fields_by_number.get(field.number)
                    pair = field.message_type, other and other.message_type
                    if pair[0] and pair[1] and pair not in seen:
                        seen.add(pair)
                        found[pair[0]].add(pair[1])
                        pending.append((pair[0], pair[1]))
        return found

    def _start_for(self, old: Descriptor) -> Descriptor | None:
        same = message_named(self.new, old.full_name)
        return same or renamed_types(self.new).get(old.full_name) or self._alike(old)

    @cached_property
    def _unchanged(self) -> set[Descriptor]:
        """The new types that some field had under the same name before."""
        pairs = ((old, new) for old, found in self._by_number.items() for new in found)
        return {new for old, new in pairs if old.full_name == new.full_name}

    def _alike(self, old: Descriptor) -> Descriptor | None:
        """The one added type that looks like this removed one, and like no other."""
        for is_alike in _is_moved, _is_renamed, _is_revised:
            new = _only([each for each in self._added if is_alike(old, each)])
            if new and _only([each for each in self._removed if is_alike(each, new)]):
                return new
        return None

    @cached_property
    def _added(self) -> list[Descriptor]:
        return _missing_from(self.old, self.new)

    @cached_property
    def _removed(self) -> list[Descriptor]:
        return _missing_from(self.new, self.old)


def _missing_from(one: Registry, other: Registry) -> list[Descriptor]:
    names = {each.full_name for each in message_types(one)}
    return [each for each in message_types(other) if each.full_name not in names]


def _only(found: list[Descriptor]) -> Descriptor | None:
    return found[0] if len(found) == 1 else None


def _is_moved(old: Descriptor, new: Descriptor) -> bool:
    """The same short name, and no number that has another type."""
    pairs = ((f, new.fields_by_number.get(f.number, f)) for f in old.fields)
    return old.name == new.name and all(a.type == b.type for a, b in pairs)


def _is_renamed(old: Descriptor, new: Descriptor) -> bool:
    """The same numbers and types. If they are few, a field must keep its name too."""
    shapes = [
        {(f.number, f.type, is_repeated(f)) for f in m.fields} for m in (old, new)
    ]
    return shapes[0] == shapes[1] and (len(shapes[0]) > 2 or _count_kept(old, new) > 0)


def _is_revised(old: Descriptor, new: Descriptor) -> bool:
    """Other fields have changed too, but at least three, and a quarter of all, have not."""
    return _count_kept(old, new) >= max(3, len(old.fields) / 4)


def _count_kept(old: Descriptor, new: Descriptor) -> int:
    before, after = ({(f.number, f.name, f.type) for f in m.fields} for m in (old, new))
    return len(before & after)
