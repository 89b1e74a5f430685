"""The markup that only the comments of Envoy's API have: its tags and its labels.

A tag looks like `[#extension: envoy.filters.http.router]`. A label is the target of a
`:ref:`, such as `envoy_v3_api_msg_config.route.v3.Route`.
"""

import re

EXTENSION_TAG = "[#extension"  # Also the start of `[#extension-category`.
UNIMPLEMENTED_TAG = "[#not-implemented-hide"
LABEL = re.compile(
    r"envoy_v3_api_(?:msg|field|enum_value|enum|file)_([\w./]+)"
    r"|extension_(?:category_)?(envoy\.[\w.]+)"
)

_TAG_NAMES = "comment|extension|extension-category|next-free-field|next-major-version"
_TAG_NAMES += "|not-implemented-hide|protodoc-title"
# A tag may hold brackets, and some are never closed.
_TAG = re.compile(rf"(?<!`)\[#({_TAG_NAMES}):((?:\[[^\[\]]*\]|[^\]])*+)\]?")


def without_tags(comment: str) -> str:
    """The comment with the tags that matter to a reader in words, and no others."""
    found = {tag[1] for tag in _TAG.finditer(comment)} if "[#" in comment else ()
    if not found:
        return comment
    lines = _TAG.sub("\0", comment).split("\n")
    kept = [re.sub("\0 ?", "", line) for line in lines if line.strip("\0 ") or not line]
    text = "\n".join(kept).strip()
    if "not-implemented-hide" in found:  # It goes first, so that the summary has it.
        text = ("Not implemented.\n" + "\n" * (not text[:1].isalpha()) + text).strip()
    parts = [text]
    parts += [f"Extension name: `{name}`." for name in extension_names(comment)]
    parts += [
        f"Extension category: `{name}`." for name in extension_categories(comment)
    ]
    return "\n\n".join(filter(None, parts))


def _values(comment: str, name: str) -> list[str]:
    values = [tag[2] for tag in _TAG.finditer(comment) if tag[1] == name]
    return re.findall(r"[\w.-]+", " ".join(values))


def extension_names(comment: str) -> list[str]:
    """The extensions that a message, or a file, says it configures."""
    return _values(comment, "extension")


def extension_categories(comment: str) -> list[str]:
    """The categories of extension that a field says it takes."""
    return _values(comment, "extension-category")


def label_target(label: str) -> str:
    """The full name, file name or extension name that a label stands for."""
    match = LABEL.fullmatch(label)
    if not match:
        return label
    name = match[1] or match[2]
    is_complete = match[2] or "/" in name or name[0] == "."
    return name.lstrip(".") if is_complete else f"envoy.{name}"


def label_title(label: str) -> str:
    """What to show for a label that has no title: a name without its package or page."""
    if LABEL.fullmatch(label):
        return re.sub(r"^.*?\.v\d\w*\.", "", label_target(label))
    return label.rpartition("_")[2] if "-" in label else label
