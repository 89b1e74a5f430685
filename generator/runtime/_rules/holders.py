"""The declarations that can carry rules, and their custom options."""

from typing import Literal, NamedTuple, cast

from .._loading import OnDemand
from .._reflect.fields import Field, members_of
from .._reflect.registry import registry_of
from .._upb.types import Declaration, FieldDescriptor, MessageDescriptor, RawMessage


class Holder(NamedTuple):
    """A message, or one of its oneofs, fields or extensions."""

    kind: Literal["message", "oneof", "field"]
    descriptor: Declaration
    message: MessageDescriptor

    @staticmethod
    def of(message: MessageDescriptor) -> "Holder":
        return Holder("message", message, message)

    @staticmethod
    def of_field(field: Field) -> "Holder":
        return Holder("field", field.descriptor, field.descriptor.containing_type)

    @property
    def field(self) -> FieldDescriptor | None:
        return cast(FieldDescriptor, self.descriptor) if self.kind == "field" else None

    @property
    def is_extension(self) -> bool:
        return bool(self.field and self.field.is_extension)

    def option(self, name: str) -> RawMessage | None:
        """The value of a custom option, by its full name."""
        return _options[self].get(name) if self.descriptor.has_options else None

    def levels(self, name: str) -> list[RawMessage]:
        """The rules in a field's option: its own, its elements' and its map's values'."""
        rules = self.option(name)
        return [rules, rules.repeated.items, rules.map.values] if rules else []


def _read_options(holder: Holder) -> dict[str, RawMessage]:
    # Only the package's own copy of the options' type knows its extensions.
    options, registry = holder.descriptor.GetOptions(), registry_of(holder.message)
    try:
        cls = registry.raw_class(registry.find_message(options.DESCRIPTOR.full_name))
    except KeyError:
        return {}
    fields = cls.FromString(options.SerializePartialToString()).ListFields()
    return {field.full_name: cast(RawMessage, value) for field, value in fields}


_options = OnDemand(_read_options)


def holders(message: MessageDescriptor) -> list[Holder]:
    """Those that have options, in the order in which protovalidate checks them."""
    found = [
        Holder.of(message),
        *(Holder("oneof", oneof, message) for oneof in message.oneofs),
        *(Holder("field", field, message) for field in members_of(message).descriptors),
    ]
    return [holder for holder in found if holder.descriptor.has_options]
