"""Reads configs of any format."""

from __future__ import annotations

import os
import warnings
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from ..errors import InputError
from .configs import Config
from .data_files.formats import PYTHON, Formats, header, is_python
from .project import Project, class_name
from .python_configs.script import Script
from .python_configs.typecheck import TypeCheckResult, typecheck
from .report import Report, refusing
from .runtime import Format, runtime_of

if TYPE_CHECKING:
    from .runtime import Message

BOTH = ("config", "configs")


class Reader:
    """Reads the files of one command, by its flags and settings."""

    def __init__(
        self, project: Project, type: str | None, formats: Formats, report: Report
    ) -> None:
        self.project, self.formats, self.report = project, formats, report
        self.named = None if type is None else project.class_in_flag(type)
        """The class that `--type` names."""
        self._verdicts: dict[str, TypeCheckResult] | None = None

    def warn_of_unused_flags(self) -> None:
        if self.formats.other_is_unused:
            text = "is not used, as each suffix names a format; --from and --to overrule one"
            self.report.warning(f"--format {self.formats.other}", text)

    def typecheck(self, files: list[str]) -> None:
        """Runs mypy on the Python among them. From now on, deprecations are errors."""
        python = [file for file in files if is_python(file) and os.path.isfile(file)]
        self._verdicts = typecheck(python, self.project.roots)

    def run(self, file: str) -> Script:
        """Raises `InputError`, and runs nothing, if the file has type errors."""
        verdict = (self._verdicts or {}).get(file, TypeCheckResult())
        for place, text in verdict.warnings:
            self.report.warning(place, text)
        for error in verdict.errors[:-1]:
            self.report.error(error)
        if verdict.errors:
            raise InputError(verdict.errors[-1])
        return Script(file, self.report, strict=self._verdicts is not None)

    def knows_type(self, file: str) -> bool:
        return is_python(file) or bool(self.named or header(file).message)

    def read(
        self, file: str, like: type[Message] | None = None, skipped: Sequence[str] = ()
    ) -> Config:
        """The one config of a file. `like` is its class if nothing else names one."""
        format = self.formats.of_input(file)
        if format == PYTHON:
            return self.python(file, ["config"])[0]
        os.stat(file)
        return self.data(file, format, self._class(file, like), skipped=skipped)

    def data(
        self,
        file: str,
        format: Format,
        cls: type[Message],
        *,
        patch: bool = False,
        skipped: Sequence[str] = (),
    ) -> Config:
        with refusing():
            found = runtime_of(cls).read(
                cls, file, format, patch=patch, skipped=skipped
            )
        return Config(found.message, file, found)

    def python(
        self, file: str, names: Collection[str], *, required: bool = True
    ) -> list[Config]:
        """What a file defines under these names, which are among `BOTH`."""
        script, configs = self.run(file), []
        if required and not any(map(script.defines, names)):
            raise InputError(f"{file}: error: {_lacking(script, names)}")
        if "config" in names and script.defines("config"):
            configs.append(Config(script.config(), file, script=script))
        if "configs" in names and script.defines("configs"):
            for name, message in script.configs().items():
                configs.append(Config(message, file, script=script, name=name))
        for config in configs:
            if (
                required
                and self.named
                and (cls := type(config.message)) is not self.named
            ):
                raise InputError(
                    f"{file}: error: `{config.label}` is a {class_name(cls)}, and"
                    f" --type asks for a {class_name(self.named)}"
                )
        return configs

    def override(self, message: Message, assignments: list[str], place: str) -> Message:
        with warnings.catch_warnings(record=True, action="always") as caught:
            with refusing(place):
                result = runtime_of(type(message)).override(message, assignments)
        for warning in caught:
            self.report.warning(place, str(warning.message))
        return result

    def _class(self, file: str, like: type[Message] | None) -> type[Message]:
        """A file's own header wins over `--type`."""
        found, usual = header(file), self.named or like
        if usual and (not found.message or found.names(usual.DESCRIPTOR.full_name)):
            return usual
        if not found.message:
            raise InputError(f"{file}: {self.how_to_name}")
        try:
            if self.named:
                return runtime_of(self.named).class_named(found.message, found.file)
            return self.project.class_in_header(found.message, found.file)
        except LookupError as error:
            raise InputError(f"{file}: # proto-message: {error}") from None

    @property
    def how_to_name(self) -> str:
        example = f"{self.project.package}.my.package.MyMessage"
        return f"name its message, as in --type {example}"


def _lacking(script: Script, names: Collection[str]) -> str:
    if "config" not in names:
        hint = "; `convert` writes a single `config`" * script.defines("config")
        return f"`build` needs `configs`, a mapping from file names to messages{hint}"
    if "configs" in names:
        return "a Python config must define `config` or `configs`"
    hint = "; `build` writes its `configs`" * script.defines("configs")
    return f"a Python config must define `config`{hint}"
