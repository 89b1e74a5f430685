"""`upgrade`: brings data files up to date with their schema, in place."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ...output.report import count
from ..configs import Config, Finding
from ..data_files import upgraded_files
from ..data_files.editing import locking, replace_files, require_editable
from ..data_files.formats import PYTHON
from ..problems import ConfigError, Problem
from ..reader import Reader
from ..report import decoding
from ..runtime import Header, Keys, Place, runtime_of
from ..selection import select
from ..servers import server_for
from ..validator import ConfigValidator, without_secrets

if TYPE_CHECKING:
    from ..runtime import FileMessage, Message, Migration, Runtime, Source, Upgrader


def run(reader: Reader, given: Namespace) -> int:
    report, found = reader.report, select(reader, given.paths).files
    validator = ConfigValidator(reader, rules=not given.no_rules)
    reader.typecheck(validator.policy_files)
    validator.load_policies()
    upgrade = _Upgrade(reader, validator, given)
    with locking(each.file for each in found) as files:
        for file in files:
            with report.catching(file):
                upgrade.prepare(file)
        validator.refuse_unused_names()
        reader.warn_of_unused_flags()
        if report.failures:
            report.finish("No file was changed.")
            return 1
        if not given.check:
            upgraded_files.record(upgrade.ambiguous)
            replace_files(upgrade.contents)
    total = count(upgrade.files, "file")
    if not upgrade.contents:
        report.finish(f"{total} up to date.")
        return 0
    changed = f"{len(upgrade.contents):,} of {total}"
    last = f"{changed} would change." if given.check else f"Upgraded {changed}."
    report.finish(*upgrade.changes, last)
    return int(given.check)


class _Upgrade:
    """Works out the new contents of each file, without writing any."""

    def __init__(
        self, reader: Reader, validator: ConfigValidator, given: Namespace
    ) -> None:
        self._reader, self._validator, self._drop = reader, validator, given.drop
        self._allow = reader.project.settings.allow
        old = [*map(Path, given.old_schema)]
        self._old = reader.project.other_schema(old).package if old else ""
        self._upgraders: dict[str, Upgrader] = {}
        reader.class_now = self._class_now
        self.files = 0
        self.contents: dict[str, bytes] = {}
        self.changes: list[str] = []
        self.ambiguous: list[str] = []
        """The keys of upgraded documents that also fit the old schema."""

    @cached_property
    def _recorded(self) -> set[str]:
        """Read on first use, when the files are locked against other runs."""
        return upgraded_files.recorded() if self._old else set()

    def _upgrader(self, runtime: Runtime) -> Upgrader:
        if runtime.package not in self._upgraders:
            upgrader = runtime.upgrader(self._old, self._drop, self._allow)
            self._upgraders[runtime.package] = upgrader
        return self._upgraders[runtime.package]

    def _class_now(self, name: str, file: str, header: Header) -> type[Message] | None:
        try:
            runtime = self._reader.project.runtime_for(file, header)
        except LookupError:
            return None
        return self._upgrader(runtime).class_now(name, header.file)

    def prepare(self, file: str) -> None:
        format = self._reader.format_of(file)
        if format == PYTHON or format == "binary":
            cause = "`check` names its lines" if format == PYTHON else "it has no names"
            self._reader.report.note(f"{file}: note: is not rewritten; {cause}")
            return
        self.files += 1
        problems: list[Problem] = []
        documents: dict[int, Source] = {}
        ambiguous: dict[int, Upgrader] = {}
        for cls, original, at in self._reader.parts(file, format, problems):
            source = documents.get(original.number, original)
            try:
                with decoding(runtime_of(cls), file):
                    source, is_ambiguous = self._upgraded(cls, original, source, at)
            except ConfigError as error:
                problems += error.problems
                continue
            documents[source.number] = source
            if is_ambiguous:
                ambiguous[source.number] = self._upgrader(runtime_of(cls))
        if problems:
            raise ConfigError(*problems)
        if any(each.data != each.documents[each.number] for each in documents.values()):
            require_editable(file, "upgrade")
            parts = [*source.documents]
            for number, each in documents.items():
                parts[number] = each.data
            self.contents[file] = b"".join(parts)
        for number, upgrader in ambiguous.items():
            self.ambiguous.append(
                upgraded_files.key(documents[number], upgrader.old_digest)
            )
            self._reader.report.note(
                f"{file}: note: the old schema reads the result too, with another meaning;"
                " do not give it to --old-schema again"
            )

    def _upgraded(
        self, cls: type[Message], original: Source, source: Source, at: Keys
    ) -> tuple[Source, bool]:
        """One message's document after the upgrade, and whether it fits the old schema."""
        upgrader, file = self._upgrader(runtime_of(cls)), source.file
        is_current = bool(self._recorded) and (
            upgraded_files.key(original, upgrader.old_digest) in self._recorded
        )
        renamed = upgrader.renamed(cls, source, at, is_current=is_current)
        self.changes += [
            f"{Place(file, *n.place)}: {n.with_path}" for n in renamed.changes
        ]
        middle = _config(renamed.result)
        result = _config(self._migrated(upgrader, middle))
        assert result.data
        if result.data is not middle.data:
            changes = middle.runtime.diff(middle.message, result.message)
            lines = [*map(str, changes)] or [
                "removed deprecated fields that set nothing"
            ]
            self.changes += [f"{middle.title}: {line}" for line in lines]
        if result.data.source is not source and (
            found := self._validator.findings(result)
        ):
            # If the new schema could not read the file, it counts from after the renaming.
            old = (
                upgrader.read_if_valid(cls.__type__.descriptor, source, at)
                if renamed.changes
                else None
            )
            self._report_added(_config(old) if old else middle, found)
        return result.data.source, renamed.is_ambiguous

    def _migrated(self, upgrader: Upgrader, config: Config) -> FileMessage:
        assert config.data
        steps: list[Migration] = [
            *map(upgrader.migration_of, self._validator.migrations)
        ]
        fields: set[str] = set()
        server = server_for(type(config.message), any_type=True)
        for message, names, function in server.migrations if server else ():
            if function.__name__ not in self._allow:
                steps.append(upgrader.data_migration(message, names, function))
                fields.update(f"{message}.{name}" for name in names)
        steps = [step for step in steps if step.name not in self._allow]
        if not (steps or fields):
            return config.data
        try:
            return upgrader.migrated(config.data, steps, fields)
        except upgrader.MigrationError as error:
            finding = Finding(config, error.path, str(error), error.name)
            raise ConfigError(finding.at(config.data.place(error.path))) from None
        except Exception as error:
            if not hasattr(error, "__notes__"):  # Otherwise a migration has raised it.
                raise
            raise ConfigError(without_secrets(error, config)) from None

    def _report_added(self, before: Config, findings: list[Finding]) -> None:
        """Findings are compared without their paths, since values may have moved."""
        old = Counter(
            (each.rule, each.message) for each in self._validator.findings(before)
        )
        added = []
        for each in findings:
            old[each.rule, each.message] -= 1
            if old[each.rule, each.message] < 0:
                text = f"would fail `check` after the upgrade: {each.message}"
                added.append(
                    each._replace(config=before, message=text, severity="error")
                )
        self._validator.report(added)


def _config(data: FileMessage) -> Config:
    return Config(data.message, data.source.file, data)
