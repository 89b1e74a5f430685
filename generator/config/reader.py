"""Reads configs of any format."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..errors import FatalError, InputError
from .configs import Config
from .data_files.formats import PYTHON, AnyFormat, Formats, header, is_python
from .garbage import collect_often
from .problems import ConfigError, Problem
from .project import Project, class_name
from .python_configs.imports import installed_packages
from .python_configs.script import Script
from .python_configs.typecheck import TypeCheckResult, typecheck
from .report import Report, decoding, user_errors
from .runtime import Format, Header, Keys, header_of, runtime_of
from .servers import server_for
from .table import Entry

if TYPE_CHECKING:
    from .runtime import Message, Source

BOTH = ("config", "configs")
_NO_HEADER = Header("", "", 0)


class Reader:
    """Reads the files of one command, by its flags and settings."""

    def __init__(
        self, project: Project, type_name: str | None, formats: Formats, report: Report
    ) -> None:
        self.project, self.formats, self.report = project, formats, report
        self.type_name = type_name
        """The name that `--type` gives."""
        self._type_checks: dict[str, TypeCheckResult] | None = None
        self._classes: dict[tuple[str, Header, str], type[Message]] = {}
        self.skipped: Sequence[str] = ()
        """The types that an `Any` may name, although the schema lacks them."""
        self.class_now: Callable[[str, str, Header], type[Message] | None] | None = None
        """For `upgrade`: finds the class that a name of an old schema has become."""
        self._entries: dict[str, list[Entry]] = {}
        self._used_entries: set[Entry] = set()
        """The entries of the table that have matched a document so far."""
        self._read_so_far = 0
        self.has_run_python = False

    def warn_of_unused_flags(self) -> None:
        if self.formats.other_is_unused:
            text = "is not used, as each suffix names a format; --from and --to overrule one"
            self.report.warning(f"--format {self.formats.other}", text)

    # Types

    def named_class(self, file: str = "", found: Header = _NO_HEADER) -> type[Message]:
        """The class that `--type` names, in the schema of a file with this header."""
        return self._class_named(
            self.type_name or "", f"--type {self.type_name}", file, found
        )

    def _class_named(
        self, name: str, origin: str, file: str, found: Header
    ) -> type[Message]:
        key = name, found, os.path.dirname(file) if found.file else ""
        if key not in self._classes:
            try:
                self._classes[key] = self.project.class_named(name, file, found)
            except LookupError as error:
                if self.class_now and (now := self.class_now(name, file, found)):
                    text = (
                        f"{name} is now {now.DESCRIPTOR.full_name}; change it there too"
                    )
                    self.report.warning(origin, text)
                    return self._classes.setdefault(key, now)
                if found.file and not self.project.runtime:
                    raise InputError(f"{file}: {origin}: {error}") from None
                raise FatalError(f"{origin}: {error}") from None
        return self._classes[key]

    @cached_property
    def table(self) -> list[Entry]:
        """The table of files. With `--type`, only the entries of that type count."""
        given = f".{self.type_name}"
        return [
            entry
            for entry in self.project.table
            if not self.type_name
            or given.endswith(f".{entry.type}")
            or f".{entry.type}".endswith(given)
        ]

    def entries_for(self, file: str) -> list[Entry]:
        if file not in self._entries:
            self._entries[file] = [entry for entry in self.table if entry.matches(file)]
        return self._entries[file]

    def require_entries_used(self) -> None:
        """After all files of the table: a `when` that fits nothing may be misspelt."""
        for entry in self.table:
            if entry.when and entry not in self._used_entries:
                raise InputError(f"{entry.title} matches no file: none fits its `when`")

    def knows_type(self, file: str) -> bool:
        is_named = self.type_name or self.entries_for(file)
        return bool(is_python(file) or is_named or header(file).message)

    def _class(
        self, file: str, found: Header, entry: Entry, like: type[Message] | None
    ) -> type[Message] | None:
        """A file's own header wins over `--type` and the table."""
        usual = like
        if found.message and found.file and not self.project.runtime:
            pass  # The other name may be of another file's schema.
        elif self.type_name:
            usual = self.named_class(file, found)
        elif entry.type:
            usual = self._class_named(entry.type, f"{entry.title}: type", file, found)
        if not found.message or usual and found.names(usual.DESCRIPTOR.full_name):
            return usual
        try:
            if usual and self.type_name and not self.project.runtime:
                return runtime_of(usual).class_named(found.message, found.file)
            return self.project.class_in_header(file, found)
        except LookupError as error:
            if self.class_now and (
                now := self.class_now(found.message, file, found) or usual
            ):
                return now
            raise InputError(f"{file}: # proto-message: {error}") from None

    def _no_type(self, file: str, found: Header, format: Format) -> InputError:
        try:
            runtime = self.project.runtime_for(file, found)
        except LookupError:
            example = "--schema protos/ --type my.package.MyMessage"
            return InputError(f"{file}: name its message, as in {example}")
        with decoding(runtime, file):
            fitting = runtime.fitting_types(runtime.sources_in(file, format)[0])
        if not fitting:
            return InputError(f"{file}: {self.how_to_name}")
        flags = " or ".join(f"--type {name}" for name in fitting)
        return InputError(f"{file}: name its message; its keys fit {flags}")

    @property
    def how_to_name(self) -> str:
        example = f"{self.project.package}.my.package.MyMessage"
        return f"name its message, as in --type {example}"

    # Any file

    def format_of(self, file: str) -> AnyFormat:
        listed = (entry.format for entry in self.entries_for(file) if entry.format)
        return self.formats.of_input(file, next(listed, None))

    def read(
        self, file: str, like: type[Message] | None = None, *, required: bool = True
    ) -> list[Config]:
        """A file's configs. `like` is their class if nothing else names one."""
        format = self.format_of(file)
        if format == PYTHON:
            return self.python(file, ["config"])
        if (configs := [*self.data(file, format, like)]) or not required:
            return configs
        raise InputError(f"{file}: none of its documents has the values of a `when`")

    def _count_read(self, count: int) -> None:
        """The first data file or Python config loads most of what the others need."""
        if self._read_so_far < 2 <= self._read_so_far + count:
            collect_often()
        self._read_so_far += count

    # Data files

    def data(
        self, file: str, format: Format, like: type[Message] | None = None
    ) -> Iterator[Config]:
        """The configs that can be read. After them, it raises for those that cannot."""
        problems: list[Problem] = []
        for cls, source, at in self.parts(file, format, problems, like):
            server = server_for(cls, any_type=True)
            try:
                with decoding(runtime := runtime_of(cls), file):
                    removed = server.removed if server else None
                    data = runtime.read(
                        cls, source, at, skipped=self.skipped, removed=removed
                    )
            except ConfigError as error:
                problems += error.problems
            else:
                yield Config(data.message, file, data)
        if problems:
            raise ConfigError(*problems)

    def parts(
        self,
        file: str,
        format: Format,
        problems: list[Problem],
        like: type[Message] | None = None,
    ) -> Iterator[tuple[type[Message], Source, Keys]]:
        """The class and place of each message in a file. A bad document adds `problems`."""
        os.stat(file)
        self._count_read(1)
        found, entries = header(file), self.entries_for(file) or [Entry()]
        if not (first := self._class(file, found, entries[0], like)):
            raise self._no_type(file, found, format)
        if format in ("text", "binary") and any(e.when or e.at for e in entries):
            raise InputError(
                f"{file}: `when` and `at` are for YAML and JSON, not {format}"
            )
        with decoding(runtime := runtime_of(first), file):
            sources = runtime.sources_in(file, format)
        for source in sources:
            own = header_of(source.text)
            classes: dict[Keys, type[Message]] = {}  # The first entry for a place wins.
            try:
                for entry in entries:
                    cls = self._class(file, own if own.message else found, entry, like)
                    with decoding(runtime, file):
                        for at in runtime.select(source, entry.when, entry.at):
                            self._used_entries.add(entry)
                            classes.setdefault(at, cls or first)
            except ConfigError as error:
                problems += error.problems
            for at, cls in classes.items():
                if (server := server_for(cls)) and server.is_lenient:
                    runtime_of(cls).read_leniently(server.top_level)
                yield cls, runtime_of(cls).own(source), at

    def patch(self, file: str, cls: type[Message]) -> Config:
        """A data file to lay over a config."""
        with decoding(runtime := runtime_of(cls), file):
            first, *others = runtime.sources_in(file, self.formats.by_suffix(file))
            if others:
                line = others[0].first_line
                raise InputError(
                    f"{file}:{line}: a second YAML document; an overlay is one"
                )
            data = runtime.read(cls, first, patch=True)
        return Config(data.message, file, data)

    def override(
        self, message: Message, assignments: list[str], place: str
    ) -> tuple[Message, set[int]]:
        """The result, and the numbers of the assignments that matched anything."""
        # The validator reports a deprecated field, with more to say.
        with warnings.catch_warnings(action="ignore"), user_errors(place):
            return runtime_of(type(message)).override(message, assignments)

    # Python files

    @cached_property
    def _python_options(self) -> dict[str, Any]:
        """Makes the schema and the packages of `--python` importable, also for mypy."""
        options: dict[str, Any] = {}
        if cached := self.project.cached_root:
            options["cached"] = cached
        if python := self.project.settings.python:
            options["packages"] = installed_packages(python)
            sys.path += options["packages"]
        return options

    def typecheck(self, files: list[str]) -> None:
        """Runs mypy on the Python among them. From now on, deprecations are errors."""
        python = [file for file in files if is_python(file) and os.path.isfile(file)]
        options = self._python_options if python else {}
        self._type_checks = typecheck(python, self.project.roots, **options)

    def run(self, file: str) -> Script:
        """Raises `InputError`, and runs nothing, if the file has type errors."""
        result = (self._type_checks or {}).get(file, TypeCheckResult())
        self.report.add(*result.warnings)
        if result.errors:
            raise ConfigError(*result.errors)
        is_cached = "cached" in self._python_options
        strict = self._type_checks is not None
        self.has_run_python = True
        return Script(file, self.report, strict=strict, is_cached=is_cached)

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
        self._count_read(len(configs))
        for config in configs if required and self.type_name else ():
            if (cls := type(config.message)) is not (named := self.named_class()):
                raise InputError(
                    f"{file}: error: `{config.label}` is a {class_name(cls)}, and"
                    f" --type asks for a {class_name(named)}"
                )
        return configs


def _lacking(script: Script, names: Collection[str]) -> str:
    if "config" not in names:
        hint = "; `convert` writes a single `config`" * script.defines("config")
        return f"`build` needs `configs`, a mapping from file names to messages{hint}"
    if "configs" in names:
        return "a Python config must define `config` or `configs`"
    hint = "; `build` writes its `configs`" * script.defines("configs")
    return f"a Python config must define `config`{hint}"
