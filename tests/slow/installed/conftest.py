"""The tool as a wheel, and the environments that it is installed in."""

import shutil
import sys

import pytest

from tests.slow.installed.helpers import TOOLS, Environment, commit
from tests.support import ROOT, succeed


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """A git repository of the work tree, as what is not committed yet counts too."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("generator", "templates"):
        caches = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / name, folder / name, ignore=caches)
    for name in ("pyproject.toml", "README.md", ".gitignore", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, folder)
    return commit(folder)


@pytest.fixture(scope="session")
def wheel(tmp_path_factory, repository):
    """It is built from the source distribution."""
    folder = tmp_path_factory.mktemp("wheel")
    succeed(sys.executable, "-m", "build", "--no-isolation", "-o", folder, repository)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def installed(tmp_path_factory, wheel):
    return Environment(tmp_path_factory.mktemp("installed"), wheel, *TOOLS)


@pytest.fixture(scope="session")
def from_git(tmp_path_factory, repository):
    return Environment(tmp_path_factory.mktemp("git"), f"git+{repository.as_uri()}")


@pytest.fixture(scope="session")
def with_envoy(tmp_path_factory, wheel):
    folder = tmp_path_factory.mktemp("xds")
    environment = Environment(folder, wheel, "xds-protos==1.85.0")
    environment.variables["XDG_CACHE_HOME"] = str(folder / "cache")
    return environment


@pytest.fixture(scope="session")
def protobuf_only(tmp_path_factory):
    environment = Environment(tmp_path_factory.mktemp("bare"), "protobuf")
    environment.succeed("pip", "uninstall", "-y", "setuptools", "pip", cwd=ROOT)
    return environment
