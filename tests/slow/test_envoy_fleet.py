"""The fleet of examples/envoy builds, and its mistakes are told at their lines."""

import shutil
import sys

import pytest
import yaml
from google.protobuf import json_format

from tests.official import Official, read_set
from tests.slow import envoy_server
from tests.support import ROOT, run

BUILD = [
    sys.executable,
    "-m",
    "generator.config",
    "build",
    ".",
    "--out=out",
    "--strict",
]


@pytest.fixture
def build(envoy_package, tmp_path):
    shutil.copytree(ROOT / "examples" / "envoy", tmp_path, dirs_exist_ok=True)
    (tmp_path / "generated").symlink_to(envoy_package)
    return lambda *flags: run(*BUILD, "--policy=policies.py", *flags, cwd=tmp_path)


def test_the_fleet(build, corpus, tmp_path):
    result = build()
    assert result.returncode == 0, result.stderr
    assert build("--check").stdout == "out is up to date (4 files).\n"

    official = Official(read_set(corpus / "envoy.binpb"))
    found = {}
    for path in (tmp_path / "out").glob("*.yaml"):
        assert envoy_server.validate(path).accepted
        data = yaml.safe_load(path.read_text())
        proxy = official["envoy.config.bootstrap.v3.Bootstrap"]()
        json_format.ParseDict(data, proxy, descriptor_pool=official.pool)
        (locality,) = proxy.static_resources.clusters[0].load_assignment.endpoints
        search = locality.lb_endpoints[0].endpoint.address.socket_address
        found[path.stem] = search.address, search.port_value, "60s" in path.read_text()
    assert found == {
        "canary": ("search.eu-west.internal", 9081, True),
        "eu-west": ("search.eu-west.internal", 8081, False),
        "us-east": ("search.us-east.internal", 8081, False),
        "us-west": ("search.us-west.internal", 8081, False),
    }

    source = tmp_path / "proxy.py"
    text = source.read_text().replace('"/checkout", 8082', '"/checkout", 80820')
    source.write_text(text.replace("  cluster=service.name", '  cluster="gone"'))

    def place_of(file, code):
        before = (tmp_path / file).read_text().partition(code)[0].split("\n")
        return f"{file}:{len(before)}"

    result = build()
    told = [line for line in result.stderr.splitlines() if ": note: " not in line]
    assert result.returncode == 1
    assert {(line.rsplit(":", 3)[0], line.rpartition(" ")[2]) for line in told} == {
        (place_of("proxy.py", "SocketAddress("), "[uint32.lte]"),
        (place_of("proxy.py", "RouteAction("), "[routes_name_known_clusters]"),
        (place_of("fleet.py", "action.replace("), "[routes_name_known_clusters]"),
    }
