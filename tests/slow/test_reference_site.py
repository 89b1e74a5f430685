"""The reference as a site: built and served by each tool, and used in Chromium."""

import re

import pytest

from tests.reference import samples
from tests.reference.rendered import check_links, read_reference
from tests.slow.sites import TOOLS, articles, browse, build, program, results, served
from tests.support import ROOT, SCHEMAS, generate, succeed, write_files

MARKUP = (
    """<script>document.title = 'ran'; alert(1)</script> <img src=x onerror=alert(2)>"""
)
COMMENT = f"// A tripwire: {MARKUP}\n//\n// `{MARKUP}`\n//\n//     {MARKUP}\n"
TRAP = f"""syntax = "proto3"; package trap;
    {COMMENT} message Trap {{\n{COMMENT} bool tripwire = 1; string class = 2; }}
    enum Bait {{\n{COMMENT} CHEESE = 0; }}
    service Hunter {{\n{COMMENT} rpc SetTrap(Trap) returns (Trap); }}"""
# Two types of one name, of which the deprecated one has the shorter path.
SNARES = {
    "old.proto": "package old; message Snare { option deprecated = true; }",
    "new.proto": "package newer; message Snare {} message A { Snare snare = 1; }",
}
TRAP_PAGES = [f"trap/{name}.html" for name in ("index", "Trap", "Bait", "Hunter")]

BEST_RESULTS = {
    "set_allow_growth": "tensorflow/GPUOptions#allow_growth",
    "allow_growth": "tensorflow/GPUOptions#allow_growth",
    "put_parameter_map": "tensorflow/RewriterConfig#customgraphoptimizerparameter_map",
    "has_gpu_options": "tensorflow/ConfigProto#gpu_options",
    "gpu_options": "tensorflow/ConfigProto#gpu_options",
    "GPUOptions": "tensorflow/GPUOptions",
    "JobDef.set_name()": "tensorflow/JobDef#name",
    "ALLOW_GROWTH_FIELD_NUMBER": "tensorflow/GPUOptions#allow_growth",
    "set_path": "protobuilders#set_path",
    "GPUOptionsOrBuilder": "tensorflow/GPUOptions",
    "to_builder": "protobuilders#message",
    "set_trap": "trap/Hunter#settrap",
    "class_": "trap/Trap#class",
    "Snare": "newer/Snare",
    "tripwire": "trap/Trap#tripwire",
}


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    files = {name: f'syntax = "proto3"; {text}' for name, text in SNARES.items()}
    protos = write_files(folder / "protos", files | {"trap.proto": TRAP})
    return generate(ROOT / "protos", protos, out=folder / "generated")


@pytest.fixture(scope="module", params=TOOLS)
def seen(request, package):
    """What one visit to the served site showed."""
    pages = ["tensorflow/GPUOptions.html", "protobuilders.html", *TRAP_PAGES]
    return browse(served(request.param, package), pages, BEST_RESULTS, "trap/Bait.html")


def test_search_puts_the_exact_name_first(seen):
    assert {query: results(seen, query)[0] for query in BEST_RESULTS} == BEST_RESULTS


def test_colours_follow_the_system_until_the_reader_chooses(seen):
    # A light system, a dark one, light chosen on a dark one, and dark on a light one.
    assert seen["colours"] == ["default", "slate", "default", "slate"]


@pytest.mark.parametrize("width", ["390", "1024"])
def test_the_keyboard_reaches_all_that_shows_and_nothing_else(seen, width):
    keyboard = seen["keyboard"][width]
    stops = [*keyboard["page"], *keyboard["menu"], keyboard["escape"]]
    assert [stop for stop in stops if not stop["visible"]] == []
    assert [stop["area"] for stop in keyboard["page"]].index("article") == 4
    assert {stop["area"] for stop in keyboard["menu"][:-1]} == {"menu"}
    assert "Hunter" in [stop["name"] for stop in keyboard["menu"]]
    assert (keyboard["space"]["area"], keyboard["escape"]["name"]) == ("menu", "Menu")
    assert keyboard["found"].startswith("allow_growth")


def test_markup_in_a_comment_does_not_run(seen):
    for path in TRAP_PAGES:
        assert MARKUP in seen["pages"][path]["text"]
        assert seen["pages"][path]["title"] != "ran"
    assert "<img src=x onerror=alert(2)>" in seen["search"]["tripwire"]["text"]


@pytest.mark.parametrize("tool", TOOLS)
def test_awkward_names_link_as_on_a_code_host(tool, tmp_path):
    inputs = [*samples.awkward_inputs(tmp_path / "clash"), SCHEMAS / "job"]
    package = generate(*inputs, out=tmp_path / "generated")
    site, plain = articles(build(tool, package)), read_reference(package)
    check_links(site)
    assert len(site) == len(plain)
    for path, page in plain.items():
        twin = site[re.sub(r"(^|/)README\.md$", r"\1index.md", path)[:-2] + "html"]
        assert "".join(twin.text.split()) == "".join(page.text.split()), path


def test_random_markup_stays_text(tmp_path):
    comments = samples.random_comments(1500)
    data = samples.commented(comments).SerializeToString()
    write_files(tmp_path, {"notes.binpb": data})
    package = generate(tmp_path / "notes.binpb", out=tmp_path / "generated")
    # A user's own site, with the extensions that would act on a comment.
    write_files(
        tmp_path,
        {"mkdocs.yml": """
                site_name: Mine
                docs_dir: generated/api-docs
                theme: {name: material, font: false}
                use_directory_urls: false
                markdown_extensions:
                  [admonition, attr_list, def_list, footnotes, md_in_html, pymdownx.snippets]
            """},
    )
    succeed(program("mkdocs"), "build", "--strict", cwd=tmp_path)
    for site in articles(tmp_path / "site"), articles(build("zensical", package)):
        pages = site["notes/Notes.html"], site["notes/Level.html"]
        samples.check_comments_are_text(comments, *pages)
