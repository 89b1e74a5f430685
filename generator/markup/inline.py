"""Splits a paragraph into text, code, emphasis, web addresses and cross-references."""

import functools
import re
from typing import NamedTuple

from . import envoy

_ADDRESS = r"(?:[^\s<>`\"()\[\]]|\([^\s<>`\"()]*\))+"
_TITLE = r"(?<![\w\]])\[(?!\s)(?P<title>(?:[^\[\]]|\[\w*\])+)\]"
_NAME = r"[A-Za-z_]\w*(?:\.\w+)*"
_MARKUP = re.compile(
    r"(?=[`:\[<hHw*_])(?:"
    # Emphasis takes whole words, so `a * b`, `/*`, `*.txt` and `__init__` are text.
    r"(?<![^\s(])(?P<mark>\*{1,3}(?=[\w`\[\"]|:ref:)|_(?=[A-Za-z][A-Za-z ,'-]+_\b))"
    r"(?P<stressed>(?:[^*`\n]|`++[^`]++`++)+?)(?<![\s/])(?P=mark)(?![\w*/]|\.\w)"
    # reStructuredText. A role is sometimes typed inside its own backticks.
    r"|(?::(?P<role>ref|doc|repo|api|download|option|term|http:[a-z]+):`|``?:ref: ?)"
    r"(?P<caption>[^`<]*)(?:<(?P<label>[^`<>]+)>\s*)?`+(?:_\b)?"
    r"|(?<!`)`(?P<words>[^`<]*)<(?P<href>https?://[^`<>]+)>?`_{0,2}(?!`)"
    r"|(?<!`)(?:``(?P<double>[^`]+)``|`(?P<single>[^`]+)`)(?!`)"
    # A Markdown link. Formatters may break the line between its title and its target.
    rf"|{_TITLE}(?:\[(?P<name>{_NAME})?\]|\s\[(?P<wrapped>{_NAME}\.\w+)\](?![\[(])"
    rf"|\s?\((?P<path>(?:https?://|/\w|\{{\$){_ADDRESS})\]?\))"
    rf"|<(?P<angled>https?://{_ADDRESS})>"
    rf"|\b(?P<bare>(?:(?i:https?)://|www\.){_ADDRESS}(?<=[\w/)}}=]))"
    r")"
)
_WEB = re.compile(r"(?i:https?)://[a-zA-Z0-9][a-zA-Z0-9.-]*(?::\d+)?(?:[/?#][^{}]*)?")
_MARKDOWN_TARGETS = re.compile(rb"\]\s*\[([\w.]+)\]|\[`?([\w.]+)`?\]\[\]")
_ENVOY_LABELS = re.compile(envoy.LABEL.pattern.encode())
_ROLE_TARGETS = re.compile(rb":ref:`(?:[^`<]*<)?([\w.]+)>?`")


class Span(NamedTuple):
    """A piece of a paragraph. The text of a link or of emphasis may hold more markup.

    | `kind`        | Example                                   |
    |---------------|-------------------------------------------|
    | `text`        | Anything that is not markup.              |
    | `code`        | Text in backticks.                        |
    | `em`          | `*not*`                                   |
    | `strong`      | `**not**`                                 |
    | `web`         | `[title](https://example.com)`            |
    | `path`        | `[title](/docs/page)`, which has no host. |
    | `reference`   | `[title][full.Name]`, or a `:ref:`.       |
    | `envoy_label` | A `:ref:` to a part of Envoy's API.       |
    """

    kind: str
    text: str
    target: str = ""  # an address, a label or the name of a declaration
    source: str = ""  # the markup as it was typed; empty for plain text

    @property
    def hides_target(self) -> bool:
        """Whether a reader who sees only the text cannot tell what the target is."""
        title = self.text.strip("`")
        return bool(self.target) and not f".{self.target}".endswith(f".{title}")


@functools.lru_cache(maxsize=1024)  # A docstring, a summary and a page each need them.
def spans(text: str) -> tuple[Span, ...]:
    """The pieces of a paragraph, in order."""
    found, position = [], 0
    for match in _MARKUP.finditer(text):
        if span := _span(match):
            markup = Span(
                span.kind, span.text.replace("\n", " "), span.target, match[0]
            )
            found += [Span("text", text[position : match.start()]), markup]
            position = match.end()
    return *found, Span("text", text[position:])


def _span(match: re.Match[str]) -> Span | None:
    if code := match["double"] or match["single"]:
        return Span("code", code)
    if match["mark"]:
        return Span("em" if len(match["mark"]) == 1 else "strong", match["stressed"])
    if address := match["bare"] or match["angled"]:
        return _link(address, address)
    if match["href"]:
        address = "".join(match["href"].split())
        return _link(match["words"].strip() or address, address)
    if match["caption"] is not None:
        return _role(match["role"] or "ref", match["caption"].strip(), match["label"])
    title = match["title"].strip()
    if match["path"]:
        return _link(title, match["path"])
    name = match["name"] or match["wrapped"] or title.strip("`")
    if "." not in name and name.lower() not in title.lower().replace(" ", ""):
        return None  # More likely indexes or a grammar, as in `[Digits][Exponent]`.
    return Span("reference", title, name) if re.fullmatch(_NAME, name) else None


def _role(role: str, caption: str, label: str | None) -> Span | None:
    if not (caption or label):
        return None
    if label and label.startswith("http"):
        return _link(caption or label, label)
    label, caption = (label.strip(), caption) if label else (caption, "")
    if role != "ref":
        return Span("path", caption, label) if caption else Span("code", label)
    target = envoy.label_target(label)
    kind = "reference" if target == label else "envoy_label"
    return Span(kind, caption or f"`{envoy.label_title(label)}`", target)


def _link(title: str, address: str) -> Span:
    if _WEB.fullmatch(address):
        return Span("web", title, address)
    return Span("code", title) if title == address else Span("path", title, address)


def reference_targets(data: bytes) -> set[str]:
    """The names that the comments of a serialized file refer to, and maybe more.

    Planning calls this for every file, so it searches the bytes and splits no comment.
    """
    names = {full or implied for full, implied in _MARKDOWN_TARGETS.findall(data)}
    if b":ref:" in data:
        names.update(match[0] for match in _ENVOY_LABELS.finditer(data))
        names.update(_ROLE_TARGETS.findall(data))
    return {envoy.label_target(name.decode()) for name in names}
