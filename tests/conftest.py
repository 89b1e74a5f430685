import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def corpus():
    """The folder of other people's schemas and configs."""
    folder = os.environ.get("PROTOBUILDERS_CORPUS")
    if not folder:
        pytest.skip("set PROTOBUILDERS_CORPUS to run the tests on real schemas")
    assert (Path(folder) / "envoy.binpb").is_file(), f"no corpus in {folder}"
    return Path(folder).resolve()
