"""A descriptor set in, `{path: text}` out. Every front door leads here.

Planning is cheap and loads neither Jinja nor black, so that a run with nothing to do
is quick.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

from . import task_functions
from .errors import InputError
from .model.borrowed import borrow
from .model.extern import Extern
from .model.index import build_index
from .reference.layout import lay_out
from .resources import PACKAGE, TEMPLATES, support_version


@dataclass(frozen=True)
class Options:
    docs: bool = True
    only: Sequence[str] = ()  # The files have been pruned to these already.
    externs: Sequence[Extern] = ()
    config_tools: bool = True


@dataclass(frozen=True)
class Task:
    """One independent, picklable piece of the output."""

    key: str  # a digest of all that the output depends on
    weight: int  # the rough cost
    job: Callable[[], task_functions.Outputs]

    def run(self) -> task_functions.Outputs:
        return self.job()


def plan(files: list[FileDescriptorProto], options: Options) -> list[Task]:
    """`files` is complete and valid, with imports before importers."""
    if (
        options.config_tools
        and options.externs
        and not options.externs[-1].config_tools
    ):
        raise InputError(
            f"--extern: {options.externs[-1].name} was generated with --no-config-tools,"
            " and this package would share its support code. Pass that flag here too, or"
            " regenerate the extern without it."
        )
    index = build_index(files, borrow(options.externs))
    files = [file for file in files if file.name in index.units]
    externs = [extern.name for extern in options.externs]
    fingerprint = _fingerprint()

    def task(
        weight: int, job: partial[task_functions.Outputs], facts: object = None
    ) -> Task:
        """`facts` stands in for the job's arguments, in a form with a full `repr`."""
        call = repr((job.func.__name__, facts or job.args)).encode()
        return Task(hashlib.sha256(fingerprint + call).hexdigest(), weight, job)

    @cache
    def digest(data: bytes) -> bytes:
        return hashlib.sha256(data).digest()

    sections, links = lay_out(files, index) if options.docs else ([], {})
    tasks = []
    for name, unit in index.units.items():
        job = partial(
            task_functions.file_outputs, unit, links.get(name), options.config_tools
        )
        facts = job.args, digest(unit.data), digest(unit.rule_options)
        tasks.append(task(len(unit.data), job, facts))
    for section in sections:
        own = {entry.file: index.units[entry.file].data for entry in section.entries}
        mentions = {k: v for name in own for k, v in links[name].mentions.items()}
        page = partial(task_functions.package_page, section, own, mentions)
        weight = sum(map(len, own.values())) // 20
        tasks.append(
            task(weight, page, (section, mentions, *map(digest, own.values())))
        )
    if options.docs:
        tasks.append(task(len(links), partial(task_functions.site_index, sections)))
        tasks.append(task(1, partial(task_functions.support_page)))
    modules = {
        name: [unit.schema_module, unit.import_path]
        for name, unit in index.units.items()
    }
    tables = {
        "FILES": modules,
        "MESSAGES": index.messages,
        "EXTENDERS": index.extenders,
        "SUPPORT": support_version(),
        "CONFIG_TOOLS": options.config_tools,
        "EXTERNS": externs,
        "ONLY": sorted({*options.only}),
    }
    services = any(file.service for file in files)
    return [
        *tasks,
        task(len(index.types), partial(task_functions.package_inits, index.packages)),
        task(len(modules), partial(task_functions.schema_tables, tables)),
        task(
            1,
            partial(
                task_functions.support_code, externs, options.config_tools, services
            ),
        ),
        task(0, partial(task_functions.git_attributes)),
    ]


def key_of(files: list[FileDescriptorProto], options: Options) -> str:
    """A digest of all that a plan depends on."""
    externs = [(extern.name, [*extern.files]) for extern in options.externs]
    asked = options.docs, options.only, options.config_tools, externs
    digest = hashlib.sha256(_fingerprint() + repr(asked).encode())
    for file in chain(files, *(extern.files.values() for extern in options.externs)):
        digest.update(hashlib.sha256(file.SerializeToString()).digest())
    return digest.hexdigest()


def generate(files: FileDescriptorSet, options: Options) -> dict[str, str]:
    outputs: dict[str, str] = {}
    for task in plan(list(files.file), options):
        outputs |= task.run()
    return dict(sorted(outputs.items()))


@cache
def _fingerprint() -> bytes:
    """Changes when the generator, its templates or black's version does."""
    black = find_spec("_black_version")
    paths = [*PACKAGE.rglob("*.py"), *TEMPLATES.rglob("*")]
    paths += [Path(black.origin)] if black and black.origin else []
    digests = [hashlib.sha256(p.read_bytes()).digest() for p in paths if p.is_file()]
    return hashlib.sha256(b"".join(sorted(digests))).digest()
