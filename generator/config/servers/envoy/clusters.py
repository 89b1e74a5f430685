"""What Envoy asks of a cluster: its endpoints, load balancer and health checks."""

from __future__ import annotations

import re
from math import isqrt
from typing import TYPE_CHECKING

from ..checks import Faults
from .addresses import needs_no_dns
from .extensions import belongs, own_name
from .server import (
    CLUSTER,
    CORE,
    HTTP_OPTIONS,
    check,
)

if TYPE_CHECKING:
    from ...runtime import Part

_DNS = "STRICT_DNS", "LOGICAL_DNS"
# The types of cluster that bring a load balancer of their own.
_SELF_BALANCED = "clusters.aggregate.", "clusters.dynamic_forward_proxy."


def _type_of(cluster: Part) -> str:
    """Empty for a cluster whose type is an extension."""
    return "" if cluster["cluster_type"] else cluster["type"].text


@check(CLUSTER)
def endpoints_suit_the_cluster_type(cluster: Part) -> Faults:
    kind, assignment = _type_of(cluster), cluster["load_assignment"]
    localities = assignment["endpoints"]
    hosts = [host["endpoint"] for each in localities for host in each["lb_endpoints"]]
    if kind and bool(cluster["eds_cluster_config"]) != (kind == "EDS"):
        yield cluster["eds_cluster_config"].error(
            "goes with type EDS, and with no other"
        )
    elif kind == "STATIC":
        for host in hosts:
            yield from needs_no_dns(host["address"])
            for extra in host["additional_addresses"]:
                yield from needs_no_dns(extra["address"])
    elif kind == "LOGICAL_DNS" and (len(hosts) != 1 or len(localities.items) != 1):
        yield assignment.error("type LOGICAL_DNS takes one endpoint")
    elif kind == "ORIGINAL_DST" and assignment:
        yield assignment.error("type ORIGINAL_DST takes no load_assignment")
    for leds in filter(
        None, (each["leds_cluster_locality_config"] for each in localities)
    ):
        if kind == "STATIC":
            yield leds.error("goes with type EDS")
    for socket in (host["address.socket_address"] for host in hosts):
        if kind in _DNS and socket["resolver_name"]:
            yield socket["resolver_name"].error(f"type {kind} takes no resolver")
        if kind == "STATIC" and (namespace := socket["network_namespace_filepath"]):
            yield namespace.error("an endpoint cannot be in another network namespace")


@check(CLUSTER)
def dns_settings_are_usable(cluster: Part) -> Faults:
    """Other types of cluster ignore them."""
    if _type_of(cluster) not in _DNS:
        return
    if resolver := cluster["typed_dns_resolver_config"]:
        yield from belongs(resolver["typed_config"], "network.dns_resolver.")
    for address in resolver["typed_config.resolvers"] or cluster["dns_resolvers"]:
        yield from needs_no_dns(address)
    rate = cluster["dns_failure_refresh_rate"]
    if (
        rate["max_interval"]
        and rate["max_interval"].number < rate["base_interval"].number
    ):
        yield rate["max_interval"].error("must not be less than base_interval")


@check(CLUSTER)
def balancers_suit_the_cluster_type(cluster: Part) -> Faults:
    kind, policy = _type_of(cluster), cluster["lb_policy"]
    if cluster["load_balancing_policy"] and kind != "ORIGINAL_DST":
        return
    extension = own_name(cluster["cluster_type.typed_config"])
    is_provided = policy.text == "CLUSTER_PROVIDED"
    if policy.text == "LOAD_BALANCING_POLICY_CONFIG":
        if not cluster["load_balancing_policy"]:
            yield policy.error("needs a load_balancing_policy")
    elif kind == "ORIGINAL_DST" or extension.startswith(_SELF_BALANCED):
        if not is_provided:
            yield policy.error("must be CLUSTER_PROVIDED for this type of cluster")
    elif kind and is_provided:
        yield policy.error(f"type {kind} provides no load balancer")
    elif policy.text == "MAGLEV":
        yield from _is_prime(cluster["maglev_lb_config.table_size"])
    elif policy.text == "RING_HASH":
        ring = cluster["ring_hash_lb_config"]
        low, high = ring["minimum_ring_size"], ring["maximum_ring_size"]
        if high and high.number < (low.number if low else 1024):
            yield high.error(
                "must be at least minimum_ring_size, which is 1024 by default"
            )


def _is_prime(size: Part) -> Faults:
    number = int(size.number)
    divisors = range(2, isqrt(min(number, 2**32)) + 1)
    if size and (number < 2 or any(number % each == 0 for each in divisors)):
        yield size.error("must be a prime number")


@check(CLUSTER)
def health_checks_can_run(cluster: Part) -> Faults:
    checks = cluster["health_checks"]
    options = cluster["typed_extension_protocol_options"]
    may_have_http2 = cluster["http2_protocol_options"] or any(
        each.type != HTTP_OPTIONS
        or not each["explicit_http_config.http_protocol_options"]
        for each in options
    )
    for each in checks:
        if each["grpc_health_check"] and not may_have_http2:
            yield each["grpc_health_check"].error("needs a cluster that uses HTTP/2")
    for each in checks.items[1:]:
        # Only later versions of the schema have that field.
        if all(field.name != "name" for field in each.fields):
            yield each.error("several health checks in one cluster each need a name")


@check(f"{CORE}HealthCheck.Payload.text", name="health_checks_can_run")
def _payloads_are_hex(text: Part) -> Faults:
    if not re.fullmatch("([0-9a-fA-F]{2})*", text.text):
        yield text.error("must be bytes in hexadecimal")


@check(
    f"{CORE}HealthCheck.HttpHealthCheck.expected_statuses", name="health_checks_can_run"
)
def _statuses_are_http(statuses: Part) -> Faults:
    if not 100 <= statuses["start"].number < statuses["end"].number <= 600:
        yield statuses.error("needs 100 <= start < end <= 600")
