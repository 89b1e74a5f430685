"""These tests need only protobuf, so CI also runs them on its older versions."""

import pytest

from tests.official import Official, compile_schema
from tests.support import SCHEMAS


@pytest.fixture(scope="session")
def job_pb2():
    return Official(compile_schema(SCHEMAS / "job"))


@pytest.fixture(scope="session")
def kinds_pb2():
    return Official(compile_schema(SCHEMAS / "kinds"))
