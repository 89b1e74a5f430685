"""The `protobuilders-config` command: arguments in, exit code out."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from .. import __version__
from ..errors import InputError

_DESCRIPTION = """\
Checks, converts and compares configs: Python (.py), text format (.txtpb, .pbtxt,
.textproto), JSON (.json), YAML (.yaml, .yml) and binary (.binpb, .pb).

A Python config is a file that defines `config`. It is run as code.
"""
_EPILOG = """\
examples:
  protobuilders-config convert envoy.yaml -o base.py \\
      --type generated.envoy.config.bootstrap.v3.Bootstrap
  protobuilders-config check base.py staging.py production.py
  protobuilders-config convert production.py -o production.yaml [--check]
  protobuilders-config diff staging.py production.yaml

exit status:
  check, convert   0 fine, 1 a config is wrong or --check found a difference
  diff             0 the same, 1 different, 2 a config is wrong
"""


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    given = _parser().parse_args(argv)
    try:
        return _run(given)
    except BrokenPipeError:  # as in `diff | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except InputError as error:
        print(error, file=sys.stderr)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error
        print(cause, file=sys.stderr)
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    return 2 if given.command == "diff" else 1


def _run(given: argparse.Namespace) -> int:
    from . import commands
    from .reader import Reader

    reader = Reader(given.type, given.package, given.format)
    if given.command == "check":
        return commands.check(reader, given.files)
    if given.command == "diff":
        return commands.diff(reader, given.a, given.b)
    return commands.convert(
        reader, given.input, given.out, mypy=not given.no_check, compare=given.check
    )


def _parser() -> argparse.ArgumentParser:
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

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(
            name, help=summary, description=summary, allow_abbrev=False
        )
        sub.add_argument(
            "--type",
            metavar="CLASS",
            help="the message in data files, such as generated.tensorflow.ConfigProto"
            " (default: the file's `# proto-message:` header)",
        )
        sub.add_argument(
            "--package",
            metavar="NAME",
            help="the generated package in which to find a header's message (default:"
            " `out` of [tool.protobuilders], or generated)",
        )
        sub.add_argument(
            "--format",
            choices=["text", "json", "yaml", "binary"],
            help="the format of files whose suffix names none",
        )
        return sub

    check = command("check", "Type-check and run Python configs; load data files.")
    check.add_argument("files", nargs="+", metavar="FILE")

    convert = command("convert", "Write a config in another format.")
    convert.add_argument("input", metavar="IN")
    convert.add_argument(
        "-o", "--out", required=True, metavar="OUT", help="the file to write, or -"
    )
    convert.add_argument(
        "--check",
        action="store_true",
        help="write nothing; show what differs and exit 1 if OUT would change",
    )
    convert.add_argument(
        "--no-check", action="store_true", help="skip mypy on a Python input"
    )

    diff = command("diff", "Compare two configs by meaning, in any formats.")
    diff.add_argument("a", metavar="A")
    diff.add_argument("b", metavar="B")
    return parser
