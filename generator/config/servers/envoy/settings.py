"""Fields that exclude, need or limit one another, where the schema does not say so.

Each table is by the full name of a message, and a row names some of its fields.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..checks import Faults
from .server import (
    CONFIG,
    CORE,
    HTTP,
    MANAGER,
    NETWORK,
    ROUTE,
    TLS,
    check,
)

if TYPE_CHECKING:
    from ...runtime import Part

_SHARE = f"{ROUTE}WeightedCluster.ClusterWeight"
_MIRROR = f"{ROUTE}RouteAction.RequestMirrorPolicy"
_LOCAL_LIMIT = f"{HTTP}local_ratelimit.v3.LocalRateLimit"
_EXT_PROC = f"{HTTP}ext_proc.v3.ExternalProcessor"
_TRACE = f"{CONFIG}trace.v3."

_AT_MOST_ONE = {
    _SHARE: ["name cluster_header"],
    _MIRROR: ["cluster cluster_header"],
    _EXT_PROC: ["grpc_service http_service"],
    f"{CORE}HeaderValueOption": ["append append_action"],
    f"{ROUTE}RouteAction": ["prefix_rewrite regex_rewrite path_rewrite_policy"],
    f"{HTTP}lua.v3.Lua": ["inline_code default_source_code"],
    f"{TLS}CommonTlsContext": ["tls_certificates tls_certificate_sds_secret_configs"],
    f"{_TRACE}OpenTelemetryConfig": ["grpc_service http_service"],
    "envoy.type.matcher.v3.StringMatcher": ["safe_regex ignore_case"],
    MANAGER: [
        "xff_num_trusted_hops original_ip_detection_extensions",
        "use_remote_address original_ip_detection_extensions",
    ],
}
_AT_LEAST_ONE = {
    _SHARE: ["name cluster_header", "weight"],
    _MIRROR: ["cluster cluster_header"],
    _EXT_PROC: ["grpc_service http_service"],
    f"{ROUTE}VirtualCluster": ["headers"],
    f"{HTTP}cache.v3.CacheConfig": ["typed_config disabled"],
    f"{NETWORK}connection_limit.v3.ConnectionLimit": ["max_connections"],
    f"{NETWORK}redis_proxy.v3.RedisProxy": [
        "prefix_routes.routes prefix_routes.catch_all_route"
    ],
    f"{TLS}Secret": [
        "tls_certificate session_ticket_keys validation_context generic_secret"
    ],
    f"{_TRACE}ZipkinConfig": [
        "collector_cluster collector_service",
        "collector_endpoint collector_service",
    ],
}
# The first may not be more than the second, if both are set.
_IN_ORDER = {
    f"{ROUTE}RetryPolicy.RetryBackOff": "base_interval max_interval",
    f"{CONFIG}cluster.v3.OutlierDetection": "base_ejection_time max_ejection_time",
    f"{CONFIG}overload.v3.ScaledTrigger": "scaling_threshold saturation_threshold",
}


def _is_on(part: Part) -> bool:
    return bool(part.number if part.type.endswith("BoolValue") else part)


@check(*_AT_MOST_ONE)
def settings_do_not_conflict(owner: Part) -> Faults:
    for row in _AT_MOST_ONE[owner.type]:
        given = [part for name in row.split() if _is_on(part := owner[name])]
        for part in given[1:]:
            yield part.error(f"cannot be set together with {given[0].name}")


@check(*_AT_LEAST_ONE)
def settings_are_complete(owner: Part) -> Faults:
    for row in _AT_LEAST_ONE[owner.type]:
        if not any(owner[name] for name in row.split()):
            yield owner.error(f"needs {row.replace(' ', ' or ')}")


@check(f"{_TRACE}OpenTelemetryConfig", name="settings_are_complete")
def _traces_are_exported(tracer: Part) -> Faults:
    """Later versions of the schema have a third way, an exporter."""
    if not any(each.name.endswith(("_service", "exporter")) for each in tracer.fields):
        yield tracer.error("needs grpc_service or http_service")


@check(f"{ROUTE}RouteAction.path_rewrite_policy", name="settings_are_complete")
def _templates_are_matched_first(policy: Part) -> Faults:
    is_template = policy["typed_config"].type.endswith(".UriTemplateRewriteConfig")
    if is_template and not policy.within(f"{ROUTE}Route")["match.path_match_policy"]:
        yield policy.error("needs a path_match_policy in the route's match")


@check(*_IN_ORDER)
def bounds_are_in_order(owner: Part) -> Faults:
    low, high = (owner[name] for name in _IN_ORDER[owner.type].split())
    # Envoy counts whole milliseconds.
    if low and high and int(low.number * 1000) > int(high.number * 1000):
        yield high.error(f"must not be less than {low.name}")


@check(f"{CONFIG}rbac.v3.Permission.destination_port_range", name="bounds_are_in_order")
def _ports_are_in_order(ports: Part) -> Faults:
    if not 0 <= ports["start"].number < ports["end"].number <= 65536:
        yield ports.error("needs 0 <= start < end <= 65536")


@check(f"{ROUTE}WeightedCluster", name="bounds_are_in_order")
def _weights_add_up(shares: Part) -> Faults:
    weights = [share["weight"] for share in shares["clusters"]]
    if weights and all(weights) and not 0 < sum(w.number for w in weights) < 2**32:
        yield shares.error("the sum of the weights must be from 1 to 4294967295")


@check(f"{HTTP}health_check.v3.HealthCheck", name="settings_do_not_conflict")
def _only_passed_checks_are_cached(health: Part) -> Faults:
    if health["cache_time"].number >= 0.001 and not health["pass_through_mode"].number:
        yield health["cache_time"].error("needs pass_through_mode")


@check(f"{MANAGER}.strip_any_host_port", name="settings_do_not_conflict")
def _ports_are_stripped_one_way(strip: Part) -> Faults:
    if strip.number and strip.within(MANAGER)["strip_matching_host_port"]:
        yield strip.error("cannot be set together with strip_matching_host_port")


@check(
    f"{CONFIG}cluster.v3.CircuitBreakers.per_host_thresholds",
    name="settings_do_not_conflict",
)
def _hosts_limit_only_connections(limits: Part) -> Faults:
    for limit in (
        limits["max_pending_requests"],
        limits["max_requests"],
        limits["max_retries"],
    ):
        if limit:
            yield limit.error("only max_connections can be set for a host")


@check(_LOCAL_LIMIT, f"{NETWORK}local_ratelimit.v3.LocalRateLimit")
def token_buckets_can_fill(limit: Part) -> Faults:
    own = limit["token_bucket"]
    if not own and limit.name == "typed_per_filter_config":
        yield own.error("is required in the settings for a route")
    descriptors = limit["descriptors"].items if limit.type == _LOCAL_LIMIT else []
    for bucket in filter(None, [own, *(each["token_bucket"] for each in descriptors)]):
        interval = bucket["fill_interval"]
        least = 0.001 if bucket is own else 0  # Less counts as no interval at all.
        if bucket["max_tokens"] and interval and least <= interval.number < 0.05:
            yield interval.error("must be 0.05s or more")


@check("google.protobuf.Duration")
def durations_are_not_negative(duration: Part) -> Faults:
    if duration["seconds"].number < 0 or duration["nanos"].number < 0:
        yield duration.error("must not be negative")


@check("google.protobuf.Duration")
def durations_are_not_too_long(duration: Part) -> Faults:
    """Envoy counts nanoseconds in 64 bits."""
    if duration["seconds"].number > 9_223_372_035:
        yield duration.error("must be at most 9223372035s")
