"""Generates the packages that tests import, once a run.

`job_pb`, `kinds_pb` and `extras_pb` come from the folders of those names in `schemas/`.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support import ROOT, SCHEMAS, generate

_PACKAGES = "PROTOBUILDERS_TEST_PACKAGES"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    # xdist's workers inherit the variable, and so share the packages.
    if _PACKAGES not in os.environ:
        folder = os.environ[_PACKAGES] = tempfile.mkdtemp(prefix="protobuilders-")
        config.add_cleanup(lambda: shutil.rmtree(folder))
        for name in ("job", "kinds", "extras"):
            generate(SCHEMAS / name, "--no-docs", out=Path(folder) / f"{name}_pb")
    sys.path.insert(0, os.environ[_PACKAGES])
    for kind in ("CACHE", "STATE"):  # No test may use the developer's own folders.
        os.environ[f"XDG_{kind}_HOME"] = os.path.join(os.environ[_PACKAGES], kind)


@pytest.fixture(scope="session")
def corpus():
    """The folder of other people's schemas and configs."""
    folder = os.environ.get("PROTOBUILDERS_CORPUS")
    if not folder:
        pytest.skip("set PROTOBUILDERS_CORPUS to run the tests on real schemas")
    assert (Path(folder) / "envoy.binpb").is_file(), f"no corpus in {folder}"
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def envoy_package(corpus):
    """Envoy's API as a package called `generated`, which later runs only refresh."""
    out = ROOT / "build" / "envoy" / "generated"
    out.parent.mkdir(parents=True, exist_ok=True)
    return generate(corpus / "envoy.binpb", "--no-docs", out=out)
