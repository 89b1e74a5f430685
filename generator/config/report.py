"""Collects a command's errors and warnings, and decides whether it has failed."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal

from ..errors import FatalError, InputError
from ..output.report import count
from .problems import ConfigError, Problem, as_annotation, as_json, problems_of
from .runtime import Place

if TYPE_CHECKING:
    from .runtime import Runtime


@contextmanager
def user_errors(place: str | None = None) -> Iterator[None]:
    """Turns what a package raises for bad data, or a missing library, into `InputError`."""
    try:
        yield
    except (ValueError, ImportError) as error:
        raise InputError(str(error) if place is None else f"{place}: {error}") from None


@contextmanager
def decoding(runtime: Runtime, file: str) -> Iterator[None]:
    """Like `user_errors`, but keeps the line, column and path of each error in a file."""
    with user_errors():
        try:
            yield
        except runtime.InvalidFile as error:
            places = ((Place(file, *note.place), note) for note in error.notes)
            found = (Problem(at, note.cause, str(note.path)) for at, note in places)
            raise ConfigError(*found) from None


class Report:
    """Lines wait until `flush`, so that none runs into the progress line."""

    def __init__(self, strict: bool, format: Literal["text", "json", "github"]) -> None:
        self._strict, self._format = strict, format
        # By text: a mistake in a base is told once, however many configs import it.
        self._problems: dict[str, Problem | None] = {}
        self._printed = 0
        self.failures = 0
        """Rises with each problem that fails the command, even one told before."""

    def add(self, *problems: Problem) -> None:
        for problem in problems:
            self.failures += self._strict or problem.severity == "error"
            self._problems.setdefault(str(problem), problem)

    def warning(self, place: Place | str, message: str) -> None:
        place = Place(place) if isinstance(place, str) else place
        self.add(Problem(place, message, severity="warning"))

    def note(self, line: str) -> None:
        self._problems.setdefault(line, None)

    @contextmanager
    def catching(self, file: str) -> Iterator[None]:
        """Lets the command go on to the next file."""
        try:
            yield
        except FatalError:
            raise
        except InputError as error:
            self.add(*problems_of(error, file))
        except OSError as error:
            self.add(Problem(Place(file), error.strerror or str(error)))
        except ValueError as error:
            self.add(Problem(Place(file), str(error)))

    def flush(self) -> None:
        """Prints the problems and notes. The other formats get their problems at `close`."""
        for text, problem in [*self._problems.items()][self._printed :]:
            if self._format == "text" or not problem:
                print(text, file=sys.stderr)
        self._printed = len(self._problems)

    def finish(self, *lines: str) -> None:
        """Prints the problems, and then the result."""
        self.flush()
        for line in lines:
            print(line, file=sys.stdout if self._format == "text" else sys.stderr)

    def close(self) -> None:
        self.flush()
        problems = [problem for problem in self._problems.values() if problem]
        if self._format == "json":
            print(as_json(problems))
        for problem in problems if self._format == "github" else ():
            print(as_annotation(problem))

    @property
    def warned(self) -> str:
        """The end of a summary."""
        found = sum(p.severity == "warning" for p in self._problems.values() if p)
        return f", {count(found, 'warning')}{' (--strict)' * self._strict}" * bool(
            found
        )
