"""Valid configs of kinds that Envoy's examples lack, and ways to spell a file."""


def typed(name, **fields):
    return {"@type": f"type.googleapis.com/envoy.{name}", **fields}


def extension(type_name, **fields):
    return {"name": "x", "typed_config": typed(f"extensions.{type_name}", **fields)}


def socket(address="127.0.0.1", port=80, **fields):
    return {"socket_address": {"address": address, "port_value": port, **fields}}


def cluster(*addresses, name="app", **fields):
    hosts = [{"endpoint": {"address": address}} for address in addresses]
    assignment = {"cluster_name": name, "endpoints": [{"lb_endpoints": hosts}]}
    return {"name": name, "load_assignment": assignment, **fields}


def chain(*filters, **fields):
    return {"filters": list(filters), **fields}


def listener(*chains, **fields):
    return {"address": socket(), "filter_chains": list(chains), **fields}


def server(*listeners, clusters=(), **fields):
    resources = {"listeners": list(listeners), "clusters": [cluster(), *clusters]}
    return {
        "node": {"id": "a", "cluster": "b"},
        "static_resources": resources,
        **fields,
    }


def upstream(*addresses, **fields):
    return server(clusters=[cluster(*addresses, name="b", **fields)])


ROUTER = extension("filters.http.router.v3.Router")
CORS = extension("filters.http.cors.v3.Cors")
CODEC = extension("filters.http.upstream_codec.v3.UpstreamCodec")
TCP = extension("filters.network.tcp_proxy.v3.TcpProxy", stat_prefix="s", cluster="no")
RBAC = extension("filters.network.rbac.v3.RBAC", stat_prefix="s")
PIPE = {"pipe": {"path": "@pipe"}}
UDP = socket(protocol="UDP")
ADS = {"ads": {}}


def xds(name="app"):
    services = [{"envoy_grpc": {"cluster_name": name}}]
    ads = {"api_type": "GRPC", "grpc_services": services}
    return {"dynamic_resources": {"cds_config": ADS, "ads_config": ads}}


def host(*domains, **action):
    route = {"match": {"prefix": "/"}, "route": action or {"cluster": "app"}}
    return {"name": "h", "domains": list(domains or "*"), "routes": [route]}


def http(*hosts, filters=(ROUTER,), validate=None, **fields):
    manager = extension(
        "filters.network.http_connection_manager.v3.HttpConnectionManager",
        stat_prefix="s",
        http_filters=list(filters),
        route_config={"virtual_hosts": list(hosts), "validate_clusters": validate},
        **fields,
    )
    return server(listener(chain(manager)), **xds())


def tcp(**fields):
    return listener(chain(TCP), **fields)


def discovered(like):
    source = {"config_source": ADS, "type_urls": [like["typed_config"]["@type"]]}
    return {"name": "d", "config_discovery": source}


def share(**fields):
    return host(weighted_clusters={"clusters": [{"weight": 1, **fields}]})


def overriding(config):
    return http({**host(), "typed_per_filter_config": {'a"b': config}})


_SKIP = {
    "on_no_match": {"action": extension("filters.common.matcher.action.v3.SkipFilter")}
}
_STRING = {"@type": "type.googleapis.com/google.protobuf.StringValue", "value": "a"}
_PICK = {"on_no_match": {"action": {"name": "a", "typed_config": _STRING}}}
_OPTIONS = "extensions.upstreams.http.v3.HttpProtocolOptions"
_DELEGATE = "common.matching.v3.ExtensionWithMatcher"

ACCEPTED = {
    "clusters from CDS": http(host(cluster="later"), validate=False),
    "a cluster from a header": http(host(cluster_header="x")),
    "a share from a header": http(share(cluster_header="x")),
    "two hosts of one name": http(host("a"), host("b")),
    "a TCP proxy to a later cluster": server(tcp()),
    "a pipe": server(tcp(address=PIPE), admin={"address": {"pipe": {"path": "@b"}}}),
    "IPv6": server(tcp(address=socket("::")), tcp(address=socket("fe80::1%1"))),
    "any free port, twice": server(*[tcp(address=socket(port=0))] * 2),
    "one listener twice": server(*[tcp(name="a")] * 2),
    "TCP and UDP on one port": server(tcp(), listener(address=UDP)),
    "an internal listener": server(
        {"name": "i", "internal_listener": {}, "filter_chains": [chain(TCP)]},
        clusters=[
            cluster({"envoy_internal_address": {"server_listener_name": "i"}}, name="b")
        ],
        bootstrap_extensions=[
            extension("bootstrap.internal_listener.v3.InternalListener")
        ],
    ),
    "only a default chain": server(listener(default_filter_chain=chain(TCP))),
    "chains by port": server(
        listener(chain(TCP, filter_chain_match={"destination_port": 1}), chain(TCP))
    ),
    "chains by a matcher": server(
        listener(chain(TCP, name="a"), chain(TCP, name="b"), filter_chain_matcher=_PICK)
    ),
    "other terminals": server(
        listener(chain(RBAC, extension("filters.network.echo.v3.Echo"))),
        listener(
            chain(extension("filters.network.direct_response.v3.Config")), address=PIPE
        ),
    ),
    "a discovered filter": http(filters=[CORS, discovered(ROUTER)]),
    "a discovered network filter": server(listener(chain(discovered(TCP))), **xds()),
    "an optional filter": http(filters=[{"name": "n", "is_optional": True}, ROUTER]),
    "a filter under a matcher": http(
        filters=[extension(_DELEGATE, extension_config=CORS, xds_matcher=_SKIP), ROUTER]
    ),
    "a disabled filter": overriding(
        typed("config.route.v3.FilterConfig", disabled=True)
    ),
    "upstream filters": upstream(
        typed_extension_protocol_options={
            f"envoy.{_OPTIONS}": typed(
                _OPTIONS,
                explicit_http_config={"http_protocol_options": {}},
                http_filters=[CODEC],
            )
        }
    ),
    "a static pipe": upstream(PIPE),
    "strict DNS": upstream(socket("a"), socket("b"), type="STRICT_DNS"),
    "logical DNS": upstream(socket("a"), type="LOGICAL_DNS"),
    "DNS as an extension": upstream(
        socket("a"), cluster_type=extension("clusters.dns.v3.DnsCluster")
    ),
    "EDS": upstream(type="EDS", eds_cluster_config={"eds_config": ADS}) | xds(),
    "original destination": upstream(
        type="ORIGINAL_DST", lb_policy="CLUSTER_PROVIDED", load_assignment=None
    ),
}


def _each(template, values):
    return [template.replace("@", value) for value in values.split("|")]


_PORT = "admin: {address: {socket_address: {address: 127.0.0.1, port_value: @}}}"
_BUCKET = "stats_config: {histogram_bucket_settings: {match: {prefix: a}, buckets: @}}"
_HEADER = "inline_headers: {inline_header_name: a, inline_header_type: @}"
_BYTES = "static_resources: {secrets: {name: a, generic_secret: {secret: {inline_bytes: @}}}}"

# `check --strict` must pass each of these just if Envoy does.
YAML_SPELLINGS = [
    *_each(
        "node: {id: @}",
        "123|0XFF|-0x1|010|089|0o17|1.10|2147483647|2147483648|y|No|nO|.inf|'1'|!!str 1"
        "|!!int '1'|! 1",
    ),
    *_each("enable_dispatcher_stats: @", "on|oN|'on'|'True'|tRUE|'t'|'1'|1"),
    *_each(_PORT, "9_901|'8_0'|0o17|0b1|0XFF|'0xff'|080|8e1"),
    *_each(_BUCKET, ".inf|'.inf'|inf|1_0.5|.5"),
    *_each(_HEADER, "Request_Trailer|1"),
    *_each(_BYTES, "1234|'1234'"),
    *_each("node: {metadata: {a: @}}", "on|.inf|9_901|9007199254740993"),
    "node: {dynamic_parameters: {1: {params: {2: 3}}}}",
    *_each("node: {client_features: @}", "a|[[a, b], c]|[[]]|[[{}]]"),
    "stats_flush_interval: {seconds: 5}",
    "stats_server_version_override: {value: 1}",
    "!ignore a: &a {id: a}\nnode: *a",
    "!ignore a: &a {id: a}\nnode: {<<: *a}",
    "",
    "# a comment",
    "\ufeffnode: {}",
    "%YAML 1.2\n# --- a\n---\nnode: {}\n---\n",
    "---\n---\nnode: {}",
    "null\n---\nnode: {}",
]
JSON_SPELLINGS = [
    "",
    "\ufeff{}",
    '{"node": {"id": 1}}',
    '{"stats_flush_interval": {"seconds": 5}, "stats_server_version_override": {"value": 1}}',
    '{"inline_headers": {"inline_header_name": "a", "inline_header_type": "request_trailer"}}',
    '{"node": {"client_features": "a"}, "enable_dispatcher_stats": "true"}',
]

# Envoy accepts these, but does not do what they say. With the severity of each.
MISREAD = {
    "node: {id: a}\n---\nnode: {id: b}": "error",
    "node: {metadata: {<<: {a: 1}}}": "warning",
}

# Parts of a proxy for which Envoy logs the word "deprecated", and near copies without.
_TLS = "chain: {transport_socket: !transport_sockets.tls.v3.DownstreamTlsContext {@}}"
_CONTEXT = (
    "common_tls_context: {validation_context: {}, tls_certificates:"
    " [{certificate_chain: {filename: cert.pem}, private_key: {filename: key.pem}}]}"
)
DEPRECATED = [
    _each(_TLS, f"{_CONTEXT}|{_CONTEXT}, require_client_certificate: false"),
    _each("top: {hds_config: {@}}", "|api_type: GRPC"),
    _each(
        "top: {dynamic_resources: {lds_config: {api_config_source:"
        " {grpc_services: [!grpc app], @}}}}",
        "|api_type: GRPC",
    ),
]
