"""Names, types and signatures as Markdown, with links from one file's pages."""

import re

from ..model.index import TypeRef
from ..model.nodes import Field, Method
from ..model.symbols import HOLE
from . import support
from .layout import SUPPORT, Links, slug
from .markdown import escape

_RECEIVER = re.compile(r"\A_?(?:self_*|cls)(?:, /)?(?:, |\Z)")
_NEXT_PARAMETER = re.compile(r", (?=\w+: |[*/])")


def parameters(method: Method) -> str:
    """Without `self` or `cls`."""
    return _RECEIVER.sub("", method.parameters)


class Spelling:
    def __init__(self, types: dict[str, TypeRef], links: Links) -> None:
        self._types = types
        self._places = links.places
        self._folder = f"{links.folder}/"
        self._linked: dict[str, str] = {}
        self._signatures: dict[tuple[str, str, bool], str] = {}

    def url(self, full_name: str) -> str | None:
        place = self._places.get(full_name)
        if place is None:
            return None
        if place.startswith(self._folder):
            return place[len(self._folder) :]
        return f"../{place}"

    def link(self, text: str, full_name: str) -> str:
        return f"[`{text}`]({self.url(full_name)})"

    def heading(self, title: str, full_name: str) -> str:
        """The title, numbered as its anchor is."""
        anchor = self._places[full_name].partition("#")[2]
        number = anchor[len(slug(title)) + 1 :]
        return f"{escape(title)} ({number})" if number else escape(title)

    def _name(self, module: str, name: str) -> tuple[str, str | None]:
        if module == "proto":
            return self._types[name].path, self.url(name)
        if module == "proto_or_builder":
            return self._types[name].or_builder, self.url(name)
        if module.startswith(".") and name in support.homes():
            return name, f"../{SUPPORT}#{slug(name)}"
        return name, None

    def plain(self, annotation: str) -> str:
        return HOLE.sub(lambda hole: self._name(hole[1], hole[2])[0], annotation)

    def linked(self, annotation: str) -> str:
        """For use inside `<code>`, where Markdown still works."""
        if annotation not in self._linked:
            pieces = HOLE.split(annotation)
            parts = [escape(pieces[0])]
            for i in range(1, len(pieces), 3):
                name, url = self._name(pieces[i], pieces[i + 1])
                name = f"[{escape(name)}]({url})" if url else name
                parts += [name, escape(pieces[i + 2])]
            self._linked[annotation] = "".join(parts)
        return self._linked[annotation]

    def signature(self, method: Method) -> str:
        key = method.parameters, method.returns, method.is_property
        rest = self._signatures.get(key)
        if rest is None:
            rest = self.linked(method.returns)
            if method.is_property:
                rest = f": {rest}"
            else:
                rest = f"({self.linked(parameters(method))}) → {rest}"
            self._signatures[key] = rest
        prefix = "async " if method.is_async else ""
        return f"<code>{prefix}<b>{escape(method.name)}</b>{rest}</code>"

    def keywords(self, method: Method) -> list[str]:
        """The parameters one by one, as plain text."""
        text = self.plain(parameters(method))
        return _NEXT_PARAMETER.split(text) if text else []

    def proto_type(self, field: Field) -> str:
        text, ref = field.value.label, field.value.ref
        if ref:
            text = text.removeprefix(".".join(ref.package) + ".")
            text = f"[{escape(text)}]({self.url(ref.full_name)})"
        if field.key:
            return f"<code>map&lt;{field.key.label}, {text}&gt;</code>"
        prefix = "repeated " if field.shape == "list" else "required " * field.required
        return f"<code>{prefix}{text}</code>"
