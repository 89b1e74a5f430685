"""Schemas that come from installed `_pb2` modules."""

import shutil
import sys

from tests.cli.helpers import proto3
from tests.slow.installed.helpers import LAYOUTS, Environment
from tests.support import succeed, write_files

# Removes, renames and rewires nodes. The model must be valid and compute the same.
ONNX_PASS = """
import numpy, onnx
from onnx import helper, numpy_helper, reference
from generated.onnx import ModelProto

nodes, weights = [], []
for n in range(30):
    kind = ["Add", "Identity", "LeakyRelu"][n % 3]
    inputs = [f"t{n}", f"w{n}"][: 1 + (kind == "Add")]
    options = {"alpha": 0.5} if kind == "LeakyRelu" else {}
    nodes.append(helper.make_node(kind, inputs, [f"t{n + 1}"], f"n{n}", **options))
    weights += [numpy_helper.from_array(numpy.full(4, -1, "f"), w) for w in inputs[1:]]
ends = [[helper.make_tensor_value_info(name, 1, [4])] for name in ("t0", "t30")]
original = helper.make_model(helper.make_graph(nodes, "g", *ends, weights))

builder = ModelProto.from_pb2(original).to_builder()
graph = builder.graph_builder()
sources = {n.output[0]: n.input[0] for n in graph.node if n.op_type == "Identity"}
graph.remove_node_if(lambda node: node.op_type == "Identity")
for node in graph.node_builders():
    node.set_name("opt/" + node.name).set_input([sources.get(i, i) for i in node.input])
edited = builder.build().to_pb2(onnx.ModelProto)

onnx.checker.check_model(edited, full_check=True)
x = {"t0": numpy.arange(4, dtype="f")}
before, after = (reference.ReferenceEvaluator(m).run(None, x)[0] for m in (original, edited))
print(len(edited.graph.node), edited.graph.node[1].name, (before == after).all())
"""


def test_from_module_onnx(installed, tmp_path):
    installed.succeed("protobuilders", "--from-module", "onnx", cwd=tmp_path)
    program = """
import numpy, onnx, onnx.reference
from generated.onnx import *

def value(name):
    shape = TensorShapeProto(dim=[TensorShapeProto.Dimension(dim_value=2)])
    tensor = TypeProto.Tensor(elem_type=TensorProto.DataType.FLOAT, shape=shape)
    return ValueInfoProto(name=name, type=TypeProto(tensor_type=tensor))

graph = GraphProto(name="g", input=[value("x")], output=[value("y")]).to_builder()
graph.add_node_builder().set_op_type("Relu").add_input("x").add_output("y")
built = ModelProto(ir_version=9, opset_import=[OperatorSetIdProto(version=18)], graph=graph)
model = built.to_pb2(onnx.ModelProto)
onnx.checker.check_model(model)
assert ModelProto.from_pb2(model) == built
x = numpy.array([-1, 3], "float32")
print(onnx.reference.ReferenceEvaluator(model).run(None, {"x": x})[0].tolist())
"""
    assert installed.succeed("python", "-c", program, cwd=tmp_path) == "[0.0, 3.0]\n"
    edited = installed.succeed("python", "-c", ONNX_PASS, cwd=tmp_path)
    assert edited == "20 opt/n2 True\n"


def test_from_module_googleapis(installed, tmp_path):
    packages = ["google.api", "google.longrunning", "google.rpc", "google.type"]
    flags = [f"--from-module={name}" for name in packages]
    installed.succeed("protobuilders", *flags, cwd=tmp_path)
    program = """
import importlib, pathlib, sys
from google.rpc import error_details_pb2, status_pb2
from generated import protobuilders
from generated.google import api, longrunning, rpc

count = 0
for package in sys.argv[1:]:
    folder = pathlib.Path(list(importlib.import_module(package).__path__)[0])
    for path in folder.glob("*_pb2.py"):
        file = getattr(importlib.import_module(f"{package}.{path.stem}"), "DESCRIPTOR", None)
        for name, theirs in file.message_types_by_name.items() if file else ():
            ours = getattr(importlib.import_module(f"generated.{file.package}"), name)
            assert list(ours.DESCRIPTOR.fields_by_name) == list(theirs.fields_by_name)
            count += 1
assert count > 100, count

status = rpc.Status(code=5, details=[rpc.ErrorInfo(reason="GONE")]).to_pb2(status_pb2.Status)
info = error_details_pb2.ErrorInfo()
assert status.details[0].Unpack(info)
service = longrunning.Operation.DESCRIPTOR.file.services_by_name["Operations"]
rule = protobuilders.get_option(service.methods_by_name["GetOperation"], api.http)
print(info.reason, rule.get)
"""
    output = installed.succeed("python", "-c", program, *packages, cwd=tmp_path)
    assert output == "GONE /v1/{name=operations/**}\n"


def test_imports_from_an_installed_package(installed, tmp_path):
    shutil.copytree(LAYOUTS / "google-api-absent", tmp_path, dirs_exist_ok=True)
    arguments, statement, _ = (tmp_path / "CASE").read_text().splitlines()
    # This one is there only as a module, and under another name.
    operations = proto3('import "google/longrunning/operations.proto";')
    write_files(tmp_path, {"schema/slow.proto": operations})
    result = installed.run("protobuilders", *arguments.split(), cwd=tmp_path)
    assert "from googleapis-common-protos 1.76.0" in result.stderr
    program = f"{statement}; from pb.google.longrunning import Operation"
    installed.succeed("python", "-c", program, cwd=tmp_path)


def test_modules_of_an_environment_with_an_old_protobuf(tmp_path):
    old = Environment(tmp_path / "old", "googleapis-common-protos==1.56.0")
    old.variables["PIP_CONSTRAINT"] = ""
    old.succeed("pip", "install", "protobuf==3.20.3", cwd=tmp_path)
    flags = ["--python", "old", "--from-module", "google.rpc.status_pb2"]
    succeed(sys.executable, "-m", "generator", *flags, cwd=tmp_path)
    program = (
        "from generated.google.rpc import Status; print(Status(code=5).to_bytes())"
    )
    assert succeed(sys.executable, "-c", program, cwd=tmp_path) == "b'\\x08\\x05'\n"
