"""The text reader against `protoc --encode`: the same verdict and the same value."""

import json
import re
from pathlib import Path

import pytest
from kinds_pb import kinds
from kinds_pb.protobuilders import DecodeError
from kinds_pb.protobuilders._files.decode import read

from tests.config.random_text import random_text
from tests.official import protoc
from tests.support import SCHEMAS, TOOL_PYTHON, succeed

NAMES = ["Scalars"] * 4 + ["Tree", "WellKnown", "Machine", "Bag"]
# The manual lists what we refuse and protoc takes.
STRICTER = re.compile("duplicate key|not UTF-8")


def checked(cls, text):
    """The message as `check` sees it, or why it fails."""
    try:
        reading = read(cls.DESCRIPTOR, text, "text", "c", patch=True)
    except DecodeError as error:
        return str(error)
    if reading.strict_errors:
        return str(reading.strict_errors[0])
    return cls.from_bytes(reading.raw.SerializePartialToString(), partial=True)


def compare_with_protoc(seeds, kinds_pb2, folder):
    payloads = [kinds_pb2[f"kinds.{name}"].DESCRIPTOR for name in NAMES]
    cases = []
    for seed in seeds:
        descriptor = payloads[seed // 2 % len(NAMES)]
        cases.append((descriptor.full_name, random_text(descriptor, seed, payloads)))
    (folder / "cases.json").write_text(json.dumps(cases))
    protoc(SCHEMAS / "kinds", "--include_imports", f"-o{folder / 'set.binpb'}")
    script = Path(__file__).with_name("protoc_encode.py")
    output = succeed(TOOL_PYTHON, "-P", script, "cases.json", "set.binpb", cwd=folder)

    accepted = 0
    for (name, text), data in zip(cases, json.loads(output), strict=True):
        cls = getattr(kinds, name.removeprefix("kinds."))
        ours = checked(cls, text)
        if data is None:
            assert isinstance(ours, str), text
        elif isinstance(ours, str):
            assert STRICTER.search(ours), text
        else:
            accepted += 1
            # As text, since protoc packs an Any in any order.
            assert str(ours) == str(cls.from_bytes(bytes.fromhex(data), partial=True))
            try:
                assert str(cls.from_text(text)) == str(ours), text
            except ValueError:
                pass  # It keeps the official runtime's verdict.
    assert 0.4 < accepted / len(cases) < 0.8


@pytest.mark.filterwarnings("ignore:invalid .*escape")
def test_generated_files(kinds_pb2, tmp_path):
    compare_with_protoc(range(400), kinds_pb2, tmp_path)
