"""Checks configs against their schema's rules and the team's policies."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError
from .configs import Config
from .python_configs import tracebacks
from .reader import Reader
from .runtime import SUPPORT, Place, imported_packages, runtime_in

if TYPE_CHECKING:
    from .runtime import Checker, FieldPath, Policy

_MOST_NAMES = 3
UNKNOWN_FIELDS = "unknown_fields"


class Problem(NamedTuple):
    """Something wrong with a config. `text` starts with the path, if there is one."""

    config: Config
    path: FieldPath | None
    text: str


class ConfigValidator:
    """Finds and reports problems. Without `policies`, only the schema's rules apply."""

    def __init__(self, reader: Reader, *, rules: bool, policies: bool = True) -> None:
        self._reader, self._report, self._rules = reader, reader.report, rules
        settings = reader.project.settings
        self.policy_files = [str(path) for path in settings.policies if policies]
        self._allow = [name for name in settings.allow if policies or "." in name]
        self._is_gate = policies
        self._policies: list[Policy] = []
        self._checkers: dict[str, Checker] = {}
        self._doubtful: dict[str, str] = {}
        """Names in `allow` that can only mean a type that the package lacks."""

    def load_policies(self) -> None:
        """After `Reader.typecheck`, which takes `policy_files` along with the configs."""
        for file in self.policy_files:
            values = self._reader.run(file).names.values()
            runtimes = map(runtime_in, imported_packages())
            found = [
                each for runtime in runtimes for each in runtime.policies_in(values)
            ]
            if not found:
                raise InputError(
                    f"{file}: error: defines no policy; decorate a function with"
                    f" @policy(MyMessage), from {self._reader.project.package}.{SUPPORT}"
                )
            self._policies += found

    def check(self, configs: Iterable[Config], *, errors: bool = True) -> None:
        """Reports all that is wrong with one file's configs; as warnings unless `errors`."""
        problems = []
        for config in configs:
            self.report_spelling(config, errors=errors)
            problems += self.problems(config)
        self.report(problems, errors=errors)

    def refuse_unused_names(self) -> None:
        """After all configs: a name in `allow` that matched nothing may be misspelt."""
        for name, cause in self._doubtful.items():
            # Other files may have an `Any` of that type.
            is_type = re.search(r"\.[A-Z]\w*$", name) and "did you mean" not in cause
            if not is_type:
                raise InputError(cause)

    def report_spelling(self, config: Config, *, errors: bool) -> None:
        """What a data file's real reader refuses, or reads in another way."""
        if config.data_file:
            notes = [(note, errors) for note in config.data_file.strict_errors]
            notes += [(note, False) for note in config.data_file.warnings]
            for note, is_error in sorted(notes, key=lambda pair: pair[0].place):
                place = Place(config.file, *note.place)
                if is_error:
                    self._report.error(f"{place}: {note.with_path}")
                else:
                    self._report.warning(place, note.with_path)

    def problems(self, config: Config) -> list[Problem]:
        """The violations, and the data that could not be checked."""
        checker = self._checker(config)
        try:
            result = checker.check(config.message)
        except Exception as error:
            if hasattr(error, "__notes__"):  # A policy has raised it.
                text = tracebacks.exception(error, config.file)
                raise InputError(
                    config.runtime.without_secrets(config.message, text)
                ) from None
            if not isinstance(error, ImportError | ValueError):
                raise
            raise InputError(f"{config.file}: {error}") from None
        problems = [
            Problem(config, path, str(found)) for path, found in result.findings
        ]
        for path, url in result.unchecked:
            if (name := url.rpartition("/")[2]) in self._allow:
                self._doubtful.pop(name, None)
            else:
                cause = f"cannot be checked: {config.runtime.unknown_type(url)}"
                problems.append(
                    Problem(config, path, f"{path or 'the message'}: {cause}")
                )
        # Nearly any binary file parses as any message, so this is the only sign.
        if self._is_gate and UNKNOWN_FIELDS not in self._allow:
            if paths := config.runtime.unknown_fields(config.message):
                text = f"has fields unknown to its schema: {', '.join(paths[:10])}"
                problems.append(Problem(config, None, f"{text} [{UNKNOWN_FIELDS}]"))
        return problems

    def _checker(self, config: Config) -> Checker:
        runtime, package = config.runtime, config.runtime.package
        if package not in self._checkers:
            policies = runtime.policies_in(self._policies)
            names = [UNKNOWN_FIELDS, *(policy.name for policy in policies)]
            errors = {name: runtime.allow_error(name, names) for name in self._allow}
            self._doubtful |= {name: cause for name, cause in errors.items() if cause}
            for name, cause in self._doubtful.items():
                if name.rpartition(".")[2].islower() and "did you mean" in cause:
                    raise InputError(cause)
            allow = [n for n in self._allow if not errors[n] and n != UNKNOWN_FIELDS]
            checker = runtime.checker(policies, allow, self._rules)
            self._checkers[package] = checker
        return self._checkers[package]

    def report(self, problems: Iterable[Problem], *, errors: bool) -> None:
        """What one line does wrong in many configs is told once, with their names."""
        groups: dict[tuple[Place, str], tuple[list[Place], list[str]]] = {}
        for config, path, text in problems:
            place, *callers = config.places(path)
            _, names = groups.setdefault((place, text), (callers, []))
            names += [config.name] if config.name else []
        for place, text in sorted(groups, key=lambda key: key[0]):
            callers, names = groups[place, text]
            # The nearest call gave a helper its values; the last is the config's own.
            ends = {call[:2]: call for call in callers[:1] + callers[-1:]}
            ends.pop(place[:2], None)
            notes = [f"{call}: note: reached from here" for call in ends.values()]
            notes += [f"{place}: note: in {_some(names)}"] if names else []
            if errors:
                self._report.error(f"{place}: {text}", *notes)
            else:
                self._report.warning(place, text, *notes)


def _some(names: list[str]) -> str:
    rest = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + f" and {rest:,} more" * (rest > 0)
