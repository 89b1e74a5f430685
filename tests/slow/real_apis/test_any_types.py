"""What the reference says fits an `Any`, against real configs and a real Envoy."""

import re

import pytest
import yaml
from google.protobuf import descriptor_pool

from tests.reference.rendered import follow
from tests.slow import envoy_server
from tests.slow.real_apis.names import CLUSTER, MANAGER


@pytest.fixture(scope="module")
def envoy_pool(envoy):
    pool = descriptor_pool.DescriptorPool()
    for file in envoy.files:
        pool.Add(file)
    return pool


def destinations(reference, origin, element):
    links = [link for link in element.links() if not link[1].startswith("http")]
    return {follow(reference.pages, origin, href)[0] for _, href in links}


def page_and_section(reference, field):
    """Where a field's descriptor is described."""
    owner = top = field.containing_type
    while top.containing_type:
        top = top.containing_type
    path = f"{top.file.package}/{top.name}.md"
    title = field.name if owner == top else f"{owner.name}.{field.name}"
    return path, reference.pages[path].section(title)


def test_each_typed_config_of_real_configs_is_among_those_that_fit(
    envoy, envoy_pool, corpus
):
    pairs = set()

    def visit(value, message):
        for name, values in value.items():
            field = message.fields_by_name.get(name)
            if (
                not (field and field.message_type)
                or field.message_type.GetOptions().map_entry
            ):
                continue
            for item in values if isinstance(values, list) else [values]:
                if isinstance(item, dict) and "@type" in item:
                    full_name = item["@type"].rpartition("/")[2]
                    held = envoy_pool.FindMessageTypeByName(full_name)
                    pairs.add((field, held))
                    visit(item, held)
                elif isinstance(item, dict):
                    visit(item, field.message_type)

    root = envoy_pool.FindMessageTypeByName("envoy.config.bootstrap.v3.Bootstrap")
    for path in (corpus / "envoy-configs").glob("*.yaml"):
        visit(yaml.safe_load(path.read_text("utf-8")), root)
    # No comment declares the actions of a matcher.
    actions = {
        "envoy.config.rbac.v3.Action",
        "envoy.extensions.filters.udp.udp_proxy.v3.Route",
    }
    pairs = {(field, held) for field, held in pairs if held.full_name not in actions}
    assert len(pairs) > 15
    for field, held in pairs:
        origin, section = page_and_section(envoy, field)
        target = f"{held.file.package}/{held.name}.md"
        reached = destinations(envoy, origin, section)
        users = destinations(envoy, target, envoy.pages[target].section("Used by"))
        if "depends on the field" in section.text:  # One step more.
            assert reached & users, held.full_name
        else:
            assert target in reached and origin in users, held.full_name


def test_what_does_not_fit_is_not_offered(envoy):
    def offered(path, field):
        return destinations(envoy, path, envoy.pages[path].section(field))

    filters = offered(f"{MANAGER}/HttpFilter.md", "typed_config")
    assert "envoy.extensions.filters.http.ext_proc.v3/ExternalProcessor.md" in filters
    assert not [path for path in filters if re.search("PerRoute|tcp_proxy", path)]
    sockets = offered("envoy.config.listener.v3/FilterChain.md", "transport_socket")
    assert (
        "envoy.extensions.transport_sockets.tls.v3/DownstreamTlsContext.md" in sockets
    )
    assert not [path for path in sockets if "Upstream" in path]
    assert listed(envoy, "envoy.config.bootstrap.v3/Bootstrap.md", "watchdogs") == []
    actions = listed(
        envoy, "envoy.config.bootstrap.v3/Watchdog.md", "WatchdogAction.config"
    )
    assert actions == [
        "envoy.extensions.watchdog.profile_action.v3.ProfileActionConfig"
    ]


def listed(reference, path, field):
    """The full names of the types that a page says fit a field."""
    lists = [e for e in reference.pages[path].section(field).elements if e.tag == "ul"]
    links = [link for item in lists[-1:] for link in item.links()]
    packages = [
        follow(reference.pages, path, href)[0].split("/")[0] for _, href in links
    ]
    return [
        f"{package}.{name}" for package, (name, _) in zip(packages, links, strict=True)
    ]


def packed(full_name, **fields):
    return {"@type": f"type.googleapis.com/{full_name}", **fields}


def named(value):
    # No extension has this name, so Envoy can only go by the type.
    return {"name": "any_name", "typed_config": value}


def listener(protocol="TCP", **fields):
    socket = {"address": "127.0.0.1", "port_value": 0, "protocol": protocol}
    return {"listeners": [{"address": {"socket_address": socket}, **fields}]}


def chain(**fields):
    return listener(filter_chains=[fields])


def manager(**fields):
    fields = {"stat_prefix": "a", "route_config": {}} | fields
    return chain(filters=[named(packed(f"{MANAGER}.HttpConnectionManager", **fields))])


def cluster(**fields):
    return {"clusters": [{"name": "a", **fields}]}


def listener_filter(value):
    protocol = "UDP" if ".udp." in value["@type"] else "TCP"
    return listener(protocol, listener_filters=[named(value)])


def per_route(value):
    # Envoy checks a message's rules before it says that a filter has no such settings.
    value |= {
        "BandwidthLimit": {"stat_prefix": "a"},
        "CsrfPolicy": {"filter_enabled": {"default_value": {}}},
        "GrpcJsonTranscoder": {"proto_descriptor_bin": ""},
        "LocalRateLimit": {"stat_prefix": "a"},
    }.get(value["@type"].rpartition(".")[2], {})
    return manager(route_config={"typed_per_filter_config": {"any_name": value}})


LISTENER = "envoy.config.listener.v3"
# A page and a field, the least number of types to list, and resources with a value there.
PLACES = [
    (f"{LISTENER}/ListenerFilter.md", "typed_config", 10, listener_filter),
    (f"{LISTENER}/Filter.md", "typed_config", 24, lambda v: chain(filters=[named(v)])),
    (f"{LISTENER}/FilterChain.md", "transport_socket", 7, lambda v: chain(transport_socket=named(v))),
    (f"{MANAGER}/HttpFilter.md", "typed_config", 62, lambda v: manager(http_filters=[named(v)])),
    ("envoy.config.route.v3/Route.md", "typed_per_filter_config", 32, per_route),
    ("envoy.config.accesslog.v3/AccessLog.md", "typed_config", 10, lambda v: manager(access_log=[named(v)])),
    (CLUSTER, "CustomClusterType.typed_config", 6, lambda v: cluster(cluster_type=named(v))),
    (CLUSTER, "transport_socket", 10, lambda v: cluster(transport_socket=named(v))),
]  # fmt: skip
UNREGISTERED = re.compile(
    r"Didn't find a registered|could not find @type|doesn't support virtual host or route"
)
# Envoy compiles these in only on request, and only for Envoy Mobile.
NOT_IN_THIS_BUILD = {"KillRequest", "EnvoyMobileHttpConnectionManager"}


@pytest.mark.parametrize(("path", "field", "count", "resources"), PLACES)
def test_envoy_takes_each_listed_type(envoy, path, field, count, resources):
    def is_unregistered(name):
        verdict = envoy_server.validate({"static_resources": resources(packed(name))})
        return UNREGISTERED.search(verdict.log)

    names = listed(envoy, path, field)
    assert len(names) >= count
    assert is_unregistered("envoy.config.cluster.v3.Cluster.OriginalDstLbConfig")
    refused = {name.rpartition(".")[2] for name in names if is_unregistered(name)}
    assert refused <= NOT_IN_THIS_BUILD


def test_envoy_reads_protocol_options_under_the_listed_name(envoy):
    section = envoy.pages[CLUSTER].section("typed_extension_protocol_options")
    keys = dict(item.text.split() for item in section.find("li"))
    example = section.find("pre")[0].text
    assert (
        f'{{"{keys["TcpProtocolOptions"]}": Tcp' in example and "name=" not in example
    )
    # Only if Envoy reads the options does it object that these need TLS.
    name = "envoy.extensions.upstreams.http.v3.HttpProtocolOptions"
    options = {keys["HttpProtocolOptions"]: packed(name, auto_config={})}
    resources = cluster(typed_extension_protocol_options=options)
    assert "ALPN" in envoy_server.validate({"static_resources": resources}).log
