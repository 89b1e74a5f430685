"""The sites of Envoy's API and of Google's, in Chromium."""

import re

import yaml

from tests.slow.real_apis.names import CORS, MANAGER, ROUTE_ACTION
from tests.slow.sites import browse, build, program, results, served_as_files
from tests.support import generate, succeed, write_files


def widest_pages(reference):
    """The pages with the longest word, and with the longest line of code."""
    words, lines = {}, {}
    for path, page in reference.pages.items():
        code = "\n".join(block.text for block in page.elements if block.tag == "pre")
        words[path] = max(map(len, page.text.split()))
        lines[path] = max(map(len, code.split("\n")))
    return max(words, key=words.get), max(lines, key=lines.get)


def in_a_browser(site, queries, *paths):
    paths = [re.sub(r"README\.md$", "index.md", p)[:-2] + "html" for p in paths]
    return browse(served_as_files(site), paths, queries)


def check_envoys_site(site, *more_pages):
    best = {
        "Cluster": "envoy.config.cluster.v3/Cluster",
        "Route": "envoy.config.route.v3/Route",
        "RouteAction": "envoy.config.route.v3/RouteAction",
        "CorsPolicy": f"{CORS}/CorsPolicy",
        "set_connect_timeout": "envoy.config.cluster.v3/Cluster#connect_timeout",
    }
    pages = [ROUTE_ACTION, f"{MANAGER}/HttpFilter.md", "README.md", *more_pages]
    seen = in_a_browser(site, [*best, "idle timeout"], *pages)
    assert {query: results(seen, query)[0] for query in best} == best
    # This one is deprecated only by its comment.
    assert results(seen, "CorsPolicy")[1] == "envoy.config.route.v3/CorsPolicy"
    wanted = f"{MANAGER}/HttpConnectionManager#stream_idle_timeout"
    assert wanted in results(seen, "idle timeout")
    folded = seen["pages"][ROUTE_ACTION[:-2] + "html"]["folded"]
    assert len(folded) > 40 and max(folded) < 60  # pixels: a line or two


def test_envoys_site(envoy):
    check_envoys_site(build("zensical", envoy.package), *widest_pages(envoy))


def test_a_part_of_envoys_site_by_mkdocs(corpus, tmp_path):
    names = MANAGER, CORS, "envoy.config.cluster.v3.Cluster"
    only = [f"--only={name}" for name in names]
    package = generate(corpus / "envoy.binpb", *only, out=tmp_path / "generated")
    check_envoys_site(build("mkdocs", package))


def test_googles_widest_pages_fit_the_window(google, tmp_path):
    pages = "google.cloud.aiplatform.v1/README.md", "google.pubsub.v1/Subscriber.md"
    pages += widest_pages(google)
    # The whole site takes a minute to build, so the other pages are left out,
    # and with them the check of links.
    docs = google.package / "api-docs"
    kept = "README.md", "site.css", "site.js", *pages
    files = {f"api-docs/{path}": (docs / path).read_bytes() for path in kept}
    settings = yaml.safe_load((google.package / "mkdocs.yml").read_text("utf-8"))
    settings |= {"site_dir": "site", "nav": None, "validation": False}
    files["mkdocs.yml"] = yaml.safe_dump(settings)
    succeed(program("zensical"), "build", cwd=write_files(tmp_path, files))
    seen = in_a_browser(tmp_path / "site", ["modify_ack_deadline"], *pages)
    best = results(seen, "modify_ack_deadline")[0]
    assert best == "google.pubsub.v1/Subscriber#modifyackdeadline"
