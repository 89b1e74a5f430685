"""What was written against a release, or stored with it, works today."""

import inspect
import re
import shutil
import sys
import tarfile
from pathlib import Path

import pytest

from tests.promises.test_surface import LIST
from tests.support import ROOT, SCHEMAS, generate, read_tree, run, succeed, write_files

RELEASES = ["c5dee64", "441e318"]
SUFFIXES = ["txtpb", "json", "yaml", "binpb", "py"]

VALUES = """
import pickle
from datetime import UTC, datetime, timedelta
from pathlib import Path
from generated import protobuilders as pb
from generated.demo.extras import Login
from generated.demo.job import Gpu, Job, Priority, Volume
from generated.kinds import Machine, Part, addons

job = Job(
    name="é\\n", seed=0, token=b"\\xff", priority=Priority(9), args=["no", "1"],
    mounts={"d": Volume(path="/d")}, image="", timeout=timedelta(seconds=1.5),
    start_at=datetime(2024, 1, 5, tzinfo=UTC), typed_config=Gpu(memory_fraction=0.1),
    max_retries=0, metadata={"a": [1, None, {"b": 1.5}]},
)
machine = pb.set_extension(Machine(main=Part(serial="s")).to_builder(), addons.age, 3).build()
values = [
    job, machine, Job(), Login(user="u"), Login.Builder().build_partial(), Priority(9),
    Job.Restart.RESTART_NEVER, Job.Builder, pb.diff(job, Job()), pb.DecodeError("x").args,
]
"""
STORE = f"""{VALUES}
for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
    data = pickle.dumps([values, job.to_builder()], protocol)
    Path(f"{{protocol}}.pickle").write_bytes(data)
for suffix in {SUFFIXES[:-1]}:
    pb.save(job, f"job.{{suffix}}")
Path("job.py").write_text(pb.to_source(job), "utf-8")
"""
OPEN = f"""{VALUES}
for path in Path().glob("*.pickle"):
    opened, builder = pickle.loads(path.read_bytes())
    assert opened == values and builder.set_seed(0).build() == job
    assert list(map(repr, opened)) == list(map(repr, values))
for suffix in {SUFFIXES[:-1]}:
    assert pb.load(Job, f"job.{{suffix}}") == job
    pb.save(job, f"again.{{suffix}}")
    assert Path(f"again.{{suffix}}").read_bytes() == Path(f"job.{{suffix}}").read_bytes()
from job import config
assert config == job and pb.to_source(job) == Path("job.py").read_text("utf-8")
print(len([*Path().glob("*.pickle")]))
"""
INPUTS = [SCHEMAS / name for name in ("job", "extras", "kinds")]
JOB = "--type", "generated.demo.job.Job"


@pytest.fixture(scope="module", params=RELEASES)
def release(request, tmp_path_factory):
    """Runs Python with that release's source in place of today's."""
    folder = tmp_path_factory.mktemp("release")
    succeed("git", "archive", "-o", folder / "it.tar", request.param, cwd=ROOT)
    with tarfile.open(folder / "it.tar") as archive:
        archive.extractall(folder, filter="data")

    def python(*arguments, cwd):
        path = f"{folder}:{cwd}"
        return run(sys.executable, "-P", *arguments, cwd=cwd, env={"PYTHONPATH": path})

    shutil.rmtree(folder / "generated")
    python.folder = folder
    return python


def today(*arguments, cwd):
    return run(sys.executable, "-m", "generator.config", *arguments, cwd=cwd)


@pytest.fixture(scope="module")
def project(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    for arguments in (["-m", "generator", *INPUTS], ["-c", STORE]):
        assert (
            result := release(*arguments, cwd=folder)
        ).returncode == 0, result.stderr
    files = {
        "generated/mine.txt": "kept",
    }
    return write_files(folder, files)


def test_all_that_was_stored_opens_after_regenerating(project, tmp_path):
    copy = shutil.copytree(project, tmp_path / "copy")
    generate(*INPUTS, out=copy / "generated")
    fresh = read_tree(generate(*INPUTS, out=tmp_path / "generated"))
    assert read_tree(copy / "generated") == {**fresh, "mine.txt": b"kept"}
    assert succeed(sys.executable, "-c", OPEN, cwd=copy) == "6\n"
    for suffix in SUFFIXES:
        result = today(
            "convert", "job.binpb", "-o", f"job.{suffix}", "--check", *JOB, cwd=copy
        )
        assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["check", "job.txtpb", "job.yaml"],
        ["check", "job.py"],
        ["get", "job.txtpb", "name"],
        ["set", "job.json", "name=x", *JOB],
        ["schema", *JOB, "-o", "schema.json"],
    ],
    ids=" ".join,
)
def test_a_command_says_to_regenerate_its_package(project, arguments):
    before, result = read_tree(project), today(*arguments, cwd=project)
    (line,) = (result.stdout + result.stderr).splitlines()
    assert result.returncode == 1 and "run `protobuilders` again" in line
    after = read_tree(project)
    assert {name: after[name] for name in after if ".mypy_cache" not in name} == {
        name: before[name] for name in before if ".mypy_cache" not in name
    }


def test_a_built_folder_stays_current(release, project, tmp_path):
    if not (release.folder / "generator/config/commands/build.py").exists():
        pytest.skip("that release had no `build`")
    copy = shutil.copytree(project, tmp_path / "copy")
    names = [f"a.{suffix}" for suffix in SUFFIXES[:-1]]
    fleet = f"from job import config\nconfigs = dict.fromkeys({names}, config)\n"
    build = "build", write_files(copy, {"fleet.py": fleet}) / "fleet.py", "--out", "out"
    assert release("-m", "generator.config", *build, cwd=copy).returncode == 0
    generate(*INPUTS, out=copy / "generated")
    assert today(*build, "--check", cwd=copy).stdout == "out is up to date (4 files).\n"


def parameters(line):
    text = line[line.index("(") :]
    return list(inspect.signature(eval(f"lambda {text[1:-1]}: 0")).parameters.values())


def test_its_public_names_and_calls_are_still_listed(release, project):
    script = Path(LIST).with_name("surface.py")
    then = release(script, "generated", cwd=project).stdout.splitlines()
    now = {line.partition("(")[0]: line for line in LIST.read_text().splitlines()}
    # This project's other schemas add well-known types that the list leaves out.
    then = [
        line
        for line in then
        if not re.match(r"google\.protobuf\.(?!Any|Duration|Struct)", line)
    ]
    assert len(then) > 400
    for line in then:
        name = line.partition("(")[0]
        assert name in now
        if "(" in line and "**" not in line:
            old, new = parameters(line), parameters(now[name])
            assert new[: len(old)] == old or [p for p in new if p in old] == old, name
            assert all(p.default is not p.empty for p in new if p not in old), name
