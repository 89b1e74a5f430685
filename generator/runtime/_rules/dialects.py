"""The two families of options. A message that has both must satisfy each."""

from collections.abc import Callable, Sequence

from .._loading import OnDemand
from .._reflect.fields import reaches
from .._upb.types import MessageDescriptor
from . import pgv
from .holders import Holder, holders

_IGNORE_ALWAYS = 3


class Dialect:
    def __init__(
        self,
        rules: Callable[[Holder], pgv.Rules | bytes],
        skips: Callable[[Holder], bool],
        waives: Callable[[Holder, Sequence[str], object], bool],
    ) -> None:
        self.rules, self.skips, self.waives = rules, skips, waives
        self.holders: OnDemand[MessageDescriptor, list[Holder]]
        self.holders = OnDemand(lambda type_: [*filter(rules, holders(type_))])
        """Those of a message type that have rules."""
        self.applies_to = reaches(self.holders.__getitem__)


def _buf_rules(holder: Holder) -> bytes:
    declared = holder.option(f"buf.validate.{holder.kind}")
    return declared.SerializePartialToString() if declared else b""


def _buf_skips(holder: Holder) -> bool:
    levels = holder.levels("buf.validate.field")
    return any(getattr(level, "ignore", 0) == _IGNORE_ALWAYS for level in levels)


DIALECTS = (
    Dialect(_buf_rules, _buf_skips, lambda holder, rule, value: False),
    Dialect(pgv.rules, pgv.skips, pgv.waives),
)
