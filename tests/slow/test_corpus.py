import pytest

from tests.any_schema import harness, static
from tests.official import read_set

CORPUS = [
    "google-compute",
    "google-apis",
    "envoy",
    "tensorflow",
    "protobuf-unittest",
    "protobuf-conformance",
]


@pytest.mark.parametrize("name", CORPUS)
def test_corpus(name, corpus, tmp_path):
    out = tmp_path / f"{name.replace('-', '_')}_pb"
    package = harness.from_set(read_set(corpus / f"{name}.binpb"), out)
    assert package.exercise() > 500
    static.check_stubs(out)
    static.check_black(out)
