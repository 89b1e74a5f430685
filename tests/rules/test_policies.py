"""`@policy`, and the policies of the TensorFlow example."""

from datetime import timedelta

import pytest
from job_pb import protobuilders as pb
from job_pb.demo.job import Gpu, Job, Volume
from job_pb.google.protobuf import Duration


@pb.policy(Volume)
def paths_are_absolute(volume):
    if not volume.path.startswith("/"):
        yield pb.Violation("path", f"{volume.path!r} is relative")


@pb.policy(Duration)
def no_negative_time(duration):
    return [pb.Violation("", "is negative", "time.sign")] * (duration.seconds < 0)


POLICIES = [paths_are_absolute, no_negative_time]
JOB = Job(
    volumes=[Volume(path="/a"), Volume(path="b")],
    mounts={"data": Volume(path="c")},
    typed_config=Job(volumes=[Volume(path="d")], timeout=timedelta(seconds=-1)),
)


def test_a_policy_runs_on_each_message_of_its_type():
    found = pb.violations(JOB, policies=POLICIES)
    assert sorted(map(str, found)) == [
        "mounts[\"data\"].path: 'c' is relative [paths_are_absolute]",
        "typed_config.timeout: is negative [time.sign]",
        "typed_config.volumes[0].path: 'd' is relative [paths_are_absolute]",
        "volumes[1].path: 'b' is relative [paths_are_absolute]",
    ]
    assert {"b", "c", "d"} < {pb.get_path(JOB, violation.path) for violation in found}
    assert pb.violations(JOB, policies=POLICIES * 2) == found
    assert pb.violations(JOB) == []
    with pytest.raises(pb.ValidationError, match="^path: '' is relative"):
        pb.validate(Volume(), policies=iter(POLICIES))


def test_allow_takes_a_policys_name():
    found = pb.violations(JOB, policies=POLICIES, allow=["paths_are_absolute"])
    assert [violation.rule for violation in found] == ["time.sign"]
    with pytest.raises(ValueError, match="did you mean 'no_negative_time'"):
        pb.violations(JOB, policies=POLICIES, allow=["no_negative_times"])


@pytest.mark.parametrize(
    "function, error, text",
    [
        (lambda gpu: 1 / 0, ZeroDivisionError, "division"),
        (lambda gpu: None, TypeError, "yield Violations, got None"),
        (lambda gpu: ["too many"], TypeError, "yield Violations, got str"),
        (lambda gpu: pb.Violation("", "x"), TypeError, "yield Violations"),
        (lambda gpu: [pb.Violation("a b", "x")], ValueError, "is not a path"),
    ],
)
def test_a_faulty_policy_is_named(function, error, text):
    with pytest.raises(error, match=text) as caught:
        pb.violations(Job(typed_config=Gpu()), policies=[pb.policy(Gpu)(function)])
    assert caught.value.__notes__ == ["in the policy <lambda>, on typed_config"]


def test_misuse():
    with pytest.raises(TypeError, match=r"as in @policy\(Job\)"):
        pb.policy(lambda job: [])
    with pytest.raises(TypeError, match="made by @policy"):
        pb.violations(JOB, policies=[lambda job: []])
    with pytest.raises(TypeError, match="policies: expected a list"):
        pb.violations(JOB, policies=paths_are_absolute)


def test_a_policy_cannot_quote_a_redacted_value(pb, edge):
    @pb.policy(edge.Login)
    def quotes(login):
        yield pb.Violation("password", f"{login.user}: {login.password!r} is weak")
        for key, leaf in login.tokens.items():
            yield pb.Violation(f'tokens["{key}"].n', f"{key} is {leaf.n} of 170")

    login = edge.Login(user="ann", password="a\\b\n", tokens={"t0k": edge.Leaf(n=7)})
    assert [
        str(v) for v in pb.violations(edge.Box(content=login), policies=[quotes])
    ] == [
        "content.password: ann: '<redacted>' is weak [quotes]",
        "content.tokens: <redacted> is <redacted> of 170 [quotes]",
    ]
