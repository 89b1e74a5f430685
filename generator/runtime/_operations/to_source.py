"""`to_source`: writes a message as a readable Python module."""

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
    ModuleNames,
    atom,
    call,
    group,
    literal,
    quoted,
)

# A message nested this many levels gets its own variable, which limits indentation.
# Elements and payloads get one sooner, most of all those with a `name`, because a
# variant of the config will want to refer to them.
_MAX_HEIGHT = 9
_MAX_ELEMENT_HEIGHT = 6
_MAX_NAMED_HEIGHT = 4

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


def write_module(
    raw: RawMessage, new_writer: Callable[[ModuleNames], "SourceWriter"]
) -> str:
    """Writes the message twice, since the first pass finds which imports clash."""
    losses.refuse_losses(raw, "python")
    names = ModuleNames()
    new_writer(names).message(raw, Path())
    names.choose_aliases()
    writer = new_writer(names)
    config = writer.message(raw, Path()).with_prefix("config = ")
    indent = INDENT if writer.deprecated else ""
    blocks = [
        writer.header(),
        (["import warnings"] if writer.deprecated else [])
        + names.statements(standard=True),
        names.statements(standard=False),
        _warning_filters(writer.deprecated),
        *[statement.lines(indent) for statement in [*writer.variables, config]],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _warning_filters(fields: set[str]) -> list[str]:
    """Silences the warnings for just these deprecated fields, in this module."""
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

    def __init__(self, names: ModuleNames) -> None:
        self.names = names
        self.variables: list[Code] = []
        self.deprecated: set[str] = set()

    def reference(
        self, type: MessageDescriptor | EnumDescriptor, member: str, *arguments: Code
    ) -> Code:
        """Writes a type followed by `member`, and a call if `member` ends in `(`."""
        cls, chain = class_of(type), [type]
        while outer := chain[-1].containing_type:
            chain.append(outer)
        name = self.names.use(
            cls.__module__, cls.__qualname__, deprecated=is_deprecated(chain.pop())
        )
        code = group(name + member, [*arguments], ")" if "(" in member else "")
        needs_ignore = any(map(is_deprecated, chain))
        return code.with_comment(IGNORE_DEPRECATED) if needs_ignore else code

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
            code = self.variable_or_inline(payload, path, _MAX_ELEMENT_HEIGHT)
            code = self.reference(descriptor, ".pack(", code)
            if raw.type_url == TYPE_PREFIX + payload.DESCRIPTOR.full_name:
                return code
            return code.with_suffix(f".replace(type_url={quoted(raw.type_url)})")
        if name in _CONVERTERS and (plain := self.native_value(raw, path)):
            return self.reference(descriptor, f".from_{_CONVERTERS[name]}(", plain)
        registry = registry_of(descriptor)
        class_of(descriptor)  # Its module knows the fields' Python names.
        keywords, extensions = [], []
        for field in sorted(self.fields_to_write(raw, path), key=lambda f: f.order):
            inner = path if name in FREE_FORM else path.to(field.step)
            value = self.field(field, raw, inner)
            if field.deprecated:
                self.deprecated.add(field.full_name)
                value = value.with_comment("deprecated")
            if field.is_extension:
                extensions.append((field, value))
            else:
                keyword = f"{registry.python_name(field.descriptor)}="
                keywords.append(self.commented(value.with_prefix(keyword), inner))
        code = self.reference(descriptor, "(", *keywords)
        return self.with_extensions(code, extensions, raw, path) if extensions else code

    def with_extensions(
        self, code: Code, values: list[tuple[Field, Code]], raw: RawMessage, path: Path
    ) -> Code:
        builder = self.names.variable("", f"{raw.DESCRIPTOR.name}Builder")
        statement = code.with_prefix(f"{builder} = ").with_suffix(".to_builder()")
        self.variables.append(statement)
        setter = self.names.use(f"{ROOT}.protobuilders", "set_extension")
        for field, value in values:
            statement = call(setter, atom(builder), self.extension(field), value)
            self.variables.append(self.commented(statement, path.to(field.step)))
        return atom(f"{builder}.build()")

    def extension(self, field: Field) -> Code:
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
            return self.reference(outer, f".{name}")
        return atom(self.names.use(module.rpartition(".")[0], name))

    def variable_or_inline(self, raw: RawMessage, path: Path, limit: int) -> Code:
        """Writes a message, in a variable of its own if it is deeply nested."""
        code = self.message(raw, path)
        label = getattr(raw, "name", "")
        label = label.rpartition(".")[2] if type(label) is str else ""
        if label and limit == _MAX_ELEMENT_HEIGHT:
            limit = _MAX_NAMED_HEIGHT
        if code.height < limit:
            return code
        name = self.names.variable(label, raw.DESCRIPTOR.name)
        statement = code.with_prefix(f"{name} = ")
        # A field's comments stay with its keyword.
        if path and not isinstance(path[-1], str):
            statement = self.commented(statement, path)
        self.variables.append(statement)
        return atom(name)

    def field(self, field: Field, raw: RawMessage, path: Path) -> Code:
        if field.shape == "single":
            return self.value(field, field.get(raw), path, _MAX_HEIGHT)
        items = []
        for key, value in field.items(raw):
            code = self.value(field, value, inner := path.at(key), _MAX_ELEMENT_HEIGHT)
            code = code.with_prefix(f"{quoted(key)}: ") if field.key else code
            items.append(self.commented(code, inner))
        return group("{", items, "}") if field.key else group("[", items, "]")

    def value(self, field: Field, value: object, path: Path, limit: int) -> Code:
        """The plainest expression that `field` accepts for one value."""
        if field.enum:
            if value not in field.enum.values_by_number:
                return self.reference(field.enum, "(", literal(value))
            return self.reference(field.enum, f".{class_of(field.enum)(value)._name_}")
        if not field.message:
            is_single = field.type is Type.FLOAT
            return literal(shortest_float(cast(float, value)) if is_single else value)
        name, raw = field.message.full_name, cast(RawMessage, value)
        if name in WRAPPERS:
            wrapped = members_of(field.message).fields[0]
            return self.value(wrapped, raw.value, path, limit)
        if name == ANY and (payload := payload_of(raw)) is not None:
            payload_type = payload.DESCRIPTOR.full_name
            if payload_type != ANY and raw.type_url == TYPE_PREFIX + payload_type:
                return self.variable_or_inline(payload, path, _MAX_ELEMENT_HEIGHT)
        plain = self.native_value(raw, path) if name in _CONVERTERS else None
        if plain and plain.flat != "None":  # A bare None would leave the field unset.
            return plain
        return self.variable_or_inline(raw, path, limit)

    def data(self, value: object, path: Path) -> Code:
        """Writes the JSON-like data of a `Struct`, `ListValue` or `Value`."""
        if isinstance(value, dict):
            entries = []
            for key, item in value.items():
                code = self.data(item, path.at(key)).with_prefix(f"{quoted(key)}: ")
                entries.append(self.commented(code, path.at(key)))
            return group("{", entries, "}")
        if isinstance(value, list):
            items = [
                self.commented(self.data(item, path.at(index)), path.at(index))
                for index, item in enumerate(value)
            ]
            return group("[", items, "]")
        return literal(value)

    def native_value(self, raw: RawMessage, path: Path) -> Code | None:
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
            arguments = _timedelta_arguments(value)
            return call(self.names.use("datetime", "timedelta"), *arguments)
        parts = [*value.timetuple()[:6], value.microsecond]
        # Drop trailing zeros, but keep hours and minutes together.
        parts = parts[: next(n for n in (3, 5, 6, 7) if not any(parts[n:]))]
        zone = atom(f"tzinfo={self.names.use('datetime', 'UTC')}")
        return call(self.names.use("datetime", "datetime"), *map(literal, parts), zone)


def _timedelta_arguments(value: timedelta) -> list[Code]:
    """The arguments of `timedelta`, in the largest unit that fits exactly."""
    if not value:
        return [literal(0)]
    for unit in _UNITS:
        count, rest = divmod(value, timedelta(**{unit: 1}))
        if not rest:
            return [literal(count).with_prefix(f"{unit}=")]
    return [literal(value // timedelta(microseconds=1)).with_prefix("microseconds=")]
