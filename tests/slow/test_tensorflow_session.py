"""A config from our builders steers a real TensorFlow session."""

import json

import pytest

from tests.servers.tensorflow_cases import CPU_CASES
from tests.slow.environments import environment
from tests.support import ROOT, succeed

SESSION = """
import json
import tensorflow as tf
from generated.tensorflow import ConfigProto, OptimizerOptions, RewriterConfig

v1 = tf.compat.v1

def run(toggle):
    builder = ConfigProto.Builder().put_device_count("CPU", 1)
    graph_options = builder.graph_options_builder()
    # L0 turns off the older optimizer, which folds constants too.
    graph_options.optimizer_options_builder().set_opt_level(OptimizerOptions.Level.L0)
    graph_options.set_rewrite_options(
        RewriterConfig(constant_folding=toggle, min_graph_nodes=-1)
    )
    config = builder.build().to_pb2(v1.ConfigProto)
    assert ConfigProto.from_pb2(config) == builder.build()

    with tf.Graph().as_default():
        x = v1.placeholder(tf.float32, [1, 1])
        y = x - tf.matmul(tf.constant([[2.0, 3.0]]), tf.constant([[4.0], [5.0]]))
        options, metadata = v1.RunOptions(output_partition_graphs=True), v1.RunMetadata()
        with v1.Session(config=config) as session:
            value = session.run(y, {x: [[30.0]]}, options=options, run_metadata=metadata)
    ops = [node.op for graph in metadata.partition_graphs for node in graph.node]
    return {"value": value.item(), "ops": ops}

print(json.dumps([run(RewriterConfig.Toggle.ON), run(RewriterConfig.Toggle.OFF)]))
"""

# Every message that the installed config_pb2 reaches has a class with the same schema.
SAME_SCHEMA = """
from google.protobuf.descriptor_pb2 import DescriptorProto
from tensorflow.core.protobuf import config_pb2
import functools, generated

def fields(descriptor):
    proto = DescriptorProto()
    descriptor.CopyToProto(proto)
    return [(f.name, f.number, f.type, f.label, f.type_name) for f in proto.field]

seen, pending = set(), list(config_pb2.DESCRIPTOR.message_types_by_name.values())
while pending:
    theirs = pending.pop()
    if theirs.full_name not in seen:
        seen.add(theirs.full_name)
        pending += [field.message_type for field in theirs.fields if field.message_type]
        if not theirs.GetOptions().map_entry:
            __import__(f"generated.{theirs.file.package}")
            ours = functools.reduce(getattr, theirs.full_name.split("."), generated)
            assert fields(ours.DESCRIPTOR) == fields(theirs), theirs.full_name
assert len(seen) > 50, seen
assert generated.__file__.startswith(__import__("os").getcwd())
"""


@pytest.fixture(scope="module")
def python():
    return environment("tensorflow")


def assert_folds_only_when_on(output):
    on, off = json.loads(output)
    assert on["value"] == off["value"] == 30 - (2 * 4 + 3 * 5)
    assert "Sub" in on["ops"] and "Sub" in off["ops"]
    # With oneDNN the operation is called _MklMatMul.
    multiplies = [sum("MatMul" in op for op in run["ops"]) for run in (on, off)]
    assert multiplies == [0, 1]


def test_the_checked_in_package(python):
    assert_folds_only_when_on(succeed(python, "-c", SESSION, cwd=ROOT))


def test_a_package_from_the_installed_module(python, tmp_path):
    generate = [python, "-m", "generator", "--no-docs"]
    generate += ["--from-module", "tensorflow.core.protobuf.config_pb2"]
    succeed(*generate, cwd=tmp_path, env={"PYTHONPATH": str(ROOT)})
    program = SESSION + SAME_SCHEMA
    assert_folds_only_when_on(succeed(python, "-c", program, cwd=tmp_path))


STARTS = """
import sys
import tensorflow.compat.v1 as tf
from google.protobuf import text_format

for text in sys.argv[1:]:
    try:
        tf.Session(config=text_format.Parse(text, tf.ConfigProto())).close()
        print("starts")
    except (ValueError, tf.errors.OpError):
        print("refuses")
"""


def test_tensorflow_refuses_what_its_checks_fail(python):
    texts = [text for _, good, bad in CPU_CASES for text in (good, bad)]
    verdicts = succeed(python, "-c", STARTS, *texts).split()
    assert verdicts == ["starts", "refuses"] * len(CPU_CASES)
