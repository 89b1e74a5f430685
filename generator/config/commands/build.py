"""`build`: the files that Python configs name in `configs`, all or none."""

import os
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...errors import InputError
from ...output import manifest, update
from ...output import report as words
from ...output.progress import Progress
from ..configs import Config
from ..data_files import output
from ..data_files.formats import PYTHON, AnyFormat, is_python
from ..discovery import Found, files_in, may_define
from ..problems import Problem
from ..python_configs import tracebacks
from ..reader import Reader
from ..validator import ConfigValidator


class Output(NamedTuple):
    """One file that `build` writes."""

    config: Config
    format: AnyFormat
    data: bytes


def run(reader: Reader, given: Namespace) -> int:
    report, out = reader.report, Path(given.out)
    seen = files_in(given.paths, reader.project.exclude)
    files = [f for f in seen if f.is_named or may_define(f.file, ["configs"])]
    if not files and not (out / manifest.BUILD.manifest).exists():
        raise InputError(f"found no file that defines `configs` in {given.paths[0]}")
    with Progress() as progress:
        outputs, failed = _outputs(reader, given, files, progress)
        reader.warn_of_unused_flags()
        if not report.failures:
            progress.status = "Comparing" if given.check else "Writing"
            changes = _update(out, outputs, seen, given.check)
    if report.failures:
        total = words.count(len(files), "file")
        report.finish(
            f"{failed} of {total} failed{report.warned}. Nothing was written."
        )
        return 1
    if not given.check:
        for note in words.notes(out, changes):
            report.note(note)
        report.finish(words.summary(out, changes, len(files), "Python file"))
        return 0

    def diff(path: Path, data: bytes) -> list[str]:
        config, format, _ = outputs[path.relative_to(out).as_posix()]
        lines = output.changes(path, format, config, data)
        is_placed = bool(lines) and lines[0].startswith(("--- ", f"{path}:"))
        return lines if is_placed else [f"{path}: {line}" for line in lines]

    lines = words.differences(out, changes, diff)
    fine = f"{out} is up to date ({words.count(len(outputs), 'file')})."
    report.finish(*lines or [fine])
    return int(bool(lines))


def _outputs(
    reader: Reader, given: Namespace, files: list[Found], progress: Progress
) -> tuple[dict[str, Output], int]:
    """By name; and the number of files that have failed."""
    report, validator = reader.report, ConfigValidator(reader, rules=not given.no_rules)
    progress.status = "Checking types"
    reader.typecheck([*(found.file for found in files), *validator.policy_files])
    validator.load_policies()
    outputs: dict[str, Output] = {}
    names, failed = _Names(), 0

    def made(configs: list[Config], header: str) -> Iterator[Config]:
        for config in configs:
            progress.status = f"Building: {words.count(len(outputs), 'file')} done"
            yield config
            try:
                name = names.claim(config)
                format = reader.formats.of_output(name)
                if format == PYTHON:
                    raise InputError("`build` writes data files, not Python")
                data = config.runtime.encode(
                    config.message, format, json_names=given.json_names, header=header
                )
            except (InputError, ValueError, ImportError) as error:
                cause = str(error).removeprefix(f"{config.name}: ")
                place = tracebacks.assignment(config.file, "configs")
                report.add(Problem.in_python(place, f"{config.label}: {cause}"))
            else:
                # Without its script, which holds every message that was ever made.
                outputs[name] = Output(
                    Config(config.message, config.file), format, data
                )

    for file, is_named in files:
        before = report.failures
        with report.catching(file):
            os.stat(file)
            if not is_python(file):
                raise InputError(f"{file}: `build` takes Python; `convert` takes this")
            configs = reader.python(file, ["configs"], required=is_named)
            validator.check(made(configs, _header(file, given.out)))
        failed += report.failures > before
    validator.refuse_unused_names()
    return outputs, failed


class _Names:
    """The names claimed so far, compared as a file system that ignores case does."""

    def __init__(self) -> None:
        self._files: dict[str, str] = {}
        self._folders: dict[str, str] = {}

    def claim(self, config: Config) -> str:
        path = PurePosixPath(config.name or "")
        name = path.as_posix()
        if path.parts[0].casefold() in (*manifest.BUILD, manifest.EDITED_FOLDER):
            raise InputError("the name is one that `build` keeps for itself")
        folders = [str(folder).casefold() for folder in path.parents[:-1]]
        if other := self._files.get(name.casefold()):
            raise InputError(f"the file is also claimed by {other}")
        others = [self._folders.get(name.casefold()), *map(self._files.get, folders)]
        if other := next(filter(None, others), None):
            raise InputError(f"one name cannot be a file and a folder, as with {other}")
        owner = self._files[name.casefold()] = f"{config.label} of {config.file}"
        self._folders.update(dict.fromkeys(folders, owner))
        return name


def _header(file: str, out: str) -> str:
    """Names the config in a way that does not depend on the current folder."""
    path = Path(os.path.abspath(file))
    projects = (top for top in path.parents if (top / "pyproject.toml").is_file())
    top = next(projects, None) or os.path.commonpath([path, os.path.abspath(out)])
    source = path.relative_to(top).as_posix()
    return f"Generated from {source} by protobuilders-config build. Do not edit."


def _update(
    out: Path, outputs: dict[str, Output], seen: list[Found], check: bool
) -> update.Changes:
    def from_out(file: str) -> str:
        return Path(os.path.relpath(os.path.realpath(file), real_out)).as_posix()

    real_out = os.path.realpath(out)
    ran = {found.file: from_out(found.file) for found in seen}
    replaced = set(ran.values())
    with (
        update.checking(out, manifest.BUILD, words.MAX_DIFFS)
        if check
        else update.writing(out, manifest.BUILD)
    ) as comparison:
        folder, changes = comparison.folder, comparison.changes
        folded = {name.casefold(): name for name in outputs}
        # The files of configs that this run was not given stay as they are.
        for name, config in folder.configs.items():
            source = os.path.normpath(os.path.join(real_out, config))
            if (
                name in folder.ours
                and config not in replaced
                and os.path.isfile(source)
            ):
                if other := folded.get(name.casefold()):
                    raise InputError(
                        f"{outputs[other].config.file}: error: {out / name} is also"
                        f" claimed by {os.path.relpath(source)}. If it has moved from"
                        " there, build both files together."
                    )
                changes.files[name], changes.configs[name] = folder.ours[name], config
        for name, made in outputs.items():
            comparison.add(name, made.data)
            changes.configs[name] = ran[made.config.file]
    return changes
