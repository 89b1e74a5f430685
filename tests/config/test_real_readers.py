"""Where our readers follow protoc and Envoy, and where they warn that those differ."""

import json
import math
import traceback
from datetime import timedelta

import pytest
from extras_pb.demo.extras import Login, Samples
from extras_pb.protobuilders._files import decode as extras_reader
from job_pb.demo.job import Job, Volume
from job_pb.protobuilders import DecodeError
from job_pb.protobuilders._files import decode as job_reader
from kinds_pb import protobuilders as kinds_support
from kinds_pb.kinds import Tree, Vault


def notes(cls, text, format):
    """The warnings of a text, and what `check` fails it for."""
    reader = job_reader if cls is Job else extras_reader
    reading = reader.read(cls.DESCRIPTOR, text, format, "c")
    return [*map(str, reading.warnings)], [*map(str, reading.strict_errors)]


@pytest.mark.parametrize("zone", ["+99:99", "-24:00", "+01:60"])
def test_no_reader_takes_an_impossible_time_zone(read, zone):
    time = f"2024-01-05T10:00:00{zone}"
    text = f'{{"start_at": "{time}"}}'
    for attempt in [
        lambda: read(Job, "c.yaml", f"start_at: {time}"),
        lambda: read(Job, "c.json", text),
        lambda: Job.from_json(text),
        lambda: Job.from_dict({"start_at": time}),
        lambda: Job.Builder().merge_from_json(text),
    ]:
        with pytest.raises(DecodeError, match="start_at"):
            attempt()


@pytest.mark.parametrize(
    "written, value",
    [
        (r"\1\u0030", b"\x010"),
        (r"what\?", b"what?"),
        (r"\\?\\\?", b"\\?\\?"),
        (r"\X41\u005cn", b"A\\n"),
    ],
)
def test_every_reader_unescapes_as_protoc_does(read, written, value):
    text = f'# it\'s\nblob: "{written}"'
    assert read(Samples, "c.txtpb", text).blob == value
    assert Samples.from_text(text).blob == value
    assert Samples.Builder().merge_from_text(text).blob == value


@pytest.mark.parametrize(
    "text",
    ['{"seed": 9007199254740993.0}', '{"seed": "9.007199254740993e15"}'],
)
def test_json_readers_agree_on_long_numbers(read, text):
    assert read(Job, "c.json", text).seed == 2**53 + 1
    try:
        assert Job.from_json(text).seed == 2**53 + 1
    except DecodeError:
        assert '"9.' in text  # Older official runtimes refuse that spelling.


def test_json_readers_agree_on_minus_zero(read):
    text = '{"gain": -0}'
    for samples in (read(Samples, "c.json", text), Samples.from_json(text)):
        assert math.copysign(1, samples.gain) == -1


def test_a_reserved_name_is_skipped_in_text(read, errors):
    text = 'user: "u" realm: "old" realm { a: [1] }'
    assert read(Login, "c.txtpb", text) == Login(user="u")
    warning = "realm is a reserved name, so it is skipped"
    assert notes(Login, text, "text") == ([f"1:11: {warning}", f"1:24: {warning}"], [])
    (line,) = errors(Login, "c.yaml", "{user: u, realm: old}")
    assert "the name is reserved" in line


@pytest.mark.parametrize(
    "text, expected, flaw",
    [
        ("count: 1_000", Samples(count=1000), "1:8: count: protoc refuses"),
        ("count: +1", Samples(count=1), "this spelling; write 1"),
        ("gain: 1_0.5", Samples(gain=10.5), "write 10.5"),
        (r'blob: "\d"', Samples(blob=rb"\d"), r"write a backslash as \\"),
        ("count:\xa01", Samples(count=1), "1:7: protoc refuses U+00A0"),
        ("# a\rcount: 1", Samples(count=1), "1:4: protoc takes a lone CR"),
    ],
)
def test_text_that_loads_and_protoc_refuses(read, text, expected, flaw):
    assert read(Samples, "c.txtpb", text) == expected
    (found,) = notes(Samples, text, "text")[1]
    assert flaw in found


@pytest.mark.parametrize(
    "text, expected, advice",
    [
        ("timeout: {seconds: 5}", Job(timeout=timedelta(seconds=5)), "write 5s"),
        ("max_retries: {value: 1024}", Job(max_retries=1024), "write 1024"),
        ("volumes: {path: a}", Job(volumes=[Volume(path="a")]), "in [ ]"),
        ("replicas: 089", Job(replicas=89), "write 89"),
        ("replicas: 0o17", Job(replicas=15), "write 15"),
        ("max_retries: 1_000", Job(max_retries=1000), "write 1000"),
        ("learning_rate: .inf", Job(learning_rate=math.inf), 'write "Infinity"'),
        ("name: 123", Job(name="123"), 'a number; write "123"'),
        ("args: [no]", Job(args=["no"]), 'true or false; write "no"'),
        ("name: true", Job(name="true"), 'write "true"'),
        ("metadata: {a: on}", Job(metadata={"a": "on"}), 'write "on"'),
        ("<<: {name: a}", Job(name="a"), "write the entries out"),
    ],
)
def test_yaml_that_other_readers_dispute(read, text, expected, advice):
    assert read(Job, "c.yaml", text) == expected
    (warning,), strict_errors = notes(Job, text, "yaml")
    assert warning.endswith(advice) and not strict_errors


def test_plain_yaml_has_no_warnings():
    text = """
name: "123"
args: [nO, 0.0.0.0, v1, 5s, !!str no]
replicas: 0x10
learning_rate: 0.5
preemptible: yes
metadata: {a: true, b: 0, c: ~}
"""
    assert notes(Job, text, "yaml") == ([], [])


@pytest.mark.parametrize(
    "text",
    ['{"timeout": {"seconds": 5}}', '{"max_retries": {"value": 1}}', '{"volumes": {}}'],
)
def test_json_has_only_the_standard_mapping(errors, text):
    (line,) = errors(Job, "c.json", text)
    assert line.endswith("got a mapping")


def test_a_bare_colon_needs_quotes(errors):
    (line,) = errors(Job, "c.yaml", "runtime: {zone: ::1}")
    assert line.startswith("c.yaml:1:17: ") and line.endswith("put the text in quotes")


@pytest.mark.parametrize(
    "name, end",
    [
        ("demo.job.v2.Gpu", "did you mean 'demo.job.Gpu'?"),
        ("Gpu", "did you mean 'demo.job.Gpu'?"),
        ("demo.jobs.Gpu", "did you mean 'demo.job.Gpu'?"),
        ("demo.render.Gpu", "as one more input of the same run"),
    ],
)
def test_only_a_near_miss_of_a_type_is_suggested(errors, name, end):
    (line,) = errors(Job, "c.yaml", f"typed_config: {{'@type': a.b/{name}}}")
    assert line.endswith(end)


def test_text_under_a_binary_suffix_gets_a_hint(errors):
    (line,) = errors(Job, "METADATA.pb", 'name: "a"\n')
    assert 'format="text"' in line
    assert "text" not in errors(Job, "c.pb", b"\x0a\x05a")[0]


@pytest.mark.parametrize(
    "format, text",
    [
        ("text", "user: 'u' password: hunter2"),
        ("text", "user: 'u' password: my hunter2"),
        ("text", "user: 'u' password: 'hunter2"),
        ("text", "user: 1 password: 'hunter2'"),
        ("text", r"user: 'u' password: 'hunter2\xff'"),
        ("json", '{"user": "u", "password": ["hunter2"]}'),
        ("json", '{"user": "u", "password": 77712}'),
        ("yaml", "{user: u, password: *hunter2}"),
        ("yaml", "user: u\npassword: !hunter2"),
    ],
)
def test_no_error_shows_a_secret(read, format, text):
    attempts = [lambda: read(Login, "c", text, format=format)]
    if format != "yaml":
        attempts.append(lambda: getattr(Login, f"from_{format}")(text))
    if format == "json":
        attempts.append(lambda: Login.from_dict(json.loads(text)))
    for attempt in attempts:
        with pytest.raises(ValueError) as caught:
            attempt()
        shown = "".join(traceback.format_exception(caught.value))
        assert "hunter2" not in shown and "77712" not in shown


def test_no_warning_shows_a_secret():
    (warning,), _ = notes(Login, "{user: u, password: 77712}", "yaml")
    assert warning == "1:21: password: other readers take this for a number"


def test_the_official_readers_errors_are_short_and_keep_secrets():
    with pytest.raises(kinds_support.DecodeError, match="safes") as caught:
        Vault.from_json('{"safes": {"code": "hunter2"}}')
    assert "hunter" not in str(caught.value)
    with pytest.raises(kinds_support.DecodeError) as caught:
        Tree.from_text(f'count: "{"x" * 100_000}"')
    assert len(str(caught.value)) < 1100
