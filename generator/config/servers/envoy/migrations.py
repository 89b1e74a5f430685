"""What `upgrade` does about the deprecations of Envoy that are common in practice.

Each function edits one message's JSON data, and keeps what Envoy does with it. It raises
`ValueError` where the old and the new form conflict.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from ..checks import Migration
from .extensions import FILTER_TYPES
from .server import HTTP_FILTER, HTTP_OPTIONS, MANAGER, SERVER

Data = dict[str, Any]

_URL = "type.googleapis.com/envoy.extensions."


def _migration(message: str, *fields: str) -> Callable[[Migration], Migration]:
    return SERVER.migration(f"envoy.{message}", *fields)


def _put(data: Data, key: str, value: object, old: str) -> None:
    """Sets the replacement of the field `old`, unless that would overwrite another value."""
    if data.setdefault(key, value) != value:
        raise ValueError(
            f"{old} conflicts with {key}, which replaces it; keep only one"
        )


def _take(data: Data, *keys: str) -> Data:
    return {key: data.pop(key) for key in keys if key in data}


# Logs


@_migration("config.bootstrap.v3.Admin", "access_log_path")
def admin_access_log_path(admin: Data) -> None:
    path = admin.pop("access_log_path")
    config = {"@type": f"{_URL}access_loggers.file.v3.FileAccessLog", "path": path}
    log = {"name": "envoy.access_loggers.file", "typed_config": config}
    admin.setdefault("access_log", []).append(log)


_LOG_FORMATS = "format", "json_format", "typed_json_format"


@_migration("extensions.access_loggers.file.v3.FileAccessLog", *_LOG_FORMATS)
def file_access_log_format(log: Data) -> None:
    for key, value in _take(log, *_LOG_FORMATS).items():
        if key != "format":  # Envoy now keeps the types of values in both.
            log["log_format"] = {"json_format": value}
        elif value:  # An empty one means the default format.
            log["log_format"] = {"text_format_source": {"inline_string": value}}


@_migration("config.core.v3.SubstitutionFormatString", "text_format")
def text_format_source(format: Data) -> None:
    format["text_format_source"] = {"inline_string": format.pop("text_format")}


# Clusters

_VERSIONS = "http_protocol_options", "http2_protocol_options"
_SHARED = "common_http_protocol_options", "upstream_http_protocol_options"
_MAX_REQUESTS = "max_requests_per_connection"


@_migration(
    "config.cluster.v3.Cluster",
    *_VERSIONS,
    *_SHARED,
    "protocol_selection",
    _MAX_REQUESTS,
)
def cluster_protocol_options(cluster: Data) -> None:
    versions, new = _take(cluster, *_VERSIONS), _take(cluster, *_SHARED)
    if cluster.pop("protocol_selection", None):
        new["use_downstream_protocol_config"] = versions
    elif len(versions) > 1:
        raise ValueError(f"{' conflicts with '.join(versions)}; keep only one")
    elif versions:
        new["explicit_http_config"] = versions
    extensions = cluster.setdefault("typed_extension_protocol_options", {})
    if options := extensions.get(HTTP_OPTIONS):
        # Envoy ignores the old fields then, so they must add nothing.
        if any(options.get(key) != value for key, value in new.items()):
            raise ValueError(
                "conflicts with the HttpProtocolOptions in typed_extension_protocol_options,"
                " which Envoy uses instead; keep only one"
            )
    else:
        url = f"type.googleapis.com/{HTTP_OPTIONS}"
        options = extensions[HTTP_OPTIONS] = {"@type": url, **new}
        if not ("use_downstream_protocol_config" in new or versions):
            options["explicit_http_config"] = {"http_protocol_options": {}}
    if _MAX_REQUESTS in cluster:
        common = options.setdefault("common_http_protocol_options", {})
        _put(
            common,
            _MAX_REQUESTS,
            cluster.pop(_MAX_REQUESTS),
            f"Cluster.{_MAX_REQUESTS}",
        )


_DNS = "dns_refresh_rate", "dns_failure_refresh_rate", "dns_jitter", "respect_dns_ttl"
_RESOLVER = "dns_resolvers", "use_tcp_for_dns_lookups", "dns_resolution_config"


@_migration("config.cluster.v3.Cluster", *_DNS)
def cluster_dns_options(cluster: Data) -> None:
    # A custom type reads these fields itself, and a resolver's settings have no safe move.
    if "cluster_type" in cluster or any(key in cluster for key in _RESOLVER):
        return
    options = _take(cluster, *_DNS)  # The other built-in types ignore them.
    if cluster.get("type") in ("STRICT_DNS", "LOGICAL_DNS"):
        options |= _take(cluster, "dns_lookup_family", "typed_dns_resolver_config")
        options["all_addresses_in_single_endpoint"] = (
            cluster.pop("type") == "LOGICAL_DNS"
        )
        config = {"@type": f"{_URL}clusters.dns.v3.DnsCluster", **options}
        cluster["cluster_type"] = {"name": "envoy.cluster.dns", "typed_config": config}


@_migration("config.core.v3.ConfigSource", "path")
def config_source_path(source: Data) -> None:
    source["path_config_source"] = {"path": source.pop("path")}


@_migration("config.listener.v3.Listener", "reuse_port")
def reuse_port(listener: Data) -> None:
    _put(listener, "enable_reuse_port", listener.pop("reuse_port"), "reuse_port")


# Matchers

_MATCHES = [
    f"{kind}_match" for kind in ("exact", "safe_regex", "prefix", "suffix", "contains")
]


@_migration("config.route.v3.HeaderMatcher", *_MATCHES)
def header_string_match(matcher: Data) -> None:
    for key, value in _take(matcher, *_MATCHES).items():
        if key != "exact_match" or value:
            matcher["string_match"] = {key.removesuffix("_match"): value}
        # An empty `exact_match` matches any value. `present_match` inverts differently.
        elif matcher.keys() == {"name"}:
            matcher["present_match"] = True
        else:
            matcher["string_match"] = {"safe_regex": {"regex": "(?s).*"}}


@_migration("type.matcher.v3.RegexMatcher", "google_re2")
def google_re2(matcher: Data) -> None:
    """A `max_program_size` lifts Envoy's limit of 100, so it stays unless that is enough."""
    regex = matcher.get("regex", "")
    # A generous bound on RE2's program size, for a regex without counts or Unicode classes.
    size = 5 + len(regex.encode()) + 12 * sum(map(regex.count, ".[\\"))
    is_small = size <= 100 and not re.search(r"\{|\\[pP]|\(\?\w*i", regex)
    if is_small or matcher["google_re2"].get("max_program_size", 0) <= 100:
        del matcher["google_re2"]


_SAN = "match_subject_alt_names"


@_migration("extensions.transport_sockets.tls.v3.CertificateValidationContext", _SAN)
def typed_subject_alt_names(context: Data) -> None:
    """The old field matches a name of any of these four types."""
    typed = [
        {"san_type": kind, "matcher": matcher}
        for matcher in context.pop(_SAN)
        for kind in ("DNS", "URI", "EMAIL", "IP_ADDRESS")
    ]
    _put(context, "match_typed_subject_alt_names", typed, _SAN)


# Routes


@_migration("config.route.v3.WeightedCluster", "total_weight")
def total_weight(clusters: Data) -> None:
    del clusters["total_weight"]


@_migration("config.core.v3.HeaderValueOption", "append")
def header_append_action(option: Data) -> None:
    if "append_action" in option:
        raise ValueError(
            "conflicts with append_action, which replaces it; keep only one"
        )
    if not option.pop("append"):  # The default action appends.
        option["append_action"] = "OVERWRITE_IF_EXISTS_OR_ADD"


_CORS_FILTER, _CORS_POLICY = (
    f"{_URL}filters.http.cors.v3.{n}" for n in ("Cors", "CorsPolicy")
)
_PER_FILTER = "typed_per_filter_config"


@SERVER.migration(MANAGER)
def cors_policy(manager: Data) -> None:
    """A policy goes under the name of its filter, which only the manager knows."""
    table = manager.get("route_config", {})
    for host in table.get("virtual_hosts", ()):
        routes = host.get("routes", [])
        scopes = [(host, host), *((route, route.get("route", {})) for route in routes)]
        if not (
            old := [(scope, holder) for scope, holder in scopes if "cors" in holder]
        ):
            continue
        # Envoy ignores the old policies of a route to which a new one applies.
        affected = [scope for scope, _ in (scopes if "cors" in host else old)]
        if any(map(_has_cors_policy, [table, host, *affected])):
            raise ValueError(
                f"cors in the virtual host {host.get('name')!r} conflicts with a CorsPolicy"
                f" in {_PER_FILTER}, which Envoy uses instead; keep only one"
            )
        for scope, holder in old:
            policy = {"@type": _CORS_POLICY, **holder.pop("cors")}
            for name in [*_cors_filters(manager)] or ["envoy.filters.http.cors"]:
                _put(scope.setdefault(_PER_FILTER, {}), name, policy, "cors")


def _has_cors_policy(scope: Data) -> bool:
    configs = scope.get(_PER_FILTER, {}).values()
    return any(
        each.get("config", each).get("@type") == _CORS_POLICY for each in configs
    )


def _cors_filters(manager: Data) -> Iterator[str]:
    for each in manager.get("http_filters", ()):
        if each.get("typed_config", {}).get("@type") == _CORS_FILTER:
            yield each["name"]


# Filters

_PLAIN_FILTERS = "router", "cors", "grpc_web"
"""Filters that work without any setting, and that old configs name without a type."""


@SERVER.migration(HTTP_FILTER)
def filter_typed_config(item: Data) -> None:
    name = item.get("name", "").removeprefix("envoy.").removeprefix("filters.http.")
    if name in _PLAIN_FILTERS and not {"typed_config", "config_discovery"} & {*item}:
        item["typed_config"] = {
            "@type": f"{_URL}filters.http.{name}.v3.{FILTER_TYPES[name]}"
        }


@_migration("extensions.filters.http.lua.v3.Lua", "inline_code")
def lua_source_code(lua: Data) -> None:
    _put(
        lua,
        "default_source_code",
        {"inline_string": lua.pop("inline_code")},
        "inline_code",
    )


@_migration("extensions.filters.http.ext_authz.v3.ExtAuthz")
def ext_authz_allowed_headers(filter: Data) -> None:
    request = filter.get("http_service", {}).get("authorization_request", {})
    if "allowed_headers" in request:
        old = "authorization_request.allowed_headers"
        _put(filter, "allowed_headers", request.pop("allowed_headers"), old)
