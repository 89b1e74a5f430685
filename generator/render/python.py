"""The Python files of a package."""

from ..model.index import Package
from ..model.nodes import File
from ..model.schema import Schema
from .environment import environment
from .imports import Imports
from .layout import lay_out

SCHEMA_FOLDER = "protobuilders/_schema"


def _render(template: str, **values: object) -> str:
    return lay_out(environment().get_template(f"python/{template}.j2").render(values))


def module(file: File, *, stub: bool) -> dict[str, str]:
    imports = Imports(file)
    body = environment().get_template("python/_body.j2")
    # The body comes first, because it decides what is imported.
    text = body.render(file=file, stub=stub, code=imports, use=imports.symbol)
    source = _render(
        "stub.pyi" if stub else "module.py",
        file=file,
        body=text,
        imports=imports,
        use=imports.symbol,
    )
    suffix = "pyi" if stub else "py"
    return {"/".join([*file.package, f"{file.module}.{suffix}"]): source}


def schema_module(name: str, schema: Schema) -> dict[str, str]:
    return {f"{SCHEMA_FOLDER}/{name}.py": _render("schema.py", schema=schema)}


def package_init(package: Package) -> dict[str, str]:
    path = "/".join([*package.path, "__init__"])
    files = {f"{path}.py": _render("init.py", package=package)}
    if package.exports:
        files[f"{path}.pyi"] = _render("init.pyi", package=package)
    return files


def schema_tables(
    files: dict[str, list[str]],
    extenders: dict[str, list[str]],
    messages: dict[str, list[str]],
) -> dict[str, str]:
    def tables(summary: str, **named: dict[str, list[str]]) -> str:
        return _render("tables.py", summary=summary, tables=named)

    return {
        f"{SCHEMA_FOLDER}/__init__.py": tables("The package's descriptors."),
        f"{SCHEMA_FOLDER}/index.py": tables(
            "Each file's descriptor and class modules, and the files that extend a type.",
            FILES=files,
            EXTENDERS=extenders,
        ),
        f"{SCHEMA_FOLDER}/messages.py": tables(
            "Each file's top-level messages, to find what an `Any` holds.",
            MESSAGES=messages,
        ),
    }
