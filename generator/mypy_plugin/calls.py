"""Checks the arguments of one call of a constructor, `replace` or a setter."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mypy import errorcodes, nodes
from mypy.checker import TypeChecker
from mypy.nodes import Expression
from mypy.plugin import CheckerPluginInterface
from mypy.types import Type

from . import constants
from .facts import Facts, MessageFacts, Setter

PROTO_RULE = errorcodes.ErrorCode(
    "proto-rule", "Check literals against the rules that a schema declares", "General"
)


class Argument(NamedTuple):
    """An expression in a call, and its type."""

    expression: Expression
    type: Type | None = None  # mypy gives none for the parts of a list or dict


class Call:
    """Reports the certain mistakes in the arguments for one message's fields."""

    def __init__(
        self, api: CheckerPluginInterface, facts: MessageFacts, leaves_to_run_time: bool
    ) -> None:
        assert isinstance(api, TypeChecker)
        self._checker, self._facts = api, facts
        self._leaves_to_run_time = leaves_to_run_time
        # mypy's daemon looks at a call again only when something that it uses changes.
        users = api.tree.plugin_deps.setdefault(f"<{facts.source}>", set())
        users.add(api.tscope.current_target())

    def check_keywords(self, given: dict[str, Argument]) -> None:
        members: dict[str, str] = {}
        for keyword, argument in sorted(given.items(), key=_position):
            facts = self._facts.fields[keyword]
            self._whole(self._subject(keyword), facts, argument)
            if "deprecated" in facts:
                self._deprecated(facts["deprecated"], argument)
            if "oneof" in facts and self._is_set(argument):
                first = members.setdefault(facts["oneof"], keyword)
                if first != keyword:
                    self._checker.fail(
                        f'"{first}" and "{keyword}" are both in oneof'
                        f' "{facts["oneof"]}" of "{self._facts.name}"; give only one',
                        argument.expression,
                        code=errorcodes.CALL_ARG,
                    )

    def check_element(self, keyword: str, given: Argument) -> None:
        if "type" in (facts := self._facts.fields[keyword]):
            self._parts(self._subject(keyword), facts, [], [given])

    def check_setter(self, setter: Setter, given: list[Argument]) -> None:
        facts = self._facts.fields[setter.keyword]
        subject = self._subject(setter.keyword)
        if setter.role == "merge":  # A zero that is merged changes nothing.
            facts = facts | {"zero_passes": True}
        elif setter.role != "set":  # The list or map may hold more.
            facts = facts | {"length": {}}
        for takes, argument in zip(setter.takes, given, strict=True):
            if takes == "whole" or setter.role == "merge":
                self._whole(subject, facts, argument)
            elif takes == "item":
                self._parts(subject, facts, [], [argument])
            elif takes == "key":
                self._parts(subject, facts, [argument], [])

    def _subject(self, keyword: str) -> str:
        return f'"{self._facts.name}.{keyword}"'

    def _whole(self, subject: str, facts: Facts, argument: Argument) -> None:
        kind, display = facts.get("type"), argument.expression
        if kind == "repeated" and isinstance(display, nodes.ListExpr | nodes.TupleExpr):
            self._parts(subject, facts, [], map(Argument, display.items))
            count = len(display.items)
            if any(isinstance(item, nodes.StarExpr) for item in display.items):
                return
        elif kind == "map" and isinstance(display, nodes.DictExpr):
            keys = [Argument(key) for key, _ in display.items if key]
            values = [Argument(value) for key, value in display.items if key]
            self._parts(subject, facts, keys, values)
            count = len({self._constant(key) for key in keys} - {None})
            if count != len(display.items):
                return
        else:
            return self._value(subject, facts, argument)
        self._broken(subject, constants.wrong_length(count, facts), display)

    def _parts(
        self,
        subject: str,
        facts: Facts,
        keys: Iterable[Argument],
        values: Iterable[Argument],
    ) -> None:
        each = "A value" if facts["type"] == "map" else "An item"
        for key in keys if "keys" in facts else ():
            self._value(f"A key of {subject}", facts["keys"], key)
        for value in values if "values" in facts else ():
            self._value(f"{each} of {subject}", facts["values"], value)

    def _value(self, subject: str, facts: Facts, argument: Argument) -> None:
        value = self._constant(argument)
        if isinstance(value, bool) or (
            argument.type is not None and constants.is_bool(argument.type)
        ):
            problem = "takes a number, not a bool" * constants.is_number(facts)
        elif value is not None and constants.is_of_type(value, facts):
            problem = constants.overflow(value, facts) or ""
            if not problem:
                broken = constants.broken_rules(value, facts)
                self._broken(subject, broken, argument.expression)
        else:
            return
        if problem:
            text = f"{subject} {problem}"
            self._checker.fail(text, argument.expression, code=errorcodes.ARG_TYPE)

    def _constant(self, argument: Argument) -> constants.Constant | None:
        return constants.constant(argument.expression, self._checker.tree.fullname)

    def _is_set(self, argument: Argument) -> bool:
        if self._checker.options.strict_optional and argument.type is not None:
            return constants.is_never_none(argument.type)
        return self._constant(argument) is not None

    def _broken(self, subject: str, problems: Iterable[str], at: Expression) -> None:
        # Even a disabled error would sway mypy's choice among overloads around the call.
        if PROTO_RULE not in self._checker.options.disabled_error_codes:
            for problem in problems:
                if self._is_wanted(PROTO_RULE, at):
                    self._checker.fail(f"{subject} {problem}", at, code=PROTO_RULE)

    def _deprecated(self, full_name: str, argument: Argument) -> None:
        at, text = argument.expression, f"{full_name} is deprecated"
        if argument.type is not None and constants.is_none(argument.type):
            return  # It clears the field.
        if self._is_ignored(errorcodes.DEPRECATED, at) or not (
            self._leaves_to_run_time
            or any(_matches(p, text) for p in _filters(self._checker.tree.defs))
        ):
            as_note = self._checker.options.report_deprecated_as_note
            report = self._checker.msg.note if as_note else self._checker.msg.fail
            report(text, at, code=errorcodes.DEPRECATED)

    def _is_wanted(self, code: errorcodes.ErrorCode, at: Expression) -> bool:
        return not self._leaves_to_run_time or self._is_ignored(code, at)

    def _is_ignored(self, code: errorcodes.ErrorCode, at: Expression) -> bool:
        """Whether a `type: ignore` awaits the error, and would be unused without it."""
        ignored = self._checker.tree.ignored_lines
        lines = range(at.line, (at.end_line or at.line) + 1)
        return any(
            not ignored[line] or code.code in ignored[line]
            for line in lines
            if line in ignored
        )


def _position(item: tuple[str, Argument]) -> tuple[int, int]:
    return item[1].expression.line, item[1].expression.column


def _filters(statements: list[nodes.Statement]) -> Iterator[str]:
    """The messages that a module tells `warnings.filterwarnings` to ignore."""
    for statement in statements:
        match statement:
            case nodes.WithStmt():
                yield from _filters(statement.body.body)
            case nodes.ExpressionStmt(expr=nodes.CallExpr() as call):
                if getattr(call.callee, "fullname", "") == "warnings.filterwarnings":
                    match call.args:
                        case [
                            nodes.StrExpr(value="ignore"),
                            nodes.StrExpr() as text,
                            *_,
                        ]:
                            yield text.value


def _matches(pattern: str, text: str) -> bool:
    try:
        return re.match(pattern, text, re.IGNORECASE) is not None
    except re.error:
        return False
