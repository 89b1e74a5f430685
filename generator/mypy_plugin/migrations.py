"""Lets a `@migration` function use what is deprecated, since replacing that is its job."""

from mypy.checker import TypeChecker
from mypy.errorcodes import DEPRECATED
from mypy.nodes import Decorator
from mypy.plugin import FunctionContext, MethodContext
from mypy.types import Type


def allow_deprecations(context: FunctionContext | MethodContext) -> Type:
    """The hook for the call `migration(T)`."""
    checker = context.api
    assert isinstance(checker, TypeChecker)
    for node in checker.tree.defs:
        if isinstance(node, Decorator) and context.context in node.decorators:
            last = node.func.end_line or node.line
            _ignore_deprecations(checker, range(node.line, last + 1))
    return context.default_return_type


def _ignore_deprecations(checker: TypeChecker, lines: range) -> None:
    """mypy may check a function's body before or after its decorators."""
    errors, file = checker.errors, checker.errors.file
    found = errors.error_info_map.get(file, [])
    found[:] = [e for e in found if not (e.code == DEPRECATED and e.line in lines)]
    if not found:
        errors.error_info_map.pop(file, None)
    ignored = errors.ignored_lines.setdefault(file, {})
    for line in lines:
        if ignored.get(line) != []:  # An empty list already ignores every code.
            ignored[line] = [*{*ignored.get(line, ()), DEPRECATED.code}]
        errors.used_ignored_lines[file][line].append(DEPRECATED.code)
