"""Names that must be unique, and names that must refer to something."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..checks import Faults, unique, unique_values
from .server import (
    BOOTSTRAP,
    CONFIG,
    EXTENSIONS,
    HTTP,
    MANAGER,
    ROUTE,
    TLS,
    check,
)

if TYPE_CHECKING:
    from ...runtime import Part

_JWT = f"{HTTP}jwt_authn.v3."
_OVERLOAD = f"{CONFIG}overload.v3."

# By message: a list in it, and the field by which its elements must differ.
_UNIQUE = {
    f"{CONFIG}bootstrap.v3.LayeredRuntime": ["layers name"],
    f"{_OVERLOAD}OverloadManager": [
        "resource_monitors name",
        "actions name",
        "loadshed_points name",
    ],
    f"{_OVERLOAD}OverloadAction": ["triggers name"],
    f"{_OVERLOAD}LoadShedPoint": ["triggers name"],
    f"{_OVERLOAD}ScaleTimersOverloadActionConfig": ["timer_scale_factors timer"],
    f"{HTTP}local_ratelimit.v3.LocalRateLimit": ["descriptors entries"],
    f"{ROUTE}RouteAction": ["upgrade_configs upgrade_type"],
    MANAGER: ["upgrade_configs upgrade_type"],
}


def _cluster_names(config: Part) -> set[str]:
    return {cluster["name"].text for cluster in config["static_resources.clusters"]}


def names_a_cluster(name: Part) -> Faults:
    if name.text not in (known := name.root.once(_cluster_names)):
        hint = name.did_you_mean(name.text, known)
        yield name.error(f"no static cluster is named {name.quote()}{hint}")


@check(f"{BOOTSTRAP}.StaticResources")
def cluster_names_are_unique(resources: Part) -> Faults:
    return unique_values("name", resources, (c["name"] for c in resources["clusters"]))


@check(f"{ROUTE}RouteConfiguration")
def domains_are_unique(table: Part) -> Faults:
    domains = (each for host in table["virtual_hosts"] for each in host["domains"])
    return unique("domain", table, ((each, each.text.lower()) for each in domains))


@check(*_UNIQUE)
def names_are_unique(owner: Part) -> Faults:
    for items, key in map(str.split, _UNIQUE[owner.type]):
        yield from unique_values(key, owner, (item[key] for item in owner[items]))


@check(f"{BOOTSTRAP}.StaticResources", name="names_are_unique")
def _secrets_are_unique(resources: Part) -> Faults:
    """Each kind of secret has its own names."""
    secrets = resources["secrets"]
    keys = ((s["name"], (s["name"].text, *(f.name for f in s.fields))) for s in secrets)
    return unique("name", resources, keys)


@check(
    f"{ROUTE}RouteAction.cluster",
    f"{ROUTE}WeightedCluster.ClusterWeight.name",
    f"{ROUTE}RouteAction.RequestMirrorPolicy.cluster",
)
def routes_name_known_clusters(name: Part) -> Faults:
    """Clusters from CDS come too late: routes to them set `validate_clusters` false."""
    table = name.within(f"{MANAGER}.route_config")
    is_checked = table["validate_clusters"].number or not table["validate_clusters"]
    if table and is_checked and name.text and _is_in_use(name, table):
        yield from names_a_cluster(name)


def _is_in_use(name: Part, table: Part) -> bool:
    """A host's or a table's mirror serves only the routes that have none nearer."""
    if name.within(f"{ROUTE}VirtualHost.routes", f"{ROUTE}VirtualHost.matcher"):
        return bool(name.within(f"{ROUTE}VirtualHost.routes"))
    own = name.within(f"{ROUTE}VirtualHost")
    others = (h for h in table["virtual_hosts"] if not h["request_mirror_policies"])
    actions = (
        r["route"] for host in ([own] if own else others) for r in host["routes"]
    )
    return any(action and not action["request_mirror_policies"] for action in actions)


@check(
    f"{CONFIG}bootstrap.v3.ClusterManager.local_cluster_name",
    f"{CONFIG}trace.v3.ZipkinConfig.collector_cluster",
    f"{CONFIG}trace.v3.DatadogConfig.collector_cluster",
    f"{CONFIG}metrics.v3.StatsdSink.tcp_cluster_name",
)
def services_name_known_clusters(name: Part) -> Faults:
    """The bootstrap's own tracer is made only for a listener that asks for it."""
    zipkin = name.within(f"{CONFIG}trace.v3.ZipkinConfig")
    if not (name.within(f"{BOOTSTRAP}.tracing") or zipkin["collector_service"]):
        yield from names_a_cluster(name)


@check(
    f"{CONFIG}metrics.v3.MetricsServiceConfig.grpc_service",
    name="services_name_known_clusters",
)
def _grpc_services_name_known_clusters(service: Part) -> Faults:
    if name := service["envoy_grpc.cluster_name"]:
        yield from names_a_cluster(name)


# By the field of a TLS context, the kind of secret that it names.
_SECRETS = {
    f"{TLS}CommonTlsContext.tls_certificate_sds_secret_configs": "tls_certificate",
    f"{TLS}CommonTlsContext.validation_context_sds_secret_config": "validation_context",
}


@check(*_SECRETS)
def names_are_defined(secret: Part) -> Faults:
    kind, name = _SECRETS[secret.place], secret["name"]
    if not secret["sds_config"]:
        defined = (
            each for each in secret.root["static_resources.secrets"] if each[kind]
        )
        yield from _among(name, f"static {kind}", [s["name"].text for s in defined])


@check(
    f"{_JWT}JwtRequirement.provider_name",
    f"{_JWT}ProviderWithAudiences.provider_name",
    name="names_are_defined",
)
def _providers_are_defined(name: Part) -> Faults:
    if owner := name.within(f"{_JWT}JwtAuthentication"):
        yield from _among(name, "provider", [str(p.key) for p in owner["providers"]])


@check(f"{_JWT}RequirementRule.requirement_name", name="names_are_defined")
def _requirements_are_defined(name: Part) -> Faults:
    defined = name.within(f"{_JWT}JwtAuthentication")["requirement_map"]
    return _among(name, "entry of requirement_map", [str(r.key) for r in defined])


@check(f"{_OVERLOAD}Trigger.name", name="names_are_defined")
def _monitors_are_defined(name: Part) -> Faults:
    defined = name.root["overload_manager.resource_monitors"]
    return _among(name, "resource monitor", [m["name"].text for m in defined])


def _among(name: Part, what: str, known: list[str]) -> Faults:
    if name.text not in known:
        hint = name.did_you_mean(name.text, known)
        yield name.error(f"no {what} is named {name.quote()}{hint}")


def _first_caches(config: Part) -> dict[str, Part]:
    return {}


@check(f"{EXTENSIONS}common.dynamic_forward_proxy.v3.DnsCacheConfig")
def dns_caches_agree(cache: Part) -> Faults:
    first = cache.root.once(_first_caches).setdefault(cache["name"].text, cache)
    if first.content != cache.content:
        yield cache.error(f"has the name of {first.path}, but other settings")
