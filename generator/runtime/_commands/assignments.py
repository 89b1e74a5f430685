"""What a list of assignments says about a file, beyond the message that results."""

from contextlib import suppress

from .._files.decode.locations import DecodedFile, Location
from .._messages.builder import Builder
from .._messages.codecs import as_message
from .._messages.message import Message
from .._operations.override import Assignment, apply, assignments_in
from .._reflect.path import At, Path, Step


class Assigned:
    """Replays assignments that are known to be valid, and notes where they lead."""

    def __init__(self, decoded: DecodedFile, assignments: list[str]) -> None:
        self.explicit: dict[Path, bool] = {}
        """For each path, whether a zero is to be written out (`x=0`) or not (`x=null`)."""
        self.elements: dict[Location, list[int | None]] = {}
        """For each list on a path, the old index of each element; `None` if it is new."""
        self._root, self._replaced = decoded.root, set[Location]()
        builder = Message.to_builder(as_message(decoded.raw))
        for number, text in enumerate(assignments, 1):
            for assignment in assignments_in(builder, text, number):
                self._replay(builder, assignment)

    def _replay(self, builder: Builder, assignment: Assignment) -> None:
        path = apply(builder, assignment).path
        clears = assignment.text == "null" and not assignment.appends
        if not (clears and isinstance(path[-1], At)):
            self.explicit[path] = not clears
        with suppress(LookupError):  # The path leaves what the file has written.
            location = self._root
            for step in path[:-1]:
                location = self._child(location, step)
            last = path[-1]
            if assignment.appends:
                self._indices(self._child(location, last)).append(None)
            elif clears and location.is_list and isinstance(last, At):
                del self._indices(location)[int(last.key)]
            else:  # The lists in a whole new value can only be matched by content.
                self._replaced.add(target := self._child(location, last))
                for inner in target.tree():
                    self.elements.pop(inner, None)

    def _child(self, location: Location, step: Step) -> Location:
        if isinstance(step, At) and isinstance(step.key, int) and location.is_list:
            if (index := self._indices(location)[step.key]) is None:
                raise KeyError(step)
            step = At(index)
        return location.children[step]

    def _indices(self, location: Location) -> list[int | None]:
        if not self._replaced.isdisjoint(location.with_ancestors()):
            raise KeyError(location)
        return self.elements.setdefault(location, [*range(len(location.children))])
