"""`check`: folders, mypy, rules and policies, and the place of each problem."""

import re
import subprocess
from pathlib import Path

import pytest

IMPORT = "from app.pb.demo.job import Job\nfrom app.pb.demo.rules import *\n"
HEADER = "# proto-message: demo.rules.Deployment\n"
POLICY = """\
from collections.abc import Iterator
from app.pb.demo.rules import Port
from app.pb.protobuilders import Violation, policy

@policy(Port)
def ports_are_named(port: Port) -> Iterator[Violation]:
    if not port.name:
        yield Violation("name", "is needed")
"""
WEB = HEADER + "name: web\nimage: i\nports:\n- number: 80\n"


def brief(lines):
    """Each violation without its message."""
    return [re.sub(r": [^:]* \[", " [", line) for line in lines]


@pytest.fixture
def mypy_runs(monkeypatch):
    runs, run = [], subprocess.run
    monkeypatch.setattr(
        subprocess, "run", lambda *a, **k: runs.append(a) or run(*a, **k)
    )
    return runs


@pytest.mark.parametrize(
    "name, text, places",
    [
        (
            "a.yaml",
            "name: a\nports:\n- name: p\n- number: 70000\n",
            ["1:1", "3:3", "4:3"],
        ),
        (
            "a.txtpb",
            'name: "a"\nports { name: "p" }\nports {\n  number: 70000\n}',
            ["1:1", "2:1", "4:3"],
        ),
        (
            "a.json",
            '{"name": "a", "ports": [\n  {"name": "p"},\n  {"number": 70000}]}',
            ["1:1", "2:3", "3:4"],
        ),
    ],
)
@pytest.mark.parametrize("as_windows_saves_it", [False, True])
def test_violations_in_data_files(config, name, text, places, as_windows_saves_it):
    if as_windows_saves_it:
        name, text = f"My Configs/{name.upper()}", "\ufeff" + text.replace("\n", "\r\n")
    code, lines = config("check c --type Deployment", {name: text})
    assert code == 1 and brief(lines) == [
        f"c/{name}:{places[0]}: source [required]",
        f"c/{name}:{places[1]}: ports[0].number [uint32.gte_lte]",
        f"c/{name}:{places[2]}: ports[1].number [uint32.gte_lte]",
        "1 of 1 file failed.",
    ]


def test_switches(config):
    line = "check c/a.yaml"
    assert config(line, {"a.yaml": WEB.replace("80", "0")})[0] == 1
    assert config(f"{line} --no-rules") == (0, ["1 file checked, no errors."])
    assert config(f"{line} --allow demo.rules.Port.number")[0] == 0
    code, lines = config(f"{line} --allow demo.rules.Port.numbr")
    assert code == 1 and "did you mean 'demo.rules.Port.number'" in lines[0]


# In each, `BAD` marks the lines that the violations must be told at, in order.
ORIGINS = {
    "equal messages": """
config = web.replace(ports=[
    Port(number=0),  # BAD
    Port(number=1),
    Port(number=0),  # BAD
])""",
    "an unused twin": """
used = Port(number=0)  # BAD
unused = Port(number=0)
config = Deployment(name="a", image="i", ports=(used,))""",
    "replace": """
port = web.ports[0].replace(number=70000)  # BAD
config = web.replace(ports=[port]).replace(name="other")""",
    "the message itself": """
config = web.replace(min_replicas=2)  # BAD""",
    "a builder": """
b = web.to_builder()
b.add_ports(Port(number=0))  # BAD
b.add_ports(Port(number=0))  # BAD
b.add_ports_builder().set_number(70000)
built = b.build()  # BAD
config = built""",
    "an Any": """
sidecar = Port(number=0)  # BAD
config = web.replace(sidecar=sidecar)""",
    "a list that changes later": """
ports = [Port(number=0)]  # BAD
config = web.replace(ports=ports)
ports[0] = Port(number=1)""",
    "an override": """
from app.pb.protobuilders import override
base = web.replace(ports=iter([
    Port(number=0),  # BAD
]))
config = override(base, ["name="])  # BAD""",
}


@pytest.mark.parametrize("case", ORIGINS)
def test_a_violation_is_told_where_its_message_was_made(config, no_mypy, case):
    web = 'web = Deployment(name="web", image="i", ports=[Port(number=80)])'
    text = IMPORT + web + ORIGINS[case]
    code, (*lines, _) = config("check c/x.py", {"x.py": text})
    marked = [n for n, line in enumerate(text.split("\n"), 1) if "BAD" in line]
    assert code == 1 and [int(line.split(":")[1]) for line in lines] == marked


def test_a_helpers_mistake_is_told_once_with_its_caller(config, no_mypy):
    files = {
        "lib.py": IMPORT + "def port(n):\n    return Port(number=n)",
        "x.py": "import lib\nconfigs = {f'{n}.json': lib.port(0) for n in range(5)}",
    }
    assert brief(config("check c/x.py", files)[1]) == [
        "c/lib.py:4:12: number [uint32.gte_lte]",
        "c/x.py:2:11: note: reached from here",
        "c/lib.py:4:12: note: in 0.json, 1.json, 2.json and 2 more",
        "1 of 1 file failed.",
    ]


def test_nothing_is_noted_after_the_command(config, no_mypy):
    config("check c/x.py", {"x.py": IMPORT + "config = Job()"})
    from app.pb.protobuilders import Builder, Message

    before = dict(vars(Message)), dict(vars(Builder))
    assert config("check c/x.py", {"x.py": IMPORT + "config = Job(1)"})[0] == 1
    assert (dict(vars(Message)), dict(vars(Builder))) == before
    assert "origins" not in Message.__new__.__code__.co_filename


def test_policies(config, no_mypy, app, monkeypatch):
    line = "check c/a.yaml --policy c/p.py"
    violation = "c/a.yaml:5:3: ports[0].name: is needed [ports_are_named]"
    assert config(line, {"a.yaml": WEB, "p.py": POLICY})[1][0] == violation
    assert config(f"{line} --no-rules")[0] == 1
    assert config(f"{line} --allow ports_are_named")[0] == 0

    settings = '[tool.protobuilders]\nout = "../src/app/pb"\npolicies = ["p.py"]\n'
    monkeypatch.chdir(app / "c")
    assert config("check a.yaml", {"pyproject.toml": settings})[1][0] == violation[2:]
    files = {"pyproject.toml": settings + 'allow = ["ports_are_named"]'}
    assert config("check a.yaml", files)[0] == 0
    assert config("convert a.yaml -o a.json") == (0, ["Wrote a.json."])


def test_settings_apply_in_a_subfolder(config, app, monkeypatch):
    config("check c", {"sub/a.yaml": WEB})
    monkeypatch.chdir(app / "c/sub")
    assert config("check .") == (0, ["1 file checked, no errors."])


@pytest.mark.parametrize(
    "policy, expected",
    [
        ("x = 1", "c/p.py: error: defines no policy"),
        (POLICY.replace("not port.name", "1 / 0"), "c/p.py:7:8: error: ZeroDivision"),
        ("import absent", "c/p.py:1:1: error: ModuleNotFoundError"),
    ],
)
def test_a_faulty_policy_fails_the_check(config, no_mypy, policy, expected):
    files = {"a.yaml": WEB, "p.py": policy}
    code, lines = config("check c/a.yaml --policy c/p.py", files)
    assert code == 1 and lines[0].startswith(expected), lines


def test_a_policy_is_type_checked(config):
    files = {"a.yaml": WEB, "p.py": POLICY.replace("port.name", "port.nme")}
    code, (line,) = config("check c/a.yaml --policy c/p.py", files)
    assert code == 1 and line.startswith("c/p.py:7:") and "attr-defined" in line


@pytest.mark.parametrize(
    "type, name, text, expected",
    [
        ("Job", "a.yaml", "replicas: 1_000", "a.yaml:1:11: warning: replicas:"),
        ("Job", "a.yaml", "timeout: {seconds: 5}", "a.yaml:1:10: warning: timeout:"),
        ("Login", "a.txtpb", 'user: "u" realm: "old"', "a.txtpb:1:11: warning:"),
    ],
)
def test_warnings_fail_only_if_strict(config, type, name, text, expected):
    code, (warning, summary) = config(f"check c/{name} --type {type}", {name: text})
    assert warning.startswith(f"c/{expected}")
    assert (code, summary) == (0, "1 file checked, no errors, 1 warning.")
    assert config(f"check c/{name} --type {type} --strict") == (
        1,
        [warning, "1 of 1 file failed, 1 warning (--strict)."],
    )


@pytest.mark.parametrize("text", ["replicas: 1_000", "replicas: +1", r'token: "\d"'])
def test_text_that_protoc_refuses_fails_but_converts(config, text):
    code, (line, _) = config("check c/a.txtpb --type Job", {"a.txtpb": text})
    assert code == 1 and line.startswith("c/a.txtpb:1:") and "warning" not in line
    code, (line, _) = config("convert c/a.txtpb -o c/a.json --type Job")
    assert code == 0 and ": warning: " in line


def test_a_folder(config, no_mypy):
    ran = "open('c/ran', 'w').close()\n"
    files = {
        "a.py": IMPORT + "config = Job()",
        "b/b.py": IMPORT + "configs = {'a.json': Job(), 'b.json': Job()}",
        "c.py": "from a import config",
        "d.yaml": WEB,
        "star.py": IMPORT,
        "script.py": ran + "def main():\n    config = 1",
        "module.py": ran + "import config",
        ".hidden/x.py": "config = 1",
        "env/pyvenv.cfg": "",
        "env/x.py": "config = 1",
        "README.md": "",
        "package.json": "{}",
    }
    summary = "4 files (5 configs) checked, no errors; 1 file of no known type skipped."
    assert config("check c c/a.py", files) == (0, [summary])
    assert not Path("c/ran").exists()
    assert "must define `config` or `configs`" in config("check c/star.py")[1][0]
    assert config("check src") == (1, ["found no config in src"])


def test_mypy_runs_once_and_blames_only_importers(config, mypy_runs):
    job = IMPORT + "config = Job()\n"
    files = {
        "lib.py": "size: int = ''\n",
        "a.py": "import lib\n" + job,
        "b.py": job + "if config.max_retries or config.runtime:\n    pass\n",
        "eu/main.py": IMPORT + "config = Job() if __name__ else Job(replicas=True)",
        "us/main.py": IMPORT + "config = Job() if __name__ else Port(number=0)",
        "us/My File.PY": "from c.us.main import config as config",
    }
    code, lines = config("check c", files)
    assert [line.split(": ")[:2] for line in lines[:-1]] == [
        ["c/lib.py:1:13", "error"],
        ["c/b.py:4:4", "warning"],
        ["c/eu/main.py:3:46", "error"],
    ]
    assert "Int32Value is always true" in lines[1]
    assert (code, lines[-1]) == (1, "2 of 5 files failed, 1 warning.")
    assert len(mypy_runs) == 1


def test_each_folder_is_checked_with_its_own_neighbours(config):
    text = IMPORT + "import base\nconfig = Job(name=base.name)\n"
    files = {
        "a/base.py": "name = 'a'",
        "a/x.py": text,
        "a/broken.py": "config = (",
        "b/base.py": "name = 1  # No str.",
        "b/x.py": text,
    }
    code, (first, second, summary) = config("check c", files)
    assert first.startswith("c/a/broken.py:1:") and second.startswith("c/b/x.py:4:")
    assert (code, summary) == (1, "2 of 3 files failed.")


LOGIN = "# proto-message: demo.extras.Login\nuser: u\n"


def test_a_files_own_header_wins(config, no_mypy):
    files = {"job.yaml": "replicas: 1", "login.yaml": LOGIN}
    files["port.py"] = "from app.pb.demo.rules import Port\nconfig = Port(number=1)"
    assert config("check c --type Job", files) == (0, ["3 files checked, no errors."])


@pytest.mark.parametrize(
    "name, content, expected",
    [
        ("a.txtpb", "replicas: 1", "c/a.txtpb: name its message"),
        ("a.yaml", f"%YAML 1.2\n---\n{LOGIN}usr: u", "has no field 'usr'"),
        ("a.yaml", f"--- # Mine.\r{LOGIN}usr: u", "has no field 'usr'"),
        ("a.yaml", LOGIN.encode("utf-16"), "c/a.yaml:1:1: not UTF-8"),
        ("a.yaml", LOGIN.encode("utf-16-be"), "c/a.yaml:1:1: not UTF-8"),
        ("a.cfg", f"# proto-file: a.proto\n{LOGIN}", "expected a string in quotes"),
        ("a.py", "config = 1".encode("utf-16"), "c/a.py: not UTF-8"),
    ],
)
def test_no_config_in_a_folder_goes_unchecked(config, name, content, expected):
    code, lines = config("check c", {"good.yaml": LOGIN, name: content})
    assert code == 1 and expected in lines[0] and lines[-1] == "1 of 2 files failed."


def test_what_a_folder_skips_is_named_or_counted(config):
    files = {"good.txtpb": "replicas: 1", "a.cfg": "replicas: }"}
    code, (note, summary) = config("check c --from text --type Job", files)
    assert code == 0 and note.startswith("c/a.cfg: note: is skipped")
    assert summary == "1 file checked, no errors; 1 file of no known type skipped."
    Path("c/link").symlink_to(Path("src").absolute())
    assert config("check c --type Job")[1][0].startswith("c/link: warning: is a link")


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.txtpb", 'typed_config { type_url: "x/demo.job.Gpuu" }'),
        ("a.binpb", b"\x9a\x01\x11\x0a\x0fx/demo.job.Gpuu"),
        ("a.yaml", "typed_config: {'@type': x/demo.job.Gpuu, count: 1}"),
        (
            "a.py",
            IMPORT + "from app.pb.google.protobuf import Any\n"
            "config = Job(typed_config=Any(type_url='x/demo.job.Gpuu'))",
        ),
    ],
)
def test_an_any_of_an_unknown_type_fails(config, no_mypy, name, content):
    code, lines = config(f"check c/{name} --type Job", {name: content})
    assert code == 1 and "did you mean 'demo.job.Gpu'?" in lines[0]
    assert config(f"check c/{name} --type Job --allow demo.job.Gpuu")[0] == 0
    assert config(f"check c/{name} --type Job --allow other.Type")[0] == 1


def test_settings_in_utf_16(config, monkeypatch):
    config("check c/a.yaml", {"pyproject.toml": "[project]".encode("utf-16")})
    monkeypatch.chdir("c")
    assert config("check .") == (1, ["pyproject.toml: not UTF-8; save it as UTF-8"])
