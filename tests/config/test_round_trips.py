"""Random messages survive every format, and other readers agree on what was saved."""

import json
import warnings

import pytest
import yaml
from google.protobuf import json_format, text_format
from kinds_pb import kinds
from kinds_pb.protobuilders import diff, load, save, to_source

from tests.config.random_messages import random_message
from tests.official import our_wire, wire

NAMES = ["Scalars", "Tree", "WellKnown", "Machine", "Bag", "Retired"]
PAYLOADS = ["Duration", "Struct", "Value", "Int64Value", "Timestamp"]
SEEDS = range(25)


@pytest.fixture(scope="module", params=NAMES)
def samples(request, kinds_pb2):
    payloads = [kinds_pb2[f"kinds.{name}"] for name in NAMES]
    payloads += [kinds_pb2[f"google.protobuf.{name}"] for name in PAYLOADS]
    official = kinds_pb2[f"kinds.{request.param}"]
    cls = getattr(kinds, request.param)
    made = [random_message(official, seed, payloads) for seed in SEEDS]
    return [cls.from_bytes(wire(message)) for message in made]


@pytest.mark.parametrize("suffix", ["pbtxt", "json", "yaml", "binpb"])
def test_save_then_load(samples, suffix, tmp_path, kinds_pb2):
    path, pool = tmp_path / f"c.{suffix}", kinds_pb2.pool
    for message in samples:
        save(message, path)
        assert our_wire(load(type(message), path)) == our_wire(message)

        official = kinds_pb2[message.DESCRIPTOR.full_name]()
        if suffix == "binpb":
            official.ParseFromString(path.read_bytes())
        elif suffix == "pbtxt":
            text_format.Parse(path.read_text("utf-8"), official, descriptor_pool=pool)
        else:
            parse = json.loads if suffix == "json" else yaml.safe_load
            data = parse(path.read_text("utf-8"))
            json_format.ParseDict(data, official, descriptor_pool=pool)
        # The official readers pack an Any in any order.
        assert diff(type(message).from_bytes(wire(official)), message) == []


def test_to_source_then_exec(samples):
    for message in samples:
        namespace = {}
        with warnings.catch_warnings(action="error"):
            exec(to_source(message), namespace)
        assert type(namespace["config"]) is type(message)
        assert our_wire(namespace["config"]) == our_wire(message)


def test_diff_is_empty_only_for_equal_messages(samples):
    for a, b in zip(samples, samples[1:] + samples[:1], strict=True):
        assert bool(diff(a, b)) == (our_wire(a) != our_wire(b))
