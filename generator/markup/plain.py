"""Renders a comment as plain text, for a docstring or a tooltip."""

import functools
import re
import textwrap

from . import blocks, envoy, inline

# As many whole words as fit in 80 columns. `textwrap.wrap` takes several times as long.
_WRAPPED_LINE = re.compile(r"\S(?:.{0,78}\S)?(?!\S)|\S+", re.ASCII)
_MAY_BE_MARKUP = re.compile(r":`|:ref:|\]\s?[\[(]|<http|\.\. |::$", re.M)


@functools.lru_cache(maxsize=256)
def plain(comment: str) -> str:
    """The comment as plain text. One with no tag, directive or link stays as typed."""
    comment = envoy.without_tags(comment)
    if not _MAY_BE_MARKUP.search(comment):
        return comment
    found = blocks.split(comment)
    texts = [b.text if b.kind == "code" else _inline(b.text) for b in found]
    if texts == [block.text for block in found] and not blocks.has_directive(comment):
        return comment
    parts = []
    previous = ""
    for block, text in zip(found, texts, strict=True):
        is_close = previous == "label" or previous == block.kind == "item"
        parts += ["\n" if is_close else "\n\n", _format_block(block, text)]
        previous = block.kind
    return "".join(parts[1:])


def _format_block(block: blocks.Block, text: str) -> str:
    if block.kind == "code":
        return textwrap.indent(text, "    ")
    if block.kind == "label":
        return f"{text}:"
    bullet = "- " if block.kind == "item" else ""
    indent = "  " * block.depth
    lines = _WRAPPED_LINE.findall(text)
    return indent + bullet + f"\n{indent}{' ' * len(bullet)}".join(lines)


def _inline(text: str) -> str:
    parts = []
    for span in inline.spans(text):
        if span.kind == "code" and span.source.startswith(("`", "h", "w")):
            parts.append(span.source)  # Backticks and bare addresses stay as typed.
        elif span.kind == "code":
            parts.append(f"`{span.text}`")
        elif span.kind in ("em", "strong"):
            parts.append(span.source.replace(span.text, _inline(span.text)))
        elif span.hides_target and span.kind != "envoy_label":
            parts.append(f"{span.text} ({span.target})")
        else:
            parts.append(span.text)
    return "".join(parts)
