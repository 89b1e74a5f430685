"""`protoc-gen-builders`: the generator as a plugin for protoc and buf."""

import sys
from pathlib import Path

from google.protobuf import descriptor_pb2
from google.protobuf.compiler.plugin_pb2 import (
    CodeGeneratorRequest,
    CodeGeneratorResponse,
)
from google.protobuf.message import DecodeError

from . import __version__
from .errors import InputError
from .inputs import NEWEST_EDITION, load_compiled, read_externs
from .output import manifest
from .output.progress import Progress
from .output.workers import run_tasks
from .pipeline import Options, plan

_USAGE = """\
protoc-gen-builders is a plugin: protoc or buf runs it.

  protoc -I protos --builders_out=DIR [--builders_opt=OPTION,...] FILE...
  buf generate    with `local: protoc-gen-builders` and `strategy: all`

Its options are docs=false, config-tools=false, only=NAME and extern=PACKAGE. To generate
without either program, run `protobuilders`."""


def main() -> int:
    arguments = sys.argv[1:]
    if arguments == ["--version"]:
        print(f"protoc-gen-builders {__version__}")
        return 0
    if arguments in (["--help"], ["-h"]):
        print(_USAGE)
        return 0
    if arguments or sys.stdin.isatty():
        print(_USAGE, file=sys.stderr)
        return 2
    try:
        request = CodeGeneratorRequest.FromString(sys.stdin.buffer.read())
    except DecodeError:
        # The protocol reserves the response's `error` for errors in the schema.
        print("error: the input is not a CodeGeneratorRequest", file=sys.stderr)
        return 2
    response = CodeGeneratorResponse(
        supported_features=CodeGeneratorResponse.FEATURE_PROTO3_OPTIONAL
        | CodeGeneratorResponse.FEATURE_SUPPORTS_EDITIONS,
        minimum_edition=descriptor_pb2.EDITION_PROTO2,
        maximum_edition=NEWEST_EDITION,
    )
    try:
        _add_files(response, _generate(request), request)
    except (InputError, OSError) as error:
        response.error = str(error)
    except KeyboardInterrupt:
        return 130
    sys.stdout.buffer.write(response.SerializeToString())
    return 0


def _generate(request: CodeGeneratorRequest) -> dict[str, str]:
    options = _parse_parameter(str(request.parameter))
    if not request.proto_file:
        raise InputError("the request holds no .proto files")
    texts: dict[str, str] = {}
    with Progress() as progress:
        progress.status = "Reading schemas"
        # A package is self-contained, so imports are generated too.
        files = load_compiled(
            request.proto_file, only=options.only, externs=options.externs
        )
        for _, output in run_tasks(plan(files, options), progress):
            texts.update(output)
    return texts


def _parse_parameter(parameter: str) -> Options:
    switches = {"docs": True, "config-tools": True}
    only, externs = [], []
    for option in filter(None, map(str.strip, parameter.split(","))):
        match option.split("="):
            case [name, "true" | "false" as value] if name in switches:
                switches[name] = value == "true"
            case ["only", name] if name:
                only.append(name)
            case ["extern", name] if name:
                externs.append(name)
            case _:
                raise InputError(
                    f'unknown option "{option}". The options are docs=false,'
                    " config-tools=false, only=NAME and extern=PACKAGE."
                )
    docs, config_tools = switches.values()
    return Options(docs, only, read_externs(externs), config_tools)


def _add_files(
    response: CodeGeneratorResponse,
    texts: dict[str, str],
    request: CodeGeneratorRequest,
) -> None:
    digests = {}
    for name, text in sorted(texts.items()):
        response.file.add(name=name, content=text)
        digests[name] = manifest.digest(text.encode())
    if request.HasField("compiler_version"):  # protoc sets this; buf does not.
        response.file.add(name=manifest.NAME, content=manifest.dumps(digests))
        return
    _warn_of_several_inputs()
    # By default buf calls a plugin once per folder, and of the files that share a name
    # it keeps the first, which would leave a package with one folder's types. No call
    # can see the others, so each puts an insertion point of its own in its manifest and
    # inserts nothing there. If another call's manifest wins, buf cannot find the point:
    # it prints the point's name, fails, and writes nothing.
    call_id = manifest.digest("\n".join(digests).encode())[:12]
    point = (
        "protoc-gen-builders needs all folders in one call:"
        f" set `strategy: all` for it in buf.gen.yaml [{call_id}]"
    )
    content = manifest.dumps(digests, buf=f"@@protoc_insertion_point({point})")
    response.file.add(name=manifest.NAME, content=content)
    response.file.add(name=manifest.NAME, insertion_point=point, content="")


def _warn_of_several_inputs() -> None:
    """Warns that buf will overwrite one input's package with the next one's.

    A request does not show this. It is only a warning, since flags can override the file.
    """
    import yaml

    try:
        text = Path("buf.gen.yaml").read_bytes()
        settings = yaml.safe_load(text)
    except (OSError, yaml.YAMLError):
        return
    inputs = settings.get("inputs") if isinstance(settings, dict) else None
    if isinstance(inputs, list) and len(inputs) > 1 and b"protoc-gen-builders" in text:
        print(
            "warning: buf.gen.yaml has several `inputs`, and protoc-gen-builders'"
            " package will hold only the last. Give it a template with one input;"
            " imports are generated anyway.",
            file=sys.stderr,
        )


if __name__ == "__main__":
    sys.exit(main())
