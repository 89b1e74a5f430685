"""Links the classes of a generated module to their descriptors."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from operator import attrgetter
from types import FunctionType
from typing import TYPE_CHECKING, Any, TypeVar

from .._loading import import_for_annotations, import_module
from .._protobuf import is_map_entry
from .._protobuf.types import EnumDescriptor, MessageDescriptor
from .._reflect.fields import members_of
from .._reflect.registry import registry_for
from .field_access import access_of
from .message import Message
from .message_types import MessageType
from .storage import declare_attributes


def bind(
    namespace: dict[str, object],
    file: str,
    renames: Mapping[str, str] | None = None,
    package: str = "",
    imports: dict[str, str] | None = None,
) -> None:
    """Completes the classes in a generated module. The module calls this at its end.

    `renames` has the Python names that differ from the proto names, by full name.
    `package` leads from the module's parent to the public package, if they differ.
    `imports` has the `module:class` of each name that only annotations use.
    """
    registry = registry_for(str(namespace["__name__"]))
    registry.renames.update(renames or {})
    parent = str(namespace["__name__"]).rpartition(".")[0]
    package = f"{parent}.{package}" if package else parent
    if package != parent:
        import_module(
            package
        )  # cloudpickle looks for a class's module in `sys.modules`.
    found: dict[str, type] = {}

    def visit(
        scope: Mapping[str, Any], descriptor: MessageDescriptor | EnumDescriptor
    ) -> Any:
        cls = found[descriptor.full_name] = scope[registry.python_name(descriptor)]
        make_public(cls, package)
        return cls

    def visit_extensions(scope: Mapping[str, object]) -> None:
        for value in scope.values():
            if bind_extension := getattr(type(value), "__bind__", None):
                bind_extension(value, registry.descriptors)

    def visit_message(
        scope: Mapping[str, object], descriptor: MessageDescriptor
    ) -> None:
        cls = visit(scope, descriptor)
        make_public(cls.Builder, package)
        cls.DESCRIPTOR = descriptor
        declare_attributes(descriptor)
        cls.__type__ = cls.Builder.__type__ = MessageType(cls, descriptor)
        # Not on `Message`, where a checker would let any keyword through.
        cls.replace = _replace_method(cls.__type__)
        cls.__signature__ = CONSTRUCTOR
        # Python would bind these class methods anew for each call.
        cls.new_builder, cls.from_bytes = cls.new_builder, cls.from_bytes
        if descriptor.extensions:
            visit_extensions(vars(cls))
        for enum in descriptor.enum_types:
            visit(vars(cls), enum)
        for nested in descriptor.nested_types:
            if not is_map_entry(nested):
                visit_message(vars(cls), nested)

    descriptor = registry.load_file(file)
    for enum in descriptor.enum_types_by_name.values():
        visit(namespace, enum)
    for message in descriptor.message_types_by_name.values():
        visit_message(namespace, message)
    if descriptor.extensions_by_name:
        visit_extensions(namespace)
    # Published together: another thread may look a class up during this import.
    registry.classes.update(found)
    if imports:
        import_for_annotations(namespace, imports)


def make_public(cls: type, module: str) -> None:
    """Makes tracebacks and pickles name `module`, and never a private one."""
    cls.__module__ = module
    # They are for checkers, and `get_type_hints` would look their names up there.
    cls.__annotations__ = {}


Class = TypeVar("Class", bound=type)


def attribute(path: str) -> Callable[[Callable[..., object]], property]:
    """`property` for a getter that returns `self.<path>`, which it reads from C."""

    def decorate(getter: Callable[..., object]) -> property:
        fast = property(attrgetter(path))
        fast.__doc__ = getter.__doc__
        return fast

    return decorate


def completes_builder(cls: Class) -> Class:
    """Gives a message's `Builder` the message's accessors, and docstrings.

    To keep generated code short, only the first mutator of a field has a docstring in
    the source. The mutators after it get its first line, the field's declaration.
    """
    builder = vars(cls)["Builder"]
    builder.__doc__ = f"A mutable draft of `{cls.__qualname__}`."
    own = vars(builder)
    declaration = None
    for member in own.values():
        if type(member) is FunctionType:
            if member.__doc__:
                declaration = member.__doc__.partition("\n")[0]
            else:
                member.__doc__ = declaration
    for name, member in vars(cls).items():
        if type(member) not in (property, FunctionType):
            continue
        if name in own:
            own[name].__doc__ = member.__doc__
        else:
            setattr(builder, name, member)
    return cls


if TYPE_CHECKING:
    from inspect import Signature


def _signature(kind: MessageType, *, is_method: bool) -> Signature:
    from inspect import Parameter, Signature

    parameters = []
    for field in members_of(kind.descriptor).fields:
        if field.is_extension:
            continue
        default: object = None
        if is_method:
            default = ...  # It stays as it is.
        elif field.required:
            default = Parameter.empty
        elif not field.has_presence:
            default = {} if field.key else access_of(field).get(kind.raw())
        name = kind.python_names[field.name]
        parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=default))
    this = "self"
    while this in kind.python_names.values():
        this = f"_{this}"
    return Signature(
        [Parameter(this, Parameter.POSITIONAL_ONLY)] * is_method + parameters
    )


class _ConstructorSignature:
    def __get__(self, instance: object, owner: type[Message]) -> Signature:
        return _signature(owner.__type__, is_method=False)


CONSTRUCTOR = _ConstructorSignature()


class _ReplaceSignature:
    """What `inspect.signature` finds behind a class's `replace`."""

    def __init__(self, kind: MessageType) -> None:
        self._kind = kind

    @property
    def __signature__(self) -> Signature:
        return _signature(self._kind, is_method=True)


def _replace_method(kind: MessageType) -> object:
    def replace(self, /, **changes):  # type: ignore[no-untyped-def]
        """A copy in which each named field is replaced whole."""
        return self.__replace__(**changes)

    replace.__qualname__ = f"{kind.cls.__qualname__}.replace"
    vars(replace)["__wrapped__"] = _ReplaceSignature(kind)
    return replace
