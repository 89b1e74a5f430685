"""Reads the runtime's source, so that its stubs and its reference are written once."""

import ast
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from .resources import RUNTIME

CONFIG_TOOLS = "_compare _editing _files _operations _validation testing.py".split()
"""The parts that `--no-config-tools` leaves out."""


class Definition(NamedTuple):
    """Where a name comes from."""

    module: str
    """Dotted, and relative to the runtime."""
    name: str
    statements: list[ast.stmt]
    """A class, a function, an assignment with its docstring, or a library's import."""


@cache
def _statements(module: str) -> list[ast.stmt]:
    """Those of a module, as a type checker sees them."""
    path = RUNTIME.joinpath(*module.split("."))
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    return [
        inner
        for node in ast.parse(path.read_bytes()).body
        for inner in (node.body if isinstance(node, ast.If) else [node])
    ]


def _imports(module: str) -> Iterator[tuple[str, str, str]]:
    """For each import from the runtime: the local name, its module and its name there."""
    parts = module.split(".") if module else []
    for node in _statements(module):
        if isinstance(node, ast.ImportFrom) and node.level:
            up = node.level - RUNTIME.joinpath(*parts).is_dir()
            source = ".".join([*parts[: len(parts) - up], node.module or ""]).strip(".")
            yield from ((a.asname or a.name, source, a.name) for a in node.names)


@cache
def public_names() -> dict[str, str]:
    """The module of each name that `protobuilders` exports."""
    return {name: source for name, source, _ in _imports("")}


@cache
def config_tool_names() -> set[str]:
    names = public_names().items()
    return {name for name, module in names if module.partition(".")[0] in CONFIG_TOOLS}


def exported(module: str) -> list[str]:
    """The `__all__` of a module."""
    match find(module, "__all__"):
        case Definition(statements=[ast.Assign(value=value), *_]):
            return list(ast.literal_eval(value))
    raise LookupError(f"{module} has no __all__")


@cache
def find(module: str, name: str) -> Definition | None:
    """What a name means in a module, following imports. `None` for a builtin."""
    for local, source, original in _imports(module):
        if local == name:
            return find(source, original)
    body = _statements(module)
    for index, node in enumerate(body):
        match node:
            case ast.ClassDef() | ast.FunctionDef() if node.name == name:
                return Definition(module, name, [node])
            case ast.Assign([ast.Name(id)]) | ast.AnnAssign(ast.Name(id)) if id == name:
                following = body[index + 1 : index + 2]
                return Definition(
                    module, name, [node, *filter(docstring_in, following)]
                )
            case ast.Import(names) | ast.ImportFrom(names=names):
                for alias in names:
                    if (alias.asname or alias.name) == name:
                        one = type(node)(**{**vars(node), "names": [alias]})
                        return Definition(module, name, [one])
    return None


def docstring_in(node: ast.stmt) -> str:
    """The text of a statement that is just a string."""
    match node:
        case ast.Expr(ast.Constant(str() as text)):
            return text
    return ""
