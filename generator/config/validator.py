"""Checks configs against their schema, their server and the team's policies."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from types import FunctionType
from typing import TYPE_CHECKING

from ..errors import FatalError, InputError
from . import server_findings
from .configs import Config, Finding
from .problems import ConfigError, Problem
from .python_configs import tracebacks
from .reader import Reader
from .runtime import SUPPORT, Place, imported_packages, runtime_in
from .servers import check_names, server_for

if TYPE_CHECKING:
    from .runtime import Checker, Policy

_MOST_NAMES = 3
UNKNOWN_FIELDS, DEPRECATED = "unknown_fields", "deprecated"


class ConfigValidator:
    """Finds and reports what is wrong with configs.

    Unless it `enforces`, as in `convert`, only the schema applies, and all is a warning.
    """

    def __init__(self, reader: Reader, *, rules: bool, enforces: bool = True) -> None:
        self._reader, self._report = reader, reader.report
        self._rules, self._enforces = rules, enforces
        settings = reader.project.settings
        self.policy_files = [str(path) for path in settings.policies if enforces]
        self._allow = [name for name in settings.allow if enforces or "." in name]
        self._policies: list[Policy] = []
        self.migrations: list[Callable[..., object]] = []
        """The functions of the policy files that `@migration` marks."""
        self._checkers: dict[tuple[str, bool], Checker] = {}
        self._unknown_names: dict[str, str | None] = {}
        """For each name in `allow`, its error; `None` once a schema has had it."""

    def load_policies(self) -> None:
        """Call it after `Reader.typecheck`, which must be given `policy_files` too."""
        for file in self.policy_files:
            values = self._reader.run(file).names.values()
            runtimes = map(runtime_in, imported_packages())
            found = [
                each for runtime in runtimes for each in runtime.policies_in(values)
            ]
            marked = [
                each
                for each in values
                if isinstance(each, FunctionType) and hasattr(each, "__migrates__")
            ]
            self.migrations += [each for each in marked if each not in self.migrations]
            if not (found or marked):
                raise InputError(
                    f"{file}: error: defines no policy; decorate a function with"
                    f" @policy(MyMessage), from {self._reader.project.package}.{SUPPORT}"
                )
            self._policies += found

    def check(self, configs: Iterable[Config]) -> None:
        """Reports all that is wrong with one file's configs."""
        findings = []
        try:
            for config in configs:
                self.report_spelling(config)
                findings += self.findings(config)
        finally:
            self.report(findings)

    def refuse_unused_names(self) -> None:
        """After all configs: a name in `allow` that matched nothing may be misspelt."""
        for name, cause in self._unknown_names.items():
            # Other files may have an `Any` of that type.
            is_type = re.search(r"\.[A-Z]\w*$", name)
            if cause and (not is_type or "did you mean" in cause):
                raise FatalError(cause)

    def report_spelling(self, config: Config) -> None:
        """Reports what a data file's real reader refuses, or reads in another way."""
        if not (data := config.data):
            return
        server, warnings = server_for(type(config.message)), data.warnings
        problems: list[Problem] = []
        if server and (spellings := config.runtime.spellings(data)):
            problems += server_findings.of_spellings(
                server, config, spellings, self._allow
            )
            warnings = [] if server.is_lenient else warnings
        for note in (*data.strict_errors, *warnings):
            problem = Problem(
                Place(config.file, *note.place), note.cause, str(note.path)
            )
            is_error = note in data.strict_errors
            problems.append(
                problem if is_error else problem._replace(severity="warning")
            )
        # Each alias of a YAML anchor has the same mistake at the same place.
        once = {(each.place, each.message): each for each in reversed(problems)}
        for _, problem in sorted(once.items()):
            severity = problem.severity if self._enforces else "warning"
            self._report.add(problem._replace(severity=severity))

    def findings(self, config: Config) -> list[Finding]:
        """The violations, the deprecations, and the data that could not be checked."""
        findings = self._violations(config)
        # Nearly any binary file parses as any message, so this is the only sign.
        if self._enforces and UNKNOWN_FIELDS not in self._allow:
            if paths := config.runtime.unknown_fields(config.message):
                text = f"has fields unknown to its schema: {', '.join(paths[:10])}"
                findings.append(Finding(config, None, text, UNKNOWN_FIELDS))
        if not self._enforces:
            return findings
        findings += self.deprecations(config)
        if not (server := server_for(type(config.message))):
            return findings
        own, inner = server_findings.of_values(
            server, config, self._allow, self._against_schema
        )
        return server_findings.merged(
            findings + inner, own, {p.name for p in self._policies}
        )

    def _against_schema(self, config: Config) -> list[Finding]:
        return [*self._violations(config), *self.deprecations(config)]

    def compare(
        self, old: Config, new: Config, has_shifted: bool
    ) -> tuple[list[Finding], int]:
        """What an edit has added, and how many errors remain from before it.

        If list elements `has_shifted`, an old finding is not new for its new index.
        """
        before, after = self.findings(old), self.findings(new)
        added, gone = _unpaired(after, before, str), _unpaired(before, after, str)
        if has_shifted:
            added = _unpaired(added, gone, lambda text: re.sub(r"\[\d+\]", "[]", text))
        errors = [sum(f.severity == "error" for f in each) for each in (after, added)]
        return added, errors[0] - errors[1]

    def _violations(self, config: Config) -> list[Finding]:
        checker = self._checker(config)
        try:
            result = checker.check(config.message)
        except Exception as error:
            if hasattr(error, "__notes__"):  # A policy has raised it.
                raise ConfigError(without_secrets(error, config)) from None
            if not isinstance(error, ImportError | ValueError):
                raise
            raise InputError(f"{config.file}: {error}") from None
        findings = [Finding(config, p, v.message, v.rule) for p, v in result.findings]
        for path, url in result.unchecked:
            if (name := url.rpartition("/")[2]) in self._allow:
                self._unknown_names[name] = None
            else:
                cause = f"cannot be checked: {config.runtime.unknown_type(url)}"
                findings.append(
                    Finding(config, path, cause if path else f"the message: {cause}")
                )
        return findings

    def deprecations(self, config: Config) -> Iterator[Finding]:
        is_as_read = config.data and config.data.message is config.message
        data = config.data if is_as_read else None
        for found in config.runtime.deprecations(config.message, data):
            if found.name in self._allow:
                continue
            if found.is_disallowed:
                yield Finding(config, found.path, found.text, DEPRECATED)
            # Python reports a deprecated field or class itself, where it is used.
            elif DEPRECATED not in self._allow and (
                found.kind == "enum value" or not config.script
            ):
                yield Finding(config, found.path, found.text, DEPRECATED, "warning")

    def _checker(self, config: Config) -> Checker:
        runtime, package = config.runtime, config.runtime.package
        server = server_for(type(config.message))
        key = package, bool(server and server.whole_patterns)
        if key not in self._checkers:
            policies = runtime.policies_in(self._policies)
            known = [
                UNKNOWN_FIELDS,
                DEPRECATED,
                *(each.name for each in self._policies),
                *(check_names() if self._allow else ()),
            ]
            known += [each.__name__ for each in self.migrations]
            for name in self._allow:
                if self._unknown_names.get(name, True):
                    self._unknown_names[name] = runtime.allow_error(name, known)
            for name, cause in self._unknown_names.items():
                if (
                    cause
                    and name.rpartition(".")[2].islower()
                    and "did you mean" in cause
                ):
                    raise FatalError(cause)
            self._checkers[key] = runtime.checker(policies, self._allow, self._rules)
            if key[1]:
                self._checkers[key].dialects = runtime.whole_patterns
        return self._checkers[key]

    def report(self, findings: Iterable[Finding]) -> None:
        """What one line does wrong in many configs is told once, with their names."""
        groups: dict[Problem, tuple[list[Place], list[str]]] = {}
        for finding in findings:
            place, *callers = finding.config.places(finding.path)
            _, names = groups.setdefault(finding.at(place), (callers, []))
            names += [finding.config.name] if finding.config.name else []
        for problem in sorted(groups, key=lambda each: each.place):
            callers, names = groups[problem]
            # The nearest call gave a helper its values; the last is the config's own.
            ends = {call[:2]: call for call in callers[:1] + callers[-1:]}
            ends.pop(problem.place[:2], None)
            notes = [f"{call}: note: reached from here" for call in ends.values()]
            notes += [f"{problem.place}: note: in {_some(names)}"] if names else []
            severity = problem.severity if self._enforces else "warning"
            self._report.add(problem._replace(notes=notes, severity=severity))


def _unpaired(
    findings: list[Finding], others: list[Finding], kind: Callable[[str], str]
) -> list[Finding]:
    """By count, since the violations under a redacted map's keys all read alike."""
    left, found = Counter(kind(other.text) for other in others), []
    for finding in findings:
        left[kind(finding.text)] -= 1
        found += [finding] * (left[kind(finding.text)] < 0)
    return found


def without_secrets(error: Exception, config: Config) -> Problem:
    """The exception of a policy or a migration, which may quote any value of the config."""
    found = tracebacks.exception(error, config.file)
    texts = (found.message, *found.notes)
    hidden = (config.runtime.without_secrets(config.message, text) for text in texts)
    return Problem.in_python(found.place, *hidden)


def _some(names: list[str]) -> str:
    rest = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + f" and {rest:,} more" * (rest > 0)
