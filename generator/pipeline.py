"""Splits the generation of a package into independent tasks that give `{path: text}`.

Planning is cheap and loads neither Jinja nor black, so a run with nothing to do is
quick.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

from . import task_functions
from .errors import InputError
from .model.extern import Extern
from .model.extern_types import extern_types
from .model.index import build_index
from .model.well_known import EXTRA_MEMBERS
from .reference.layout import lay_out
from .resources import fingerprint, support_version
from .task_functions import Outputs


@dataclass(frozen=True)
class Options:
    """What to generate, beyond the schema itself."""

    docs: bool = True
    only: Sequence[str] = ()  # The files have been pruned to these already.
    externs: Sequence[Extern] = ()
    config_tools: bool = True


@dataclass(frozen=True)
class Task:
    """One independent, picklable piece of the output."""

    key: str  # A digest of all that the output depends on.
    weight: int  # The rough cost, in bytes of schema.
    function: Callable[[], Outputs]

    def run(self) -> Outputs:
        return self.function()


def plan(files: list[FileDescriptorProto], options: Options) -> list[Task]:
    """Returns the tasks. `files` is complete and valid, with imports first."""
    base = options.externs[-1] if options.externs else None
    if options.config_tools and base and not base.config_tools:
        raise InputError(
            f"--extern: {base.name} was generated with --no-config-tools,"
            " and this package would share its support code. Pass that flag here too, or"
            " regenerate the extern without it."
        )
    index = build_index(files, extern_types(options.externs))
    files = [file for file in files if file.name in index.units]
    externs = [extern.name for extern in options.externs]

    def task(weight: int, function: partial[Outputs], inputs: object = None) -> Task:
        """`inputs` replaces the arguments in the key, if their `repr` is partial."""
        call = repr((fingerprint(), function.func.__name__, inputs or function.args))
        return Task(hashlib.sha256(call.encode()).hexdigest(), weight, function)

    @cache
    def digest(data: bytes) -> bytes:
        return hashlib.sha256(data).digest()

    sections, links = lay_out(files, index) if options.docs else ([], {})
    tasks = []
    inputs: object
    for name, unit in index.units.items():
        arguments = unit, links.get(name), options.config_tools
        function = partial(task_functions.file_outputs, *arguments)
        inputs = arguments, digest(unit.data), digest(unit.rule_options)
        tasks.append(task(len(unit.data), function, inputs))
    for section in sections:
        own = {p.proto_file: index.units[p.proto_file].data for p in section.pages}
        mentions = {k: v for name in own for k, v in links[name].references.items()}
        page = partial(task_functions.package_page, section, own, mentions)
        weight = sum(map(len, own.values())) // 20
        inputs = section, mentions, *map(digest, own.values())
        tasks.append(task(weight, page, inputs))
    if options.docs:
        tasks.append(task(len(links), partial(task_functions.site_index, sections)))
        tasks.append(
            task(1, partial(task_functions.support_page, options.config_tools))
        )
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
    well_known = not EXTRA_MEMBERS.keys().isdisjoint(chain(*index.messages.values()))
    support = externs, options.config_tools, services, well_known
    return [
        *tasks,
        task(len(index.types), partial(task_functions.package_inits, index.packages)),
        task(len(modules), partial(task_functions.schema_tables, tables)),
        task(1, partial(task_functions.support_code, *support)),
        task(0, partial(task_functions.git_attributes)),
    ]


def key_of(files: list[FileDescriptorProto], options: Options) -> str:
    """A digest of all that a plan depends on."""
    externs = [(extern.name, [*extern.files]) for extern in options.externs]
    asked = options.docs, options.only, options.config_tools, externs
    digest = hashlib.sha256(repr((fingerprint(), asked)).encode())
    for file in chain(files, *(extern.files.values() for extern in options.externs)):
        digest.update(hashlib.sha256(file.SerializeToString()).digest())
    return digest.hexdigest()


def generate(files: FileDescriptorSet, options: Options) -> dict[str, str]:
    """Runs all tasks in this process."""
    outputs: dict[str, str] = {}
    for task in plan(list(files.file), options):
        outputs |= task.run()
    return dict(sorted(outputs.items()))
