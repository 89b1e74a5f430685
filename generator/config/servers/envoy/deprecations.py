"""What Envoy calls deprecated, though the config names nothing that the schema marks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..checks import Faults
from .server import (
    CONFIG,
    CORE,
    TLS,
    check,
)

if TYPE_CHECKING:
    from ...runtime import Part

NO_DEFAULT = "DEPRECATED_AND_UNAVAILABLE_DO_NOT_USE"
API_TYPE_ADVICE = "its default is deprecated; set GRPC, DELTA_GRPC or REST"
_MAX_CONNECTIONS = "overload.global_downstream_max_connections"


@check(f"{CONFIG}trace.v3.ZipkinConfig", name="settings_are_complete")
def _zipkin_has_a_version(zipkin: Part) -> Faults:
    version = zipkin["collector_endpoint_version"]
    if version.text == NO_DEFAULT:
        yield version.error(
            "its default is deprecated and disallowed; set HTTP_JSON or HTTP_PROTO"
        )


@check(f"{CORE}ApiConfigSource", name="deprecated")
def _api_types(source: Part) -> Faults:
    """Where Envoy refuses the default, `xds_sources_are_complete` takes its place."""
    if source["api_type"].text == NO_DEFAULT:
        yield source["api_type"].warning(API_TYPE_ADVICE)


@check(f"{TLS}DownstreamTlsContext", name="deprecated")
def _client_certificates(context: Part) -> Faults:
    required = context["require_client_certificate"]
    fields = context["common_tls_context"].fields
    if not required and any("validation_context" in each.name for each in fields):
        yield required.warning(
            "leaving it out beside a validation context is deprecated; set true or false"
        )


@check(f"{CONFIG}bootstrap.v3.RuntimeLayer.static_layer", name="deprecated")
def _runtime_keys(layer: Part) -> Faults:
    advice = "use the resource monitor envoy.resource_monitors.global_downstream_max_connections"
    for key, value in _runtime_values(layer, ""):
        if key == _MAX_CONNECTIONS:
            yield value.warning(f"the runtime key {key} is deprecated; {advice}")


def _runtime_values(struct: Part, prefix: str) -> Iterator[tuple[str, Part]]:
    """Envoy joins the keys of nested mappings with dots."""
    for value in struct["fields"]:
        yield f"{prefix}{value.key!s}", value
        yield from _runtime_values(value["struct_value"], f"{prefix}{value.key!s}.")
