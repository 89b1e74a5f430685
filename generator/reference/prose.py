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
        for end in _SENTENCE_END.finditer(text, _MIN_SUMMARY, _MAX_SENTENCE):
            sentence = text[: end.end()]
            if _is_whole(sentence):
                return self._inline(sentence.replace("\n", " "))
        text = text.replace("\n", " ")
        if len(text) > _MAX_SENTENCE:
            text = text[:_MAX_SUMMARY].rsplit(" ", 1)[0]
            while " " in text and not _is_whole(text):
                text = text.rsplit(" ", 1)[0]
            text += " …"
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
            elif in_link:
                part = markdown.escape(span.typed)
            else:
                part = self._link(span)
            if parts[-1].endswith("!") and span.typed:  # It would make an image.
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
        if inline.is_telling(span):
            return f"{title} ({markdown.code(span.target)})"
        return title


def _blocks(comment: str) -> Sequence[Block]:
    return split(markdown.visible(comment)) if comment else []


def _is_whole(text: str) -> bool:
    """Whether the text ends outside code, parentheses and brackets."""
    ticks = text.count("`") - text.count("``")
    return ticks % 2 == 0 and all(
        text.count(a) <= text.count(b) for a, b in zip("([", ")]", strict=True)
    )
