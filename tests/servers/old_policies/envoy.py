"""What Envoy refuses at startup, beyond the rules that its schema declares.

    protobuilders-config check envoy.yaml --type Bootstrap --policy policies.py

Each policy holds for every Envoy config, so copy the file and add your team's own.
An extension from outside `envoy.extensions`, a `TypedStruct` included, is not judged.
"""

import json
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from ipaddress import ip_address

from generated.envoy.config.accesslog.v3 import AccessLog
from generated.envoy.config.bootstrap.v3 import Bootstrap
from generated.envoy.config.cluster.v3 import Cluster
from generated.envoy.config.core.v3 import (
    Address,
    CidrRange,
    GrpcService,
    SocketAddress,
    TransportSocket,
)
from generated.envoy.config.listener.v3 import (
    Filter,
    FilterChain,
    Listener,
    ListenerFilter,
)
from generated.envoy.config.route.v3 import RouteConfiguration, VirtualHost
from generated.envoy.config.trace.v3 import Tracing
from generated.envoy.extensions.filters.http.compressor.v3 import Compressor
from generated.envoy.extensions.filters.http.decompressor.v3 import Decompressor
from generated.envoy.extensions.filters.network.http_connection_manager.v3 import (
    HttpConnectionManager,
    HttpFilter,
)
from generated.google.protobuf import Any, Duration

from generated.protobuilders import Violation, find_all, policy

Violations = Iterator[Violation]


# Names


def unique(what: str, items: Iterable[tuple[str, Hashable]]) -> Violations:
    """Takes paths with their keys, and reports each key that has been seen."""
    seen: dict[Hashable, str] = {}
    for path, key in items:
        if key in seen:
            yield Violation(path, f"repeats the {what} of {seen[key]}")
        seen.setdefault(key, path)


@policy(Bootstrap.StaticResources)
def cluster_names_are_unique(resources: Bootstrap.StaticResources) -> Violations:
    clusters = enumerate(resources.clusters)
    yield from unique("name", ((f"clusters[{i}].name", c.name) for i, c in clusters))


@policy(RouteConfiguration)
def domains_are_unique(table: RouteConfiguration) -> Violations:
    domains = (
        (f"virtual_hosts[{i}].domains[{j}]", domain.lower())
        for i, host in enumerate(table.virtual_hosts)
        for j, domain in enumerate(host.domains)
    )
    yield from unique("domain", domains)


def clusters_named(table: RouteConfiguration) -> Iterator[tuple[str, str]]:
    for i, host in enumerate(table.virtual_hosts):
        for j, route in enumerate(host.routes):
            at, action = f"virtual_hosts[{i}].routes[{j}].route", route.route
            yield f"{at}.cluster", action.cluster
            for k, share in enumerate(action.weighted_clusters.clusters):
                yield f"{at}.weighted_clusters.clusters[{k}].name", share.name
            for k, mirror in enumerate(action.request_mirror_policies):
                yield f"{at}.request_mirror_policies[{k}].cluster", mirror.cluster


@policy(Bootstrap.StaticResources)
def routes_name_known_clusters(resources: Bootstrap.StaticResources) -> Violations:
    """Clusters from CDS come too late: routes to them set `validate_clusters` false."""
    known = {cluster.name for cluster in resources.clusters}
    for at, manager in find_all(resources, HttpConnectionManager):
        table = manager.route_config
        if table.validate_clusters.value or not table.has_validate_clusters():
            for path, name in clusters_named(table):
                if name and name not in known:
                    problem = f"no static cluster is named {name!r}"
                    yield Violation(f"{at}.route_config.{path}", problem)


@policy(Bootstrap)
def xds_servers_are_static_clusters(bootstrap: Bootstrap) -> Violations:
    known = {cluster.name for cluster in bootstrap.static_resources.clusters}
    for at, server in find_all(bootstrap.dynamic_resources, GrpcService.EnvoyGrpc):
        if server.cluster_name not in known:
            problem = f"no static cluster is named {server.cluster_name!r}"
            yield Violation(f"dynamic_resources.{at}.cluster_name", problem)


# Addresses


def is_ip(path: str, text: str) -> Violations:
    try:
        ip_address(text)
    except ValueError:
        yield Violation(path, f"{text!r} is not an IP address")


def needs_no_dns(path: str, address: Address) -> Violations:
    socket = address.socket_address
    if address.address is None:
        yield Violation(path, "an address is required")
    elif socket.address and not socket.resolver_name:
        yield from is_ip(f"{path}.socket_address.address", socket.address)


def addresses(listener: Listener) -> Iterator[tuple[str, Address]]:
    if not (listener.has_internal_listener() or listener.has_api_listener()):
        yield "address", listener.address
        for i, extra in enumerate(listener.additional_addresses):
            yield f"additional_addresses[{i}].address", extra.address


@policy(Listener)
def listeners_bind_addresses(listener: Listener) -> Violations:
    for path, address in addresses(listener):
        yield from needs_no_dns(path, address)


@policy(Bootstrap)
def admin_binds_an_address(bootstrap: Bootstrap) -> Violations:
    if bootstrap.admin.has_address():
        yield from needs_no_dns("admin.address", bootstrap.admin.address)


@policy(Bootstrap.StaticResources)
def listeners_share_no_address(resources: Bootstrap.StaticResources) -> Violations:
    """Port 0 is any free port, and Envoy ignores a second listener of one name."""
    names = [listener.name or i for i, listener in enumerate(resources.listeners)]
    first = {name: i for i, name in reversed(list(enumerate(names)))}
    bound = (
        (f"listeners[{i}].{path}", address)
        for i in sorted(first.values())
        for path, address in addresses(resources.listeners[i])
        if address.socket_address.port_value or address.has_pipe()
    )
    yield from unique("address", bound)


@policy(Cluster)
def endpoints_suit_the_cluster_type(cluster: Cluster) -> Violations:
    if cluster.has_cluster_type():
        return
    hosts = {
        f"load_assignment.endpoints[{i}].lb_endpoints[{j}].endpoint.address": host
        for i, locality in enumerate(cluster.load_assignment.endpoints)
        for j, host in enumerate(locality.lb_endpoints)
    }
    if cluster.has_eds_cluster_config() != (cluster.type == Cluster.DiscoveryType.EDS):
        yield Violation("eds_cluster_config", "goes with type EDS, and with no other")
    elif cluster.type == Cluster.DiscoveryType.STATIC:
        for path, host in hosts.items():
            yield from needs_no_dns(path, host.endpoint.address)
    elif cluster.type == Cluster.DiscoveryType.LOGICAL_DNS and len(hosts) != 1:
        yield Violation("load_assignment", "type LOGICAL_DNS takes one endpoint")


@policy(CidrRange)
def ranges_start_at_an_address(cidr: CidrRange) -> Violations:
    yield from is_ip("address_prefix", cidr.address_prefix)


# Extensions

HTTP_FILTERS = "filters.http.", "common.matching."


def extension(config: Any) -> str:
    """The name of a config's type after `envoy.extensions.`, or "" for another."""
    return config.type_url.partition("/envoy.extensions.")[2]


def belongs(config: Any, *families: str, path: str = "typed_config") -> Violations:
    """Envoy finds an extension by the type of its config, and not by its name."""
    name = extension(config)
    if not config.type_url:
        yield Violation(path, "an extension needs a typed_config")
    elif name and not name.startswith(families):
        yield Violation(path, f"takes a type from {families[0]}*, not {name}")


@policy(HttpFilter)
def http_filters_fit(item: HttpFilter) -> Violations:
    if not (item.is_optional or item.has_config_discovery()):
        yield from belongs(item.typed_config, *HTTP_FILTERS)


@policy(Filter)
def network_filters_fit(item: Filter) -> Violations:
    if not item.has_config_discovery():
        yield from belongs(item.typed_config, "filters.network.", "common.matching.")


@policy(ListenerFilter)
def listener_filters_fit(item: ListenerFilter) -> Violations:
    if not item.has_config_discovery():
        yield from belongs(item.typed_config, "filters.listener.", "filters.udp.")


@policy(AccessLog)
def access_logs_fit(log: AccessLog) -> Violations:
    yield from belongs(log.typed_config, "access_loggers.")


@policy(Tracing.Http)
def tracers_fit(tracer: Tracing.Http) -> Violations:
    yield from belongs(tracer.typed_config, "tracers.")


@policy(TransportSocket)
def transport_sockets_fit(socket: TransportSocket) -> Violations:
    yield from belongs(socket.typed_config, "transport_sockets.")


@policy(Compressor)
def compressors_fit(item: Compressor) -> Violations:
    config, path = item.compressor_library.typed_config, "compressor_library"
    yield from belongs(config, "compression.", path=path)


@policy(Decompressor)
def decompressors_fit(item: Decompressor) -> Violations:
    config, path = item.decompressor_library.typed_config, "decompressor_library"
    yield from belongs(config, "compression.", path=path)


@policy(VirtualHost)
def route_overrides_fit(host: VirtualHost) -> Violations:
    scopes = {"": host.typed_per_filter_config}
    for i, route in enumerate(host.routes):
        scopes[f"routes[{i}]."] = route.typed_per_filter_config
    for at, configs in scopes.items():
        for name, config in configs.items():
            path = f"{at}typed_per_filter_config[{json.dumps(name)}]"
            if extension(config):
                yield from belongs(config, *HTTP_FILTERS, path=path)


# Filter chains

# Filters that answer a request or connection, and so end their chain.
TERMINAL = re.compile(
    r"filters\.http\.(router|upstream_codec|mcp_router)\."
    r"|filters\.network\.(http_connection_manager|direct_response|echo|kafka_mesh"
    r"|reverse_tunnel|(tcp|redis|thrift|dubbo|generic|rocketmq|sip)_proxy)\."
)
# Filters that pass it on. Those that run your own code can be of either kind.
OTHER = re.compile(r"filters\.\w+\.(?!dynamic_modules\.|golang\.)")


def ends_well(field: str, filters: Sequence[Filter | HttpFilter]) -> Violations:
    for i, item in enumerate(filters):
        name, last = extension(item.typed_config), i == len(filters) - 1
        if TERMINAL.match(name):
            if not last:
                yield Violation(f"{field}[{i}]", "a terminal filter must be last")
        elif last and OTHER.match(name):
            yield Violation(f"{field}[{i}]", "the last filter must be a terminal one")


@policy(HttpConnectionManager)
def http_filters_end_in_a_terminal(manager: HttpConnectionManager) -> Violations:
    yield from ends_well("http_filters", manager.http_filters)
    for i, upgrade in enumerate(manager.upgrade_configs):
        yield from ends_well(f"upgrade_configs[{i}].filters", upgrade.filters)


@policy(FilterChain)
def network_filters_end_in_a_terminal(chain: FilterChain) -> Violations:
    yield from ends_well("filters", chain.filters)


@policy(Listener)
def listeners_have_filter_chains(listener: Listener) -> Violations:
    """Plain UDP has no connections, and so no chains."""
    udp = listener.address.socket_address.protocol == SocketAddress.Protocol.UDP
    has_chain = bool(listener.filter_chains) or listener.has_default_filter_chain()
    if udp and not listener.udp_listener_config.has_quic_options():
        if has_chain:
            yield Violation("filter_chains", "a UDP listener takes no filter chain")
    elif not (has_chain or listener.has_fcds_config() or listener.has_api_listener()):
        yield Violation("filter_chains", "a listener needs a filter chain")


@policy(Listener)
def filter_chains_match_differently(listener: Listener) -> Violations:
    if not listener.has_filter_chain_matcher():
        matches = (
            (f"filter_chains[{i}]", chain.filter_chain_match)
            for i, chain in enumerate(listener.filter_chains)
        )
        yield from unique("filter_chain_match", matches)


# Values


@policy(Duration)
def durations_are_not_negative(duration: Duration) -> Violations:
    if duration.seconds < 0 or duration.nanos < 0:
        yield Violation("", "must not be negative")
