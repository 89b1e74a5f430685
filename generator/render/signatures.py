"""Breaks long signatures as black does, but faster. Rare shapes go to black itself."""

from ..model.signatures import Method, Parameter, with_marks
from ..model.symbols import Annotation, union, verbatim
from .imports import Imports
from .line_breaks import INDENT, WIDTH, black_lines, indented
from .literals import LINE_BREAK


class Signatures:
    """Writes `def` lines, aliases and variables. `pad` is the statement's indentation."""

    def __init__(self, code: Imports) -> None:
        self._code = code
        self._text_of = code.__getitem__
        self._flat: dict[tuple[Parameter, ...], str] = {}

    def method(self, method: Method, is_async: bool, pad: str) -> str:
        parameters, width = method.parameters, WIDTH - len(pad)
        flat = self._flat.get(parameters)
        if flat is None:
            texts = [p.text(self._text_of) for p in with_marks(parameters)]
            flat = self._flat[parameters] = ", ".join(texts)
        head = f"{'async def' if is_async else 'def'} {method.name}("
        line = f"{head}{flat}) -> {self._code[method.returns]}:"
        if len(line) <= width:
            return line
        tail, inner = self._returns(method.returns, width), width - len(INDENT)
        if not tail or len(head) > width:
            return LINE_BREAK.join(black_lines(f"{line}\n{INDENT}pass", width)[:-1])
        lines = [flat]
        if len(flat) > inner or "," not in flat:  # A lone `self` gets a comma too.
            marked = with_marks(parameters)
            lines = [line for p in marked for line in self._parameter(p, inner)]
        return LINE_BREAK.join([head, *indented(lines), *tail])

    def alias(self, name: str, members: list[str], pad: str) -> str:
        head = f"{name}: {self._code.symbol('typing', 'TypeAlias')} = "
        value, width = union(*map(verbatim, members)), WIDTH - len(pad)
        line = head + self._code[value]
        if len(line) > width > len(head):
            if lines := self._union(f"{head}(", value, ")", width):
                return LINE_BREAK.join(lines)
        return line

    def variable(self, name: str, annotation: Annotation, pad: str) -> str:
        line, width = f"{name}: {self._code[annotation]}", WIDTH - len(pad)
        lines = len(line) > width and self._subscript(
            f"{name}: ", annotation, "", width
        )
        return LINE_BREAK.join(lines or [line])

    def _parameter(self, parameter: Parameter, width: int) -> list[str]:
        text, annotation = parameter.text(self._text_of), parameter.annotation
        if len(text) < width or annotation is None or not annotation.arguments:
            return [f"{text},"]
        before = f"{parameter.name}: "
        after = f" = {parameter.default}," if parameter.default else ","
        lines = self._union(f"{before}(", annotation, f"){after}", width)
        if lines := lines or self._subscript(before, annotation, after, width):
            return lines
        lines = black_lines(f"def f(\n{text},\n): ...", width + len(INDENT))[1:-1]
        return [line.removeprefix(INDENT) for line in lines]

    def _returns(self, annotation: Annotation, width: int) -> list[str] | None:
        """The lines from the parenthesis that closes the parameters."""
        line = f") -> {self._code[annotation]}:"
        if len(line) <= width:
            return [line]
        if not annotation.arguments and "." in line:
            return [") -> (", INDENT + self._code[annotation], "):"]
        lines = self._union(") -> (", annotation, "):", width)
        return lines or self._subscript(") -> ", annotation, ":", width)

    def _union(
        self, before: str, annotation: Annotation, after: str, width: int
    ) -> list[str] | None:
        """The lines of a union between parentheses, if its members are simple."""
        if not annotation.is_union or len(before) > width:
            return None
        lines, inner = [self._code[annotation]], width - len(INDENT)
        if len(lines[0]) > inner:
            lines = []
            for member in annotation.arguments:
                bar = "| " if lines else ""
                if len(line := bar + self._code[member]) <= inner or _is_name(member):
                    lines.append(line)
                elif broken := self._subscript(bar, member, "", inner):
                    lines += broken
                else:
                    return None
        return [before, *indented(lines), after]

    def _subscript(
        self, before: str, annotation: Annotation, after: str, width: int
    ) -> list[str] | None:
        """The lines of `X[a, b]` broken at its brackets, if its arguments are simple."""
        if annotation.is_union or not annotation.arguments:
            return None
        head, inner = f"{before}{self._code[annotation.head]}[", width - len(INDENT)
        arguments = [self._code[argument] for argument in annotation.arguments]
        lines = [", ".join(arguments)]
        if len(lines[0]) > inner:
            if len(arguments) == 1:
                return None
            lines = []
            for argument, text in zip(annotation.arguments, arguments, strict=True):
                if len(text) < inner or _is_name(argument):
                    lines.append(f"{text},")
                elif not argument.name:  # The one parameter of a `Callable`.
                    lines += ["[", INDENT + text[1:-1], "],"]
                else:
                    return None
        return [head, *indented(lines), f"]{after}"] if len(head) <= width else None


def _is_name(annotation: Annotation) -> bool:
    """Whether it is a name, perhaps dotted, which black never breaks."""
    return not annotation.arguments
