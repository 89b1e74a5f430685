"""The `protobuilders` command: its arguments, output and exit code."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from . import __version__
from .errors import InputError
from .settings import resolve
from .signals import exit_code, raising_on_stop

_DESCRIPTION = """\
Generates a typed Python package from Protocol Buffers schemas: immutable messages,
fluent builders, .pyi stubs and a Markdown reference.
"""
_EPILOG = """\
examples:
  protobuilders protos/                   every .proto file under protos/, to generated/
  protobuilders . --exclude examples      a whole repository, but for one folder
  protobuilders protos/ -I third_party/   with imports from another folder
  protobuilders api.binpb --out src/app/pb
  protobuilders --from-module onnx --only onnx.ModelProto
  protobuilders --check                   in CI, with the settings below

settings, in pyproject.toml (a flag overrides its key):
  [tool.protobuilders]
  inputs = ["protos"]
  out = "src/app/pb"                      # the other keys are named as the flags are

exit status:
  0 done, 1 --check found differences, 2 bad input or a failure to write
"""


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    atexit.register(gc.freeze)  # Looking for garbage at exit only takes time.
    given = vars(_parser().parse_intermixed_args(argv))
    flags = {key: value for key, value in given.items() if value not in (None, [])}
    try:
        with raising_on_stop(), _printing_notes() as notes:
            # Imported here, so that --help is quick and Ctrl-C is handled from the start.
            from .run import run

            check = flags.pop("check")
            code, lines = run(resolve(flags), notes, check=check)
    except InputError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else error)
    except KeyboardInterrupt as error:
        print("Interrupted.", file=sys.stderr)
        return exit_code(error)
    try:
        print("\n".join(lines), flush=True)
    except BrokenPipeError:  # As in `--check | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return code


def _fail(cause: object) -> int:
    print(f"error: {cause}", file=sys.stderr)
    return 2


@contextmanager
def _printing_notes() -> Iterator[list[str]]:
    """Prints the notes after the status line is gone, and before any error."""
    notes: list[str] = []
    try:
        yield notes
    finally:
        for note in notes:
            print(f"note: {note}", file=sys.stderr)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="protobuilders",
        usage="%(prog)s [INPUT ...] [options]",
        description=_DESCRIPTION,
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add_value = partial(parser.add_argument, type=_not_empty)
    add_list = partial(add_value, action="append")
    add_value(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="a folder (searched recursively), a .proto file, a descriptor set (.binpb,"
        " .pb, .desc, .protoset), buf.yaml or buf.work.yaml",
    )
    add_list(
        "-I",
        "--include",
        metavar="[PREFIX=]DIR",
        help="a folder to look for imports in, or for those that start with PREFIX/;"
        " repeatable",
    )
    add_list(
        "--exclude",
        metavar="GLOB",
        help="files or folders that are not inputs, though they may be imported;"
        " repeatable",
    )
    add_list(
        "--from-module",
        dest="from-module",
        metavar="MODULE",
        help="take the schema from an installed _pb2 module, or from every one under"
        " a package; repeatable",
    )
    add_value(
        "--python",
        metavar="PATH",
        help="the interpreter or virtual environment that has those modules, and"
        " installed schemas (default: this one)",
    )
    add_list(
        "--extern",
        metavar="PACKAGE",
        help="a generated package whose classes and support code to use, in place of"
        " generating them again; repeatable",
    )
    add_list(
        "--only",
        metavar="NAME",
        help="generate only this type, service or package and what it reaches;"
        " repeatable",
    )
    add_value("--out", metavar="DIR", help="the package to write (default: generated)")
    parser.add_argument(
        "--docs",
        action=argparse.BooleanOptionalAction,
        help="write the reference in api-docs/ (default: yes)",
    )
    parser.add_argument(
        "--config-tools",
        dest="config-tools",
        action=argparse.BooleanOptionalAction,
        help="include config files, editing, paths, overlays and rules (default: yes)",
    )
    parser.add_argument(
        "--check",
        action="store_true",
        help="write nothing; show what differs and exit 1 if anything does",
    )
    parser.add_argument(
        "--version", action="version", version=f"%(prog)s {__version__}"
    )
    return parser


def _not_empty(value: str) -> str:
    """An unset shell variable must not come to mean the current folder."""
    if not value:
        raise argparse.ArgumentTypeError("is empty")
    return value
