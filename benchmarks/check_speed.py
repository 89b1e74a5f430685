"""How long someone waits for `protobuilders-config check` of one Envoy file."""

import re
import sys
from collections.abc import Iterator

from .envoy import FILE, PACKAGE, Configs
from .processes import timed
from .report import Table, duration
from .workspace import BUILD, Library, Workspace, emptied, read_set

_WITH_PACKAGE, _WITH_SCHEMA = 4, 5

_PARSE = """
import sys, yaml
from google.protobuf import json_format
from {package}.bootstrap_pb2 import Bootstrap
import {modules}
with open(sys.argv[1], "rb") as file:
    json_format.ParseDict(yaml.load(file, yaml.CSafeLoader), Bootstrap())
"""


def _script(workspace: Workspace, config: str) -> str:
    """A script that imports just the `_pb2` modules that a config needs, and parses it."""
    types = re.findall(r"type\.googleapis\.com/([\w.]+)", config)
    files = [
        file.name
        for file in read_set(workspace.envoy).file
        if any(f"{file.package}.{each.name}" in types for each in file.message_type)
    ]
    modules = (re.sub(r"\.proto$", "_pb2", n).replace("/", ".") for n in [FILE, *files])
    return _PARSE.format(package=PACKAGE, modules=", ".join(modules))


def measure(workspace: Workspace) -> Iterator[Table]:
    configs, cache = Configs(workspace), emptied(BUILD / "check")
    path, rounds = configs.longest, workspace.rounds(15)
    ours, pb2 = (
        workspace.code(x, workspace.envoy) for x in (Library.OURS, Library.PB2)
    )
    script = _script(workspace, path.read_text("utf-8"))
    check = [sys.executable, "-P", "-m", "generator.config", "check", str(path)]
    check.append(f"--type={PACKAGE}.Bootstrap")
    commands = [
        ([sys.executable, "-c", script, str(path)], pb2),
        (check, ours),
        ([*check, f"--schema={workspace.envoy}"], cache),
    ]
    samples = [
        [timed(command, folder, XDG_CACHE_HOME=cache) for command, folder in commands]
        for _ in range(rounds + 1)
    ]
    # The first round fills the caches.
    base, with_package, with_schema = map(min, zip(*samples[1:], strict=True))
    table = Table(
        "Checking one file",
        f"`check` of Envoy's example of {configs.lines([path])} lines, with the schema's "
        "rules and Envoy's own checks, beside a script that only parses the file with "
        f"PyYAML and `_pb2`. Wall time with warm caches, best of {rounds} interleaved.",
        ["script", "`check`", "ratio", "limit"],
    )
    for label, seconds, limit in [
        ("with a generated package", with_package, _WITH_PACKAGE),
        ("with `--schema`", with_schema, _WITH_SCHEMA),
    ]:
        cells = table.judge(f"`check` {label}", seconds / base, limit)
        table.add(label, duration(base), duration(seconds), *cells)
    yield table
