"""A mypy plugin for what stubs cannot say: `plugins = generator.mypy_plugin`.

It knows a message only by its stub's `__checks__`, which `model/stub_facts.py` writes. It
imports neither the package nor protobuf, and passes over a class without one.
"""

from collections.abc import Callable
from functools import partial

from mypy import errorcodes
from mypy.nodes import ARG_NAMED, ARG_POS, TypeInfo
from mypy.plugin import FunctionContext, MethodContext, Plugin
from mypy.types import Instance, Type, get_proper_type

from .. import __version__ as __version__  # mypy drops its cache when this changes.
from .calls import Argument, Call
from .facts import MessageFacts, Setter, facts_of

_Context = FunctionContext | MethodContext
_Hook = Callable[[_Context], Type]


_TAKE_TWO_OF_A_KIND = ("diff", "overlay", "changed_fields", "update_fields")


def _require_one_class(function: str, context: _Context) -> Type:
    """By their signatures alone, any two messages would do, as both are a `Message`."""
    match [get_proper_type(types[0]) for types in context.arg_types[:2] if types]:
        case [Instance(type=first), Instance(type=second)] if first is not second:
            if all(_is_message(info) and info.is_final for info in (first, second)):
                names = f'"{first.name}" and "{second.name}"'
                text = f'"{function}" takes two messages of one class, not {names}'
                context.api.fail(text, context.args[1][0], code=errorcodes.ARG_TYPE)
    return context.default_return_type


def _is_message(info: TypeInfo) -> bool:
    return any(base.name == "Message" for base in info.mro[1:])


class _Checks(Plugin):
    leaves_to_run_time = False

    def get_function_hook(self, fullname: str) -> _Hook | None:
        module, _, function = fullname.rpartition(".")
        if function in _TAKE_TWO_OF_A_KIND and ".protobuilders." in f"{module}.":
            return partial(_require_one_class, function)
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
    """For our commands: without declared rules and deprecated keywords.

    They go on to run the config, which shows its finished message and the warnings that
    it lets through. Disabling the codes would make users' `type: ignore`s unused.
    """
    return _ChecksBeforeRunning
