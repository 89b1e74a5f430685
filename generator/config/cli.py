"""The `protobuilders-config` command: arguments in, exit code out."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module

from ..errors import InputError
from ..signals import exit_code, raising_on_stop
from .arguments import parse


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    given = parse(sys.argv[1:] if argv is None else argv)
    try:
        with raising_on_stop():
            return _run(given)
    except BrokenPipeError:  # as in `diff | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except InputError as error:
        print(error, file=sys.stderr)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error
        print(cause, file=sys.stderr)
    except KeyboardInterrupt as error:
        print("Interrupted.", file=sys.stderr)
        return exit_code(error)
    return 2 if given.command == "diff" else 1


def _run(given: Namespace) -> int:
    # Imported here, so that `--help` is quick.
    from .data_files.formats import Formats
    from .project import Project
    from .reader import Reader
    from .report import Report

    command = import_module(f"{__package__}.commands.{given.command}")
    flags = {"policies": given.policy, "allow": given.allow}
    project = Project(given.package, {key: v for key, v in flags.items() if v})
    formats = Formats(given.format, given.source, given.to)
    report = Report(given.strict)
    try:
        code: int = command.run(Reader(project, given.type, formats, report), given)
    finally:
        report.flush()
    return code
