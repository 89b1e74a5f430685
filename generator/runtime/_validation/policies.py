"""The public classes of validation: `Violation`, `ValidationError` and `Policy`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from .._errors import ROOT, mismatch
from .._messages.message import M, require_class, wrap
from .._protobuf.types import RawMessage


@dataclass(frozen=True)
class Violation:
    """A broken rule or policy. `path` can be given to `get_path`."""

    path: str
    message: str
    rule: str = ""

    def __str__(self) -> str:
        place = f"{self.path}: " if self.path else ""
        return place + self.message + (f" [{self.rule}]" if self.rule else "")


class ValidationError(ValueError):
    """A message breaks rules or policies. Prints its `violations`, one a line."""

    violations: list[Violation]

    def __init__(self, violations: Iterable[Violation]) -> None:
        self.violations = list(violations)
        super().__init__(self.violations)

    def __str__(self) -> str:
        return "\n".join(map(str, self.violations))


class Policy:
    """A team's own rule, made by `@policy`."""

    name: str
    """The function's name, which its violations show and `allow` takes."""

    def __init__(
        self, cls: type[M], function: Callable[[M], Iterable[Violation]]
    ) -> None:
        self.name = getattr(function, "__name__", type(function).__name__)
        self.__doc__ = function.__doc__
        self._descriptor = require_class(cls).descriptor
        self._call: Callable[[RawMessage], object] = lambda m: function(wrap(cls, m))

    def __repr__(self) -> str:
        return f"<policy {self.name} of {self._descriptor.full_name}>"

    def _apply(self, raw: RawMessage) -> list[Violation]:
        result = self._call(raw)
        if not isinstance(result, Iterable):
            raise mismatch("the policy to yield Violations", result)
        found = list(result)
        for item in found:
            if not isinstance(item, Violation):
                raise mismatch("the policy to yield Violations", item)
        return found


def policy(cls: type[M], /) -> Callable[[Callable[[M], Iterable[Violation]]], Policy]:
    """Makes a `Policy` of a function that yields the `Violation`s of one `cls`.

    It runs on every `cls` at any depth, and its paths start at that message.
    """
    if not isinstance(cls, type):
        raise mismatch("a message class, as in @policy(Job)", cls)
    return lambda function: Policy(cls, function)


def migration(cls: type[M], /) -> Callable[[Callable[[M], M]], Callable[[M], M]]:
    """Marks a function from `cls` to `cls` for `protobuilders-config upgrade`.

    It runs on every `cls` at any depth, and must return a current one unchanged.
    """
    if not isinstance(cls, type):
        raise mismatch("a message class, as in @migration(Job)", cls)
    require_class(cls)

    def mark(function: Callable[[M], M]) -> Callable[[M], M]:
        vars(function)["__migrates__"] = cls
        return function

    return mark


for _cls in (Policy, ValidationError, Violation):
    _cls.__module__ = f"{ROOT}.protobuilders"
