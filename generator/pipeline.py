"""A descriptor set in, `{path: text}` out. Every front door leads here.

Planning is cheap and loads neither Jinja nor black, so that a run with nothing to do
is quick.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from .model.index import build_index
from .reference.layout import lay_out
from .resources import PACKAGE, TEMPLATES


@dataclass(frozen=True)
class Options:
    docs: bool = True


@dataclass(frozen=True)
class Task:
    """One independent, picklable piece of the output."""

    key: str  # a digest of all that the output depends on
    weight: int  # the rough cost
    job: str  # a function of `render.jobs`
    arguments: tuple[Any, ...]

    def run(self) -> dict[str, str]:
        jobs = import_module(".render.jobs", __package__)
        job: Callable[..., dict[str, str]] = getattr(jobs, self.job)
        return job(*self.arguments)


def plan(files: FileDescriptorSet, options: Options) -> list[Task]:
    """`files` is complete and valid, with imports before importers."""
    index = build_index(list(files.file))
    fingerprint = _fingerprint()

    def task(weight: int, job: str, *arguments: object, data: bytes = b"") -> Task:
        digest = hashlib.sha256(fingerprint + data + repr((job, arguments)).encode())
        return Task(digest.hexdigest(), weight, job, arguments)

    sections, links = lay_out(list(files.file), index) if options.docs else ([], {})
    tasks = [
        task(len(unit.data), "file_outputs", unit, links.get(name), data=unit.data)
        for name, unit in index.units.items()
    ]
    for section in sections:
        units = {entry.file: index.units[entry.file] for entry in section.entries}
        data = b"".join(unit.data for unit in units.values())
        tasks.append(task(len(data) // 20, "package_page", section, units, data=data))
    if options.docs:
        tasks += [task(len(links), "site_index", sections), task(1, "support_page")]
    modules = {
        name: [unit.schema_module, ".".join([*unit.package, unit.module])]
        for name, unit in index.units.items()
    }
    return [
        *tasks,
        task(len(index.types), "package_inits", index.packages),
        task(len(modules), "schema_tables", modules, index.extenders, index.messages),
        task(1, "support_code"),
    ]


def generate(files: FileDescriptorSet, options: Options) -> dict[str, str]:
    outputs: dict[str, str] = {}
    for task in plan(files, options):
        outputs |= task.run()
    return dict(sorted(outputs.items()))


def _fingerprint() -> bytes:
    """Changes when the generator, its templates or black's version does."""
    black = find_spec("_black_version")
    paths = [*PACKAGE.rglob("*.py"), *TEMPLATES.rglob("*")]
    paths += [Path(black.origin)] if black and black.origin else []
    digests = [hashlib.sha256(p.read_bytes()).digest() for p in paths if p.is_file()]
    return hashlib.sha256(b"".join(sorted(digests))).digest()
