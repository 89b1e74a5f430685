"""Finds the message types that fit each `Any` field. This is a part of planning.

A field names the categories that it takes with `[#extension-category: a.b]`, and a
message joins one with `[#extension: a.b.name]`. Such a message is called a plugin here,
because "extension" also means a field that extends a message.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from google.protobuf import descriptor_pb2 as pb

from ..markup import envoy
from ..model.comments import Path, text_of
from ..model.index import Index, TypeRef, walk
from ..model.scopes import join
from . import envoy_extensions as rules

_ANY = "google.protobuf.Any"


class Plugin(NamedTuple):
    """A message that fits an `Any`, and the extension name that goes with it."""

    name: str
    type: TypeRef


class AnyField(NamedTuple):
    """A field that takes plugins. It is an `Any`, or a message that has one."""

    plugins: list[Plugin]
    notes: list[str]
    example: Plugin | None = None
    inner: str = ""  # the name of the `Any` in the field's own type
    has_name: bool = False  # whether a `name` beside the `Any` takes the plugin's name
    decided_by: tuple[str, ...] = ()  # outer fields, which each take other plugins


class PluginUse(NamedTuple):
    """The extension name of a message, and the full names of the fields that take it."""

    name: str
    fields: list[str]


class AnyTypes:
    """The fields that take plugins and the plugins that fit them, by full name."""

    def __init__(self, files: list[pb.FileDescriptorProto], index: Index) -> None:
        self.fields: dict[str, AnyField] = {}
        self.uses: dict[str, PluginUse] = {}
        self.link_targets: dict[str, str] = {}  # by extension name or category
        self._index = index
        mark = envoy.EXTENSION_TAG.encode()
        tagged = [(f, _tags(f)) for f in files if mark in index.units[f.name].data]
        if not tagged:
            return
        self._messages = {name: m for file in files for name, m in walk(file)}
        self._field_types = {
            join(use.scope, use.name): target
            for target, uses in index.uses.items()
            for use in uses
            if use.kind == "field"
        }
        categories = {
            name: found
            for _, tags in tagged
            for name, comment in tags
            if name in self._field_types
            and (found := envoy.extension_categories(comment))
        }
        for name, category in rules.FIELD_CATEGORIES.items():
            if name in self._field_types:
                categories.setdefault(name, [category])
        known = {category for found in categories.values() for category in found}
        self._plugins: dict[str, set[Plugin]] = defaultdict(set)
        for file, tags in tagged:
            for category, name, message in self._find_plugins(file, tags, known):
                self.link_targets.setdefault(name, message)
                name = rules.registered_name(name, category, message)
                self._plugins[category].add(Plugin(name, index.types[message]))
        for name, found in categories.items():
            for category in found:
                self.link_targets.setdefault(category, name)
            self._add_field(name, found)
        self._add_inner_fields(categories)

    def _find_plugins(
        self, file: pb.FileDescriptorProto, tags: list[tuple[str, str]], known: set[str]
    ) -> Iterator[tuple[str, str, str]]:
        """Each plugin's category, extension name and message."""
        tagged = {owner for owner, comment in tags if envoy.extension_names(comment)}
        names = [join(file.package, message.name) for message in file.message_type]
        users = {name: self._users(name) for name in names if name not in tagged}
        for owner, comment in tags:
            if envoy.UNIMPLEMENTED_TAG in comment or owner == rules.NOT_IN_ANY:
                continue
            for name in envoy.extension_names(comment):
                for category in rules.categories(name, known):
                    message = owner or rules.config_message(name, category, users)
                    if message in self._messages:
                        yield category, name, message
                        if own := rules.per_route_message(name, message, names):
                            yield rules.PER_ROUTE, name, own

    def _users(self, name: str) -> list[str]:
        """The other top-level messages of its package that have a message as a field."""
        types, uses = self._index.types, self._index.uses.get(name, ())
        return [
            user.top_level
            for user in (types[use.scope] for use in uses if use.scope in types)
            if user.package == types[name].package and user.top_level != name
        ]

    def _add_field(self, name: str, categories: list[str]) -> None:
        owner, _, any_name = name.rpartition(".")
        inner = ""
        if self._field_types[name] != _ANY:
            owner = self._field_types[name]
            fields = self._messages.get(owner, pb.DescriptorProto()).field
            single = (f for f in fields if f.label != f.LABEL_REPEATED)
            any_name = inner = next(
                (f.name for f in single if f.type_name[1:] == _ANY), ""
            )
        plugins = sorted(
            {p for category in categories for p in self._plugins[category]}
        )
        notes = [*filter(None, map(rules.CATEGORY_NOTES.get, categories))]
        # An `Any` further down may be for anything, so a list here would mislead.
        if not any_name or not (plugins or notes):
            return
        # Beside any other `Any`, `name` is the message's own, as a cluster's is.
        has_name = any_name == "typed_config" and any(
            f.name == "name" and f.type == f.TYPE_STRING
            for f in self._messages[owner].field
        )
        example = min(plugins, key=self._example_rank, default=None)
        self.fields[name] = AnyField(plugins, notes, example, inner, has_name)
        for plugin in plugins:
            use = self.uses.setdefault(
                plugin.type.full_name, PluginUse(plugin.name, [])
            )
            use.fields.append(name)

    def _example_rank(self, plugin: Plugin) -> tuple[bool, int, int]:
        """An example sets no fields, which is likeliest to be valid where there are few."""
        is_rare = bool(rules.SPECIAL_BUILDS.fullmatch(plugin.name))
        size = len(self._messages[plugin.type.full_name].field)
        return is_rare or plugin.type.deprecated, size, len(plugin.name)

    def _add_inner_fields(self, categories: dict[str, list[str]]) -> None:
        """Describes the `Any` in a wrapper such as `TransportSocket`, if it has no tag."""
        wrappers = {
            self._field_types[n]: f.inner for n, f in self.fields.items() if f.inner
        }
        for wrapper, inner in wrappers.items():
            name = f"{wrapper}.{inner}"
            outer = [join(use.scope, use.name) for use in self._index.uses[wrapper]]
            if name in categories:
                continue
            if all(
                categories.get(field) == categories.get(outer[0]) for field in outer
            ):
                self._add_field(name, categories[outer[0]])
            else:
                listed = tuple(field for field in outer if field in self.fields)
                self.fields[name] = AnyField([], [], decided_by=listed)


def _tags(file: pb.FileDescriptorProto) -> list[tuple[str, str]]:
    """Each comment with a tag, after the full name of the message or field that has it.

    A comment that stands alone has an empty name. A oneof's is given to each member.
    """
    attached, detached = {}, list[str]()
    for place in file.source_code_info.location:
        comment = text_of(place.leading_comments) + text_of(place.trailing_comments)
        if envoy.EXTENSION_TAG in comment:
            attached[tuple(place.path)] = comment
        if len(place.path) <= 2:
            detached += map(text_of, place.leading_detached_comments)

    # The numbers in a path are those of the fields in descriptor.proto.
    def visit(
        scope: str, path: Path, messages: Iterable[pb.DescriptorProto]
    ) -> Iterator[tuple[str, str]]:
        for i, message in enumerate(messages):
            name = join(scope, message.name)
            yield name, attached.get((*path, i), "")
            for n, field in enumerate(message.field):
                comment = attached.get((*path, i, 2, n), "")
                if field.HasField("oneof_index"):
                    comment += attached.get((*path, i, 8, field.oneof_index), "")
                yield f"{name}.{field.name}", comment
            yield from visit(name, (*path, i, 3), message.nested_type)

    found = [
        *visit(file.package, (4,), file.message_type),
        *(("", c) for c in detached),
    ]
    return [(name, text) for name, text in found if envoy.EXTENSION_TAG in text]
