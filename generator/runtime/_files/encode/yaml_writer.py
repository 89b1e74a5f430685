# mypy: disable-error-code="import-untyped, import-not-found"
"""Writes JSON-like data as block YAML that means the same in every YAML version.

PyYAML's Python emitter is slow, and its C emitter writes different bytes. So common
entries are written here, just as the Python one would, and only the rest go to it.
"""

import json
import re
import sys
from collections.abc import Iterable
from functools import lru_cache

import yaml

from ..syntax.yaml_reader import CORE_TAG

# Numbers and dates, in any YAML version, start with a digit, a sign or a dot.
_PLAIN = re.compile(r"(?:[^\W\d_]|/).*|[0-9]+(?:\.[0-9]+)?s")
_KEYWORD = re.compile("y|n|yes|no|on|off|true|false|null|nan|inf|infinity")
_INDICATORS = re.compile(": |:$| #| $")
_END = "..."  # PyYAML writes this after a block that ends in blank lines.


def _style(text: str) -> str | None:
    # Readers disagree on a block that starts with white space.
    if "\n" in text and not text[0].isspace() and text.replace("\n", "").isprintable():
        return "|"
    is_safe = text.isprintable() and _PLAIN.fullmatch(text)
    return None if is_safe and not _KEYWORD.fullmatch(text.lower()) else '"'


class _Dumper(yaml.SafeDumper):  # type: ignore[misc, unused-ignore]
    def ignore_aliases(self, data: object) -> bool:
        return True


# yaml-cpp misreads `\N`, so that character gets the usual `\x85`.
_ESCAPES = {c: name for c, name in _Dumper.ESCAPE_REPLACEMENTS.items() if name != "N"}
setattr(_Dumper, "ESCAPE_REPLACEMENTS", _ESCAPES)  # noqa: B010  (It is typed as final.)
_Dumper.add_representer(
    str, lambda self, text: self.represent_scalar(f"{CORE_TAG}str", text, _style(text))
)


def _emitted(data: object) -> str:
    text: str = yaml.dump(
        data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=sys.maxsize
    )
    return text


def _simple_text(value: object) -> str | None:
    """Writes a scalar or an empty collection. `None` if it needs PyYAML."""
    if type(value) is not str:
        text = json.dumps(value)
        return None if type(value) is float and "." not in text else text
    if not (value.isascii() and value.isprintable()):
        return None
    if _style(value):
        return json.dumps(value)
    return None if _INDICATORS.search(value) else value


@lru_cache(maxsize=1024)  # Most keys are the same few names of fields.
def _label(key: str) -> str | None:
    name = _simple_text(key)
    return name and f"{name}:"


def _is_block(value: object) -> bool:
    return isinstance(value, dict | list) and bool(value)


def _lay_out(data: object, start: str, indent: str, lines: list[str]) -> None:
    """Appends to `lines`. `start` is the first line's indent, with any dashes."""
    assert isinstance(data, dict | list)
    entries: Iterable[tuple[str | None, object]]
    entries = data.items() if isinstance(data, dict) else ((None, v) for v in data)
    for key, value in entries:
        label = "-" if key is None else _label(key) if 0 < len(key) < 100 else None
        if label and _is_block(value):
            if key is None:
                _lay_out(value, f"{start}- ", f"{indent}  ", lines)
            else:
                lines.append(start + label)
                inner = f"{indent}  " if isinstance(value, dict) else indent
                _lay_out(value, inner, inner, lines)
        elif label and (text := _simple_text(value)):
            lines.append(f"{start}{label} {text}")
        else:
            for line in _emitted([value] if key is None else {key: value}).splitlines():
                lines.append(start + line if line not in ("", _END) else line)
                start = indent
        start = indent


def dump(data: object) -> str:
    if not _is_block(data):
        return _emitted(data)
    lines: list[str] = []
    _lay_out(data, "", "", lines)
    return "\n".join([*(line for line in lines[:-1] if line != _END), lines[-1], ""])
