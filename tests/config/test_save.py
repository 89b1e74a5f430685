import math
import os
from datetime import timedelta

import pytest
import yaml
from job_pb.demo.job import Gpu, Job, Priority
from job_pb.protobuilders import save
from job_pb.protobuilders._files.encode import yaml_writer
from kinds_pb import protobuilders as kinds_support
from kinds_pb.google.protobuf import Any, Duration, FieldMask, Timestamp, Value
from kinds_pb.kinds import Machine, Part, Tree, WellKnown, addons

from tests.config.random_messages import STRINGS

TEXT_FORMATS = ["c.pbtxt", "c.json", "c.yaml"]


def test_yaml_is_written_as_a_person_would(tmp_path):
    job = Job(
        name="train",
        seed=7,
        learning_rate=1e-7,
        priority=Priority.PRIORITY_HIGH,
        args=["no", "1.10", "/a b", "echo a\necho b\n"],
        ports={"b": 2, "a": 1},
        snapshot_id=2**53 + 1,
        timeout=timedelta(seconds=90),
        typed_config=Gpu(memory_fraction=0.1),
        metadata={"z": 1, "on": None},
    )
    save(job, tmp_path / "c.yml")
    assert (tmp_path / "c.yml").read_text() == """\
# proto-file: demo/job/job.proto
# proto-message: demo.job.Job

name: train
learning_rate: 1.0e-07
seed: 7
priority: PRIORITY_HIGH
args:
- "no"
- "1.10"
- /a b
- |
  echo a
  echo b
ports:
  a: 1
  b: 2
snapshot_id: "9007199254740993"
timeout: 90s
typed_config:
  "@type": type.googleapis.com/demo.job.Gpu
  memory_fraction: 0.1
metadata:
  "on": null
  z: 1
"""


def test_yaml_quotes_what_any_version_could_misread(tmp_path):
    save(Job(args=STRINGS + ["N", "0b1", "+1", "._", "12e03"]), tmp_path / "c.yaml")
    ((_, args),) = yaml.compose((tmp_path / "c.yaml").read_text("utf-8")).value
    plain = [node.value for node in args.value if not node.style]
    assert plain == ["a", "é😀", "1s"]


@pytest.mark.parametrize("name", [*TEXT_FORMATS, "c.binpb"])
def test_the_bytes_do_not_depend_on_insertion_order(tmp_path, name):
    saved = set()
    for keys in ("abcdefgh", "hgfedcba"):
        entries = {key: ord(key) for key in keys}
        inner = Job(ports=entries, metadata={"m": entries})
        save(inner.replace(typed_config=inner), tmp_path / name)
        saved.add((tmp_path / name).read_bytes())
    assert len(saved) == 1


NEWER = Tree.from_bytes(b"\xf8\x06\x01")  # Field 111.


@pytest.mark.parametrize("name", [*TEXT_FORMATS, "c.py"])
@pytest.mark.parametrize(
    "message, expected",
    [
        (Tree(children=[Tree(), NEWER]), r"children\[1\]: unknown field 111"),
        (WellKnown(any_by_name={"k": NEWER}), r'any_by_name\["k"\]: unknown field 111'),
        (Machine.from_bytes(b"\x20\x09"), "unknown field 4"),
        (Machine.from_bytes(b"\x32\x01\xff"), "note: a string that is not UTF-8"),
        (
            Machine.from_bytes(b"\x42\x03\x0a\x01\xff"),
            "labels: a key that is not UTF-8",
        ),
    ],
)
def test_data_is_never_dropped(tmp_path, name, message, expected):
    path = tmp_path / name
    path.write_text("old")
    with pytest.raises(ValueError, match=expected):
        if name == "c.py":
            kinds_support.to_source(message)
        else:
            kinds_support.save(message, path)
    assert path.read_text() == "old"
    kinds_support.save(message, path, format="binary")
    assert kinds_support.load(type(message), path, format="binary") == message


@pytest.mark.parametrize(
    "message, expected",
    [
        (WellKnown(any=Any(type_url="x/no.Such", value=b"\1")), "any: an Any of 'x/no"),
        (WellKnown(any=Any(type_url="x/kinds.Tree", value=b"\1")), "cannot decode"),
        (WellKnown(values=[Value()]), r"values\[0\]: a Value that holds nothing"),
        (
            WellKnown(value=Value(number_value=math.inf)),
            "value: a Value that holds inf",
        ),
        (WellKnown(duration=Duration(seconds=1, nanos=-1)), "duration: .*[Ss]ign"),
    ],
)
def test_what_json_cannot_hold_other_formats_can(tmp_path, message, expected):
    for name in ("c.json", "c.yaml"):
        with pytest.raises(ValueError, match=expected):
            kinds_support.save(message, tmp_path / name)
    kinds_support.save(message, tmp_path / "c.pbtxt")
    assert os.listdir(tmp_path) == ["c.pbtxt"]
    assert kinds_support.load(WellKnown, tmp_path / "c.pbtxt") == message
    exec(kinds_support.to_source(message), namespace := {})
    assert namespace["config"] == message


@pytest.mark.parametrize("name", TEXT_FORMATS)
def test_a_payload_in_another_byte_order_keeps_its_meaning(tmp_path, name):
    reordered = Any(type_url="type.googleapis.com/kinds.Tree", value=b"\x10\1\x0a\1a")
    kinds_support.save(WellKnown(any=reordered), tmp_path / name)
    expected = WellKnown(any=Tree(label="a", count=1))
    assert kinds_support.load(WellKnown, tmp_path / name) == expected


@pytest.mark.parametrize("name", [*TEXT_FORMATS, "c.binpb"])
def test_an_incomplete_message_is_refused(tmp_path, name):
    message = Machine.Builder().set_main(Part.Builder()).build_partial()
    with pytest.raises(kinds_support.UninitializedError, match="main.serial"):
        kinds_support.save(message, tmp_path / name)


def test_a_repeated_extension_is_kept(tmp_path):
    builder = kinds_support.set_extension(Machine.Builder(), addons.owners, ["a"])
    path = tmp_path / "c.json"
    kinds_support.save(builder.build(), path)
    assert yaml.safe_load(path.read_text()) == {"[kinds.addons.owners]": ["a"]}
    assert kinds_support.load(Machine, path) == builder.build()


def nested(levels, innermost):
    for _ in range(levels - 1):
        innermost = Tree(left=innermost)
    return innermost


@pytest.mark.parametrize(
    "name, message, expected",
    [
        ("c.json", lambda: Tree(label="x" * 33 * 2**20), "limit of 32 MiB"),
        ("c.binpb", lambda: nested(150, Tree()), "100 deep"),
        ("c.yaml", lambda: nested(101, Tree()), "100 deep"),
        ("c.pbtxt", lambda: nested(100, Tree(notes={1: "a"})), "100 deep"),
        ("c.pbtxt", lambda: Any(type_url="a b/kinds.Tree"), "not a type URL"),
        ("c.json", lambda: FieldMask(paths=["a,b"]), "FieldMask"),
        ("c.json", lambda: Timestamp(nanos=-1), "[Nn]anos"),
    ],
)
def test_what_would_not_load_is_not_saved(tmp_path, name, message, expected):
    (tmp_path / name).write_text("old")
    with pytest.raises(ValueError, match=expected):
        kinds_support.save(message(), tmp_path / name)
    assert (tmp_path / name).read_text() == "old"


@pytest.mark.parametrize("name", [*TEXT_FORMATS, "c.binpb"])
def test_the_deepest_message_loads_again(tmp_path, name):
    message = nested(100, Tree(label="a"))
    kinds_support.save(message, tmp_path / name)
    assert kinds_support.load(Tree, tmp_path / name) == message


@pytest.mark.parametrize("suffix", ["prototxt", "textpb", "PBTEXT"])
def test_folders_are_made(tmp_path, suffix):
    path = tmp_path / "new" / "my folder" / f"c.{suffix}"
    save(Job(name="a"), path)
    assert path.read_text().endswith('\nname: "a"\n')


@pytest.mark.parametrize("name", ["c.json", "c.yaml"])
def test_json_names(tmp_path, name):
    job = Job(typed_config=Gpu(memory_fraction=0.5), metadata={"a_b": 1})
    save(job, tmp_path / name, json_names=True)
    assert yaml.safe_load((tmp_path / name).read_text()) == job.to_dict()


def test_yaml_is_laid_out_as_pyyaml_does():
    texts = [*STRINGS, "a:", "a b", "k" * 130, "a\n\n"]
    values = [*texts, 1e-7, 1.5e300, -0.0, 7, True, None, [], {}]
    data = {text: [[text, {text: text}], {"a": {text: [1]}}] for text in texts}
    for whole in ({"a": [{"b": values}], **data}, [values, data]):
        assert yaml_writer.dump(whole) == yaml_writer._emitted(whole)


def test_links_and_permissions_are_kept(tmp_path):
    target, link = tmp_path / "secret.json", tmp_path / "link.json"
    target.touch(mode=0o600)
    link.symlink_to(target)
    save(Job(name="a"), link)
    assert link.is_symlink() and target.stat().st_mode & 0o777 == 0o600
    assert target.read_text() == '{\n  "name": "a"\n}\n'


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "c.json").write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"No space left on device: '.*c\.json'"):
        save(Job(), tmp_path / "c.json")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
