"""Strings that Envoy parses: format strings, regular expressions, headers and paths."""

from __future__ import annotations

import re
import warnings
from typing import TYPE_CHECKING

from ..checks import Faults
from .server import (
    CONFIG,
    CORE,
    EXTENSIONS,
    HTTP,
    NETWORK,
    ROUTE,
    check,
)

if TYPE_CHECKING:
    from ...runtime import Part

_COMMAND = re.compile(r"%%|%([A-Z0-9_]+)(?:\(.*?\))?(?::[0-9]+)?%|%")
# The words of the commands of Envoy 1.40. Later commands mostly combine them anew.
_WORDS = frozenset("""
    1 256 ACCESS ADDRESS ATTEMPT ATTEMPTED BODY BYTES CEL CERT CHAIN CIPHER CLOSE CLUSTER
    COALESCE CODE COMMON CONNECTION COUNT CUSTOM CX DECOMPRESSED DETAILS DETECTED DIRECT
    DNS DOWNSTREAM DURATION DYNAMIC EMAIL EMIT END ENDPOINT ENVIRONMENT FAILURE FILTER
    FINGERPRINT FINGERPRINTS FLAGS GROUP GRPC HANDSHAKE HEADER HEADERS HOST HOSTNAME HOSTS
    ID IDS INFO IP ISSUER JA3 JA4 LISTENER LOCAL LOG LONG METADATA NAME NAMES NUMBER
    OTHERNAME PARAM PARAMS PATH PEER PER POOL PORT PROTOCOL QUERY RAW READY REASON RECEIVED
    REMOTE REPLY REQ REQUEST REQUESTED RESOLUTION RESP RESPONSE RETRANSMITTED ROUNDTRIP
    ROUTE RTT SAN SENT SERIAL SERIALS SERVER SESSION SPAN START STATE STATUS STREAM SUBJECT
    TERMINATION TIME TLS TRACE TRAILER TRAILERS TRANSPORT TX TYPE TYPED UNIQUE UPSTREAM URI
    US V VALUE VERSION VIRTUAL WIRE WITHOUT XFCC
    """.split())
_FORMAT = f"{CORE}SubstitutionFormatString"
_FILE_LOG = f"{EXTENSIONS}access_loggers.file.v3.FileAccessLog"
_ROUTING = "RouteConfiguration", "VirtualHost", "Route", "WeightedCluster.ClusterWeight"
_SIDES = "request", "response"
_ADDED = [
    *(f"{ROUTE}{owner}.{side}_headers_to_add" for owner in _ROUTING for side in _SIDES),
    f"{CORE}HealthCheck.HttpHealthCheck.request_headers_to_add",
    f"{HTTP}local_ratelimit.v3.LocalRateLimit.response_headers_to_add",
    f"{NETWORK}tcp_proxy.v3.TcpProxy.TunnelingConfig.headers_to_add",
]
_REMOVED = [
    f"{ROUTE}{owner}.{side}_headers_to_remove" for owner in _ROUTING for side in _SIDES
]


@check(
    f"{_FORMAT}.text_format",
    f"{_FORMAT}.json_format",
    f"{_FORMAT}.text_format_source",
    f"{_FILE_LOG}.format",
    f"{_FILE_LOG}.json_format",
    f"{_FILE_LOG}.typed_json_format",
    f"{NETWORK}tcp_proxy.v3.TcpProxy.TunnelingConfig.hostname",
)
def format_strings_are_valid(source: Part) -> Faults:
    for part in source.walk():
        if not part.type and part.name not in (
            "filename",
            "environment_variable",
            "path",
        ):
            yield from _format_faults(part)


@check(
    *_ADDED,
    f"{CONFIG}common.mutation_rules.v3.HeaderMutation.append",
    name="format_strings_are_valid",
)
def _header_values_are_formats(option: Part) -> Faults:
    return _format_faults(option["header.value"])


def _format_faults(part: Part) -> Faults:
    for found in _COMMAND.finditer(part.text):
        if found[0] == "%":
            yield part.error(
                "has a % that starts no %COMMAND%; write %% for a percent sign"
            )
            return
        unknown = [word for word in (found[1] or "ID").split("_") if word not in _WORDS]
        if unknown and not _has_formatters(part):
            hint = part.did_you_mean(unknown[0], _WORDS)
            yield part.error(f"Envoy has no command {part.quote(found[1])}{hint}")


def _has_formatters(part: Part) -> bool:
    """Whether an extension nearby may add commands."""
    if any(field.name == "formatters" for field in part.fields):
        return True
    return part.parent is not None and _has_formatters(part.parent)


@check(*_ADDED, *_REMOVED)
def special_headers_are_left_alone(header: Part) -> Faults:
    name = header["header.key"] if header.type else header
    if name.text.startswith(":") or name.text.lower() == "host":
        yield name.error(
            "host, and headers that start with a colon, cannot be changed here"
        )


# What RE2 lacks, and what Python reads in another way.
_NOT_IN_RE2 = re.compile(r"\(\?(?:[=!>#]|<[=!])|\\[1-9](?![0-7])|\\Z|[*+?]\+")
_TOKEN = re.compile(
    rf"(?s)({_NOT_IN_RE2.pattern})|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^]\\])*\]|."
)
_ONLY_IN_RE2 = re.compile(r"\\[QpPC]|\\x\{|\[:|\(\?[^:]|[$^][*+?{]|\\[AbBz][*+?{]|\{,")
_SAME_ERRORS = (
    "missing )",
    "unbalanced parenthesis",
    "unterminated character set",
    "nothing to repeat",
    "multiple repeat",
    "min repeat greater",
    "bad escape (end",
)


@check(
    "envoy.type.matcher.v3.RegexMatcher.regex", "xds.type.matcher.v3.RegexMatcher.regex"
)
def regexes_are_valid(regex: Part) -> Faults:
    """Python's parser stands in for RE2's, where the two agree."""
    text = regex.text
    if "\\Q" in text or regex.root["default_regex_engine"]:
        return
    if lacking := next((t[1] for t in _TOKEN.finditer(text) if t[1]), None):
        yield regex.error(f"RE2, which Envoy uses, has no {regex.quote(lacking)}")
    elif not _ONLY_IN_RE2.search(text):
        try:
            with warnings.catch_warnings(action="ignore"):
                re.compile(text)
        except re.error as error:
            if error.msg.startswith(_SAME_ERRORS):
                yield regex.error(f"is not a regular expression: {error.msg}")
        except (OverflowError, RecursionError):
            pass


@check(
    f"{EXTENSIONS}path.match.uri_template.v3.UriTemplateMatchConfig.path_template",
    f"{EXTENSIONS}path.rewrite.uri_template.v3.UriTemplateRewriteConfig.path_template_rewrite",
    f"{HTTP}ext_authz.v3.HttpService.path_prefix",
)
def paths_start_with_a_slash(path: Part) -> Faults:
    if not path.text.startswith("/"):
        yield path.error("must start with /")


@check(f"{HTTP}jwt_authn.v3.RemoteJwks.http_uri")
def key_sets_have_a_url(source: Part) -> Faults:
    if not re.fullmatch(
        r"[A-Za-z]+://([^\s/@]*@)?[^\s/?#_@]+([/?#]\S*)?", source["uri"].text
    ):
        yield source["uri"].error("must be a whole URL, without _ in its host")
