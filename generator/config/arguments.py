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
  protobuilders-config check envoy.yaml --type Bootstrap --policy policies.py
  protobuilders-config set envoy.yaml admin.address.socket_address.port_value=9902 \\
      --type Bootstrap
  protobuilders-config convert envoy.yaml -o base.py --type Bootstrap
  protobuilders-config convert base.py --overlay staging.yaml -o staging.json
  protobuilders-config build configs/ --out deploy/ [--check]
  protobuilders-config diff deploy/staging.yaml deploy/production.yaml

exit status:
  diff       0 the same, 1 different, 2 a config is wrong
  the rest   0 fine, 1 a config is wrong or --check found a difference
"""


def _switch(help: str) -> dict[str, Any]:
    return {"action": "store_true", "help": help}


def _repeatable(metavar: str, help: str) -> dict[str, Any]:
    return {"action": "append", "default": [], "metavar": metavar, "help": help}


# A word in capitals is a positional argument. What follows a colon tells two apart.
_ARGUMENTS: dict[str, dict[str, Any]] = {
    "PATH...": {"dest": "paths", "nargs": "+", "help": "a file or a folder"},
    "IN": {"dest": "input"},
    "A": {"dest": "a"},
    "B": {"dest": "b"},
    "FILE": {"dest": "file"},
    "PATH": {"dest": "path", "help": 'such as clusters[name="app"].type'},
    "PATH=VALUE...": {
        "dest": "assignments",
        "nargs": "+",
        "help": "PATH+=VALUE appends an element, and the value null clears",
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
    "--policy": _repeatable(
        "FILE", "apply this Python file's policies; repeatable (setting: policies)"
    ),
    "--allow": _repeatable(
        "NAME",
        "leave out a policy, or the rules of a field, oneof or message, by its full"
        " name; repeatable (setting: allow)",
    ),
    "--no-rules": _switch("leave out the rules that the schema declares"),
    "--strict": _switch("fail on warnings too"),
    "--type": {
        "metavar": "CLASS",
        "help": "the message in data files, such as generated.tensorflow.ConfigProto"
        " (default: the file's `# proto-message:` header)",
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


_READING = "--type --package --format --from"
_JUDGING = "--allow --no-rules --strict"
_COMMANDS = {
    "check": _Command(
        "Check configs: types, values, the schema's rules and your policies.",
        f"PATH... --policy {_JUDGING} {_READING}",
    ),
    "build": _Command(
        "Check Python configs, and write the files that their `configs` name.",
        f"PATH... --out:folder --check --policy {_JUDGING} --type --package --format"
        " --to:data --json-names",
    ),
    "convert": _Command(
        "Write a config in another format, with its comments.",
        f"IN --out --check --no-check --overlay --set {_JUDGING} {_READING} --to"
        " --json-names",
    ),
    "diff": _Command(
        "Compare two configs by meaning, in any formats.", f"A B {_READING}"
    ),
    "get": _Command(
        "Print one value of a config.", f"FILE PATH {_READING} --to:text --json-names"
    ),
    "set": _Command(
        "Change values in a data file, and keep the rest of it as it is.",
        f"FILE PATH=VALUE... --policy {_JUDGING} {_READING}",
    ),
    "schema": _Command(
        "Write a JSON Schema, for editors.", "--type:needed --out --package"
    ),
}
_ABSENT = dict.fromkeys(["policy", "allow", "format", "source", "to"])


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
        sub.set_defaults(command=name, strict=False, **_ABSENT)
        for argument in arguments.split():
            flag, options = argument.partition(":")[0], _ARGUMENTS[argument]
            if flag.startswith("--"):
                sub.add_argument(*["-o"] * (flag == "--out"), flag, **options)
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
