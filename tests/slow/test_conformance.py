import importlib

import pytest

from tests.agreement import check_agreement
from tests.any_schema import harness
from tests.official import read_set


@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning")
def test_every_format_agrees_with_the_official_runtime(corpus, tmp_path):
    files = read_set(corpus / "protobuf-conformance.binpb")
    package = harness.from_set(files, tmp_path / "conformance_pb")
    error = importlib.import_module("conformance_pb.protobuilders").DecodeError
    accepted = refused = 0
    for message in package.messages:
        rounds = 400 if message.name.startswith("TestAll") else 10
        counts = check_agreement(package.find(message), error, package.official, rounds)
        accepted, refused = accepted + counts[0], refused + counts[1]
    assert accepted > 10_000 and refused > 10_000
