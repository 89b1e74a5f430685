"""Large messages: edits share what they leave alone, and printing shortens."""

import sys

import pytest
from job_pb import protobuilders as pb
from job_pb.demo.job import Gpu, Job, Priority, Volume
from job_pb.protobuilders.testing import pytest_assertrepr_compare
from kinds_pb.kinds import Tree

from tests.official import IS_PURE_PYTHON
from tests.support import succeed

SHARING = """
import resource, sys
sys.path[:] = {path!r}
from kinds_pb import protobuilders as pb
from kinds_pb.kinds import Tree, WellKnown
weights = [Tree(label="x" * 1_000_000)] * 20
tree = Tree.from_bytes(Tree(left=Tree(children=weights), right=Tree()).to_bytes())
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
builder, kept = tree.to_builder(), []
for n in range(20):
    left = builder.left_builder().set_count(n).remove_children(0).add_children(Tree())
    kept += [builder.left, left.children, builder.build(), builder.clone()]
    kept += [tree.replace(count=n), tree.replace(left=tree.left.replace(count=n))]
    kept += [pb.override(tree, {{"left.children[3].count": n}})]
    kept += [pb.edit_all(tree, Tree, lambda found: found.replace(count=n))]
    kept += [pb.get_path(builder, "left"), len(repr(kept[-1]))]
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before)
"""


@pytest.mark.skipif(
    sys.platform != "linux" or IS_PURE_PYTHON, reason="reads upb's memory"
)
def test_reads_and_edits_do_not_copy_what_they_leave_alone():
    kilobytes = int(succeed(sys.executable, "-c", SHARING.format(path=sys.path)))
    assert kilobytes < 20_000  # Twenty copies would take 400,000.


def test_builders_of_all_elements_and_removal_by_a_test():
    builder = Job(
        volumes=[Volume(path=path) for path in "abc"], args=["x", "", "y"]
    ).to_builder()
    first, second, third = builder.volumes_builders()
    builder.remove_volumes_if(lambda volume: volume.path == "b").remove_args_if(
        lambda arg: not arg
    )
    for each in first, second, third:
        each.set_path(each.path.upper())
    assert builder.build() == Job(
        volumes=[Volume(path="A"), Volume(path="C")], args=["x", "y"]
    )
    with pytest.raises(ZeroDivisionError):
        builder.remove_volumes_if(lambda volume: volume.path == "A" or 1 / 0)
    assert len(builder.volumes) == 2


def test_override_takes_a_mapping():
    job = Job(volumes=[Volume(path="/a")], typed_config=Gpu(count=1), seed=1)
    changes = {"priority": Priority.PRIORITY_LOW, "volumes[0].read_only": True}
    changes |= {"typed_config.count": 2, "seed": None, 'ports["http"]': 80}
    assert pb.override(job, changes) == Job(
        priority=Priority.PRIORITY_LOW,
        volumes=[Volume(path="/a", read_only=True)],
        typed_config=Gpu(count=2),
        ports={"http": 80},
    )
    with pytest.raises(TypeError, match="demo.job.Job.replicas: expected int, got str"):
        pb.override(job, {"replicas": "3"})


def test_a_short_repr_is_whole():
    job = Job(name="x" * 5000, args=["a"] * 500)
    assert eval(repr(job)) == job


def test_a_long_repr_says_what_it_leaves_out():
    job = Job(
        name="n" * 1000,
        token=b"t" * 1_000_000,
        args=[*map(str, range(5000))],
        ports={f"{n:03}": n for n in range(100)},
    )
    assert repr(job) == (
        f"Job(name='{'n' * 60}' <880 more characters> '{'n' * 60}',"
        f" token=b'{'t' * 60}' <999,880 more bytes> b'{'t' * 60}',"
        " args=['0', '1', '2', <4,994 more items>, '4997', '4998', '4999'],"
        " ports={'000': 0, '001': 1, '002': 2, <94 more entries>,"
        " '097': 97, '098': 98, '099': 99})"
    )
    assert len(job.to_text()) > 1_000_000 < len(pb.to_source(job))


def test_short_lists_at_many_levels_are_shortened_too():
    tree = Tree(label="leaf")
    for _ in range(7):
        tree = Tree(children=[tree] * 5)
    assert 10_000 < len(repr(tree)) < 12_000 and "more items>" in repr(tree)


def test_printed_changes_are_shortened():
    old = Job(token=b"a" * 1_000_000)
    new = Job(volumes=[Volume(path="p" * 1_000_000)], args=["a"] * 5000)
    changes = pb.diff(old, new)
    assert max(len(f"{change} {change!r}") for change in changes) < 600
    assert changes[0].old == old.token
    lines = pytest_assertrepr_compare("==", old, new)
    assert len("".join(lines)) < 11_000 and lines[-1].endswith("more differences>")
