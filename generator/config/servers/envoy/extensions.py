"""Each extension must be of a kind that its place takes.

Envoy finds an extension by the type of its config, and not by its name. A type that is
not from Envoy's own API is not judged, since a custom build may have it.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..checks import Faults
from .addresses import is_udp
from .server import (
    BOOTSTRAP,
    CLUSTER,
    CONFIG,
    CORE,
    EXTENSIONS,
    HTTP,
    HTTP_FILTER,
    LISTENER,
    MANAGER,
    NETWORK,
    ROUTE,
    check,
)

if TYPE_CHECKING:
    from ...runtime import Part

_OWN_TYPE = re.compile(r"envoy\.(?:extensions\.|(?=type\.)|config\.(?=.*\.v3\.))(.*)")
_HTTP_FILTERS = "filters.http.", "common.matching."
_PER_ROUTE = re.compile(r"(filters\.http|common)\..*(PerRoute(Config)?|\.CorsPolicy)")
# Filters that have another type for a route's settings, and some that have none.
_NOT_PER_ROUTE = re.compile(
    r"filters\.http\.(buffer|compressor|ext_authz|ext_proc|header_mutation|jwt_authn|lua"
    r"|ratelimit|rbac|stateful_session)\.v3\.(?!.*PerRoute)"
)
_NO_ROUTE_SETTINGS = re.compile(
    r"filters\.http\.(cache|decompressor|grpc_web|health_check|ip_tagging|router)\."
)

# The config of each filter that old files name without one.
FILTER_TYPES = {
    "buffer": "Buffer",
    "cors": "Cors",
    "fault": "HTTPFault",
    "grpc_http1_bridge": "Config",
    "grpc_stats": "FilterConfig",
    "grpc_web": "GrpcWeb",
    "health_check": "HealthCheck",
    "lua": "Lua",
    "on_demand": "OnDemand",
    "rbac": "RBAC",
    "router": "Router",
    "upstream_codec": "UpstreamCodec",
}

# By the field that holds an extension, how the names of its possible types start.
_PLACES = {
    f"{BOOTSTRAP}.stats_sinks": "stat_sinks. metrics.",
    f"{BOOTSTRAP}.bootstrap_extensions": "bootstrap. network. wasm. vcl.",
    f"{CONFIG}overload.v3.OverloadManager.resource_monitors": "resource_monitors.",
    f"{CONFIG}overload.v3.OverloadAction.typed_config": "overload.",
    f"{CORE}Http1ProtocolOptions.HeaderKeyFormat.stateful_formatter": "http.header_formatters.",
    f"{CORE}SubstitutionFormatString.formatters": "formatter.",
    f"{EXTENSIONS}common.matching.v3.ExtensionWithMatcher.extension_config": "filters.",
    f"{HTTP}cache.v3.CacheConfig.typed_config": "http.cache.",
    f"{MANAGER}.early_header_mutation_extensions": "http.early_header_mutation.",
    f"{MANAGER}.original_ip_detection_extensions": "http.original_ip_detection.",
    f"{NETWORK}http_connection_manager.v3.RequestIDExtension.typed_config": "request_id.",
    f"{ROUTE}InternalRedirectPolicy.predicates": "internal_redirect.",
    f"{ROUTE}RetryPolicy.retry_host_predicate": "retry.host.",
    f"{ROUTE}RetryPolicy.retry_priority": "retry.priority.",
    f"{ROUTE}RouteAction.early_data_policy": "early_data.",
    f"{ROUTE}RouteAction.path_rewrite_policy": "path.rewrite.",
    f"{ROUTE}RouteMatch.path_match_policy": "path.match.",
}

# By the message that has a matcher, how the names of its possible actions start.
_ACTIONS = {
    f"{HTTP}rbac.v3.RBAC": "rbac.v3.Action",
    f"{NETWORK}rbac.v3.RBAC": "rbac.v3.Action",
    f"{EXTENSIONS}filters.udp.udp_proxy.v3.UdpProxyConfig": "filters.udp.udp_proxy.v3.Route",
    f"{EXTENSIONS}common.matching.v3.ExtensionWithMatcher": "filters.common.matcher.action. filters.http.composite. filters.network.composite.",
    f"{ROUTE}VirtualHost": "route.v3.Route",
}
_MATCHER = "xds.type.matcher.v3.Matcher."
_INPUTS = "type.matcher.", "matching."


def own_name(config: Part) -> str:
    """A type's name after `envoy.extensions.` or `envoy.config.`; "" for another's."""
    found = _OWN_TYPE.fullmatch(config.type)
    return found[1] if found else ""


def filter_type(name: str) -> str:
    """The full name of the config of an HTTP filter that has this usual name, or ""."""
    short = name.removeprefix("envoy.").removeprefix("filters.http.")
    message = FILTER_TYPES.get(short) if short != name else None
    return f"{HTTP}{short}.v3.{message}" if message else ""


def belongs(config: Part, *families: str, at: Part | None = None) -> Faults:
    name, at = own_name(config), config if at is None else at
    if not config.type:
        yield at.error("an extension needs a typed_config")
    elif name and not name.startswith(families):
        yield at.error(f"takes a type from {families[0]}*, not {name}")


@check(HTTP_FILTER)
def http_filters_fit(item: Part) -> Faults:
    config = item["typed_config"]
    if item["config_discovery"]:
        return
    # Envoy does not unpack an empty config, so then it takes either of a filter's types.
    if config.fields and _PER_ROUTE.fullmatch(own_name(config)):
        yield config.error(f"{own_name(config)} goes in typed_per_filter_config")
    elif item["is_optional"]:
        return
    elif not config.type:
        name = filter_type(item["name"].text) or f"{HTTP}NAME.v3.MESSAGE"
        advice = f'add one with "@type": type.googleapis.com/{name}'
        yield config.error(f"an extension needs a typed_config; {advice}")
    else:
        yield from belongs(config, *_HTTP_FILTERS)


@check(f"{LISTENER}Filter")
def network_filters_fit(item: Part) -> Faults:
    if not item["config_discovery"]:
        yield from belongs(item["typed_config"], "filters.network.", "common.matching.")


@check(f"{LISTENER}ListenerFilter")
def listener_filters_fit(item: Part) -> Faults:
    config, listener = item["typed_config"], item.within(f"{LISTENER}Listener")
    if item["config_discovery"]:
        return
    yield from belongs(config, "filters.listener.", "filters.udp.")
    if own_name(config).startswith("filters.udp.") and not is_udp(listener):
        yield config.error("a UDP filter needs a listener whose protocol is UDP")
    elif own_name(config).startswith("filters.listener.") and is_udp(listener):
        yield config.error("a UDP listener takes only UDP filters")


@check(f"{CONFIG}accesslog.v3.AccessLog")
def access_logs_fit(log: Part) -> Faults:
    return belongs(log["typed_config"], "access_loggers.")


@check(f"{CONFIG}trace.v3.Tracing.Http")
def tracers_fit(tracer: Part) -> Faults:
    return belongs(tracer["typed_config"], "tracers.", "trace.")


@check(f"{CORE}TransportSocket")
def transport_sockets_fit(socket: Part) -> Faults:
    config = socket["typed_config"]
    yield from belongs(config, "transport_sockets.")
    is_upstream = bool(socket.within(CLUSTER))
    wrong, owner = (
        ("Downstream", "cluster") if is_upstream else ("Upstream", "listener")
    )
    if wrong in own_name(config) and socket.within(CLUSTER, f"{LISTENER}Listener"):
        yield config.error(f"a {owner} cannot use {own_name(config)}")


@check(f"{HTTP}compressor.v3.Compressor.compressor_library")
def compressors_fit(library: Part) -> Faults:
    return _library_faults(library, ".decompressor.")


@check(f"{HTTP}decompressor.v3.Decompressor.decompressor_library")
def decompressors_fit(library: Part) -> Faults:
    return _library_faults(library, ".compressor.")


def _library_faults(library: Part, opposite: str) -> Faults:
    name = own_name(config := library["typed_config"])
    yield from belongs(config, "compression.", at=library)
    if name.startswith("compression.") and opposite in name:
        yield library.error(f"{name} is a {opposite.strip('.')}")


@check(
    f"{ROUTE}RouteConfiguration.typed_per_filter_config",
    f"{ROUTE}VirtualHost.typed_per_filter_config",
    f"{ROUTE}Route.typed_per_filter_config",
    f"{ROUTE}WeightedCluster.ClusterWeight.typed_per_filter_config",
)
def route_overrides_fit(config: Part) -> Faults:
    if config.type == f"{ROUTE}FilterConfig":
        inner = config["config"]
        if config["is_optional"] or config["disabled"] or inner and not inner.type:
            return
        config = inner
    name = own_name(config)
    yield from belongs(config, *_HTTP_FILTERS)
    if _NO_ROUTE_SETTINGS.match(name):
        yield config.error(f"{name} has no settings for a route")
    elif config.fields and _NOT_PER_ROUTE.match(name):
        yield config.error(f"takes the filter's PerRoute type, not {name}")


@check(*_PLACES)
def extensions_fit(holder: Part) -> Faults:
    config = holder if holder.name == "typed_config" else holder["typed_config"]
    return belongs(config, *_PLACES[holder.place].split())


@check(f"{CLUSTER}.cluster_type", name="extensions_fit")
def _cluster_types_fit(kind: Part) -> Faults:
    """Here Envoy goes by the name, if there is no config."""
    if kind["typed_config"].type or kind["name"].text == "envoy.clusters.aggregate":
        yield from belongs(kind["typed_config"], "clusters.")


@check(f"{CLUSTER}.typed_extension_protocol_options", name="extensions_fit")
def _protocol_options_fit(options: Part) -> Faults:
    """Here Envoy goes by the key."""
    key, name = str(options.key), own_name(options)
    if not key.startswith("envoy.") and name:
        yield options.error("the key must be the name of an extension of Envoy")
    elif key.startswith(f"{EXTENSIONS}upstreams.") and key != options.type:
        if name and options.fields:
            yield options.error(f"takes the type that its key names, not {name}")


@check(f"{CLUSTER}.load_balancing_policy", name="extensions_fit")
def _a_balancer_fits(choices: Part) -> Faults:
    """Envoy takes the first policy that it knows."""
    configs = [
        each["typed_extension_config.typed_config"] for each in choices["policies"]
    ]
    if all([*belongs(config, "load_balancing_policies.")] for config in configs):
        yield choices.error("needs a policy with a type from load_balancing_policies.*")


def _owner_of(part: Part) -> Part:
    """The message that has the matcher which `part` is in."""
    while part.parent is not None and not (
        part.type.startswith("envoy.") and not part.place.startswith(_MATCHER)
    ):
        part = part.parent
    return part


@check(f"{_MATCHER}OnMatch.action")
def matchers_fit(action: Part) -> Faults:
    owner = _owner_of(action)
    if families := _ACTIONS.get(owner.type):
        yield from belongs(action["typed_config"], *families.split())


@check(
    f"{_MATCHER}MatcherTree.input",
    f"{_MATCHER}MatcherList.Predicate.SinglePredicate.input",
    name="matchers_fit",
)
def _inputs_fit(source: Part) -> Faults:
    name = own_name(config := source["typed_config"])
    if not name.endswith("Input"):
        yield from belongs(config, *_INPUTS)
    elif name.startswith("type.matcher.v3.Http"):
        if _owner_of(source).type.endswith(("UdpProxyConfig", "network.rbac.v3.RBAC")):
            yield config.error("only an HTTP filter can match on HTTP")


@check(
    f"{HTTP}stateful_session.v3.StatefulSession.session_state", name="extensions_fit"
)
def _session_states_fit(state: Part) -> Faults:
    """Here Envoy goes by the name."""
    found = re.match(r"http\.stateful_session\.\w+", own_name(state["typed_config"]))
    if not found:
        yield from belongs(state["typed_config"], "http.stateful_session.")
    elif state["name"].text != f"envoy.{found[0]}":
        yield state["name"].error(f"must be envoy.{found[0]}")
