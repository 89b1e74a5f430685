"""Uses every accessor of a generated package, and compares with the official runtime."""

import functools
import importlib
import math
import warnings

from tests.any_schema.naming import Naming
from tests.official import Official, is_map, is_repeated, is_required, our_wire, wire

# By FieldDescriptor.cpp_type.
_SAMPLES = {
    1: -(2**31),
    2: 2**63 - 1,
    3: 2**32 - 1,
    4: 2**64 - 1,
    5: 0.1,
    6: 2.5,
    7: True,
}


class Package:
    """A generated package that can be imported, with the schema it came from."""

    def __init__(self, name, files):
        self.name = name
        self.official = Official(files)
        self.naming = Naming(files, self.official)
        self.messages, self.enums, self.extensions = [], [], []
        for file in self.official.files:
            self.messages += file.message_types_by_name.values()
            self.enums += file.enum_types_by_name.values()
            self.extensions += file.extensions_by_name.values()
        for message in self.messages:
            nested = message.nested_types
            self.messages += [m for m in nested if not m.GetOptions().map_entry]
            self.enums += message.enum_types
            self.extensions += message.extensions

    def find(self, descriptor, pattern="{}"):
        package, path = self.naming.locate(descriptor, pattern)
        module = importlib.import_module(".".join([self.name, *package]))
        return functools.reduce(getattr, path, module)

    def exercise(self):
        """Returns the number of fields that were checked."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            for enum in self.enums:
                self._check_enum(enum)
            for message in self.messages:
                self._check_message(message)
            for extension in self.extensions:
                self._check_extension(extension)
        return sum(len(message.fields) for message in self.messages)

    def _check_enum(self, enum):
        cls, names = self.find(enum), self.naming.enum_members(enum)
        expected = {names[value.name]: value.number for value in enum.values}
        assert {k: int(v) for k, v in cls.__members__.items()} == expected

    def _check_message(self, message):
        cls = self.find(message)
        package, path = self.naming.locate(message)
        assert cls.DESCRIPTOR.full_name == message.full_name
        assert cls.__module__ == ".".join([self.name, *package])
        assert cls.__qualname__ == ".".join(path)
        assert isinstance(cls.Builder(), self.find(message, "{}OrBuilder"))
        names = self.naming.members(message)
        for field in message.fields:
            try:
                _FieldCheck(self, cls, field).run()
            except Exception as error:
                error.add_note(f"while checking {field.full_name}")
                raise
        for oneof in self.naming.oneofs(message):
            builder = cls.Builder()
            for field in oneof.fields:
                value, tag = self.sample(field)[0], names[field.name, "{}"]
                getattr(builder, names[field.name, "set_{}"])(value)
                for view in (builder, builder.build_partial()):
                    assert getattr(view, names[oneof.name, "{}"]) == (tag, value)
                    assert getattr(view, names[oneof.name, "{}_case"]) == tag
            getattr(builder, names[oneof.name, "clear_{}"])()
            assert getattr(builder, names[oneof.name, "{}"]) is None

    def _check_extension(self, field):
        support = importlib.import_module(f"{self.name}.protobuilders")
        constant, owner = self.find(field), self.find(field.containing_type)
        ours, theirs = self.sample(field)
        expected = self.official[field.containing_type.full_name]()
        slots = object.__getattribute__(expected, "Extensions")  # Or a field hides it.
        if is_repeated(field):
            ours = (ours,)
            slots[field].append(theirs)
        elif field.message_type:
            type(theirs).SetInParent(slots[field])
            type(theirs).CopyFrom(slots[field], theirs)
        else:
            slots[field] = theirs
        builder = support.set_extension(owner.Builder(), constant, ours)
        assert our_wire(builder) == wire(expected), field.full_name
        parsed = owner.from_bytes(wire(expected), partial=True)
        assert support.get_extension(parsed, constant) == ours, field.full_name

    def sample(self, field):
        """One value for a field, as we and as the official runtime take it."""
        if field.message_type:
            theirs = self.official[field.message_type.full_name](
                **{
                    f.name: self.sample(f)[1]
                    for f in field.message_type.fields[:1]
                    if not (f.message_type or is_repeated(f))
                }
            )
            cls = self.find(field.message_type)
            return cls.from_bytes(wire(theirs), partial=True), theirs
        if field.enum_type:
            number = field.enum_type.values[-1].number
            return self.find(field.enum_type)(number), number
        text = b"\0\xff" if field.type == field.TYPE_BYTES else "text"
        return (_SAMPLES.get(field.cpp_type, text),) * 2


class _FieldCheck:
    def __init__(self, package, cls, field):
        self.package, self.cls, self.field = package, cls, field
        self.names = package.naming.members(field.containing_type)
        self.official = package.official[field.containing_type.full_name]

    def member(self, owner, pattern):
        return getattr(owner, self.names[self.field.name, pattern])

    def call(self, builder, pattern, *arguments):
        return self.member(builder, pattern)(*arguments)

    def expect(self, builder, theirs):
        if is_map(self.field) and self.field.message_type.fields[1].message_type:
            # The official constructor fails here on a field called `CopyFrom`.
            expected = self.official()
            for key, item in theirs.items():
                type(item).CopyFrom(getattr(expected, self.field.name)[key], item)
        else:
            expected = self.official(**{self.field.name: theirs})
        assert our_wire(builder) == wire(expected)

    def run(self):
        field = self.field
        assert self.member(self.cls, "{}_FIELD_NUMBER") == field.number
        check = self.map if is_map(field) else self.list if is_repeated(field) else None
        ours, theirs = (check or self.single)()
        builder = self.call(self.cls.Builder(), "set_{}", ours)
        self.expect(builder, theirs)
        parsed = self.cls.from_bytes(our_wire(builder), partial=True)
        assert self.member(parsed, "{}") == self.member(builder, "{}") == ours
        assert parsed == builder.build_partial()
        assert hash(parsed) == hash(builder.build_partial())
        keyword = {self.names[field.name, "{}"]: ours}
        if parsed.is_initialized():
            assert self.cls(**keyword) == parsed
            assert self.cls.default_instance().replace(**keyword) == parsed
            assert self.cls.from_text(parsed.to_text()) == parsed
        assert our_wire(self.call(builder, "clear_{}")) == b""

    def single(self):
        field, empty = self.field, self.cls.default_instance()
        ours, theirs = self.package.sample(field)
        default = self.member(empty, "{}")
        if field.message_type:
            assert default is type(ours).default_instance()
            self.expect(self.call(self.cls.Builder(), "merge_{}", ours), theirs)
            self.sub_builders((), ours, theirs)
        elif isinstance(default, float) and math.isnan(default):
            assert math.isnan(field.default_value)
        elif isinstance(ours, str) and isinstance(field.default_value, bytes):
            assert default == field.default_value.decode(errors="replace")
        else:
            assert default == field.default_value and isinstance(default, type(ours))
        if field.has_presence:
            builder = self.call(self.cls.Builder(), "set_{}", ours)
            assert not self.call(empty, "has_{}")
            assert self.member(empty, "{}_or_none") is None
            for view in (builder, builder.build_partial()):
                assert self.call(view, "has_{}")
                assert self.member(view, "{}_or_none") == ours
            if is_required(field):
                assert field.name in empty.find_initialization_errors()
        return ours, theirs

    def list(self):
        ours, theirs = self.package.sample(self.field)
        builder = self.call(self.cls.Builder(), "add_{}", ours)
        self.call(builder, "add_all_{}", [ours, ours])
        self.call(builder, "insert_{}", 1, ours)
        self.call(builder, "set_{}_at", 0, ours)
        self.expect(self.call(builder, "remove_{}", 2), [theirs] * 3)
        if self.field.message_type:
            self.sub_builders((0,), ours, [theirs], prepare="add_{}_builder")
        return (ours, ours), [theirs, theirs]

    def map(self):
        key_field, value_field = self.field.message_type.fields
        key = self.package.sample(key_field)[0]
        ours, theirs = self.package.sample(value_field)
        builder = self.call(self.cls.Builder(), "put_{}", key, ours)
        self.expect(builder, {key: theirs})
        assert our_wire(self.call(builder, "remove_{}", key)) == b""
        self.expect(self.call(builder, "put_all_{}", {key: ours}), {key: theirs})
        if value_field.message_type:
            self.sub_builders((key,), ours, {key: theirs})
        return {key: ours}, {key: theirs}

    def sub_builders(self, where, ours, expected, prepare=None):
        first, second = self.cls.Builder(), self.cls.Builder()
        if prepare:
            assert type(self.call(first, prepare)) is type(ours).Builder
            self.call(second, prepare)
        self.call(first, "{}_builder", *where).merge_from(ours)
        self.call(second, "edit_{}", *where, lambda sub: sub.merge_from(ours))
        self.expect(first, expected)
        self.expect(second, expected)
