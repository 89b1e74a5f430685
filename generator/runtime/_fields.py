"""Reads and writes of singular fields, and what all fields share.

Every write checks its values before it changes anything.
"""

import sys
import warnings
from collections.abc import Iterable
from typing import Any

from ._classes import ROOT
from ._codecs import MessageCodec
from ._descriptors import is_deprecated
from ._errors import located
from ._message import Message
from ._scalars import Codec
from ._typing import Raw


class Field:
    """One field of one message type."""

    # A value of either type needs no check of ours, so a constructor skips `check`.
    exact: type | None = None
    message_class: type[Message] | None = None

    def __init__(self, descriptor: Any, codec: Codec) -> None:
        self.descriptor = descriptor
        self.codec = codec
        # An extension is reached through a view that calls it "value".
        self.name: str = "value" if descriptor.is_extension else descriptor.name
        self.index: int = descriptor.index
        self.has_presence: bool = descriptor.has_presence
        self.deprecated = is_deprecated(descriptor)
        oneof = descriptor.containing_oneof
        self.oneof: str = oneof.name if oneof and len(oneof.fields) > 1 else ""

    def get(self, raw: Raw) -> Any:
        """The public value. It shares memory with `raw`, which must not change."""
        raise NotImplementedError

    def snapshot(self, raw: Raw) -> Any:
        """The public value, safe from later changes to `raw`."""
        return self.get(raw)

    def has(self, raw: Raw) -> bool:
        if not self.has_presence:
            raise self.blame(ValueError("the field has no presence; test its value"))
        return bool(raw.HasField(self.name))

    def check(self, value: Any) -> Any:
        """What `store` takes for a value of the whole field."""
        if value is None and self.has_presence:
            return None
        stored = self.accept(value)
        if self.deprecated:
            self.warn()
        return stored

    def store(self, raw: Raw, checked: Any) -> None:
        raise NotImplementedError

    def children(self, raw: Raw) -> Iterable[Raw]:
        """The messages that a sub-builder can stand for, in a fixed order."""
        return ()

    def accept(self, value: Any) -> Any:
        try:
            return self.codec.accept(value)
        except (TypeError, ValueError) as error:
            raise self.blame(error) from None

    def blame(self, error: Exception, detail: str = "") -> Exception:
        return located(self.descriptor.full_name + detail, error)

    def warn(self) -> None:
        """Reports the use of a deprecated field at the caller's own line."""
        frame, level = sys._getframe(), 1
        while frame.f_back and frame.f_globals.get("__name__", "").startswith(
            f"{ROOT}."
        ):
            frame, level = frame.f_back, level + 1
        text = f"{self.descriptor.full_name} is deprecated"
        warnings.warn(text, DeprecationWarning, stacklevel=level)


class ScalarField(Field):
    def __init__(self, descriptor: Any, codec: Codec) -> None:
        super().__init__(descriptor, codec)
        if not self.deprecated:
            self.exact = codec.exact

    def get(self, raw: Raw) -> Any:
        return self.codec.wrap(getattr(raw, self.name))

    def store(self, raw: Raw, checked: Any) -> None:
        if checked is None:
            raw.ClearField(self.name)
        else:
            setattr(raw, self.name, checked)


class MessageField(Field):
    codec: MessageCodec

    def __init__(self, descriptor: Any, codec: Codec) -> None:
        super().__init__(descriptor, codec)
        if not self.deprecated:
            self.message_class = self.codec.cls

    def get(self, raw: Raw) -> Any:
        if raw.HasField(self.name):
            return self.codec.wrap(getattr(raw, self.name))
        return self.codec.cls.__type__.default

    def snapshot(self, raw: Raw) -> Any:
        if raw.HasField(self.name):
            return self.codec.wrap(getattr(raw, self.name).__deepcopy__(None))
        return self.codec.cls.__type__.default

    def store(self, raw: Raw, checked: Any) -> None:
        # Clearing first is what detaches a sub-builder.
        raw.ClearField(self.name)
        if checked is not None:
            self.child(raw).CopyFrom(checked)

    def child(self, raw: Raw) -> Raw:
        """The live sub-message, marked present."""
        child = getattr(raw, self.name)
        child.SetInParent()
        return child

    def children(self, raw: Raw) -> Iterable[Raw]:
        return [getattr(raw, self.name)] if raw.HasField(self.name) else []
