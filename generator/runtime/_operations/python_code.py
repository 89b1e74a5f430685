"""Python expressions, laid out as black would lay them out."""

import builtins
import keyword
import math
import re
from collections import defaultdict
from typing import NamedTuple

_WIDTH = 88
_SHORT = 60  # What is this narrow is expected to stay on one line.
INDENT = "    "


class Code(NamedTuple):
    """`head`, then `items` with a comma after each, then `tail`."""

    head: str
    items: tuple["Code", ...] = ()
    tail: str = ""
    comment: str = ""
    flat: str | None = None
    """All of it on one line; `None` if that is too long, or it must be broken."""
    height: int = 0
    """About how many levels of indentation it takes."""
    separator: str = ","
    above: tuple[str, ...] = ()
    beside: str = ""
    below: tuple[str, ...] = ()
    """These three are users' comments, which change neither `flat` nor `height`."""
    holds_comments: bool = False

    @property
    def has_comments(self) -> bool:
        return bool(self.holds_comments or self.above or self.beside or self.below)

    def after(self, prefix: str) -> "Code":
        flat = None if self.flat is None else prefix + self.flat
        return self._replace(head=prefix + self.head, flat=flat)

    def before(self, suffix: str) -> "Code":
        flat = None if self.flat is None else self.flat + suffix
        return self._replace(tail=self.tail + suffix, flat=flat)

    def noted(self, comment: str) -> "Code":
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
        before, after = ([indent + c for c in part] for part in (above, self.below))
        return before + lines + after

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
    """A scalar."""
    if isinstance(value, str) and "\n" in value.strip("\n") and len(value) > 30:
        *lines, last = value.split("\n")
        parts = [line + "\n" for line in lines] + [last] * bool(last)
        items = tuple(atom(quoted(part)) for part in parts)
        return Code("(", items, ")", height=1, separator="")
    return atom(quoted(value))


def quoted(value: object) -> str:
    """A scalar on one line."""
    if isinstance(value, float):
        if math.isfinite(value):
            return repr(value).replace("e+", "e")
        return f'float("{"-" * (math.copysign(1, value) < 0)}{abs(value)}")'
    if isinstance(value, int) and abs(value) >= 10**6:
        return f"{value:_}"
    if not isinstance(value, str | bytes):
        return repr(value)
    if isinstance(value, str) and "\\" in value and value.isprintable():
        if '"' not in value and not value.endswith("\\"):
            return f'r"{value}"'
    text = repr(value)
    prefix, _, body = text[:-1].partition(text[-1])
    return text if '"' in body else f'{prefix}"{body}"'


IGNORE_DEPRECATED = "type: ignore[deprecated, unused-ignore]"

_STANDARD = "datetime"
_RESERVED = frozenset(["config", "warnings", "float"])


class Names:
    """Learns all imports in one pass, so that a second pass can use their aliases."""

    def __init__(self) -> None:
        self.imports: dict[tuple[str, str], str] = {}
        self.deprecated: set[tuple[str, str]] = set()
        self.taken: set[str] = set()
        self.numbers: dict[str, int] = {}
        """The last number that each wanted name was given."""

    def use(self, module: str, path: str, *, deprecated: bool = False) -> str:
        """How to spell `path`, such as `Job.Restart`. `deprecated` is about `Job`."""
        name, dot, rest = path.partition(".")
        if deprecated:
            self.deprecated.add((module, name))
        return self.imports.setdefault((module, name), name) + dot + rest

    def choose_aliases(self) -> None:
        homes = defaultdict(list)
        for module, name in sorted(self.imports):
            homes[name].append(module)
        self.taken = {*_RESERVED, *homes}
        self.numbers.clear()
        for name, modules in homes.items():
            if len(modules) == 1 and name not in _RESERVED:
                continue
            for module in modules:
                if module != _STANDARD:
                    others = [other for other in modules if other != module]
                    self.imports[module, name] = self.free(_alias(name, module, others))

    def free(self, wanted: str) -> str:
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
        is_apt = len("_".join(words)) <= 24 and not "".join(words)[:1].isdigit()
        name = "_".join(words * is_apt + kind)
        return self.free(name if name.isidentifier() else f"message_{name}")

    def statements(self, *, standard: bool) -> list[str]:
        """The imports from the standard library, or the others, in isort's order."""
        members = defaultdict(list)
        for (module, name), alias in self.imports.items():
            if (module == _STANDARD) == standard:
                is_deprecated = (module, name) in self.deprecated
                apart = name if alias != name or is_deprecated else ""
                text = name if alias == name else f"{name} as {alias}"
                members[module, apart, is_deprecated].append(text)
        lines = []
        for (module, _, is_deprecated), names in sorted(members.items()):
            names.sort(key=lambda n: (not n.isupper(), not n[0].isupper(), n.lower()))
            line = f"from {module} import {', '.join(names)}"
            if is_deprecated:
                lines.append(f"{line}  # {IGNORE_DEPRECATED}")
            elif len(line) <= 88:
                lines.append(line)
            else:
                lines += group(
                    f"from {module} import (", [*map(atom, names)], ")"
                ).lines()
        return lines


def _words(text: str) -> list[str]:
    found = re.findall("[A-Z]+[0-9]*(?![a-z])|[A-Z]?[a-z0-9]+", text)
    return [word.lower() for word in found]


def _alias(name: str, module: str, others: list[str]) -> str:
    """`name` after the last part of its package that the other packages lack."""
    parts = module.split(".")
    shared = {part for other in others for part in other.split(".")}
    own = [part for part in parts if part not in shared] or parts
    telling = [part for part in own if not re.fullmatch(r"v[0-9]\w*", part)] or own
    words = _words(telling[-1])
    if name[0].isupper():
        alias = "".join(map(str.capitalize, words)) + name
    else:
        alias = "_".join([*words, name])
    return alias if alias.isidentifier() else name
