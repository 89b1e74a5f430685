"""Reads what users need of the support code from its source, so it is written once."""

import ast
import functools
import inspect
from itertools import pairwise
from typing import NamedTuple

from ..model.signatures import THIS, Method, Parameter, with_marks
from ..model.symbols import NONE, verbatim
from ..runtime_source import (
    config_tool_names,
    docstring_in,
    exported,
    find,
    public_names,
)
from .layout import UniqueNames, slug

_CLIENTS = "Client AsyncClient Servicer AsyncServicer"
# Types that signatures name, although nobody has to import them.
_ALSO = dict.fromkeys(["Readable", "Writable"], "_typing")
_ALSO |= dict.fromkeys(_CLIENTS.split(), "_grpc")
# The page's sections. A public name that is not here goes to the last, or to gRPC's.
_RPC, _OTHER = "gRPC, in protobuilders.rpc", "Other names"
_TOPICS = {
    "Messages and builders": "Message Builder DecodeError UninitializedError",
    "Config files": "load save to_source",
    "Differences and overlays": "diff Change overlay",
    "Paths": "get_path set_path clear_path override find_all edit_all",
    "Rules and policies": "validate violations Violation ValidationError policy Policy migration",
    "Field masks": "changed_fields update_fields select_fields",
    "Fields by name": "get_field has_field list_fields which_oneof set_field"
    " add_repeated_field set_repeated_field clear_field clear_oneof to_array",
    "Extensions and options": "get_extension has_extension set_extension add_extension"
    " clear_extension get_option Extension RepeatedExtension",
    "Unknown fields": "unknown_fields set_unknown_fields merge_unknown_fields"
    " discard_unknown_fields",
    "Types in signatures": "Repeated ListLike NumberArray JsonValue AnyMessage"
    " IntLike FloatLike BoolLike BytesLike NumpyScalar Readable Writable Pb2Message"
    " GeneratedMessage",
    _RPC: _CLIENTS,
    _OTHER: "",
}
_WIDTH = 88
_SPECIAL_METHODS = ("__init__", "__iter__", "__aiter__", "__await__")


class Definition(NamedTuple):
    """What the reference shows of one public class, function or type alias."""

    doc: str
    code: str
    methods: tuple[Method, ...] = ()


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
            inspect.cleandoc(docstring_in(following)),
            is_property=True,
        )
        for member, following in pairwise([*node.body, node])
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


def _function(node: ast.FunctionDef) -> Definition:
    method = _method(node)
    parts = [p.text(lambda type: type.name) for p in with_marks(method.parameters)]
    line = f"def {node.name}({', '.join(parts)}) -> {method.returns.name}"
    if len(line) > _WIDTH:
        inside = "".join(f"    {part},\n" for part in parts)
        line = f"def {node.name}(\n{inside}) -> {method.returns.name}"
    return Definition(method.summary, line)


@functools.cache
def definition(module: str, name: str) -> Definition:
    """What the page shows of a name. `module` is relative to the support package."""
    found = find(module, name)
    match found.statements if found else []:
        case [ast.ClassDef() as node] if found:
            return _class(found.module, node)
        case [ast.FunctionDef() as node]:
            return _function(node)
        case [ast.AnnAssign(value=ast.expr() as value), *rest]:
            doc = inspect.cleandoc("".join(map(docstring_in, rest)))
            return Definition(doc, f"{name} = {ast.unparse(value)}")
    raise LookupError(f"the support code does not define {name}")


@functools.cache
def homes() -> dict[str, str]:
    """The module in which to look for each documented name."""
    return public_names() | dict.fromkeys(exported("rpc"), "rpc") | _ALSO


def topics(config_tools: bool = True) -> dict[str, list[str]]:
    left_out = () if config_tools else config_tool_names()
    left = {name: module for name, module in homes().items() if name not in left_out}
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
