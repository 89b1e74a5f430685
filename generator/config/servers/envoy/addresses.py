"""Addresses that Envoy binds or connects to without asking DNS."""

from __future__ import annotations

import re
from ipaddress import ip_address
from typing import TYPE_CHECKING

from ..checks import Faults, unique_values
from .server import (
    BOOTSTRAP,
    CONFIG,
    CORE,
    EXTENSIONS,
    LISTENER,
    check,
)

if TYPE_CHECKING:
    from ...runtime import Part


def _is_ip(text: Part) -> Faults:
    try:
        ip_address(text.text)
    except ValueError:
        yield text.error(f"{text.quote()} is not an IP address")


def is_udp(listener: Part) -> bool:
    return listener["address.socket_address.protocol"].text == "UDP"


def needs_no_dns(address: Part) -> Faults:
    socket = address["socket_address"]
    if not address:
        yield address.error("an address is required")
    elif resolver := socket["resolver_name"]:
        # A custom build may have more, which by convention have a dotted name.
        if not re.fullmatch(r"[A-Za-z][\w-]*(\.[\w-]+)+", resolver.text):
            yield resolver.error(f"Envoy has no resolver {resolver.quote()}")
    elif socket["address"]:
        yield from _is_ip(socket["address"])


def _addresses(listener: Part) -> list[Part]:
    if listener["internal_listener"] or listener["api_listener"]:
        return []
    return [
        listener["address"],
        *(e["address"] for e in listener["additional_addresses"]),
    ]


@check(f"{LISTENER}Listener")
def listeners_bind_addresses(listener: Part) -> Faults:
    for address in _addresses(listener):
        yield from needs_no_dns(address)
        host, compat = (
            address["socket_address.address"],
            address["socket_address.ipv4_compat"],
        )
        if compat and ":" not in host.text:
            yield compat.error("is only for an IPv6 address")


@check(f"{CONFIG}bootstrap.v3.Admin.address")
def admin_binds_an_address(address: Part) -> Faults:
    return needs_no_dns(address)


@check(f"{BOOTSTRAP}.StaticResources")
def listeners_share_no_address(resources: Part) -> Faults:
    """Port 0 is any free port. A listener may repeat its own address, or its name."""
    by_name: dict[object, Part] = {}
    for listener in resources["listeners"]:
        by_name.setdefault(listener["name"].text or listener.key, listener)
    bound: list[Part] = []
    for listener in by_name.values():
        own = {address.content: address for address in reversed(_addresses(listener))}
        bound += (
            a
            for a in own.values()
            if a["socket_address.port_value"].number or a["pipe"]
        )
    return unique_values("address", resources, bound)


@check(f"{CORE}CidrRange")
def ranges_start_at_an_address(cidr: Part) -> Faults:
    if not cidr.within(f"{EXTENSIONS}http.original_ip_detection.xff.v3.XffConfig"):
        yield from _is_ip(cidr["address_prefix"])


@check(
    f"{CONFIG}metrics.v3.StatsdSink.address",
    f"{CONFIG}metrics.v3.DogStatsdSink.address",
)
def addresses_need_no_dns(address: Part) -> Faults:
    return needs_no_dns(address)


@check(
    f"{CORE}BindConfig.source_address",
    "envoy.data.dns.v3.DnsTable.AddressList.address",
    name="addresses_need_no_dns",
)
def _hosts_are_ips(host: Part) -> Faults:
    return _is_ip(host["address"] if host.type else host)
