"""Formats links, types and signatures for the pages of one file."""

import functools
import re
from collections.abc import Iterable

from ..model.comments import rename_note
from ..model.index import TypeRef
from ..model.nodes import Field
from ..model.signatures import Method, Parameter, with_marks
from ..model.symbols import OR_BUILDER, PROTO, Annotation, Spelled
from .layout import FileLinks, candidate_names, relative, slug
from .markdown import as_code, escape, escape_controls, escape_html


class PageFormatter:
    """Formats names as Markdown or HTML, with links that work from one file's pages."""

    def __init__(self, types: dict[str, TypeRef], links: FileLinks) -> None:
        self._types = types
        self.links = links
        self.annotation = Spelled(self._type_name).__getitem__
        self._signatures: dict[tuple[tuple[Parameter, ...], Annotation, bool], str] = {}

    def url(self, full_name: str) -> str | None:
        return relative(self.links.addresses.get(full_name), self.links.folder)

    def reference_url(self, scope: str, name: str) -> str | None:
        """The address of what a comment in `scope` calls `name`."""
        urls = filter(None, map(self.url, candidate_names(name, scope)))
        return next(urls, relative(self.links.references.get(name), self.links.folder))

    def link(self, text: str, full_name: str) -> str:
        url = self.url(full_name)
        return f"[`{text}`]({url})" if url else f"`{text}`"

    def member_link(self, full_name: str, short: bool = False) -> str:
        """A link whose text leaves out this package's name or, if `short`, any package's."""
        address = (
            self.links.addresses.get(full_name, "") if short else self.links.folder
        )
        package = address.partition("/")[0]
        return self.link(full_name.removeprefix(f"{package}."), full_name)

    def heading(self, title: str, full_name: str) -> str:
        return numbered_heading(
            title, self.links.addresses[full_name].partition("#")[2]
        )

    def _type_name(self, symbol: Annotation) -> str:
        if symbol.module == PROTO:
            return self._types[symbol.name].path
        if symbol.module == OR_BUILDER:
            return self._types[symbol.name].or_builder
        return symbol.name

    def parameters(self, method: Method) -> list[str]:
        """A method's parameters as plain text, without `self` or `cls`."""
        return [p.text(self.annotation) for p in with_marks(method.parameters[1:])]

    def signature(self, method: Method) -> str:
        """A method's signature as HTML."""
        key = method.parameters, method.returns, method.is_property
        if (rest := self._signatures.get(key)) is None:
            call = (
                ": "
                if method.is_property
                else f"({', '.join(self.parameters(method))}) → "
            )
            rest = self._signatures[key] = escape_html(
                call + self.annotation(method.returns)
            )
        return f"<code>{'async ' * method.is_async}<b>{method.name}</b>{rest}</code>"

    def signatures(
        self, methods: Iterable[Method], explain: bool = True
    ) -> list[tuple[str, str]]:
        """Each method's signature and, as HTML too, what it does and why it was renamed."""
        rows = []
        for method in methods:
            note = method.wanted and rename_note(method.name, method.wanted)
            summary = method.summary if explain else ""
            purpose = (summary or note) and sentence_html(summary, note)
            rows.append((self.signature(method), purpose))
        return rows

    def _type_link(self, text: str, ref: TypeRef | None) -> str:
        url = ref and self.url(ref.full_name)
        return f"[{escape(text)}]({url})" if url else escape(text)

    def proto_type(self, field: Field) -> str:
        """A field's type for a table, without its package."""
        text, ref = field.value.label, field.value.ref
        text = text.removeprefix(".".join(ref.package) + ".") if ref else text
        text = self._type_link(text, ref)
        if field.key:
            return f"<code>map&lt;{field.key.label}, {text}&gt;</code>"
        prefix = "repeated " if field.shape == "list" else "required " * field.required
        return f"<code>{prefix}{text}</code>"

    def declaration(self, field: Field) -> str:
        """A field as the `.proto` file declares it, with its type as a link."""
        if not field.value.ref:
            return as_code(field.declaration)
        head = field.declaration.partition(f" {field.proto_name} = ")[0]
        before = head.rpartition(field.value.label)[0]
        after = escape_controls(field.declaration[len(before + field.value.label) :])
        link = self._type_link(field.value.label, field.value.ref)
        return f"<code>{escape(before)}{link}{escape(after)}</code>"


def numbered_heading(title: str, anchor: str) -> str:
    """A heading that yields `anchor`: `Name (2)` for `name-2`."""
    number = anchor[len(slug(title)) + 1 :]
    return f"{escape(title)} ({number})" if number else escape(title)


def name_html(name: str, rest: str = "") -> str:
    """A Python name in bold, and the code that follows it."""
    return f"<code><b>{name}</b>{escape_html(rest)}</code>"


@functools.lru_cache(maxsize=256)
def sentence_html(*sentences: str) -> str:
    """Our own sentences, whose only markup is backticks, as one line of HTML."""
    text = " ".join(" ".join(sentences).split())
    return re.sub("`([^`]*)`", r"<code>\1</code>", escape_html(text))
