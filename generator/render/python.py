"""Renders the modules, stubs and descriptor tables of a package."""

import json
from collections.abc import Mapping

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from ..model.descriptions import descriptions, reserved_names
from ..model.index import CompilationUnit, Package
from ..model.nodes import File
from ..model.schema import build_schema
from .environment import environment
from .imports import Imports
from .line_breaks import break_long_lines
from .signatures import Signatures

SCHEMA_FOLDER = "protobuilders/_schema"


def render(template: str, **values: object) -> str:
    text = environment().get_template(f"python/{template}.j2").render(values)
    return break_long_lines(text)


def _module(file: File, base: str, *, stub: bool) -> dict[str, str]:
    imports = Imports(file, base)
    body = environment().get_template("python/_body.j2")
    # The body comes first, because it decides what is imported.
    text = body.render(file=file, stub=stub, code=imports, write=Signatures(imports))
    template = "stub.pyi" if stub else "module.py"
    source = render(template, file=file, body=text, imports=imports)
    suffix = "pyi" if stub else "py"
    return {f"{file.module.replace('.', '/')}.{suffix}": source}


def file_modules(file: File, unit: CompilationUnit) -> dict[str, str]:
    """The module, the stub and the descriptor of one `.proto` file."""
    schema = render("schema.py", schema=build_schema(unit.data), file=file)
    return {
        **_module(file, unit.base, stub=False),
        **_module(file, unit.base, stub=True),
        f"{SCHEMA_FOLDER}/{unit.schema_module}.py": schema,
    }


def package_inits(packages: list[Package]) -> dict[str, str]:
    files = {}
    for package in packages:
        path = "/".join([*package.path, "__init__"])
        files[f"{path}.py"] = render("init.py", package=package)
        if package.exports:
            files[f"{path}.pyi"] = render("init.pyi", package=package)
    return files


def file_descriptions(
    file: File, proto: FileDescriptorProto, unit: CompilationUnit
) -> dict[str, str]:
    texts = descriptions(file) | reserved_names(proto)
    path = f"{SCHEMA_FOLDER}/{unit.schema_module}.json"
    return {path: json.dumps(texts, indent=0) + "\n"} if texts else {}


def schema_tables(tables: Mapping[str, object]) -> dict[str, str]:
    return {
        f"{SCHEMA_FOLDER}/__init__.py": render("schema_init.py", files=tables["FILES"]),
        f"{SCHEMA_FOLDER}/index.py": render("index.py", tables=tables),
    }
