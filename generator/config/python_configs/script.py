"""Runs a Python file, and takes the messages that it defines."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import TYPE_CHECKING, cast

from ...errors import FatalError, shorten
from ...output.manifest import is_inside
from ..problems import ConfigError, Problem
from ..report import Report
from ..runtime import Place, is_message, runtime_in, runtime_of
from . import imports, tracebacks

if TYPE_CHECKING:
    from ..runtime import FieldPath, Message, Origins

_DEPRECATION_HINT = (
    "note: to keep a deprecated field, add"
    ' warnings.filterwarnings("ignore", "FULL.NAME is deprecated") above its use'
)


class Script:
    """A Python file that has been run.

    Unless `strict`, a deprecation only warns. `is_cached` says that the package comes from
    the cache, in place of any that the user has generated.
    """

    def __init__(
        self, file: str, report: Report, *, strict: bool, is_cached: bool
    ) -> None:
        self.file = file
        self._origins: dict[str, Origins] = {}
        """Where messages were created, for each copy of the support code."""
        path = Path(file).absolute()
        if not is_cached:
            imports.refuse_second_package(path.parent, file)
        module, source = ModuleType(path.stem), Path(file).read_bytes()
        self.names = vars(module)
        with ExitStack() as stack:

            def watch(package: str) -> None:
                runtime = runtime_in(package)
                if type(runtime).__module__ not in self._origins:
                    origins = runtime.origins(tracebacks.is_users)
                    self._origins[type(runtime).__module__] = origins
                    stack.enter_context(origins.recording())

            stack.enter_context(imports.importing_beside(path, module))
            stack.enter_context(imports.each_package(watch))
            caught = stack.enter_context(warnings.catch_warnings(record=True))
            warnings.simplefilter("always", DeprecationWarning)
            try:
                exec(imports.compiled(source, str(path)), self.names)
            except FatalError:
                raise
            except (Exception, SystemExit) as error:
                raise ConfigError(tracebacks.exception(error, file)) from None
        _report_warnings(caught, report, strict)

    def defines(self, name: str) -> bool:
        return name in self.names and not isinstance(self.names[name], ModuleType)

    def calls(self, message: Message, path: FieldPath) -> list[Place]:
        """The call that made the innermost message on `path`, and those that led to it."""
        origins = self._origins.get(type(runtime_of(type(message))).__module__)
        found = origins.calls(message, path) if origins else []
        return [place._replace(file=tracebacks.shown(place.file)) for place in found]

    def place_of(self, name: str) -> Place:
        return tracebacks.assignment(self.file, name)._replace(column=0)

    def config(self) -> Message:
        if error := _config_error(self.names["config"]):
            place = self.place_of("config")
            raise ConfigError(Problem.in_python(place, f"`config` {error}"))
        return cast("Message", self.names["config"])

    def configs(self) -> dict[str, Message]:
        given, errors = self.names["configs"], []
        if not isinstance(given, Mapping):
            wanted = "a mapping from file names to messages"
            given, errors = {}, [f"`configs` must be {wanted}, not {_describe(given)}"]
        for name, message in given.items():
            if not isinstance(name, str | Path):
                errors.append(f"a key of `configs` must be a file name, not {name!r}")
            elif not is_inside(PurePosixPath(name).as_posix()):
                wanted = "a relative path inside the output folder, with no \\ or :"
                errors.append(f"a key of `configs` must be {wanted}, not {name!r}")
            elif error := _config_error(message):
                errors.append(f"`configs[{name!r}]` {error}")
        if errors:
            place = self.place_of("configs")
            *first, last = [Problem.in_python(place, error) for error in errors[:10]]
            raise ConfigError(*first, last._replace(notes=shorten(errors, 10)[10:]))
        return {os.fspath(name): message for name, message in given.items()}


def _report_warnings(
    caught: list[warnings.WarningMessage], report: Report, strict: bool
) -> None:
    is_refused = False
    # Report a warning once, however often its line runs.
    for warning in {(w.filename, w.lineno, str(w.message)): w for w in caught}.values():
        is_deprecation = issubclass(warning.category, DeprecationWarning)
        if is_deprecation and not tracebacks.should_report(warning):
            continue
        if is_deprecation and strict:
            place = tracebacks.place_of(warning)
            report.add(Problem.in_python(place, str(warning.message)))
            is_refused = True
        else:
            report.warning(tracebacks.place_of(warning), str(warning.message))
    if is_refused:
        report.note(_DEPRECATION_HINT)


def _describe(value: object) -> str:
    if isinstance(value, type):
        return f"the class {value.__qualname__}"
    return f"a value of type {type(value).__qualname__}"


def _config_error(config: object) -> str:
    """Returns why a value cannot be a config, or "" if it can."""
    if not is_message(config):
        hint = "; call .build() on it" if hasattr(type(config), "build_partial") else ""
        return f"must be a generated message, not {_describe(config)}{hint}"
    missing = ", ".join(config.find_initialization_errors())
    if missing and runtime_of(type(config)).holds_secret(config):
        # The paths hold map keys, which may be secret.
        return "lacks required fields; .build() names them"
    return missing and f"lacks required fields: {missing}"
