"""The installed commands, outside the checkout, with the real tools around them."""

import os
import re
import shutil
import sys

import pytest

from tests.cli.helpers import MANIFEST, SHOP, proto3
from tests.cli.repositories import WORKING
from tests.slow import envoy_server
from tests.support import ROOT, SCHEMAS, read_tree, run, succeed, write_files

TOOLS = [
    "buf-bin==1.75.0",
    "googleapis-common-protos==1.76.0",
    "onnx==1.24.0",
    "pre-commit==4.7.0",
]
LAYOUTS = ROOT / "tests" / "layouts"
CONSTRAINTS = ROOT / "constraints.txt"
GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]


class Environment:
    """A new virtual environment, active for the commands that run in it."""

    def __init__(self, folder, *requirements):
        succeed(sys.executable, "-m", "venv", folder)
        self.variables = {
            "PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": "",
            "PIP_CONSTRAINT": CONSTRAINTS.as_uri() if CONSTRAINTS.exists() else "",
            "BUF_CACHE_DIR": str(folder / "buf"),
            "PRE_COMMIT_HOME": str(folder / "pre-commit"),
        }
        self.succeed("pip", "install", *requirements, cwd=folder)

    def run(self, *command, cwd):
        return run(*command, cwd=cwd, env=self.variables)

    def succeed(self, *command, cwd):
        return succeed(*command, cwd=cwd, env=self.variables)


def commit(folder):
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        succeed(*GIT, *command, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the work tree, as what is not committed yet counts too."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("generator", "templates"):
        caches = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / name, folder / name, ignore=caches)
    for name in ("pyproject.toml", "README.md", ".gitignore", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, folder)
    return commit(folder)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory, repository):
    """It is built from the source distribution."""
    folder = tmp_path_factory.mktemp("wheel")
    succeed(sys.executable, "-m", "build", "--no-isolation", "-o", folder, repository)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(tmp_path_factory, wheel):
    return Environment(tmp_path_factory.mktemp("installed"), wheel, *TOOLS)


@pytest.fixture(scope="module")
def from_git(tmp_path_factory, repository):
    return Environment(tmp_path_factory.mktemp("git"), f"git+{repository.as_uri()}")


@pytest.fixture(scope="module")
def with_envoy(tmp_path_factory, wheel):
    folder = tmp_path_factory.mktemp("xds")
    environment = Environment(folder, wheel, "xds-protos==1.85.0")
    environment.variables["XDG_CACHE_HOME"] = str(folder / "cache")
    return environment


@pytest.fixture(scope="module")
def protobuf_only(tmp_path_factory):
    environment = Environment(tmp_path_factory.mktemp("bare"), "protobuf")
    environment.succeed("pip", "uninstall", "-y", "setuptools", "pip", cwd=ROOT)
    return environment


@pytest.mark.parametrize("how", ["installed", "from_git"])
def test_it_runs_beside_other_templates(request, how, protobuf_only, tmp_path):
    tool = request.getfixturevalue(how)
    decoys = {
        path.relative_to(ROOT): "{{ not ours"
        for path in (ROOT / "templates").rglob("*")
        if path.is_file()
    }
    write_files(tmp_path, {**decoys, "templates/__init__.py": "raise SystemExit(9)"})
    shutil.copytree(SCHEMAS / "job", tmp_path / "protos")
    tool.succeed("protobuilders", "protos", cwd=tmp_path)
    shutil.rmtree(tmp_path / "generated/__pycache__")
    tool.succeed("python", "-m", "generator", "protos", "--check", cwd=tmp_path)
    succeed(sys.executable, "-m", "generator", "protos", "--check", cwd=tmp_path)
    program = """
import importlib.metadata, datetime
from generated.demo.job import Job
job = Job(name="a").to_builder().set_timeout(datetime.timedelta(seconds=2)).build()
assert Job.from_bytes(job.to_bytes()) == Job.from_json(job.to_json()) == job
print(job.to_dict(), [package.name for package in importlib.metadata.distributions()])
"""
    assert protobuf_only.succeed("python", "-c", program, cwd=tmp_path) == (
        "{'name': 'a', 'timeout': '2s'} ['protobuf']\n"
    )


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


@pytest.mark.parametrize(
    "name",
    [
        "the same, with its config as the input",
        "v2 modules that share a path",
        "buf-v1-workspace",
        "buf-v2-modules",
    ],
)
def test_a_buf_config_means_what_it_does_to_buf(installed, tmp_path, name):
    if name in WORKING:
        write_files(tmp_path, WORKING[name][0])
    else:
        shutil.copytree(LAYOUTS / name, tmp_path, dirs_exist_ok=True)
    installed.succeed("buf", "build", "-o", "image.binpb", cwd=tmp_path)
    installed.succeed("protobuilders", "image.binpb", cwd=tmp_path)
    (config,) = tmp_path.glob("buf.*")
    installed.succeed("protobuilders", config, "--check", cwd=tmp_path)


def buf_project(folder, files, *settings):
    plugin = ", ".join(["local: protoc-gen-builders", "out: generated", *settings])
    write_files(folder / "protos", files)
    return write_files(
        folder,
        {
            "buf.yaml": "version: v2\nmodules: [{path: protos}]",
            "buf.gen.yaml": f"version: v2\nplugins: [{{{plugin}}}]",
        },
    )


ONE_FOLDER = {
    "p/a.proto": proto3(
        'import "google/protobuf/timestamp.proto";\n'
        "// About A.\nmessage A { optional google.protobuf.Timestamp at = 1; }"
    ),
    "p/b.proto": 'edition = "2023"; package p; message B { int32 x = 1; }',
    "p/c.proto": 'edition = "2024"; package p; message C { int32 x = 1; }',
    "p/d.proto": 'syntax = "proto2"; package p; message D { required int32 x = 1; }',
}
OPTIONS = {
    "p/rule.proto": """syntax = "proto2"; package p;
        import "google/protobuf/any.proto";
        import "google/protobuf/descriptor.proto";
        message Rule {
          optional float low = 1 [default = 0.1];
          optional double high = 2 [default = 1e10];
          map<string, int32> weights = 3;
          optional string hint = 4 [retention = RETENTION_SOURCE];
          optional google.protobuf.Any more = 5;
          extensions 100;
        }
        extend Rule { optional int32 extra = 100; }
        extend google.protobuf.FieldOptions {
          optional Rule rule = 5002;
          optional string remark = 5001 [retention = RETENTION_SOURCE];
        }""",
    "p/user.proto": proto3("""import "p/rule.proto";
        message User {
          int32 a = 1 [(rule).high = 2, (rule).low = 1, (remark) = "", deprecated = true];
          int32 b = 2 [(rule) = {
            [p.extra]: 1, hint: "h", weights: [{key: "z"}, {key: "a"}]
            more { [type.googleapis.com/p.Rule] { high: 2, low: 1 } }
          }];
        }"""),
}
UNRELATED = {f"{name}/m.proto": proto3("message M {}", name) for name in "ab"}


@pytest.mark.parametrize(
    "files, settings",
    [({**SHOP, **ONE_FOLDER}, ["strategy: all"]), (ONE_FOLDER, []), (OPTIONS, [])],
    ids=["all", "one folder", "custom options"],
)
def test_buf_equals_the_command_line(installed, tmp_path, files, settings):
    buf_project(tmp_path, files, *settings)
    result = installed.run("buf", "generate", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    by_buf = read_tree(tmp_path / "generated")
    installed.succeed("protobuilders", "protos", "--check", cwd=tmp_path)
    installed.succeed("protobuilders", "protos", "--out", "expected", cwd=tmp_path)
    expected = read_tree(tmp_path / "expected")
    assert by_buf == {**expected, MANIFEST: by_buf[MANIFEST]}
    installed.succeed("buf", "build", "-o", "image.binpb", cwd=tmp_path)
    for inputs in (["image.binpb"], ["image.binpb", "protos"]):
        installed.succeed("protobuilders", *inputs, cwd=tmp_path)
        assert read_tree(tmp_path / "generated") == expected


@pytest.mark.parametrize(
    "files, settings",
    [
        (SHOP, []),
        (UNRELATED, []),
        ({**SHOP, **ONE_FOLDER}, ["include_imports: true", "include_wkt: true"]),
    ],
    ids=["related", "unrelated", "with imports"],
)
def test_buf_once_per_folder_says_what_to_set(installed, tmp_path, files, settings):
    result = installed.run(
        "buf", "generate", cwd=buf_project(tmp_path, files, *settings)
    )
    page = (ROOT / "docs/protoc-and-buf.md").read_text()
    (message,) = re.findall(r"```text\n(.*)\n```", page)
    assert result.returncode != 0
    assert "set `strategy: all`" in message
    assert message in result.stderr.splitlines()[-1]
    assert not (tmp_path / "generated").exists()


def test_buf_with_several_inputs_gives_a_warning(installed, tmp_path):
    buf_project(tmp_path, UNRELATED, "strategy: all")
    with (tmp_path / "buf.gen.yaml").open("a") as settings:
        settings.write("\ninputs:\n")
        settings.writelines(f"- proto_file: protos/{name}\n" for name in UNRELATED)
    assert (
        "has several `inputs`" in installed.run("buf", "generate", cwd=tmp_path).stderr
    )


def blocks(page):
    text = (ROOT / "docs" / page).read_text()
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.M | re.S)


def test_the_readme_checks_a_file_in_an_empty_folder(with_envoy, tmp_path):
    (_, config), (_, session), *_ = blocks("../README.md")
    _, command, *shown = session.splitlines()
    write_files(tmp_path, {"envoy.yaml": config})
    result = with_envoy.run("sh", "-c", command.removeprefix("$ "), cwd=tmp_path)
    assert (result.stderr + result.stdout).splitlines() == shown
    assert result.returncode == 1 and os.listdir(tmp_path) == ["envoy.yaml"]


def test_the_envoy_example_runs_as_its_readme_says(with_envoy, tmp_path):
    shutil.copytree(ROOT / "examples/envoy", tmp_path, dirs_exist_ok=True)
    ((_, command),) = blocks("../examples/README.md")
    with_envoy.succeed("sh", "-c", command, cwd=tmp_path)
    configs = [*(tmp_path / "out").rglob("*.yaml")]
    assert configs and all(envoy_server.validate(path).accepted for path in configs)


@pytest.mark.parametrize("page", ["command-line.md", "protoc-and-buf.md"])
def test_the_manual(installed, tmp_path, page):
    commands = 0
    for language, text in blocks(page):
        if name := re.match(r"(?://|#) (\S+)\n", text):
            write_files(tmp_path, {name[1]: text})
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.M):
                result = installed.run("sh", "-c", command, cwd=tmp_path)
                output = result.stdout + result.stderr
                assert output == shown, command
                assert result.returncode == (2 if shown.startswith("error") else 0)
                commands += 1
    assert commands >= 5


def test_the_pre_commit_hooks(installed, repository, tmp_path):
    (hooks,) = (text for _, text in blocks("command-line.md") if "hooks:" in text)
    revision = succeed("git", "rev-parse", "HEAD", cwd=repository).strip()
    hooks = hooks.replace("PATH_OR_URL_OF_PROTOBUILDERS", str(repository))
    config = "from generated.shop.money import Coin\n\nconfig = Coin(face_value=5)\n"
    write_files(tmp_path / "protos", SHOP)
    project = {
        ".gitignore": "__pycache__/\n.mypy_cache/\n",
        ".pre-commit-config.yaml": hooks.replace("TAG_OR_COMMIT", revision),
        "pyproject.toml": '[tool.protobuilders]\ninputs = ["protos"]\n',
        "configs/coin.py": config,
        "configs/_shared.py": "",
    }
    installed.succeed("protobuilders", cwd=write_files(tmp_path, project))
    output = installed.succeed("pre-commit", "run", "-a", cwd=commit(tmp_path))
    assert output.count("Passed") == 2

    write_files(tmp_path, {"configs/coin.py": config.replace("face_", "fase_")})
    succeed(*GIT, "rm", "protos/shop/till/till.proto", cwd=tmp_path)
    succeed(*GIT, "add", "configs", cwd=tmp_path)
    output = installed.run("pre-commit", "run", cwd=tmp_path).stdout
    assert output.count("Failed") == 2
    assert "generated/shop/till/__init__.py: stale" in output
    assert "configs/coin.py:3" in output and "fase_value" in output
