"""Files, overlays and assignments: what could be misread or lose data is refused."""

import math
import os
from datetime import timedelta

import pytest
from job_pb import protobuilders as pb
from job_pb.demo.job import Gpu, Job, Runtime
from job_pb.google.protobuf import Any
from kinds_pb import protobuilders as kinds
from kinds_pb.kinds import Fleet, Ship, Tree, WellKnown


@pytest.mark.parametrize(
    "text",
    [
        "replicas: 0644",
        "learning_rate: 0_644",
        "priority: 0644",
        "max_retries: 0644",
        "metadata: {a: [0644]}",
    ],
)
def test_a_number_that_may_be_octal(errors, text):
    assert "write 644, or 420 for the octal" in errors(Job, "c.yaml", text)[0]
    with pytest.raises(ValueError, match="write 644, or 420 for the octal"):
        pb.override(Job(), [text.replace(": ", "=", 1)])


def test_a_map_key_that_may_be_octal(errors):
    assert "write 10, or 8" in errors(Tree, "c.yaml", "notes: {010: a}")[0]


@pytest.mark.parametrize("name", ["c.yaml", "c.txtpb"])
def test_a_header_that_names_another_message(read, errors, name):
    (line,) = errors(
        Job, name, "# A port.\n# proto-message: demo.rules.Port\nname: 'a'"
    )
    assert line == f"{name}:2:18: its header names demo.rules.Port, not demo.job.Job"
    with pytest.raises(pb.DecodeError, match="demo.rules.Port, not demo.job.Job"):
        pb.overlay(Job(), name)
    for given in ("Job", ".demo.job.Job", "generated.demo.job.Job"):
        assert read(Job, name, f"# proto-message: {given}\nname: 'a'").name == "a"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf_16(errors, encoding):
    lines = errors(Job, "c.yaml", "name: a".encode(encoding))
    assert lines == ["c.yaml:1:1: not UTF-8; save it as UTF-8"]


def test_an_extensions_name_in_an_any(errors):
    from kinds_pb.kinds import Machine

    pool = Machine.DESCRIPTOR.file.pool
    extension = next(
        e for e in pool.FindAllExtensions(Machine.DESCRIPTOR) if e.message_type
    )
    (line,) = errors(WellKnown, "c.txtpb", f"any {{ [{extension.full_name}] {{}} }}")
    assert "an Any needs a type URL" in line
    assert f"'type.googleapis.com/{extension.message_type.full_name}'" in line


@pytest.mark.parametrize("text", ["1.10", "a #b", "true", "[a", "0644"])
def test_an_assignment_keeps_a_string_a_string(text):
    job = Job(metadata={"v": "1.9", "list": ["a"]})
    job = pb.override(job, [f'metadata["v"]={text}', f'metadata["list"][0]={text}'])
    assert job.metadata.to_python() == {"v": text, "list": [text]}


def test_an_assignment_drops_nothing_as_a_comment():
    job = pb.override(Job(metadata={"n": 1}), ['metadata["n"]=2', 'metadata["s"]=a #b'])
    assert job.metadata.to_python() == {"n": 2, "s": "a #b"}
    with pytest.raises(ValueError, match="put that text in quotes"):
        pb.override(job, ["runtime=zone: a #b"])


def test_an_assignment_takes_the_text_formats_infinity():
    assert Job(learning_rate=-math.inf).to_text() == "learning_rate: -inf\n"
    assert pb.override(Job(), ["learning_rate=-inf"]).learning_rate == -math.inf
    assert pb.override(Job(), ["learning_rate=inf"]).learning_rate == math.inf
    assert math.isnan(pb.override(Job(), ["learning_rate=nan"]).learning_rate)


BASE = Job(
    name="a",
    typed_config=Gpu(count=1),
    runtime=Runtime(zone="z"),
    timeout=timedelta(seconds=1),
    ports={"a": 1},
    metadata={"a": {"b": 1}},
)


@pytest.mark.parametrize(
    "name, text",
    [
        ("p.yaml", "typed_config: {}\ntimeout: {}"),
        ("p.json", '{"typed_config": {}}'),
        ("p.txtpb", "typed_config {}"),
    ],
)
def test_an_empty_message_in_a_patch_changes_nothing(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert pb.overlay(BASE, tmp_path / name) == BASE
    assert pb.overlay(BASE, Job(typed_config=Any())) == BASE


@pytest.mark.parametrize(
    "text", ["runtime:\n  # zone: y\n", "name:", "ports:\n  a:", "metadata:\n  a:"]
)
def test_a_bare_key_in_a_patch(tmp_path, text):
    (tmp_path / "p.yaml").write_text(text)
    with pytest.raises(pb.DecodeError, match="p.yaml:.* write null to clear it, or"):
        pb.overlay(BASE, tmp_path / "p.yaml")


@pytest.mark.parametrize(
    "names, cause",
    [(["a", ""], "has no name"), (["a", "a"], "repeats an earlier name")],
)
def test_a_patch_that_would_replace_a_named_list(names, cause):
    base = Fleet(ships=[Ship(name="a"), Ship(name="b")])
    with pytest.raises(ValueError, match=rf"ships\[1\]: {cause}"):
        kinds.overlay(base, Fleet(ships=[Ship(name=name) for name in names]))


def test_save_refuses_a_read_only_file(tmp_path):
    (path := tmp_path / "a.yaml").write_text("name: old")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        pb.save(Job(), path)
    assert path.read_text() == "name: old" and os.listdir(tmp_path) == ["a.yaml"]


@pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="only root can chown")
@pytest.mark.parametrize("keep_comments", [False, True])
def test_save_keeps_the_owner_and_attributes(tmp_path, keep_comments):
    (path := tmp_path / "a.yaml").write_text("name: old")
    os.chown(path, 1234, 5678)
    path.chmod(0o640)
    try:
        os.setxattr(path, "user.team", b"vision")
    except OSError:
        pass  # This file system has none.
    attributes = {name: os.getxattr(path, name) for name in os.listxattr(path)}
    pb.save(Job(name="new"), path, keep_comments=keep_comments)
    status = path.stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (1234, 5678, 0o640)
    assert {name: os.getxattr(path, name) for name in os.listxattr(path)} == attributes
