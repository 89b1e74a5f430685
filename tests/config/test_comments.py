"""Comments go from one format to another, beside the same field."""

import io
import tokenize

import black
import pytest
from job_pb.demo.job import Job
from job_pb.protobuilders._files.decode import read
from job_pb.protobuilders._tools.comments import commented, comments_of
from job_pb.protobuilders._tools.source import commented_source
from kinds_pb.kinds import WellKnown
from kinds_pb.protobuilders._files.decode import read as read_kinds
from kinds_pb.protobuilders._tools.comments import comments_of as kinds_comments_of

YAML = """\
# Header

# above
name: a  # beside
replicas: 0  # a zero
args:  # the list
# first
- a  # one
- b
# - c
mounts:
  data:  # an entry
    path: /d  # in an entry
timeout: 5s  # one value
typed_config:
  "@type": a/demo.job.Gpu
  model: m  # in an Any
metadata:
  k: 1  # in a Struct
"""
TEXT = """\
# Header

# above
name: "a"  # beside
replicas: 0  # a zero
# the list
# first
args: "a"  # one
args: "b"
# - c
mounts {  # an entry
  key: "data"
  value {
    path: "/d"  # in an entry
  }
}
timeout {  # one value
  seconds: 5
}
typed_config {
  [a/demo.job.Gpu] {
    model: "m"  # in an Any
  }
}
metadata {
  fields {  # in a Struct
    key: "k"
    value {
      number_value: 1.0
    }
  }
}
"""
PYTHON = """\
# Header

from datetime import timedelta

from job_pb.demo.job import Gpu, Job, Volume

config = Job(
    # above
    name="a",  # beside
    replicas=0,  # a zero
    args=[  # the list
        # first
        "a",  # one
        "b",
    ],
    # - c
    mounts={
        "data": Volume(  # an entry
            path="/d",  # in an entry
        ),
    },
    timeout=timedelta(seconds=5),  # one value
    typed_config=Gpu(
        model="m",  # in an Any
    ),
    metadata={
        "k": 1,  # in a Struct
    },
)
"""
HEADER = "# proto-file: demo/job/job.proto\n# proto-message: demo.job.Job\n\n"


def convert(text, source, target):
    reading = read(Job.DESCRIPTOR, text, source, "")
    if target == "python":
        return commented_source(reading.raw, comments_of(reading))
    data, left = commented(reading.raw, target, comments_of(reading))
    return data.decode().removeprefix(HEADER), left


def test_yaml_to_text():
    assert convert(YAML, "yaml", "text") == (TEXT, [])


def test_text_to_yaml():
    expected = YAML.replace("args:  # the list\n", "args:\n# the list\n")
    expected = expected.replace("# - c\nmounts:\n", "mounts:\n  # - c\n")
    assert convert(HEADER + TEXT, "text", "yaml") == (expected, [])


def test_yaml_to_python():
    text = YAML.replace("a/demo", "type.googleapis.com/demo")
    assert convert(text, "yaml", "python") == (PYTHON, [])
    assert black.format_str(PYTHON, mode=black.Mode()) == PYTHON


def test_the_parts_of_a_duration_are_the_duration():
    text, left = convert("timeout {\n  seconds: 5  # short\n}\n", "text", "yaml")
    assert (text, left) == ("timeout: 5s  # short\n", [])


@pytest.mark.parametrize("target", ["text", "yaml", "python"])
def test_a_comment_without_a_place_is_named(target):
    text, left = convert("name: a\nruntime: null  # soon\n", "yaml", target)
    assert "soon" not in text
    assert [(remark.text, remark.place) for remark in left] == [("# soon", (2, 16))]


def test_comments_follow_their_elements():
    reading = read(Job.DESCRIPTOR, "args:\n- a  # A\n- b  # B\n", "yaml", "")
    changed = read(Job.DESCRIPTOR, "args: [b, c]", "yaml", "").raw
    data, left = commented(changed, "yaml", comments_of(reading, changed))
    assert data.decode() == f"{HEADER}args:\n- b  # B\n- c\n"
    assert [remark.text for remark in left] == ["# A"]


def test_comments_follow_a_list_that_was_one_mapping():
    reading = read(Job.DESCRIPTOR, "volumes:\n  path: b  # B\n", "yaml", "")
    changed = read(Job.DESCRIPTOR, "volumes: [{path: a}, {path: b}]", "yaml", "").raw
    assert [str(r.path) for r in comments_of(reading, changed)] == ["volumes[1].path"]


def test_no_comment_is_an_instruction_in_python():
    text = (
        "# -*- coding: latin-1 -*-\n\n# mypy: ignore-errors\n# fmt: off\n"
        'name: "é"  # type: ignore\n#type: STATIC\nreplicas: 1  # a # noqa; fmt: skip\n'
    )
    source, _ = convert(text, "text", "python")
    assert tokenize.detect_encoding(io.BytesIO(source.encode()).readline)[0] == "utf-8"
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    assert [token.string for token in tokens if token.type == tokenize.COMMENT] == [
        *["#", "#", "# -*- coding: latin-1 -*-"],
        *["# > mypy: ignore-errors", "# > fmt: off", "# > type: ignore"],
        *["# > type: STATIC", "# a # > noqa; > fmt: skip"],
    ]


@pytest.mark.parametrize("target", ["yaml", "python"])
def test_a_comment_cannot_end_its_line(target):
    text, _ = convert('name: "a"  # b\u2028c\x85seed: 1\x0c\x00\n', "text", target)
    assert r"# b\u2028c\x85seed: 1\x0c\x00" in text


def test_the_paths_of_a_mask_are_the_mask():
    text = 'field_mask {\n  paths: "a"  # why\n}\n'
    reading = read_kinds(WellKnown.DESCRIPTOR, text, "text", "")
    assert [str(remark.path) for remark in kinds_comments_of(reading)] == ["field_mask"]
