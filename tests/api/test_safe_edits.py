"""An edit of a builder takes effect or is refused. It is never lost, nor half done."""

import copy
import pickle
import typing

import pytest
from extras_pb.demo.extras import Login, Node, Samples
from extras_pb.protobuilders import UninitializedError
from google.protobuf import __version__, any_pb2, duration_pb2
from job_pb import protobuilders as pb
from job_pb.demo.job import GitSource, Job, Runtime, Volume
from job_pb.google.protobuf import Any
from kinds_pb.google import protobuf as other
from kinds_pb.kinds import Tree


def test_each_yielded_builder_is_a_snapshot():
    def volumes():
        builder = Volume.Builder()
        return (builder.set_path(path) for path in "abc")

    for job in (
        Job(volumes=volumes()),
        Job().replace(volumes=volumes()),
        Job.Builder().set_volumes(volumes()),
        Job.Builder().add_all_volumes(volumes()),
        pb.set_path(Job.Builder(), "volumes", volumes()),
    ):
        assert [volume.path for volume in job.volumes] == ["a", "b", "c"]


def detached(runtime):
    resources = runtime.resources_builder()
    runtime.clear_resources()
    return resources.set_cpus(1)


@pytest.mark.parametrize(
    "fn",
    [
        lambda r: r.clone().set_zone("z"),
        lambda r: r.resources.to_builder().set_cpus(1),
        lambda r: Runtime.Builder(),
        lambda r: r.set_zone("z").build(),
        detached,
    ],
)
def test_an_edit_that_would_be_lost_is_refused(fn):
    builder = Job.Builder()
    with pytest.raises(TypeError, match="demo.job.Job.runtime: expected the function"):
        builder.edit_runtime(fn)
    assert builder.build() == Job()


def test_an_edit_may_return_a_builder_below_its_own():
    builder = Job.Builder()
    builder.edit_runtime(lambda r: r.resources_builder().gpu_builder().set_count(2))
    assert builder.runtime.resources.gpu.count == 2


@pytest.mark.parametrize("fn", [lambda b: GitSource(), lambda b: 1 / 0])
def test_a_failed_edit_leaves_the_oneof_and_the_map(fn):
    job = Job(image="keep", mounts={"old": Volume(path="/old")})
    builder = job.to_builder()
    for edit in (
        lambda: builder.edit_git(fn),
        lambda: builder.edit_mounts("new", fn),
        lambda: builder.edit_mounts("old", fn),
    ):
        with pytest.raises((TypeError, ZeroDivisionError)):
            edit()
        assert builder.build() == job


def test_a_pickle_that_could_not_be_loaded_is_not_made():
    def nested(levels):
        return {"a": nested(levels - 1)} if levels else {}

    job = Job(metadata=nested(30))
    assert pickle.loads(pickle.dumps(job)) == job
    for deep in (job := Job(metadata=nested(34)), job.to_builder()):
        with pytest.raises(ValueError, match="nested more than 100 deep"):
            pickle.dumps(deep)


@pytest.mark.parametrize(
    "make",
    [Job, Job.Builder().build, lambda: Job.from_bytes(b""), Job.default_instance],
)
def test_setstate_cannot_change_a_message(make):
    job = make()
    with pytest.raises(TypeError, match="immutable"):
        job.__setstate__((Job(name="x").to_bytes(),))
    assert type(job) is Job and job.name == ""


def test_a_map_can_be_copied_and_pickled():
    job = Job(ports={"b": 2, "a": 1}, mounts={"d": Volume(path="/d")})
    for mapping in (job.ports, job.mounts, job.to_builder().ports):
        for again in (pickle.loads(pickle.dumps(mapping)), copy.deepcopy(mapping)):
            assert again == mapping == again and list(again) == list(mapping)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_deep_builder_can_be_copied(duplicate):
    builder = innermost = Node.Builder()
    for _ in range(150):
        innermost = innermost.child_builder()
    again = duplicate(builder)
    assert again.build() == builder.build()
    innermost.set_label("changed")
    assert again.build() != builder.build()


@pytest.mark.skipif(int(__version__.split(".")[0]) < 7, reason="upb gives no cause")
def test_a_binary_that_is_too_deep_says_so():
    node = Node()
    for _ in range(101):
        node = Node(child=node)
    with pytest.raises(
        ValueError, match="Node: messages are nested more than 100 deep"
    ):
        Node.from_bytes(node.to_bytes())


def test_an_any_packs_a_message_of_any_package():
    official, packed = duration_pb2.Duration(seconds=3), any_pb2.Any()
    packed.Pack(official)
    for given in (official, packed, other.Any.from_pb2(packed)):
        held = Job(typed_config=given).typed_config
        assert held.to_pb2(any_pb2.Any) == packed
        assert held.unpack(duration_pb2.Duration) == official
    samples = Samples(count=1)
    for held in (
        Any.pack(samples),
        Job(typed_config=samples.to_builder()).typed_config,
    ):
        assert held.unpack(Samples) == samples and not held.holds(Tree)
    with pytest.raises((UninitializedError, pb.UninitializedError)):
        Job(typed_config=Login.Builder().build_partial())


def test_get_type_hints_works_on_every_public_callable():
    from job_pb.demo import job
    from job_pb.google import protobuf
    from job_pb.protobuilders import rpc

    try:
        import grpc  # noqa: F401
    except ImportError:
        found = [Job, Job.Builder]
    else:
        found = [getattr(m, name) for m in (job, rpc) for name in m.__all__]
    found += [getattr(m, name) for m in (pb, protobuf) for name in m.__all__]
    for value in found:
        if isinstance(value, property):
            found += [value.fget] * hasattr(value.fget, "__code__")
        elif isinstance(value, type) and value.__module__.startswith("job_pb"):
            typing.get_type_hints(value)
            names = [
                name for name in dir(value) if name[0] != "_" or name == "__init__"
            ]
            members = (getattr(value, name) for name in names)
            found += [member for member in members if not isinstance(member, type)]
            found += [value.Builder] if "Builder" in vars(value) else []
        elif hasattr(value, "__code__") or hasattr(value, "__func__"):
            typing.get_type_hints(value)
    assert len(found) > 1000
    hints = typing.get_type_hints(Job.timeout.fget)
    assert hints == {"return": protobuf.Duration}
