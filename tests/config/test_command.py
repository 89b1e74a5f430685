"""Reading configs, `convert` and `diff`."""

import gc
import itertools
import json
import os
import re
import sys
from pathlib import Path

import pytest

from tests.support import run

JOB = "app.pb.demo.job.Job"
IMPORT = "from app.pb.demo.job import Job\n"
YAML = """\
name: "a # b"
args: ["no"]
timeout: 1.5s
typed_config: {"@type": type.googleapis.com/demo.job.Gpu, count: 8}
legacy_queue: q
"""


def test_any_format_converts_to_any_other(config):
    config(f"check c/in.yaml --type {JOB}", {"in.yaml": YAML})
    suffixes = ["py", "pbtxt", "json", "yaml", "binpb"]
    for suffix in suffixes:
        line = f"convert c/in.yaml -o c/a.{suffix} --type {JOB}"
        assert config(line) == (0, [f"Wrote c/a.{suffix}."])
    for a, b in itertools.product(suffixes, repeat=2):
        assert config(f"convert c/a.{a} -o c/b.{b} --type {JOB} --no-check")[0] == 0
        assert Path(f"c/b.{b}").read_bytes() == Path(f"c/a.{b}").read_bytes()
    assert (
        config("diff c/a.binpb c/a.py") == config("diff c/a.yaml c/a.json") == (0, [])
    )
    # The deprecated field does not fail the check, and headers name the type.
    code, lines = config("check c/a.py c/a.pbtxt c/a.yaml")
    assert (code, lines[-1]) == (0, "3 files checked, no errors, 2 warnings.")


def test_type_errors_are_told_once_and_stop_a_conversion(config):
    files = {
        "base.py": IMPORT + "config = Job(replcias=3)\n",
        "prod.py": "import base\nconfig = base.config\n",
        "out.json": "old",
    }
    code, (error, summary) = config("check c/base.py c/prod.py", files)
    assert (code, summary) == (1, "2 of 2 files failed.")
    assert error.startswith("c/base.py:2:") and 'did you mean "replicas"' in error
    assert config("convert c/prod.py -o c/out.json") == (1, [error])
    assert Path("c/out.json").read_text() == "old"


def test_deprecations_fail_unless_accepted(config):
    text = IMPORT + "config = Job(\n    name='a',\n    legacy_queue='q',\n)\n"
    text += "b = (\n    Job.Builder()  # type: ignore[deprecated, unused-ignore]\n"
    text += "    .set_legacy_queue('q')  # type: ignore[deprecated, unused-ignore]\n)\n"
    code, lines = config("check c/old.py", {"old.py": text})
    assert code == 1 and [line for line in lines if "error" in line] == [
        "c/old.py:4:5: error: demo.job.Job.legacy_queue is deprecated"
    ]
    code, lines = config("convert c/old.py -o c/old.json --no-check")
    assert code == 0 and lines[0].startswith("c/old.py:4:5: warning: demo.job.Job.leg")


@pytest.mark.parametrize(
    "text, expected",
    [
        (
            "config = Job(\n  replicas=True)",
            "3:3: error: demo.job.Job.replicas: expected",
        ),
        (
            "config = Job(name=1 / 0)",
            "2:19: error: ZeroDivisionError: division by zero",
        ),
        ("config = Job(", "2:13: error: '(' was never closed"),
        ("import sys\nsys.exit(0)", "3:1: error: SystemExit: 0"),
        ("import absent", "2:1: error: ModuleNotFoundError: No module named 'absent'"),
        ("other = Job()", " error: a Python config must define `config`"),
        ("config = {}", "2: error: `config` must be a generated message, not a value"),
        ("config = Job.Builder()", "2: error: `config` must be a generated message"),
    ],
)
def test_errors_are_shown_at_the_users_line(config, text, expected):
    code, (line,) = config(
        "convert c/x.py -o c/x.json --no-check", {"x.py": IMPORT + text}
    )
    assert code == 1 and line.startswith(f"c/x.py:{expected}"), line
    assert not Path("c/x.json").exists()


def test_each_config_has_its_own_neighbours(config):
    files = {
        "a/base.py": "name = 'a'",
        "a/x.py": IMPORT + "import base\nconfig = Job(name=base.name)",
        "b/base.py": "name = 'b'",
        "b/x.py": IMPORT + "import base\nconfig = Job(name=base.name)",
        "pkg/__init__.py": "",
        "pkg/base.py": "def name():\n    return {}['k']",
        "pkg/x.py": IMPORT + "from .base import name\nconfig = Job(name=name())",
    }
    assert config("diff c/a/x.py c/b/x.py", files) == (1, ['name: "a" -> "b"'])
    assert config("diff c/a/x.py c/b/x.py", {"b/base.py": "name = 'a'"}) == (0, [])
    assert config("diff c/a/x.py c/pkg/x.py") == (
        2,
        [
            "c/pkg/base.py:2:12: error: KeyError: 'k'",
            "c/pkg/x.py:3:19: note: reached from here",
        ],
    )


def test_a_second_package_of_one_name_is_not_mistaken_for_the_first(config):
    text = IMPORT + "config = Job()"
    files = {"x.py": text, "b/x.py": text, "b/app/pb/protobuilders/__init__.py": ""}
    code, (line,) = config("diff c/x.py c/b/x.py", files)
    assert code == 2 and "the package app.pb beside it is not the one in use" in line


def test_convert_check(config):
    line = "convert c/a.pbtxt -o c/out/a.yaml"
    files = {
        "a.pbtxt": "# proto-file: demo/job/job.proto\n# proto-message: Job\nseed: 1"
    }
    code, (missing,) = config(f"{line} --check", files)
    assert code == 1 and "is missing" in missing and not Path("c/out").exists()
    assert config(line) == (0, ["Wrote c/out/a.yaml."])
    text = Path("c/out/a.yaml").read_text()
    for saved, code, first in [
        ("\ufeff" + text.replace("\n", "\r\n"), 0, "c/out/a.yaml is up to date."),
        (text.replace("seed: 1", "seed: 2"), 1, "seed: 2 -> 1"),
        (text + "# An edit.\n", 1, "--- c/out/a.yaml"),
    ]:
        result = config(f"{line} --check", {"out/a.yaml": saved})
        assert (result[0], result[1][0]) == (code, first)
        assert Path("c/out/a.yaml").read_bytes() == saved.encode()


@pytest.mark.parametrize(
    "name, without, comment",
    [
        ("a.yaml", "name: |\n  # text\nimage: a#b\n", "# why"),
        ("a.pbtxt", "name: '# text'", " # why"),
        ("a.py", IMPORT + "config = Job(name='# text')", " # why"),
    ],
)
def test_it_says_when_comments_are_lost(config, name, without, comment):
    line = f"convert c/{name} -o c/b.json --type {JOB} --no-check"
    assert config(line, {name: without})[1] == ["Wrote c/b.json."]
    note = f"note: the comments in c/{name} are not carried over"
    assert config(line, {name: without + comment})[1] == [note, "Wrote c/b.json."]


@pytest.mark.parametrize(
    "line, expected",
    [
        ("check c/a.json", "c/a.json: name its message, as in --type app.pb."),
        (f"check c/a.json --type {JOB}s", "did you mean 'demo.job.Job'?"),
        ("check c/a.json --type app.pb.demo.job.Priority", "has no message"),
        ("check c/a.json --type other.Job --package other", "no generated package"),
        ("check c/absent.py", "c/absent.py: No such file or directory"),
        ("check c/absent.yaml", "c/absent.yaml: No such file or directory"),
        ("convert c -o c/b.json", "c: is a folder"),
        ("check c/a.config", "pass --format"),
        ("check c/a.config --format text", "# proto-message: app.pb has no message"),
        (f"convert c/a.json -o c/a.json --type {JOB}", "is the input too"),
        (f"convert c/new.pb -o c/new.py --type {JOB}", "c/new.py: cannot write"),
    ],
)
def test_bad_input(config, line, expected):
    files = {
        "a.json": "{}",
        "a.config": "# proto-message: os.path",
        "new.pb": b"\xf8\6\1",
    }
    code, lines = config(line, files)
    assert code == 1 and expected in lines[0], lines


def test_standard_output_and_other_suffixes(config):
    line = "convert c/a.config -o - --format json --type demo.job.Job"
    assert config(line, {"a.config": '{"seed":1}'}) == (0, ["{", '  "seed": "1"', "}"])


def test_check_fails_on_unknown_fields(config):
    line = "check c/a.pb --type demo.job.Job"
    code, lines = config(line, {"a.pb": b"\xf8\6\1"})
    assert code == 1
    assert lines[0] == "c/a.pb: has fields unknown to its schema: 111 [unknown_fields]"
    assert config(f"{line} --allow unknown_fields")[0] == 0


COMMENTED = """\
# The nightly job.

name: nightly  # As on the dashboard.
volumes:
# Inputs.
- path: /in
# Outputs.
- path: /out
"""


@pytest.mark.parametrize("suffix", ["py", "pbtxt", "yaml"])
def test_comments_travel_and_follow_their_fields(config, suffix):
    line = f"convert c/a.yaml -o c/b.{suffix} --type {JOB} --set volumes[0]=null"
    assert config(line, {"a.yaml": COMMENTED}) == (
        0,
        [
            "c/a.yaml:5:1: note: this comment is not carried over: # Inputs.",
            f"Wrote c/b.{suffix}.",
        ],
    )
    text = Path(f"c/b.{suffix}").read_text()
    assert "# The nightly job." in text and "/in" not in text
    assert re.search(r"nightly.*# As on the dashboard", text)
    assert re.search(r"# Outputs.\n[^#]*/out", text)
    assert config(f"{line} --check")[0] == 0


def test_an_output_is_out_of_date_if_its_comments_are(config):
    line = f"convert c/a.yaml -o c/b.py --type {JOB}"
    config(line, {"a.yaml": re.sub("#.*", "", COMMENTED)})
    assert config(f"{line} --check", {"a.yaml": COMMENTED})[0] == 1
    config(line)
    assert config(f"{line} --check")[0] == 0
    assert config(f"{line} --check", {"a.yaml": COMMENTED.replace("Inp", "Sp")})[0] == 1


def test_overlays_apply_in_order_and_before_assignments(config):
    files = {
        "a.json": '{"name": "a", "timeout": "0.25s", "preemptible": true, "seed": 1}',
        "one.cfg": "timeout: 2s\npreemptible: false\nreplicas: 1_0\n",
        "two.py": IMPORT + "config = Job(replicas=2, name='two')",
    }
    line = f"convert c/a.json -o - --to json --type {JOB} --no-check --format yaml"
    line += " --set name=set --overlay c/one.cfg --overlay c/two.py --set seed=null"
    code, (warning, *lines) = config(line, files)
    assert code == 0 and warning.startswith("c/one.cfg:3:11: warning: replicas:")
    assert json.loads("".join(lines)) == {"name": "set", "replicas": 2, "timeout": "2s"}
    assert config(f"{line} --strict") == (1, [warning])
    code, lines = config(f"{line} --set replcas=1")
    assert code == 1 and lines[-1].startswith("--set: replcas: demo.job.Job has no")


def test_a_fragment_converts_with_warnings(config):
    line = "convert c/a.yaml -o c/a.json --type Port"
    code, (warning, _) = config(line, {"a.yaml": "name: a\nnumber: 0"})
    assert code == 0 and warning.startswith("c/a.yaml:2:1: warning: number: must be")
    assert config(f"{line} --set number=1") == (0, ["Wrote c/a.json."])
    assert config(f"{line} --no-rules") == (0, ["Wrote c/a.json."])


def test_a_pb_that_holds_text_is_not_overwritten_with_binary(config):
    files = {"a.txtpb": 'name: "new"', "METADATA.pb": 'name: "old"'}
    line, path = f"convert c/a.txtpb -o c/METADATA.pb --type {JOB}", Path(
        "c/METADATA.pb"
    )
    for flags in ("", "--format text"):
        code, lines = config(f"{line} {flags}", files)
        assert code == 1 and "--to text" in lines[-1]
        assert path.read_text() == 'name: "old"'
    assert "--from text" in config(f"check c/METADATA.pb --type {JOB}")[1][0]
    assert config(f"{line} --to text")[0] == 0
    assert config("get c/METADATA.pb name --from text") == (0, ["new"])
    assert config(f"{line} --to binary")[0] == 0
    assert path.read_bytes() == b"\n\3new"
    code, (warning, _) = config(f"{line} --format text")
    assert code == 0 and warning.startswith("--format text: warning: is not used")


def test_from_overrules_a_suffix(config):
    files = {
        "a.prototxt": "seed: 1",
        "b.pbtext": '{"seed": 1}',
        "c.json": '{"seed": 1}',
    }
    assert config(f"diff c/a.prototxt c/c.json --type {JOB}", files) == (0, [])
    assert config(f"diff c/b.pbtext c/c.json --type {JOB} --from json") == (0, [])


def test_json_names(config):
    line = f"convert c/a.pbtxt -o c/a.json --type {JOB} --json-names"
    assert config(line, {"a.pbtxt": "learning_rate: 0.5"})[0] == 0
    assert json.loads(Path("c/a.json").read_text()) == {"learningRate": 0.5}


def test_a_neighbour_called_generator_is_the_users(config):
    files = {
        "generator.py": "def name() -> str:\n    return 'theirs'\n",
        "x.py": IMPORT + "import generator\nconfig = Job(name=generator.name())",
    }
    ours = sys.modules["generator"]
    code, lines = config("convert c/x.py -o - --to yaml", files)
    assert (code, lines[-1]) == (0, "name: theirs")
    assert sys.modules["generator"] is ours


@pytest.mark.parametrize(
    "line, told",
    [
        ("diff c/a.yaml c/b.yaml", "logins[<redacted>]: <redacted> -> (none)"),
        ("check c/bad.yaml", "logins[<redacted>]: missing required field user"),
        ("check c/bad.binpb", "missing required fields: logins[<redacted>].user"),
        ("check c/odd.binpb", "unknown to its schema: logins[<redacted>].15"),
        ("convert c/odd.binpb -o c/x.json", "logins[<redacted>]: unknown field 15"),
        ("check c/partial.py", "`config` lacks required fields"),
        ("get c/b.yaml 'logins[\"hunter2\"]'", "logins[<redacted>]: no such key"),
        ("set c/a.yaml 'logins[\"hunter2\"].user=v'", "logins[<redacted>].user: <r"),
    ],
)
def test_no_command_shows_a_secret_key(config, no_mypy, line, told):
    files = {
        "a.yaml": "logins: {hunter2: {user: u}}",
        "b.yaml": "logins: {hunter3: {user: u}}",
        "bad.yaml": "logins: {hunter2: {}}",
        "bad.binpb": "\x0a\x0b\x0a\x07hunter2\x12\x00",
        "odd.binpb": "\x0a\x10\x0a\x07hunter2\x12\x05\x0a\x01u\x78\x01",
        "partial.py": "from app.pb.demo.extras import Keyring\n"
        "config = Keyring.from_bytes(open('c/bad.binpb', 'rb').read(), partial=True)",
    }
    text = "\n".join(config(f"{line} --type Keyring", files)[1])
    assert told in text and "hunter" not in text


def test_changes_keep_secrets(config):
    line = "convert c/a.json --type Login -o c/b"
    for suffix in (".yaml", ".py"):
        config(line + suffix, {"a.json": '{"user": "u", "password": "hunter1"}'})
        changed = {"a.json": '{"user": "u", "password": "hunter2"}'}
        code, lines = config(f"{line}{suffix} --check", changed)
        assert code == 1 and "hunter" not in "".join(lines)


def test_schema(config):
    assert config("schema --type Port -o c/s/port.json") == (
        0,
        ["Wrote c/s/port.json."],
    )
    schema = json.loads(Path("c/s/port.json").read_text())
    assert schema["$comment"].startswith("demo.rules.Port.")


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_full_disk_under_mypys_cache(app, tmp_path):
    (file := tmp_path / "a.py").write_text("configs = {}")
    code = (
        "import resource, sys; from generator.config.cli import main;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)); sys.exit(main())"
    )
    arguments = "build", file, "--out", tmp_path / "out"
    cache = {"MYPY_CACHE_DIR": str(tmp_path / "cache")}
    result = run(sys.executable, "-c", code, *arguments, cwd=app, env=cache)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert line.startswith(f"{tmp_path}/cache/protobuilders: cannot write mypy's cache")


def test_the_garbage_collector_is_left_as_it_was(config):
    before = gc.get_threshold()
    files = {"a.yaml": "name: a\n", "b.yaml": "name: b\n"}
    assert config(f"check c --type {JOB}", files)[0] == 0
    assert (gc.get_threshold(), gc.get_freeze_count()) == (before, 0)


def test_the_objects_of_a_python_config_are_finalized(app, mypy_cache, tmp_path):
    source = f"""{IMPORT}
class Log:
    def __del__(self) -> None:
        print("closed")

log = Log()
configs = {{"a.yaml": Job(name="a"), "b.yaml": Job(name="b")}}
"""
    (file := tmp_path / "a.py").write_text(source)
    command = sys.executable, "-m", "generator.config", "check", file
    result = run(*command, cwd=app, env=mypy_cache)
    assert result.returncode == 0 and "closed" in result.stdout
