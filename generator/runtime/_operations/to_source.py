"""`to_source`: a message as the module that a careful person would write."""

from collections.abc import Callable
from datetime import timedelta
from typing import cast

from .._errors import ROOT
from .._files.encode import losses
from .._loading import import_module
from .._messages.codecs import as_message, conversion_to
from .._messages.extensions import Extension
from .._messages.message import Message, require_message
from .._protobuf import is_deprecated
from .._protobuf.types import EnumDescriptor, MessageDescriptor, RawMessage
from .._reflect import writes
from .._reflect.fields import Field, Type, members_of, set_fields
from .._reflect.path import Path
from .._reflect.registry import TYPE_PREFIX, class_of, payload_of, registry_of
from .._reflect.scalars import shortest_float
from .._reflect.well_known import ANY, DURATION, FREE_FORM, TIMESTAMP, WRAPPERS
from .python_code import (
    IGNORE_DEPRECATED,
    INDENT,
    Code,
    Names,
    atom,
    call,
    group,
    literal,
    quoted,
)

# A message this many levels tall gets a variable of its own, which keeps the module
# from drifting off the right margin. Elements and payloads are the natural units, and
# those with a `name` are what a variant will want to refer to.
_TALL = 9
_TALL_UNIT = 6
_TALL_NAMED_UNIT = 4

_UNITS = ["days", "hours", "minutes", "seconds", "milliseconds"]
_CONVERTERS = {
    DURATION: "timedelta",
    TIMESTAMP: "datetime",
    **dict.fromkeys(FREE_FORM, "python"),
}


def to_source(message: Message) -> str:
    """A Python module that defines `message` as `config`.

    Raises `ValueError` if the message holds data that constructors cannot express.
    """
    return write_module(require_message(message), SourceWriter)


def write_module(raw: RawMessage, new_writer: Callable[[Names], "SourceWriter"]) -> str:
    """Goes over the message twice, since the first pass finds which imports clash."""
    losses.refuse_losses(raw, "python")
    names = Names()
    new_writer(names).message(raw, Path())
    names.choose_aliases()
    writer = new_writer(names)
    config = writer.message(raw, Path()).after("config = ")
    indent = INDENT if writer.deprecated else ""
    blocks = [
        writer.header(),
        ["import warnings"] * bool(indent) + names.statements(standard=True),
        names.statements(standard=False),
        _accepting(writer.deprecated),
        *[statement.lines(indent) for statement in [*writer.variables, config]],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _accepting(fields: set[str]) -> list[str]:
    """Lets just these deprecated fields through, and only within this module."""
    lines = [
        "with warnings.catch_warnings():",
        f"{INDENT}# These deprecated fields are in use. Any other fails the check.",
    ]
    for name in sorted(fields):
        arguments = literal("ignore"), literal(f"{name} is deprecated")
        lines += call("warnings.filterwarnings", *arguments).lines(INDENT)
    return lines if fields else []


class SourceWriter:
    """Turns messages into expressions. A subclass can add a file's comments."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.variables: list[Code] = []
        self.deprecated: set[str] = set()

    def using(
        self, type: MessageDescriptor | EnumDescriptor, member: str, *arguments: Code
    ) -> Code:
        """A type followed by `member`; a call if `member` ends in a bracket."""
        cls, chain = class_of(type), [type]
        while outer := chain[-1].containing_type:
            chain.append(outer)
        name = self.names.use(
            cls.__module__, cls.__qualname__, deprecated=is_deprecated(chain.pop())
        )
        is_call = member.endswith("(")
        code = group(name + member, list(arguments), ")" * is_call)
        return code.noted(IGNORE_DEPRECATED) if any(map(is_deprecated, chain)) else code

    def header(self) -> list[str]:
        return []

    def commented(self, code: Code, path: Path) -> Code:
        return code

    def fields_to_write(self, raw: RawMessage, path: Path) -> set[Field]:
        return set(set_fields(raw))

    def message(self, raw: RawMessage, path: Path) -> Code:
        """An expression of exactly this message's class."""
        descriptor = type(raw).DESCRIPTOR
        name = descriptor.full_name
        if name == ANY and (payload := payload_of(raw)) is not None:
            code = self.using(
                descriptor, ".pack(", self.named(payload, path, _TALL_UNIT)
            )
            if raw.type_url == TYPE_PREFIX + payload.DESCRIPTOR.full_name:
                return code
            return code.before(f".replace(type_url={quoted(raw.type_url)})")
        if name in _CONVERTERS and (plain := self.converted(raw, path)):
            return self.using(descriptor, f".from_{_CONVERTERS[name]}(", plain)
        registry = registry_of(descriptor)
        class_of(descriptor)  # Its module knows the fields' Python names.
        keywords, extensions = [], []
        for field in sorted(self.fields_to_write(raw, path), key=lambda f: f.order):
            inner = path if name in FREE_FORM else path.to(field.step)
            value = self.whole(field, raw, inner)
            if field.deprecated:
                self.deprecated.add(field.full_name)
                value = value.noted("deprecated")
            if field.is_extension:
                extensions.append((field, value))
            else:
                keyword = value.after(f"{registry.python_name(field.descriptor)}=")
                keywords.append(self.commented(keyword, inner))
        code = self.using(descriptor, "(", *keywords)
        return self.extended(code, extensions, raw, path) if extensions else code

    def extended(
        self, code: Code, values: list[tuple[Field, Code]], raw: RawMessage, path: Path
    ) -> Code:
        builder = self.names.variable("", f"{raw.DESCRIPTOR.name}Builder")
        self.variables.append(code.before(".to_builder()").after(f"{builder} = "))
        setter = self.names.use(f"{ROOT}.protobuilders", "set_extension")
        for field, value in values:
            statement = call(setter, atom(builder), self.constant(field), value)
            self.variables.append(self.commented(statement, path.to(field.step)))
        return atom(f"{builder}.build()")

    def constant(self, field: Field) -> Code:
        extension = field.descriptor
        module = registry_of(extension).module_of(extension.file.name)
        outer = extension.extension_scope
        scope = class_of(outer) if outer else import_module(module)
        name = next(
            name
            for name, value in vars(scope).items()
            if isinstance(value, Extension)
            and value.descriptor.full_name == field.full_name
        )
        if outer:
            return self.using(outer, f".{name}")
        return atom(self.names.use(module.rpartition(".")[0], name))

    def named(self, raw: RawMessage, path: Path, tall: int) -> Code:
        """A message, by way of a variable if it is tall."""
        code = self.message(raw, path)
        label = getattr(raw, "name", "")
        label = label.rpartition(".")[2] if type(label) is str else ""
        if code.height < (_TALL_NAMED_UNIT if label and tall == _TALL_UNIT else tall):
            return code
        name = self.names.variable(label, raw.DESCRIPTOR.name)
        statement = code.after(f"{name} = ")
        if path and not isinstance(path[-1], str):  # A field's stay with its keyword.
            statement = self.commented(statement, path)
        self.variables.append(statement)
        return atom(name)

    def whole(self, field: Field, raw: RawMessage, path: Path) -> Code:
        if field.shape == "single":
            return self.single(field, field.get(raw), path, _TALL)
        items = []
        for key, value in field.items(raw):
            code = self.single(field, value, inner := path.at(key), _TALL_UNIT)
            code = code.after(f"{quoted(key)}: ") if field.key else code
            items.append(self.commented(code, inner))
        return group("{", items, "}") if field.key else group("[", items, "]")

    def single(self, field: Field, value: object, path: Path, tall: int) -> Code:
        """The plainest expression that `field` accepts for one value."""
        if field.enum:
            if value not in field.enum.values_by_number:
                return self.using(field.enum, "(", literal(value))
            return self.using(field.enum, f".{class_of(field.enum)(value)._name_}")
        if not field.message:
            is_single = field.type is Type.FLOAT
            return literal(shortest_float(cast(float, value)) if is_single else value)
        name, raw = field.message.full_name, cast(RawMessage, value)
        if name in WRAPPERS:
            wrapped = members_of(field.message).fields[0]
            return self.single(wrapped, raw.value, path, tall)
        if name == ANY and (payload := payload_of(raw)) is not None:
            held = payload.DESCRIPTOR.full_name
            if held != ANY and raw.type_url == TYPE_PREFIX + held:
                return self.named(payload, path, _TALL_UNIT)
        # A bare None would leave the field unset.
        if name in _CONVERTERS and (plain := self.converted(raw, path)):
            if plain.flat != "None":
                return plain
        return self.named(raw, path, tall)

    def data(self, value: object, path: Path) -> Code:
        """JSON-like data."""
        if isinstance(value, dict):
            entries = [
                self.commented(
                    self.data(item, path.at(key)).after(f"{quoted(key)}: "),
                    path.at(key),
                )
                for key, item in value.items()
            ]
            return group("{", entries, "}")
        if isinstance(value, list):
            items = [
                self.commented(self.data(item, path.at(index)), path.at(index))
                for index, item in enumerate(value)
            ]
            return group("[", items, "]")
        return literal(value)

    def converted(self, raw: RawMessage, path: Path) -> Code | None:
        """A `timedelta`, `datetime` or JSON-like data, if nothing is lost that way."""
        name = raw.DESCRIPTOR.full_name
        message = as_message(raw)
        again, convert = type(raw)(), conversion_to(raw.DESCRIPTOR)
        assert convert
        try:
            value = getattr(message, f"to_{_CONVERTERS[name]}")()
            writes.copy_into(again, convert(value))
        except ValueError:
            return None
        if again != raw:
            return None
        if name in FREE_FORM:
            return self.data(value, path)
        if name == DURATION:
            return call(self.names.use("datetime", "timedelta"), *_length(value))
        parts = [*value.timetuple()[:6], value.microsecond]
        parts = parts[: next(n for n in (3, 5, 6, 7) if not any(parts[n:]))]
        zone = atom(f"tzinfo={self.names.use('datetime', 'UTC')}")
        return call(self.names.use("datetime", "datetime"), *map(literal, parts), zone)


def _length(value: timedelta) -> list[Code]:
    """The arguments of `timedelta`, in the largest unit that fits exactly."""
    if not value:
        return [literal(0)]
    for unit in _UNITS:
        count, rest = divmod(value, timedelta(**{unit: 1}))
        if not rest:
            return [literal(count).after(f"{unit}=")]
    return [literal(value // timedelta(microseconds=1)).after("microseconds=")]
