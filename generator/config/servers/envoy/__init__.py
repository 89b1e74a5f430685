"""What Envoy refuses when it starts, beyond the rules that its schema declares."""

from . import (
    addresses,
    clusters,
    deprecations,
    extensions,
    listeners,
    migrations,
    references,
    settings,
    spelling,
    strings,
    tls,
    xds,
)
from .server import SERVER

# Importing a module registers its checks or migrations.
__all__ = [
    "SERVER",
    "addresses",
    "clusters",
    "deprecations",
    "extensions",
    "listeners",
    "migrations",
    "references",
    "settings",
    "spelling",
    "strings",
    "tls",
    "xds",
]
