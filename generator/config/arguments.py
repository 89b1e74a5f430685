"""The command's arguments. Each flag is declared once; a command lists those it takes."""

import argparse
from collections.abc import Sequence
from typing import Any, NamedTuple

from .. import __version__
from .data_files.formats import PYTHON
from .runtime import FORMATS

DATA_FORMATS = list(FORMATS)

_DESCRIPTION = """\
Checks, builds, converts and edits configs: Python (.py), text format (.txtpb, .pbtxt,
.textproto), JSON (.json), YAML (.yaml, .yml) and binary (.binpb, .pb).

A Python config is a file that defines `config`, a message, or `configs`, a mapping from
file names to messages. It is run as code.
"""
_EPILOG = """\
examples:
  protobuilders-config check envoy.yaml --from-module envoy \\
      --type envoy.config.bootstrap.v3.Bootstrap
  protobuilders-config check models/ --schema protos/ --type ModelConfig
  protobuilders-config check                 the [[files]] of protobuilders.toml
  protobuilders-config check envoy.yaml --type Bootstrap --policy policies.py
  protobuilders-config set deploy/ 'static_resources.clusters[*].connect_timeout=2s'
  protobuilders-config convert envoy.yaml -o base.py --type Bootstrap
  protobuilders-config convert base.py --overlay staging.yaml -o staging.json
  protobuilders-config build configs/ --out deploy/ [--check]
  protobuilders-config upgrade configs/ --old-schema old_protos/ [--check]
  protobuilders-config diff deploy/staging.yaml deploy/production.yaml

exit status:
  diff       0 the same, 1 different, 2 a config is wrong
  the rest   0 fine, 1 a config is wrong or --check found a difference
"""


def _switch(help: str) -> dict[str, Any]:
    return {"action": "store_true", "help": help}


def _repeatable(metavar: str, help: str, **options: Any) -> dict[str, Any]:
    return {
        "action": "append",
        "default": [],
        "metavar": metavar,
        "help": help,
    } | options


def _setting(key: str, metavar: str, help: str) -> dict[str, Any]:
    """A flag that replaces a list in the settings."""
    help = f"{help}; repeatable (setting: {key})"
    return _repeatable(metavar, help, dest=key, type=_not_empty)


def _not_empty(value: str) -> str:
    """An unset shell variable must not come to mean the current folder."""
    if not value:
        raise argparse.ArgumentTypeError("is empty")
    return value


SETTINGS = (
    "inputs",
    "from-module",
    "include",
    "exclude",
    "python",
    "policies",
    "allow",
)
"""The keys of the settings that have a flag."""


# A word in capitals is a positional argument. What follows a colon tells two apart.
_ARGUMENTS: dict[str, dict[str, Any]] = {
    "PATH...": {"dest": "paths", "nargs": "+", "help": "a file or a folder"},
    "PATH...:table": {
        "dest": "paths",
        "nargs": "*",
        "help": "a file or a folder (default: all that the settings' [[files]] match)",
    },
    "IN": {"dest": "input"},
    "A": {"dest": "a"},
    "B": {"dest": "b"},
    "FILE": {"dest": "file", "help": "a file or a folder; more may follow"},
    "PATH...:field": {
        "dest": "rest",
        "nargs": "+",
        "help": 'such as clusters[name="app"].type, or clusters[*].name for all',
    },
    "PATH=VALUE...": {
        "dest": "rest",
        "nargs": "+",
        "help": "PATH+=VALUE appends an element, the value null clears, and [*] stands"
        " for every element",
    },
    "--out": {"required": True, "metavar": "OUT", "help": "the file to write, or -"},
    "--out:folder": {"required": True, "metavar": "DIR", "help": "the output folder"},
    "--check": _switch(
        "write nothing; show what differs and exit 1 if any would change"
    ),
    "--no-check": _switch("skip mypy on Python input"),
    "--overlay": _repeatable("FILE", "lay this config over the input; repeatable"),
    "--set": _repeatable(
        "PATH=VALUE", "change a value, after the overlays; repeatable"
    ),
    "--policy": _setting(
        "policies", "FILE", "apply this Python file's policies and migrations"
    ),
    "--allow": _setting(
        "allow",
        "NAME",
        "leave out a policy or a server's check; or, by its full name, the rules and"
        " the deprecation of a field, oneof, message or enum value",
    ),
    "--schema": _setting(
        "inputs",
        "INPUT",
        "take the schema from this folder, .proto file or descriptor set, with no"
        " generated package",
    ),
    "--from-module": _setting(
        "from-module",
        "MODULE",
        "take the schema from an installed package's _pb2 modules",
    ),
    "--include": _setting(
        "include", "[PREFIX=]DIR", "look for the schema's imports here"
    ),
    "--exclude": _repeatable(
        "GLOB", "leave out these configs and .proto files; repeatable", type=_not_empty
    ),
    "--python": {
        "metavar": "PATH",
        "help": "the interpreter or virtual environment that has those modules, and the"
        " packages that Python configs import (default: this one)",
    },
    "--output-format": {
        "choices": ["text", "json", "github"],
        "default": "text",
        "help": "print the problems on standard output, as JSON or as annotations",
    },
    "--old-schema": _repeatable(
        "INPUT",
        "the schema that the files were written for, to follow its numbers to the new"
        " names; repeatable",
        type=_not_empty,
    ),
    "--drop": _repeatable("NAME", "remove this field wherever it occurs; repeatable"),
    "--no-rules": _switch("leave out the rules that the schema declares"),
    "--strict": _switch("fail on warnings too"),
    "--type": {
        "metavar": "CLASS",
        "help": "the message in data files, such as generated.tensorflow.ConfigProto"
        " (default: the file's `# proto-message:` header, or the settings' [[files]])",
    },
    "--type:needed": {"required": True, "metavar": "CLASS", "help": "the message"},
    "--package": {
        "metavar": "NAME",
        "help": "the generated package in which to find a message by its proto name"
        " (default: `out` of [tool.protobuilders], or generated)",
    },
    "--format": {
        "choices": DATA_FORMATS,
        "help": "the format of files whose suffix names none",
    },
    "--from": {
        "dest": "source",
        "choices": DATA_FORMATS,
        "help": "the format of data files that are read, whatever their suffix",
    },
    "--to": {
        "choices": [*DATA_FORMATS, PYTHON],
        "help": "the format of the output, whatever its suffix",
    },
    "--to:data": {"choices": DATA_FORMATS, "help": "the format of every output"},
    "--to:text": {"choices": DATA_FORMATS[:-1], "help": "the format to print in"},
    "--json-names": _switch("write camelCase names in JSON and YAML"),
}


class _Command(NamedTuple):
    summary: str
    arguments: str


_SCHEMA = "--package --schema --from-module --include --exclude --python"
_READING = f"--type {_SCHEMA} --format --from"
_CHECKING = "--allow --no-rules --strict"
_COMMANDS = {
    "check": _Command(
        "Check configs: types, values, the schema's rules and your policies.",
        f"PATH...:table --policy {_CHECKING} {_READING} --output-format",
    ),
    "build": _Command(
        "Check Python configs, and write the files that their `configs` name.",
        f"PATH... --out:folder --check --policy {_CHECKING} --type {_SCHEMA} --format"
        " --to:data --json-names",
    ),
    "convert": _Command(
        "Write a config in another format, with its comments.",
        f"IN --out --check --no-check --overlay --set {_CHECKING} {_READING} --to"
        " --json-names",
    ),
    "diff": _Command(
        "Compare two configs by meaning, in any formats.", f"A B {_READING}"
    ),
    "get": _Command(
        "Print values of configs.",
        f"FILE PATH...:field {_READING} --to:text --json-names",
    ),
    "set": _Command(
        "Change values in data files, and keep the rest of them as it is.",
        f"FILE PATH=VALUE... --policy {_CHECKING} {_READING}",
    ),
    "upgrade": _Command(
        "Bring data files up to date with their schema, in place.",
        f"PATH...:table --old-schema --drop --check --policy {_CHECKING} {_READING}",
    ),
    "schema": _Command(
        "Write a JSON Schema, for editors.", f"--type:needed --out {_SCHEMA}"
    ),
}
_ABSENT = dict.fromkeys(["format", "source", "to"])
_SHORT = {"--out": ["-o"], "--include": ["-I"]}


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="protobuilders-config",
        description=_DESCRIPTION,
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "--version", action="version", version=f"%(prog)s {__version__}"
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (summary, arguments) in _COMMANDS.items():
        sub = commands.add_parser(
            name, help=summary, description=summary, allow_abbrev=False
        )
        sub.set_defaults(command=name, strict=False, output_format="text", **_ABSENT)
        for argument in arguments.split():
            flag, options = argument.partition(":")[0], _ARGUMENTS[argument]
            if flag.startswith("--"):
                sub.add_argument(*_SHORT.get(flag, ()), flag, **options)
            else:
                sub.add_argument(metavar=flag.removesuffix("..."), **options)
    # Flags may stand between files. That way of parsing would drop a `--`.
    if argv and argv[0] in _COMMANDS and "--" not in argv:
        parser = commands.choices[argv[0]]
        given, rest = parser.parse_known_intermixed_args(argv[1:])
    else:
        given, rest = parser.parse_known_args(argv)
    if rest:  # argparse would repeat them, and one may be a secret value.
        flags = [word.partition("=")[0] for word in rest if word.startswith("--")]
        parser.error(
            f"unrecognized arguments: {' '.join(flags)}"
            if flags
            else "too many arguments; a value that has spaces needs quotes"
        )
    return given
