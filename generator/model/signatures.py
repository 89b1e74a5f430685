"""A method as data. The module, the stub and the reference all print this."""

import functools
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from .symbols import Annotation


class Parameter(NamedTuple):
    name: str  # with its stars, if it has any
    annotation: Annotation | None = None
    kind: Literal["positional", "either", "keyword"] = "either"
    default: str = ""

    def text(
        self, spell: Callable[[Annotation], str], quote: Callable[[str], str] = str
    ) -> str:
        """`spell` writes the annotation, and `quote` escapes the rest."""
        annotation = f": {spell(self.annotation)}" if self.annotation else ""
        default = f" = {quote(self.default)}" if self.default else ""
        return quote(self.name) + annotation + default


THIS, CLS = Parameter("self"), Parameter("cls")
_SLASH, _STAR = Parameter("/"), Parameter("*")


def with_marks(parameters: Sequence[Parameter]) -> list[Parameter]:
    """As they stand between the parentheses: with `/` and `*` among them."""
    marked, kind = [], "either"
    for parameter in parameters:
        if parameter.kind != kind:
            if kind == "positional":
                marked.append(_SLASH)
            kind = parameter.kind
            if kind == "keyword" and not parameter.name.startswith("*"):
                marked.append(_STAR)
        marked.append(parameter)
    if kind == "positional":
        marked.append(_SLASH)
    return marked


@functools.lru_cache(maxsize=256)
def positional(*parameters: Parameter) -> tuple[Parameter, ...]:
    """`self` and then `parameters`, none of which may be given by name."""
    if not parameters:
        return (THIS,)
    return tuple(
        Parameter(p.name, p.annotation, "positional") for p in (THIS, *parameters)
    )


class Guard(NamedTuple):
    """Which values a setter may store without the full check."""

    exact: Annotation
    unless: str = ""  # a condition on `value`


class Method(NamedTuple):
    """A method or property."""

    name: str
    parameters: tuple[Parameter, ...]  # `self` or `cls` first
    returns: Annotation
    summary: str  # our own one line of Markdown; empty where `details` says it all
    details: str = ""  # the proto comment and declaration, on the main accessors
    brief: str = ""  # what a module says in place of `details`
    body: str = ""  # which body the template writes; empty if the base class has it
    function: str = ""  # what that body calls in the support code
    arguments: str = ""  # and with what, after `self`
    proto_name: str = ""
    guard: Guard | None = None
    slot: int = 0  # where a message keeps the converted value: the field's index
    is_property: bool = False
    is_classmethod: bool = False
    is_async: bool = False
    deprecation: str = ""
    wanted: str = ""  # the name it would have had, if it was renamed

    @property
    def is_coroutine(self) -> bool:
        """Whether a stub says `async def`, which for a generator it must not."""
        return self.is_async and self.body != "abort_yield"
