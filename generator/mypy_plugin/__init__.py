"""A mypy plugin for what stubs cannot say: `plugins = generator.mypy_plugin`.

It knows a message only by its stub's `__checks__`, which `model/stub_facts.py` writes. It
imports neither the package nor protobuf, and passes over a class without one.
"""

from collections.abc import Callable
from functools import partial

from mypy import errorcodes
from mypy.nodes import ARG_NAMED, ARG_POS, Expression, TypeInfo
from mypy.plugin import AttributeContext, FunctionContext, MethodContext, Plugin
from mypy.types import Type

from .. import __version__ as __version__  # mypy drops its cache when this changes.
from . import path_calls
from .calls import Argument, Call
from .facts import MessageFacts, Setter, facts_of
from .migrations import allow_deprecations
from .paths import message_class

_Context = FunctionContext | MethodContext
_Hook = Callable[[_Context], Type]


_TAKE_TWO_MESSAGES = ("diff", "overlay", "changed_fields", "update_fields")


def _require_one_class(function: str, context: _Context) -> None:
    """By their signatures alone, any two messages would do, as both are a `Message`."""
    match [message_class(types[0]) for types in context.arg_types[:2] if types]:
        case [TypeInfo() as first, TypeInfo() as second] if first is not second:
            names = f'"{first.name}" and "{second.name}"'
            if first.name == second.name:
                names = f'"{first.fullname}" and "{second.fullname}"'
            text = f'"{function}" takes two messages of one class, not {names}'
            context.api.fail(text, context.args[1][0], code=errorcodes.ARG_TYPE)


class _Checks(Plugin):
    leaves_to_run_time = False

    def get_function_hook(self, fullname: str) -> _Hook | None:
        module, _, function = fullname.rpartition(".")
        is_support = ".protobuilders." in f"{module}."
        if is_support and function == "migration":
            return allow_deprecations
        if is_support and function in (*_TAKE_TWO_MESSAGES, *path_calls.FUNCTIONS):
            return partial(self._function, function)
        facts = self._facts(fullname)
        return partial(self._keywords, facts) if facts else None

    def get_method_hook(self, fullname: str) -> _Hook | None:
        owner, _, method = fullname.rpartition(".")
        if not owner.endswith(".Builder"):
            return self.get_function_hook(owner) if method == "replace" else None
        facts = self._facts(owner.removesuffix(".Builder"))
        if facts and method in facts.setters:
            return partial(self._setter, facts, facts.setters[method])
        return None

    def get_class_attribute_hook(
        self, fullname: str
    ) -> Callable[[AttributeContext], Type] | None:
        enum, _, member = fullname.rpartition(".")
        symbol = self.lookup_fully_qualified(enum)
        if not (symbol and isinstance(symbol.node, TypeInfo) and symbol.node.is_enum):
            return None
        facts = facts_of(symbol.node)
        if facts and member in facts.fields:
            return partial(self._member, facts, member)
        return None

    def _member(
        self, facts: MessageFacts, name: str, context: AttributeContext
    ) -> Type:
        if isinstance(context.context, Expression):
            call = Call(context.api, facts, self.leaves_to_run_time)
            call.check_keywords({name: Argument(context.context)})
        return context.default_attr_type

    def _function(self, function: str, context: _Context) -> Type:
        if function in _TAKE_TWO_MESSAGES:
            _require_one_class(function, context)
        if function in path_calls.FUNCTIONS and isinstance(context, FunctionContext):
            return path_calls.check_call(function, context, self.leaves_to_run_time)
        return context.default_return_type

    def _facts(self, fullname: str) -> MessageFacts | None:
        symbol = self.lookup_fully_qualified(fullname)
        node = symbol.node if symbol else None
        return facts_of(node) if isinstance(node, TypeInfo) else None

    def _keywords(self, facts: MessageFacts, context: _Context) -> Type:
        given = {
            name: Argument(values[0], types[0])
            for name, kinds, values, types in zip(
                context.callee_arg_names,
                context.arg_kinds,
                context.args,
                context.arg_types,
                strict=True,
            )
            if name in facts.fields and kinds[:1] == [ARG_NAMED]
        }
        Call(context.api, facts, self.leaves_to_run_time).check_keywords(given)
        return context.default_return_type

    def _setter(self, facts: MessageFacts, setter: Setter, context: _Context) -> Type:
        if context.arg_kinds == [[ARG_POS]] * len(setter.takes):
            given = [
                Argument(values[0], types[0])
                for values, types in zip(context.args, context.arg_types, strict=True)
            ]
            call = Call(context.api, facts, self.leaves_to_run_time)
            call.check_setter(setter, given)
        return context.default_return_type


class _ChecksBeforeRunning(_Checks):
    leaves_to_run_time = True


def plugin(version: str) -> type[Plugin]:
    return _Checks


def before_running(version: str) -> type[Plugin]:
    """The plugin for our commands, which leaves out declared rules and deprecations.

    The commands report those after they have run the config, when its values are known.
    Disabling the error codes would instead make users' `type: ignore` comments unused.
    """
    return _ChecksBeforeRunning
