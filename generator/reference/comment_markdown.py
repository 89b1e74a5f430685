"""Renders users' comments as Markdown, in which all but their known markup is escaped."""

import functools
import re
from collections.abc import Callable, Sequence

from ..markup import inline
from ..markup.blocks import Block, split
from . import markdown

_SENTENCE_END = re.compile(r"[.!?](?<!\b\w\.\w\.)(?<!etc\.)(?=\s[^a-z])")
_MIN_SUMMARY = 20  # A sentence as short as "Output only." is no summary by itself.
_MAX_SENTENCE = 500  # As typed, with the targets of its links.
_MAX_SUMMARY = 240  # What is kept of a longer sentence.
_BRACKETS = ("(", ")"), ("[", "]")


class CommentRenderer:
    """Renders comments. `url_of` finds the address of a name that a comment refers to."""

    def __init__(self, url_of: Callable[[str], str | None] = lambda name: None) -> None:
        self._url_of = url_of

    def line(self, text: str) -> str:
        """A phrase that has only inline markup."""
        return self._inline(markdown.escape_controls(text).replace("\n", " "))

    def cell(self, comment: str) -> str:
        """The whole comment on one line, for a table cell."""
        parts = []
        for kind, text, depth, _ in _blocks(comment):
            if kind == "code":
                lines = [line.replace(" ", "\xa0") for line in text.split("\n")]
                parts += [markdown.code_span(line) if line else "" for line in lines]
            elif kind == "label":
                parts.append(f"**{text}**")
            else:
                bullet = "&emsp;" * depth + "• " if kind == "item" else ""
                parts.append(bullet + self._inline(text))
        return "<br>".join(parts)

    def summary(self, comment: str) -> str:
        """The comment's first sentence, for a table cell."""
        text = next(
            (b.text for b in _blocks(comment) if b.kind in ("text", "item")), ""
        )
        # With the markup masked, the cut cannot fall inside code, a link or emphasis.
        masked = "".join("X" * len(s.source) or s.text for s in inline.spans(text))
        text = text.replace("\n", " ")
        for end in _SENTENCE_END.finditer(masked, _MIN_SUMMARY, _MAX_SENTENCE):
            before = masked[: end.end()]
            if all(before.count(a) <= before.count(b) for a, b in _BRACKETS):
                return self._inline(text[: end.end()])
        if len(text) > _MAX_SENTENCE:
            text = text[: len(masked[:_MAX_SUMMARY].rsplit(" ", 1)[0])] + " …"
        return self._inline(text)

    def body(self, comment: str) -> str:
        """The whole comment as paragraphs, lists, notes and code blocks."""
        parts = []
        previous = Block("", "")
        for block in _blocks(comment):
            kind, text, depth, in_note = block
            if kind == "code":
                text = markdown.code_block(text)
            elif kind == "label":
                text = f"**{text}**"
            else:
                text = markdown.escape_line_start(self._inline(text))
                text = f"{'    ' * depth}- {text}" if kind == "item" else text
            if in_note != previous.in_note or kind == "label":
                gap = "\n\n"
            elif kind == previous.kind == "item":
                gap = "\n"
            else:
                gap = "\n>\n" if in_note else "\n\n"
            parts += [gap, "> " * in_note + text]
            previous = block
        return "".join(parts[1:])

    def _inline(self, text: str, in_link: bool = False) -> str:
        parts = [""]
        for span in inline.spans(text):
            if span.kind == "text":
                part = markdown.escape(span.text)
            elif span.kind == "code":
                part = markdown.code_span(span.text)
            elif span.kind in ("em", "strong"):
                # As HTML, because renderers disagree about where `*` may stand.
                part = f"<{span.kind}>{self._inline(span.text, in_link)}</{span.kind}>"
            elif in_link:
                part = markdown.escape(span.source)
            else:
                part = self._link(span)
            if parts[-1].endswith("!") and span.source:  # `![` starts an image.
                parts[-1] = parts[-1][:-1] + "&#33;"
            elif parts[-1].endswith("`") and part.startswith("`"):
                parts.append("<wbr>")  # Two code spans that touch would read as one.
            parts += [part] if part else []
        return "".join(parts).replace("\n", "<br>")

    def _link(self, span: inline.Span) -> str:
        title = self._inline(span.text, in_link=True)
        if span.kind == "web":
            return f"[{title}]({markdown.escape_url(span.target)})"
        if span.kind != "path" and (url := self._url_of(span.target)):
            return f"[{title}]({url})"
        if span.hides_target:
            return f"{title} ({markdown.code_span(span.target)})"
        return title


@functools.lru_cache(maxsize=1)  # The summary and the body are asked for in turn.
def _blocks(comment: str) -> Sequence[Block]:
    return split(markdown.escape_controls(comment)) if comment else []
