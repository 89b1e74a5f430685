"""Builds the views for `protobuilders.md`, the page of what all generated classes share."""

from ..model.accessors import ACCESSORS, Kind
from . import support
from .comment_markdown import CommentRenderer
from .formatter import PageFormatter, numbered_heading
from .layout import FileLinks
from .views import SignatureGroups

# Wider groups come first, so that a row is described in the fewest words.
_KINDS = {
    ~Kind.ONEOF: "any field",
    Kind.PLAIN | Kind.OPTIONAL | Kind.MESSAGE: "single value",
    Kind.OPTIONAL | Kind.MESSAGE: "field with presence",
    Kind.MESSAGE: "message",
    Kind.SCALAR_LIST | Kind.MESSAGE_LIST: "list",
    Kind.MESSAGE_LIST: "list of messages",
    Kind.SCALAR_MAP | Kind.MESSAGE_MAP: "map",
    Kind.MESSAGE_MAP: "map of messages",
    Kind.ONEOF: "oneof",
}


def accessor_rows() -> list[tuple[str, str, str]]:
    """Each kind of accessor: its name, the fields that have it, and what it does."""
    rows = []
    for row in ACCESSORS:
        call = "" if row.is_property else f"({', '.join(dict(row.takes))})"
        kinds, words = row.kinds, []
        for kind, word in _KINDS.items():
            if kind in kinds:
                kinds &= ~kind
                words.append(word)
        summary = row.summary.format("`x`") or "The value."
        rows.append((row.pattern.format("x") + call, ", ".join(words), summary))
    return rows


def definition_view(name: str) -> tuple[str, str, str, SignatureGroups]:
    """A public name's heading, its Python declaration, its docstring and its methods."""
    page = PageFormatter({}, FileLinks("", {}))
    found = support.definition(support.homes()[name], name)
    groups: SignatureGroups = {"Class": [], "Instance": []}
    for method in found.methods:
        on_class = method.is_classmethod or method.name.isupper()
        groups["Class" if on_class else "Instance"] += page.signatures([method])
    heading = numbered_heading(name, support.anchors()[name])
    return heading, found.code, CommentRenderer().body(found.doc), groups
