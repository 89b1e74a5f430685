"""The `protobuilders-config` command: arguments in, exit code out."""

import atexit
import gc
import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import ExitStack, redirect_stdout
from importlib import import_module

from ..errors import InputError
from ..signals import exit_code, raising_on_stop
from .arguments import SETTINGS, parse
from .garbage import collecting_rarely


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    given = parse(sys.argv[1:] if argv is None else argv)
    try:
        with raising_on_stop(), collecting_rarely():
            return _run(given)
    except BrokenPipeError:  # As in `diff | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:  # Printing the report has failed.
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt as error:
        print("Interrupted.", file=sys.stderr)
        return exit_code(error)


def _run(given: Namespace) -> int:
    # Imported here, so that `--help` is quick.
    from .data_files.formats import Formats
    from .problems import problems_of
    from .project import Project
    from .reader import Reader
    from .report import Report

    command = import_module(f"{__package__}.commands.{given.command}")
    flags = {key: value for key in SETTINGS if (value := getattr(given, key, None))}
    formats = Formats(given.format, given.source, given.to)
    report = Report(given.strict, given.output_format)
    code: int = 2 if given.command == "diff" else 1
    with ExitStack() as resources:
        resources.callback(report.flush)
        if given.output_format != "text":  # A Python config may print.
            resources.enter_context(redirect_stdout(sys.stderr))
        try:
            project = Project(given.package, flags, resources, report)
            reader = Reader(project, given.type, formats, report)
            code = command.run(reader, given)
            # Freeing every object at exit is slow, and only the user's code may need it.
            if not reader.has_run_python:
                atexit.register(gc.freeze)
        except BrokenPipeError:
            raise
        except InputError as error:
            report.add(*problems_of(error, ""))
        except OSError as error:
            file = str(error.filename or "")
            cause = f"{file}: {error.strerror}" if file else str(error)
            report.add(*problems_of(InputError(cause), file))
    report.close()
    return code
