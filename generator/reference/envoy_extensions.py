"""What Envoy takes in an `Any`, where the tags in its API do not say or are wrong.

`tests/slow/real_apis/test_any_types.py` tries the resulting lists on a real Envoy.
"""

import re
from collections.abc import Collection, Iterable

PER_ROUTE = "per-route"
"""A category of our own, for the settings that an HTTP filter takes for one route."""

FIELD_CATEGORIES = {
    "envoy.config.bootstrap.v3.Watchdog.WatchdogAction.config": "envoy.guarddog_actions",
    "envoy.config.cluster.v3.Cluster.transport_socket": "envoy.transport_sockets.upstream",
} | {
    f"envoy.config.route.v3.{message}.typed_per_filter_config": PER_ROUTE
    for message in "Route RouteConfiguration VirtualHost WeightedCluster.ClusterWeight".split()
}
"""The categories of fields that have no tag."""

CATEGORY_NOTES = {
    PER_ROUTE: "an HTTP filter's per-route settings, under its `name` in `http_filters`",
    "envoy.filters.udp_listener": "`udp_listener` filters for UDP, and the rest for TCP",
    "envoy.matching.common_inputs": "only an input for the data that this matcher sees",
}
"""What a reader must know before choosing from a category's list."""

NOT_IN_ANY = "envoy.config.cluster.v3.Cluster.OriginalDstLbConfig"
"""A message that has an extension's tag, but is the type of an ordinary field."""

SPECIAL_BUILDS = re.compile(r"envoy\..*\.(apple|kill_request|envoy_mobile_\w+)")
"""Extensions that the usual Linux build lacks, and that would make poor examples."""

# An extension's name starts with its category, except for these.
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
# Names are no guide: `ThriftToMetadataPerRoute` exists, and Envoy refuses it.
_FILTERS_WITH_PER_ROUTE = """
    api_key_auth aws_lambda aws_request_signing bandwidth_limit basic_auth buffer
    compressor cors csrf custom_response dynamic_forward_proxy dynamic_modules ext_authz
    ext_proc fault file_system_buffer grpc_http1_reverse_bridge grpc_json_transcoder
    header_mutation header_to_metadata json_to_metadata jwt_authn local_ratelimit lua mcp
    on_demand ratelimit rbac set_filter_state set_metadata stateful_session transform
""".split()
_PER_ROUTE_MESSAGE = re.compile(r"PerRoute|Overrides?$")


def categories(extension: str, known: Collection[str]) -> list[str]:
    """The categories among `known` that an extension belongs to."""
    names = [extension]
    for pattern, replacement in _CATEGORIES.items():
        if match := re.fullmatch(rf"envoy\.{pattern}", extension):
            names = [f"envoy.{name}" for name in match.expand(replacement).split()]
    parents = ([c for c in known if f"{name}.".startswith(f"{c}.")] for name in names)
    return [max(found, key=len) for found in parents if found]


def registered_name(extension: str, category: str, message: str) -> str:
    """The name by which Envoy looks up an extension, whose type's full name is given."""
    # Envoy also accepts protocol options under the tag's name, but then ignores them.
    return message if category == "envoy.upstream_options" else extension


def config_message(extension: str, category: str, users: dict[str, list[str]]) -> str:
    """The full name of the message that a tag at the top of a file stands for, if any.

    `users` has the file's messages, each with the messages that have it as a field.
    """
    words = set(re.split(r"[._]", f"{extension}.{category}"))
    exact = extension.rpartition(".")[2].replace("_", "")
    other_side = {"upstream": "Downstream", "downstream": "Upstream"}
    unwanted = other_side.get(category.rpartition(".")[2])
    scores = {}
    for full_name, holders in users.items():
        name = full_name.rpartition(".")[2]
        if _PER_ROUTE_MESSAGE.search(name) or (unwanted and unwanted in name):
            continue
        if name.lower() == exact or all(map(_PER_ROUTE_MESSAGE.search, holders)):
            shared = words.intersection(map(str.lower, re.findall("[A-Z][a-z]+", name)))
            scores[full_name] = name.lower() == exact, not holders, len(shared)
    return max(scores, key=scores.__getitem__, default="")


def per_route_message(extension: str, config: str, names: Iterable[str]) -> str | None:
    """The message among `names` with a filter's per-route settings, or else `config`.

    The result is `None` for an extension that is not known to have such settings.
    """
    if extension.removeprefix("envoy.filters.http.") not in _FILTERS_WITH_PER_ROUTE:
        return None
    own = (name for name in names if re.search("PerRoute|McpOverride|CorsPolicy", name))
    return next(own, config)
