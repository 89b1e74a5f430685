"""Method signatures as data, which the module, the stub and the reference share."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from .symbols import Annotation


class Parameter(NamedTuple):
    """One parameter of a method."""

    name: str  # With its stars, if it has any.
    annotation: Annotation | None = None
    kind: Literal["positional", "either", "keyword"] = "either"
    default: str = ""

    def text(
        self,
        annotation_text: Callable[[Annotation], str],
        quote: Callable[[str], str] = str,
    ) -> str:
        """`annotation_text` writes the annotation, and `quote` escapes the rest."""
        name, annotation, _, default = self
        text = quote(name)
        if annotation:
            text = f"{text}: {annotation_text(annotation)}"
        return f"{text} = {quote(default)}" if default else text


THIS, CLS = Parameter("self"), Parameter("cls")
_POSITIONAL_THIS = Parameter("self", kind="positional")
_SLASH, _STAR = Parameter("/"), Parameter("*")


def with_marks(parameters: Sequence[Parameter]) -> list[Parameter]:
    """Returns the parameters with the `/` and `*` markers between them."""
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


def positional(parameters: Iterable[tuple[str, Annotation]]) -> tuple[Parameter, ...]:
    """`self` and then these names and types, none of which may be given by name."""
    others = [Parameter(name, type_, "positional") for name, type_ in parameters]
    return _POSITIONAL_THIS, *others


class Guard(NamedTuple):
    """Which values a setter may store without the full check."""

    exact: Annotation
    unless: str = ""  # A condition on `value`.


class Method(NamedTuple):
    """A method or property."""

    name: str
    parameters: tuple[Parameter, ...]  # `self` or `cls` first
    returns: Annotation
    summary: str  # One line of our own Markdown. Empty if `details` is enough.
    details: str = ""  # The proto comment and declaration, on the main accessors.
    brief: str = ""  # What the module's docstring has in place of `details`.
    body: str = ""  # Which body the template writes. Empty if it is inherited.
    function: str = ""  # The function of the support code that the body calls.
    arguments: str = ""  # The arguments of that call, after `self`.
    proto_name: str = ""
    is_property: bool = False
    deprecation: str = ""
    wanted: str = ""  # The name that it would have had, if it was renamed.
    guard: Guard | None = None
    slot: int = 0  # The field's index, under which a message caches its value.
    is_classmethod: bool = False
    is_async: bool = False

    @property
    def is_coroutine(self) -> bool:
        """Whether a stub says `async def`, which for a generator it must not."""
        return self.is_async and self.body != "abort_yield"
