"""A generated package in the company it keeps in real programs."""

import re
import shutil
import sys
from pathlib import Path

import google.protobuf
import job_pb
import kinds_pb
import pytest

from tests.official import IS_PURE_PYTHON, protoc
from tests.support import SCHEMAS, generate, run, succeed, write_files

PACKAGES = Path(job_pb.__file__).parent.parent


def python(script, *folders):
    path = [str(folder) for folder in (PACKAGES, *folders)]
    return succeed(sys.executable, "-c", f"import sys; sys.path += {path}\n{script}")


def test_nested_in_another_package(tmp_path):
    write_files(tmp_path, {"src/app/__init__.py": ""})
    generate(SCHEMAS / "job", out=tmp_path / "src/app/pb")
    script = """
import pickle, job_pb.demo.job as other
from app.pb.demo.job import Gpu, Job
job = Job.from_json(Job(typed_config=Gpu(count=1)).to_json())
assert pickle.loads(pickle.dumps(job)).typed_config.unpack(Gpu).count == 1
assert Job() != other.Job() and other.Job.from_bytes(job.to_bytes()).has_typed_config()
print(Job.__module__)
"""
    assert python(script, tmp_path / "src") == "app.pb.demo.job\n"


@pytest.mark.parametrize("order", [1, -1])
def test_beside_pb2_modules_of_another_version(order, tmp_path):
    source = (SCHEMAS / "job/demo/job/job.proto").read_text()
    newer = source.replace("message Gpu {", "message Gpu { string vendor = 9;")
    protoc(write_files(tmp_path, {"demo/job/job.proto": newer}), "--python_out=.")
    # Our protoc is newer than some of the runtimes that this test runs on.
    module = tmp_path / "demo/job/job_pb2.py"
    check = r"_runtime_version.ValidateProtobufRuntimeVersion\([^)]*\)"
    module.write_text(re.sub(check, "", module.read_text()))
    imports = ["from demo.job import job_pb2", "from job_pb.demo.job import Gpu"][
        ::order
    ]
    script = """
gpu = Gpu.from_pb2(job_pb2.Gpu(count=2, vendor="v"))
print(gpu.count, hasattr(gpu, "vendor"), gpu.to_pb2(job_pb2.Gpu).vendor)
"""
    assert python("\n".join(imports) + script, tmp_path) == "2 False v\n"


def test_only_what_is_used_is_imported():
    script = """
from job_pb.demo.job import Job
from kinds_pb.kinds import Part
Job(name="x").to_bytes(), Part(serial="s").to_bytes()
print(*sys.modules)
"""
    modules = python(script).split()
    unwanted = (
        r"\w+_pb\.google.*|grpc|yaml|json|google.protobuf.json_format|.*_config.*"
    )
    assert "job_pb.demo.job._job" in modules and "kinds_pb.kinds._modern" not in modules
    assert [name for name in modules if re.fullmatch(unwanted, name)] == []


def test_the_package_that_a_class_names_is_loaded():
    """Otherwise cloudpickle would try to pickle the class itself."""
    script = """
from job_pb.demo.job import Job
cls = type(Job().timeout)
print(getattr(sys.modules[cls.__module__], cls.__name__) is cls)
"""
    assert python(script) == "True\n"


def test_extensions_and_any_types_load_on_demand():
    script = r"""
from kinds_pb.kinds import Machine
from kinds_pb.google.protobuf import Any
print(Machine.from_bytes(b"\xa0\x06\x05").to_text(one_line=True))
print(Any.from_dict({"@type": "x/kinds.Tree", "count": 1}).value)
"""
    assert python(script) == "[kinds.addons.age]: 5\nb'\\x10\\x01'\n"


def test_first_use_from_many_threads():
    script = """
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
sys.setswitchinterval(1e-6)
def use(n):
    kinds = import_module("kinds_pb.kinds")
    if n % 2:
        return kinds.Machine.from_text("[kinds.addons.horn] {}").main.mass
    return kinds.WellKnown(value=[7], any=kinds.Tree()).value.to_python()[0]
print(*set(ThreadPoolExecutor(8).map(use, range(16))))
"""
    assert python(script) == "7\n"


def test_packages_list_their_names():
    from kinds_pb import kinds

    assert {"Tree", "TreeOrBuilder", "unit"} <= set(kinds.__all__) <= set(dir(kinds))
    assert (Path(kinds_pb.__file__).parent / "py.typed").is_file()
    assert not hasattr(kinds, "Shrub")


def test_a_module_from_another_run_says_so(tmp_path):
    shutil.copytree(PACKAGES / "job_pb", tmp_path / "pb")
    shutil.copytree(PACKAGES / "kinds_pb/kinds", tmp_path / "pb/kinds")
    result = run(sys.executable, "-c", "from pb.kinds import Tree", cwd=tmp_path)
    assert "ImportError: kinds/modern.proto is left over" in result.stderr


def test_edition_2024_says_which_runtime_it_needs(tmp_path):
    generate(SCHEMAS / "awkward/editions-features", out=tmp_path / "pb")
    script = "from pb.editions_features import Junction; print(Junction().has_tracks())"
    result = run(sys.executable, "-c", script, cwd=tmp_path)
    if tuple(map(int, google.protobuf.__version__.split(".")[:2])) >= (6, 32):
        assert result.stdout == "False\n"
    else:
        assert re.search(
            r"ImportError: \S+junction.proto needs protobuf 6.32", result.stderr
        )


@pytest.mark.skipif(IS_PURE_PYTHON, reason="it cannot hold a field called DESCRIPTOR")
def test_awkward_names_work_on_this_runtime(tmp_path):
    from tests.any_schema import harness

    for folder in (SCHEMAS / "awkward").glob("[fp]*"):
        shutil.copytree(folder, tmp_path / "protos", dirs_exist_ok=True)
    assert (
        harness.from_sources(tmp_path / "protos", tmp_path / "names_pb").exercise() > 99
    )
    from names_pb.field_runtime_methods import Catalogue, Switchboard

    board = Switchboard.from_json('{"Clear": true, "ListFields": ["a"], "jack": 1}')
    assert board.to_dict() == {"Clear": True, "ListFields": ["a"], "jack": 1}
    assert Catalogue(DESCRIPTOR_="d").to_json(indent=None) == '{"DESCRIPTOR": "d"}'
