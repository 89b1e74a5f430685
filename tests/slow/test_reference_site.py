"""The reference as a site: built and served by MkDocs, and used in Chromium."""

import json
import re
import shlex
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

from tests.reference import samples
from tests.reference.rendered import check_links, parse_html, read_reference
from tests.slow.environments import environment
from tests.support import ROOT, SCHEMAS, generate, read_tree, succeed, write_files

MANUAL = (ROOT / "docs" / "reference-site.md").read_text("utf-8")
SERVE, BUILD = map(shlex.split, re.findall(r"```sh\n(.*)\n```", MANUAL))

MARKUP = (
    """<script>document.title = 'ran'; alert(1)</script> <img src=x onerror=alert(2)>"""
)


@pytest.fixture(scope="module")
def tools():
    return environment("site").parent


def build(tools, package):
    """Builds the site as the manual says, and returns its articles by path."""
    before = read_tree(package)
    succeed(tools / BUILD[0], *BUILD[1:], cwd=package.parent)
    assert read_tree(package) == before
    return articles(package.parent / "api-docs-site")


def articles(site):
    pages = {}
    for path in site.rglob("*.html"):
        if path.is_file() and path != site / "404.html":
            html = re.search(r"<article.*</article>", path.read_text("utf-8"), re.S)[0]
            html = re.sub(r'<a class="headerlink".*?</a>', "", html)
            pages[path.relative_to(site).as_posix()] = parse_html(html).elements[0]
    return pages


@contextmanager
def served(tools, package):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        host, port = probe.getsockname()
    command = [tools / SERVE[0], *SERVE[1:], "--dev-addr", f"{host}:{port}"]
    server = subprocess.Popen(command, cwd=package.parent)
    try:
        deadline = time.monotonic() + 120
        while True:
            assert server.poll() is None and time.monotonic() < deadline
            with socket.socket() as client:
                if client.connect_ex((host, port)) == 0:
                    break
            time.sleep(0.2)
        yield f"http://{host}:{port}/"
    finally:
        server.terminate()
        server.wait()


def browse(tools, package, query, *paths):
    assert shutil.which("chromium"), "install chromium"
    before = read_tree(package)
    with served(tools, package) as site:
        script = ROOT / "tests" / "reference" / "browse.py"
        seen = json.loads(succeed(tools / "python", script, site, query, *paths))
    assert read_tree(package) == before
    assert seen["elsewhere"] == seen["dialogs"] == seen["errors"] == []
    return seen


def test_search_leads_to_the_field(tools, tmp_path):
    package = generate(ROOT / "protos", out=tmp_path / "generated")
    check_links(build(tools, package))
    seen = browse(tools, package, "constant_folding")
    assert re.search(
        r"/tensorflow/RewriterConfig\.html.*#constant_folding$", seen["url"]
    )
    assert seen["heading"].startswith("constant_folding")


def test_markup_in_a_comment_does_not_run(tools, tmp_path):
    comment = f"// A tripwire: {MARKUP}\n//\n// `{MARKUP}`\n//\n//     {MARKUP}\n"
    schema = f"""syntax = "proto3"; package trap;
        {comment} message Trap {{\n{comment} bool tripwire = 1; }}
        enum Bait {{\n{comment} CHEESE = 0; }}
        service Hunter {{\n{comment} rpc Set(Trap) returns (Trap); }}"""
    protos = write_files(tmp_path / "protos", {"trap.proto": schema})
    package = generate(protos, out=tmp_path / "generated")
    paths = [f"trap/{name}.html" for name in ("index", "Trap", "Bait", "Hunter")]
    seen = browse(tools, package, "tripwire", *paths)
    for page in seen["pages"].values():
        assert MARKUP in page["text"]
        assert page["title"].endswith("API reference")
    assert "<img src=x onerror=alert(2)>" in seen["result"]


def test_awkward_names_link_as_on_a_code_host(tools, tmp_path):
    inputs = [*samples.awkward_inputs(tmp_path / "clash"), SCHEMAS / "job"]
    package = generate(*inputs, out=tmp_path / "generated")
    site, plain = build(tools, package), read_reference(package)
    check_links(site)
    assert len(site) == len(plain)
    for path, page in plain.items():
        twin = site[re.sub(r"(^|/)README\.md$", r"\1index.md", path)[:-2] + "html"]
        assert "".join(twin.text.split()) == "".join(page.text.split()), path


def test_random_markup_stays_text(tools, tmp_path):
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
    succeed(tools / "mkdocs", "build", "--strict", cwd=tmp_path)
    for site in build(tools, package), articles(tmp_path / "site"):
        pages = site["notes/Notes.html"], site["notes/Level.html"]
        samples.check_comments_are_text(comments, *pages)


def test_envoys_links_resolve(corpus, tmp_path):
    package = generate(corpus / "envoy.binpb", out=tmp_path / "generated")
    check_links(read_reference(package))
