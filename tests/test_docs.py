"""The examples and tables in the README and the manual are true."""

import re
import sys

import pytest

from tests.any_schema.naming import FIXED
from tests.support import ROOT, SCHEMAS, generate, run, succeed, write_files

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.S | re.M)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    generate(ROOT / "protos", SCHEMAS / "job", "--no-docs", out=folder / "generated")
    return folder


def test_examples_run(project):
    ran = []
    for page in PAGES[1:]:
        if own := re.search(r"<!-- tested by: (\S+) -->", page.read_text("utf-8")):
            assert page.name in (ROOT / own[1]).read_text("utf-8")
        elif code := "\n".join(blocks(page, "python")):
            succeed(sys.executable, "-c", code, cwd=project)
            ran.append(page.name)
    assert {"guide.md", "from-pb2.md"} <= set(ran)


def test_the_readme_shows_what_check_says(project):
    (code,) = blocks(ROOT / "README.md", "python")
    command, *expected = blocks(ROOT / "README.md", "console")[1].splitlines()
    write_files(project, {"session.py": code})
    result = run(
        sys.executable, "-m", "generator.config", *command.split()[2:], cwd=project
    )
    assert (result.stderr + result.stdout).splitlines() == expected
    mended = code.replace("foldng", "folding").replace("threads=True", "threads=1")
    mended = mended.replace("grwth", "growth")
    succeed(sys.executable, "-c", mended, cwd=project)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", text)
    assert [t for t in targets if not (page.parent / t).exists()] == []
    for target, anchor in re.findall(r"\]\(([\w./-]*)#([^)]+)", text):
        headings = re.findall(
            "^#+ (.*)", (page.parent / (target or page.name)).read_text(), re.M
        )
        assert anchor in [
            re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
        ]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [
        page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme
    ] == []


def test_the_fixed_names_are_all_the_members_there_are():
    from kinds_pb.kinds import Bag

    row = re.search(r"^\| message \|.*", (ROOT / "docs/names.md").read_text(), re.M)
    members = {name for name in dir(Bag) + dir(Bag.Builder) if name[:2] != "__"}
    assert set(re.findall(r"`(\w+)`", row[0])) == members == FIXED


def test_the_examples_of_renames(tmp_path):
    schema = """
        syntax = "proto3";
        package async.v1;
        enum E { None = 0; name = 1; _4WD = 2; }
        message M {
          message Builder {}
          oneof has_length { int64 length = 1; }
          string class = 2;
          string build = 3;
          string sail = 4;
          string set_sail = 5;
          string __rev = 6;
        }
    """
    generate(
        write_files(tmp_path / "in", {"a.proto": schema}), out=tmp_path / "generated"
    )
    script = """
from generated.async_.v1 import E, M
b = M.Builder().set_class("c").set_build("b").set_sail_("s").set_set_sail("t")
m = b.set___rev("r").set_length(1).build()
print(m.class_, m.build_, m.sail, m.set_sail, m.x__rev, m.has_length, m.has_length_())
print(*E.__members__, M.Builder_.DESCRIPTOR.name)
print("Named `class_`, because `class`" in M.class_.__doc__)
"""
    assert succeed(sys.executable, "-c", script, cwd=tmp_path).splitlines() == [
        "c b s t r ('length', 1) True",
        "None_ name_ x_4WD Builder",
        "True",
    ]
