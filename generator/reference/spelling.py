"""Names, types and signatures as they stand on one file's pages."""

import functools
import re

from ..model.index import TypeRef
from ..model.nodes import Field
from ..model.signatures import Method, Parameter, with_marks
from ..model.symbols import OR_BUILDER, PROTO, Annotation, Spelled
from .layout import Links, in_scopes, relative, slug
from .markdown import as_html, escape, literal, visible


class Spelling:
    def __init__(self, types: dict[str, TypeRef], links: Links) -> None:
        self._types = types
        self._links = links
        self.plain = Spelled(self._name).__getitem__
        self._signatures: dict[tuple[tuple[Parameter, ...], Annotation, bool], str] = {}

    def url(self, full_name: str) -> str | None:
        return relative(self._links.places.get(full_name), self._links.folder)

    def mentioned(self, scope: str, name: str) -> str | None:
        """The address of what a comment in `scope` calls `name`."""
        urls = filter(None, map(self.url, in_scopes(name, scope)))
        elsewhere = relative(self._links.mentions.get(name), self._links.folder)
        return next(urls, elsewhere)

    def link(self, text: str, full_name: str) -> str:
        url = self.url(full_name)
        return f"[`{text}`]({url})" if url else f"`{text}`"

    def member_link(self, full_name: str, short: bool = False) -> str:
        """Without the name of this package or, if `short`, of any."""
        place = self._links.places.get(full_name, "") if short else self._links.folder
        return self.link(
            full_name.removeprefix(f"{place.partition('/')[0]}."), full_name
        )

    def heading(self, title: str, full_name: str) -> str:
        """The title, numbered as its anchor is."""
        return numbered(title, self._links.places[full_name].partition("#")[2])

    def _name(self, symbol: Annotation) -> str:
        if symbol.module == PROTO:
            return self._types[symbol.name].path
        if symbol.module == OR_BUILDER:
            return self._types[symbol.name].or_builder
        return symbol.name

    def parameters(self, method: Method) -> list[str]:
        """As plain text, without `self` or `cls`."""
        return [p.text(self.plain) for p in with_marks(method.parameters[1:])]

    def signature(self, method: Method) -> str:
        """As HTML."""
        key = method.parameters, method.returns, method.is_property
        rest = self._signatures.get(key)
        if rest is None:
            before = f"({', '.join(self.parameters(method))}) → "
            rest = (": " if method.is_property else before) + self.plain(method.returns)
            self._signatures[key] = rest
        return named(method.name, rest, "async " * method.is_async)

    def _type_link(self, text: str, ref: TypeRef | None) -> str:
        url = ref and self.url(ref.full_name)
        return f"[{escape(text)}]({url})" if url else escape(text)

    def proto_type(self, field: Field) -> str:
        text, ref = field.value.label, field.value.ref
        text = text.removeprefix(".".join(ref.package) + ".") if ref else text
        text = self._type_link(text, ref)
        if field.key:
            return f"<code>map&lt;{field.key.label}, {text}&gt;</code>"
        prefix = "repeated " if field.shape == "list" else "required " * field.required
        return f"<code>{prefix}{text}</code>"

    def declaration(self, field: Field) -> str:
        """With its type as a link."""
        if not field.value.ref:
            return literal(field.declaration)
        head = field.declaration.partition(" = ")[0].removesuffix(
            f" {field.proto_name}"
        )
        before = head.rpartition(field.value.label)[0]
        after = visible(field.declaration[len(before + field.value.label) :])
        link = self._type_link(field.value.label, field.value.ref)
        return f"<code>{escape(before)}{link}{escape(after)}</code>"


def numbered(title: str, anchor: str) -> str:
    number = anchor[len(slug(title)) + 1 :]
    return f"{escape(title)} ({number})" if number else escape(title)


def named(name: str, rest: str = "", prefix: str = "") -> str:
    """A Python name, and the plain text around it, as HTML."""
    return f"<code>{prefix}<b>{name}</b>{as_html(rest)}</code>"


@functools.lru_cache(maxsize=256)
def sentence(text: str) -> str:
    """Our own words, with names in backticks, as HTML."""
    return re.sub("`([^`]*)`", r"<code>\1</code>", as_html(" ".join(text.split())))
