"""What gRPC's C core, and so grpcio, refuses or ignores in a service config."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from .checks import Faults, Server, unique

if TYPE_CHECKING:
    from ..runtime import Part, Spelling, Spellings

_PACKAGE = "grpc.service_config."
SERVER = Server(f"{_PACKAGE}ServiceConfig")
check = SERVER.check

# The one field that gRPC reads by its proto name.
_PROTO_NAME = "ignore_reresolution_requests"


@SERVER.spelling
def keys_are_json_names(file: Spellings) -> Faults:
    for value in file.values:
        if value.field and value.key not in ("", _PROTO_NAME):
            if value.key != (name := value.field.descriptor.json_name):
                yield value.key_error(f"gRPC ignores a proto name; write {name}")


@SERVER.spelling
def grpc_reads_the_spelling(file: Spellings) -> Faults:
    """gRPC has a JSON parser of its own, which takes less than protobuf's."""
    if file.format != "json":
        return
    if file.has_bom:
        yield file.error("gRPC refuses a byte order mark; save the file without it")
    if file.preamble is None:
        yield file.error("gRPC refuses an empty file; write {}")
    for value in file.values:
        yield from _value_faults(value)


def _value_faults(value: Spelling) -> Faults:
    if not value.field or value.text is None:
        return
    name, text = value.field.name, value.text
    if value.is_null:
        if name in ("method_config", "load_balancing_config"):
            yield value.error("gRPC refuses a null here; leave the key out")
    elif value.kind == "integer" and not re.fullmatch(r"[-+]?[0-9]+", text):
        yield value.error("gRPC refuses this spelling of an integer; write only digits")
    elif name == "retryable_status_codes" and not re.fullmatch("[A-Z_]+", text):
        yield value.error("gRPC takes only a code's name, in capitals")
    elif name == "load_balancing_policy" and text.upper() in ("0", "1", "UNSPECIFIED"):
        yield value.error("gRPC takes only the name of a policy")


@check(f"{_PACKAGE}ServiceConfig")
def methods_are_named_once(config: Part) -> Faults:
    names = [name for method in config["method_config"] for name in method["name"]]
    for name in names:
        if name["method"] and not name["service"]:
            yield name["method"].error("needs a service")
    yield from unique("name", config, ((name, name.content) for name in names))


@check(f"{_PACKAGE}MethodConfig.RetryPolicy")
def retry_policies_are_complete(policy: Part) -> Faults:
    if policy["max_attempts"].number < 2:
        yield policy["max_attempts"].error("must be 2 or more")
    for backoff in policy["initial_backoff"], policy["max_backoff"]:
        if backoff.number < 0.001:
            yield backoff.error("must be 0.001s or more")
    if policy["backoff_multiplier"].number <= 0:
        yield policy["backoff_multiplier"].error("must be more than 0")
    if not policy["retryable_status_codes"]:
        yield policy["retryable_status_codes"].error("needs at least one code")


@check(f"{_PACKAGE}ServiceConfig.RetryThrottlingPolicy")
def retry_throttling_is_complete(policy: Part) -> Faults:
    if not policy["max_tokens"]:
        yield policy["max_tokens"].error("must be 1 or more")
    if policy["token_ratio"].number < 0.001:
        yield policy["token_ratio"].error("must be 0.001 or more")


@check(f"{_PACKAGE}MethodConfig.timeout")
def timeouts_are_not_negative(timeout: Part) -> Faults:
    if timeout.number < 0:
        yield timeout.error("must not be negative")


@check(f"{_PACKAGE}ServiceConfig.load_balancing_config")
def balancers_name_a_policy(balancer: Part) -> Faults:
    """gRPC stops at the first policy that it knows, so only the first is sure to count."""
    if balancer.key == 0 and not balancer.content:
        yield balancer.error('needs a policy, such as {"round_robin": {}}')
