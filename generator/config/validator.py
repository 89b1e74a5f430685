"""Checks configs against their schema, their server and the team's policies."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from types import FunctionType
from typing import TYPE_CHECKING, Final, Literal, NamedTuple

from ..errors import FatalError, InputError
from .configs import Config
from .problems import ConfigError, Problem
from .python_configs import tracebacks
from .reader import Reader
from .runtime import SUPPORT, Place, imported_packages, runtime_in
from .servers import check_names, server_for

if TYPE_CHECKING:
    from .runtime import Checker, FieldPath, Policy
    from .servers.checks import Server

_MOST_NAMES = 3
_ERROR: Final = "error"
_WARNING: Final = "warning"
UNKNOWN_FIELDS, DEPRECATED = "unknown_fields", "deprecated"


class Finding(NamedTuple):
    """Something wrong with a config, before its place in the file has been looked up."""

    config: Config
    path: FieldPath | None
    message: str
    rule: str = ""
    severity: Literal["error", "warning"] = "error"

    def at(self, place: Place) -> Problem:
        return Problem(
            place, self.message, str(self.path or ""), self.rule, self.severity
        )

    @property
    def text(self) -> str:
        return self.at(Place("")).summary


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
        server = server_for(config.message)
        spellings = server and config.runtime.spellings(data)
        is_replaced = server and spellings and server.replaces_warnings
        problems = [
            Problem(
                Place(config.file, *note.place), note.cause, str(note.path), "", kind
            )
            for kind, notes in (
                (_ERROR, data.strict_errors),
                (_WARNING, () if is_replaced else data.warnings),
            )
            for note in notes
        ]
        if server and spellings:
            for rule, fault in server.spelling_faults(spellings, self._allow):
                finding = Finding(
                    config, fault.path, fault.message, rule, fault.severity
                )
                problems.append(finding.at(Place(config.file, *fault.position or ())))
        # Each alias of a YAML anchor has the same mistake at the same place.
        once = {(each.place, each.message): each for each in reversed(problems)}
        for _, problem in sorted(once.items()):
            severity = problem.severity if self._enforces else _WARNING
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
        server = server_for(config.message)
        return self._with_server(server, config, findings) if server else findings

    def _with_server(
        self, server: Server, config: Config, findings: list[Finding]
    ) -> list[Finding]:
        """Adds the server's own findings, so that no problem is told twice."""
        runtime, allow = config.runtime, self._allow
        message, structs = runtime.open_structs(config.message)
        opened = replace(config, message=message, data=None)
        faults = server.faults(runtime.part_of(message), allow)
        own = [
            Finding(config, structs.original_path(path), text, rule, severity)
            for rule, (path, text, severity, _) in faults
        ]
        if message is not config.message:
            # Python reports no deprecation of a `Struct`'s keys, so it has no script.
            inner = self.deprecations(replace(opened, script=None))
            findings += [
                each._replace(config=config, path=structs.original_path(each.path))
                for each in (*self._violations(opened), *inner)
                if each.path and structs.is_inside(each.path)
            ]
        own += [
            Finding(config, path, text, rule)
            for rule, (path, text, *_) in server.struct_faults(structs, allow)
        ]
        return _merged(findings, own, {policy.name for policy in self._policies})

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
        server = server_for(config.message)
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


def _merged(
    others: list[Finding], servers: list[Finding], policies: set[str]
) -> list[Finding]:
    """Drops a policy's copy of a server's finding, and a server's echo of the schema's."""
    messages: dict[object, list[str]] = {}
    for each in servers:
        messages.setdefault((each.rule, each.path), []).append(each.message)
    others = [
        each
        for each in others
        if each.rule not in policies
        or not any(
            message.startswith(each.message)
            for message in messages.get((each.rule, each.path), ())
        )
    ]
    broken = {f.path for f in others if f.severity == _ERROR and f.rule not in policies}
    return others + [each for each in servers if each.path not in broken]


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
