"""Expands short YAML into Envoy bootstraps, so that a case fits on a line.

`!filters.http.cors.v3.Cors {...}` is an extension with a name and a `typed_config`, and
`!any:...` is the `Any` alone. A type's name starts after `envoy.extensions.`, or else at
its start. Each top-level key of `PARTS` puts its value into a small proxy that is valid.
"""

import copy
import re
from pathlib import Path
from typing import NamedTuple

import yaml

_WHOLE_NAMES = "envoy.", "google.", "udpa.", "xds."


class _Loader(yaml.CSafeLoader):
    pass


def _typed(loader, tag, node):
    name = tag.removeprefix("any:")
    name = name if name.startswith(_WHOLE_NAMES) else f"envoy.extensions.{name}"
    fields = loader.construct_mapping(node, deep=True)
    config = {"@type": f"type.googleapis.com/{name}", **fields}
    if tag.startswith("any:"):
        return config
    package = name.partition(".v3")[0].replace(".extensions.", ".")
    return {"name": config.pop("NAME", package), "typed_config": config}


def _socket(loader, node):
    address, _, port = node.value.rpartition(":")
    return {"socket_address": {"address": address, "port_value": int(port)}}


def _hosts(loader, node):
    hosts = [
        {"endpoint": {"address": a}} for a in loader.construct_sequence(node, True)
    ]
    return {"cluster_name": "hosts", "endpoints": [{"lb_endpoints": hosts}]}


def _grpc(loader, node):
    return {"envoy_grpc": {"cluster_name": node.value}}


_Loader.add_multi_constructor("!", _typed)
_Loader.add_constructor("!at", _socket)
_Loader.add_constructor("!hosts", _hosts)
_Loader.add_constructor("!grpc", _grpc)

_PROXY = """
node: {id: a, cluster: b}
static_resources:
  clusters:
  - {name: app, load_assignment: !hosts [!at "127.0.0.1:80"]}
  listeners:
  - name: in
    address: !at "127.0.0.1:8080"
    filter_chains:
    - filters:
      - !filters.network.http_connection_manager.v3.HttpConnectionManager
        stat_prefix: in
        http_filters: [!filters.http.router.v3.Router {}]
        route_config:
          virtual_hosts:
          - name: all
            domains: ["*"]
            routes: [{match: {prefix: /}, route: {cluster: app}}]
"""
_LISTENER = "static_resources", "listeners", 0
_MANAGER = *_LISTENER, "filter_chains", 0, "filters", 0, "typed_config"
_HOST = *_MANAGER, "route_config", "virtual_hosts", 0
# A mapping's keys replace those at the place. A list goes before the elements there.
PARTS = {
    "action": (*_HOST, "routes", 0, "route"),
    "route": (*_HOST, "routes", 0),
    "routes": (*_HOST, "routes"),
    "host": _HOST,
    "hosts": _HOST[:-1],
    "table": (*_MANAGER, "route_config"),
    "filters": (*_MANAGER, "http_filters"),
    "manager": _MANAGER,
    "network": (*_LISTENER, "filter_chains", 0, "filters"),
    "chain": (*_LISTENER, "filter_chains", 0),
    "chains": (*_LISTENER, "filter_chains"),
    "listener": _LISTENER,
    "listeners": _LISTENER[:-1],
    "cluster": ("static_resources", "clusters", 0),
    "clusters": ("static_resources", "clusters"),
    "resources": ("static_resources",),
    "top": (),
}


def parse(text):
    return yaml.load(text, _Loader)


def parse_all(text):
    return list(yaml.load_all(text, _Loader))


def bootstrap(parts):
    """The small proxy with these parts. A null removes a key."""
    config = parse(_PROXY)
    for name in sorted(parts, key=list(PARTS).index):
        target, value = config, copy.deepcopy(parts[name])
        for key in PARTS[name]:
            target = target[key]
        if isinstance(target, list):
            target[:0] = value
        else:
            target.update(value)
            for key in [key for key in value if value[key] is None]:
                del target[key]
    return config


class Case(NamedTuple):
    """A config that Envoy accepts; and, if there is one, a near copy that it refuses."""

    rule: str
    line: str
    accepted: dict
    refused: dict | None


def cases():
    """The cases of envoy_cases.txt."""
    text = (Path(__file__).parent / "envoy_cases.txt").read_text("utf-8")
    short, rule = {}, ""
    for line in filter(None, re.sub("(?m)^#.*", "", text).splitlines()):
        if line.startswith("["):
            rule = line.strip("[]")
            continue
        whole = re.sub(r"(?!^)\$[A-Z][A-Z\d_]+", lambda name: short[name[0]], line)
        if line.startswith("$"):
            name, _, short[name] = whole.partition(" = ")
            continue
        good, bad = (re.sub(r"«(.*?) ?\| ?(.*?)»", s, whole) for s in (r"\1", r"\2"))
        accepted, refused = (bootstrap(parse(f"{{{each}}}")) for each in (good, bad))
        yield Case(rule, line, accepted, refused if bad != good else None)
