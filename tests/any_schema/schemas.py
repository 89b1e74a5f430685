"""Schemas made to trip a generator: from its own identifiers, and at random."""

import builtins
import keyword
import random
import re

from google.protobuf import descriptor_pb2 as pb

from tests.any_schema.naming import FIXED, FIXED_IN_ENUMS
from tests.support import ROOT

FD = pb.FieldDescriptorProto
_SCALARS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 13, 15, 16, 17, 18]
_KEYS = [3, 5, 8, 9, 13]
PYTHON_WORDS = sorted({*keyword.kwlist, *keyword.softkwlist, *dir(builtins)})


def words_in(*patterns):
    """Every identifier-like word in the project's files that match `patterns`."""
    paths = [path for pattern in patterns for path in ROOT.glob(pattern)]
    text = "".join(path.read_text(encoding="utf-8") for path in paths)
    return sorted(set(re.findall(r"\b[A-Za-z_][A-Za-z0-9_]*\b", text)))


def _add_field(message, name, kind, label=FD.LABEL_OPTIONAL, **more):
    number = len(message.field) + 1
    field = message.field.add(name=name, number=number, label=label, **more)
    field.json_name = f"json {number}"  # Or `a_b` and `aB` would be refused.
    _set_type(field, kind)
    return field


def _set_type(field, kind):
    if isinstance(kind, int):
        field.type = kind
    else:
        field.type, field.type_name = kind


def _add_map(message, scope, name, key, value):
    entry = message.nested_type.add(name=f"Map{len(message.field)}Entry")
    entry.options.map_entry = True
    for part, kind in (("key", key), ("value", value)):
        _add_field(entry, part, kind).ClearField("json_name")
    kind = FD.TYPE_MESSAGE, f".{scope}.{entry.name}"
    _add_field(message, name, kind, FD.LABEL_REPEATED)


def _add_every_shape(message, scope, target):
    """Fields whose accessors need every builtin and import of generated code."""
    for i, kind in enumerate([1, 5, 8, 9, 12, target]):
        _add_field(message, f"zz_single{i}", kind)
    _add_field(message, "zz_list", target, FD.LABEL_REPEATED).options.deprecated = True
    _add_map(message, scope, "zz_map", 9, target)
    _add_field(message, "zz_member", 9, oneof_index=len(message.oneof_decl))
    message.oneof_decl.add(name="zz_oneof")


def identifier_schema(words, package_words):
    """Each word as a field, a oneof, a message, a nested one, a value and a package."""
    files = pb.FileDescriptorSet()

    def add_file(package):
        file = files.file.add(name=f"{len(files.file)}.proto", package=package)
        holder = file.message_type.add(name="ZzHolder")
        target = FD.TYPE_MESSAGE, f".{package}.ZzHolder"
        _add_every_shape(holder, f"{package}.ZzHolder", target)
        return file, holder, target

    # In batches, since mypy is slow on a class with thousands of members.
    for start in range(0, len(words), 200):
        batch = words[start : start + 200]
        _, holder, target = add_file(f"zz_fields{start}")
        for i, word in enumerate(batch):
            _add_field(holder, word, [9, 5, target][i % 3])
        _, holder, _ = add_file(f"zz_oneofs{start}")
        for i, word in enumerate(batch):
            _add_field(holder, f"zz_{i}", 9, oneof_index=len(holder.oneof_decl))
            holder.oneof_decl.add(name=word)
        file, holder, _ = add_file(f"zz_messages{start}")
        service = file.service.add(name="Zz")
        for i, word in enumerate(batch):
            file.message_type.add(name=word)
            name = f".{file.package}.{word}"
            _add_field(holder, f"zz_{i}", (FD.TYPE_MESSAGE, name))
            service.method.add(name=word, input_type=name, output_type=name)
        file, holder, _ = add_file(f"zz_nested{start}")
        for i, word in enumerate(batch):
            holder.nested_type.add(name=word)
            name = f".{file.package}.ZzHolder.{word}"
            _add_field(holder, f"zz_{i}", (FD.TYPE_MESSAGE, name))
        file, holder, _ = add_file(f"zz_values{start}")
        enum = file.enum_type.add(name="ZzEnum")
        for number, word in enumerate(batch):
            enum.value.add(name=word, number=number)
        _add_field(holder, "zz_enum", (FD.TYPE_ENUM, f".{file.package}.ZzEnum"))
    for i, word in enumerate(package_words):
        # Apart, where two words differ only in case: some disks could not hold both.
        twin = [other.lower() for other in package_words[:i]].count(word.lower())
        package = f"zz_case{twin}.{word}" if twin else word
        file = files.file.add(name=f"{i}/{word}.proto", package=package)
        _add_field(file.message_type.add(name="Zz"), "zz", 5)
    return files


_STEMS = [
    *sorted(FIXED | FIXED_IN_ENUMS),
    *"x X from self cls value index key fn str int type tuple property None".split(),
    *"Any Self Mapping Message Repeated final Clear ListFields Extensions".split(),
    *"_ _x __x __x__ _rt __pb__ annotations protobuilders globals".split(),
]
_AFFIXES = [
    *["{}"] * 6,
    *"set_{} has_{} clear_{} add_{} add_all_{} {}_builder {}_at {}_case {}_".split(),
    *"{}_or_none {}OrBuilder {}_FIELD_NUMBER x{} edit_{} all_{}".split(),
]
_COMMENTS = [
    *['"""', "'''", "\\", '"', "\\N{", "{{ x }}", "{% x %}", "${builtins:str}", "\0"],
    *[
        "\n",
        "\n\n",
        "\n    ",
        "\n\t",
        " ",
        "\r",
        "\x0c",
        "\u2028",
        "\u00a0",
        "灯",
        "word",
    ],
    *["# type: ignore", "\n# fmt: off\n", "\n# mypy: ignore-errors\n", "<b>", "|", "`"],
    "long " * 15,
]


class _RandomSchema:
    def __init__(self, seed, files):
        self.rng = random.Random(seed)
        self.files = files
        self.root = f"seed{seed}"
        self.stems = self.rng.sample(_STEMS, 5)  # Few, so that they collide.
        self.used = set()
        self.messages, self.enums, self.extendable = [], [], []

    def name(self, scope):
        while True:
            name = self.rng.choice(_AFFIXES).format(self.rng.choice(self.stems))
            if self.rng.random() < 0.3:  # Lines of every length, for the layout.
                name += "w" * self.rng.randrange(70)
            if (scope, name.lower()) not in self.used:
                self.used.add((scope, name.lower()))
                return name

    def comment(self, file, *path):
        text = "".join(self.rng.choices(_COMMENTS, k=self.rng.randrange(7)))
        file.source_code_info.location.add(path=path, leading_comments=text)

    def add_files(self):
        packages = [self.root, f"{self.root}.{self.name(self.root)}"]
        imports = []
        for i in range(3):
            package = self.rng.choice(packages)
            file = self.files.file.add(name=f"{self.root}/{i}/a.proto", package=package)
            file.dependency.extend(imports)
            imports.append(file.name)
            if self.rng.random() < 0.6:
                file.syntax, file.edition = "editions", pb.EDITION_2023
            self.add_enum(file, file, package, (5, 0))
            for j in range(3):
                self.add_message(file, file.message_type, package, (4, j))
            self.add_extension(file, package)
            service = file.service.add(name=self.name(package))
            for j in range(3):
                service.method.add(
                    name=self.name(f"{package}.{service.name}"),
                    input_type=self.rng.choice(self.messages)[1],
                    output_type=self.rng.choice(self.messages)[1],
                    client_streaming=self.rng.random() < 0.5,
                    server_streaming=self.rng.random() < 0.5,
                )
                self.comment(file, 6, 0, 2, j)

    def add_enum(self, file, parent, scope, path):
        enum = parent.enum_type.add(name=self.name(scope))
        self.comment(file, *path)
        for i, number in enumerate([0, -1, 7]):
            enum.value.add(name=self.name(scope), number=number)
            self.comment(file, *path, 2, i)
        enum.options.deprecated = self.rng.random() < 0.1
        self.enums.append((FD.TYPE_ENUM, f".{scope}.{enum.name}"))

    def kind(self):
        return self.rng.choice(self.rng.choice([_SCALARS, self.messages, self.enums]))

    def add_extension(self, parent, scope):
        self.used.add(number := len(self.used) + 1000)
        field = parent.extension.add(
            name=self.name(scope),
            number=number,
            extendee=self.rng.choice(self.messages)[1],
            label=self.rng.choice([FD.LABEL_OPTIONAL, FD.LABEL_REPEATED]),
        )
        _set_type(field, self.kind())

    def add_message(self, file, siblings, outer, path):
        rng = self.rng
        message = siblings.add(name=self.name(outer))
        scope = f"{outer}.{message.name}"
        message.extension_range.add(start=1000, end=100_000)
        message.options.deprecated = rng.random() < 0.1
        self.messages.append((FD.TYPE_MESSAGE, f".{scope}"))
        self.comment(file, *path)
        if len(path) < 6 and rng.random() < 0.5:
            self.add_message(file, message.nested_type, scope, (*path, 3, 0))
        if rng.random() < 0.3:
            self.add_enum(file, message, scope, (*path, 4, 0))
        if rng.random() < 0.2:
            self.add_extension(message, scope)
        for _ in range(rng.randrange(6)):
            shape = rng.choice(["single", "single", "list", "map", "oneof"])
            if shape == "map":
                _add_map(
                    message, scope, self.name(scope), rng.choice(_KEYS), self.kind()
                )
            elif shape == "oneof":
                index = len(message.oneof_decl)
                message.oneof_decl.add(name=self.name(scope))
                for _ in range(rng.randint(1, 3)):
                    _add_field(
                        message, self.name(scope), self.kind(), oneof_index=index
                    )
            else:
                label = FD.LABEL_REPEATED if shape == "list" else FD.LABEL_OPTIONAL
                _add_field(message, self.name(scope), self.kind(), label)
            field = message.field[-1]
            field.options.deprecated = rng.random() < 0.1
            if shape == "single" and field.type in _SCALARS and rng.random() < 0.5:
                if file.edition:
                    field.options.features.field_presence = pb.FeatureSet.IMPLICIT
                elif rng.random() < 0.3:
                    field.label = FD.LABEL_REQUIRED
            self.comment(file, *path, 2, len(message.field) - 1)


def random_schema(seeds):
    """One set that holds an independent schema for each seed."""
    files = pb.FileDescriptorSet()
    for seed in seeds:
        _RandomSchema(seed, files).add_files()
    return files
