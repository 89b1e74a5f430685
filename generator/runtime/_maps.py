# mypy: disable-error-code="import-untyped, import-not-found"
"""Reads and writes of map fields."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

from ._codecs import MessageCodec
from ._descriptors import valid_keys
from ._errors import mismatch
from ._fields import Field
from ._scalars import STRING, Codec, scalar_codec
from ._typing import Raw


class MapField(Field):
    def __init__(self, descriptor: Any, codec: Codec) -> None:
        super().__init__(descriptor, codec)
        self.key_codec = scalar_codec(descriptor.message_type.fields_by_name["key"])

    def get(self, raw: Raw) -> Any:
        wrap = self.codec.wrap
        return MappingProxyType({key: wrap(item) for key, item in self.items(raw)})

    def items(self, raw: Raw) -> list[tuple[Any, Any]]:
        container = getattr(raw, self.name)
        keys = valid_keys(container)
        if len(keys) < len(container):
            return self._items_with_bad_keys(raw)
        return [(key, container[key]) for key in keys]

    def _items_with_bad_keys(self, raw: Raw) -> list[tuple[Any, Any]]:
        """upb cannot look up a key that is not UTF-8, so the entries are reparsed."""
        from google.protobuf import empty_pb2, unknown_fields

        whole = empty_pb2.Empty.FromString(raw.SerializePartialToString())
        fields: Any = unknown_fields.UnknownFieldSet(whole)
        parse = getattr(raw, self.name).GetEntryClass().FromString
        entries = [
            parse(field.data)
            for field in fields
            if field.field_number == self.descriptor.number and field.wire_type == 2
        ]
        items = [(STRING.wrap(entry.key), entry.value) for entry in entries]
        return sorted(items, key=lambda item: item[0])

    def check(self, value: Any) -> list[tuple[Any, Any]]:
        if type(value) is not dict and not isinstance(value, Mapping):
            raise self.blame(mismatch("a mapping", value))
        checked = [self.check_entry(key, item) for key, item in value.items()]
        if self.deprecated and checked:
            self.warn()
        return checked

    def check_key(self, key: Any) -> Any:
        try:
            return self.key_codec.accept(key)
        except (TypeError, ValueError) as error:
            raise self.blame(error, " key") from None

    def check_entry(self, key: Any, value: Any) -> tuple[Any, Any]:
        key = self.check_key(key)
        try:
            return key, self.codec.accept(value)
        except (TypeError, ValueError) as error:
            raise self.blame(error, f"[{key!r}]") from None

    def store(self, raw: Raw, checked: list[tuple[Any, Any]]) -> None:
        raw.ClearField(self.name)
        self.update(raw, checked)

    def update(self, raw: Raw, checked: list[tuple[Any, Any]]) -> None:
        container = getattr(raw, self.name)
        for key, item in checked:
            container[key] = item


class MessageMapField(MapField):
    codec: MessageCodec

    def snapshot(self, raw: Raw) -> Any:
        wrap = self.codec.wrap
        return MappingProxyType(
            {key: wrap(item.__deepcopy__(None)) for key, item in self.items(raw)}
        )

    def update(self, raw: Raw, checked: list[tuple[Any, Any]]) -> None:
        container = getattr(raw, self.name)
        for key, item in checked:
            # A new entry, so that the old one's sub-builder is detached.
            if key in container:
                del container[key]
            container[key].CopyFrom(item)

    def children(self, raw: Raw) -> Iterable[Raw]:
        container = getattr(raw, self.name)
        return [container[key] for key in valid_keys(container)]
