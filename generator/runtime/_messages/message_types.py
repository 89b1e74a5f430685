"""What the support code knows of each generated class. Fields are set up on first use."""

from collections.abc import Mapping
from typing import Any, cast

from .._errors import UninitializedError, brief, did_you_mean, listed
from .._loading import OnDemand, cached_property
from .._protobuf.types import MessageDescriptor, RawMessage
from .._reflect import writes
from .._reflect.fields import can_be_incomplete, field_of, members_of
from .._reflect.registry import TYPE_PREFIX, raw_class, registry_of
from .._reflect.secrets import missing_fields
from .._typing import Dynamic
from .builder import Builder
from .codecs import Conversion, MessageCodec
from .field_access import Access, access_of
from .message import Message, wrap
from .storage import (
    EMPTY_CACHE,
    Data,
    Draft,
    draft_class,
    is_surely_complete,
    official,
)

Keyword = tuple[type | None, type | None, int, Mapping[type, Conversion]]
"""What the constructor needs of a field: the class of values that can skip the full check,
the class of its messages' drafts, 1 if it shares a oneof with others, and its codec's
`shortcuts`."""


class MessageType:
    """The descriptor, official class and fields of one message class and its builder."""

    def __init__(self, cls: type[Message], descriptor: MessageDescriptor) -> None:
        self.cls = cls
        self.builder: type[Builder] = vars(cls)["Builder"]
        self.descriptor = descriptor
        self.raw = raw_class(descriptor)
        self.serialize = self.raw.SerializePartialToString
        """To look a method up on an official message is slow: it tries the fields first."""
        self.type_url = TYPE_PREFIX + descriptor.full_name
        self.empty_cache: list[Any] = [None] * (len(descriptor.fields) + 1)
        EMPTY_CACHE.extend(self.empty_cache[len(EMPTY_CACHE) :])
        self.fields: Mapping[int, Any] = OnDemand(self._access)
        """The `Access` of a field or extension, by number."""
        self.by_keyword: Mapping[str, Access] = OnDemand(self._by_keyword)
        # Plain attributes are fastest. These values are safe until `prepared` sets them.
        self.can_be_incomplete, self._is_prepared = True, False
        self.draft: type[Draft] | None = None
        self.keywords: dict[str, Keyword] = {}
        self.enums: Mapping[int, Mapping[object, Dynamic]] = OnDemand(self._members)

    def _access(self, number: int) -> Access:
        if field := self.descriptor.fields_by_number.get(number):
            return access_of(field_of(field))
        extensions = members_of(self.descriptor).fields
        return access_of(next(field for field in extensions if field.number == number))

    def _members(self, number: int) -> Mapping[object, Dynamic]:
        return cast(Mapping[object, Dynamic], self.fields[number].codec.members)

    @cached_property
    def python_names(self) -> dict[str | None, str]:
        """Each field's Python name, by proto name."""
        name_of = registry_of(self.descriptor).python_name
        return {field.name: name_of(field) for field in self.descriptor.fields}

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {self.python_names[f.name]: f.number for f in self.descriptor.fields}

    @cached_property
    def default(self) -> Message:
        return wrap(self.cls, self.raw())

    @cached_property
    def unfinished(self) -> type[Message]:
        """The class of what `__new__` returns when it is given no keywords.

        Python then calls `__init__`, or pickle `__setstate__`, and either turns the
        object into a real message. So no finished message can be filled again.
        """
        required = members_of(self.descriptor).required
        empty: Any = self.prepared().draft or self.raw

        def finish(message: Message) -> None:
            if required:
                self.require_keywords({})
            message.__pb__ = empty()
            message.__cache__, message.__class__ = EMPTY_CACHE, self.cls

        body = {"__slots__": (), "__init__": finish}
        return type(self.cls.__name__, (self.cls,), body)

    def prepared(self) -> "MessageType":
        """Computes `can_be_incomplete` and `draft`, which is too slow to do on import."""
        if not self._is_prepared:
            self.can_be_incomplete = can_be_incomplete(self.descriptor)
            self.draft = draft_class(self.raw)
            self._is_prepared = True
        return self

    def _by_keyword(self, keyword: str) -> Access:
        if keyword not in self._numbers:
            raise TypeError(
                f"{self.descriptor.full_name} has no field {brief(keyword)}"
                + did_you_mean(keyword, self._numbers)
            ) from None
        access: Access = self.fields[self._numbers[keyword]]
        return access

    def keyword(self, keyword: str) -> Keyword:
        access = self.by_keyword[keyword]
        field, codec = access.field, access.codec
        exact, draft, shortcuts = codec.exact, None, {}
        if isinstance(codec, MessageCodec):
            draft, shortcuts = codec.draft, codec.shortcuts
            exact = draft and exact
        if field.shape != "single":
            exact, shortcuts = draft and list, {}
        if field.deprecated or keyword != field.name:
            exact, shortcuts = None, {}
        is_member = int(len(access.slots) > 1)
        return self.keywords.setdefault(keyword, (exact, draft, is_member, shortcuts))

    def require_one_of_each_oneof(self, values: Mapping[str, object]) -> None:
        chosen: dict[str, str] = {}
        for keyword, value in values.items():
            oneof = value is not None and self.by_keyword[keyword].field.oneof
            if oneof and chosen.setdefault(oneof.name, keyword) != keyword:
                raise ValueError(
                    f"{self.descriptor.full_name}: expected one member of oneof "
                    f"{oneof.name}, got {chosen[oneof.name]} and {keyword}"
                )

    def construct(self, checked: Mapping[str, object]) -> RawMessage:
        """The official message for a constructor's keywords."""
        values = {
            self.by_keyword[k].name: v for k, v in checked.items() if v is not None
        }
        raw = writes.make(self.raw, values)
        if self.prepared().can_be_incomplete:
            self.require_keywords(checked)
            self.require_complete(raw)
        return raw

    def require_keywords(self, given: Mapping[str, object]) -> None:
        names = [
            self.python_names[f.name] for f in members_of(self.descriptor).required
        ]
        if missing := [name for name in names if name not in given]:
            raise TypeError(
                f"{self.descriptor.full_name} is missing required keywords: "
                + ", ".join(missing)
            )

    def require_complete(self, data: Data) -> None:
        if not (self.can_be_incomplete and self.prepared().can_be_incomplete):
            return
        if not is_surely_complete(data) and (paths := missing_fields(official(data))):
            raise UninitializedError(
                f"{self.descriptor.full_name} is missing required fields: "
                + listed(paths[:100], len(paths))
            )
