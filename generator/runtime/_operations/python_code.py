"""Builds Python expressions and imports, and lays them out as black would."""

import builtins
import keyword
import math
import re
from collections import defaultdict
from typing import NamedTuple

_WIDTH = 88
_SHORT = 60  # An expression this short is expected to stay on one line.
INDENT = "    "


class Code(NamedTuple):
    """An expression: `head`, then `items` with a comma after each, then `tail`."""

    head: str
    items: tuple["Code", ...] = ()
    tail: str = ""
    comment: str = ""
    flat: str | None = None
    """The expression on one line; `None` if it is too long or must be broken."""
    height: int = 0
    """About how many levels of indentation it takes."""
    separator: str = ","
    above: tuple[str, ...] = ()
    beside: str = ""
    below: tuple[str, ...] = ()
    """`above`, `beside` and `below` are users' comments. They do not affect `flat`."""
    holds_comments: bool = False

    @property
    def has_comments(self) -> bool:
        return bool(self.holds_comments or self.above or self.beside or self.below)

    def with_prefix(self, prefix: str) -> "Code":
        flat = None if self.flat is None else prefix + self.flat
        return self._replace(head=prefix + self.head, flat=flat)

    def with_suffix(self, suffix: str) -> "Code":
        flat = None if self.flat is None else self.flat + suffix
        return self._replace(tail=self.tail + suffix, flat=flat)

    def with_comment(self, comment: str) -> "Code":
        return self._replace(comment=f"{self.comment}  # {comment}")

    def lines(self, indent: str = "", end: str = "") -> list[str]:
        lines, above = self._own_lines(indent, end), self.above
        if self.beside:
            line = f"{lines[0]}  {self.beside}"
            # To black, a character outside ASCII may be two columns wide.
            if self.comment or len(line.encode()) > _WIDTH:
                above = (*above, self.beside)
            else:
                lines[0] = line
        return [indent + c for c in above] + lines + [indent + c for c in self.below]

    def _own_lines(self, indent: str, end: str) -> list[str]:
        if not self.items:
            return [f"{indent}{self.head}{self.tail}{end}{self.comment}"]
        line = f"{indent}{self.flat}{end}{self.comment}"
        if self.flat is not None and len(line) <= _WIDTH and not self.holds_comments:
            return [line]
        lines = [f"{indent}{self.head}{self.comment}"]
        for item in self.items:
            lines += item.lines(indent + INDENT, self.separator)
        return [*lines, f"{indent}{self.tail}{end}"]


def atom(text: str) -> Code:
    return Code(text, flat=text)


def group(head: str, items: list[Code], tail: str) -> Code:
    flat = None
    if all(item.flat is not None and not item.comment for item in items):
        flat = head + ", ".join(item.flat or "" for item in items) + tail
        flat = flat if len(flat) <= _WIDTH or not items else None
    is_short = not items or flat is not None and len(flat) <= _SHORT
    height = 0 if is_short else 1 + max(item.height for item in items)
    commented = any(item.has_comments for item in items)
    return Code(head, tuple(items), tail, "", flat, height, holds_comments=commented)


def call(function: str, *arguments: Code) -> Code:
    return group(f"{function}(", list(arguments), ")")


def literal(value: object) -> Code:
    """Writes a scalar. A long string of several lines gets a literal for each line."""
    if isinstance(value, str) and "\n" in value.strip("\n") and len(value) > 30:
        parts = re.findall(".*\n|.+", value)
        items = tuple(atom(quoted(part)) for part in parts)
        return Code("(", items, ")", height=1, separator="")
    return atom(quoted(value))


def quoted(value: object) -> str:
    """Writes a scalar on one line."""
    if isinstance(value, float):
        if math.isfinite(value):
            return repr(value).replace("e+", "e")
        sign = "-" if math.copysign(1, value) < 0 else ""
        return f'float("{sign}{abs(value)}")'
    if isinstance(value, int) and abs(value) >= 10**6:
        return f"{value:_}"
    if not isinstance(value, str | bytes):
        return repr(value)
    source = value if isinstance(value, str) and value.isprintable() else ""
    if "\\" in source and '"' not in source and not source.endswith("\\"):
        return f'r"{source}"'
    text = repr(value)
    prefix, _, body = text[:-1].partition(text[-1])
    return text if '"' in body else f'{prefix}"{body}"'


IGNORE_DEPRECATED = "type: ignore[deprecated, unused-ignore]"

_STANDARD = "datetime"
_RESERVED = frozenset(["config", "warnings", "float"])


class ModuleNames:
    """The imports and variables of the module that is being written.

    A first pass collects the imports, so that a second can alias those that clash.
    """

    def __init__(self) -> None:
        self.imports: dict[tuple[str, str], str] = {}
        self.deprecated: set[tuple[str, str]] = set()
        self.taken: set[str] = set()
        self.numbers: dict[str, int] = {}
        """The last number that each wanted name was given."""

    def use(self, module: str, path: str, *, deprecated: bool = False) -> str:
        """Imports `path`, such as `Job.Restart`, and returns how to refer to it.

        `deprecated` is about the imported name, here `Job`.
        """
        name, dot, rest = path.partition(".")
        if deprecated:
            self.deprecated.add((module, name))
        return self.imports.setdefault((module, name), name) + dot + rest

    def choose_aliases(self) -> None:
        modules_of = defaultdict(list)
        for module, name in sorted(self.imports):
            modules_of[name].append(module)
        self.taken = {*_RESERVED, *modules_of}
        self.numbers.clear()
        for name, modules in modules_of.items():
            if len(modules) == 1 and name not in _RESERVED:
                continue
            for module in modules:
                if module != _STANDARD:
                    alias = _alias(name, module, {*modules} - {module})
                    self.imports[module, name] = self.unique(alias)

    def unique(self, wanted: str) -> str:
        name, number = wanted, self.numbers.get(wanted, 1)
        while name in self.taken or keyword.iskeyword(name) or hasattr(builtins, name):
            number += 1
            name = f"{wanted}_{number}"
        self.taken.add(name)
        self.numbers[wanted] = number
        return name

    def variable(self, label: str, type_name: str) -> str:
        """A name such as `web_service_cluster`, for a Cluster called web-service."""
        kind = _words(type_name) or ["message"]
        words = [word for word in _words(label) if word not in kind]
        is_usable = len("_".join(words)) <= 24 and not "".join(words)[:1].isdigit()
        name = "_".join(words + kind if is_usable else kind)
        return self.unique(name if name.isidentifier() else f"message_{name}")

    def statements(self, *, standard: bool) -> list[str]:
        """The imports from the standard library, or the others, in isort's order."""
        members = defaultdict(list)
        for (module, name), alias in self.imports.items():
            if (module == _STANDARD) == standard:
                is_deprecated = (module, name) in self.deprecated
                own_line = name if alias != name or is_deprecated else ""
                text = name if alias == name else f"{name} as {alias}"
                members[module, own_line, is_deprecated].append(text)
        lines = []
        for (module, _, is_deprecated), names in sorted(members.items()):
            names.sort(key=lambda n: (not n.isupper(), not n[0].isupper(), n.lower()))
            line = f"from {module} import {', '.join(names)}"
            if is_deprecated:
                lines.append(f"{line}  # {IGNORE_DEPRECATED}")
            elif len(line) <= _WIDTH:
                lines.append(line)
            else:
                head = f"from {module} import ("
                lines += group(head, [*map(atom, names)], ")").lines()
        return lines


def _words(text: str) -> list[str]:
    found = re.findall("[A-Z]+[0-9]*(?![a-z])|[A-Z]?[a-z0-9]+", text)
    return [word.lower() for word in found]


def _alias(name: str, module: str, others: set[str]) -> str:
    """Prefixes `name` with the last part of its package that `others` lack."""
    parts = module.split(".")
    shared = {part for other in others for part in other.split(".")}
    own = [part for part in parts if part not in shared] or parts
    distinctive = [part for part in own if not re.fullmatch(r"v[0-9]\w*", part)] or own
    words = _words(distinctive[-1])
    if name[0].isupper():
        alias = "".join(map(str.capitalize, words)) + name
    else:
        alias = "_".join([*words, name])
    return alias if alias.isidentifier() else name
