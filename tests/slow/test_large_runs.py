"""Runs that are big enough for worker processes, and inputs of unusual shape."""

import os
import pty
import random
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from google.protobuf import descriptor_pool
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from generator.cli import main
from tests.cli.helpers import imported, make_set, proto3
from tests.support import SCHEMAS, read_tree, succeed, write_files

COMMAND = [sys.executable, "-m", "generator"]
on_cores = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2,
    reason="needs Linux and two cores",
)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """A set that takes some seconds to generate."""
    folder = tmp_path_factory.mktemp("large")
    fields = "".join(f"repeated string field_{n} = {n};" for n in range(1, 21))
    messages = "".join(f"message M{n} {{ {fields} }}" for n in range(10))
    files = {f"f{n}.proto": proto3(messages, f"p{n}") for n in range(40)}
    make_set(folder / "large.binpb", write_files(folder, files), *files)
    return folder / "large.binpb"


@pytest.fixture(scope="module")
def expected(large):
    """Its package, from one process."""
    one_core = "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])"
    run_after(one_core, large, cwd=large.parent)
    return read_tree(large.parent / "generated")


def run_after(prelude, *arguments, cwd):
    program = f"{prelude}\nimport sys, generator.cli; sys.exit(generator.cli.main())"
    return succeed(sys.executable, "-c", program, *arguments, cwd=cwd)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


@contextmanager
def started(*arguments, cwd, stderr=subprocess.PIPE):
    """The command, in a process group of its own as under a shell."""
    with subprocess.Popen(
        [*COMMAND, *arguments],
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=stderr,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def workers_of(process, cwd):
    """Waits until the workers have delivered something."""
    wait_for(lambda: (cwd / "generated/.protobuilders-staging").exists())
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
    assert len(children.split()) > 1
    return [int(child) for child in children.split()]


@on_cores
@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_workers_give_the_same_package(large, expected, tmp_path, method):
    prelude = f"import multiprocessing; multiprocessing.set_start_method({method!r})"
    run_after(prelude, large, cwd=tmp_path)
    assert read_tree(tmp_path / "generated") == expected


@on_cores
def test_ctrl_c(large, tmp_path):
    with started(large, cwd=tmp_path) as process:
        workers_of(process, tmp_path)
        os.killpg(process.pid, signal.SIGINT)
        # The pipes close only once every worker is gone too.
        assert process.communicate(timeout=60) == ("", "Interrupted.\n")
    assert process.returncode == 130
    assert list(tmp_path.iterdir()) == []


@on_cores
def test_a_killed_run_leaves_no_workers_and_is_repaired(large, expected, tmp_path):
    with started(large, cwd=tmp_path) as process:
        workers_of(process, tmp_path)
        process.kill()
        assert process.communicate(timeout=60) == ("", "")
    succeed(*COMMAND, large, cwd=tmp_path)
    assert read_tree(tmp_path / "generated") == expected


@on_cores
def test_a_killed_worker_is_reported(large, tmp_path):
    with started(large, cwd=tmp_path) as process:
        os.kill(workers_of(process, tmp_path)[-1], signal.SIGKILL)
        assert "a worker process ended abruptly" in process.communicate(timeout=60)[1]
    assert process.returncode == 2
    assert list(tmp_path.iterdir()) == []


@on_cores
def test_two_runs_at_once_take_turns(large, expected, tmp_path):
    with started(large, cwd=tmp_path) as a, started(large, cwd=tmp_path) as b:
        results = [a.communicate(timeout=120), b.communicate(timeout=120)]
    assert [errors for _, errors in results] == ["", ""]  # No progress in a pipe.
    assert sorted(": 0 files written" in out for out, _ in results) == [False, True]
    assert read_tree(tmp_path / "generated") == expected


def test_progress_on_a_terminal(tmp_path):
    # The run cannot end before something is written to this named pipe.
    os.mkfifo(tmp_path / "slow.binpb")
    job = make_set(tmp_path / "job.binpb", SCHEMAS / "job", "demo/job/job.proto")
    screen, terminal = pty.openpty()
    with started("slow.binpb", cwd=tmp_path, stderr=terminal) as process:
        os.close(terminal)
        shown = os.read(screen, 4096)
        (tmp_path / "slow.binpb").write_bytes(job.SerializeToString())
        with suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
        assert process.wait() == 0
    os.close(screen)
    assert re.fullmatch(rb"\rReading schemas \(\d+ s\)[^\n]*\r +\r", shown)


def test_thousands_of_files_in_one_chain_of_imports(tmp_path):
    count = 3000
    # Their names together are longer than a command line may be.
    folder = "/".join(["a-rather-long-folder-name-" * 8] * 4)
    files = {
        f"{folder}/f{n}.proto": proto3(
            f'import "{folder}/f{n + 1}.proto"; message M{n} {{ M{n + 1} next = 1; }}'
        )
        for n in range(count)
    }
    files[f"{folder}/f{count}.proto"] = proto3(f"message M{count} {{}}")
    write_files(tmp_path / "protos", files)
    output = succeed(*COMMAND, "protos", "--only=p.M0", "--no-docs", cwd=tmp_path)
    assert "from 3,001 .proto files" in output
    with imported(tmp_path / "generated") as find:
        assert find("p.M0")(next=find("p.M1")()).to_bytes() == b"\x0a\x00"


def test_a_damaged_set_gives_a_package_or_an_error(tmp_path, capfd):
    path = tmp_path / "job.binpb"
    make_set(path, SCHEMAS / "job", "demo/job/job.proto", imports=False, comments=False)
    good = path.read_bytes()
    generator = random.Random(1)
    codes = set()
    for _ in range(150):
        data = bytearray(good)
        data[generator.randrange(len(data))] ^= 1 << generator.randrange(8)
        path.write_bytes(data)
        codes.add(code := main([str(path), "--out", str(tmp_path / "generated")]))
        assert capfd.readouterr().err.startswith("error: ") == (code == 2)
    assert codes == {0, 2}


@pytest.mark.parametrize(
    "corpus_set, root",
    [
        ("tensorflow", "tensorflow.ConfigProto"),
        ("envoy", "envoy.config.bootstrap.v3.Bootstrap"),
        ("google-apis", "google.pubsub.v1.Topic"),
    ],
)
def test_only_keeps_all_that_a_real_type_reaches(corpus, tmp_path, corpus_set, root):
    path = corpus / f"{corpus_set}.binpb"
    files = FileDescriptorSet.FromString(path.read_bytes()).file
    pool = descriptor_pool.DescriptorPool()
    for file in files:
        pool.Add(file)
    output = succeed(*COMMAND, path, "--only", root, cwd=tmp_path)
    assert int(re.search(r"from (\d+)", output)[1]) < len(files) / 4

    def shape(message):
        return [(field.name, field.number, field.type) for field in message.fields]

    with imported(tmp_path / "generated") as find:
        pending = [(pool.FindMessageTypeByName(root), find(root).DESCRIPTOR)]
        seen = set()
        while pending:
            theirs, ours = pending.pop()
            if theirs and theirs.full_name not in seen:
                seen.add(theirs.full_name)
                assert shape(ours) == shape(theirs)
                pairs = zip(theirs.fields, ours.fields, strict=True)
                pending += [(a.message_type, b.message_type) for a, b in pairs]
    assert len(seen) > 10
