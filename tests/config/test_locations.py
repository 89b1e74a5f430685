"""What overlays, edits and `check` learn from a file, beyond its message."""

import pytest
from job_pb.demo.job import Job
from job_pb.protobuilders import DecodeError
from job_pb.protobuilders._files.decode import read, read_value
from job_pb.protobuilders._files.encode import encode
from job_pb.protobuilders._reflect.fields import members_of
from job_pb.protobuilders._reflect.path import Path

FIELDS = members_of(Job.DESCRIPTOR).by_step
FILES = {
    "text": """\
replicas: 0
args: "a" args: ["b"]
mounts { key: "k" value { path: "p" } }
typed_config { [a.b/demo.job.Gpu] { count: 2 } }
metadata { fields { key: "m" value { list_value { values { number_value: 3 } } } } }
""",
    "json": """\
{"replicas": 0,
"args": ["a",    "b"],
"mounts": {"k": {         "path": "p"}},
"typedConfig": {                    "count": 2, "@type": "a.b/demo.job.Gpu"},
"metadata": {"m": [                               3]}}
""",
    "yaml": """\
replicas: 0
args: [a,        b]
mounts: {k: {             path: p}}
typed_config: {                     count: 2, "@type": a.b/demo.job.Gpu}
metadata: {m: [                                   3]}
""",
}


@pytest.mark.parametrize("format", FILES)
def test_each_path_has_its_value_and_place(format):
    reading = read(Job.DESCRIPTOR, FILES[format], format, "c")
    for text, value, place in [
        ("args[1]", "b", (2, 18)),
        ('mounts["k"].path', "p", (3, 27)),
        ("typed_config.count", "2", (4, 37)),
        ('metadata["m"][0]', "3", (5, 51)),
    ]:
        path = Path.parse(text)
        spot = reading.root.nearest(path)
        assert (spot.path, spot.node.text, reading.place(path)) == (path, value, place)
    assert reading.root.children["replicas"].node.text == "0"
    assert reading.place(Path.parse("typed_config.model")) == (4, 1)
    assert reading.place(Path.parse("runtime.zone")) == (1, 1)


def test_a_patch_tells_its_nulls():
    text = "name: ~\nargs: []\nports: {a: null, b: 0}"
    fields = read(Job.DESCRIPTOR, text, "yaml", "c", patch=True).root.children
    assert [spot.is_null for spot in fields.values()] == [True, False, False]
    assert [spot.is_null for spot in fields["ports"].children.values()] == [True, False]
    with pytest.raises(DecodeError, match="expected an integer, got null"):
        read(Job.DESCRIPTOR, text, "yaml", "c")


def test_one_element_is_read():
    path = Path.parse('ports["a"]')
    assert read_value(FIELDS["ports"], "0x10", path, element=True) == 16
    assert read_value(FIELDS["ports"], "null", path, element=True) is None
    with pytest.raises(
        DecodeError, match=r'^ports\["a"\]: expected an integer, got \'x'
    ):
        read_value(FIELDS["ports"], "x", path, element=True)


@pytest.mark.parametrize("format", ["text", "yaml"])
def test_a_header_stays_a_comment(format):
    raw = read(Job.DESCRIPTOR, "name: 'a'", "text", "c").raw
    text = encode(raw, format, header="From a\0.py\nname: 'b'").decode()
    assert text.startswith("# 'From a\\x00.py'\n# name: 'b'\n# proto-file: ")
    assert read(Job.DESCRIPTOR, text, format, "c").raw == raw
