"""The naming rules of docs/names.md, written a second time to check the generator."""

import functools
import keyword
import re
from collections import defaultdict

from tests.official import is_map, is_repeated

FIXED = set("""
    Builder DESCRIPTOR replace default_instance new_builder to_builder from_bytes
    to_bytes byte_size from_json to_json from_dict to_dict from_text to_text
    read_delimited write_delimited from_pb2 to_pb2 is_initialized
    find_initialization_errors build build_partial clear clone copy_from merge_from
    merge_from_bytes merge_from_text merge_from_json
    """.split())
FIXED_IN_ENUMS = {"name", "value", "mro", "is_integer"} | {
    name for name in dir(int) if not name.startswith("_")
}
LAST = float("inf")


def settle(wishes, fixed, private="__"):
    """`wishes` are (number, proto name, pattern); "{}" is a declared name."""

    def wanted(wish):
        _, name, pattern = wish
        return pattern.format(name.upper() if "FIELD_NUMBER" in pattern else name)

    queue = sorted(wishes, key=lambda wish: (wish[2] != "{}", *wish))
    used, names = {*keyword.kwlist, *fixed}, {}
    for stage in ("as is", "prefixed", "suffixed"):
        for wish in queue:
            name = wanted(wish)
            if wish[1:] in names or name.startswith(private) != (stage == "prefixed"):
                continue
            name = f"x{name}" if stage == "prefixed" else name
            while name in used and stage != "as is":
                name += "_"
            if name not in used:
                used.add(name)
                names[wish[1:]] = name
    return names


def patterns(field):
    """The accessors that the contract gives a field."""
    found = ["{}", "{}_FIELD_NUMBER", "set_{}", "clear_{}"]
    value = field
    if is_map(field):
        value = field.message_type.fields_by_name["value"]
        found += ["put_{}", "put_all_{}", "remove_{}"]
    elif is_repeated(field):
        found += ["add_{}", "add_all_{}", "set_{}_at", "insert_{}", "remove_{}"]
        found += ["add_{}_builder"] if field.message_type else []
    elif field.has_presence:
        found += ["has_{}", "{}_or_none"]
        found += ["merge_{}"] if field.message_type else []
    return found + (["{}_builder", "edit_{}"] if value.message_type else [])


def _type_wishes(messages, enums, extensions):
    messages = [m for m in messages if not m.GetOptions().map_entry]
    return [
        *[(LAST, m.name, p) for m in messages for p in ("{}", "{}OrBuilder")],
        *[(LAST, enum.name, "{}") for enum in enums],
        *[(extension.number, extension.name, "{}") for extension in extensions],
    ]


class Naming:
    def __init__(self, files, official):
        self.synthetic = set()
        for file in files.file:
            pending = [(file.package, message) for message in file.message_type]
            for scope, message in pending:
                name = f"{scope}.{message.name}".lstrip(".")
                pending += [(name, nested) for nested in message.nested_type]
                self.synthetic |= {
                    f"{name}.{f.name}" for f in message.field if f.proto3_optional
                }
        wishes = defaultdict(set)
        for file in official.files:
            wishes[file.package].update(
                _type_wishes(
                    file.message_types_by_name.values(),
                    file.enum_types_by_name.values(),
                    file.extensions_by_name.values(),
                )
            )
            parts = re.findall(r"\w+", file.package)
            for depth, part in enumerate(parts):
                wishes[".".join(parts[:depth])].add((LAST, part, "{}"))
        self.packages = {
            name: settle(scope, [] if name else ["protobuilders"])
            for name, scope in wishes.items()
        }
        self.members = functools.cache(self._members)

    def oneofs(self, message):
        return [
            o for o in message.oneofs if o.fields[0].full_name not in self.synthetic
        ]

    def _members(self, message):
        wishes = _type_wishes(
            message.nested_types, message.enum_types, message.extensions
        )
        wishes += [(f.number, f.name, p) for f in message.fields for p in patterns(f)]
        for oneof in self.oneofs(message):
            number = min(field.number for field in oneof.fields)
            wishes += [(number, oneof.name, p) for p in ("{}", "{}_case", "clear_{}")]
        return settle(wishes, FIXED)

    def enum_members(self, enum):
        wishes = [(value.number, value.name, "{}") for value in enum.values]
        names = settle(wishes, FIXED_IN_ENUMS, private="_")
        return {value.name: names[value.name, "{}"] for value in enum.values}

    def locate(self, descriptor, pattern="{}"):
        """The Python package and the path in it of a type or an extension."""
        is_extension = getattr(descriptor, "is_extension", False)
        outer = (
            descriptor.extension_scope if is_extension else descriptor.containing_type
        )
        if outer:
            package, path = self.locate(outer)
            return package, [*path, self.members(outer)[descriptor.name, pattern]]
        parts = re.findall(r"\w+", descriptor.file.package)
        package = [
            self.packages[".".join(parts[:depth])][part, "{}"]
            for depth, part in enumerate(parts)
        ]
        return package, [
            self.packages[descriptor.file.package][descriptor.name, pattern]
        ]
