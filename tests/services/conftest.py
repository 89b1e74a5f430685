import pytest

from .loopback import Loopback


@pytest.fixture(scope="module")
def net():
    with Loopback() as loopback:
        yield loopback
