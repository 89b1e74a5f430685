import sys

import pytest

from tests.official import Official, compile_schema
from tests.support import SCHEMAS


@pytest.fixture(scope="session")
def kinds_pb2():
    return Official(compile_schema(SCHEMAS / "kinds"))


@pytest.fixture
def read(tmp_path, monkeypatch):
    """`read(cls, "c.yaml", content)` writes a file and loads it."""
    monkeypatch.chdir(tmp_path)

    def read(cls, name, content, **options):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / name).write_bytes(data)
        support = sys.modules[f"{cls.__module__.partition('.')[0]}.protobuilders"]
        return support.load(cls, name, **options)

    return read


@pytest.fixture
def errors(read):
    """The lines of the `DecodeError` that `read` raises."""

    def errors(cls, name, content):
        with pytest.raises(ValueError) as caught:
            read(cls, name, content)
        assert type(caught.value).__name__ == "DecodeError"
        return str(caught.value).split("\n")

    return errors


@pytest.fixture(scope="session")
def mypy_cache(tmp_path_factory):
    """One cache for every run of the command, so that only the first is slow."""
    return {"MYPY_CACHE_DIR": str(tmp_path_factory.mktemp("mypy"))}
