# Valid configs that use much of Envoy, from which draw_mutants.py draws.
# envoy_shorthand.py explains the tags and the top-level keys.
--- # Routes
table:
  name: table
  request_headers_to_add: [{header: {key: x-client, value: "%DOWNSTREAM_REMOTE_ADDRESS_WITHOUT_PORT%"}}]
  response_headers_to_remove: [x-powered-by]
  internal_only_headers: [x-internal]
hosts:
- name: api
  domains: [api.example.com, "*.api.example.com"]
  require_tls: EXTERNAL_ONLY
  request_headers_to_remove: [x-debug]
  response_headers_to_add: [{header: {key: x-took, value: "%DURATION% ms"}, append_action: OVERWRITE_IF_EXISTS_OR_ADD}]
  virtual_clusters: [{name: users, headers: [{name: ":path", string_match: {prefix: /users}}]}]
  routes:
  - match: {safe_regex: {regex: "/users/[0-9]+"}, headers: [{name: ":method", string_match: {exact: GET}}]}
    route: {cluster: app, regex_rewrite: {pattern: {regex: "^/users/(.*)$"}, substitution: '/u/\1'}, timeout: 3s}
  - match: {path: /old, query_parameters: [{name: v, string_match: {safe_regex: {regex: "[12]"}}}]}
    redirect: {path_redirect: /new, response_code: FOUND, https_redirect: true}
  - match: {prefix: /ping}
    direct_response: {status: 200, body: {inline_string: pong}}
  - match: {path_separated_prefix: /shop}
    route:
      prefix_rewrite: /
      host_rewrite_literal: shop.internal
      weighted_clusters: {clusters: [{name: app, weight: 90}, {name: next, weight: 10, request_headers_to_add: [{header: {key: x-canary, value: "1"}}]}]}
      request_mirror_policies: [{cluster: next, runtime_fraction: {default_value: {numerator: 5}}}]
clusters:
- {name: next, type: STRICT_DNS, connect_timeout: 1s, load_assignment: !hosts [!at "next.internal:80"]}
--- # Retries, hashing and path templates
routes:
- match: {path_match_policy: !path.match.uri_template.v3.UriTemplateMatchConfig {path_template: "/videos/{id}/{rest=**}"}}
  route: {cluster: app, path_rewrite_policy: !path.rewrite.uri_template.v3.UriTemplateRewriteConfig {path_template_rewrite: "/v/{id}/{rest}"}}
action:
  idle_timeout: 30s
  max_stream_duration: {max_stream_duration: 60s}
  hash_policy: [{header: {header_name: x-user}}, {cookie: {name: id, ttl: 60s}}, {connection_properties: {source_ip: true}}]
  upgrade_configs: [{upgrade_type: websocket}]
  internal_redirect_policy: {max_internal_redirects: 2, redirect_response_codes: [302], predicates: [!internal_redirect.previous_routes.v3.PreviousRoutesConfig {}]}
  retry_policy:
    retry_on: 5xx,reset
    num_retries: 3
    per_try_timeout: 1s
    retry_back_off: {base_interval: 0.1s, max_interval: 1s}
    retry_host_predicate: [!retry.host.previous_hosts.v3.PreviousHostsPredicate {}]
    retry_priority: !retry.priority.previous_priorities.v3.PreviousPrioritiesConfig {update_frequency: 2}
    retriable_headers: [{name: x-retry, present_match: true}]
cluster: {lb_policy: RING_HASH, ring_hash_lb_config: {minimum_ring_size: 1024, maximum_ring_size: 4096}}
clusters:
- {name: m, lb_policy: MAGLEV, maglev_lb_config: {table_size: 65537}, load_assignment: !hosts [!at "10.0.0.1:80"]}
- name: p
  load_balancing_policy: {policies: [{typed_extension_config: !load_balancing_policies.least_request.v3.LeastRequest {choice_count: 3}}]}
--- # TLS
listener:
  listener_filters: [!filters.listener.tls_inspector.v3.TlsInspector {}, !filters.listener.proxy_protocol.v3.ProxyProtocol {}]
chain:
  filter_chain_match: {server_names: [a.example.com, "*.b.example.com"], transport_protocol: tls}
  transport_socket: !transport_sockets.tls.v3.DownstreamTlsContext
    require_client_certificate: true
    common_tls_context:
      alpn_protocols: [h2, http/1.1]
      tls_params: {tls_minimum_protocol_version: TLSv1_2, cipher_suites: [ECDHE-RSA-AES128-GCM-SHA256], ecdh_curves: [X25519]}
      tls_certificates: [{certificate_chain: {filename: cert.pem}, private_key: {filename: key.pem}}]
      validation_context:
        trusted_ca: {filename: cert.pem}
        match_typed_subject_alt_names: [{san_type: DNS, matcher: {exact: client.example.com}}]
chains:
- filter_chain_match: {server_names: [c.example.com], source_prefix_ranges: [{address_prefix: 10.0.0.0, prefix_len: 8}]}
  filters: [!filters.network.tcp_proxy.v3.TcpProxy {stat_prefix: tcp, cluster: app}]
  transport_socket: !transport_sockets.tls.v3.DownstreamTlsContext
    common_tls_context: {tls_certificate_sds_secret_configs: [{name: own}], validation_context_sds_secret_config: {name: ca}}
resources:
  secrets:
  - {name: own, tls_certificate: {certificate_chain: {filename: cert.pem}, private_key: {filename: key.pem}}}
  - {name: ca, validation_context: {trusted_ca: {filename: cert.pem}}}
cluster:
  transport_socket: !transport_sockets.tls.v3.UpstreamTlsContext
    sni: app.example.com
    common_tls_context:
      validation_context: {trusted_ca: {filename: cert.pem}, verify_certificate_hash: [df6ff72fe9116521268f6f2dd4966f51df479883fe7037b39f75916ac3049d1a]}
--- # JWT and external authorization
filters:
- !filters.http.jwt_authn.v3.JwtAuthentication
  providers:
    main:
      issuer: https://id.example.com
      audiences: [api]
      forward: true
      from_headers: [{name: authorization, value_prefix: "Bearer "}]
      claim_to_headers: [{header_name: x-sub, claim_name: sub}]
      remote_jwks: {http_uri: {uri: "https://id.example.com/jwks", cluster: auth, timeout: 1s}, cache_duration: 300s}
    local: {issuer: me, local_jwks: {inline_string: '{"keys":[{"kty":"oct","alg":"HS256","k":"c2VjcmV0"}]}'}}
  rules:
  - {match: {prefix: /health}}
  - {match: {prefix: /a}, requirement_name: either}
  - {match: {prefix: /}, requires: {provider_name: main}}
  requirement_map: {either: {requires_any: {requirements: [{provider_name: local}, {allow_missing: {}}]}}}
- !filters.http.ext_authz.v3.ExtAuthz {grpc_service: {envoy_grpc: {cluster_name: auth}, timeout: 0.5s}, transport_api_version: V3, with_request_body: {max_request_bytes: 8192}, status_on_error: {code: Forbidden}}
- !filters.http.ext_authz.v3.ExtAuthz
  NAME: http_authz
  allowed_headers: {patterns: [{exact: cookie}]}
  http_service:
    server_uri: {uri: "auth:9000", cluster: auth, timeout: 0.25s}
    path_prefix: /check
    authorization_request: {headers_to_add: [{key: x-from, value: "%REQ(:authority)%"}]}
    authorization_response: {allowed_upstream_headers: {patterns: [{prefix: x-user}]}}
route:
  typed_per_filter_config:
    http_authz: !any:filters.http.ext_authz.v3.ExtAuthzPerRoute {disabled: true}
    envoy.filters.http.jwt_authn: !any:filters.http.jwt_authn.v3.PerRouteConfig {requirement_name: either}
clusters:
- name: auth
  type: LOGICAL_DNS
  dns_lookup_family: V4_ONLY
  dns_refresh_rate: 30s
  load_assignment: !hosts [!at "auth.internal:9000"]
  typed_extension_protocol_options:
    envoy.extensions.upstreams.http.v3.HttpProtocolOptions: !any:upstreams.http.v3.HttpProtocolOptions {explicit_http_config: {http2_protocol_options: {max_concurrent_streams: 100}}}
--- # Rate limits
filters:
- !filters.http.ratelimit.v3.RateLimit {domain: edge, request_type: external, timeout: 0.1s, rate_limit_service: {grpc_service: !grpc app, transport_api_version: V3}}
- !filters.http.local_ratelimit.v3.LocalRateLimit {stat_prefix: local}
- !filters.http.buffer.v3.Buffer {max_request_bytes: 1024}
network:
- !filters.network.local_ratelimit.v3.LocalRateLimit {stat_prefix: conn, token_bucket: {max_tokens: 10, tokens_per_fill: 10, fill_interval: 1s}}
- !filters.network.connection_limit.v3.ConnectionLimit {stat_prefix: limit, max_connections: 100, delay: 1s}
host:
  rate_limits: [{actions: [{remote_address: {}}, {request_headers: {header_name: x-key, descriptor_key: key}}]}]
action:
  rate_limits: [{stage: 0, actions: [{generic_key: {descriptor_value: slow}}, {header_value_match: {descriptor_value: post, headers: [{name: ":method", string_match: {exact: POST}}]}}]}]
route:
  typed_per_filter_config:
    envoy.filters.http.buffer: !any:filters.http.buffer.v3.BufferPerRoute {disabled: true}
    envoy.filters.http.local_ratelimit: !any:filters.http.local_ratelimit.v3.LocalRateLimit
      stat_prefix: route
      token_bucket: {max_tokens: 100, tokens_per_fill: 10, fill_interval: 1s}
      filter_enabled: {runtime_key: enabled, default_value: {numerator: 100, denominator: HUNDRED}}
      response_headers_to_add: [{header: {key: x-limited, value: "true"}}]
      descriptors:
      - {entries: [{key: generic_key, value: slow}], token_bucket: {max_tokens: 1, fill_interval: 60s}}
      - {entries: [{key: generic_key, value: fast}], token_bucket: {max_tokens: 5, fill_interval: 2s}}
--- # Health checks and other settings of clusters
filters:
- !filters.http.health_check.v3.HealthCheck {pass_through_mode: true, cache_time: 1s, headers: [{name: ":path", string_match: {exact: /healthz}}]}
cluster:
  connect_timeout: 0.25s
  lb_policy: LEAST_REQUEST
  least_request_lb_config: {choice_count: 3}
  common_lb_config: {healthy_panic_threshold: {value: 40}}
  circuit_breakers: {thresholds: [{priority: DEFAULT, max_connections: 100, retry_budget: {budget_percent: {value: 20}}}], per_host_thresholds: [{max_connections: 10}]}
  outlier_detection: {consecutive_5xx: 5, interval: 10s, base_ejection_time: 30s, max_ejection_time: 300s, max_ejection_percent: 50}
  upstream_connection_options: {tcp_keepalive: {keepalive_time: 60}}
  upstream_bind_config: {source_address: {address: 127.0.0.1, port_value: 0}}
  health_checks:
  - {timeout: 1s, interval: 5s, unhealthy_threshold: 3, healthy_threshold: 1, http_health_check: {path: /healthz, host: app, expected_statuses: [{start: 200, end: 300}], request_headers_to_add: [{header: {key: x-probe, value: envoy}}]}}
clusters:
- name: tcp
  type: STRICT_DNS
  respect_dns_ttl: true
  dns_failure_refresh_rate: {base_interval: 1s, max_interval: 10s}
  typed_dns_resolver_config: !network.dns_resolver.cares.v3.CaresDnsResolverConfig {resolvers: [!at "127.0.0.1:53"]}
  health_checks: [{timeout: 1s, interval: 5s, unhealthy_threshold: 1, healthy_threshold: 1, tcp_health_check: {send: {text: "50494e47"}, receive: [{text: "504f4e47"}]}}]
  lb_subset_config: {fallback_policy: ANY_ENDPOINT, subset_selectors: [{keys: [version]}]}
  load_assignment:
    cluster_name: tcp
    policy: {overprovisioning_factor: 140}
    endpoints:
    - {locality: {zone: a}, priority: 0, load_balancing_weight: 1, lb_endpoints: [{endpoint: {address: !at "a.internal:1", health_check_config: {port_value: 2}}, load_balancing_weight: 2, metadata: {filter_metadata: {envoy.lb: {version: v1}}}}]}
    - {locality: {zone: b}, priority: 1, lb_endpoints: [{endpoint: {address: !at "b.internal:1"}}]}
- name: rpc
  load_assignment: !hosts [!at "::1:50051"]
  health_checks: [{timeout: 1s, interval: 5s, unhealthy_threshold: 1, healthy_threshold: 1, grpc_health_check: {service_name: rpc}}]
  typed_extension_protocol_options:
    envoy.extensions.upstreams.http.v3.HttpProtocolOptions: !any:upstreams.http.v3.HttpProtocolOptions {common_http_protocol_options: {idle_timeout: 60s}, explicit_http_config: {http2_protocol_options: {}}}
- {name: both, lb_policy: CLUSTER_PROVIDED, cluster_type: !clusters.aggregate.v3.ClusterConfig {clusters: [app, tcp]}}
- {name: direct, type: ORIGINAL_DST, lb_policy: CLUSTER_PROVIDED, cleanup_interval: 5s}
--- # Logs, tracing and statistics
manager:
  generate_request_id: true
  tracing:
    random_sampling: {value: 10}
    custom_tags: [{tag: user, request_header: {name: x-user}}]
    provider: !envoy.config.trace.v3.ZipkinConfig {collector_cluster: app, collector_endpoint: /api/v2/spans, collector_endpoint_version: HTTP_JSON}
  access_log:
  - !access_loggers.stream.v3.StdoutAccessLog
    log_format: {text_format_source: {inline_string: "[%START_TIME(%s)%] %REQ(:METHOD)% %REQ(X-ENVOY-ORIGINAL-PATH?:PATH):64% %RESPONSE_CODE% %UPSTREAM_HOST%\n"}}
  - name: file
    filter: {and_filter: {filters: [{status_code_filter: {comparison: {op: GE, value: {default_value: 400, runtime_key: code}}}}, {response_flag_filter: {flags: [UH, UF]}}]}}
    typed_config: !any:access_loggers.file.v3.FileAccessLog
      path: /dev/null
      log_format: {json_format: {code: "%RESPONSE_CODE%", peer: {host: "%UPSTREAM_HOST%", meta: "%DYNAMIC_METADATA(a:b)%"}}}
  - !access_loggers.grpc.v3.HttpGrpcAccessLogConfig {common_config: {log_name: edge, grpc_service: !grpc app, transport_api_version: V3}}
  local_reply_config:
    mappers: [{filter: {status_code_filter: {comparison: {op: EQ, value: {default_value: 503, runtime_key: k}}}}, status_code: 502}]
    body_format: {text_format_source: {inline_string: "%LOCAL_REPLY_BODY% %RESPONSE_FLAGS%"}, content_type: text/plain}
top:
  admin: {address: !at "127.0.0.1:9901", access_log: [!access_loggers.stream.v3.StderrAccessLog {}]}
  stats_flush_interval: 10s
  stats_sinks:
  - !envoy.config.metrics.v3.StatsdSink {address: !at "127.0.0.1:8125", prefix: envoy}
  - !envoy.config.metrics.v3.DogStatsdSink {address: !at "127.0.0.1:8126"}
  - !envoy.config.metrics.v3.MetricsServiceConfig {grpc_service: !grpc app, transport_api_version: V3}
  stats_config:
    stats_tags: [{tag_name: zone, fixed_value: a}, {tag_name: route, regex: '^vhost\.((.*?)\.)'}]
    stats_matcher: {exclusion_list: {patterns: [{prefix: cluster.}, {safe_regex: {regex: ".*rq_[0-9]+"}}]}}
    histogram_bucket_settings: [{match: {prefix: http.}, buckets: [1, 10, 100]}]
--- # xDS, the runtime and the overload manager
manager:
  route_config:
  rds: {route_config_name: routes, config_source: {ads: {}, resource_api_version: V3}}
clusters:
- name: xds
  type: STRICT_DNS
  load_assignment: !hosts [!at "control.internal:18000"]
  typed_extension_protocol_options:
    envoy.extensions.upstreams.http.v3.HttpProtocolOptions: !any:upstreams.http.v3.HttpProtocolOptions {explicit_http_config: {http2_protocol_options: {connection_keepalive: {interval: 30s, timeout: 5s}}}}
- {name: found, type: EDS, eds_cluster_config: {service_name: s, eds_config: {api_config_source: {api_type: REST, cluster_names: [xds], refresh_delay: 5s, transport_api_version: V3}}}}
top:
  dynamic_resources:
    ads_config: {api_type: GRPC, transport_api_version: V3, grpc_services: [!grpc xds], set_node_on_first_message_only: true, rate_limit_settings: {max_tokens: 10, fill_rate: 2}}
    cds_config: {ads: {}, resource_api_version: V3, initial_fetch_timeout: 5s}
    lds_config: {resource_api_version: V3, api_config_source: {api_type: DELTA_GRPC, transport_api_version: V3, grpc_services: [!grpc xds]}}
  cluster_manager: {local_cluster_name: app, load_stats_config: {api_type: GRPC, transport_api_version: V3, grpc_services: [!grpc xds]}}
  layered_runtime:
    layers:
    - {name: static, static_layer: {health_check: {min_interval: 5}}}
    - {name: admin, admin_layer: {}}
    - {name: rtds, rtds_layer: {name: rtds, rtds_config: {ads: {}}}}
  overload_manager:
    refresh_interval: 0.25s
    resource_monitors:
    - !resource_monitors.fixed_heap.v3.FixedHeapConfig {max_heap_size_bytes: 2147483648}
    - !resource_monitors.downstream_connections.v3.DownstreamConnectionsConfig {NAME: envoy.resource_monitors.global_downstream_max_connections, max_active_downstream_connections: 1000}
    actions:
    - {name: envoy.overload_actions.shrink_heap, triggers: [{name: envoy.resource_monitors.fixed_heap, threshold: {value: 0.95}}]}
    - name: envoy.overload_actions.reduce_timeouts
      triggers: [{name: envoy.resource_monitors.fixed_heap, scaled: {scaling_threshold: 0.8, saturation_threshold: 0.95}}]
      typed_config: !any:envoy.config.overload.v3.ScaleTimersOverloadActionConfig {timer_scale_factors: [{timer: HTTP_DOWNSTREAM_CONNECTION_IDLE, min_timeout: 2s}]}
    loadshed_points: [{name: envoy.load_shed_points.tcp_listener_accept, triggers: [{name: envoy.resource_monitors.fixed_heap, threshold: {value: 0.99}}]}]
--- # TCP and UDP
listeners:
- name: tcp
  address: !at "0.0.0.0:5432"
  additional_addresses: [{address: !at "0.0.0.0:5433"}]
  per_connection_buffer_limit_bytes: 32768
  socket_options: [{level: 1, name: 9, int_value: 1, state: STATE_PREBIND}]
  access_log: [!access_loggers.stream.v3.StdoutAccessLog {}]
  default_filter_chain: {filters: [!filters.network.direct_response.v3.Config {response: {inline_string: bye}}]}
  filter_chains:
  - filter_chain_match: {destination_port: 5432, prefix_ranges: [{address_prefix: 10.0.0.0, prefix_len: 8}]}
    filters:
    - !filters.network.rbac.v3.RBAC
      stat_prefix: rbac
      rules: {action: ALLOW, policies: {inside: {permissions: [{destination_port_range: {start: 5000, end: 6000}}], principals: [{direct_remote_ip: {address_prefix: 10.0.0.0, prefix_len: 8}}]}}}
    - !filters.network.ext_authz.v3.ExtAuthz {stat_prefix: authz, grpc_service: !grpc app, transport_api_version: V3}
    - !filters.network.tcp_proxy.v3.TcpProxy {stat_prefix: db, idle_timeout: 60s, max_connect_attempts: 2, weighted_clusters: {clusters: [{name: app, weight: 1}, {name: tunnel, weight: 2}]}}
  - filter_chain_match: {destination_port: 5433, source_ports: [1, 2]}
    filters:
    - !filters.network.tcp_proxy.v3.TcpProxy {stat_prefix: out, cluster: tunnel, tunneling_config: {hostname: "%REQUESTED_SERVER_NAME%:443", headers_to_add: [{header: {key: x-via, value: envoy}}]}}
- name: dns
  address: {socket_address: {protocol: UDP, address: 0.0.0.0, port_value: 53}}
  listener_filters:
  - !filters.udp.dns_filter.v3.DnsFilterConfig
    stat_prefix: dns
    server_config: {inline_dns_table: {virtual_domains: [{name: a.example.com, endpoint: {address_list: {address: [10.0.0.1]}}}]}}
- name: quic
  address: {socket_address: {protocol: UDP, address: 0.0.0.0, port_value: 443}}
  udp_listener_config: {quic_options: {}}
  filter_chains:
  - transport_socket: !transport_sockets.quic.v3.QuicDownstreamTransport
      downstream_tls_context: {common_tls_context: {tls_certificates: [{certificate_chain: {filename: cert.pem}, private_key: {filename: key.pem}}]}}
    filters:
    - !filters.network.http_connection_manager.v3.HttpConnectionManager {stat_prefix: h3, codec_type: HTTP3, route_config: {}, http_filters: [!filters.http.router.v3.Router {}]}
clusters:
- name: tunnel
  load_assignment: !hosts [{pipe: {path: /tmp/tunnel.sock}}]
  transport_socket: !transport_sockets.proxy_protocol.v3.ProxyProtocolUpstreamTransport {config: {version: V2}, transport_socket: !transport_sockets.raw_buffer.v3.RawBuffer {}}
--- # The connection manager's own settings, and small filters
manager:
  codec_type: AUTO
  use_remote_address: true
  xff_num_trusted_hops: 1
  normalize_path: true
  strip_any_host_port: true
  server_name: edge
  stream_idle_timeout: 300s
  max_request_headers_kb: 96
  common_http_protocol_options: {idle_timeout: 3600s, headers_with_underscores_action: REJECT_REQUEST}
  http_protocol_options: {accept_http_10: true, header_key_format: {stateful_formatter: !http.header_formatters.preserve_case.v3.PreserveCaseFormatterConfig {}}}
  http2_protocol_options: {max_concurrent_streams: 100, initial_stream_window_size: 65536, custom_settings_parameters: [{identifier: 16, value: 1}]}
  internal_address_config: {cidr_ranges: [{address_prefix: 10.0.0.0, prefix_len: 8}]}
  upgrade_configs: [{upgrade_type: websocket}, {upgrade_type: CONNECT}]
  request_id_extension: {typed_config: !any:request_id.uuid.v3.UuidRequestIdConfig {pack_trace_reason: false}}
filters:
- !filters.http.cors.v3.Cors {}
- !filters.http.grpc_web.v3.GrpcWeb {}
- !filters.http.csrf.v3.CsrfPolicy {filter_enabled: {default_value: {numerator: 100}}, additional_origins: [{suffix: .example.com}]}
- !filters.http.fault.v3.HTTPFault {delay: {fixed_delay: 1s, percentage: {numerator: 1}}, abort: {http_status: 503, percentage: {numerator: 1}}}
- !filters.http.header_to_metadata.v3.Config {request_rules: [{header: x-version, on_header_present: {metadata_namespace: envoy.lb, key: version}, on_header_missing: {key: version, value: v1}}]}
- !filters.http.header_mutation.v3.HeaderMutation {mutations: {response_mutations: [{remove: server}, {append: {header: {key: x-by, value: "%HOSTNAME%"}}}]}}
- !filters.http.ip_tagging.v3.IPTagging {ip_tags: [{ip_tag_name: office, ip_list: [{address_prefix: 192.168.0.0, prefix_len: 16}]}]}
- !filters.http.rbac.v3.RBAC
  rules: {action: DENY, policies: {admin: {permissions: [{url_path: {path: {prefix: /admin}}}], principals: [{not_id: {header: {name: x-role, string_match: {exact: admin}}}}]}}}
- !filters.http.stateful_session.v3.StatefulSession {session_state: !http.stateful_session.cookie.v3.CookieBasedSessionState {cookie: {name: s, ttl: 60s}}}
host:
  typed_per_filter_config:
    envoy.filters.http.cors: !any:filters.http.cors.v3.CorsPolicy {allow_origin_string_match: [{safe_regex: {regex: '.*\.example\.com'}}], allow_methods: "GET,POST", max_age: "600"}
    envoy.filters.http.fault: !any:envoy.config.route.v3.FilterConfig {config: !any:filters.http.fault.v3.HTTPFault {}}
--- # A forward proxy, an internal listener, external processing and matchers
filters:
- !filters.http.dynamic_forward_proxy.v3.FilterConfig {dns_cache_config: {name: cache, dns_lookup_family: V4_ONLY}}
- !filters.http.ext_proc.v3.ExternalProcessor {grpc_service: !grpc app, processing_mode: {request_header_mode: SEND, response_body_mode: BUFFERED}, message_timeout: 1s}
- !filters.http.lua.v3.Lua {default_source_code: {inline_string: "function envoy_on_request(h) end"}}
- !xds.type.v3.TypedStruct {NAME: wrapped, type_url: type.googleapis.com/envoy.extensions.filters.http.buffer.v3.Buffer, value: {max_request_bytes: 100}}
- !common.matching.v3.ExtensionWithMatcher
  extension_config: !filters.http.fault.v3.HTTPFault {}
  xds_matcher:
    matcher_tree:
      input: !envoy.type.matcher.v3.HttpRequestHeaderMatchInput {header_name: x-skip}
      exact_match_map: {map: {"1": {action: !filters.common.matcher.action.v3.SkipFilter {}}}}
manager:
  original_ip_detection_extensions: [!http.original_ip_detection.xff.v3.XffConfig {xff_num_trusted_hops: 1}]
  tracing: {provider: !envoy.config.trace.v3.OpenTelemetryConfig {grpc_service: !grpc app, service_name: edge}}
clusters:
- name: forward
  lb_policy: CLUSTER_PROVIDED
  cluster_type: !clusters.dynamic_forward_proxy.v3.ClusterConfig {dns_cache_config: {name: cache, dns_lookup_family: V4_ONLY}}
- {name: loop, load_assignment: !hosts [{envoy_internal_address: {server_listener_name: inner}}]}
listeners:
- {name: inner, internal_listener: {}, filter_chains: [{filters: [!filters.network.tcp_proxy.v3.TcpProxy {stat_prefix: inner, cluster: app}]}]}
top:
  bootstrap_extensions: [!bootstrap.internal_listener.v3.InternalListener {}]
