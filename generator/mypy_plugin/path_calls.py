"""Checks the literal paths in calls of `get_path`, `override`, `update_fields` and the like."""

import re
from collections.abc import Iterator

from mypy import errorcodes, nodes
from mypy.checker import TypeChecker
from mypy.messages import format_type_distinctly
from mypy.nodes import Expression, TypeInfo
from mypy.plugin import FunctionContext
from mypy.subtypes import is_subtype
from mypy.types import Instance, Type, get_proper_type

from ..runtime._errors import did_you_mean
from ..runtime._reflect.path import Path
from . import constants
from .calls import Argument, Call
from .facts import facts_of
from .paths import PathError, Target, follow, message_class

PROTO_PATH = errorcodes.ErrorCode("proto-path", "Check paths into messages", "General")

FUNCTIONS = (
    "get_path",
    "set_path",
    "clear_path",
    "override",
    "update_fields",
    "select_fields",
)
# What a field of each type cannot take in `PATH=VALUE`. Anything else is left to run time.
_MISFITS = {
    "int": (r"[A-Za-z][\w ]*|-?\d*\.\d*[1-9]\d*", "an integer"),
    "float": (r"(?i)(?!inf|nan)[a-z][\w ]*", "a number"),
    "bool": (r"(?i)(?!(true|false|yes|no|on|off|y|n)$)[\w.]+", "true or false"),
}


def check_call(
    function: str, context: FunctionContext, leaves_to_run_time: bool
) -> Type:
    """Reports what is wrong with the call, and returns its type."""
    arguments = [given[0] if given else None for given in context.args]
    is_plain = all(
        len(kinds) == 1 and not kinds[0].is_star() for kinds in context.arg_kinds
    )
    root = message_class(context.arg_types[0][0]) if is_plain else None
    if not (root and (last := arguments[-1]) and (second := arguments[1])):
        return context.default_return_type
    assert isinstance(context.api, TypeChecker)
    paths = _PathChecker(context.api, root, leaves_to_run_time)
    if function == "override":
        paths.assignments(last)
    elif function.endswith("_fields"):
        paths.mask(last)
    elif target := paths.path(second):
        if function == "get_path":
            return target.reads
        if function == "set_path":
            paths.value(target, last)
    return context.default_return_type


def _elements(given: Expression) -> list[Expression]:
    return given.items if isinstance(given, nodes.ListExpr | nodes.TupleExpr) else []


class _PathChecker:
    def __init__(
        self, checker: TypeChecker, root: TypeInfo, leaves_to_run_time: bool
    ) -> None:
        self._checker, self._root = checker, root
        self._leaves_to_run_time = leaves_to_run_time

    def _fail(self, text: str, at: Expression) -> None:
        self._checker.fail(text, at, code=PROTO_PATH)

    def _text(self, given: Expression) -> str | None:
        value = constants.constant(given, self._checker.tree.fullname)
        return value if isinstance(value, str) else None

    def _follow(self, path: Path, at: Expression) -> Target | None:
        visited: list[TypeInfo] = []
        try:
            return follow(self._root, path, visited)
        except PathError as error:
            self._fail(str(error), at)
            return None
        finally:
            # So that mypy's cache and its daemon look again when one of these changes.
            tree, scope = self._checker.tree, self._checker.tscope.current_target()
            for cls in visited:
                self._checker.module_refs.add(cls.module_name)
                tree.plugin_deps.setdefault(f"<{cls.fullname}[wildcard]>", set()).add(
                    scope
                )
                tree.plugin_deps.setdefault(f"<{cls.fullname}.__init__>", set()).add(
                    scope
                )

    def path(self, given: Expression) -> Target | None:
        if (text := self._text(given)) is None:
            return None
        try:
            path = Path.parse(text)
        except ValueError:  # Its own message would quote keys, which may be secret.
            self._fail(
                'Not a path: expected .name, [index], ["key"] or [name="value"]', given
            )
            return None
        return self._follow(path, given)

    def value(self, target: Target, given: Expression) -> None:
        """Checks a value as the field's setter would."""
        if not (target.accepts and target.owner):
            return
        found = self._checker.get_expression_type(given, target.accepts)
        if not is_subtype(found, target.accepts):
            got, wanted = format_type_distinctly(
                found, target.accepts, options=self._checker.options
            )
            text = f'"{target.owner.name}.{target.keyword}" takes {wanted}, not {got}'
            self._checker.fail(text, given, code=errorcodes.ARG_TYPE)
        elif (facts := facts_of(target.owner)) and target.keyword in facts.fields:
            call = Call(self._checker, facts, self._leaves_to_run_time)
            if target.is_element:
                call.check_element(target.keyword, Argument(given, found))
            else:
                call.check_keywords({target.keyword: Argument(given, found)})

    def assignments(self, given: Expression) -> None:
        if isinstance(given, nodes.DictExpr):
            for key, value in given.items:
                if key and (target := self.path(key)):
                    self.value(target, value)
        for item in _elements(given):
            if text := self._text(item):
                self._assignment(text, item, is_whole=True)
            elif start := _start_of_f_string(item):
                self._assignment(start, item, is_whole=False)

    def _assignment(self, text: str, at: Expression, *, is_whole: bool) -> None:
        try:
            path, end = Path.parse_start(text)
        except ValueError:
            path, end = Path(), 0
        sign, equals, value = text[end:].partition("=")
        if not (path and equals and sign in ("", "+")):
            if is_whole:
                self._fail("Expected PATH=VALUE or PATH+=VALUE", at)
        elif (target := self._follow(path, at)) and is_whole and not sign:
            for problem in _misfits(target, value):
                self._checker.fail(problem, at, code=errorcodes.ARG_TYPE)

    def mask(self, given: Expression) -> None:
        if isinstance(given, nodes.CallExpr) and given.arg_names == ["paths"]:
            given = given.args[0]  # FieldMask(paths=[...])
        for item in _elements(given):
            if (text := self._text(item)) not in (None, "*"):
                self._mask_path(str(text), item)

    def _mask_path(self, text: str, at: Expression) -> None:
        if not re.fullmatch(r"\w+(\.\w+)*", text):
            self._fail("A mask's path is field names joined by dots", at)
        elif (target := self._follow(Path(text.split(".")), at)) and target.is_oneof:
            self._fail(f'"{target.keyword}" is a oneof; name one of its members', at)


def _start_of_f_string(given: Expression) -> str:
    """The text before the first `{`. mypy turns an f-string into a call of `"".join`."""
    match given:
        case nodes.CallExpr(
            callee=nodes.MemberExpr(expr=nodes.StrExpr(value=""), name="join"),
            args=[nodes.ListExpr(items=[nodes.StrExpr(value=start), *_])],
        ):
            return start
    return ""


def _misfits(target: Target, text: str) -> Iterator[str]:
    """What is certainly wrong with the text of a scalar. It is not quoted: it may be secret."""
    reads = get_proper_type(target.reads)
    if not (isinstance(reads, Instance) and target.owner) or text.lower() == "null":
        return
    subject = f'"{target.owner.name}.{target.keyword}"'
    if reads.type.is_enum and text.isidentifier():
        members = reads.type.enum_members
        # A value that Python reserves has gained an underscore, or an `x` before it.
        names = {
            name.lower().rstrip("_")
            for each in members
            for name in (each, each[1:] * each.startswith("x_"))
        }
        if text.lower().rstrip("_") not in names:
            hint = did_you_mean(text, members).replace("'", '"')
            yield f'{subject} takes a value of "{reads.type.name}"{hint}'
    elif misfit := _MISFITS.get(reads.type.fullname.removeprefix("builtins.")):
        if re.fullmatch(misfit[0], text):
            yield f"{subject} takes {misfit[1]}"
