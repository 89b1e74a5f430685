"""Comments go from one format to another, beside the same field."""

import io
import tokenize
from pathlib import Path

import black
import pytest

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

from app.pb.demo.job import Gpu, Job, Volume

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


@pytest.fixture
def convert(config):
    """Gives the converted text, and the notes about comments that were left out."""

    def convert(text, source, target, flags=""):
        line = f"convert c/in -o c/out --from {source} --to {target} --type Job {flags}"
        code, lines = config(line, {"in": text})
        assert code == 0, lines
        written = Path("c/out").read_text("utf-8").removeprefix(HEADER)
        return written, [line for line in lines if "not carried over" in line]

    return convert


def test_yaml_to_text(convert):
    assert convert(YAML, "yaml", "text") == (TEXT, [])


def test_text_to_yaml(convert):
    expected = YAML.replace("args:  # the list\n", "args:\n# the list\n")
    expected = expected.replace("# - c\nmounts:\n", "mounts:\n  # - c\n")
    assert convert(HEADER + TEXT, "text", "yaml") == (expected, [])


def test_yaml_to_python(convert):
    text = YAML.replace("a/demo", "type.googleapis.com/demo")
    assert convert(text, "yaml", "python") == (PYTHON, [])
    assert black.format_str(PYTHON, mode=black.Mode()) == PYTHON


def test_the_parts_of_a_duration_are_the_duration(convert):
    text, left = convert("timeout {\n  seconds: 5  # short\n}\n", "text", "yaml")
    assert (text, left) == ("timeout: 5s  # short\n", [])


@pytest.mark.parametrize("target", ["text", "yaml", "python"])
def test_a_comment_without_a_place_is_named(convert, target):
    text, left = convert("name: a\nruntime: null  # soon\n", "yaml", target)
    assert "soon" not in text
    assert left == ["c/in:2:16: note: this comment is not carried over: # soon"]


def test_comments_follow_their_elements(convert):
    text = "args:\n- a  # A\n- b  # B\n"
    text, (note,) = convert(text, "yaml", "yaml", "--set 'args=[b, c]'")
    assert text == "args:\n- b  # B\n- c\n" and note.endswith("# A")


def test_comments_follow_a_list_that_was_one_mapping(convert):
    flags = "--set 'volumes=[{path: a}, {path: b}]'"
    text, _ = convert("volumes:\n  path: b  # B\n", "yaml", "yaml", flags)
    assert text == "volumes:\n- path: a\n- path: b  # B\n"


def test_no_comment_is_an_instruction_in_python(convert):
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
def test_a_comment_cannot_end_its_line(convert, target):
    text, _ = convert('name: "a"  # b\u2028c\x85seed: 1\x0c\x00\n', "text", target)
    assert r"# b\u2028c\x85seed: 1\x0c\x00" in text
