"""`build`, and its output folder."""

import json
from pathlib import Path

import pytest
from google.protobuf import json_format, text_format

from tests.official import Official, compile_schema
from tests.support import SCHEMAS, read_tree, succeed

pytestmark = pytest.mark.usefixtures("no_mypy")

OUT = Path("c/out")
MANIFEST = ".protobuilders-build.json"


def fleet(entries):
    imports = "from app.pb.demo.job import Job\nfrom app.pb.demo.rules import Port\n"
    return f"{imports}configs = {{{entries}}}\n"


@pytest.fixture
def build(config):
    return lambda files=None, what="c/src": config(f"build {what} --out {OUT}", files)


def test_every_format(build):
    yaml = pytest.importorskip("yaml")
    names = ["a.json", "My Zone/B.YAML", "c.txtpb", "./d/e/f.binpb"]
    entries = ", ".join(f"{name!r}: Job(learning_rate=0.5)" for name in names)
    files = {
        "src/My Fleet.PY": "\ufeff" + fleet(entries).replace("\n", "\r\n"),
        "src/single.py": "config = 1",
        "src/data.yaml": "[",
    }
    summary = "c/out: 4 files written, 0 unchanged, 0 removed, from 1 Python file."
    assert build(files, "c/src --json-names") == (0, [summary])
    tree = read_tree(OUT)
    job = Official(compile_schema(SCHEMAS / "job"))["demo.job.Job"]
    assert json.loads(tree["a.json"]) == {"learningRate": 0.5}
    assert [job(learning_rate=0.5)] * 3 == [
        json_format.ParseDict(yaml.safe_load(tree["My Zone/B.YAML"]), job()),
        text_format.Parse(tree["c.txtpb"], job()),
        job.FromString(tree["d/e/f.binpb"]),
    ]
    header = b"# Generated from c/src/My Fleet.PY by protobuilders-config build. Do not"
    assert tree["c.txtpb"].startswith(header) and tree["My Zone/B.YAML"].startswith(
        header
    )
    assert json.loads(tree[MANIFEST])["configs"]["a.json"] == "../src/My Fleet.PY"
    assert len(list(OUT.iterdir())) == 5


def test_the_current_folder_does_not_matter(build, config, monkeypatch):
    build({"src/a.py": fleet("'a.yaml': Job()")})
    monkeypatch.chdir("c/src")
    assert config("build a.py --out ../out --check")[0] == 0


def test_only_stale_files_go(build):
    files = {
        "src/a.py": fleet("'a.json': Job(), 'old/a.json': Job(), 'edited.json': Job()"),
        "src/b.py": fleet("'b.json': Job()"),
        "src/c.py": fleet("'c.json': Job()"),
        "src/d.py": fleet("'d.json': Job()"),
        "out/mine.json": "mine",
    }
    build(files)
    Path("c/src/c.py").unlink()
    changed = {"src/a.py": fleet("'a.json': Job()"), "out/edited.json": "edited"}
    assert build(changed, "c/src/a.py")[1] == [
        "c/out/edited.json: is no longer generated, but is kept as it was edited",
        "c/out: 0 files written, 3 unchanged, 2 removed, from 1 Python file.",
    ]
    kept = {MANIFEST, "a.json", "b.json", "edited.json", "mine.json"}
    assert {path.name for path in OUT.iterdir()} == kept | {"d.json"}
    build({"src/d.py": "# Retired."})
    assert {path.name for path in OUT.iterdir()} == kept
    assert build(what="c/src/b.py --check") == (0, ["c/out is up to date (1 file)."])


@pytest.mark.parametrize(
    "entries, expected",
    [
        ("'b.json': Port(number=0)", "b.py:3:22: number: must be"),
        ("'../b.json': Job()", "b.py:3: error: a key of `configs` must be a relative"),
        ("'/b.json': Job()", "must be a relative path inside"),
        ("'': Job()", "must be a relative path inside"),
        (r"'..\\b.json': Job()", "must be a relative path inside"),
        ("'A.json': Job()", "also claimed by configs['a.json'] of c/src/a.py"),
        ("'b.json': Job(), './b.json': Job()", "also claimed by configs['b.json']"),
        ("'a.json/b.json': Job()", "cannot be a file and a folder"),
        (f"'{MANIFEST}': Job()", "keeps for itself"),
        ("'b.conf': Job()", "configs['b.conf']: its suffix is none of"),
        ("'b.py': Job()", "not Python"),
        ("'b.json': Job.Builder()", "`configs['b.json']` must be a generated message"),
        ("1: Job()", "must be a file name, not 1"),
        ("Job()", "`configs` must be a mapping"),
        (r"'b.json': Job.from_bytes(b'\xf8\6\1')", "configs['b.json']: cannot write"),
        ("'mine.json': Job()", "c/out/mine.json: was not written by protobuilders"),
        ("'link/b.json': Job()", "c/out/link: is a symbolic link"),
    ],
)
def test_nothing_is_written_unless_all_pass(build, entries, expected):
    build({"src/a.py": fleet("'a.json': Job(seed=1)"), "out/mine.json": "mine"})
    (OUT / "link").symlink_to("../src")
    before = read_tree(OUT)
    files = {"src/a.py": fleet("'a.json': Job(seed=2)"), "src/b.py": fleet(entries)}
    code, lines = build(files)
    assert code == 1 and expected in lines[0], lines
    assert read_tree(OUT) == before and not Path("c/src/b.json").exists()


def test_a_name_that_a_config_outside_the_run_has(build):
    build({"src/a.py": fleet("'a.json': Job()")})
    moved = {"src/a.py": fleet(""), "src/b.py": fleet("'a.json': Job(seed=1)")}
    code, (line,) = build(moved, "c/src/b.py")
    assert code == 1 and "c/out/a.json is also claimed by c/src/a.py" in line
    assert build()[0] == 0
    assert json.loads((OUT / MANIFEST).read_text())["configs"] == {
        "a.json": "../src/b.py"
    }


def test_check_shows_what_would_change(build):
    first = {"src/a.py": fleet("'a.yaml': Job(seed=1), 'b.pb': Job(), 'c.json': Job()")}
    assert build(first, "c/src --check")[0] == 1 and not OUT.exists()
    build()
    saved = (OUT / "a.yaml").read_bytes().replace(b"\n", b"\r\n")
    assert build({"out/a.yaml": saved}, "c/src --check")[0] == 0
    before = read_tree(OUT)
    entries = "'a.yaml': Job(seed=2), 'b.pb': Job(name='b'), 'd.json': Job()"
    assert build({"src/a.py": fleet(entries)}, "c/src --check") == (
        1,
        [
            "c/out/a.yaml: seed: 1 -> 2",
            'c/out/b.pb: name: "" -> "b"',
            "c/out/a.yaml: out of date",
            "c/out/b.pb: out of date",
            "c/out/c.json: stale",
            "c/out/d.json: missing",
            "c/out is not up to date (4 files). Run the same command without --check.",
        ],
    )
    assert read_tree(OUT) == before


def test_line_ends_count_in_a_binary_file(build):
    build({"src/a.py": fleet("'a.binpb': Job(name='a')")})
    assert build({"out/a.binpb": b"\r\n\1a"}, "c/src --check")[0] == 1
    assert "edited by hand" in build()[1][0]
    assert (OUT / "a.binpb").read_bytes() == b"\n\1a"


@pytest.mark.parametrize(
    "what, expected",
    [
        ("c/src/single.py", "`build` needs `configs`"),
        ("c/src/a.json", "`build` takes Python"),
        ("c/src/absent", "c/src/absent: No such file"),
        ("c/src", "found no file that defines `configs`"),
    ],
)
def test_what_cannot_be_built(build, what, expected):
    code, lines = build({"src/single.py": "config = 1", "src/a.json": "{}"}, what)
    assert code == 1 and expected in lines[0] and not OUT.exists()


def test_an_edited_output_is_put_aside(build):
    build({"src/f.py": fleet("'a.json': Job()")})
    copies = []
    for edit in ("first", "second"):
        (OUT / "a.json").write_text(edit)
        (OUT / "a.json").chmod(0o600)
        code, (note, _) = build()
        copies.append(Path(note.partition("the edited file is now ")[2]))
    assert [copy.read_text() for copy in copies] == ["first", "second"]
    assert {path.stat().st_mode & 0o777 for path in [*copies, OUT / "a.json"]} == {
        0o600
    }
    succeed("git", "init", "-q", OUT)
    status = succeed("git", "status", "--porcelain", "-uall", cwd=OUT)
    assert status.split() == ["??", MANIFEST, "??", "a.json"]
