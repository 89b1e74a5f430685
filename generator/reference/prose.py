"""Users' comments as Markdown. Code and links are the only inline markup."""

import re
from collections.abc import Callable, Sequence

from ..markup import inline
from ..markup.blocks import Block, split
from . import markdown

_SENTENCE_END = re.compile(r"[.!?](?<!\b\w\.\w\.)(?<!etc\.)(?=\s[^a-z])")
_MIN_SUMMARY = 20  # More than "Output only." and its like.
_MAX_SENTENCE = 500  # With the targets of references, which are not shown.
_MAX_SUMMARY = 240
_BRACKETS = ("(", ")"), ("[", "]")


class Prose:
    def __init__(self, url_of: Callable[[str], str | None] = lambda name: None) -> None:
        """`url_of` finds the declaration that a comment names."""
        self._url_of = url_of

    def summary_and_body(self, comment: str) -> tuple[str, str]:
        """The first sentence, for a table cell, and all of the comment."""
        blocks = _blocks(comment)
        return self._summary(blocks), self._body(blocks)

    def summary(self, comment: str) -> str:
        return self._summary(_blocks(comment))

    def line(self, text: str) -> str:
        return self._inline(markdown.visible(text).replace("\n", " "))

    def cell(self, comment: str) -> str:
        """All of a comment, on one line."""
        parts = []
        for kind, text, depth, _ in _blocks(comment):
            if kind == "code":
                lines = [line.replace(" ", "\xa0") for line in text.split("\n")]
                parts += [markdown.code(line) if line else "" for line in lines]
            elif kind == "label":
                parts.append(f"**{text}**")
            else:
                bullet = "&emsp;" * depth + "• " if kind == "item" else ""
                parts.append(bullet + self._inline(text))
        return "<br>".join(parts)

    def _summary(self, blocks: Sequence[Block]) -> str:
        text = next((b.text for b in blocks if b.kind in ("text", "item")), "")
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

    def _body(self, blocks: Sequence[Block]) -> str:
        parts = []
        previous = Block("", "")
        for block in blocks:
            kind, text, depth, in_note = block
            if kind == "code":
                text = markdown.code_block(text)
            elif kind == "label":
                text = f"**{text}**"
            else:
                text = markdown.start_line(self._inline(text))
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
                part = markdown.code(span.text)
            elif span.kind in ("em", "strong"):
                # As HTML, because renderers disagree about where `*` may stand.
                part = f"<{span.kind}>{self._inline(span.text, in_link)}</{span.kind}>"
            elif in_link:
                part = markdown.escape(span.source)
            else:
                part = self._link(span)
            if parts[-1].endswith("!") and span.source:  # It would make an image.
                parts[-1] = parts[-1][:-1] + "&#33;"
            elif parts[-1].endswith("`") and part.startswith("`"):  # Must not touch.
                parts.append("<wbr>")
            parts += [part] if part else []
        return "".join(parts).replace("\n", "<br>")

    def _link(self, span: inline.Span) -> str:
        title = self._inline(span.text, in_link=True)
        if span.kind == "web":
            return f"[{title}]({markdown.address(span.target)})"
        if span.kind != "path" and (url := self._url_of(span.target)):
            return f"[{title}]({url})"
        if span.hides_target:
            return f"{title} ({markdown.code(span.target)})"
        return title


def _blocks(comment: str) -> Sequence[Block]:
    return split(markdown.visible(comment)) if comment else []
