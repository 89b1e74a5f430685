"""Stubs of the support code, made from its source.

A type checker reads every module that an import names, even inside a function. These
stubs hold only the public declarations, so checking a config reads no file format, no
rule engine and no optional library.
"""

import ast
import copy
import re
from collections import defaultdict
from collections.abc import Iterable

from ..resources import RUNTIME
from ..runtime_source import docstring_in, find

# The source is what people read, so a stub's layout and style are left alone.
_PREAMBLE = "# fmt: off\n# ruff: noqa: I001, PYI001, PYI020, RUF100\n"
# The special methods that matter to a checker. Other private members are left out.
_SPECIAL = {
    f"__{name}__"
    for name in "aiter await contains copy deepcopy hash init iter len next replace".split()
}


class Stubs:
    """Writes stubs one by one. A later one imports what an earlier one has declared."""

    def __init__(self, base: str) -> None:
        self._base = base
        """The `protobuilders` of the extern that has the support code, if one has."""
        self._declared: dict[tuple[str, str], str] = {}

    def write(self, module: str, names: Iterable[str]) -> str:
        """The stub of `module`, with these names and all that their signatures use."""
        exports = sorted(names)
        imports: dict[str, list[str]] = defaultdict(list)
        body: list[ast.stmt] = []
        seen: dict[str, object] = {}

        def add(scope: str, name: str) -> None:
            if not (found := find(scope, name)):
                return
            first, key = found.statements[0], (found.module, found.name)
            is_import = isinstance(first, ast.Import | ast.ImportFrom)
            meaning = is_import or (
                ast.dump(first) if isinstance(first, ast.Assign) else key
            )
            if name in seen:
                assert seen[name] == meaning, f"the runtime has two public {name}"
                return
            seen[name] = meaning
            if is_import:
                source = getattr(first, "module", "")
                imports[source and f"from {source} "].append(name)
            elif key in self._declared:
                imports[f"from {self._source(module, self._declared[key])} "].append(
                    name
                )
            else:
                self._declared[key] = module
                statements = [_declaration(node) for node in found.statements]
                for used in _names_in(statements[0]):
                    add(found.module, used)
                body.extend(statements)

        for name in exports:
            add(module, name)
        lines = [
            f"{start}import {', '.join(sorted(each))}"
            for start, each in imports.items()
        ]
        lines += [f"__all__ = {exports}", *map(ast.unparse, body)]
        return (
            _PREAMBLE
            + re.sub(r"\n(\n    (?:def |async |@))", r"\1", "\n".join(lines))
            + "\n"
        )

    def _source(self, importer: str, module: str) -> str:
        """How one stub names another in an import."""
        if self._base and not module:
            return self._base
        return "." * (1 + importer.count(".") + (RUNTIME / importer).is_dir()) + module


def _declaration(node: ast.stmt) -> ast.stmt:
    """A function without its code, or a class with just its public members."""
    node = copy.copy(node)
    nothing: list[ast.stmt] = [ast.Expr(ast.Constant(...))]
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        node.body = [*filter(docstring_in, node.body[:1])] or nothing
    elif isinstance(node, ast.ClassDef):
        members, is_public = [], True
        for member in node.body:
            if not docstring_in(member):  # A docstring goes with what precedes it.
                target = getattr(member, "target", None)
                name = getattr(member, "name", None) or getattr(target, "id", "_")
                is_public = name in _SPECIAL or not name.startswith("_")
            members += [_declaration(member)] * is_public
        node.body = members or nothing
    return node


def _names_in(statement: ast.stmt) -> list[str]:
    nodes = ast.walk(statement)
    return [
        n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)
    ]
