"""Two whole jobs on real data: writing a config, and reading a descriptor set."""

from collections.abc import Iterator
from typing import Any

from .config_source import source
from .envoy import Configs
from .idioms import PARSE, module, serialize
from .report import Table
from .timing import Case, Snippet, ratio_table, time_in_three_processes
from .workspace import Library, Workspace, read_set

LIBRARIES: list[Library] = [
    library for library in Library if library is not Library.PROTO_PLUS
]

# The libraries agree on all of these names. betterproto2 reads unset as None.
_WALK = """
def walk(files):
    messages = fields = numbers = letters = 0
    for file in files.file:
        pending = list(file.message_type)
        while pending:
            message = pending.pop()
            pending.extend(message.nested_type)
            messages += 1
            letters += len(message.name)
            for field in message.field:
                fields += 1
                numbers += field.number
                letters += len(field.name) + len(field.type_name or "")
    return [messages, fields, numbers, letters]
"""


def _build_config(configs: Configs) -> Case:
    config = configs.merged(configs.paths)
    snippets = {}
    for library in LIBRARIES:
        imports, expression = source(library, config)
        statement = f"data = {serialize(library, expression, 'Bootstrap')}"
        snippets[library] = Snippet(imports, statement, "data")
    return Case(
        "build and serialize an Envoy config",
        3,
        snippets,
        configs.meaning(config.SerializeToString()),
        lambda answer: configs.meaning(bytes.fromhex(answer)),
    )


def _walk_descriptors(workspace: Workspace) -> Case:
    snippets = {}
    for library in LIBRARIES:
        home = module(library, "google.protobuf", "google/protobuf/descriptor.proto")
        snippets[library] = Snippet(
            f"from {home} import FileDescriptorSet\n"
            "from pathlib import Path\n"
            f"data = Path({str(workspace.envoy)!r}).read_bytes()\n{_WALK}",
            f"totals = walk(FileDescriptorSet.{PARSE[library]}(data))",
            "totals",
        )
    here: dict[str, Any] = {}
    exec(_WALK, here)
    expected = here["walk"](read_set(workspace.envoy))
    return Case("parse and walk `envoy.binpb`", None, snippets, expected)


def measure(workspace: Workspace) -> Iterator[Table]:
    configs = Configs(workspace)
    cases = [_build_config(configs), _walk_descriptors(workspace)]
    rounds = workspace.rounds(60)
    yield ratio_table(
        "Whole jobs",
        f"Multiples of `_pb2`'s CPU time; best of up to {rounds} interleaved samples, from "
        "three processes for each library. "
        f"The config is {len(configs.paths)} of Envoy's examples merged into one "
        f"({configs.lines(configs.paths)} lines of YAML), written as nested "
        "constructors, or for `_pb2` as nested dicts, its faster form. The walk parses "
        f"a {workspace.envoy.stat().st_size / 1e6:.1f} MB `FileDescriptorSet` and reads "
        "the name, number and type name of every field. proto-plus is absent: its "
        "generator refuses Envoy's many packages, and it has no proto2.",
        [(case.label, case.limit) for case in cases],
        time_in_three_processes(workspace, workspace.envoy, cases, rounds),
    )
