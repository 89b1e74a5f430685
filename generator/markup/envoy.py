"""All that is particular to the comments of Envoy's API: its tags and its labels."""

import re
from collections.abc import Collection

_NAMES = "comment|extension|extension-category|next-free-field|next-major-version"
_NAMES += "|not-implemented-hide|protodoc-title"
# A tag may hold brackets, and some are never closed.
_TAG = re.compile(rf"(?<!`)\[#({_NAMES}):((?:\[[^\[\]]*\]|[^\]])*+)\]?")
_LABEL = r"envoy_v3_api_(?:msg|field|enum_value|enum|file)_([\w./]+)"
_LABEL += r"|extension_(?:category_)?(envoy\.[\w.]+)"

LABEL = re.compile(_LABEL)
PLUGIN_MARK = "[#extension"

# An extension's name starts with its category, but for these.
_CATEGORIES = {
    r"compression\.\w+\.(\w+)": r"compression.\1",
    r"extensions\.(.*)": r"\1",
    r"filters\.(generic|thrift)\..*": r"\1_proxy.filters",
    r"filters\.http\.upstream_codec": "filters.http.upstream",
    r"filters\.udp\.\w+": "filters.udp_listener",
    r"key_value\..*": "common.key_value",
    r"matching\.inputs\..*": "matching.common_inputs",
    r"matching\.matchers\..*": "matching.input_matchers",
    r"quic\.crypto_stream\..*": "quic.server.crypto_stream",
    r"quic\.deterministic_(\w+)": r"quic.\1",
    r"quic\.packet_writer\..*": "quic.client_packet_writer",
    r"stat_sinks\..*": "stats_sinks",
    r"transport_sockets\..*": "transport_sockets.downstream transport_sockets.upstream",
    r"upstreams\..*_protocol_options": "upstream_options",
    r"watchdog\..*": "guarddog_actions",
}
# Settings for one route, which stand beside an extension's own.
_ADDITION = re.compile(r"PerRoute|Overrides?$")


def without_tags(comment: str) -> str:
    """Says in words what the tags tell a reader, and drops the rest."""
    if "[#" not in comment:
        return comment
    found = {tag[1] for tag in _TAG.finditer(comment)}
    if not found:
        return comment
    lines = _TAG.sub("\0", comment).split("\n")
    kept = [re.sub("\0 ?", "", line) for line in lines if line.strip("\0 ") or not line]
    text = "\n".join(kept).strip()
    if "not-implemented-hide" in found:  # In the first paragraph, to be in its summary.
        text = ("Not implemented.\n" + "\n" * (not text[:1].isalpha()) + text).strip()
    parts = [text]
    parts += [f"Extension name: `{name}`." for name in plugin_names(comment)]
    parts += [f"Extension category: `{name}`." for name in slot_categories(comment)]
    return "\n\n".join(filter(None, parts))


def _values(comment: str, name: str) -> list[str]:
    values = [tag[2] for tag in _TAG.finditer(comment) if tag[1] == name]
    return re.findall(r"[\w.-]+", " ".join(values))


def plugin_names(comment: str) -> list[str]:
    """The extensions that a message, or a file, says it configures."""
    return _values(comment, "extension")


def slot_categories(comment: str) -> list[str]:
    """The categories of extension that a field says it takes."""
    return _values(comment, "extension-category")


def categories_of(plugin: str, known: Collection[str]) -> list[str]:
    names = [plugin]
    for pattern, categories in _CATEGORIES.items():
        if match := re.fullmatch(rf"envoy\.{pattern}", plugin):
            names = [f"envoy.{name}" for name in match.expand(categories).split()]
    for i in range(len(names)):
        while names[i] and names[i] not in known:
            names[i] = names[i].rpartition(".")[0]
    return list(filter(None, names))


def config_of(plugin: str, category: str, users: dict[str, list[str]]) -> str | None:
    """Which message a file's tag means. `users` gives those that hold each message."""
    words = set(re.split(r"[._]", f"{plugin}.{category}"))
    exact = plugin.rpartition(".")[2].replace("_", "")
    other_side = {"upstream": "Downstream", "downstream": "Upstream"}
    unwanted = other_side.get(category.rpartition(".")[2])
    candidates = [
        name
        for name, holders in users.items()
        if name.lower() == exact or all(map(_ADDITION.search, holders))
        if not _ADDITION.search(name) and not (unwanted and unwanted in name)
    ]

    def likeness(name: str) -> tuple[bool, bool, int]:
        parts = re.findall("[A-Z][a-z]+", name)
        shared = words.intersection(map(str.lower, parts))
        return name.lower() == exact, not users[name], len(shared)

    return max(candidates, key=likeness, default=None)


def label_target(label: str) -> str:
    """The full name, file name or extension name that a `:ref:` label stands for."""
    match = LABEL.fullmatch(label)
    if not match:
        return label
    name = match[1] or match[2]
    return (
        name.lstrip(".")
        if match[2] or "/" in name or name[0] == "."
        else f"envoy.{name}"
    )


def label_title(label: str) -> str:
    """What to show of a label that comes without a title."""
    if LABEL.fullmatch(label):
        return re.sub(r"^.*?\.v\d\w*\.", "", label_target(label))
    return label.rpartition("_")[2] if "-" in label else label
