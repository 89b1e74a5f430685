"""Works out the `--exclude` flags with which a run that failed would succeed."""

import os
import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ..errors import InputError, shorten
from ..paths import Pattern, display
from .file_errors import FileErrors, Problem
from .resolve.import_graph import ImportGraph

_MAX_LINES = 12
_MAX_ATTEMPTS = 6
_MAX_SCATTERED_FILES = 3
# A file whose path has one of these words is the first choice to exclude.
_SECONDARY = {"example", "examples", "test", "testdata", "tests", "third", "vendor"}


def with_advice(
    problems: list[Problem],
    graph: ImportGraph,
    resolve: Callable[[Sequence[Pattern]], ImportGraph],
    build: Callable[[ImportGraph], object],
) -> str:
    """The message for some problems, with the flags that would end them.

    The flags are tried, as they may uncover more problems. `resolve` makes the graph
    with further patterns, and `build` does the rest of a run.
    """
    lines: list[str] = []
    added: list[Pattern] = []
    advice = "To go on without those files"
    for _ in range(_MAX_ATTEMPTS):
        lines += [line for problem in problems for line in problem.text.splitlines()]
        if not added and all(problem.is_local for problem in problems):
            break
        paths = _paths_to_exclude(problems, graph)
        added += map(_as_pattern, paths)
        if not paths or not all(problem.files for problem in problems):
            advice = "To go on without the files that are still at fault after that"
            break
        try:
            build(graph := resolve(added))
            break
        except FileErrors as error:
            problems = error.problems
        except InputError as error:
            problems = [Problem(str(error))]
    lines = shorten(list(dict.fromkeys(lines)), _MAX_LINES)
    if flags := " ".join(f"--exclude {shlex.quote(each.text)}" for each in added):
        lines.append(f"{advice}, add {flags}")
    return "\n".join(lines)


def _as_pattern(path: Path) -> Pattern:
    text = os.path.relpath(path) if path.is_absolute() else path.as_posix()
    return Pattern(f"./{text}" if text.startswith("-") else text)


def _paths_to_exclude(problems: list[Problem], graph: ImportGraph) -> list[Path]:
    """A few files and folders that end the problems, or none if no input would be left."""
    dropped: set[Path] = set()
    kept: set[Path] = set()

    def expendability(option: tuple[Path, set[Path]]) -> tuple[object, ...]:
        """Greater for the file of a problem that a user would miss less."""
        file, inputs = option
        is_secondary = bool(_SECONDARY & {*re.split("[^a-z]+", str(display(file)))})
        return not kept & inputs, is_secondary, -len(inputs), len(file.parts), file

    for problem in problems:
        options = [(f, i) for f in problem.files if (i := graph.dependent_inputs(f))]
        if options and not any(inputs <= dropped for _, inputs in options):
            dropped |= max(options, key=expendability)[1]
        kept.update(file for file, inputs in options if not inputs <= dropped)
    if dropped >= graph.inputs:
        return []
    paths = _group_by_folder(dropped, graph.inputs - dropped, 1)
    if kept and len(paths) > _MAX_SCATTERED_FILES:
        # So many files are likely a tree of copies or of tests, so name the tree.
        return _group_by_folder(paths, kept - dropped, _MAX_SCATTERED_FILES)
    return paths


def _group_by_folder(paths: Iterable[Path], keep: set[Path], least: int) -> list[Path]:
    """Replaces `least` or more paths by their folder, unless it holds a file to keep."""
    barred = {Path(), Path.cwd(), *Path.cwd().parents}
    barred.update(*(file.parents for file in keep))
    groups: dict[Path, list[Path]] = {}
    for path in paths:
        groups.setdefault(min({path, *path.parents} - barred), []).append(path)
    result = []
    for group in groups.values():
        result += [Path(os.path.commonpath(group))] if len(group) >= least else group
    return sorted(result)
