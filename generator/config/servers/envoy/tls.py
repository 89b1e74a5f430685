"""What Envoy asks of a TLS context, apart from the contents of its files."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..checks import Faults, unique_values
from .server import (
    TLS,
    check,
)

if TYPE_CHECKING:
    from ...runtime import Part

_CURVES = re.compile(
    r"X25519\w*|x25519|P-\d{3}|P\d{3}[A-Za-z]\w+|prime256v1|secp\d{3}r1|MLKEM\d+"
)
_DOWNSTREAM = f"{TLS}DownstreamTlsContext"


@check(_DOWNSTREAM)
def tls_contexts_are_complete(context: Part) -> Faults:
    common = context["common_tls_context"]
    sources = "certificate", "custom_handshaker"
    if not any(word in field.name for field in common.fields for word in sources):
        yield common.error("a listener needs a certificate")


@check(f"{TLS}CommonTlsContext.validation_context", name="tls_contexts_are_complete")
def _names_are_checked_against_a_ca(context: Part) -> Faults:
    has_ca = any(re.search("(^|_)ca(_|$)|root|custom", f.name) for f in context.fields)
    for names in (
        context["match_typed_subject_alt_names"],
        context["match_subject_alt_names"],
    ):
        if names and not has_ca:
            yield names.error("needs a trusted_ca")


@check(f"{TLS}CommonTlsContext.tls_certificates", name="tls_contexts_are_complete")
def _keys_have_a_certificate(pair: Part) -> Faults:
    if pair["private_key"] and not pair["certificate_chain"]:
        yield pair["certificate_chain"].error("is required with a private_key")


@check(f"{TLS}SubjectAltNameMatcher", name="tls_contexts_are_complete")
def _other_names_have_an_oid(matcher: Part) -> Faults:
    if matcher["san_type"].text == "OTHER_NAME" and not matcher["oid"]:
        yield matcher["oid"].error("is required with OTHER_NAME")


@check(f"{TLS}TlsParameters.cipher_suites", name="tls_values_are_known")
def _ciphers_are_names(suite: Part) -> Faults:
    if not re.fullmatch(r"[\w\[\]|:+!@=,; -]*", suite.text.replace("TLSv1.", "")):
        yield suite.error(f"{suite.quote()} is not a cipher suite")


@check(f"{TLS}TlsParameters")
def tls_values_are_known(parameters: Part) -> Faults:
    curves = parameters["ecdh_curves"]
    yield from unique_values("curve", parameters, curves)
    for curve in curves:
        if not all(map(_CURVES.fullmatch, curve.text.split(":"))):
            yield curve.error(
                f"{curve.quote()} is not a curve, such as X25519 or P-256"
            )


@check(
    f"{TLS}CertificateValidationContext.verify_certificate_hash",
    name="tls_values_are_known",
)
def _hashes_are_hex(digest: Part) -> Faults:
    if not re.fullmatch("([0-9a-fA-F]{2}:?){32}", digest.text):
        yield digest.error("must be a SHA-256 digest in hexadecimal")
