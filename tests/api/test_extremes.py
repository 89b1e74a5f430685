"""Very deep and very large messages, forks, and slow streams."""

import io
import os
import sys
import tracemalloc

import pytest
from extras_pb import protobuilders as pb
from extras_pb.demo.extras import Node, Samples
from google.protobuf import duration_pb2
from job_pb.demo.job import Job, Runtime
from job_pb.google.protobuf import Any, Value
from kinds_pb.kinds import Colour, Machine, Part, Tree
from kinds_pb.protobuilders import get_path

from tests.official import IS_PURE_PYTHON
from tests.support import packages_folder, succeed

DEEP = 120 if IS_PURE_PYTHON else 2000


def chain(levels, label="end"):
    builder = root = Node.Builder()
    for _ in range(levels):
        builder = builder.child_builder()
    builder.set_label(label)
    return root.build()


def test_deep_messages_work():
    one, other = chain(DEEP), Node(label="end")
    for _ in range(110):
        other = Node(child=other)
    assert other == chain(110)
    other = Node(child=chain(DEEP - 1))
    assert (
        one == other and hash(one) == hash(other) and one.to_bytes() == other.to_bytes()
    )
    assert repr(one) == "Node(child=" * DEEP + "Node(label='end')" + ")" * DEEP
    (change,) = pb.diff(one, chain(DEEP, "new"))
    assert change.path == "child." * DEEP + "label"
    assert pb.get_path(one, change.path) == "end"
    for use in (str, Node.to_json, pb.to_source, lambda m: pb.overlay(m, m)):
        try:
            assert use(one)
        except ValueError as error:
            assert "nested" in str(error)


@pytest.mark.skipif(IS_PURE_PYTHON, reason="it stops at a smaller depth")
def test_maps_nest_as_deep_as_fields():
    builder = root = Tree.Builder()
    for _ in range(DEEP):
        builder = builder.named_builder("k")
    assert root.build() == root.build() and root.build().byte_size() > 7 * DEEP


def test_no_way_leads_to_a_depth_that_would_crash():
    def doubled(node):
        builder = root = node.to_builder()
        while builder.has_child():
            builder = builder.child_builder()
        return builder.set_child(node) and root.build()

    ways = [
        lambda: chain(200_000),
        lambda: Node(child=doubled(chain(2 * DEEP))),
        lambda: Node.Builder().child_builder().copy_from(doubled(chain(2 * DEEP))),
        lambda: pb.set_path(Node.Builder(), "child." * 200_000 + "label", "x"),
    ]
    for way in ways:
        with pytest.raises(ValueError, match="nested at most"):
            way()


@pytest.mark.skipif(IS_PURE_PYTHON, reason="it stops at a smaller depth")
def test_data_too_deep_for_python():
    builder = root = Value.Builder()
    for _ in range(1000):
        builder = builder.list_value_builder().add_values_builder()
    with pytest.raises(ValueError, match="too deep"):
        root.build().to_python()


@pytest.mark.parametrize(
    "make",
    [
        lambda n: Samples(values=[0.5] * n),
        lambda n: Samples(values=[0.5] * n).to_builder(),
        lambda n: [Samples(values=[0.5] * n)],
        lambda n: b"x" * n,
        lambda n: dict.fromkeys(range(n)),
        lambda n: set(range(n)),
    ],
)
def test_an_errors_cost_does_not_grow_with_the_value(make):
    def refuse(value):
        tracemalloc.start()
        with pytest.raises(TypeError, match="expected Runtime or its builder") as error:
            Job(runtime=value)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return len(str(error.value)), peak

    refuse(make(10))
    length, memory = refuse(make(50_000))
    assert length < 250 and memory < 40_000


@pytest.mark.parametrize(
    "mistake",
    [
        lambda n: Any(type_url="x" * n).unpack(Job),
        lambda n: Machine(spares=[Part.Builder()] * n),
        lambda n: get_path(Tree(named={"x" * n: Tree()}), 'named["y"]'),
        lambda n: get_path(Tree(), f"named[{'x' * n}]"),
        lambda n: get_path(Tree(), "named[" + " " * n),
    ],
)
def test_an_errors_length_does_not_grow_with_the_value(mistake):
    with pytest.raises((TypeError, ValueError)) as error:
        mistake(5000)
    assert len(str(error.value)) < 2500


def test_a_message_of_another_package_names_both():
    with pytest.raises(
        TypeError, match=r"got Tree\(count=1\) of the package kinds_pb, not of job_pb"
    ):
        Job(runtime=Tree(count=1))
    with pytest.raises(TypeError, match="RED of the package kinds_pb, not of job_pb"):
        Job(priority=Colour.RED)
    with pytest.raises(TypeError, match="of a _pb2 module, which from_pb2 converts"):
        Job(timeout=duration_pb2.Duration())


class Trickle(io.RawIOBase):
    def __init__(self, room):
        self.data, self.room = b"", room

    def write(self, data):
        taken = bytes(data[: min(3, self.room - len(self.data))])
        self.data += taken
        return len(taken) or None


def test_a_raw_stream_gets_all_of_a_message():
    job = Job(runtime=Runtime(zone="z" * 200))
    job.write_delimited(stream := Trickle(1000))
    assert Job.read_delimited(io.BytesIO(stream.data)) == job
    with pytest.raises(BlockingIOError, match="only 10 of"):
        job.write_delimited(Trickle(10))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("stall_at", ["_schema", "._job"])
def test_a_fork_while_another_thread_first_uses_a_type(stall_at):
    script = f"""
import os, signal, sys, threading, time
import job_pb.demo.job as package
inside = threading.Event()
def stall(frame, event, argument):
    if {stall_at!r} in frame.f_globals.get("__name__", "") and not inside.is_set():
        inside.set()
        time.sleep(0.2)
threading.settrace(stall)
threading.Thread(target=lambda: package.Job(max_retries=1)).start()
assert inside.wait(20)
if not os.fork():
    signal.alarm(20)
    os._exit(package.Job(max_retries=7).max_retries.value)
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""
    assert (
        succeed(sys.executable, "-Wignore", "-c", script, cwd=packages_folder())
        == "7\n"
    )
