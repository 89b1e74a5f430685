"""What a list of assignments says about a file, beyond the message that results."""

from contextlib import suppress

from ..._formats.spots import Reading, Spot
from ..._reflect.path import At, Path, Step
from ..._reflect.route import resolve
from ..._upb.types import RawMessage
from ..override import Assignment, apply, parse_assignment


class Assigned:
    """Replays assignments that are known to be valid, and notes where they lead."""

    def __init__(self, reading: Reading, assignments: list[str]) -> None:
        self.explicit: dict[Path, bool] = {}
        """For each path, whether a zero is to be written out (`x=0`) or not (`x=null`)."""
        self.elements: dict[Spot, list[int | None]] = {}
        """For each list on a path, the old index of each element; `None` if it is new."""
        self._root, self._replaced = reading.root, set[Spot]()
        raw = reading.raw.__deepcopy__(None)
        for number, text in enumerate(assignments, 1):
            self._replay(raw, parse_assignment(raw, text, number))

    def _replay(self, raw: RawMessage, assignment: Assignment) -> None:
        path = resolve(raw, assignment.path, creating=True).path
        apply(raw, assignment)
        clears = assignment.text == "null" and not assignment.appends
        if not (clears and isinstance(path[-1], At)):
            self.explicit[path] = not clears
        with suppress(LookupError):  # The path leaves what the file has written.
            spot = self._root
            for step in path[:-1]:
                spot = self._child(spot, step)
            last = path[-1]
            if assignment.appends:
                self._indices(self._child(spot, last)).append(None)
            elif clears and spot.is_list and isinstance(last, At):
                del self._indices(spot)[int(last.key)]
            else:  # The lists in a whole new value can only be matched by content.
                self._replaced.add(target := self._child(spot, last))
                for inner in target.tree():
                    self.elements.pop(inner, None)

    def _child(self, spot: Spot, step: Step) -> Spot:
        if isinstance(step, At) and isinstance(step.key, int) and spot.is_list:
            if (index := self._indices(spot)[step.key]) is None:
                raise KeyError(step)
            step = At(index)
        return spot.children[step]

    def _indices(self, spot: Spot) -> list[int | None]:
        if not self._replaced.isdisjoint(spot.lineage()):
            raise KeyError(spot)
        return self.elements.setdefault(spot, [*range(len(spot.children))])
