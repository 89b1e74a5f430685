"""Packages and pages of Envoy's reference that several tests read."""

MANAGER = "envoy.extensions.filters.network.http_connection_manager.v3"
CORS = "envoy.extensions.filters.http.cors.v3"
ROUTE_ACTION = "envoy.config.route.v3/RouteAction.md"
CLUSTER = "envoy.config.cluster.v3/Cluster.md"
