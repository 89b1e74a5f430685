"""What Envoy asks of the sources from which it gets more of its config."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..checks import Faults
from .deprecations import API_TYPE_ADVICE, NO_DEFAULT
from .references import names_a_cluster
from .server import (
    BOOTSTRAP,
    CLUSTER,
    CONFIG,
    CORE,
    EXTENSIONS,
    HTTP,
    NETWORK,
    TLS,
    check,
)

if TYPE_CHECKING:
    from ...runtime import Fault, Part

_NO_V2 = "Envoy no longer has V2; set V3"
_DYNAMIC = f"{BOOTSTRAP}.DynamicResources"
_ADS, _LDS = f"{_DYNAMIC}.ads_config", f"{_DYNAMIC}.lds_config"
_SDS = f"{TLS}SdsSecretConfig.sds_config"
# The sources to which Envoy subscribes as it starts.
_SOURCES = (
    _ADS,
    _LDS,
    f"{_DYNAMIC}.cds_config",
    f"{CLUSTER}.EdsClusterConfig.eds_config",
    f"{CONFIG}bootstrap.v3.RuntimeLayer.RtdsLayer.rtds_config",
    f"{CORE}ExtensionConfigSource.config_source",
    f"{NETWORK}http_connection_manager.v3.Rds.config_source",
    _SDS,
)


def _api_of(source: Part) -> Part:
    return source if source.place == _ADS else source["api_config_source"]


def _as_validated(source: Part, faults: Iterable[Fault]) -> Faults:
    """`envoy --mode validate` accepts any source of listeners, so its faults only warn."""
    for fault in faults:
        if source.place == _LDS:
            text = f"{fault.message}; Envoy validates this, but does not start"
            fault = fault._replace(message=text, severity="warning")
        yield fault


@check(*(each for each in _SOURCES if each != _SDS))
def xds_servers_are_static_clusters(source: Part) -> Faults:
    api = _api_of(source)
    names = [each["envoy_grpc.cluster_name"] for each in api["grpc_services"]]
    for name in filter(None, [*names[:1], *api["cluster_names"].items[:1]]):
        yield from _as_validated(source, names_a_cluster(name))


@check(*_SOURCES)
def xds_sources_are_complete(source: Part) -> Faults:
    if api := _api_of(source):
        yield from _as_validated(source, _api_faults(api))


def _api_faults(api: Part) -> Faults:
    kind, wanted, other = api["api_type"], api["grpc_services"], api["cluster_names"]
    if kind.text == "REST":
        wanted, other = other, wanted
    if kind.text == NO_DEFAULT:
        if not api.within(_LDS):  # There it is a warning of `deprecated`.
            yield kind.error(API_TYPE_ADVICE)
    elif api["transport_api_version"].text == "V2":
        yield api["transport_api_version"].error(_NO_V2)
    elif kind.text == "REST" and api.place == _ADS:
        yield kind.error("ADS needs GRPC or DELTA_GRPC")
    elif other:
        yield other.error(f"api_type {kind.text} takes {wanted.name} in its place")
    elif not wanted:
        yield wanted.error(f"is required with api_type {kind.text}")
    elif kind.text == "REST" and not api["refresh_delay"]:
        yield api["refresh_delay"].error("is required with api_type REST")


@check(*_SOURCES)
def xds_has_a_node(source: Part) -> Faults:
    node = source.root["node"]
    if not (node["id"] and node["cluster"]):
        flags = "unless Envoy is started with --service-node and --service-cluster"
        fault = node.error(f"xDS needs its id and cluster, {flags}")
        yield from _as_validated(source, [fault])


@check(
    f"{CONFIG}metrics.v3.MetricsServiceConfig.transport_api_version",
    f"{CONFIG}ratelimit.v3.RateLimitServiceConfig.transport_api_version",
    f"{EXTENSIONS}access_loggers.grpc.v3.CommonGrpcAccessLogConfig.transport_api_version",
    f"{HTTP}ext_authz.v3.ExtAuthz.transport_api_version",
    f"{NETWORK}ext_authz.v3.ExtAuthz.transport_api_version",
)
def services_use_v3(version: Part) -> Faults:
    is_http = version.within(f"{HTTP}ext_authz.v3.ExtAuthz")["http_service"]
    if version.text == "V2" and not is_http:
        yield version.error(_NO_V2)
