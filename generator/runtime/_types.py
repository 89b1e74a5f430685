"""What the runtime knows about one message type. Fields are set up on first use."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from ._codecs import codec_for
from ._descriptors import is_map, is_repeated, is_required
from ._errors import UninitializedError, did_you_mean
from ._fields import Field, MessageField, ScalarField
from ._lists import ListField, MessageListField
from ._maps import MapField, MessageMapField
from ._message import NOTHING_KEPT, wrap
from ._pool import raw_class, reaches_required
from ._typing import Dynamic, Raw


def make_field(descriptor: Any) -> Field:
    kind: type[Field]
    value = descriptor
    if is_map(descriptor):
        value = descriptor.message_type.fields_by_name["value"]
        kind = MessageMapField if value.message_type else MapField
    elif is_repeated(descriptor):
        kind = MessageListField if value.message_type else ListField
    else:
        kind = MessageField if value.message_type else ScalarField
    return kind(descriptor, codec_for(value))


class _OnDemand(dict[Any, Any]):
    def __init__(self, make: Callable[[Any], Any]) -> None:
        self.make = make

    def __missing__(self, key: Any) -> Any:
        return self.setdefault(key, self.make(key))


class MessageType:
    def __init__(self, cls: Any, descriptor: Any, renames: Mapping[str, str]) -> None:
        self.cls = cls
        self.descriptor = descriptor
        self.raw = raw_class(descriptor)
        self.renames = renames
        self.nothing_kept: list[Any] = [None] * (len(descriptor.fields) + 1)
        NOTHING_KEPT.extend(self.nothing_kept[len(NOTHING_KEPT) :])
        self.fields: dict[int, Any] = _OnDemand(self._field)
        self.keywords: dict[str, Field] = _OnDemand(self._keyword)
        # By keyword, once seen: the type that upb's constructor can take as it is.
        self.plain: dict[str, type | None] = {}
        self.enums: dict[int, dict[int, Dynamic]] = _OnDemand(
            lambda number: self.fields[number].codec.members
        )

    def python_name(self, field: Any) -> str:
        name: str = self.renames.get(field.full_name, field.name)
        return name

    @cached_property
    def python_names(self) -> dict[str, str]:
        """Each field's Python name, by proto name."""
        return {field.name: self.python_name(field) for field in self.descriptor.fields}

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {self.python_name(f): f.number for f in self.descriptor.fields}

    @cached_property
    def default(self) -> Any:
        return wrap(self.cls, self.raw())

    @cached_property
    def can_be_incomplete(self) -> bool:
        return reaches_required(self.descriptor)

    def _field(self, number: int) -> Field:
        return make_field(self.descriptor.fields_by_number[number])

    def _keyword(self, keyword: str) -> Field:
        if keyword not in self._numbers:
            raise TypeError(
                f"{self.descriptor.full_name} has no field {keyword!r}"
                + did_you_mean(keyword, self._numbers)
            )
        field: Field = self.fields[self._numbers[keyword]]
        is_plain = keyword == field.name and not field.oneof
        self.plain[keyword] = field.exact if is_plain else None
        return field

    def assign(self, raw: Raw, values: dict[str, Any]) -> None:
        """Applies the keywords of a constructor or `replace` to a new `raw`."""
        keywords = self.keywords
        chosen: dict[str, str] = {}
        for keyword, value in values.items():
            field = keywords[keyword]
            if field.oneof and value is not None:
                if chosen.setdefault(field.oneof, keyword) != keyword:
                    raise ValueError(
                        f"{self.descriptor.full_name}: expected one member of oneof "
                        f"{field.oneof}, got {chosen[field.oneof]} and {keyword}"
                    )
            if type(value) is field.message_class:
                getattr(raw, field.name).CopyFrom(value.__pb__)
                continue
            if type(value) is field.exact:
                try:
                    setattr(raw, field.name, value)
                    continue
                except ValueError:
                    pass  # `check` says what is wrong.
            field.store(raw, field.check(value))

    def require_keywords(self, given: Mapping[str, Any]) -> None:
        required = [f for f in self.descriptor.fields if is_required(f)]
        missing = [n for n in map(self.python_name, required) if n not in given]
        if missing:
            raise TypeError(
                f"{self.descriptor.full_name} is missing required keywords: "
                + ", ".join(missing)
            )

    def require_complete(self, raw: Raw) -> None:
        if not raw.IsInitialized():
            raise UninitializedError(
                f"{self.descriptor.full_name} is missing required fields: "
                + ", ".join(raw.FindInitializationErrors())
            )
