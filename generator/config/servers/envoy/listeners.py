"""What Envoy asks of listeners and their filter chains."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..checks import Faults, unique_values
from .addresses import is_udp
from .extensions import own_name
from .server import (
    CONFIG,
    EXTENSIONS,
    HTTP,
    HTTP_FILTER,
    HTTP_OPTIONS,
    LISTENER,
    MANAGER,
    NETWORK,
    check,
)

if TYPE_CHECKING:
    from ...runtime import Part

_LISTENER = f"{LISTENER}Listener"

# Filters that answer a request or connection, and so end their chain.
_TERMINAL = re.compile(
    r"filters\.http\.(router|upstream_codec|mcp_router)\."
    r"|filters\.network\.(http_connection_manager|direct_response|echo|kafka_mesh"
    r"|reverse_tunnel|(tcp|redis|thrift|dubbo|generic|rocketmq|sip)_proxy)\."
)
# Filters that pass it on. Those that run your own code can be of either kind.
_NOT_TERMINAL = re.compile(r"filters\.\w+\.(?!dynamic_modules\.|golang\.)")
_CRITERIA = (
    "destination_port prefix_ranges server_names transport_protocol application_protocols"
    " direct_source_prefix_ranges source_type source_prefix_ranges source_ports"
).split()


def _is_quic(listener: Part) -> bool:
    return is_udp(listener) and bool(listener["udp_listener_config.quic_options"])


def _ends_well(filters: Part, family: str = HTTP) -> Faults:
    for item in filters:
        name, is_last = own_name(item["typed_config"]), item is filters.items[-1]
        if _TERMINAL.match(name) and item["typed_config"].type.startswith(family):
            if not is_last:
                yield item.error("a terminal filter must be last")
            elif item.type == HTTP_FILTER and item["disabled"]:
                yield item["disabled"].error("the last filter cannot be disabled")
        elif is_last and _NOT_TERMINAL.match(name):
            yield item.error("the last filter must be a terminal one")


@check(MANAGER)
def http_filters_end_in_a_terminal(manager: Part) -> Faults:
    yield from _ends_well(manager["http_filters"])
    for upgrade in manager["upgrade_configs"]:
        yield from _ends_well(upgrade["filters"])


@check(
    HTTP_OPTIONS,
    f"{HTTP}router.v3.Router",
    name="http_filters_end_in_a_terminal",
)
def _upstream_filters_end_in_the_codec(options: Part) -> Faults:
    is_router = options.type.startswith(HTTP)
    filters = options["upstream_http_filters" if is_router else "http_filters"]
    for last in filters.items[-1:]:
        name = own_name(last["typed_config"])
        if _NOT_TERMINAL.match(name) and not name.endswith(".UpstreamCodec"):
            yield last.error("the last upstream filter must be the UpstreamCodec")


@check(f"{LISTENER}FilterChain")
def network_filters_end_in_a_terminal(chain: Part) -> Faults:
    return _ends_well(chain["filters"], NETWORK)


@check(_LISTENER)
def listeners_have_filter_chains(listener: Part) -> Faults:
    """Plain UDP has no connections, and so no chains."""
    chains = listener["filter_chains"]
    has_chain = chains or listener["default_filter_chain"]
    if is_udp(listener) and not _is_quic(listener):
        if has_chain:
            yield chains.error("a UDP listener takes no filter chain")
    elif not (has_chain or listener["fcds_config"] or listener["api_listener"]):
        yield chains.error("a listener needs a filter chain")


@check(_LISTENER)
def filter_chains_match_differently(listener: Part) -> Faults:
    chains = listener["filter_chains"]
    if listener["filter_chain_matcher"]:
        names = [chain["name"] for chain in chains]
        yield from (
            n.error("is required with a filter_chain_matcher") for n in names if not n
        )
        yield from unique_values("name", listener, filter(None, names))
        return
    seen: dict[object, Part] = {}
    for chain in chains:
        for case in _cases(chain["filter_chain_match"]):
            if (first := seen.get(case)) is chain:
                yield chain["filter_chain_match"].error("lists a value twice")
                break
            if first:
                other = first.path_from(listener)
                yield chain.error(
                    f"repeats the filter_chain_match of {other}, in whole or in part"
                )
                break
            seen[case] = chain


def _cases(match: Part) -> Iterator[object]:
    """Each combination of one value from each criterion."""
    criteria = [match[name] for name in _CRITERIA]
    values = (
        [v.content for v in each] or [each.content if each else None]
        for each in criteria
    )
    return itertools.product(*values)


@check(
    f"{LISTENER}FilterChainMatch.server_names", name="filter_chains_match_differently"
)
def _wildcards_are_whole_labels(name: Part) -> Faults:
    listener = name.within(_LISTENER)
    if listener["filter_chain_matcher"] or not name.within(
        f"{_LISTENER}.filter_chains"
    ):
        return
    if "*" in name.text and not name.text.startswith("*."):
        yield name.error(
            'a wildcard must be the whole first label, as in "*.example.com"'
        )


@check(MANAGER)
def http3_goes_with_quic(manager: Part) -> Faults:
    listener, codec = manager.within(_LISTENER), manager["codec_type"]
    is_http3 = codec.text == "HTTP3"
    has_options = listener["udp_listener_config.quic_options"]
    if listener and (not has_options if is_http3 else _is_quic(listener)):
        yield codec.error("HTTP3 goes with a QUIC listener, and with no other")


@check(f"{LISTENER}FilterChain", name="http3_goes_with_quic")
def _quic_has_its_socket(chain: Part) -> Faults:
    socket = chain["transport_socket"]
    name = own_name(socket["typed_config"])
    is_other = (
        not socket or name.startswith("transport_sockets.") and ".quic." not in name
    )
    if is_other and _is_quic(chain.within(_LISTENER)):
        yield socket.error("a QUIC listener needs a QuicDownstreamTransport")


@check(f"{_LISTENER}.internal_listener")
def internal_listeners_are_enabled(internal: Part) -> Faults:
    name = f"{EXTENSIONS}bootstrap.internal_listener.v3.InternalListener"
    if all(
        each["typed_config"].type != name
        for each in internal.root["bootstrap_extensions"]
    ):
        yield internal.error(f"needs {name} in bootstrap_extensions")


@check(f"{CONFIG}rbac.v3.Permission", f"{CONFIG}rbac.v3.Principal", name="matchers_fit")
def _connections_have_no_headers(rule: Part) -> Faults:
    if rule["header"] and rule.within(f"{NETWORK}rbac.v3.RBAC"):
        yield rule["header"].error("only an HTTP filter can match on HTTP")
