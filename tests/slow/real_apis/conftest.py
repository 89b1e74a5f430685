"""The reference of Envoy's API and of Google's."""

from typing import NamedTuple

import pytest
from google.protobuf import descriptor_pb2

from tests.reference.rendered import read_reference
from tests.support import generate


class Reference(NamedTuple):
    """A generated package, its rendered pages, and the descriptors that it came from."""

    package: object
    pages: dict
    files: list


def _reference(corpus, name, folders):
    data = (corpus / f"{name}.binpb").read_bytes()
    package = generate(corpus / f"{name}.binpb", out=folders.mktemp(name) / "generated")
    files = descriptor_pb2.FileDescriptorSet.FromString(data).file
    return Reference(package, read_reference(package), files)


@pytest.fixture(scope="session")
def envoy(corpus, tmp_path_factory):
    return _reference(corpus, "envoy", tmp_path_factory)


@pytest.fixture(scope="session")
def google(corpus, tmp_path_factory):
    return _reference(corpus, "google-apis", tmp_path_factory)


@pytest.fixture(params=["envoy", "google"])
def reference(request):
    return request.getfixturevalue(request.param)
