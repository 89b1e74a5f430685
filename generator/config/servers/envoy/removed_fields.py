"""What became of the removed fields that old configs of Envoy have most often."""

_MANAGER = "extensions.filters.network.http_connection_manager.v3"
_TYPED = "typed_config with an @type replaces it"
REMOVED = {
    f"envoy.{name}": advice
    for name, advice in {
        "config.accesslog.v3.AccessLog.config": _TYPED,
        "config.bootstrap.v3.Bootstrap.runtime": "layered_runtime replaces it",
        "config.cluster.v3.Cluster.hosts": "load_assignment replaces it",
        "config.cluster.v3.Cluster.tls_context": "transport_socket replaces it",
        "config.core.v3.HealthCheck.HttpHealthCheck.use_http2": "codec_client_type replaces it",
        "config.core.v3.TransportSocket.config": _TYPED,
        "config.listener.v3.Filter.config": _TYPED,
        "config.listener.v3.FilterChain.tls_context": "transport_socket replaces it",
        "config.listener.v3.ListenerFilter.config": _TYPED,
        "config.metrics.v3.StatsSink.config": _TYPED,
        "config.route.v3.CorsPolicy.allow_origin": "allow_origin_string_match replaces it",
        "config.route.v3.CorsPolicy.enabled": "filter_enabled replaces it",
        "config.route.v3.HeaderMatcher.regex_match": "string_match.safe_regex replaces it",
        "config.route.v3.Route.per_filter_config": "typed_per_filter_config replaces it",
        "config.route.v3.RouteAction.request_mirror_policy": "request_mirror_policies replaces it",
        "config.route.v3.RouteMatch.regex": "safe_regex replaces it",
        "config.route.v3.VirtualHost.per_filter_config": "typed_per_filter_config replaces it",
        "config.trace.v3.Tracing.Http.config": _TYPED,
        "type.matcher.v3.StringMatcher.regex": "safe_regex replaces it",
        f"{_MANAGER}.HttpConnectionManager.idle_timeout": "common_http_protocol_options has it now",
        f"{_MANAGER}.HttpConnectionManager.Tracing.operation_name": "the listener's traffic_direction replaces it",
        f"{_MANAGER}.HttpFilter.config": _TYPED,
    }.items()
}
