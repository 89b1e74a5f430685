"""Collects a command's errors and warnings, and decides whether it has failed."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ..errors import FatalError, InputError
from ..output.report import count


@contextmanager
def refusing(place: str | None = None) -> Iterator[None]:
    """What a package raises for bad data, or for a missing library, is the user's."""
    try:
        yield
    except (ValueError, ImportError) as error:
        raise InputError(str(error) if place is None else f"{place}: {error}") from None


class Report:
    """Lines wait until `flush`, so that none runs into the progress line."""

    def __init__(self, strict: bool) -> None:
        self._strict = strict
        self._seen: set[str] = set()
        self._lines: list[str] = []
        self._warnings = 0
        self.failures = 0
        """Rises with each problem that fails the command, even one told before."""

    def error(self, *lines: str) -> None:
        self.failures += 1
        self._add(lines)

    def warning(self, place: object, text: str, *notes: str) -> None:
        self.failures += self._strict
        self._warnings += self._add([f"{place}: warning: {text}", *notes])

    def note(self, line: str) -> None:
        self._add([line])

    def _add(self, lines: Iterable[str]) -> bool:
        """A mistake in a base is told once, however many variants import it."""
        text = "\n".join(lines)
        if is_new := text not in self._seen:
            self._seen.add(text)
            self._lines.append(text)
        return is_new

    @contextmanager
    def catching(self, file: str) -> Iterator[None]:
        """Lets the command go on to the next file."""
        try:
            yield
        except FatalError:
            raise
        except InputError as error:
            self.error(str(error))
        except OSError as error:
            self.error(f"{file}: {error.strerror}")
        except ValueError as error:
            self.error(f"{file}: {error}")

    def flush(self) -> None:
        for line in self._lines:
            print(line, file=sys.stderr)
        self._lines.clear()

    def finish(self, *lines: str) -> None:
        """Prints the problems, and then the result."""
        self.flush()
        for line in lines:
            print(line)

    @property
    def warned(self) -> str:
        """The end of a summary."""
        if not self._warnings:
            return ""
        return f", {count(self._warnings, 'warning')}" + " (--strict)" * self._strict
