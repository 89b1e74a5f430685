"""Each row of the overlay rules, from a message and from a file."""

from datetime import timedelta

import pytest
from extras_pb import protobuilders as extras
from extras_pb.demo.extras import Login
from job_pb.demo.job import GitSource, Gpu, Job, Resources, Runtime, Volume
from job_pb.google.protobuf import Any
from job_pb.protobuilders import overlay, save
from kinds_pb import protobuilders as kinds
from kinds_pb.kinds import Fleet, Ship, WellKnown

BASE = Job(
    name="base",
    replicas=3,
    preemptible=True,
    seed=1,
    args=["a", "b"],
    runtime=Runtime(zone="z", resources=Resources(cpus=2)),
    mounts={"d": Volume(path="/d"), "e": Volume(path="/e")},
    ports={"http": 80},
    image="i",
    timeout=timedelta(milliseconds=250),
    max_retries=5,
    typed_config=Gpu(model="a100", count=1),
    metadata={"a": {"b": 1, "c": [1, 2]}, "d": 2},
)


@pytest.mark.parametrize(
    "patch, changes",
    [
        (Job(), {}),
        (Job(replicas=4, seed=0), {"replicas": 4, "seed": 0}),
        (Job(timeout=timedelta(seconds=2)), {"timeout": timedelta(seconds=2)}),
        (Job(max_retries=0), {"max_retries": 0}),
        (Job(args=["c"]), {"args": ["c"]}),
        (Job(git=GitSource()), {"git": GitSource()}),
        (Job(ports={"ssh": 22}), {"ports": {"http": 80, "ssh": 22}}),
        (Job(runtime=Runtime(zone="y")), {"runtime": BASE.runtime.replace(zone="y")}),
        (
            Job(mounts={"d": Volume(read_only=True)}),
            {"mounts": {**BASE.mounts, "d": Volume(path="/d", read_only=True)}},
        ),
        (Job(typed_config=Gpu(count=8)), {"typed_config": Gpu(model="a100", count=8)}),
        (Job(typed_config=Volume()), {"typed_config": Volume()}),
        (
            Job(metadata={"a": {"c": [3]}, "d": {"x": 1}}),
            {"metadata": {"a": {"b": 1, "c": [3]}, "d": {"x": 1}}},
        ),
    ],
)
@pytest.mark.parametrize("suffix", [None, "txtpb", "yaml", "json", "binpb"])
def test_the_rules(patch, changes, suffix, tmp_path):
    if suffix:
        save(patch, patch := tmp_path / f"patch.{suffix}")
    assert overlay(BASE, patch) == BASE.replace(**changes)


@pytest.mark.parametrize(
    "name, text, changes",
    [
        (
            "a.yaml",
            "replicas: 0\npreemptible: false",
            {"replicas": 0, "preemptible": False},
        ),
        ("a.txtpb", "replicas: 0 args: []", {"replicas": 0, "args": []}),
        ("a.json", '{"args": [], "seed": null}', {"args": [], "seed": None}),
        ("a.yaml", "runtime: ~\ngit: null\nmounts: {}", {"runtime": None}),
        ("a.yaml", "ports: {http: null, ftp: null}", {"ports": {}}),
        ("a.yaml", "mounts:\n  d: null\n", {"mounts": {"e": Volume(path="/e")}}),
        (
            "a.yaml",
            "metadata: {a: {b: null}, d: ~}",
            {"metadata": {"a": {"c": [1, 2]}}},
        ),
        (
            "a.yaml",
            "typed_config: {'@type': type.googleapis.com/demo.job.Gpu, count: 0}",
            {"typed_config": Gpu(model="a100")},
        ),
        (
            "a.txtpb",
            "typed_config { [type.googleapis.com/demo.job.Gpu] { model: '' } }",
            {"typed_config": Gpu(count=1)},
        ),
        (
            "a.txtpb",
            r"typed_config { type_url: 'x/demo.job.Gpu' value: '\020\002' }",
            {"typed_config": Gpu(model="a100", count=2)},
        ),
        ("a.yaml", "", {}),
    ],
)
def test_what_a_file_writes_counts(name, text, changes, tmp_path):
    (tmp_path / name).write_text(text)
    assert overlay(BASE, str(tmp_path / name)) == BASE.replace(**changes)


def fleet(names, size=0):
    return Fleet(ships=[Ship(name=name.strip(), size=size) for name in names])


@pytest.mark.parametrize(
    "base, patch, expected",
    [
        ("abc", "b", "aBc"),
        ("abc", "x", "abcX"),
        ("abc", "xyb", "aXYBc"),
        ("abc", "xcyaz", "YAbXCZ"),
        ("aab", "b", "aaB"),
        ("a c", "xx", "XX"),
        ("aac", "b ", "B "),
        ("abc", "", "abc"),
    ],
)
def test_named_lists(base, patch, expected):
    ships = kinds.overlay(fleet(base), fleet(patch, size=1)).ships
    assert (
        "".join(s.name.upper() or " " if s.size else s.name for s in ships) == expected
    )


def test_a_name_that_the_base_has_twice():
    with pytest.raises(ValueError, match="ships: the base has 2 elements named 'a'"):
        kinds.overlay(fleet("aab"), fleet("a"))


def test_values_and_wrappers():
    base = WellKnown(bool_value=True, value={"a": 1}, list_value=[1, 2])
    patch = WellKnown(bool_value=False, value={"b": None}, list_value=[])
    assert kinds.overlay(base, patch) == patch.replace(value={"a": 1, "b": None})
    assert kinds.overlay(base, WellKnown(value=3)).value.to_python() == 3


def test_an_any_that_is_unknown_is_replaced_and_one_unchanged_keeps_its_bytes():
    one, two = (Any(type_url="x/no.Such", value=v) for v in (b"\x08\x01", b"\x10\x01"))
    assert overlay(Job(typed_config=one), Job(typed_config=two)).typed_config == two
    odd = Job(typed_config=Any(type_url="x/demo.job.Gpu", value=b"\x10\x01\x0a\x01m"))
    assert overlay(odd, Job(typed_config=Gpu(count=1))) == odd


def test_required_fields_are_checked_in_the_result(tmp_path):
    (patch := tmp_path / "a.yaml").write_text("password: p")
    assert extras.overlay(Login(user="u"), patch) == Login(user="u", password="p")
    patch.write_text("user: null")
    with pytest.raises(extras.UninitializedError, match=r"a\.yaml: .*user"):
        extras.overlay(Login(user="u"), patch)


def test_another_class_is_refused():
    with pytest.raises(TypeError, match="expected a second Job, got Gpu"):
        overlay(BASE, Gpu())


def test_a_second_overlay_does_not_repeat_unknown_fields():
    patch = Job.from_bytes(b"\xf8\x01\x01")
    once = overlay(BASE, patch)
    assert once != BASE and overlay(once, patch) == once
