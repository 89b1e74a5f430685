"""`set`: changes values in data files, and nothing else of them."""

import warnings
from argparse import Namespace
from dataclasses import replace

from ...errors import InputError
from ...output.report import count
from ..configs import Config
from ..data_files.editing import locking, replace_files, require_editable
from ..reader import Reader
from ..report import decoding
from ..selection import require_matches, select, split_arguments
from ..validator import ConfigValidator


def run(reader: Reader, given: Namespace) -> int:
    report, (names, assignments) = reader.report, split_arguments(
        given.file, given.rest
    )
    found = select(reader, names, python=False).files
    for each in found:
        require_editable(each.file, "set")
    validator = ConfigValidator(reader, rules=not given.no_rules)
    reader.typecheck(validator.policy_files)
    validator.load_policies()
    is_one_file = len(names) == 1 and found[0].is_named
    edit = _Edit(reader, validator, assignments, is_one_file)
    with locking(each.file for each in found) as files:
        for file in files:
            with report.catching(file):
                edit.prepare(file)
        validator.refuse_unused_names()
        reader.warn_of_unused_flags()
        if report.failures:
            report.finish(
                f"{files[0]} was not changed."
                if is_one_file
                else "No file was changed."
            )
            return 1
        if not edit.configs:
            raise InputError(
                "found no document that has the values of a `when` in the table"
            )
        require_matches(assignments, edit.matched, "assignment")
        replace_files(edit.contents)
    if is_one_file:
        last = f"Wrote {files[0]}." if edit.contents else f"{files[0]} already says so."
    else:
        last = f"Wrote {len(edit.contents):,} of {count(len(files), 'file')}."
    report.finish(*edit.changes, last)
    return 0


class _Edit:
    """Works out the new contents of each file, without writing any."""

    def __init__(
        self,
        reader: Reader,
        validator: ConfigValidator,
        assignments: list[str],
        is_one_file: bool,
    ) -> None:
        self._reader, self._validator = reader, validator
        self._assignments, self._is_one_file = assignments, is_one_file
        self.contents: dict[str, bytes] = {}
        self.changes: list[str] = []
        self.matched: set[int] = set()
        self.configs = 0

    def prepare(self, file: str) -> None:
        configs = self._reader.read(file, required=self._is_one_file)
        self.configs += len(configs)
        documents: list[bytes] = []
        for old in configs:
            assert old.data
            source = old.data.source
            documents = documents or [*source.documents]
            if not (new := self._changed(old)):
                continue
            # The validator has reported what is deprecated.
            with decoding(old.runtime, file), warnings.catch_warnings(action="ignore"):
                data = old.runtime.reread(old.data, documents[source.number])
                documents[source.number] = old.runtime.edited(
                    data, new.message, self._assignments
                )
            label = "" if self._is_one_file and len(configs) == 1 else f"{old.title}: "
            changes = old.runtime.diff(old.message, new.message)
            self.changes += [f"{label}{change}" for change in changes]
        if configs and documents != [*source.documents]:
            self.contents[file] = b"".join(documents)

    def _changed(self, old: Config) -> Config | None:
        """The config after the assignments, unless they make it break a rule."""
        validator, report = self._validator, self._reader.report
        message, matched = self._reader.override(
            old.message, self._assignments, old.title
        )
        self.matched |= matched
        new = replace(old, message=message)
        added, remaining = validator.compare(old, new, self._shifts_elements)
        validator.report(added)
        if remaining:
            text = (
                f"has {count(remaining, 'violation')} from before; `check` shows where"
            )
            report.warning(old.title, text)
        return None if any(each.severity == "error" for each in added) else new

    @property
    def _shifts_elements(self) -> bool:
        return any(text.endswith("]=null") for text in self._assignments)
