"""The error that says which files are at fault, so that `--exclude` can be suggested."""

from pathlib import Path
from typing import NamedTuple

from ..errors import InputError


class Problem(NamedTuple):
    """One line of an error."""

    text: str
    files: tuple[Path, ...] = ()  # Leaving out any one of these ends the problem.
    is_local: bool = False  # It lies within one file, which is better fixed.


class FileErrors(InputError):
    """Problems in some of the files, such as a missing import or a name defined twice."""

    def __init__(self, problems: list[Problem]) -> None:
        super().__init__("\n".join(problem.text for problem in problems))
        self.problems = problems
