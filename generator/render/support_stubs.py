"""Stubs of the support code that users' programs reach, cut from its source.

A checker reads every module that an import names, even inside a function. A stub here
is its module without the functions' code and all that only this code needs, so that
checking a config reads no file format, no rule engine and no optional library.
"""

import ast
import re
from collections.abc import Iterator
from importlib.util import resolve_name

from ..resources import RUNTIME

_ROOT = "protobuilders"
# What users and generated stubs import.
_ENTRIES = ["", ".rpc", "._grpc", "._core.enums", "._core.well_known"]
# No public signature names a type of these, so a stub leaves their names untyped.
_INNER = re.compile(
    r"\b(_upb|_reflect|_formats|_loading|align|access|codecs|conversions|drafts"
    r"|message_types|remarks|ties)\b"
)
# The module itself is what people read.
_PREAMBLE = "# ruff: noqa\n# fmt: off\n"


def support_stubs() -> dict[str, str]:
    """By their paths in the generated package."""
    stubs = {}
    names = [_ROOT + entry for entry in _ENTRIES]
    for name in names:
        path = RUNTIME.joinpath(*name.split(".")[1:])
        is_package = path.is_dir()
        path = path / "__init__.py" if is_package else path.with_suffix(".py")
        if not path.is_file():  # It was a name in a module.
            continue
        tree = ast.parse(path.read_bytes())
        _cut(tree)
        package = name if is_package else name.rpartition(".")[0]
        used = _drop_helpers(tree)
        if not is_package:
            _leave_untyped(tree, used)
        for node in _drop_imports(tree, used):
            source = resolve_name("." * node.level + (node.module or ""), package)
            found = [source, *[f"{source}.{alias.name}" for alias in node.names]]
            names += [other for other in found if node.level and other not in names]
        if not is_package:
            stubs[f"{name.replace('.', '/')}.pyi"] = f"{_PREAMBLE}{ast.unparse(tree)}\n"
    return stubs


def _cut(node: ast.AST) -> None:
    if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.stmt):
                _cut(child)
    elif not _decides_types(node):
        has_doc = ast.get_docstring(node, clean=False)
        node.body = node.body[:1] if has_doc else [ast.Expr(ast.Constant(...))]


def _decides_types(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """Whether a checker learns from its code: of attributes, or that it yields."""
    if isinstance(function, ast.AsyncFunctionDef):
        return any(isinstance(node, ast.Yield) for node in ast.walk(function))
    return function.name == "__init__"


def _used(statement: ast.stmt) -> set[str]:
    used = set()
    for node in ast.walk(statement):
        if type(node) is ast.Name and type(node.ctx) is ast.Load:
            used.add(node.id)
        elif type(node) is ast.Constant and " " not in str(node.value):
            used.update(re.findall(r"\w+", str(node.value)))  # A quoted name.
    return used


def _defined(statement: ast.stmt) -> str:
    match statement:
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name
    return getattr(statement, "name", "")


def _drop_helpers(tree: ast.Module) -> set[str]:
    """Drops private definitions that the others do not need. Gives the names in use."""
    helpers = {s: n for s in tree.body if re.match("_[^_]", n := _defined(s))}
    used: set[str] = set()
    needed = [statement for statement in tree.body if statement not in helpers]
    while needed:
        used.update(*map(_used, needed))
        needed = [statement for statement, name in helpers.items() if name in used]
        helpers = {s: name for s, name in helpers.items() if name not in used}
    tree.body = [statement for statement in tree.body if statement not in helpers]
    return used


def _leave_untyped(tree: ast.Module, used: set[str]) -> None:
    """Declares the names of inner modules in place of importing them."""
    names = []
    for node in ast.walk(tree):
        if type(node) is ast.ImportFrom and _INNER.search(node.module or ""):
            names += [alias.asname or alias.name for alias in node.names]
            node.names = []
    if lines := [f"{name}: Incomplete" for name in names if name in used]:
        source = "\n".join(["from _typeshed import Incomplete", *lines])
        after = max(i for i, s in enumerate(tree.body) if type(s) is ast.ImportFrom) + 1
        tree.body[after:after] = ast.parse(source).body
        used.add("Incomplete")


def _drop_imports(
    scope: ast.Module | ast.If, used: set[str]
) -> Iterator[ast.ImportFrom]:
    """Keeps those that are used or handed on, and gives the `from` imports of them."""
    for node in scope.body:
        if isinstance(node, ast.If):
            yield from _drop_imports(node, used)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            node.names = [
                alias
                for alias in node.names
                if alias.asname == alias.name
                or (alias.asname or alias.name).partition(".")[0] in used
            ]
            if node.names and isinstance(node, ast.ImportFrom):
                yield node
    scope.body = [s for s in scope.body if getattr(s, "names", True)] or [ast.Pass()]
