"""Reads what users need of the support code from its source, so it is written once."""

import ast
import functools
import inspect
import re
from typing import NamedTuple

from ..model.signatures import THIS, Method, Parameter, with_marks
from ..model.symbols import NONE, verbatim
from ..resources import RUNTIME
from .layout import UniqueNames, slug

# Types that signatures name, although nobody has to import them.
_CLIENTS = "Client AsyncClient Servicer AsyncServicer"
_ALSO = f"Readable Writable Pb2Message {_CLIENTS}".split()
# The page's sections. A public name that is not here goes to the last, or to gRPC's.
_RPC, _OTHER = "gRPC, in protobuilders.rpc", "Other names"
_TOPICS = {
    "Messages and builders": "Message Builder DecodeError UninitializedError",
    "Config files": "load save to_source",
    "Differences and overlays": "diff Change overlay",
    "Paths": "get_path set_path clear_path override find_all edit_all",
    "Rules and policies": "validate violations Violation ValidationError policy Policy",
    "Field masks": "changed_fields update_fields select_fields",
    "Fields by name": "get_field has_field list_fields which_oneof set_field"
    " add_repeated_field set_repeated_field clear_field clear_oneof to_array",
    "Extensions and options": "get_extension has_extension set_extension add_extension"
    " clear_extension get_option Extension RepeatedExtension",
    "Unknown fields": "unknown_fields set_unknown_fields merge_unknown_fields"
    " discard_unknown_fields",
    "Types in signatures": "Repeated ListLike NumberArray JsonValue Readable Writable Pb2Message",
    _RPC: _CLIENTS,
    _OTHER: "",
}
_WIDTH = 88
_SPECIAL_METHODS = ("__init__", "__iter__", "__aiter__", "__await__")


class Definition(NamedTuple):
    doc: str
    code: str
    methods: tuple[Method, ...] = ()


@functools.cache
def _module(name: str) -> ast.Module:
    path = RUNTIME.joinpath(*name.split("."))
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    return ast.parse(path.read_bytes())


def _parameters(node: ast.arguments) -> tuple[Parameter, ...]:
    def one(arg: ast.arg, default: ast.expr | None, stars: str = "") -> Parameter:
        return Parameter(
            stars + arg.arg,
            verbatim(ast.unparse(arg.annotation)) if arg.annotation else None,
            (
                "positional"
                if arg in node.posonlyargs
                else "either" if arg in node.args else "keyword"
            ),
            ast.unparse(default) if default else "",
        )

    leading = [*node.posonlyargs, *node.args]
    defaults = [*[None] * (len(leading) - len(node.defaults)), *node.defaults]
    return (
        *map(one, leading, defaults),
        *([one(node.vararg, None, "*")] if node.vararg else []),
        *map(one, node.kwonlyargs, node.kw_defaults),
        *([one(node.kwarg, None, "**")] if node.kwarg else []),
    )


def _method(node: ast.FunctionDef | ast.AsyncFunctionDef) -> Method:
    decorators = [ast.unparse(decorator) for decorator in node.decorator_list]
    return Method(
        node.name,
        _parameters(node.args),
        verbatim(ast.unparse(node.returns)) if node.returns else NONE,
        ast.get_docstring(node) or "",
        is_property="property" in decorators,
        is_classmethod="classmethod" in decorators,
        is_async=isinstance(node, ast.AsyncFunctionDef),
    )


def _class(module: str, node: ast.ClassDef) -> Definition:
    methods = [
        _method(member)
        for member in node.body
        if isinstance(member, ast.FunctionDef | ast.AsyncFunctionDef)
        and (member.name[0] != "_" or member.name in _SPECIAL_METHODS)
    ]
    attributes = [
        Method(
            name,
            (THIS,),
            verbatim(ast.unparse(member.annotation)),
            _docstring(following),
            is_property=True,
        )
        for member, following in _with_next(node.body)
        if isinstance(member, ast.AnnAssign)
        and not (name := ast.unparse(member.target)).startswith("_")
    ]
    bases = []
    for base in map(ast.unparse, node.bases):
        if base.startswith("_"):
            methods += definition(module, base).methods
        else:
            bases.append(base)
    code = f"class {node.name}({', '.join(bases)})" if bases else ""
    doc = ast.get_docstring(node) or ""
    return Definition(doc, code, (*attributes, *methods))


def _function(module: ast.Module, name: str) -> Definition:
    """With overloads, those are its signatures and the last one has its docstring."""
    nodes = [
        n for n in module.body if isinstance(n, ast.FunctionDef) and n.name == name
    ]
    lines = []
    for method in map(_method, nodes[:-1] or nodes):
        parts = [p.text(lambda type: type.name) for p in with_marks(method.parameters)]
        line = f"def {name}({', '.join(parts)}) -> {method.returns.name}"
        if len(line) > _WIDTH:
            inside = "".join(f"    {part},\n" for part in parts)
            line = f"def {name}(\n{inside}) -> {method.returns.name}"
        lines.append(line)
    return Definition(_method(nodes[-1]).summary, "\n".join(lines))


def _imported(module: str, statement: ast.ImportFrom) -> str:
    parts = module.split(".") if module else []
    up = statement.level - RUNTIME.joinpath(*parts).is_dir()
    return ".".join([*parts[: len(parts) - up], statement.module or ""]).strip(".")


@functools.cache
def definition(module: str, name: str) -> Definition:
    """`module` is relative to the support package. Its imports are followed."""
    for node, following in _with_next(_module(module).body):
        match node:
            case ast.ClassDef() if node.name == name:
                return _class(module, node)
            case ast.FunctionDef() if node.name == name:
                return _function(_module(module), name)
            case ast.AnnAssign(ast.Name(id), _, ast.expr() as value) if id == name:
                code = f"{name} = {ast.unparse(value)}"
                return Definition(_docstring(following), code)
    for statement in ast.walk(_module(module)):
        if isinstance(statement, ast.ImportFrom) and statement.level:
            for alias in statement.names:
                if (alias.asname or alias.name) == name:
                    return definition(_imported(module, statement), alias.name)
    raise LookupError(f"the support code does not define {name}")


def _with_next(body: list[ast.stmt]) -> list[tuple[ast.stmt, ast.stmt | None]]:
    """An assignment's docstring is the statement after it."""
    return list(zip(body, [*body[1:], None], strict=True))


def _docstring(node: ast.stmt | None) -> str:
    match node:
        case ast.Expr(ast.Constant(str() as text)):
            return inspect.cleandoc(text)
    return ""


def _exported(module: str) -> list[str]:
    return next(
        list(ast.literal_eval(node.value))
        for node in _module(module).body
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__"
    )


@functools.cache
def homes() -> dict[str, str]:
    """The module in which to look for each documented name."""
    found = {name: module for module in ("", "rpc") for name in _exported(module)}
    for path in sorted(RUNTIME.rglob("*.py")):
        module = ".".join(path.relative_to(RUNTIME).with_suffix("").parts)
        for name in re.findall(r"^class (\w+)", path.read_text("utf-8"), re.M):
            if name in _ALSO:
                found.setdefault(name, module)
    return found


def topics() -> dict[str, list[str]]:
    left = dict(homes())
    found = {
        topic: [name for name in names.split() if left.pop(name, None) is not None]
        for topic, names in _TOPICS.items()
    }
    for name, module in left.items():
        found[_RPC if module == "rpc" else _OTHER].append(name)
    return {topic: names for topic, names in found.items() if names}


@functools.cache
def anchors() -> dict[str, str]:
    taken = UniqueNames(map(slug, _TOPICS))
    return {n: taken.take(slug(n)) for names in topics().values() for n in names}
