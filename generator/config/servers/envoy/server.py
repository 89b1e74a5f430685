"""The `Server` with which Envoy's checks register, and the names that they share."""

from ..checks import Server
from .removed_fields import REMOVED

CONFIG, EXTENSIONS = "envoy.config.", "envoy.extensions."
BOOTSTRAP = f"{CONFIG}bootstrap.v3.Bootstrap"
CLUSTER = f"{CONFIG}cluster.v3.Cluster"
CORE, LISTENER = f"{CONFIG}core.v3.", f"{CONFIG}listener.v3."
ROUTE = f"{CONFIG}route.v3."
HTTP, NETWORK = f"{EXTENSIONS}filters.http.", f"{EXTENSIONS}filters.network."
HTTP_FILTER = f"{NETWORK}http_connection_manager.v3.HttpFilter"
MANAGER = f"{NETWORK}http_connection_manager.v3.HttpConnectionManager"
HTTP_OPTIONS = f"{EXTENSIONS}upstreams.http.v3.HttpProtocolOptions"
TLS = f"{EXTENSIONS}transport_sockets.tls.v3."

SERVER = Server(
    BOOTSTRAP,
    skipped={f"{CORE}Metadata.typed_filter_metadata"},
    whole_patterns=True,
    is_lenient=True,
    removed=REMOVED,
)
check = SERVER.check
