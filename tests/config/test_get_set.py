"""`get` and `set`."""

import os
import signal
from functools import partial
from pathlib import Path

import pytest
import yaml

from tests.support import read_tree

FILES = {
    "a.yaml": """\
# The job.
replicas: 2  # Two zones.
name: "007"
priority: PRIORITY_HIGH
timeout: 90s
args: [a, b]
git: {url: u}
""",
    "a.txtpb": """\
# The job.
replicas: 2  # Two zones.
name: "007"
priority: PRIORITY_HIGH
timeout { seconds: 90 }
args: ["a", "b"]
git { url: "u" }
""",
    "a.json": """\
{
    "replicas": 2,
    "name": "007",
    "priority": "PRIORITY_HIGH", "timeout": "90s",
    "args": ["a", "b"],
    "git": {"url": "u"}
}
""",
}


@pytest.mark.parametrize("name", FILES)
def test_a_scalar_is_bare(config, name):
    expected = {
        "name": "007",
        "replicas": "2",
        "priority": "PRIORITY_HIGH",
        "args[-1]": "b",
        "preemptible": "false",
        "runtime.resources.cpus": "0",
    }
    for path, value in expected.items():
        assert config(f"get c/{name} {path} --type Job", FILES) == (0, [value])
    code, (line,) = config(f"get c/{name} nme --type Job")
    assert code == 1 and line.startswith(f"c/{name}: nme:") and "'name'?" in line


@pytest.mark.parametrize(
    "arguments, expected",
    [
        ("a.yaml git", ["url: u"]),
        ("a.yaml source", ["git:", "  url: u"]),
        ("a.yaml args", ["- a", "- b"]),
        ("a.yaml timeout", ["90s"]),
        ("a.txtpb git", ['url: "u"']),
        ("a.txtpb args", ['args: "a"', 'args: "b"']),
        ("a.txtpb timeout", ["seconds: 90"]),
        ("a.txtpb args --to json", ["[", '  "a",', '  "b"', "]"]),
        ("a.json git", ["{", '  "url": "u"', "}"]),
    ],
)
def test_all_else_is_in_the_files_format(config, arguments, expected):
    assert config(f"get c/{arguments} --type Job", FILES) == (0, expected)


def test_a_map_is_its_entries(config):
    line, files = "get c/a.yaml ports --type Job", {"a.yaml": "ports: {a: 1}"}
    assert config(line, files) == (0, ["a: 1"])
    entry = ["ports {", '  key: "a"', "  value: 1", "}"]
    assert config(f"{line} --to text") == (0, entry)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("as_windows_saves_it", [False, True])
def test_set_changes_only_the_value(config, name, as_windows_saves_it):
    text = FILES[name]
    if as_windows_saves_it:
        name, text = f"My Configs/{name.upper()}", "\ufeff" + text.replace("\n", "\r\n")
    line = f"set 'c/{name}' replicas=3 --type Job name=008"
    assert config(line, {name: text}) == (
        0,
        ['name: "007" -> "008"', "replicas: 2 -> 3", f"Wrote c/{name}."],
    )
    expected = text.replace(": 2", ": 3").replace("007", "008").encode()
    assert Path("c", name).read_bytes() == expected
    assert config(line) == (0, [f"c/{name} already says so."])
    assert config(f"get 'c/{name}' replicas --type Job") == (0, ["3"])


def test_a_zero_is_spelled_and_null_removes(config):
    line = "set c/a.yaml --type Job preemptible=false replicas=null args+=c"
    assert config(line, {"a.yaml": "replicas: 2\nargs: [a]\n"})[0] == 0
    assert set(Path("c/a.yaml").read_text().splitlines()) == {
        "args: [a, c]",
        "preemptible: false",
    }


def test_set_in_a_binary_file(config):
    assert config("set c/a.binpb name=b --type Job", {"a.binpb": b"\n\1a"})[0] == 0
    assert Path("c/a.binpb").read_bytes() == b"\n\1b"


FAULTY = "name: a\nimage: i\nports:\n- number: 80\n- number: 0\n"


@pytest.mark.parametrize(
    "arguments, expected",
    [
        ("name=", "c/a.yaml:1:1: name: must be at least 1"),
        ("ports[0].number=0 ports[1].number=1", "c/a.yaml:4:3: ports[0].number: must"),
        ("'ports+={number: 0}'", "c/a.yaml:3:1: ports[2].number: must"),
        ("name=b --strict", "c/a.yaml: warning: has 1 violation from before"),
        ("name=b ports[0].number=x", "c/a.yaml: ports[0].number: expected"),
        ("name", "c/a.yaml: expected PATH=VALUE"),
    ],
)
def test_a_refused_edit_leaves_the_file(config, arguments, expected):
    line = f"set c/a.yaml --type Deployment {arguments}"
    code, lines = config(line, {"a.yaml": FAULTY})
    assert code == 1 and lines[0].startswith(expected), lines
    assert Path("c/a.yaml").read_text() == FAULTY


@pytest.mark.parametrize(
    "arguments", ["name=b", "ports[0]=null", "ports[1].number=1", "name= --no-rules"]
)
def test_an_old_violation_does_not_block_an_edit(config, arguments):
    line = f"set c/a.yaml --type Deployment {arguments}"
    assert config(line, {"a.yaml": FAULTY})[0] == 0
    assert Path("c/a.yaml").read_text() != FAULTY


def test_a_new_violation_blocks_an_edit_though_it_reads_as_an_old_one(config, no_mypy):
    files = {
        "a.yaml": "logins: {a: {user: root}, b: {user: u}}",
        "rules.py": "from app.pb import protobuilders as pb\n"
        "from app.pb.demo.extras import Login\n"
        "@pb.policy(Login)\n"
        "def no_root(login):\n"
        "    return [pb.Violation('user', 'is refused')] * (login.user == 'root')\n",
    }
    line = """set c/a.yaml 'logins["b"].user=root' --type Keyring --policy c/rules.py"""
    code, lines = config(line, files)
    assert (code, lines[0]) == (1, "c/a.yaml:1:1: logins: is refused [no_root]")


def test_set_keeps_a_secret_and_get_gives_it(config):
    line = "set c/a.yaml password=hunter2 --type Login"
    code, lines = config(line, {"a.yaml": "user: u\n"})
    assert code == 0 and "hunter2" not in "".join(lines)
    assert config("get c/a.yaml password --type Login") == (0, ["hunter2"])


def test_set_refuses_python(config):
    code, (line,) = config("set c/a.py name=b", {"a.py": ""})
    assert code == 1 and "edits data files" in line


@pytest.mark.parametrize(
    "assignments, expected",
    [
        ("volumes[0].path=/b volumes[1].path=/c", ["/b  # first", "/c  # second"]),
        ("volumes[0].path=/b volumes[1].path=/a", ["/b  # first", "/a  # second"]),
        ("volumes[0].path=/b volumes[1]=null", ["/b  # first"]),
        ("volumes[0]=null volumes[0].path=/a", ["/a  # second"]),
        (
            "volumes[1]=null 'volumes+={path: /b}' volumes[0].path=/c",
            ["/c  # first", "/b"],
        ),
    ],
)
def test_a_comment_stays_on_the_element_that_the_path_named(
    config, assignments, expected
):
    text = "volumes:\n- path: /a  # first\n- path: /b  # second\n"
    assert config(f"set c/a.yaml {assignments} --type Job", {"a.yaml": text})[0] == 0
    lines = Path("c/a.yaml").read_text().splitlines()
    assert lines[1:] == [f"- path: {line}" for line in expected]


def test_set_refuses_what_is_not_to_be_edited(config, no_mypy):
    fleet = "from app.pb.demo.job import Job\nconfigs = {'x/a.json': Job(name='a')}"
    config("build c/fleet.py --out c/out", {"fleet.py": fleet, "b.yaml": "name: b"})
    Path("c/b.yaml").chmod(0o444)
    before = read_tree(Path("c"))
    assert config("set c/out/x/a.json name=x --type Job") == (
        1,
        ["c/out/x/a.json: `build` wrote it from c/fleet.py; change that instead"],
    )
    assert config("set c/b.yaml name=x --type Job") == (
        1,
        ["c/b.yaml: The file is read-only"],
    )
    assert read_tree(Path("c")) == before


def in_child(action):
    """Forks, since twenty new interpreters would take most of the suite's time."""
    if not (child := os.fork()):
        try:
            os._exit(action())
        finally:
            os._exit(3)
    return child


def set_port(name):
    from generator.config.cli import main

    return main(["set", "c/a.yaml", f'ports["{name}"]=1', "--type", "Job"])


@pytest.mark.skipif(os.name != "posix", reason="needs fork and locks")
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_concurrent_edits_take_turns_and_a_killed_one_does_no_harm(config):
    config("set c/a.yaml name=a --type Job", {"a.yaml": "# Mine.\nreplicas: 1\n"})

    def die_while_writing():
        os.replace = lambda *paths: os.kill(os.getpid(), signal.SIGKILL)
        return set_port("killed")

    children = [in_child(partial(set_port, f"p{n}")) for n in range(10)]
    killed = in_child(die_while_writing)
    children += [in_child(partial(set_port, f"p{n}")) for n in range(10, 20)]
    assert [os.waitpid(child, 0)[1] for child in children] == [0] * 20
    assert os.waitstatus_to_exitcode(os.waitpid(killed, 0)[1]) == -signal.SIGKILL
    data = yaml.safe_load(text := Path("c/a.yaml").read_text())
    assert data["ports"] == {f"p{n}": 1 for n in range(20)} and "# Mine." in text
