import math
import sys
from datetime import UTC, datetime, timedelta

import pytest
from job_pb.demo.job import Gpu, Job, Priority, Runtime, Volume
from job_pb.protobuilders import load
from kinds_pb import protobuilders as kinds_support
from kinds_pb.kinds import Machine, Scalars, Tree, WellKnown

SAMPLES = {
    "yaml": "# A job.\nname: é\nargs:\n- a  # first\nruntime: {zone: z}\n",
    "json": '{\n  "name": "é",\n  "args": ["a"],\n  "runtime": {"zone": "z"}\n}\n',
    "pbtxt": '# A job.\nname: "é"\nargs: "a"  # first\nruntime { zone: "z" }\n',
}
SAMPLE = Job(name="é", args=["a"], runtime=Runtime(zone="z"))


@pytest.mark.parametrize("suffix", SAMPLES)
def test_files_as_people_save_them(read, suffix):
    text = SAMPLES[suffix]
    for ending in ["\n", "\r\n", "\r"]:
        saved = "\ufeff" + text.replace("\n", ending)
        assert read(Job, f"my job.{suffix.upper()}", saved) == SAMPLE
    assert read(Job, f"empty.{suffix}", "") == Job()
    assert read(Job, f"blank.{suffix}", "\ufeff\r\n") == Job()


def test_the_format_can_be_named(read):
    assert read(Job, "job.config", SAMPLES["pbtxt"], format="text") == SAMPLE
    assert read(Job, "job.json", SAMPLES["yaml"], format="yaml") == SAMPLE
    with pytest.raises(ValueError, match=r"job.yamll: pass format=.*mean '.yaml'"):
        read(Job, "job.yamll", "")
    with pytest.raises(ValueError, match="expected format 'text'.*got str 'xml'"):
        read(Job, "job.yaml", "", format="xml")
    with pytest.raises(TypeError, match="expected a message class of this package"):
        load(Job(), "job.yaml")
    with pytest.raises(FileNotFoundError):
        load(Job, "absent.yaml")


@pytest.mark.parametrize(
    "line, expected",
    [
        ("name: no", Job(name="no")),
        ("name: 1.10", Job(name="1.10")),
        ("name: 2024-01-05", Job(name="2024-01-05")),
        ("name: 0443", Job(name="0443")),
        ("name: 'null'", Job(name="null")),
        ("name: !!str null", Job(name="null")),
        ("name: null", Job()),
        ("runtime:", Job()),
        ("runtime: {}", Job(runtime=Runtime())),
        ("replicas: 007", Job(replicas=7)),
        ("replicas: 0x10", Job(replicas=16)),
        ("replicas: 0o17", Job(replicas=15)),
        ("replicas: 1_000", Job(replicas=1000)),
        ("replicas: '3'", Job(replicas=3)),
        ("seed: 9007199254740993.0", Job(seed=2**53 + 1)),
        ("learningRate: 1e-3", Job(learning_rate=0.001)),
        ("learning_rate: -.inf", Job(learning_rate=-math.inf)),
        ("preemptible: Yes", Job(preemptible=True)),
        ("priority: priority_high", Job(priority=Priority.PRIORITY_HIGH)),
        ("priority: 99", Job(priority=Priority(99))),
        ("token: !!binary |\n  aGVs\n  bG8=", Job(token=b"hello")),
        ("token: 1234", Job(token=b"\xd7m\xf8")),
        (
            "ports: {no: 1, 1.10: 2, null: 3}",
            Job(ports={"no": 1, "1.10": 2, "null": 3}),
        ),
        ("timeout: 0.25s", Job(timeout=timedelta(milliseconds=250))),
        (
            "start_at: 2024-01-05T10:00:00+01:00",
            Job(start_at=datetime(2024, 1, 5, 9, tzinfo=UTC)),
        ),
        (
            "start_at: 2024-01-05 10:00:00 -0130",
            Job(start_at=datetime(2024, 1, 5, 11, 30, tzinfo=UTC)),
        ),
        ("max_retries: 09", Job(max_retries=9)),
        (
            "typed_config: {'@type': type.googleapis.com/demo.job.Gpu, model: on}",
            Job(typed_config=Gpu(model="on")),
        ),
        ("---\nname: a\n---\n", Job(name="a")),
    ],
)
def test_yaml_scalars_are_read_by_their_fields_type(read, line, expected):
    assert read(Job, "c.yaml", line) == expected


def test_yaml_in_a_struct_is_read_as_yaml_1_2(read):
    text = "metadata: {a: no, b: 2024-01-05, c: 443, d: 1e3, e: ~, f: True, g: '1',"
    text += " h: [1:30, 1_0, 0x10], on: {1: x}}"
    assert read(Job, "c.yaml", text).metadata.to_python() == {
        **{"a": "no", "b": "2024-01-05", "c": 443, "d": 1000, "e": None, "f": True},
        **{"g": "1", "h": ["1:30", "1_0", 16], "on": {"1": "x"}},
    }


def test_anchors_and_merge_keys(read):
    text = """
!ignore shared:
- &ro {read_only: true, path: /ro}
- &data {path: /data}
volumes:
- *ro
- {path: /own, <<: *ro}
- <<: [*data, *ro]
mounts: {"<<": *data}
"""
    volumes = [Volume(path=p, read_only=True) for p in ("/ro", "/own", "/data")]
    expected = Job(volumes=volumes, mounts={"<<": Volume(path="/data")})
    assert read(Job, "c.yaml", text) == expected


def test_every_yaml_error_is_listed_at_once(errors):
    text = """\
name: a
replcias: 3
priority: HIHG
zone: x
runtime:
  args: [a]
  resources: {cpus: -1}
args: --fast
image: a
snapshot_id: 3
name: again
timeout: 5m
token: hello world
ports: {a: 1, a: 2}
typed_config:
  "@type": type.googleapis.com/demo.job.Gpu
  cuont: 1
mounts: {data: {read_only: maybe}}
metadata: {id: 12345678901234567891}
"""
    assert errors(Job, "c.yaml", text) == [
        "c.yaml:2:1: demo.job.Job has no field 'replcias'; did you mean 'replicas'?",
        "c.yaml:3:11: priority: demo.job.Priority has no value 'HIHG';"
        " did you mean 'PRIORITY_HIGH'?",
        "c.yaml:4:1: demo.job.Job has no field 'zone'; it belongs inside 'runtime'",
        "c.yaml:6:3: runtime: demo.job.Runtime has no field 'args';"
        " it belongs one level up, in Job",
        "c.yaml:7:21: runtime.resources.cpus: expected an integer from 0 to 4294967295,"
        " got '-1'",
        "c.yaml:8:7: args: expected a list, got '--fast'; write [--fast]",
        "c.yaml:10:1: snapshot_id: oneof source takes one member, and image is set on"
        " line 9",
        "c.yaml:11:1: name: duplicate key; it is first given on line 1",
        "c.yaml:12:10: timeout: expected a duration in seconds, such as 1.5s, got '5m';"
        " did you mean '300s'?",
        "c.yaml:13:8: token: expected bytes in base64, got 'hello world'",
        'c.yaml:14:15: ports["a"]: duplicate key; it is first given on line 14',
        "c.yaml:17:3: typed_config: demo.job.Gpu has no field 'cuont';"
        " did you mean 'count'?",
        "c.yaml:18:28: mounts[\"data\"].read_only: expected true or false, got 'maybe'",
        'c.yaml:19:16: metadata["id"]: expected a number that a double holds exactly,'
        " got '12345678901234567891'; put it in quotes to keep it as a string",
    ]


def test_every_json_error_is_listed_at_once(errors):
    text = """\
{"args": ["a \\" ] , é", 1],
\t"learning_rate": 1, "learningRate": 2,
 "preemptible": "true",
 "typedConfig": {"@type": "type.googleapis.com/demo.job.Gpuu"}}"""
    assert errors(Job, "c.json", text) == [
        "c.json:1:25: args[1]: expected a string, got 1",
        "c.json:2:22: learning_rate: duplicate key; it is first given on line 2",
        "c.json:3:17: preemptible: expected true or false, got the string 'true'",
        "c.json:4:27: typed_config.@type: job_pb has no message 'demo.job.Gpuu';"
        " did you mean 'demo.job.Gpu'?",
    ]


ANY = "typed_config { [type.googleapis.com/demo.job.%s] { %s } }"


@pytest.mark.parametrize(
    "name, text, start, end",
    [
        ("c.pbtxt", "runtime {\n  zoen: 'a' }", "2:3: runtime: ", "mean 'zone'?"),
        ("c.pbtxt", "priority: HIGH", "1:11: priority: ", "mean 'PRIORITY_HIGH'?"),
        ("c.pbtxt", "volumes {} volumes {path: 1}", "1:27: volumes[1].path: ", "'1'"),
        (
            "c.pbtxt",
            "mounts {key: 'a' value {pth: ''}}",
            '1:25: mounts["a"]',
            "'path'?",
        ),
        ("c.pbtxt", "replicas: 0\nreplicas: 3", "2:1: replicas: duplicate", "line 1"),
        ("c.pbtxt", "ports {key: 'a'}\nports {key: 'a'}", "2:7: ports: dupl", "map"),
        ("c.pbtxt", "image: 'a'\nsnapshot_id: 1", "2:1: snapshot_id: oneof", "line 1"),
        ("c.pbtxt", ANY % ("Gpuu", ""), "1:16: typed_config: ", "'demo.job.Gpu'?"),
        ("c.pbtxt", ANY % ("Gpu", "cuont: 1"), "1:53: typed_config: ", "'count'?"),
        ("c.pbtxt", "runtime {\nzone: 'a'", "1:1: runtime: the file ends", "closed"),
        ("c.pbtxt", "name 'a'", "1:6: expected a colon after", "'name'"),
        ("c.pbtxt", b"#\nname: '\xe9'", "2:8: not UTF-8", "UTF-8"),
        ("c.json", '{"name": "a"\n "args": []}', "2:2: invalid JSON", "delimiter"),
        ("c.json", '{"\\ud800": 1}', "1:2: expected text without lone", ""),
        ("c.json", '{"args": [],\n}', "", "comma may come before a closing bracket"),
        ("c.json", '{"learningRate": NaN}', "1:18: learning_rate: ", "in quotes"),
        ("c.yaml", "name:\xa0a\nseed: 1", "2:5: invalid YAML", "colon before here"),
        ("c.json", "// why\n{}", "1:1: invalid JSON: it has no comments", "do"),
        ("c.json", '{"learningRate": 1e999}', "1:18: learning_rate: ", "got 1e999"),
        ("c.yaml", "runtime:\n\tzone: a", "2:1: invalid YAML", "not tabs"),
        ("c.yaml", "typed_config:\n  @type: x", "2:3: invalid YAML", "in quotes"),
        ("c.yaml", "name: \0", "1:7: invalid YAML", "'\\x00'"),
        ("c.yaml", "args: &a [*a]", "1:11: no anchor &a", "alias"),
        ("c.yaml", "name: !ENV x", "1:7: unsupported YAML tag", "in quotes"),
        ("c.yaml", "name: a\n---\nname: b", "3:1: a second YAML document", "one"),
        ("c.yaml", "runtime: {<<: {}, <<: {}}", "1:19: runtime.<<: duplicate", "1"),
        ("c.yaml", "replicas: 1:30", "1:11: replicas: expected an integer", "'1:30'"),
        ("c.yaml", "args: [null]", "1:8: args[0]: expected a string", "in quotes"),
        ("c.yaml", "source: x", "1:1: ", "set one of git, image, snapshot_id"),
        ("c.yaml", "typed_config: {count: 1}", "1:15: typed_config: an Any needs", ""),
        ("c.yaml", "start_at: 2024-01-05", "1:11: start_at: expected a time", "-05'"),
        ("c.binpb", b"\x0a\x05a", " demo.job.Job: ", ""),
    ],
)
def test_an_error_names_its_place_and_cause(errors, name, text, start, end):
    (line,) = errors(Job, name, text)
    assert line.startswith(f"{name}:{start}") and line.endswith(end), line


def test_an_anchors_error_is_told_once(errors):
    assert len(errors(Job, "c.yaml", "volumes: [&v {pth: a}, *v, *v]")) == 1


def test_map_keys_are_compared_by_value(errors):
    (line,) = errors(Scalars, "c.yaml", "by_int32: {1: 1, 01: 2}")
    assert line.startswith("c.yaml:1:18: by_int32[1]: duplicate key")


@pytest.mark.parametrize(
    "cls, name, text, expected",
    [
        (Machine, "c.yaml", "spares:\n- {mass: 1}", "c.yaml:2:3: spares[0]: "),
        (Machine, "c.pbtxt", "\nspares { mass: 1 }", "c.pbtxt:2:1: spares[0]: "),
        (Machine, "c.binpb", b"\x0a\x00", "c.binpb: kinds.Machine is "),
        (WellKnown, "c.json", '{"any": {"@type": "x/kinds.Part"}}', "c.json:1:9: any"),
        (WellKnown, "c.pbtxt", "any { [a.b.c/kinds.Part] {} }", "c.pbtxt:1:7: any"),
    ],
)
def test_missing_required_fields(read, cls, name, text, expected):
    with pytest.raises(kinds_support.UninitializedError, match="serial") as caught:
        read(cls, name, text)
    assert str(caught.value).startswith(expected)


@pytest.mark.parametrize(
    "name, opening, closing",
    [
        ("c.json", '{"left":', "}"),
        ("c.yaml", "{left: ", "}"),
        ("c.pbtxt", "left {", "}"),
    ],
)
def test_nesting_stops_at_100(read, errors, name, opening, closing):
    def nested(levels):
        return opening * levels + "{}" * (name != "c.pbtxt") + closing * levels

    assert read(Tree, name, nested(99)).byte_size() > 99
    for levels in (101, 100_000):
        (line,) = errors(Tree, name, nested(levels))
        assert "100 deep" in line or "nesting depth" in line


def test_alias_expansion_is_limited(errors):
    lines = ["metadata:", "  a0: &a0 [x, x, x, x, x, x, x, x, x]"]
    lines += [f"  a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]" for n in range(1, 12)]
    (line,) = errors(Job, "c.yaml", "\n".join(lines))
    assert "aliases expand past the limit of 250,000 values" in line
    (line,) = errors(Job, "c.yaml", f"args: [&a {'x' * 2**20}{', *a' * 40}]")
    assert "32 MiB of text" in line


def test_the_size_is_limited(tmp_path):
    with open(tmp_path / "big.yaml", "wb") as file:
        file.truncate(32 * 2**20 + 1)
    with pytest.raises(ValueError, match="big.yaml: larger than the limit of 32 MiB"):
        load(Job, tmp_path / "big.yaml")


def test_only_yaml_needs_pyyaml(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "yaml", None)
    assert read(Job, "c.json", SAMPLES["json"]) == SAMPLE
    with pytest.raises(ImportError, match="pip install PyYAML"):
        read(Job, "c.yaml", SAMPLES["yaml"])
